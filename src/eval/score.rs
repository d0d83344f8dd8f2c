//! Scores in discs.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// The margin by which the side to move is expected to win, or has been proven to win.
///
/// A finished game's empty squares go to the winner, so a score lies within 64 discs of zero. It
/// is kept to a hundredth of a disc, and displays with a sign and two decimals, as in `+1.50`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) i32);

impl Score {
    /// The units in one disc.
    pub(crate) const DISC: i32 = 100;

    /// A draw.
    pub const ZERO: Self = Self(0);
    /// The smallest difference between two scores.
    pub(crate) const UNIT: Self = Self(1);
    /// The greatest possible win.
    pub(crate) const WIPE_OUT: Self = Self::from_discs(64);
    /// Beyond every score of every evaluation.
    pub(crate) const INFINITY: Self = Self(i16::MAX as i32);

    #[inline(always)]
    pub(crate) const fn from_discs(discs: i32) -> Self {
        Self(discs * Self::DISC)
    }

    /// The score in discs. An exact one is a whole number.
    pub fn discs(self) -> f64 {
        f64::from(self.0) / f64::from(Self::DISC)
    }

    #[inline(always)]
    pub(crate) const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub(crate) const fn times(self, factor: i32) -> Self {
        Self(self.0 * factor)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:+.2}", self.discs()))
    }
}
