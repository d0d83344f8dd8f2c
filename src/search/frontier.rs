//! The last ply before the horizon.

use super::null_window::Trial;
use super::table::INFINITY;
use super::worker::Worker;
use crate::board::SquareSet;
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::Node;

/// From the corners to the squares that give them away.
const SQUARE_CLASSES: [SquareSet; 4] = [
    SquareSet::CORNERS,
    SquareSet(0x3c00_bdbd_bdbd_003c),
    SquareSet(0x423c_4242_4242_3c42 | 0x0081_0000_0000_8100),
    SquareSet::X_SQUARES,
];

impl<K: Kernel> Worker<'_, K> {
    /// The fail-soft score of a search of one ply: a blend of the node's evaluation and its best
    /// move's. Their errors differ, so it is truer than either. A wipe-out is certain, and stays.
    #[inline(always)]
    pub(super) fn frontier(&mut self, node: &Node, evaluation: Option<i32>, beta: i32) -> Trial {
        let moves = self.kernel.moves(node.board);
        let evaluation = match evaluation {
            Some(known) => known,
            None => self.estimate(node).score,
        };
        let own_share = self.team.parameters.frontier_share;
        let (own, move_share) = (own_share * evaluation, 64 - own_share);
        // The least score of a move that lifts the blend to `beta`.
        let enough = (64 * beta - own + move_share - 1).div_euclid(move_share);
        let enough = enough.clamp(1 - Score::WIPE_OUT, Score::WIPE_OUT);
        let best = self.best_evaluation(node, moves, enough);
        match best.score.abs() {
            Score::WIPE_OUT => best,
            _ => Trial { score: (move_share * best.score + own).div_euclid(64), ..best },
        }
    }

    /// The best evaluation after one of the `moves`, or the first that reaches `beta`.
    #[inline(always)]
    pub(super) fn best_evaluation(&mut self, node: &Node, moves: SquareSet, beta: i32) -> Trial {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves.is_empty() {
                    let score = match self.kernel.moves(node.board.passed()) {
                        SquareSet::EMPTY => node.board.final_score() * Score::DISC,
                        replies => -self.best_evaluation(&node.passed(), replies, INFINITY).score,
                    };
                    return Trial { score, ..Trial::NONE };
                }
                let mut trial = Trial::NONE;
                for class in SQUARE_CLASSES {
                    for square in moves & class {
                        let flips = self.kernel.flips(node.board, square);
                        trial.add(square, -self.estimate_after(node, square, flips).score);
                        if trial.score >= beta {
                            return trial;
                        }
                    }
                }
                trial
            },
        )
    }
}
