//! How far the score of a search lies from that of perfect play.

use bytemuck::{Pod, Zeroable};

use super::Comparison;
use super::error_model::{doubt, weighted_sum};

pub const TERMS: usize = 4;

/// The factor of each of [`Accuracy::terms`], fitted to one set of weights on solved boards.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Accuracy(pub [f32; TERMS]);

impl Accuracy {
    /// Weights have this until it is measured.
    pub const UNKNOWN: Self = Self([0.0; TERMS]);

    /// What the logarithm of the error is linear in, for the shallow search of a comparison with
    /// the exact score. The error falls with the depth, and again just before the end of the game.
    pub fn terms(Comparison { empties, shallow, expected_error, .. }: Comparison) -> [f64; TERMS] {
        let unseen = f64::from(empties.saturating_sub(shallow).max(1));
        [1.0, libm::log(f64::from(shallow + 1)), 1.0 / unseen, doubt(expected_error)]
    }

    /// The mean absolute error of the comparison's shallow search, in discs.
    pub fn error(&self, comparison: Comparison) -> Option<f64> {
        (*self != Self::UNKNOWN).then(|| libm::exp(weighted_sum(&self.0, &Self::terms(comparison))))
    }
}
