//! Iterative deepening: ever deeper searches of the moves of one position.

use super::candidate::{Candidate, Candidates};
use super::control::MoveBounds;
use super::depth::Depth;
use super::difficulty::Difficulty;
use super::iterations::{SOLO_PLIES, iterations};
use super::team::Team;
use super::window::{NodeResult, Window};
use super::wipe_out::{Prover, WipeOut};
use super::worker::{Searched, Worker};
use super::{Horizon, Line, Plan, Report};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Board, Move, Square, SquareSet};
use crate::eval::Score;
use crate::eval::learned::Node;

/// The most plies within which the root looks for forced wipe-outs.
const WIPE_OUT_PLIES: u32 = 6;
/// A search of this many plies takes so long that it can afford to look two plies further.
const DEEP_GOAL: u32 = 12;
/// In a lopsided endgame the evaluation is near its limit, and deeper midgame iterations would
/// take long and tell nothing.
const LOPSIDED_PLIES: u32 = 6;
/// The difference between neighbouring final scores, which are all even.
const FINAL_STEP: Score = Score::from_discs(2);

struct RootMove {
    candidate: Candidate,
    /// From the last iteration that gave it a score.
    line: Line,
    /// Whether `line` is a forced wipe-out, which no search can change.
    proven: bool,
}

/// Moves a later move up to this `place`, with a lower bound as its score.
fn promote(moves: &mut [RootMove], place: usize, square: Square, score: Score) {
    let found = moves.iter().position(|root| root.candidate.square == square);
    let found = found.expect("it is one of these moves");
    moves[found].line = Line::new(score, vec![Move::Place(square)]);
    moves[place..=found].rotate_right(1);
}

