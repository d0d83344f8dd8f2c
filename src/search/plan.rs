//! What a search is asked to do, and what it reports.

use std::fmt;

use super::{Budget, Selectivity};
use crate::board::{Board, Move, SquareSet};
use crate::eval::{Classic, Score};

/// How far an iteration of search looks. A later variant looks further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Horizon {
    /// This many plies, then an evaluation. A pass costs none.
    Plies(u32),
    /// To the end of the game, leaving out unlikely lines.
    Selective(Selectivity),
    /// A proven win, draw or loss. The score is a bound with the right sign.
    Outcome,
    /// The proven score.
    Exact,
}

impl Horizon {
    /// `plies` and no further, which is exact if the board has no more empty squares than that.
    pub fn of_depth(plies: u32, board: Board) -> Self {
        if plies >= board.empties().len() { Self::Exact } else { Self::Plies(plies) }
    }

    /// The plies to the horizon, on a board with this many empty squares.
    pub fn depth(self, empties: u32) -> u32 {
        match self {
            Self::Plies(plies) => plies.min(empties),
            _ => empties,
        }
    }

    pub(super) fn selectivity(self, midgame: Selectivity) -> Selectivity {
        match self {
            Self::Plies(_) => midgame,
            Self::Selective(selectivity) => selectivity,
            Self::Outcome | Self::Exact => Selectivity::EXACT,
        }
    }
}

/// As Othello programs write it: `12`, `87%`, `100%W` or `100%`.
impl fmt::Display for Horizon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Plies(plies) => plies.to_string(),
            Self::Outcome => "100%W".to_owned(),
            Self::Selective(selectivity) => format!("{}%", selectivity.percent()),
            Self::Exact => "100%".to_owned(),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// A classic level's evaluation, for plain alpha-beta; `None` for Master's search.
    pub classic: Option<Classic>,
    /// The last iteration.
    pub goal: Horizon,
    /// How many of the best moves get a score.
    pub lines: usize,
    /// The first moves to choose among. At least one must be legal, if any move is.
    pub among: SquareSet,
    pub budget: Option<Budget>,
    /// The search ends soon after this many nodes; on one thread, always at the same point.
    pub node_limit: Option<u64>,
    /// Whether each depth gets an iteration. Leaving out every other one saves a quarter of the time.
    pub every_depth: bool,
    /// How hard ProbCut prunes in the iterations that stop short of the game's end.
    pub midgame: Selectivity,
}

impl Plan {
    /// The single best move, however long it takes.
    pub fn best_move(goal: Horizon) -> Self {
        Self {
            classic: None,
            goal,
            lines: 1,
            among: !SquareSet::EMPTY,
            budget: None,
            node_limit: None,
            every_depth: false,
            midgame: Selectivity::MOST_SELECTIVE,
        }
    }

    /// Whether only a search to the end of the game will do.
    pub(super) fn must_solve(&self) -> bool {
        !matches!(self.goal, Horizon::Plies(_))
            && self.budget.is_none()
            && self.node_limit.is_none()
    }

    /// The single best move, for a goal that a user has set. Moves, hints and reviews share it, so they agree.
    pub fn as_asked(goal: Horizon) -> Self {
        let midgame = match goal {
            Horizon::Plies(plies) => Selectivity::for_depth(plies),
            _ => Selectivity::MOST_SELECTIVE,
        };
        Self { midgame, every_depth: goal < Horizon::Outcome, ..Self::best_move(goal) }
    }
}

/// A move, the play that is expected to follow, and its score: a principal variation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// For the side that makes the first move.
    pub score: Score,
    /// The score is expected to lie this far from that of perfect play, on average. That is zero
    /// for a proven score, and unknown for an estimate of a classic level, of Reve's, or of
    /// weights that have not been calibrated.
    pub error: Option<Score>,
    /// Passes included. Empty only if the game is over.
    pub moves: Vec<Move>,
}

impl Line {
    /// A line whose error is not known yet.
    pub(crate) fn new(score: Score, moves: Vec<Move>) -> Self {
        Self { score, error: None, moves }
    }

    /// The move to play; a pass if the game is over.
    pub fn first_move(&self) -> Move {
        self.moves.first().copied().unwrap_or(Move::Pass)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    /// The last iteration that was completed.
    pub horizon: Horizon,
    pub nodes: u64,
}

impl Report {
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    pub fn is_exact(&self) -> bool {
        self.horizon == Horizon::Exact
    }
}

/// Lets `search`, which needs a mover with a move, answer for any board.
pub fn handling_passes(
    board: Board,
    plan: &Plan,
    on_iteration: &mut dyn FnMut(&Report),
    search: impl FnOnce(Board, &Plan, &mut dyn FnMut(&Report)) -> Report,
) -> Report {
    if !board.moves().is_empty() {
        return search(board, plan, on_iteration);
    }
    if board.is_over() {
        let score = Score::from_discs(board.final_score());
        let line = Line { score, error: Some(Score::ZERO), moves: Vec::new() };
        return Report { lines: vec![line], horizon: Horizon::Exact, nodes: 0 };
    }
    let before_pass = |after: &Report| {
        let moves = [&[Move::Pass], &after.best().moves[..]].concat();
        Report {
            lines: vec![Line { score: -after.best().score, moves, ..*after.best() }],
            ..*after
        }
    };
    let reply = Plan { lines: 1, among: !SquareSet::EMPTY, ..*plan };
    before_pass(&search(board.passed(), &reply, &mut |after| on_iteration(&before_pass(after))))
}
