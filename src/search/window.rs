//! The alpha-beta window, and the fail-soft result of searching a node's moves.

use crate::board::{Square, SquareSet};
use crate::eval::Score;

/// A search gives the true score only if that lies strictly between `alpha` and `beta`.
/// Otherwise it gives a bound: an upper one at or below `alpha`, a lower one at or above `beta`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    /// The null window, which asks only whether the score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + Score::UNIT }
    }

    /// The same window for the other side.
    #[inline(always)]
    pub fn negated(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    #[inline(always)]
    pub fn contains(self, score: Score) -> bool {
        self.alpha < score && score < self.beta
    }
}

/// The other side's alpha in the null window above `alpha`.
#[inline(always)]
pub fn reply_alpha(alpha: Score) -> Score {
    Window::above(alpha).negated().alpha
}

/// The best of the moves that have been searched at a node.
#[derive(Clone, Copy, Debug)]
pub struct NodeResult {
    pub score: Score,
    pub best: Square,
    /// The moves whose search was completed.
    pub tried: SquareSet,
}

impl NodeResult {
    pub const NONE: Self =
        Self { score: Score::INFINITY.times(-1), best: Square::A1, tried: SquareSet::EMPTY };

    #[inline(always)]
    pub fn add(&mut self, square: Square, score: Score) {
        self.tried = self.tried | SquareSet::of(square);
        if score > self.score {
            (self.score, self.best) = (score, square);
        }
    }
}
