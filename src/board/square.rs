//! Squares and moves, with their spelling.

use std::fmt;
use std::str::FromStr;

/// One of the 64 squares, ordered a1, b1 ... h1, a2 ... h8. Row 1 is at the top.
///
/// ```
/// let square: montano::Square = "F5".parse()?;
/// assert_eq!((square.column(), square.row(), square.index()), (5, 4, 37));
/// assert_eq!(square.to_string(), "f5");
/// # Ok::<(), montano::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    pub(crate) const A1: Self = Self(0);

    /// The square with this index, or `None` from 64 on.
    pub const fn new(index: usize) -> Option<Self> {
        if index < 64 { Some(Self(index as u8)) } else { None }
    }

    /// The square at a column and a row, both counted from 0.
    pub const fn at(column: usize, row: usize) -> Option<Self> {
        if column < 8 && row < 8 { Self::new(row * 8 + column) } else { None }
    }

    /// The lowest square of a bitboard that is not empty.
    #[inline(always)]
    pub(super) const fn lowest_of(bits: u64) -> Self {
        Self(bits.trailing_zeros() as u8 & 63)
    }

    /// Every square, from a1 to h8.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..64).map(Self)
    }

    /// The index, from 0 for a1 to 63 for h8. It is the square's bit in a bitboard.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks on per-square tables.
        (self.0 & 63) as usize
    }

    /// The column, from 0 for column a to 7 for column h.
    #[inline(always)]
    pub const fn column(self) -> usize {
        self.index() % 8
    }

    /// The row, from 0 for row 1 to 7 for row 8.
    #[inline(always)]
    pub const fn row(self) -> usize {
        self.index() / 8
    }
}

/// Lower case, as in `f5`.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = [b'a' + self.0 % 8, b'1' + self.0 / 8];
        f.pad(str::from_utf8(&name).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes() {
            &[column @ (b'a'..=b'h' | b'A'..=b'H'), row @ b'1'..=b'8'] => {
                Ok(Self((row - b'1') * 8 + (column.to_ascii_lowercase() - b'a')))
            }
            _ => Err(ParseMoveError(text.chars().take(20).collect())),
        }
    }
}

/// A turn: a disc placed, or a forced pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// A disc on this square.
    Place(Square),
    /// Legal only for a side that cannot place a disc, while the other side can.
    Pass,
}

impl From<Square> for Move {
    fn from(square: Square) -> Self {
        Self::Place(square)
    }
}

/// A square in lower case, or `pass`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => fmt::Display::fmt(square, f),
            Self::Pass => f.pad("pass"),
        }
    }
}

/// Takes a square, or a pass spelled `pass`, `pa`, `ps` or `--`, in any case.
impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if ["pass", "pa", "ps", "--"].iter().any(|pass| text.eq_ignore_ascii_case(pass)) {
            Ok(Self::Pass)
        } else {
            text.parse().map(Self::Place)
        }
    }
}

/// The error for text that names no square or move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a square from a1 to h8")]
pub struct ParseMoveError(String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_are_read_back_in_either_case() {
        for square in Square::all() {
            assert_eq!(square.to_string().parse(), Ok(square));
            assert_eq!(square.to_string().to_uppercase().parse(), Ok(square));
        }
        assert_eq!("f5".parse::<Square>().unwrap().index(), 37);
    }

    #[test]
    fn passes_have_four_spellings_and_other_text_is_refused() {
        for text in ["pass", "PA", "Ps", "--"] {
            assert_eq!(text.parse(), Ok(Move::Pass));
        }
        for text in ["", "i1", "a9", "a0", "a11", "é", "p"] {
            assert!(text.parse::<Move>().is_err(), "{text}");
        }
    }
}
