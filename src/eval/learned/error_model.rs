//! How far a shallow search strays from a deep one: the error model behind Multi-ProbCut (Buro,
//! "Experiments with Multi-ProbCut and a New High-Quality Evaluation Function for Othello", 1997).

use bytemuck::{Pod, Zeroable};

pub const MEAN_TERMS: usize = 6;
pub const SIGMA_TERMS: usize = 8;

/// The network's expected error, in discs, at which it neither widens nor narrows sigma.
pub(super) const TYPICAL_ERROR: f64 = 3.0;
/// Keeps sigma above zero where the network expects no error at all.
const ERROR_FLOOR: f64 = 0.5;

/// A shallow search of some board that is to stand in for a deep one.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub empties: u32,
    /// In plies. A search as deep as `empties` is exact.
    pub deep: u32,
    /// In plies; 0 for the evaluation alone.
    pub shallow: u32,
    /// The error that the network expects of the board's evaluation, in discs.
    pub expected_error: f64,
}

impl Comparison {
    /// With a typical expected error.
    pub fn new(empties: u32, deep: u32, shallow: u32) -> Self {
        Self { empties, deep, shallow, expected_error: TYPICAL_ERROR }
    }

    pub fn is_endgame(self) -> bool {
        self.deep >= self.empties
    }

    /// From -1 at the end of the game to 1 at its start. Exact scores are known only for late
    /// boards, so for them it is 0, rather than a guess at earlier ones.
    fn stage(self) -> f64 {
        if self.is_endgame() { 0.0 } else { (f64::from(self.empties) - 30.0) / 30.0 }
    }

    /// What the mean of the deep score less the shallow one is linear in. Scores swing with the
    /// side that moves last, so most terms are parities.
    pub fn mean_terms(self) -> [f64; MEAN_TERMS] {
        let parity = |count: u32| if count.is_multiple_of(2) { 1.0 } else { -1.0 };
        let (searched, deep) = (f64::from(self.shallow > 0), parity(self.deep));
        let shallow = searched * parity(self.shallow);
        [1.0, searched, deep, shallow, self.stage() * deep, self.stage() * shallow]
    }

    /// What the logarithm of sigma is linear in.
    pub fn sigma_terms(self) -> [f64; SIGMA_TERMS] {
        let (stage, searched) = (self.stage(), f64::from(self.shallow > 0));
        let seen = libm::log(f64::from(self.shallow + 1));
        let unseen = libm::log(f64::from(self.deep - self.shallow));
        let doubt = doubt(self.expected_error);
        [1.0, stage, stage * stage, seen, unseen, stage * seen, doubt, doubt * searched]
    }
}

/// The factor of each term of a [`Comparison`].
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Regression {
    pub mean: [f32; MEAN_TERMS],
    pub sigma: [f32; SIGMA_TERMS],
}

/// Fitted to one set of weights.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ErrorModel {
    /// Against a deeper search that stops short of the end.
    pub midgame: Regression,
    /// Against the exact score.
    pub endgame: Regression,
}

impl ErrorModel {
    /// For weights that have not been calibrated: 4.5 discs, a little less after a deeper probe.
    pub const CAUTIOUS: Self = {
        let mean = [0.0; MEAN_TERMS];
        Self {
            midgame: Regression { mean, sigma: [1.5, 0.0, 0.0, -0.2, 0.0, 0.0, 0.0, 0.0] },
            endgame: Regression { mean, sigma: [1.9, 0.0, 0.0, -0.2, 0.0, 0.0, 0.0, 0.0] },
        }
    };

    /// The mean of the deep score less the shallow one, in discs.
    pub fn mean(&self, comparison: Comparison) -> f64 {
        weighted_sum(&self.regression(comparison).mean, &comparison.mean_terms())
    }

    /// The standard deviation of that difference, in discs. `libm` gives the same bits on every
    /// platform, which keeps node counts equal.
    pub fn sigma(&self, comparison: Comparison) -> f64 {
        libm::exp(weighted_sum(&self.regression(comparison).sigma, &comparison.sigma_terms()))
    }

    fn regression(&self, comparison: Comparison) -> &Regression {
        if comparison.is_endgame() { &self.endgame } else { &self.midgame }
    }
}

/// An expected error on a logarithmic scale, on which a typical one is 0.
pub(super) fn doubt(expected_error: f64) -> f64 {
    libm::log((expected_error + ERROR_FLOOR) / (TYPICAL_ERROR + ERROR_FLOOR))
}

pub(super) fn weighted_sum(factors: &[f32], terms: &[f64]) -> f64 {
    factors.iter().zip(terms).map(|(&factor, term)| f64::from(factor) * term).sum()
}
