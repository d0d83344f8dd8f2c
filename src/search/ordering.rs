//! Which move to try first.

use arrayvec::ArrayVec;

use super::depth::{Depth, MinDepth};
use super::endgame;
use super::window::Window;
use super::worker::Worker;
use crate::board::kernel::{Kernel, NEIGHBOURS};
use crate::board::{Board, Square, SquareSet};
use crate::eval::Score;
use crate::eval::learned::{Estimate, Node};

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
    /// Adds the moves to `candidates`, and starts fetching the table entries that a search to
    /// `depth` will read.
    #[inline(always)]
    pub(super) fn list(
        &self,
        board: Board,
        moves: SquareSet,
        depth: Depth,
        candidates: &mut Candidates,
    ) {
        let children_use_table = depth.child().reaches(TABLE_DEPTH);
        for square in moves {
            let candidate = Candidate::new(self.kernel, board, square);
            let child = board.with_flips(square, candidate.flips);
            self.kernel.prefetch(self.caches.evaluations.slot(child));
            if children_use_table {
                self.kernel.prefetch(self.shared.table.bucket(child));
            }
            candidates.push(candidate);
        }
    }

    /// Sorts the moves of a node that is to be searched to `depth` against `alpha`. Each move is
    /// judged by its evaluation, and by a search of `sort_depth` plies if that is above zero.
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
            candidate.cost = match depth.solving {
                true => {
                    let opened = NEIGHBOURS[candidate.square.index()] & child.empties();
                    cost_of_proof(score - alpha, Score(parameters.safe_lead), replies, depth.plies)
                        + parameters.opening_cost * opened.len() as i32
                }
                false => {
                    (parameters.mobility_weight * mobility_cost(replies)
                        + parameters.error_weight * estimate.error.0)
                        / 100
                        - score.0
                }
            };
        }
        sort(candidates);
    }

    /// The plies to search under each move in order to sort them.
    #[inline(always)]
    pub(super) fn sort_depth(&self, depth: Depth) -> u32 {
        let beyond = depth.plies as i32 - self.shared.parameters.sort_from;
        match depth.solving {
            true => depth.plies.saturating_sub(16) / 3,
            false => u32::from(beyond >= 0) + u32::from(beyond >= 4),
        }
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
                self.order(node, &mut candidates, window.alpha, Depth { plies, solving: false }, 0);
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

/// When solving, any move that cuts off will do, and the one with the fewest replies is the
/// quickest to prove. `lead` is how far above alpha the move seems to be. It weighs more against
/// the replies, the more squares are empty.
#[inline(always)]
fn cost_of_proof(lead: Score, safe_lead: Score, replies: SquareSet, empties: u32) -> i32 {
    let mobility_tenths = (197 - 6 * empties as i32).max(60);
    let surplus = (lead - safe_lead).max(Score::ZERO);
    mobility_tenths * mobility_cost(replies) / 10 - lead.0 + surplus.0 * 3 / 4
}
