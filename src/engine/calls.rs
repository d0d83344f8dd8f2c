//! Scoring a position: hints, solving, the static evaluation and the book.

use super::{Analysis, Engine};
use crate::board::{Board, Game, Position};
use crate::book::{Book, BookLine};
use crate::eval::Score;
use crate::search::{Horizon, Plan, Report, SOLO_PLIES};
use crate::storage::FileError;

impl Engine {
    /// Scores the `count` best moves: at least one, and no more than there are.
    ///
    /// The classic levels and Reve's score them by their own judgement. All others give
    /// Master's scores.
    pub fn hints(&mut self, game: &Game, count: usize) -> Analysis {
        let board = game.position().board;
        let plan = Plan { lines: count, ..self.level.plan_analysis(self.limits, board) };
        self.watched(board, |engine, on_iteration| engine.search(board, plan, on_iteration))
    }

    /// Finds the result of perfect play, whatever the level and the limits.
    ///
    /// Twenty empty squares take a fraction of a second, and each further one more than doubles
    /// that. Only a [`Stopper`](crate::Stopper) ends it early, and then the result
    /// [is not exact](Analysis::is_exact).
    pub fn solve(&mut self, game: &Game) -> Analysis {
        self.search_afresh(game, Plan::as_asked(Horizon::Exact))
    }

    /// Like [`Engine::solve`], but proves only whether the side to move wins, draws or loses,
    /// which is quicker. The score is then +1, 0 or -1; see [`Analysis::outcome`].
    ///
    /// ```
    /// use std::cmp::Ordering;
    /// use montano::{Engine, Level};
    ///
    /// let board = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
    /// let proof = Engine::new(Level::Master)?.solve_outcome(&board.parse()?);
    /// assert_eq!(proof.outcome(), Some(Ordering::Greater));
    /// assert_eq!(proof.best_move(), Some("b3".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_outcome(&mut self, game: &Game) -> Analysis {
        self.search_afresh(game, Plan::as_asked(Horizon::Outcome))
    }

    /// Master's static evaluation: the score that it expects for the side to move, without any
    /// search. A side that must pass gets the opposite of its opponent's, and a finished game its
    /// result.
    pub fn evaluate(&self, game: &Game) -> Score {
        match game.position() {
            over if over.is_over() => Score::from_discs(over.board.final_score()),
            stuck if stuck.must_pass() => -self.searcher.estimate(stuck.board.passed()).score,
            Position { board, .. } => self.searcher.estimate(board).score,
        }
    }

    /// The moves that the book knows, the best first, whatever the level. They are those that stay
    /// in the book, and the best one that leaves it. A position outside the book has none.
    pub fn book_moves(&self, game: &Game) -> Vec<BookLine> {
        self.ask_book(|book| book.lines(game.position(), self.contempt))
    }

    /// Fails if a call since the last check has met a damaged part of the user's book. A large book
    /// is checked only where it is read, and such a call went on as if it lacked the position.
    pub fn check_book(&self) -> Result<(), FileError> {
        self.book_damage.lock().expect("a panic ends the process").take().map_or(Ok(()), Err)
    }

    /// Damage gives the default answer, and is kept for [`Engine::check_book`].
    pub(crate) fn ask_book<T: Default>(
        &self,
        ask: impl FnOnce(&Book) -> Result<T, FileError>,
    ) -> T {
        ask(&self.book).unwrap_or_else(|damage| {
            *self.book_damage.lock().expect("a panic ends the process") = Some(damage);
            T::default()
        })
    }

    /// Follows the plan from an empty table, whatever the level and the limits. A proof of the
    /// outcome alone gives the scores +1, 0 and -1.
    pub(crate) fn search_afresh(&mut self, game: &Game, plan: Plan) -> Analysis {
        let board = game.position().board;
        let in_signs = |mut report: Report| {
            if plan.goal == Horizon::Outcome && report.horizon >= Horizon::Outcome {
                report.horizon = Horizon::Outcome;
                for line in &mut report.lines {
                    line.score = Score::from_discs(line.score.0.signum());
                }
            }
            report
        };
        self.searcher.clear();
        self.watched(board, |engine, on_iteration| {
            let mut on_iteration = |report: &Report| on_iteration(&in_signs(report.clone()));
            in_signs(engine.search(board, plan, &mut on_iteration))
        })
    }

    /// Follows the plan, as a part of the running call.
    pub(crate) fn search(
        &mut self,
        board: Board,
        plan: Plan,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        if !builds_on_table(&plan) {
            self.searcher.clear();
        }
        // The control counts the nodes of all searches of the call.
        let node_limit = plan.node_limit.map(|nodes| nodes.saturating_add(self.control.nodes()));
        self.searcher.search(board, &Plan { node_limit, ..plan }, &self.control, on_iteration)
    }
}

/// Whether a search may use what earlier ones found. One that is limited by depth must not: a
/// deeper hint would strengthen a shallow opponent, and results would depend on their history.
pub(super) fn builds_on_table(plan: &Plan) -> bool {
    let on_clock = plan.budget.is_some_and(|budget| budget.target.is_some());
    plan.goal == Horizon::Exact || on_clock && plan.goal > Horizon::Plies(SOLO_PLIES)
}
