//! Which move to try first.

use super::candidate::{Candidate, Candidates, sort};
use super::depth::{Depth, MinDepth};
use super::endgame;
use super::window::Window;
use super::worker::Worker;
use crate::board::kernel::Kernel;
use crate::board::{Board, SquareSet};
use crate::eval::Score;
use crate::eval::learned::Node;

/// From here on, a node uses the transposition table.
pub const TABLE_DEPTH: MinDepth = MinDepth { midgame: 2, solving: *endgame::EMPTIES.end() + 1 };
/// The moves that a shallow search follows at each node.
const SHALLOW_BREADTH: usize = 4;

/// By the count of replies: roughly 100 ln(2 + replies), as the tree below a move grows in
/// proportion to them.
const MOBILITY_COST: [i32; 24] = [
    69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271, 277, 283, 289, 294, 300,
    304, 309, 314, 318, 322,
];

impl<K: Kernel> Worker<'_, K> {
    /// Adds the moves to `candidates`, for a search to `depth`.
    #[inline(always)]
    pub(super) fn list(
        &self,
        board: Board,
        moves: SquareSet,
        depth: Depth,
        candidates: &mut Candidates,
    ) {
        for square in moves {
            let candidate = Candidate::new(self.kernel, board, square);
            self.prefetch_child(board, &candidate, depth);
            candidates.push(candidate);
        }
    }

    /// Starts fetching the entries that a search of `board` to `depth` will read for this move.
    #[inline(always)]
    pub(super) fn prefetch_child(&self, board: Board, candidate: &Candidate, depth: Depth) {
        let child = board.with_flips(candidate.square, candidate.flips);
        self.kernel.prefetch(self.caches.evaluations.slot(child));
        if depth.child().reaches(TABLE_DEPTH) {
            self.kernel.prefetch(self.shared.table.bucket(child));
        }
    }

    /// Sorts the moves of a node that is to be searched to `depth` against `alpha`. In the midgame,
    /// a move is judged by its evaluation, and by a search of `sort_depth` plies unless that is 0.
    #[inline(always)]
    pub(super) fn order(
        &mut self,
        node: &Node,
        candidates: &mut [Candidate],
        alpha: Score,
        depth: Depth,
        sort_depth: u32,
    ) {
        if candidates.len() < 2 {
            return;
        }
        if depth.solving {
            return self.order_proofs(node, candidates, alpha);
        }
        let parameters = &self.shared.parameters;
        for candidate in candidates.iter_mut() {
            let child = node.board.with_flips(candidate.square, candidate.flips);
            let replies = self.kernel.moves(child);
            let estimate = self.estimate_after(node, candidate.square, candidate.flips);
            candidate.estimate = Some(estimate);
            let mut score = -estimate.score;
            if sort_depth > 0 && score > alpha - Score(parameters.sort_range) {
                let window = Window {
                    alpha: (alpha - Score(parameters.sort_below)).max(-Score::INFINITY),
                    beta: (alpha + Score(parameters.sort_above)).min(Score::INFINITY),
                };
                let searched =
                    -self.shallow_search(&candidate.child_of(node), window.negated(), sort_depth);
                score = Score((score + searched.times(3)).0 / 4);
            }
            let penalty = parameters.mobility_weight * mobility_cost(replies)
                + parameters.error_weight * estimate.error.0;
            candidate.cost = penalty / 100 - score.0;
        }
        sort(candidates);
    }

    /// The plies to search under each midgame move in order to sort them.
    #[inline(always)]
    pub(super) fn sort_depth(&self, depth: Depth) -> u32 {
        let plies = (depth.plies as i32 - self.shared.parameters.sort_from + 4) / 4;
        if depth.solving { 0 } else { plies.clamp(0, 2) as u32 }
    }

    /// An alpha-beta search of a few plies that follows only the best few moves, for sorting.
    #[inline(always)]
    fn shallow_search(&mut self, node: &Node, mut window: Window, plies: u32) -> Score {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let moves = self.kernel.moves(node.board);
                if plies <= 1 {
                    return self.best_evaluation(node, moves, window.beta).score;
                }
                self.nodes += 1;
                if moves.is_empty() {
                    return self.estimate(node).score;
                }
                let mut candidates = Candidates::new();
                for square in moves {
                    candidates.push(Candidate::new(self.kernel, node.board, square));
                }
                let depth = Depth { solving: false, ..Depth::new(plies, node.board) };
                self.order(node, &mut candidates, window.alpha, depth, 0);
                let mut best = -Score::INFINITY;
                for candidate in candidates.iter().take(SHALLOW_BREADTH) {
                    let child = candidate.child_of(node);
                    best = best.max(-self.shallow_search(&child, window.negated(), plies - 1));
                    window.alpha = window.alpha.max(best);
                    if best >= window.beta {
                        break;
                    }
                }
                best
            },
        )
    }
}

/// A reply in a corner counts twice.
#[inline(always)]
fn mobility_cost(replies: SquareSet) -> i32 {
    let count = replies.len() + (replies & SquareSet::CORNERS).len();
    MOBILITY_COST[(count as usize).min(MOBILITY_COST.len() - 1)]
}
