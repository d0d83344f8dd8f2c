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

/// The eighths of a score that come from the node's own evaluation, and from its best move's.
const OWN_SHARE: i32 = 3;
const MOVE_SHARE: i32 = 8 - OWN_SHARE;

impl<K: Kernel> Worker<'_, K> {
    /// The fail-soft score of a search of one ply: a blend of the node's evaluation and its best
    /// move's. Their errors differ, so it is truer than either. A wipe-out is certain, and stays.
    #[inline(always)]
    pub(super) fn frontier(&mut self, node: &Node, evaluation: Option<i32>, beta: i32) -> Trial {
        let moves = self.kernel.moves(node.board);
        let evaluation = match evaluation {
            Some(known) => known,
            None => self.evaluate(node, moves),
        };
        let own = OWN_SHARE * evaluation;
        let enough = (8 * beta - own + MOVE_SHARE - 1).div_euclid(MOVE_SHARE);
        let enough = enough.clamp(1 - Score::WIPE_OUT, Score::WIPE_OUT);
        let best = self.best_evaluation(node, moves, enough);
        match best.score.abs() {
            Score::WIPE_OUT => best,
            _ => Trial { score: (MOVE_SHARE * best.score + own).div_euclid(8), ..best },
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
                        let child = node.with_flips(square, self.kernel.flips(node.board, square));
                        self.nodes += 1;
                        trial.add(square, -self.evaluate(&child, self.kernel.moves(child.board)));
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
