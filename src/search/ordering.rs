//! Which move to try first.

use arrayvec::ArrayVec;

use super::null_window::{TABLE_DEPTH, TABLE_EMPTIES};
use super::table::INFINITY;
use super::worker::Worker;
use crate::board::kernel::{Kernel, NEIGHBOURS};
use crate::board::{Board, Square, SquareSet};
use crate::eval::learned::{Estimate, Node};

/// The moves that a search for ordering follows at each node.
const PRESEARCH_BREADTH: usize = 4;

/// Roughly 100 ln(2 + replies): the logarithm of a proof's size.
const MOBILITY_COST: [i32; 24] = [
    69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271, 277, 283, 289, 294, 300,
    304, 309, 314, 318, 322,
];

/// A legal move. The lower its cost, the sooner it is tried.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub flips: SquareSet,
    pub cost: i32,
    /// Of the position after it, for the other side, once it has been ordered.
    pub estimate: Option<Estimate>,
    pub square: Square,
}

/// A set-up board can have more moves than any game reaches.
pub type Candidates = ArrayVec<Candidate, 62>;

impl Candidate {
    #[inline(always)]
    pub fn new<K: Kernel>(kernel: K, board: Board, square: Square) -> Self {
        Self { flips: kernel.flips(board, square), cost: 0, estimate: None, square }
    }

    #[inline(always)]
    pub fn child_of(&self, node: &Node) -> Node {
        node.with_flips(self.square, self.flips)
    }
}

/// Insertion sort: the lists are short, and equal costs keep their order.
#[inline(always)]
pub fn sort(candidates: &mut [Candidate]) {
    for next in 1..candidates.len() {
        let (moved, mut place) = (candidates[next], next);
        while place > 0 && candidates[place - 1].cost > moved.cost {
            candidates[place] = candidates[place - 1];
            place -= 1;
        }
        candidates[place] = moved;
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Adds the moves to `candidates`, and starts fetching the table entries that a search of
    /// `depth` plies will want.
    #[inline(always)]
    pub(super) fn list(
        &self,
        board: Board,
        moves: SquareSet,
        depth: u32,
        candidates: &mut Candidates,
    ) {
        let wanted =
            depth > if depth == board.empties().len() { TABLE_EMPTIES } else { TABLE_DEPTH };
        for square in moves {
            let candidate = Candidate::new(self.kernel, board, square);
            let child = board.with_flips(square, candidate.flips);
            self.kernel.prefetch(self.caches.evaluations.slot(child));
            if wanted {
                self.kernel.prefetch(self.team.table.bucket(child));
            }
            candidates.push(candidate);
        }
    }

    /// Sorts the moves of a node that is to be searched `depth` plies against `alpha`.
    #[inline(always)]
    pub(super) fn order(
        &mut self,
        node: &Node,
        candidates: &mut [Candidate],
        alpha: i32,
        depth: u32,
        lookahead: u32,
    ) {
        if candidates.len() < 2 {
            return;
        }
        let (solving, parameters) = (depth == node.board.empties().len(), &self.team.parameters);
        for candidate in candidates.iter_mut() {
            let child = node.board.with_flips(candidate.square, candidate.flips);
            let replies = self.kernel.moves(child);
            let estimate = self.estimate_after(node, candidate.square, candidate.flips);
            candidate.estimate = Some(estimate);
            let mut score = -estimate.score;
            if lookahead > 0 && score > alpha - parameters.presearch_reach {
                let lowest = (alpha - parameters.presearch_below).max(-INFINITY);
                let highest = (alpha + parameters.presearch_above).min(INFINITY);
                score = (score
                    - 3 * self.presearch(&candidate.child_of(node), -highest, -lowest, lookahead))
                    / 4;
            }
            candidate.cost = match solving {
                true => {
                    let opened = NEIGHBOURS[candidate.square.index()] & child.empties();
                    cost_of_proof(score - alpha, parameters.safe_lead, replies, depth)
                        + parameters.opening_cost * opened.len() as i32
                }
                false => {
                    (parameters.mobility_weight * mobility_cost(replies)
                        + parameters.error_weight * estimate.error)
                        / 100
                        - score
                }
            };
        }
        sort(candidates);
    }

    /// The plies to search under each move in order to sort them.
    #[inline(always)]
    pub(super) fn lookahead(&self, empties: u32, depth: u32) -> u32 {
        let beyond = depth as i32 - self.team.parameters.presearch_depth;
        match depth == empties {
            true => empties.saturating_sub(16) / 3,
            false => u32::from(beyond >= 0) + u32::from(beyond >= 4),
        }
    }

    /// A narrow alpha-beta search of a few plies, for ordering.
    #[inline(always)]
    fn presearch(&mut self, node: &Node, mut alpha: i32, beta: i32, depth: u32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let moves = self.kernel.moves(node.board);
                if depth <= 1 {
                    return self.best_evaluation(node, moves, beta).score;
                }
                self.nodes += 1;
                if moves.is_empty() {
                    return self.estimate(node).score;
                }
                let mut candidates = Candidates::new();
                for square in moves {
                    candidates.push(Candidate::new(self.kernel, node.board, square));
                }
                self.order(node, &mut candidates, alpha, depth, 0);
                let mut best = -INFINITY;
                for candidate in candidates.iter().take(PRESEARCH_BREADTH) {
                    let child = candidate.child_of(node);
                    best = best.max(-self.presearch(&child, -beta, -alpha, depth - 1));
                    alpha = alpha.max(best);
                    if best >= beta {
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

/// Of the moves that refute, the one with the fewest replies has the smallest proof. `lead` is
/// how far above `alpha` the move seems to be, and it counts for more as the empty squares grow.
#[inline(always)]
fn cost_of_proof(lead: i32, safe_lead: i32, replies: SquareSet, empties: u32) -> i32 {
    let mobility_tenths = (197 - 6 * empties as i32).max(60);
    mobility_tenths * mobility_cost(replies) / 10 - lead + (lead - safe_lead).max(0) * 3 / 4
}
