//! The error model and the parameters, worked out into the integers that ProbCut needs.

use super::depth::Depth;
use super::{Parameters, Selectivity};
use crate::eval::Score;
use crate::eval::learned::{Comparison, ErrorModel};

/// Expected errors are told apart in this many steps of this many score units.
const ERROR_STEPS: usize = 128;
const ERROR_STEP: i32 = 16;
/// The integer that stands for a factor of 1.
const FACTOR_UNIT: i32 = 256;

/// How a shallow search predicts a deep one, in score units.
#[derive(Clone, Copy, Default)]
pub struct Prediction {
    mean: i16,
    /// At a typical expected error.
    sigma: i16,
    /// The sigmas that the most selective search demands, in hundredths.
    sigmas: i16,
    /// The shallow search's plies; 0 for the evaluation alone.
    pub plies: u8,
    /// The percentage of the margin that applies above the window.
    pub fail_high_percent: u8,
    /// The row of [`Margins::factors`].
    kind: u8,
}

impl Prediction {
    /// To be added to the shallow score.
    #[inline(always)]
    pub fn mean(self) -> Score {
        Score(self.mean.into())
    }
}

/// The ways to cut one search short.
#[derive(Clone, Copy, Default)]
pub struct Predictions {
    pub by_evaluation: Prediction,
    /// Its `plies` are 0 if the search is too shallow for a probe.
    pub by_probe: Prediction,
}

pub struct Margins {
    /// By the count of empty squares, then by depth.
    predictions: Vec<[Predictions; 65]>,
    /// What each expected error multiplies sigma by: for the evaluation and for a probe in the
    /// midgame, then the same when solving.
    factors: [[u16; ERROR_STEPS]; 4],
}

impl Margins {
    pub fn new(model: &ErrorModel, parameters: &Parameters) -> Self {
        let mut predictions = vec![[Predictions::default(); 65]; 65];
        for (empties, row) in (0..).zip(&mut predictions) {
            for depth in 1..=empties {
                row[depth as usize] = Predictions::new(model, parameters, empties, depth);
            }
        }
        let factors = [(8, 0), (8, 2), (20, 0), (20, 2)].map(|(deep, shallow)| {
            let typical = Comparison::new(20, deep, shallow);
            std::array::from_fn(|step| {
                let expected_error = Score(ERROR_STEP * step as i32 + ERROR_STEP / 2).discs();
                let factor =
                    model.sigma(Comparison { expected_error, ..typical }) / model.sigma(typical);
                let trusted = libm::pow(factor, f64::from(parameters.error_trust) / 100.0);
                (trusted.min(16.0) * f64::from(FACTOR_UNIT)) as u16
            })
        });
        Self { predictions, factors }
    }

    #[inline(always)]
    pub fn predictions(&self, empties: u32, depth: Depth) -> &Predictions {
        &self.predictions[empties as usize][depth.plies as usize]
    }

    /// By how much a prediction must clear the window, where the network expects this `error`.
    #[inline(always)]
    pub fn margin(&self, prediction: Prediction, selectivity: Selectivity, error: Score) -> Score {
        let step = (error.0 as usize / ERROR_STEP as usize).min(ERROR_STEPS - 1);
        let factor = i32::from(self.factors[usize::from(prediction.kind % 4)][step]);
        let sigmas = i32::from(prediction.sigmas) + selectivity.extra_sigmas();
        Score(i32::from(prediction.sigma) * factor / FACTOR_UNIT * sigmas / 100)
    }
}

impl Predictions {
    fn new(model: &ErrorModel, parameters: &Parameters, empties: u32, depth: u32) -> Self {
        let solving = depth == empties;
        let fail_high_percent =
            if solving { parameters.endgame_fail_high_margin } else { parameters.fail_high_margin };
        let prediction = |plies: u32, sigmas: i32| {
            let comparison = Comparison::new(empties, depth, plies);
            let units = |discs: f64| (discs.clamp(-64.0, 64.0) * f64::from(Score::DISC)) as i16;
            Prediction {
                mean: units(model.mean(comparison)),
                sigma: units(model.sigma(comparison)),
                sigmas: sigmas.max(0) as i16,
                plies: plies as u8,
                fail_high_percent: fail_high_percent as u8,
                kind: 2 * u8::from(solving) + u8::from(plies > 0),
            }
        };
        // A probe keeps the parity of the depth, as scores swing with the side that moves last.
        let percent = if solving { parameters.endgame_probe_depth } else { parameters.probe_depth };
        let plies = if depth < 3 { 0 } else { depth / 2 * percent as u32 / 100 * 2 + depth % 2 };
        let unprobed =
            if plies == 0 { parameters.shallow_sigmas } else { parameters.unprobed_sigmas };
        let probed = if solving { parameters.endgame_sigmas } else { parameters.probe_sigmas };
        Self {
            by_evaluation: prediction(0, unprobed + parameters.sigmas_per_ply * (depth as i32 - 1)),
            by_probe: prediction(plies, probed),
        }
    }
}
