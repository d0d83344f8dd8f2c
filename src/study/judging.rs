//! How a move is judged: by the book where that knows better, and by a deeper search in doubt.

use super::MoveReview;
use super::memory::Memory;
use super::moves::{Scored, turned};
use crate::board::{Board, Color, Game, Move, Position, Square, SquareSet, Symmetry};
use crate::book::BookLine;
use crate::engine::{Engine, Level, Limits};
use crate::eval::Score;
use crate::search::{Budget, Horizon, Line, Plan, Report, Selectivity};

/// How far one look at a position goes.
struct Look {
    plies: u32,
    /// From this many empty squares on, it searches to the end but leaves out unlikely lines.
    selective_from: u32,
    exact_from: u32,
}

/// Every move gets this look where no limit is given.
const FIRST_LOOK: Look = Look { plies: 16, selective_from: 24, exact_from: 21 };
/// A doubtful move gets this one as well.
const SECOND_LOOK: Look = Look { plies: 24, selective_from: 26, exact_from: 23 };
/// The second look goes at most this far beyond a depth that was asked for.
const EXTRA_PLIES: u32 = 8;
/// A loss is doubtful within these percentages of its error below and above the least mistake.
const DOUBT: [i32; 2] = [80, 200];

impl Look {
    fn goal(&self, board: Board) -> Horizon {
        match board.empties().len() {
            empties if empties <= self.exact_from => Horizon::Exact,
            empties if empties <= self.selective_from => {
                Horizon::Selective(Selectivity::MOST_SELECTIVE)
            }
            _ => Horizon::Plies(self.plies),
        }
    }
}

/// The searches for one board, in their order.
struct Looks {
    first: Plan,
    /// For a move that is doubtful.
    second: Option<Plan>,
    /// For a move that still seems a mistake. In an endgame, an estimate can be off by many times
    /// its error, so a large loss is no safer than a small one.
    proof: Option<Plan>,
}

/// The book's scores for one board.
#[derive(Default)]
pub(super) struct BookScores {
    /// The best comes first.
    known: Vec<Scored>,
    /// No other move is better than this, the score of the best way out of the book.
    ceiling: Option<Score>,
}

impl BookScores {
    fn of_move(&self, square: Square) -> Option<&Scored> {
        self.known.iter().find(|known| known.line.first_move() == square.into())
    }

    /// The score of a move for which a shallower search has `found` this one.
    pub fn correct(&self, square: Square, found: Score) -> Score {
        let bounded = self.ceiling.map_or(found, |ceiling| found.min(ceiling));
        self.of_move(square).map_or(bounded, |known| known.line.score)
    }
}

impl MoveReview {
    fn is_doubtful(&self) -> bool {
        let [below, above] = DOUBT.map(|share| self.error.unwrap_or_default().0 * share / 100);
        !self.is_from_book
            && self.played != self.best
            && (-below..above).contains(&(self.loss() - self.least_mistake()).0)
    }
}

impl Engine {
    /// The limits for each place of a game whose review begins now.
    pub(crate) fn review_limits(&self) -> impl Fn(usize) -> Limits + Sync + use<> {
        let (limits, is_master) = (self.limits, self.level.analyst() == Level::Master);
        let over_game = (!is_master || limits.game_time.is_some()).then(|| limits.over_game());
        move |index| over_game.as_ref().map_or(limits, |limits_at| limits_at(index))
    }

