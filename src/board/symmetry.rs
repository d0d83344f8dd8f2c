//! The eight reflections and rotations of the board.

use super::{Board, Square, SquareSet};

/// Bit 0 mirrors the columns, then bit 1 the rows, then bit 2 swaps rows with columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// One that turns the first board into the second, if they are images of each other.
    pub fn between(from: Board, to: Board) -> Option<Self> {
        Self::ALL.into_iter().find(|symmetry| symmetry.board(from) == to)
    }

    /// The one that undoes it.
    pub fn inverse(self) -> Self {
        match self.0 {
            5 | 6 => Self(self.0 ^ 3),
            _ => self,
        }
    }

    #[inline]
    pub fn set(self, set: SquareSet) -> SquareSet {
        let mut bits = set.0;
        if self.0 & 1 != 0 {
            bits = bits.reverse_bits().swap_bytes();
        }
        if self.0 & 2 != 0 {
            bits = bits.swap_bytes();
        }
        if self.0 & 4 != 0 {
            bits = transpose(bits);
        }
        SquareSet(bits)
    }

    #[inline]
    pub fn square(self, square: Square) -> Square {
        self.set(SquareSet::of(square)).take_first()
    }

    #[inline]
    pub fn board(self, board: Board) -> Board {
        Board { mover: self.set(board.mover), opponent: self.set(board.opponent) }
    }
}

impl Board {
    /// A symmetry that turns this board into its canonical image.
    pub fn symmetry_to_canonical(self) -> Symmetry {
        Symmetry::between(self, self.canonical()).expect("that is one of its images")
    }

    /// The one board that stands for all eight images of this one.
    pub fn canonical(self) -> Self {
        // Every image is one of these four, or its rows mirrored, which takes one instruction.
        let (transposed, columns, rows) = (Symmetry(4).board(self), Symmetry(1), Symmetry(2));
        let images = [self, transposed, columns.board(self), columns.board(transposed)];
        images.into_iter().fold(self, |least, image| least.min(image).min(rows.board(image)))
    }
}

/// Swaps the off-diagonal blocks of 4x4, then 2x2, then single squares.
#[inline]
fn transpose(mut bits: u64) -> u64 {
    for (distance, mask) in
        [(28, 0x0000_0000_f0f0_f0f0), (14, 0x0000_cccc_0000_cccc), (7, 0x00aa_00aa_00aa_00aa)]
    {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^= differing | differing << distance;
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn images_differ_but_keep_the_rules_and_the_canonical_board() {
        let board = sample::played_board(&mut fastrand::Rng::with_seed(1), 30);
        let images = Symmetry::ALL.map(|symmetry| symmetry.board(board));
        assert_eq!(std::collections::HashSet::from(images).len(), 8);
        assert_eq!((images[0], board.canonical()), (board, *images.iter().min().unwrap()));
        for (symmetry, image) in Symmetry::ALL.into_iter().zip(images) {
            assert_eq!(image.moves(), symmetry.set(board.moves()));
            assert_eq!(image.canonical(), board.canonical());
            assert_eq!(Symmetry::between(image, board), Some(symmetry.inverse()));
        }
    }
}
