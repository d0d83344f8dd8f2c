//! Scores for NBoard's board and graph, where a position should have one score, in discs.
//!
//! A move that the book knows keeps the book's score, and only the others are searched. Expert
//! and Reve still choose by their own units, but their moves are shown with Master's estimates.
//! A proof of the outcome is shown with an estimate of its size.

use super::rescoring::{proof_with_estimates, rescored};
use crate::board::{Board, Game, Position, SquareSet};
use crate::book::{Book, BookLine, BookMove};
use crate::engine::{Engine, Level, Limits};
use crate::eval::Classic;
use crate::search::{Horizon, Line, Plan, Report};

/// The plies of the searches that only fill in a display. They take a few milliseconds.
const GLANCE_DEPTH: u32 = 6;

type OnIteration<'a> = &'a mut dyn FnMut(&Report);

/// The move that the level plays, with the score to show.
pub fn chosen_move(engine: &mut Engine, game: &Game, on_iteration: OnIteration) -> Report {
    let plan = engine.plan_move(game.position());
    in_discs(engine, game.position().board, plan, on_iteration, |engine, on_iteration| {
        engine.play(game, plan, on_iteration).0
    })
}

/// The hints of one position: the book's moves, and a search among the others.
pub struct Hints {
    position: Position,
    /// The book's moves, the best first.
    known: Vec<BookMove>,
    plan: Plan,
}

impl Hints {
    pub fn new(engine: &Engine, position: Position, limits: Limits, lines: usize) -> Self {
        let plan = Plan { lines, ..engine.level.plan_analysis(limits, position.board) };
        let draw = engine.contempt.times(position.turn.sign());
        let mut known = match engine.level.analyst() {
            Level::Master => engine.ask_book(|book| book.moves(position.board, draw)),
            _ => Vec::new(),
        };
        if limits.depth.or(limits.midgame_depth).is_some() {
            known.retain(|known| known.is_as_good_as(plan.goal));
        }
        Self { position, known, plan }
    }

    /// The book's share of the hints. A move that leaves the book gets its line from a glance.
    pub fn book_lines(&self, engine: &mut Engine) -> Vec<BookLine> {
        let shown = &self.known[..self.plan.lines.min(self.known.len())];
        let line = |book: &Book, known| book.line(self.position, known, engine.contempt);
        let mut lines: Vec<BookLine> =
            engine.ask_book(|book| shown.iter().map(|&known| line(book, known)).collect());
        for line in lines.iter_mut().filter(|line| line.leaves_book()) {
            let after = self.position.board.played(line.known.square);
            line.moves.extend(&glance(engine, after, 1).best().moves);
        }
        lines
    }

    /// Searches for as many lines as the book lacks. `None` if it lacks none.
    pub fn search(&self, engine: &mut Engine, on_iteration: OnIteration) -> Option<Report> {
        let (Self { known, plan, .. }, board) = (self, self.position.board);
        let among = !known.iter().map(|known| known.square).collect::<SquareSet>();
        // The book's leaf is the best of the moves that leave it. Without one, any may be best.
        let leaf = known.iter().find(|known| known.next.is_none());
        let lines = plan.lines.saturating_sub(known.len()).max(leaf.is_none().into());
        if !known.is_empty() && (lines == 0 || (board.moves() & among).is_empty()) {
            return None;
        }
        let below_leaf = |mut report: Report| {
            if let Some(leaf) =
                leaf.filter(|leaf| report.horizon <= leaf.horizon && !report.is_exact())
            {
                report.lines.iter_mut().for_each(|line| line.score = line.score.min(leaf.score));
            }
            report
        };
        let plan = Plan { among, lines, ..*plan };
        let mut on_iteration = |iteration: &Report| on_iteration(&below_leaf(iteration.clone()));
        Some(below_leaf(in_discs(
            engine,
            board,
            plan,
            &mut on_iteration,
            |engine, on_iteration| engine.search(board, plan, on_iteration),
        )))
    }

    /// The best hint, whether it is searched or the book's.
    pub fn best(&self, engine: &mut Engine) -> Report {
        let from_book = self.known.first().map(|best| best.report());
        let reports = self.search(engine, &mut |_| {}).into_iter().chain(from_book);
        reports.max_by_key(|report| report.best().score).expect("one of them exists")
    }
}

/// Runs a `search` that follows this plan, and turns each of its reports into scores to show.
fn in_discs(
    engine: &mut Engine,
    board: Board,
    plan: Plan,
    on_iteration: OnIteration,
    search: impl FnOnce(&mut Engine, OnIteration) -> Report,
) -> Report {
    let has_own_units = matches!(plan.classic, Some(Classic::SquareTable | Classic::Iago));
    let estimates = has_own_units.then(|| glance(engine, board, 64));
    let with_estimate =
        |line: &Line, estimate: &Line| Line { score: estimate.score, ..line.clone() };
    let shown = |report: &Report| match &estimates {
        Some(estimates) => rescored(report, estimates, with_estimate),
        None => report.clone(),
    };
    let mut latest: Option<Report> = None;
    let report = search(engine, &mut |iteration| {
        let iteration = match (&latest, iteration.horizon) {
            (Some(before), Horizon::Outcome) => proof_with_estimates(iteration, before),
            _ => shown(iteration),
        };
        on_iteration(latest.insert(iteration));
    });
    latest.filter(|latest| latest.horizon == Horizon::Outcome).unwrap_or_else(|| shown(&report))
}

fn glance(engine: &mut Engine, board: Board, lines: usize) -> Report {
    let plan = Plan { lines, ..Plan::best_move(Horizon::of_depth(GLANCE_DEPTH, board)) };
    engine.search(board, plan, &mut |_| {})
}