    /// Judges a move at this place of the game, as a part of the running call. On one thread and
    /// without a limit on time, nothing but the board and the move decides.
    pub(crate) fn judge(
        &mut self,
        game: &Game,
        (index, square): (usize, Square),
        limits: Limits,
        memory: &Memory,
    ) -> MoveReview {
        let position = game.positions()[index];
        let image = |symmetry: &Symmetry| (symmetry.board(position.board), symmetry.square(square));
        let symmetry = Symmetry::ALL.into_iter().min_by_key(image).expect("there are eight");
        let (board, square) = image(&symmetry);
        let found = memory.judgements.recall((board, square), || {
            let Looks { first, second, proof } = self.looks(board, limits);
            let mut look = |plan| self.look(board, square, plan, memory);
            let reviewed = look(first);
            let reviewed = second.filter(|_| reviewed.is_doubtful()).map_or(reviewed, &mut look);
            proof.filter(|_| reviewed.is_mistake() && !reviewed.is_exact()).map_or(reviewed, look)
        });
        let mut reviewed = found.turned(symmetry.inverse());
        reviewed.number = (game.start().empties().len() - position.empties().len()) as usize + 1;
        (reviewed.index, reviewed.mover) = (index, position.turn);
        reviewed
    }

    /// The move that [`judge`](Self::judge) finds best, and its score.
    #[cfg(feature = "cli")]
    pub(crate) fn advise(&mut self, board: Board, memory: &Memory) -> (Move, Score, Horizon) {
        let (symmetry, board) = (board.symmetry_to_canonical(), board.canonical());
        let plan = self.looks(board, self.limits).first;
        let best = self.best_of(board, plan, &self.book_scores(board, plan.goal), memory);
        (turned(best.line.first_move(), symmetry.inverse()), best.line.score, best.horizon)
    }

    fn looks(&self, board: Board, limits: Limits) -> Looks {
        let Limits { depth, nodes, move_time, .. } = limits;
        if self.level.analyst() != Level::Master || nodes.is_some() || move_time.is_some() {
            let first = self.level.plan_analysis(limits, board);
            return Looks { first, second: None, proof: None };
        }
        let reach = |plies| depth.map(|depth| Horizon::of_depth(depth + plies, board));
        let first = reach(0).unwrap_or(FIRST_LOOK.goal(board));
        let second = SECOND_LOOK.goal(board).min(reach(EXTRA_PLIES).unwrap_or(Horizon::Exact));
        let is_provable = SECOND_LOOK.goal(board) == Horizon::Exact;
        Looks {
            first: if depth.is_some() { Plan::as_asked(first) } else { Plan::best_move(first) },
            second: (second > first).then(|| Plan::best_move(second)),
            proof: is_provable.then(|| Plan::best_move(Horizon::Exact)),
        }
    }

    fn look(&mut self, board: Board, square: Square, plan: Plan, memory: &Memory) -> MoveReview {
        // A search that a limit cuts short counts as being about as deep as a first look.
        let is_cut_short = plan.budget.is_some() || plan.node_limit.is_some();
        let depth = if is_cut_short { plan.goal.min(FIRST_LOOK.goal(board)) } else { plan.goal };
        let book = self.book_scores(board, depth);
        let mut best = self.best_of(board, plan, &book, memory);
        if let Move::Place(found) = best.line.first_move()
            && let Some(mirror) = Symmetry::between(board.played(found), board.played(square))
        {
            best.line.moves.iter_mut().for_each(|played| *played = turned(*played, mirror));
            best.line.moves[0] = square.into();
            return MoveReview::of(&best, &best);
        }
        let own = book.of_move(square).cloned().unwrap_or_else(|| {
            // Searched scores compare only at equal depth.
            let goal = if best.is_from_book { plan.goal } else { best.horizon };
            let budget = plan.budget.map(|budget| Budget::from_now(budget.limit));
            let plan = Plan { goal, among: SquareSet::of(square), budget, ..plan };
            let mut own = self.searched(board, plan);
            own.line.score = book.correct(square, own.line.score);
            own
        });
        MoveReview::of(&own, &best)
    }

    fn best_of(&mut self, board: Board, plan: Plan, book: &BookScores, memory: &Memory) -> Scored {
        let look = (board, plan.goal.depth(board.empties().len()), plan.goal == Horizon::Exact);
        let searched = || memory.best_moves.recall(look, || self.searched(board, plan));
        book.known.first().cloned().unwrap_or_else(searched)
    }

