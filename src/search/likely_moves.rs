//! Near the horizon, the policy alone orders the moves, and those that it rates far below the best
//! are not even evaluated. The margin grows with the depth and with the network's expected error.
//! Far from the horizon no move is left out, so a deeper search always corrects the policy.

use super::Selectivity;
use super::candidate::{Candidate, Candidates, sort};
use super::depth::Depth;
use super::worker::Worker;
use crate::board::SquareSet;
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::{Estimate, MovePolicy, Node};

/// The parameters state the margin at this expected error.
const USUAL_ERROR: Score = Score::from_discs(4);
/// Beyond this one, the margin grows no more.
const GREAT_ERROR: Score = Score::from_discs(12);

/// The policy as it applies to one node.
#[derive(Clone, Copy)]
pub struct Sieve<'a> {
    policy: MovePolicy<'a>,
    /// A move that is rated this far below the best one is still searched.
    margin: Score,
}

impl<'a, K: Kernel> Worker<'a, K> {
    /// `None` unless the weights have a policy, and it is to choose the moves at this depth.
    #[inline(always)]
    pub(super) fn sieve(&self, estimate: Estimate, depth: Depth) -> Option<Sieve<'a>> {
        let parameters = &self.shared.parameters;
        // The policy saves no time in the solver's probes.
        if depth.solving
            || self.probes_endgame
            || depth.plies as i32 > parameters.deepest_by_policy
            || self.selectivity == Selectivity::EXACT
        {
            return None;
        }
        let for_error = |error: Score| parameters.policy_margin_per_error * error.0 / 100;
        let margin = parameters.policy_margin
            + parameters.policy_margin_per_ply * (depth.plies as i32 - 1)
            + (for_error(estimate.error.min(GREAT_ERROR)) - for_error(USUAL_ERROR))
            + parameters.policy_margin_per_sigma * self.selectivity.extra_sigmas() / 100;
        let margin = depth.lateness.scale(Score(margin.max(0)));
        Some(Sieve { policy: self.shared.policy?, margin })
    }

    /// Fills `candidates` with those of the `moves` that deserve a search and have not been
    /// `tried`, the best first.
    #[inline(always)]
    pub(super) fn list_likely(
        &self,
        Sieve { policy, margin }: Sieve,
        node: &Node,
        moves: SquareSet,
        tried: SquareSet,
        depth: Depth,
        candidates: &mut Candidates,
    ) {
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
                    let is_likely = ratings[square.index()] >= best - margin;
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
