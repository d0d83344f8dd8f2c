//! A rating of each move, far cheaper than evaluating the board after it. The network's patterns
//! have a weight for each of their squares, and a move gets the sum of those for its square.

use super::patterns::{FIRST_ROW, LONGEST_SHAPE, Node, PLACEMENTS, ROWS, SHAPE_COUNT, digit};
use crate::board::Square;
use crate::eval::Score;

/// What a weight of 1 stands for.
pub const RATING_STEP: Score = Score(16);
/// The patterns that count for a move.
const PATTERNS: usize = 8;
/// Those, and the square itself at this stage of the game.
pub const FEATURES: usize = PATTERNS + 1;

/// The weights begin with one for each square of each row.
const PATTERN_WEIGHTS: usize = ROWS * LONGEST_SHAPE;
/// Then each stage of four plies has one for each square of the board.
pub const POLICY_WEIGHTS: usize = PATTERN_WEIGHTS + 16 * 64;

/// One pattern that covers a square.
#[derive(Clone, Copy)]
struct Cover {
    placement: u8,
    /// The square's weight in the pattern's first row.
    first_weight: u32,
}

/// For each square, the patterns that cover it, from the last shape, as those tell the most. A
/// square that has too few takes them again.
static COVERS: [[Cover; PATTERNS]; 64] = {
    let mut covers = [[Cover { placement: 0, first_weight: 0 }; PATTERNS]; 64];
    let mut square = 0;
    while square < 64 {
        let (mut found, mut tried) = (0, 0);
        while found < PATTERNS {
            let shape = SHAPE_COUNT - 1 - tried % PLACEMENTS / 4;
            let placement = tried % 4 * SHAPE_COUNT + shape;
            if let Some(digit) = digit(square, placement) {
                let first_weight = (FIRST_ROW[shape] * LONGEST_SHAPE) as u32 + digit;
                covers[square][found] = Cover { placement: placement as u8, first_weight };
                found += 1;
            }
            tried += 1;
        }
        square += 1;
    }
    covers
};

/// The places of a move's weights.
#[inline(always)]
pub fn features(node: &Node, square: Square) -> [usize; FEATURES] {
    let stage = node.board.empties().len() as usize / 4 % 16;
    let mut features = [0; FEATURES];
    for (feature, cover) in features.iter_mut().zip(&COVERS[square.index()]) {
        let index = usize::from(node.for_mover.0[usize::from(cover.placement)]);
        *feature = cover.first_weight as usize + index * LONGEST_SHAPE;
    }
    features[PATTERNS] = PATTERN_WEIGHTS + 64 * stage + square.index();
    features
}

#[derive(Clone, Copy)]
pub struct MovePolicy<'a>(pub &'a [i8; POLICY_WEIGHTS]);

impl MovePolicy<'_> {
    /// Higher for a better move. Only the differences between the moves of one node mean anything.
    #[inline(always)]
    pub fn rate(self, node: &Node, square: Square) -> Score {
        let mut steps = 0;
        for feature in features(node, square) {
            steps += i32::from(self.0[feature]);
        }
        RATING_STEP.times(steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn a_move_picks_the_weight_of_an_empty_square_in_rows_of_its_board() {
        let mut rng = fastrand::Rng::with_seed(1);
        for empties in (1..64).cycle().take(500) {
            let board = sample::scattered_board(&mut rng, empties);
            let node = Node::new(board);
            for square in board.moves() {
                let features = features(&node, square);
                let (patterns, others) = features.split_at(PATTERNS);
                assert!(others.iter().all(|at| (PATTERN_WEIGHTS..POLICY_WEIGHTS).contains(at)));
                for (row, digit) in patterns.iter().map(|at| (at / 10, at % 10)) {
                    let mut indices = node.for_mover.0.into_iter().enumerate();
                    assert!(indices.any(|(placement, index)| {
                        FIRST_ROW[placement % SHAPE_COUNT] + usize::from(index) == row
                            && (index / 3_u16.pow(digit as u32)).is_multiple_of(3)
                    }));
                }
            }
        }
    }
}