    /// The table starts empty, as what it holds depends on which searches the memory has spared.
    fn searched(&mut self, board: Board, plan: Plan) -> Scored {
        self.searcher.clear();
        let report = self.search(board, plan, &mut |_| {});
        Scored { line: report.best().clone(), horizon: report.horizon, is_from_book: false }
    }

    /// What the book knows of a board from searches that went at least this `deep`. That is
    /// nothing unless it holds for its best move.
    pub(super) fn book_scores(&self, board: Board, deep: Horizon) -> BookScores {
        let position = Position { board, turn: Color::Black };
        let is_master = self.level.analyst() == Level::Master;
        let mut lines = if is_master { self.book_moves(&Game::new(position)) } else { Vec::new() };
        let is_deep = |line: &BookLine| line.known.horizon >= deep;
        if !lines.first().is_some_and(is_deep) {
            return BookScores::default();
        }
        lines.retain(is_deep);
        let ceiling = lines.iter().find(|line| line.leaves_book()).map(|line| line.score());
        let errors = self.searcher.expected_errors(board);
        let known = lines.into_iter().map(|line| {
            let (horizon, lines) = (line.known.horizon, vec![Line::new(line.score(), line.moves)]);
            let line = errors.added_to(Report { lines, horizon, nodes: 0 }).lines.remove(0);
            Scored { line, horizon, is_from_book: true }
        });
        BookScores { known: known.collect(), ceiling }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;
    use crate::study::moves::placed_discs;
    use crate::study::moves::tests::judged;

    #[test]
    fn only_an_estimate_near_the_least_mistake_is_doubtful() {
        let cases = [(10, 150), (150, 150), (450, 150), (900, 150), (200, 0)];
        let found = cases.map(|(loss, error)| judged(-loss, 0, error).is_doubtful());
        assert_eq!(found, [false, true, true, false, false]);
    }

    #[test]
    fn a_position_is_searched_once_in_any_orientation_and_order_of_moves() {
        let builder = Engine::builder().limits(Limits::depth(5)).threads(1).no_book();
        let (mut engine, memory) = (builder.build().unwrap(), Memory::default());
        let [first, again] = ["f5d6c3d3c4b5", "c4e3f5e6f6g4"].map(sample::game).map(|game| {
            let last = placed_discs(&game).next().unwrap();
            engine.call(|engine| {
                (engine.judge(&game, last, engine.limits, &memory).loss(), engine.control.nodes())
            })
        });
        assert!(first.1 > 0 && again == (first.0, 0), "{first:?} {again:?}");
    }

    #[test]
    fn the_moves_of_a_position_share_one_search_for_the_best_and_their_order_does_not_matter() {
        let builder = Engine::builder().limits(Limits::depth(6)).threads(1).no_book();
        let mut engine = builder.build().unwrap();
        let whole = sample::game(
            "e6f6f5f4e3c5c6d3c3f2f3e2e1d7g4d6c4h3h5c2d2g3f1g5e7d8f8d1c7f7g6h7e8g8h4g1h2b6b8g7b5c8h8h6a6h1g2",
        );
        for length in [12, whole.moves().len()] {
            let mut game = whole.clone();
            game.truncate(length);
            let mut judge = |square, memory: &Memory| {
                engine.call(|engine| {
                    let reviewed = engine.judge(&game, (length, square), engine.limits, memory);
                    (reviewed, engine.control.nodes())
                })
            };
            let (squares, memory) = (game.position().board.moves(), Memory::default());
            assert!(squares.len() > 2);
            for (place, square) in squares.into_iter().enumerate() {
                let (alone, shared) = (judge(square, &Memory::default()), judge(square, &memory));
                assert_eq!(alone.0, shared.0);
                assert_eq!(shared.1 < alone.1, place > 0, "{square} after {length} moves");
            }
        }
    }
}
