//! Scores for a GUI's board and graph, where a position should have one score, in discs.
//!
//! A move that the book knows keeps the book's score, and only the others are searched. Expert
//! and Reve still choose by their own units, but their moves are shown with Master's estimates.

use std::time::Instant;

use super::analysis::Analysis;
use super::clock::Timing;
use super::executor::Executor;
use super::limits::Limits;
use super::policy::{Method, Policy};
use super::request::{Event, Request};
use super::review::GameLimits;
use crate::board::{Board, Position, SquareSet};
use crate::book::{BookLine, BookMove};
use crate::eval::{Classic, Score};
use crate::search::{Control, Horizon, Line, Plan, Report, rescored};

/// The plies of the searches that only fill in a display. They take a few milliseconds.
const DISPLAY_DEPTH: u32 = 6;

impl Executor {
    /// Emits the book's moves with their lines, and then the iterations of a search among the others.
    pub(super) fn gui_hint(
        &mut self,
        request: &Request,
        lines: usize,
        control: &Control,
        emit: &mut dyn FnMut(Event),
    ) -> Analysis {
        let (start, position) = (Instant::now(), request.game.position());
        // A hint is given on the user's time, not on the engine's.
        let limits = Limits { clock: None, ..request.limits };
        let (known, policy) = self.known_moves(request, position, limits);
        let mut shown =
            self.book.lines(position, request.contempt, &known[..lines.min(known.len())]);
        for BookLine { moves, .. } in shown.iter_mut().filter(|line| line.known.next.is_none()) {
            let after = position.play(moves[0]).expect("a book move is legal").board;
            moves.extend(&self.search_for_display(after, 1, control).best().moves);
        }
        emit(Event::Book(shown));

        let mut on_iteration = |iteration: &Report| emit(Event::Iteration(iteration.clone()));
        let searched = self.search_others(
            position.board,
            &known,
            policy.with_lines(lines),
            control,
            &mut on_iteration,
        );
        let from_book = searched.is_none();
        let report = searched.unwrap_or_else(|| known[0].report());
        let mut analysis = Analysis::new(report, position.board, start);
        analysis.from_book = from_book;
        analysis
    }

    /// Emits the score that each position's best hint has, from the last position to the first.
    pub(super) fn evaluate_game(
        &mut self,
        request: &Request,
        control: &Control,
        emit: &mut dyn FnMut(Event),
    ) {
        let (positions, limits) = (request.game.positions(), GameLimits::new(request.limits));
        for (index, &position) in positions.iter().enumerate().rev() {
            emit(Event::Progress { done: positions.len() - 1 - index, total: positions.len() });
            let (known, policy) = self.known_moves(request, position, limits.at(index));
            let searched = self.search_others(position.board, &known, policy, control, &mut |_| {});
            if control.is_stopped() && !position.board.is_over() {
                return;
            }
            let reports = searched.into_iter().chain(known.first().map(|best| best.report()));
            let best =
                reports.max_by_key(|report| report.best().score).expect("one of them exists");
            let for_black = Score(best.best().score.0 * position.turn.sign());
            emit(Event::Evaluation { index, for_black, horizon: best.horizon });
        }
    }

    /// The book's moves, best first, and how to search the others.
    fn known_moves(
        &self,
        request: &Request,
        position: Position,
        limits: Limits,
    ) -> (Vec<BookMove>, Policy) {
        let level = request.level.analyst();
        let policy = level.policy(limits, position.board, &Timing::default());
        let mut known = match level.uses_book() {
            true => self.book.moves(position, request.contempt),
            false => Vec::new(),
        };
        if limits.depth.or(limits.midgame_depth).is_some() {
            known.retain(|known| known.is_as_good_as(policy.plan.goal));
        }
        (known, policy)
    }

    /// Searches for as many of the plan's lines as `known` lacks. `None` if it lacks none.
    fn search_others(
        &mut self,
        board: Board,
        known: &[BookMove],
        policy: Policy,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Option<Report> {
        let among = !known.iter().map(|known| known.square).collect::<SquareSet>();
        // The book's leaf is the best of the moves that leave it. Without one, any may be best.
        let leaf = known.iter().find(|known| known.next.is_none());
        let lines = policy.plan.lines.saturating_sub(known.len()).max(leaf.is_none().into());
        if !known.is_empty() && (lines == 0 || (board.moves() & among).is_empty()) {
            return None;
        }
        let below_leaf = |report: &Report| {
            let mut report = report.clone();
            if let Some(leaf) =
                leaf.filter(|leaf| report.horizon <= leaf.horizon && !report.is_exact())
            {
                report.lines.iter_mut().for_each(|line| line.score = line.score.min(leaf.score));
            }
            report
        };
        let policy = Policy { plan: Plan { among, lines, ..policy.plan }, ..policy };
        let report = self.search_in_discs(board, policy, control, &mut |iteration| {
            on_iteration(&below_leaf(iteration))
        });
        Some(below_leaf(&report))
    }

    /// Like [`Executor::search`], with Master's estimates in place of a level's own units.
    pub(super) fn search_in_discs(
        &mut self,
        board: Board,
        policy: Policy,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        if !matches!(policy.method, Method::Classic(Classic::SquareTable | Classic::Iago)) {
            return self.search(board, policy, control, on_iteration);
        }
        let estimates = self.search_for_display(board, 64, control);
        let in_discs = |report: &Report| {
            rescored(report, &estimates, |line, estimate| Line {
                score: estimate.score,
                ..line.clone()
            })
        };
        in_discs(
            &self.search(board, policy, control, &mut |iteration| {
                on_iteration(&in_discs(iteration))
            }),
        )
    }

    fn search_for_display(&mut self, board: Board, lines: usize, control: &Control) -> Report {
        let plan = Plan { lines, ..Plan::best_move(Horizon::of_depth(DISPLAY_DEPTH, board)) };
        self.search(board, Policy { method: Method::Learned, plan }, control, &mut |_| {})
    }
}
