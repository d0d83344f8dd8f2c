//! Fitting the network to samples, epoch by epoch.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::dataset::Dataset;
pub use super::optimiser::Mode;
use super::optimiser::{Optimiser, RowRates};
use super::parameters::Parameters;
use super::samples::Sample;
use crate::board::kernel::{Backend, Kernel, with_kernel};
use crate::eval::learned::{Node, Weights};
use crate::train::seed_of;

/// Samples between two changes of pace, pulls of the prior, and reports of progress.
const STRETCH: usize = 1 << 20;
/// A small set is cut into at least this many stretches.
const FEWEST_STRETCHES: usize = 8;

pub struct Recipe {
    /// The weights to refine; without them the fit starts from nothing.
    pub start: Option<Weights>,
    pub epochs: u32,
    /// The share of the full learning rates at the start. It falls evenly to zero.
    pub pace: f32,
    pub seed: u64,
    pub mode: Mode,
}

pub enum Progress<'a> {
    Samples { done: u64, total: u64 },
    Epoch(&'a EpochReport),
}

/// Errors are mean absolute differences from the labels, in discs.
#[derive(Debug, serde::Serialize)]
pub struct EpochReport {
    pub epoch: u32,
    pub samples: usize,
    pub training_error: f64,
    /// Of the rounded weights; `None` if no game was held out.
    pub validation_error: Option<f64>,
    /// The same for 0 to 9 empty squares, 10 to 19, and so on.
    pub error_by_empties: [Option<f64>; 6],
}

impl Recipe {
    /// Stands for the recipe and the data. The pace is left out, as version 1 had none.
    fn fingerprint(&self, samples: &[Sample]) -> u32 {
        let weights = self.start.as_ref().map_or(0, Weights::fingerprint);
        let start = seed_of(seed_of(self.seed, self.epochs.into()), weights.into());
        let start = match self.mode {
            Mode::Full => start,
            Mode::Polish => seed_of(start, 1),
            Mode::HeadsOnly => !start,
        };
        let run = samples.iter().fold(start, |run, sample| {
            (run.rotate_left(5) ^ sample.board.hash_key()).wrapping_add(sample.label.0 as u64)
        });
        (run >> 32) as u32 ^ run as u32
    }
}

/// Fits new weights on the threads of the current pool, and saves them as `out`. After each epoch
/// a checkpoint is saved beside it, from which a run with the same data and recipe carries on.
pub fn fit(
    data: &[PathBuf],
    recipe: &Recipe,
    out: &Path,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<()> {
    let mut dataset = Dataset::load(data)?;
    let samples = dataset.training.len();
    let checkpoint = Checkpoint::beside(out, recipe.fingerprint(&dataset.training));
    let heads_only = recipe.mode == Mode::HeadsOnly;
    dataset.repeat_first_plies(heads_only);
    let Dataset { mut training, validation } = dataset;
    let (finished_epochs, mut parameters) = match (checkpoint.restore()?, &recipe.start) {
        (Some(restored), _) => restored,
        (None, Some(weights)) => (0, Parameters::of(weights)?),
        (None, None) => (0, Parameters::zeroed()?),
    };
    parameters.start_unused_lanes(&mut Rng::with_seed(recipe.seed));
    let rates = RowRates::new(&training, recipe.mode);
    let total = training.len() as u64 * u64::from(recipe.epochs);

    for epoch in 0..recipe.epochs {
        // Shuffles build on one another, so a resumed run repeats them all.
        Rng::with_seed(seed_of(recipe.seed, epoch.into())).shuffle(&mut training);
        if epoch < finished_epochs {
            continue;
        }
        let (mut done, mut error) = (training.len() as u64 * u64::from(epoch), 0.0);
        let mut optimiser = Optimiser::new(&rates, recipe.mode);
        for stretch in training.chunks(STRETCH.min(training.len().div_ceil(FEWEST_STRETCHES))) {
            let pace =
                recipe.pace * (1.0 - (done as f32 + stretch.len() as f32 / 2.0) / total as f32);
            // A sample meets each of its eight images in turn.
            let salt = recipe.seed.wrapping_add(epoch.into());
            error += with_kernel!(Backend::best(), |kernel| optimiser.learn(
                kernel,
                &mut parameters,
                stretch,
                pace,
                salt
            ));
            let share = stretch.len() as f32 / training.len() as f32;
            optimiser.pull_back(&mut parameters, recipe.start.as_ref(), pace, share);
            done += stretch.len() as u64;
            on_progress(Progress::Samples { done, total });
        }
        checkpoint.save(epoch + 1, &mut parameters)?;
        let weights = parameters.rounded()?;
        let (validation_error, error_by_empties) =
            with_kernel!(Backend::best(), |kernel| validate(kernel, &weights, &validation));
        on_progress(Progress::Epoch(&EpochReport {
            epoch: epoch + 1,
            samples,
            training_error: error / training.len() as f64,
            validation_error,
            error_by_empties,
        }));
    }
    let mut weights = parameters.rounded()?;
    if let Some(start) = recipe.start.as_ref().filter(|_| heads_only) {
        // So little has changed that the calibration still holds.
        weights.error_model = start.error_model;
        weights.set_gain(start.gain());
        if let Some(policy) = start.policy() {
            weights.set_policy(policy.0)?;
        }
    }
    weights.save(out)?;
    Ok(std::fs::remove_file(&checkpoint.path)?)
}

/// The mean error in all, and by tens of empty squares.
fn validate<K: Kernel>(
    kernel: K,
    weights: &Weights,
    samples: &[Sample],
) -> (Option<f64>, [Option<f64>; 6]) {
    let error = |&Sample { board, label }: &Sample| {
        let score = weights.network().estimate(kernel, &Node::new(board)).score;
        (score - label).discs().abs()
    };
    let errors: Vec<f64> = samples.par_iter().map(error).collect();
    let mut phases = [(0.0, 0_u32); 6];
    for (sample, error) in samples.iter().zip(errors) {
        let (sum, count) = &mut phases[(sample.board.empties().len() as usize / 10).min(5)];
        *sum += error;
        *count += 1;
    }
    let mean = |(sum, count): (f64, u32)| (count > 0).then(|| sum / f64::from(count));
    (
        mean(phases.iter().fold((0.0, 0), |all, phase| (all.0 + phase.0, all.1 + phase.1))),
        phases.map(mean),
    )
}
