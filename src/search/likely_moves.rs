//! Near the horizon, the policy alone orders the moves, and those that it rates far below the best
//! are not even evaluated. The margin grows with the depth, and far from the horizon no move is
//! left out, so a deeper search always corrects the policy.

use super::Selectivity;
use super::candidate::{Candidate, Candidates, sort};
use super::depth::Depth;
use super::worker::Worker;
use crate::board::SquareSet;
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::{MovePolicy, Node};

impl<'a, K: Kernel> Worker<'a, K> {
    /// The policy, if the weights have one and it is to choose the moves at this depth.
    #[inline(always)]
    pub(super) fn policy_at(&self, depth: Depth) -> Option<MovePolicy<'a>> {
        // The policy saves no time in the solver's probes.
        let applies = !depth.solving
            && !self.probes_endgame
            && depth.plies as i32 <= self.shared.parameters.deepest_by_policy
            && self.selectivity != Selectivity::EXACT;
        self.shared.policy.filter(|_| applies)
    }

    /// Fills `candidates` with those of the `moves` that deserve a search and have not been
    /// `tried`, the best first.
    #[inline(always)]
    pub(super) fn list_likely(
        &self,
        policy: MovePolicy,
        node: &Node,
        moves: SquareSet,
        tried: SquareSet,
        depth: Depth,
        candidates: &mut Candidates,
    ) {
        let parameters = &self.shared.parameters;
        let margin = parameters.policy_margin
            + parameters.policy_margin_per_ply * (depth.plies as i32 - 1)
            + parameters.policy_margin * self.selectivity.extra_sigmas() / 100;
        self.kernel.enter(
            #[inline(always)]
            move || {
                let (mut ratings, mut best) = ([Score::ZERO; 64], Score(i32::MIN));
                for square in moves {
                    ratings[square.index()] = policy.rate(node, square);
                    best = best.max(ratings[square.index()]);
                }
                // Without a branch, as no processor could predict it.
                let mut likely = SquareSet::EMPTY;
                for square in moves {
                    let is_likely = ratings[square.index()] >= best - Score(margin);
                    likely.0 |= u64::from(is_likely) << square.index();
                }
                for square in likely & !tried {
                    let candidate = Candidate::new(self.kernel, node.board, square);
                    self.prefetch_child(node.board, &candidate, depth);
                    candidates.push(Candidate { cost: -ratings[square.index()].0, ..candidate });
                }
                sort(candidates);
            },
        )
    }
}
