//! Sets of squares as bitboards.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Square;

/// A set of squares, as a bitboard.
///
/// Bit `i` stands for the square with index `i`. Iteration runs from a1 to h8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SquareSet(pub(crate) u64);

impl SquareSet {
    /// No square.
    pub const EMPTY: Self = Self(0);
    pub(crate) const CORNERS: Self = Self(0x8100_0000_0000_0081);
    /// The squares diagonally next to the corners.
    pub(crate) const X_SQUARES: Self = Self(0x0042_0000_0000_4200);

    #[inline(always)]
    pub(crate) const fn of(square: Square) -> Self {
        Self(1 << square.index())
    }

    /// The squares whose bits are set: a1 is bit 0, b1 is bit 1, and h8 is bit 63.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The inverse of [`from_bits`](Self::from_bits).
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The count of squares.
    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it has no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has this square.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// Removes and returns the first square of a set that is known to have one.
    #[inline(always)]
    pub(crate) const fn take_first(&mut self) -> Square {
        debug_assert!(!self.is_empty());
        let first = Square::lowest_of(self.0);
        self.0 &= self.0.wrapping_sub(1);
        first
    }

    /// One of the squares, at random.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn pick(self, rng: &mut fastrand::Rng) -> Option<Square> {
        self.into_iter().nth(rng.u32(..self.len().max(1)) as usize)
    }

    /// Every square that touches one of these, in any of the eight directions.
    #[inline(always)]
    pub(crate) const fn neighbours(self) -> Self {
        let sideways =
            (self.0 << 1 & 0xfefe_fefe_fefe_fefe) | (self.0 >> 1 & 0x7f7f_7f7f_7f7f_7f7f);
        let band = sideways | self.0;
        Self(sideways | band << 8 | band >> 8)
    }
}

impl IntoIterator for SquareSet {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

/// The squares of a set, from a1 to h8.
#[derive(Clone, Debug)]
pub struct Squares(SquareSet);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() { None } else { Some(self.0.take_first()) }
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

impl BitAnd for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Not for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a1_is_the_lowest_bit_and_a_square_counts_once() {
        let squares = ["a1", "b1", "h8", "a1"].map(|name| name.parse::<Square>().unwrap());
        assert_eq!(SquareSet::from_iter(squares).bits(), 1 << 63 | 3);
    }

    #[test]
    fn neighbours_are_a_kings_move_away() {
        for centre in Square::all() {
            let touches = |other: &Square| {
                other.column().abs_diff(centre.column()).max(other.row().abs_diff(centre.row()))
                    == 1
            };
            assert_eq!(SquareSet::of(centre).neighbours(), Square::all().filter(touches).collect());
        }
    }
}