impl<K: Kernel> Worker<'_, K> {
    /// Searches a board on which the mover has a move.
    pub(super) fn deepen(
        &mut self,
        board: Board,
        plan: &Plan,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        let node = Node::new(board);
        let empties = board.empties().len();
        let mut moves =
            self.root_moves(&node, board.moves() & plan.among, plan.goal.depth(empties));
        let wanted = plan.lines.clamp(1, moves.len());
        let lines_of =
            |moves: &[RootMove]| moves[..wanted].iter().map(|root| root.line.clone()).collect();
        let mut report = Report { lines: lines_of(&moves), horizon: Horizon::Plies(1), nodes: 0 };
        let mut difficulty = Difficulty::default();
        if plan.every_depth && plan.goal > report.horizon {
            on_iteration(&report);
        }

        for horizon in iterations(plan, empties, &self.shared.parameters) {
            let parameters = &self.shared.parameters;
            if plan
                .budget
                .is_some_and(|budget| !difficulty.allows_another_iteration(budget, parameters))
            {
                break;
            }
            let is_lopsided = self.is_lopsided(moves[0].line.score.abs());
            let is_deep_midgame =
                matches!(horizon, Horizon::Plies(plies) if plies > LOPSIDED_PLIES);
            if is_lopsided && is_deep_midgame && plan.must_solve() {
                continue;
            }
            let begins_solving = horizon.depth(empties) > report.horizon.depth(empties)
                && matches!(horizon, Horizon::Selective(_));
            if horizon.depth(empties) == empties {
                self.shared.team.inspect(|team| team.end_midgame());
            }
            if begins_solving
                && wanted == 1
                && self.promote_greatest_win(&node, &mut moves).is_err()
            {
                break;
            }
            self.selectivity = horizon.selectivity(plan.midgame);
            let Ok(rival_nodes) = self.iterate(&node, &mut moves, wanted, horizon) else {
                // A move that overtook the best one before the stop is still the one to play.
                if wanted == 1 && moves[0].line.first_move() != report.best().first_move() {
                    report.lines = lines_of(&moves);
                }
                break;
            };
            let has_new_best_move = moves[0].line.first_move() != report.best().first_move();
            difficulty.note(has_new_best_move, self.total_nodes(), rival_nodes);
            self.flush_nodes();
            report =
                Report { lines: lines_of(&moves), horizon, nodes: self.shared.control.nodes() };
            on_iteration(&report);
        }
        self.flush_nodes();
        Report { nodes: self.shared.control.nodes(), ..report }
    }

    /// A helper's part in a search. It goes through the midgame iterations by itself, which fills
    /// the table for the first thread, and then works at split points.
    pub(super) fn assist(&mut self, team: &Team, board: Board, plan: &Plan) {
        let node = Node::new(board);
        let mut horizons = iterations(plan, board.empties().len(), &self.shared.parameters);
        horizons.retain(|horizon| matches!(horizon, Horizon::Plies(_)));
        if horizons.last() > Some(&Horizon::Plies(SOLO_PLIES)) {
            let mut moves = self.root_moves(&node, board.moves() & plan.among, 0);
            let wanted = plan.lines.clamp(1, moves.len());
            self.selectivity = plan.midgame;
            _ = horizons
                .into_iter()
                .try_for_each(|horizon| self.iterate(&node, &mut moves, wanted, horizon).map(drop));
            self.flush_nodes();
        }
        self.help(team, None);
    }

    /// The moves after a search of one ply, best first, for a search of `depth` plies. Of the
    /// wipe-outs, the quickest win is first and the quickest loss last. This cannot be aborted.
    fn root_moves(&mut self, node: &Node, squares: SquareSet, depth: u32) -> Vec<RootMove> {
        let plies = depth.min(WIPE_OUT_PLIES + if depth >= DEEP_GOAL { 2 } else { 0 });
        let root_move = |square| {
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
            RootMove { candidate, line: Line::new(score, moves), proven }
        };
        let mut moves: Vec<RootMove> = squares.into_iter().map(root_move).collect();
        moves.sort_by_key(|RootMove { line, .. }| {
            (-line.score, line.score.0.signum() * line.moves.len() as i32)
        });
        moves
    }

    /// If the mover is far ahead, looks for a move that takes all discs, and puts it first.
    fn promote_greatest_win(&mut self, node: &Node, moves: &mut [RootMove]) -> Searched<()> {
        if !self.is_lopsided(moves[0].line.score) || moves[0].proven {
            return Ok(());
        }
        let mut candidates: Candidates = moves.iter().map(|root| root.candidate).collect();
        if let Some(square) = self.find_greatest_win(node, &mut candidates)? {
            promote(moves, 0, square, Score::WIPE_OUT);
        }
        Ok(())
    }

    /// Brings the `wanted` best moves to the front, in order and with their scores. Returns the
    /// nodes that went to the rivals of the moves that stood there before.
    fn iterate(
        &mut self,
        node: &Node,
        moves: &mut [RootMove],
        wanted: usize,
        horizon: Horizon,
    ) -> Searched<u64> {
        let depth = Depth::new(horizon.depth(node.board.empties().len()), node.board);
        let mut tried = SquareSet::EMPTY;
        for root in &mut moves[..wanted] {
            root.line = self.aspiration_search(node, root, -Score::INFINITY, horizon)?;
            tried = tried | SquareSet::of(root.candidate.square);
        }
        let nodes_before_rivals = self.total_nodes();
        loop {
            moves[..wanted].sort_by_key(|root| -root.line.score);
            let mut alpha = moves[wanted - 1].line.score;
            if horizon == Horizon::Outcome {
                // All wins are equal, and so are all losses.
                alpha = if alpha > Score::ZERO { Score::WIPE_OUT } else { alpha.max(-Score::UNIT) };
            }
            if alpha >= Score::WIPE_OUT {
                break;
            }
            let untried: Candidates = moves
                .iter()
                .filter(|root| !root.proven && !tried.contains(root.candidate.square))
                .map(|root| root.candidate)
                .collect();
            let window = Window { alpha, beta: Score::WIPE_OUT };
            let so_far = NodeResult { tried, ..NodeResult::NONE };
            let result = self.try_in_order(node, &untried, window, depth, so_far)?;
            if result.score <= alpha {
                break;
            }
            tried = result.tried;
            promote(moves, wanted - 1, result.best, result.score);
            moves[wanted - 1].line =
                self.aspiration_search(node, &moves[wanted - 1], alpha, horizon)?;
            // A selective search can contradict itself; then the displaced move comes back.
            if moves[wanted - 1].line.score <= alpha {
                moves.swap(wanted - 1, wanted);
            }
        }
        Ok(self.total_nodes() - nodes_before_rivals)
    }

    /// A move's score, through narrow windows around the one it had. If it proves to be no more
    /// than `floor`, a bound will do.
    fn aspiration_search(
        &mut self,
        node: &Node,
        root: &RootMove,
        floor: Score,
        horizon: Horizon,
    ) -> Searched<Line> {
        if root.proven {
            return Ok(root.line.clone());
        }
        let depth = Depth::new(horizon.depth(node.board.empties().len()), node.board);
        let child = root.candidate.child_of(node);
        let (mut guess, mut width) = (root.line.score, Score(self.shared.parameters.aspiration));
        if depth.solving {
            guess = FINAL_STEP.times((guess.0 + FINAL_STEP.0 / 2).div_euclid(FINAL_STEP.0));
            width = Score::UNIT;
        }
        let mut window = match horizon {
            Horizon::Outcome => Window { alpha: -Score::UNIT, beta: Score::UNIT },
            _ => Window { alpha: (guess - width).max(floor), beta: guess + width },
        };
        let mut moves = Vec::new();
        // A selective search can fail both ways in turn. From then on the window only grows.
        let (mut failed_low, mut failed_high) = (false, false);
        let mut bounds = MoveBounds::new(root.candidate.square, horizon);
        loop {
            let score = -self.pv_search(&child, window.negated(), depth.child(), &mut moves)?;
            bounds.narrow(window, score);
            if self.thread == 0 {
                let square = self.shared.symmetry.inverse().square(bounds.square);
                self.shared.control.set_bounds(MoveBounds { square, ..bounds });
            }
            if window.contains(score) || score <= floor || horizon == Horizon::Outcome {
                moves.truncate(if window.contains(score) { moves.len() } else { 0 });
                moves.push(Move::Place(root.candidate.square));
                moves.reverse();
                return Ok(Line::new(score, moves));
            }
            // When solving, the first three windows each hold a single final score.
            width = width.times(if depth.solving { 8 } else { 2 }).min(Score::WIPE_OUT);
            if score <= window.alpha {
                failed_low = true;
                window.alpha = (score - width).max(floor);
                window.beta = if failed_high { window.beta } else { score + Score::UNIT };
            } else {
                failed_high = true;
                window.alpha = if failed_low { window.alpha } else { score - Score::UNIT };
                window.beta = score + width;
            }
        }
    }
}
