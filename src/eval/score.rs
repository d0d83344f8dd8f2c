//! Scores in discs.

use std::fmt;
use std::ops::Neg;

/// The expected final margin of the side to move, in hundredths of a disc.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    /// The units in one disc.
    pub const DISC: i32 = 100;
    /// The units in the greatest possible win.
    pub const WIPE_OUT: i32 = 64 * Self::DISC;

    pub const fn from_discs(discs: i32) -> Self {
        Self(discs * Self::DISC)
    }

    pub fn discs(self) -> f64 {
        f64::from(self.0) / f64::from(Self::DISC)
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// Discs with a sign and two decimals, as in `+1.50`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:+.2}", self.discs()))
    }
}
