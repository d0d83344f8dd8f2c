//! Which move to try first.

use super::candidate::{Candidate, Candidates, sort};
use super::depth::{Depth, MinDepth};
use super::endgame;
use super::parameters::Parameters;
use super::window::Window;
use super::worker::Worker;
use crate::board::kernel::Kernel;
use crate::board::{Board, SquareSet};
use crate::eval::Score;
use crate::eval::learned::{MovePolicy, Node};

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

    /// Sorts the moves of a node that is to be searched to `depth` against `alpha`. A move is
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
        let candidates = match self.shared.policy {
            Some(policy) if depth.solving && candidates.len() > 1 => {
                self.shortlist(policy, node, candidates, depth)
            }
            _ => candidates,
        };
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
                    cost_of_replies(parameters, child, replies)
                        - worth_of_lead(parameters, score - alpha)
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

    /// Sorts a solver's moves by the policy, and returns the first few: those so near the best
    /// that their evaluations are worth their time.
    #[inline(always)]
    fn shortlist<'c>(
        &self,
        policy: MovePolicy,
        node: &Node,
        candidates: &'c mut [Candidate],
        depth: Depth,
    ) -> &'c mut [Candidate] {
        let parameters = &self.shared.parameters;
        for candidate in candidates.iter_mut() {
            let child = node.board.with_flips(candidate.square, candidate.flips);
            candidate.cost = cost_of_replies(parameters, child, self.kernel.moves(child))
                - policy.rate(node, candidate.square).0;
        }
        sort(candidates);
        let margin = parameters.shortlist_margin
            + parameters.shortlist_margin_per_ply
                * depth.plies.saturating_sub(TABLE_DEPTH.solving) as i32;
        let limit = candidates[0].cost + margin;
        let length = candidates.iter().filter(|candidate| candidate.cost < limit).count();
        &mut candidates[..length]
    }

    /// The plies to search under each move in order to sort them.
    #[inline(always)]
    pub(super) fn sort_depth(&self, depth: Depth) -> u32 {
        let (plies, parameters) = (depth.plies as i32, &self.shared.parameters);
        let sort_depth = match depth.solving {
            true => (plies - parameters.solving_sort_from + 3) / 3,
            false => ((plies - parameters.sort_from + 4) / 4).min(2),
        };
        sort_depth.max(0) as u32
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

/// When solving, any move that cuts off will do, and the one that leaves the fewest replies, now
/// and later, is the quickest to prove. They count less, the more squares are empty.
#[inline(always)]
fn cost_of_replies(parameters: &Parameters, child: Board, replies: SquareSet) -> i32 {
    let empties = child.empties();
    let per_reply = (parameters.reply_cost - parameters.reply_discount * empties.len() as i32)
        .max(parameters.least_reply_cost);
    let fifths_of_replies = 5 * replies.len() + (replies & SquareSet::CORNERS).len();
    let potential_mobility = (child.opponent.neighbours() & empties).len() as i32;
    per_reply * fifths_of_replies as i32 / 5
        + parameters.potential_mobility_cost * potential_mobility
}

/// What the solver gains from a move that seems to be this far above alpha. A lead that is already
/// safe gains little by growing.
#[inline(always)]
fn worth_of_lead(parameters: &Parameters, lead: Score) -> i32 {
    let surplus = |safe_leads: i32| (lead.0 - safe_leads * parameters.safe_lead).max(0);
    lead.0 - surplus(1) / 4 - surplus(3) * 3 / 8
}
