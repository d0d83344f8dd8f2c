//! Games that one side wins by nearly 64 discs.
//!
//! ProbCut is of no use there, as no score can clear the window by a margin. And the two halves of
//! a proof are unequal. A move that takes nearly all discs is quick to prove, as the loser has few
//! replies. One that does not is slow to refute, as the winner has many ways to go on. So the
//! selective searches let the winner try only its likeliest few moves, and more of them in each
//! pass. This is iterative broadening (Ginsberg and Harvey, 1992).

use super::Selectivity;
use super::candidate::Candidate;
use super::depth::{Depth, MinDepth};
use super::window::{NodeResult, Window};
use super::worker::{Searched, Worker};
use crate::board::Square;
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::Node;

/// Nearer the horizon, trying every move costs little.
const NARROW_DEPTH: MinDepth = MinDepth { midgame: 4, solving: 0 };

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn is_lopsided(&self, score: Score) -> bool {
        score >= Score::from_discs(self.shared.parameters.lopsided_discs)
    }

    /// How many moves a side may try, besides the hash move, in order to score above `alpha`.
    /// `None` if it tries them all.
    #[inline(always)]
    pub(super) fn narrow_breadth(&self, alpha: Score, depth: Depth) -> Option<usize> {
        (depth.reaches(NARROW_DEPTH)
            && self.is_lopsided(alpha)
            && self.selectivity != Selectivity::EXACT)
            .then_some(usize::from(self.selectivity.0) + 1)
    }

    /// One of the root's moves that is proven to take all discs, if the narrow searches find one.
    /// No lesser score then needs a proof.
    pub(super) fn find_greatest_win(
        &mut self,
        node: &Node,
        candidates: &mut [Candidate],
    ) -> Searched<Option<Square>> {
        let window = Window::above(Score::WIPE_OUT - Score::UNIT);
        let depth = Depth::new(node.board.empties().len(), node.board);
        self.order(node, candidates, window.alpha, depth, 0);
        for selectivity in Selectivity::ladder() {
            self.selectivity = selectivity;
            let Some(breadth) = self.narrow_breadth(window.alpha, depth) else { break };
            let likeliest = &candidates[..candidates.len().min(breadth + 1)];
            let result = self.try_in_order(node, likeliest, window, depth, NodeResult::NONE)?;
            if result.score == Score::WIPE_OUT {
                return Ok(Some(result.best));
            }
        }
        Ok(None)
    }
}
