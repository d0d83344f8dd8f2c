//! The parallel midgame search: ABDADA (Weill, "The ABDADA Distributed Minimax Search Algorithm",
//! 1996), in Tom Kerrigan's simplified form.
//!
//! ProbCut leaves so few moves at a midgame node that split points would find little to share.
//! Instead every thread searches the whole tree, and puts off a move that another is searching.
//! By the time it comes back to that move, the answer is in the transposition table.

use arrayvec::ArrayVec;

use super::candidate::{Candidate, MOST_MOVES};
use super::depth::Depth;
use super::team::Team;
use super::window::NodeResult;
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::Node;

/// A shallower node is over before another thread could gain by avoiding it.
const DEFERRING_PLIES: u32 = 4;

impl<'a, K: Kernel> Worker<'a, K> {
    /// The team, if this node's moves are to be divided among it by deferring.
    #[inline(always)]
    pub(super) fn deferring_team(&self, depth: Depth) -> Option<&'a Team> {
        self.shared.team.filter(|_| !depth.solving && depth.plies >= DEFERRING_PLIES)
    }

    /// Like `try_in_order`, but moves that other threads are searching go last.
    #[inline(never)]
    pub(super) fn try_deferring(
        &mut self,
        team: &Team,
        node: &Node,
        candidates: &[Candidate],
        (alpha, depth): (Score, Depth),
        mut result: NodeResult,
    ) -> Searched<NodeResult> {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let mut deferred = ArrayVec::<_, MOST_MOVES>::new();
                for (place, candidate) in (result.tried.len()..).zip(candidates) {
                    let depth = depth.made_late(place, &self.shared.parameters);
                    let child = node.board.with_flips(candidate.square, candidate.flips);
                    let key = child.hash_key() ^ u64::from(depth.plies);
                    if !result.tried.is_empty() && team.is_in_progress(key) {
                        deferred.push((candidate, depth));
                        continue;
                    }
                    team.set_in_progress(key, true);
                    let score = self.try_move(node, candidate, alpha, depth);
                    team.set_in_progress(key, false);
                    result.add(candidate.square, score?);
                    if result.score > alpha {
                        return Ok(result);
                    }
                }
                for &(candidate, depth) in &deferred {
                    result.add(candidate.square, self.try_move(node, candidate, alpha, depth)?);
                    if result.score > alpha {
                        break;
                    }
                }
                Ok(result)
            },
        )
    }
}
