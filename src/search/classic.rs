//! The search of the classic and Reve levels: plain alpha-beta, with nothing pruned on a guess.
//!
//! Ordering and the table only save time. The result is that of minimax, and of moves that tie
//! the first from a1 to h8 wins.

use super::candidate::{Candidate, Candidates, sort};
use super::control::Pulse;
use super::table::{Draft, Entry, TableView};
use super::window::{NodeResult, Window};
use super::worker::{Aborted, Searched};
use super::{Budget, Control, Horizon, Line, Plan, Report, Selectivity};
use crate::board::kernel::Kernel;
use crate::board::{Board, Move, Square};
use crate::eval::{Classic, Score};

/// Scores here are in the units of a [`Classic`] evaluation, and so are those in the table.
const INFINITY: i32 = Score::INFINITY.0;
/// Iterations up to this depth take microseconds, so only a node limit aborts them.
const SURE_DEPTH: u32 = 4;
/// Positions between two looks at the clock.
const POLL_INTERVAL: u64 = 2048;

/// What may abort an iteration.
#[derive(Clone, Copy)]
struct Stops {
    /// Whether the clock and the control may.
    by_time: bool,
    node_limit: u64,
}

pub struct ClassicSearch<'a, K> {
    pub kernel: K,
    pub evaluator: Classic,
    pub table: TableView<'a>,
    pub control: &'a Control,
    pub budget: Option<Budget>,
    /// Not yet added to the control's count.
    pub nodes: u64,
}

impl<K: Kernel> ClassicSearch<'_, K> {
    /// Searches a board on which the mover has a move. Reports are never called exact.
    pub fn deepen(
        &mut self,
        board: Board,
        plan: &Plan,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        let mut moves: Vec<(i32, Square)> =
            (board.moves() & plan.among).into_iter().map(|square| (0, square)).collect();
        let wanted = plan.lines.clamp(1, moves.len());
        let mut report = Report { lines: Vec::new(), horizon: Horizon::Plies(0), nodes: 0 };
        for depth in 1..=plan.goal.depth(board.empties().len()).max(1) {
            let share = if moves.len() == 1 { 0.03 } else { 0.42 };
            let late = plan.budget.is_some_and(|budget| !budget.allows_another_iteration(share));
            // The first iteration only evaluates, so it is never aborted.
            let stops = Stops {
                by_time: depth > SURE_DEPTH,
                node_limit: plan.node_limit.unwrap_or(u64::MAX),
            };
            if stops.by_time && late
                || self.iteration(board, &mut moves, wanted, depth, stops).is_err()
            {
                break;
            }
            let line = |&(score, square)| {
                Line::new(self.evaluator.in_discs(score), self.line_after(board, square, depth))
            };
            let lines = moves[..wanted].iter().map(line).collect();
            report = Report { lines, horizon: Horizon::Plies(depth), nodes: self.flush_nodes() };
            on_iteration(&report);
        }
        Report { nodes: self.flush_nodes(), ..report }
    }

    fn flush_nodes(&mut self) -> u64 {
        let nodes = std::mem::take(&mut self.nodes);
        self.control.count(Pulse { thread: 0, nodes, working_threads: 1 });
        self.control.nodes()
    }

    /// Sorts the moves, of which the `wanted` best get true scores.
    fn iteration(
        &mut self,
        board: Board,
        moves: &mut [(i32, Square)],
        wanted: usize,
        depth: u32,
        stops: Stops,
    ) -> Searched<()> {
        for place in 0..moves.len() {
            // One below the last wanted score, so that a tie shows as one.
            let alpha = if place < wanted { -INFINITY } else { moves[wanted - 1].0 - 1 };
            let child = board.played(moves[place].1);
            moves[place].0 = -self.alpha_beta(child, -INFINITY, -alpha, depth - 1, stops)?;
            moves[..=place].sort_by_key(|&(score, square)| (-score, square));
        }
        Ok(())
    }

    /// A move and the table's best moves after it.
    fn line_after(&self, board: Board, first: Square, depth: u32) -> Vec<Move> {
        let (mut line, mut board) = (vec![Move::Place(first)], board.played(first));
        for _ in 1..depth {
            let passes = board.moves().is_empty();
            let mover = if passes { board.passed() } else { board };
            let Some(best) = self.table.find(mover).and_then(|known| known.best) else { break };
            line.extend(passes.then_some(Move::Pass));
            line.push(Move::Place(best));
            board = mover.played(best);
        }
        line
    }

    #[inline(always)]
    fn alpha_beta(
        &mut self,
        board: Board,
        alpha: i32,
        beta: i32,
        depth: u32,
        stops: Stops,
    ) -> Searched<i32> {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if depth == 0 {
                    return Ok(self.evaluator.evaluate(self.kernel, board));
                }
                if self.control.nodes() + self.nodes >= stops.node_limit {
                    return Err(Aborted);
                }
                if stops.by_time && self.nodes >= POLL_INTERVAL {
                    self.flush_nodes();
                    if self.control.is_stopped()
                        || self.budget.as_ref().is_some_and(Budget::is_spent)
                    {
                        return Err(Aborted);
                    }
                }
                if !self.kernel.moves(board).is_empty() {
                    self.best_move(board, (alpha, beta), depth, stops)
                } else if self.kernel.moves(board.passed()).is_empty() {
                    Ok(self.evaluator.finished(board))
                } else {
                    Ok(-self.alpha_beta(board.passed(), -beta, -alpha, depth, stops)?)
                }
            },
        )
    }

    #[inline(always)]
    fn best_move(
        &mut self,
        board: Board,
        (alpha, beta): (i32, i32),
        depth: u32,
        stops: Stops,
    ) -> Searched<i32> {
        let draft = Draft { depth, selectivity: Selectivity::EXACT };
        let known = if depth > 1 { self.table.find(board) } else { None };
        let window = Window { alpha: Score(alpha), beta: Score(beta) };
        if let Some(bound) = known.and_then(|known| known.cutoff(draft, window)) {
            return Ok(bound.0);
        }
        let hash_move = known.and_then(|known| known.best);
        let mut candidates = Candidates::new();
        for square in self.kernel.moves(board) {
            let mut candidate = Candidate::new(self.kernel, board, square);
            if depth > 1 {
                let child = board.with_flips(square, candidate.flips);
                candidate.cost =
                    if hash_move == Some(square) { -INFINITY } else { self.cost_of(child, depth) };
            }
            candidates.push(candidate);
        }
        sort(&mut candidates);

        let (mut score, mut best) = (-INFINITY, Square::A1);
        for candidate in &candidates {
            let child = board.with_flips(candidate.square, candidate.flips);
            let value = -self.alpha_beta(child, -beta, -alpha.max(score), depth - 1, stops)?;
            if value > score {
                (score, best) = (value, candidate.square);
            }
            if score >= beta {
                break;
            }
        }
        if depth > 1 {
            let result = NodeResult { score: Score(score), best, ..NodeResult::NONE };
            self.table.store(board, Entry::new(draft, window, result));
        }
        Ok(score)
    }

    /// Far from the horizon a disc count predicts nothing, so the fewest replies go first.
    #[inline(always)]
    fn cost_of(&self, child: Board, depth: u32) -> i32 {
        if self.evaluator == Classic::DiscCount && depth > SURE_DEPTH {
            self.kernel.moves(child).len() as i32
        } else {
            self.evaluator.evaluate(self.kernel, child)
        }
    }
}
