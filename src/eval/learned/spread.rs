//! How far a shallow search strays from a deep one: the error model behind Multi-ProbCut.

/// The terms of [`Spread::terms`].
pub const TERMS: usize = 6;

/// A log-linear model of the standard deviation, fitted to one set of weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// Against a deeper search that stops short of the end.
    pub midgame: [f32; TERMS],
    /// Against the exact score.
    pub ending: [f32; TERMS],
}

impl Spread {
    /// For weights that have not been calibrated: 4.5 discs, a little less after a deeper probe.
    pub const CAUTIOUS: Self =
        Self { midgame: [1.5, 0.0, 0.0, -0.2, 0.0, 0.0], ending: [1.9, 0.0, 0.0, -0.2, 0.0, 0.0] };

    /// What the logarithm of the deviation is linear in. Exact scores are known only for late
    /// positions, so the ending leaves out the terms that would not extrapolate.
    pub fn terms(empties: u32, depth: u32, shallow: u32) -> [f64; TERMS] {
        let stage = if depth >= empties { 0.0 } else { (f64::from(empties) - 30.0) / 30.0 };
        let (seen, unseen) =
            (libm::log(f64::from(shallow + 1)), libm::log(f64::from(depth - shallow)));
        [1.0, stage, stage * stage, seen, unseen, stage * seen]
    }

    /// In discs, between searches of `shallow` and `depth` plies. `libm` gives the same bits on
    /// every platform, which keeps node counts equal.
    pub fn deviation(&self, empties: u32, depth: u32, shallow: u32) -> f64 {
        let factors = if depth >= empties { self.ending } else { self.midgame };
        let terms = Self::terms(empties, depth, shallow);
        libm::exp(factors.iter().zip(terms).map(|(&factor, term)| f64::from(factor) * term).sum())
    }
}
