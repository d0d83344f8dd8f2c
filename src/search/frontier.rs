//! The last ply before the horizon.

use super::candidate::{Candidate, Candidates};
use super::depth::Depth;
use super::likely_moves::Sieve;
use super::window::NodeResult;
use super::worker::Worker;
use crate::board::SquareSet;
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::{Estimate, Node};

/// The order in which the last ply tries its moves: the corners first and the X-squares last.
const SQUARE_CLASSES: [SquareSet; 4] = [
    SquareSet::CORNERS,
    SquareSet(0x3c00_bdbd_bdbd_003c),
    SquareSet(0x423c_4242_4242_3c42 | 0x0081_0000_0000_8100),
    SquareSet::X_SQUARES,
];

impl<K: Kernel> Worker<'_, K> {
    /// The fail-soft score of a search of one ply. It is a blend of the node's evaluation and its
    /// best move's, which errs less than either. A wipe-out is certain, and is not blended.
    /// Without a `sieve`, no move is left out.
    #[inline(always)]
    pub(super) fn frontier(
        &mut self,
        node: &Node,
        estimate: Estimate,
        beta: Score,
        sieve: Option<Sieve>,
    ) -> NodeResult {
        let moves = self.kernel.moves(node.board);
        let own_share = self.shared.parameters.frontier_share;
        let (own, move_share) = (own_share * estimate.score.0, 64 - own_share);
        // The least score of a move that lifts the blend to `beta`.
        let enough = Score((64 * beta.0 - own + move_share - 1).div_euclid(move_share));
        let enough = enough.min(Score::WIPE_OUT).max(Score::UNIT - Score::WIPE_OUT);
        // With a clear lead, nearly any move cuts off, and rating them all would take longer.
        let lead = (estimate.score - beta).0;
        let best = match sieve {
            Some(sieve) if moves.len() > 1 && lead < self.shared.parameters.policy_lead => {
                self.best_likely_evaluation(sieve, node, moves, enough)
            }
            _ => self.best_evaluation(node, moves, enough),
        };
        match best.score.abs() {
            Score::WIPE_OUT => best,
            _ => NodeResult {
                score: Score((move_share * best.score.0 + own).div_euclid(64)),
                ..best
            },
        }
    }

    /// Like `best_evaluation`, among the moves that the policy rates well.
    #[inline(always)]
    fn best_likely_evaluation(
        &mut self,
        sieve: Sieve,
        node: &Node,
        moves: SquareSet,
        beta: Score,
    ) -> NodeResult {
        self.nodes += 1;
        let (mut candidates, mut result) = (Candidates::new(), NodeResult::NONE);
        let depth = Depth::new(1, node.board);
        self.list_likely(sieve, node, moves, SquareSet::EMPTY, depth, &mut candidates);
        for &Candidate { square, flips, .. } in &candidates {
            result.add(square, -self.estimate_after(node, square, flips).score);
            if result.score >= beta {
                break;
            }
        }
        result
    }

    /// The best evaluation after one of the `moves`, or the first that reaches `beta`.
    #[inline(always)]
    pub(super) fn best_evaluation(
        &mut self,
        node: &Node,
        moves: SquareSet,
        beta: Score,
    ) -> NodeResult {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves.is_empty() {
                    let score = match self.kernel.moves(node.board.passed()) {
                        SquareSet::EMPTY => Score::from_discs(node.board.final_score()),
                        replies => {
                            -self.best_evaluation(&node.passed(), replies, Score::INFINITY).score
                        }
                    };
                    return NodeResult { score, ..NodeResult::NONE };
                }
                let mut result = NodeResult::NONE;
                for class in SQUARE_CLASSES {
                    for square in moves & class {
                        let flips = self.kernel.flips(node.board, square);
                        result.add(square, -self.estimate_after(node, square, flips).score);
                        if result.score >= beta {
                            return result;
                        }
                    }
                }
                result
            },
        )
    }
}
