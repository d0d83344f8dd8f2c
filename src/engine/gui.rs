//! Scores for a GUI's board and graph, where a position should have one score, in discs.
//!
//! A move that the book knows keeps the book's score, and only the others are searched. Expert
//! and Reve still choose by their own units, but their moves are shown with Master's estimates.

use std::time::Instant;

use super::book::{BookLine, BookMove};
use super::clock::Timing;
use super::limits::{Approach, Method};
use super::review::GameLimits;
use super::{Answer, Event, Executor, Level, Limits, Request};
use crate::board::{Board, Move, Position, SquareSet};
use crate::eval::{Classic, Score};
use crate::search::{Control, Line, Plan, Reach, Report};

/// The plies of the searches that only fill in a display. They take a few milliseconds.
const DISPLAY_DEPTH: u32 = 6;

impl Executor {
    /// Emits the book's moves with their lines, and then the rounds of a search among the others.
    pub(super) fn gui_hint(
        &mut self,
        request: &Request,
        lines: usize,
        control: &Control,
        emit: &mut dyn FnMut(Event),
    ) -> Answer {
        let (start, position) = (Instant::now(), request.game.position());
        // A hint is given on the user's time, not on the engine's.
        let limits = Limits { clock: None, ..request.limits };
        let (known, approach) = self.known_moves(request, position, limits);
        let mut shown =
            self.library.lines(position, request.contempt, &known[..lines.min(known.len())]);
        for BookLine { moves, .. } in shown.iter_mut().filter(|line| line.known.next.is_none()) {
            let after = position.play(moves[0]).expect("a book move is legal").board;
            moves.extend(&self.search_for_display(after, 1, control).best().moves);
        }
        emit(Event::Book(shown));

        let mut on_round = |round: &Report| emit(Event::Round(round.clone()));
        let searched = self.search_others(
            position.board,
            &known,
            approach.with_lines(lines),
            control,
            &mut on_round,
        );
        let from_book = searched.is_none();
        let report = searched.unwrap_or_else(|| known[0].report());
        Answer { report, time: start.elapsed(), from_book }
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
            let (known, approach) = self.known_moves(request, position, limits.at(index));
            let searched =
                self.search_others(position.board, &known, approach, control, &mut |_| {});
            if control.is_stopped() && !position.board.is_over() {
                return;
            }
            let reports = searched.into_iter().chain(known.first().map(|best| best.report()));
            let best =
                reports.max_by_key(|report| report.best().score).expect("one of them exists");
            let for_black = Score(best.best().score.0 * position.turn.sign());
            emit(Event::Evaluation { index, for_black, reach: best.reach });
        }
    }

    /// The book's moves, best first, and how to search the others.
    fn known_moves(
        &self,
        request: &Request,
        position: Position,
        limits: Limits,
    ) -> (Vec<BookMove>, Approach) {
        let level = request.level.analyst();
        let approach = limits.approach(level, position.board, &Timing::default());
        let mut known = match level {
            Level::Master => self.library.moves(position, request.contempt),
            _ => Vec::new(),
        };
        if limits.depth.or(limits.midgame_depth).is_some() {
            known.retain(|known| known.is_as_good_as(approach.plan.goal));
        }
        (known, approach)
    }

    /// Searches for as many of the plan's lines as `known` lacks. `None` if it lacks none.
    fn search_others(
        &mut self,
        board: Board,
        known: &[BookMove],
        approach: Approach,
        control: &Control,
        on_round: &mut dyn FnMut(&Report),
    ) -> Option<Report> {
        let among = !known.iter().map(|known| known.square).collect::<SquareSet>();
        // The book's exit is the best of the moves that leave it. Without one, any may be best.
        let exit = known.iter().find(|known| known.next.is_none());
        let lines = approach.plan.lines.saturating_sub(known.len()).max(exit.is_none().into());
        if !known.is_empty() && (lines == 0 || (board.moves() & among).is_empty()) {
            return None;
        }
        let below_exit = |report: &Report| {
            let mut report = report.clone();
            if let Some(exit) = exit.filter(|exit| report.reach <= exit.reach && !report.is_exact())
            {
                report.lines.iter_mut().for_each(|line| line.score = line.score.min(exit.score));
            }
            report
        };
        let approach = Approach { plan: Plan { among, lines, ..approach.plan }, ..approach };
        let report = self
            .search_in_discs(board, approach, control, &mut |round| on_round(&below_exit(round)));
        Some(below_exit(&report))
    }

    /// Like [`Executor::search`], with Master's estimates in place of a level's own units.
    pub(super) fn search_in_discs(
        &mut self,
        board: Board,
        approach: Approach,
        control: &Control,
        on_round: &mut dyn FnMut(&Report),
    ) -> Report {
        if !matches!(approach.method, Method::Classic(Classic::SquareTable | Classic::Iago)) {
            return self.search(board, approach, control, on_round);
        }
        let estimates = self.search_for_display(board, 64, control);
        let in_discs = |report: &Report| {
            rescored(report, &estimates, |line, estimate| Line {
                score: estimate.score,
                ..line.clone()
            })
        };
        in_discs(&self.search(board, approach, control, &mut |round| on_round(&in_discs(round))))
    }

    fn search_for_display(&mut self, board: Board, lines: usize, control: &Control) -> Report {
        let plan = Plan { lines, ..Plan::best_move(Reach::of_depth(DISPLAY_DEPTH, board)) };
        self.search(board, Approach { method: Method::Learned, plan }, control, &mut |_| {})
    }
}

/// A proof of the outcome bounds a score, but says nothing of its size. So each move keeps its
/// score and line from the round before, as far as the proof allows.
pub(super) fn proof_with_estimates(proof: &Report, estimates: &Report) -> Report {
    rescored(proof, estimates, |line, estimate| {
        let sign = line.score.0.signum();
        // Final scores are even, so a win is one by at least two discs.
        let bound = Score(sign * line.score.0.abs().max(2 * Score::DISC));
        match sign != 0 && sign * estimate.score.0 >= sign * bound.0 {
            true => estimate.clone(),
            false => Line { score: bound, ..line.clone() },
        }
    })
}

/// Changes each line that has one with the same first move in `others`, and sorts them again.
fn rescored(report: &Report, others: &Report, change: impl Fn(&Line, &Line) -> Line) -> Report {
    let other_for = |first: Move| others.lines.iter().find(|other| other.first_move() == first);
    let changed = |line: &Line| {
        other_for(line.first_move()).map_or_else(|| line.clone(), |other| change(line, other))
    };
    let mut lines: Vec<Line> = report.lines.iter().map(changed).collect();
    lines.sort_by_key(|line| -line.score);
    Report { lines, ..*report }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(discs: &[(&str, i32)]) -> Report {
        let line = |&(square, discs): &(&str, i32)| Line {
            score: Score::from_discs(discs),
            moves: vec![square.parse().unwrap()],
        };
        Report { lines: discs.iter().map(line).collect(), reach: Reach::Outcome, nodes: 0 }
    }

    #[test]
    fn an_estimate_stands_only_where_the_proof_agrees() {
        let proof = report(&[("a1", 4), ("b1", 2), ("c1", 2), ("d1", 0), ("e1", -2), ("f1", -6)]);
        let estimates = report(&[("c1", 18), ("d1", 6), ("a1", 2), ("f1", 2), ("e1", -30)]);
        let merged =
            report(&[("c1", 18), ("a1", 4), ("b1", 2), ("d1", 0), ("f1", -6), ("e1", -30)]);
        assert_eq!(proof_with_estimates(&proof, &estimates), merged);
    }
}
