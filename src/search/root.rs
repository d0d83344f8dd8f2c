//! Iterative deepening: rounds of growing reach over the moves of one position.

use super::null_window::Trial;
use super::ordering::{Candidate, Candidates};
use super::rounds::{Instability, rounds};
use super::table::INFINITY;
use super::wipe_out::{Prover, WipeOut};
use super::worker::{Searched, Worker};
use super::{Line, Plan, Reach, Report};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Board, Move, SquareSet};
use crate::eval::Score;
use crate::eval::learned::Node;

/// How far the root looks for forced wipe-outs: as far as its goal, within these plies. The second
/// holds for goals of `DEEP_GOAL` plies or more, which take far longer than the proof anyway.
const WIPE_OUT_PLIES: [u32; 2] = [6, 8];
const DEEP_GOAL: u32 = 12;

struct RootMove {
    candidate: Candidate,
    /// From the last round that gave it a score.
    line: Line,
    /// Whether `line` is a forced wipe-out, which no search can change.
    proven: bool,
}

impl<K: Kernel> Worker<'_, K> {
    /// Searches a board on which the mover has a move.
    pub(super) fn deepen(
        &mut self,
        board: Board,
        plan: &Plan,
        on_round: &mut dyn FnMut(&Report),
    ) -> Report {
        let node = Node::new(board);
        let empties = board.empties().len();
        let mut moves =
            self.root_moves(&node, board.moves() & plan.among, plan.goal.depth(empties));
        let wanted = plan.lines.clamp(1, moves.len());
        let lines_of =
            |moves: &[RootMove]| moves[..wanted].iter().map(|root| root.line.clone()).collect();
        let mut report = Report { lines: lines_of(&moves), reach: Reach::Plies(1), nodes: 0 };
        let mut instability = Instability::default();
        if plan.every_depth && plan.goal > report.reach {
            on_round(&report);
        }

        for reach in rounds(plan, empties, &self.team.parameters) {
            let last_start = instability.last_start(&self.team.parameters);
            if plan.budget.is_some_and(|budget| !budget.allows_another_round(last_start)) {
                break;
            }
            self.selectivity = reach.selectivity(plan.midgame);
            if self.round(&node, &mut moves, wanted, reach).is_err() {
                // A move that overtook the best one before the stop is still the one to play.
                if wanted == 1 && moves[0].line.first_move() != report.best().first_move() {
                    report.lines = lines_of(&moves);
                }
                break;
            }
            instability.note(report.best(), &moves[0].line);
            self.flush_nodes();
            report = Report { lines: lines_of(&moves), reach, nodes: self.team.control.nodes() };
            on_round(&report);
        }
        self.flush_nodes();
        Report { nodes: self.team.control.nodes(), ..report }
    }

    /// The moves after a search of one ply, best first, for a search of `depth` plies. Of the
    /// wipe-outs, the quickest win is first and the quickest loss last. This cannot be aborted.
    fn root_moves(&mut self, node: &Node, squares: SquareSet, depth: u32) -> Vec<RootMove> {
        let plies = depth.min(WIPE_OUT_PLIES[usize::from(depth >= DEEP_GOAL)]);
        let judge = |square| {
            let candidate = Candidate::new(Portable, node.board, square);
            let wipe_out = Prover(self.kernel).after(node.board, square, plies);
            let proven = wipe_out.is_some();
            let (score, moves) = match wipe_out {
                Some(WipeOut { wins: true, moves }) => (Score::WIPE_OUT, moves),
                Some(WipeOut { wins: false, moves }) => (-Score::WIPE_OUT, moves),
                None => (
                    -self.estimate_after(node, square, candidate.flips).score,
                    vec![Move::Place(square)],
                ),
            };
            RootMove { candidate, line: Line { score: Score(score), moves }, proven }
        };
        let mut moves: Vec<RootMove> = squares.into_iter().map(judge).collect();
        moves.sort_by_key(|RootMove { line, .. }| {
            (-line.score, line.score.0.signum() * line.moves.len() as i32)
        });
        moves
    }

    /// Brings the `wanted` best moves to the front, in order and with their scores.
    fn round(
        &mut self,
        node: &Node,
        moves: &mut [RootMove],
        wanted: usize,
        reach: Reach,
    ) -> Searched<()> {
        let depth = reach.depth(node.board.empties().len());
        let mut trial = Trial::NONE;
        for root in &mut moves[..wanted] {
            root.line = self.line_of(node, root, -INFINITY, reach)?;
            trial.tried = trial.tried | SquareSet::of(root.candidate.square);
        }
        loop {
            moves[..wanted].sort_by_key(|root| -root.line.score);
            let mut bar = moves[wanted - 1].line.score.0;
            if reach == Reach::Outcome {
                bar = if bar > 0 { Score::WIPE_OUT } else { bar.max(-1) };
            }
            if bar >= Score::WIPE_OUT {
                return Ok(());
            }
            let untried: Candidates = moves
                .iter()
                .filter(|root| !root.proven)
                .map(|root| root.candidate)
                .filter(|candidate| !trial.tried.contains(candidate.square))
                .collect();
            trial =
                self.try_in_order(node, &untried, bar, depth, Trial { score: -INFINITY, ..trial })?;
            if trial.score <= bar {
                return Ok(());
            }
            let place = moves
                .iter()
                .position(|root| root.candidate.square == trial.best)
                .expect("it is one of these moves");
            moves[place].line =
                Line { score: Score(trial.score), moves: vec![Move::Place(trial.best)] };
            moves[wanted - 1..=place].rotate_right(1);
            moves[wanted - 1].line = self.line_of(node, &moves[wanted - 1], bar, reach)?;
            // A selective search can contradict itself; then the displaced move comes back.
            if moves[wanted - 1].line.score.0 <= bar {
                moves.swap(wanted - 1, wanted);
            }
        }
    }

    /// A move's score, through aspiration windows around the one it had. If it proves to be no
    /// more than `floor`, a bound will do.
    fn line_of(
        &mut self,
        node: &Node,
        root: &RootMove,
        floor: i32,
        reach: Reach,
    ) -> Searched<Line> {
        if root.proven {
            return Ok(root.line.clone());
        }
        let empties = node.board.empties().len();
        let depth = reach.depth(empties);
        let child = root.candidate.child_of(node);
        let (mut guess, mut width) = (root.line.score.0, self.team.parameters.aspiration);
        if depth == empties {
            // Final scores are even.
            let step = 2 * Score::DISC;
            (guess, width) = ((guess + step / 2).div_euclid(step) * step, 1);
        }
        let mut window = if reach == Reach::Outcome {
            (-1, 1)
        } else {
            ((guess - width).max(floor), guess + width)
        };
        let mut moves = Vec::new();
        // A selective search can fail both ways in turn. From then on the window only grows.
        let (mut fell, mut rose) = (false, false);
        loop {
            let score = -self.principal(&child, (-window.1, -window.0), depth - 1, &mut moves)?;
            let inside = window.0 < score && score < window.1;
            if inside || score <= floor || reach == Reach::Outcome {
                moves.truncate(if inside { moves.len() } else { 0 });
                moves.push(Move::Place(root.candidate.square));
                moves.reverse();
                return Ok(Line { score: Score(score), moves });
            }
            // In an ending the first steps stay within one score; then they too widen.
            width = (width * if depth == empties { 8 } else { 2 }).min(Score::WIPE_OUT);
            if score <= window.0 {
                fell = true;
                window = ((score - width).max(floor), if rose { window.1 } else { score + 1 });
            } else {
                rose = true;
                window = (if fell { window.0 } else { score - 1 }, score + width);
            }
        }
    }
}
