//! The groups of squares that the network sees, and their indices, updated move by move.

use crate::board::{Board, Square, SquareSet};

pub const SHAPE_COUNT: usize = 12;
/// Each shape in each of four rotations: placement `rotation * SHAPE_COUNT + shape`.
pub const PLACEMENTS: usize = 4 * SHAPE_COUNT;

/// The squares of each shape, lowest base-3 digit first. The last two are mirror images and
/// share their rows.
const SHAPES: [&str; SHAPE_COUNT] = [
    "a2b2c2d2e2f2g2h2",
    "a3b3c3d3e3f3g3h3",
    "a4b4c4d4e4f4g4h4",
    "a1b2c3d4e5f6g7h8",
    "c1d1e1f1c2d2e2f2",
    "a6b5c4d3e2f1b7g2",
    "a7b6c5d4e3f2g1a8h1",
    "a5b4c3d2e1a4b3c2d1",
    "a1b1c1a2b2c2a3b3c3",
    "a1b1c1d1e1f1g1h1b2g2",
    "a1b1c1d1e1a2b2c2d2e2",
    "a1a2a3a4a5b1b2b3b4b5",
];

/// The most squares of any shape.
pub const LONGEST_SHAPE: usize = 10;

/// Where the rows of each shape begin.
pub const FIRST_ROW: [usize; SHAPE_COUNT] = {
    let mut first = [0; SHAPE_COUNT];
    let mut shape = 1;
    while shape < SHAPE_COUNT - 1 {
        first[shape] = first[shape - 1] + configurations(shape - 1);
        shape += 1;
    }
    first[shape] = first[shape - 1];
    first
};

/// The configurations of all shapes together.
pub const ROWS: usize = FIRST_ROW[SHAPE_COUNT - 1] + configurations(SHAPE_COUNT - 1);

const fn configurations(shape: usize) -> usize {
    3_usize.pow(SHAPES[shape].len() as u32 / 2)
}

/// One number for each placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Indices(pub [u16; PLACEMENTS]);

/// The value of each square's digit in each placement, or 0 where it has none.
static DIGITS: [Indices; 64] = {
    let mut digits = [Indices([0; PLACEMENTS]); 64];
    let mut placement = 0;
    while placement < PLACEMENTS {
        let names = SHAPES[placement % SHAPE_COUNT].as_bytes();
        let mut digit = 0;
        while digit < names.len() / 2 {
            let (mut column, mut row) = (names[2 * digit] - b'a', names[2 * digit + 1] - b'1');
            let mut turns = 0;
            while turns < placement / SHAPE_COUNT {
                (column, row) = (7 - row, column);
                turns += 1;
            }
            digits[(row * 8 + column) as usize].0[placement] = 3_u16.pow(digit as u32);
            digit += 1;
        }
        placement += 1;
    }
    digits
};

/// Which digit of a placement's index a square is, if the placement covers it.
pub const fn digit(square: usize, placement: usize) -> Option<u32> {
    DIGITS[square].0[placement].checked_ilog(3)
}

impl Indices {
    #[inline(always)]
    fn of(squares: SquareSet) -> Self {
        let mut sum = Self([0; PLACEMENTS]);
        for square in squares {
            sum = sum.plus(&DIGITS[square.index()], 1);
        }
        sum
    }

    #[inline(always)]
    fn plus(mut self, other: &Self, times: i16) -> Self {
        for placement in 0..PLACEMENTS {
            self.0[placement] =
                self.0[placement].wrapping_add(other.0[placement].wrapping_mul(times as u16));
        }
        self
    }
}

/// A board with its pattern indices from both sides. A digit is 1 for an own disc and 2 for an
/// enemy's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub board: Board,
    pub for_mover: Indices,
    pub for_opponent: Indices,
}

impl Node {
    #[inline(always)]
    pub fn new(board: Board) -> Self {
        let (mover, opponent) = (Indices::of(board.mover), Indices::of(board.opponent));
        Self { board, for_mover: mover.plus(&opponent, 2), for_opponent: opponent.plus(&mover, 2) }
    }

    /// The node after a move with these flips.
    #[inline(always)]
    pub fn with_flips(&self, square: Square, flips: SquareSet) -> Self {
        let (placed, flipped) = (&DIGITS[square.index()], Indices::of(flips));
        Self {
            board: self.board.with_flips(square, flips),
            for_mover: self.for_opponent.plus(placed, 2).plus(&flipped, 1),
            for_opponent: self.for_mover.plus(placed, 1).plus(&flipped, -1),
        }
    }

    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self {
            board: self.board.passed(),
            for_mover: self.for_opponent,
            for_opponent: self.for_mover,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn updated_indices_equal_fresh_ones() {
        let mut rng = fastrand::Rng::with_seed(1);
        for empties in 1..60 {
            let board = sample::played_board(&mut rng, empties);
            let node = Node::new(board);
            assert_eq!(node.passed(), Node::new(board.passed()));
            for square in board.moves() {
                assert_eq!(
                    node.with_flips(square, board.flips(square)),
                    Node::new(board.played(square))
                );
            }
        }
    }

    #[test]
    fn a_board_of_enemies_has_the_last_index_of_every_shape() {
        let indices = Node::new(Board::from_bits(0, u64::MAX)).for_mover.0;
        for (placement, index) in indices.into_iter().enumerate() {
            assert_eq!(usize::from(index) + 1, configurations(placement % SHAPE_COUNT));
        }
    }
}
