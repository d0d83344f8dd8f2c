//! The discs on the board, seen from the side to move.

use super::kernel::{Kernel, Portable, wide_product};
use super::{Square, SquareSet};

/// The two sets never overlap. A board knows no colours; a [`Position`](super::Position) does.
///
/// These methods use the portable kernel. Hot code calls a [`Kernel`] itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub mover: SquareSet,
    pub opponent: SquareSet,
}

impl Board {
    /// The standard start, for Black.
    pub const START: Self = Self::from_bits(0x0000_0008_1000_0000, 0x0000_0010_0800_0000);

    #[inline(always)]
    pub const fn from_bits(mover: u64, opponent: u64) -> Self {
        Self { mover: SquareSet(mover), opponent: SquareSet(opponent) }
    }

    #[inline(always)]
    pub fn empties(self) -> SquareSet {
        !(self.mover | self.opponent)
    }

    pub fn moves(self) -> SquareSet {
        Portable.moves(self)
    }

    /// The discs that a move on this empty square would turn; none if it is illegal.
    pub fn flips(self, square: Square) -> SquareSet {
        Portable.flips(self, square)
    }

    /// The board after a move that is known to be legal, seen from the other side.
    pub fn played(self, square: Square) -> Self {
        self.with_flips(square, self.flips(square))
    }

    /// Like [`played`](Self::played), when the flips are at hand.
    #[inline(always)]
    pub fn with_flips(self, square: Square, flips: SquareSet) -> Self {
        Self { mover: self.opponent ^ flips, opponent: self.mover ^ flips ^ SquareSet::of(square) }
    }

    /// The same discs, seen from the other side.
    #[inline(always)]
    pub const fn passed(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// The board itself, or after a forced pass; `None` if the game is over.
    #[cfg(feature = "cli")]
    pub fn with_a_move(self) -> Option<Self> {
        [self, self.passed()].into_iter().find(|next| !next.moves().is_empty())
    }

    pub fn is_over(self) -> bool {
        self.moves().is_empty() && self.passed().moves().is_empty()
    }

    /// The mover's discs minus the opponent's.
    #[inline(always)]
    pub fn disc_lead(self) -> i32 {
        self.mover.len() as i32 - self.opponent.len() as i32
    }

    /// The mover's margin if the game ends here. Empty squares go to the winner.
    #[inline(always)]
    pub fn final_score(self) -> i32 {
        let lead = self.disc_lead();
        lead + lead.signum() * self.empties().len() as i32
    }

    /// A fast hash whose high bits are well mixed. It is the same on every platform.
    #[inline(always)]
    pub const fn hash_key(self) -> u64 {
        let (low, high) = wide_product(
            self.mover.0 ^ 0x9e37_79b9_7f4a_7c15,
            self.opponent.0 ^ 0xd6e8_feb8_6659_fd93,
        );
        (low ^ high).wrapping_mul(0x2545_f491_4f6c_dd1d)
    }
}
