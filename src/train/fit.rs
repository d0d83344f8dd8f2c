//! Fitting the network to samples, by stochastic gradient descent.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;

use super::dataset::Dataset;
use super::model::{Input, Parameters};
use super::samples::Sample;
use super::seed_of;
use crate::board::Symmetry;
use crate::board::kernel::{Backend, Kernel, Portable, with_kernel};
use crate::eval::learned::{Node, ROWS, Weights};
use crate::eval::{HugeSlice, Score};
use crate::formats::{Envelope, field, replace_file};

const CHECKPOINT: Envelope = Envelope { magic: b"MONTCKPT", version: 1, kind: "checkpoint" };
/// At the start; it falls evenly to zero. Weights that are only refined get half of it.
const LEARNING_RATE: f32 = 0.04;
/// A row that one sample in this many uses learns at about 70% of the rate, and commoner ones
/// slower still: they get many steps, and each is noisy.
const COMMON_ROW: f32 = 10_000.0;
/// Samples between two reports of progress.
const STRETCH: usize = 1 << 16;

pub struct Recipe {
    /// The weights to refine; without them the fit starts from nothing.
    pub start: Option<Weights>,
    pub epochs: u32,
    pub seed: u64,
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

/// Fits new weights and saves them as `out`. After each epoch a checkpoint is saved beside it,
/// from which a run with the same data and recipe carries on.
pub fn fit(
    data: &[PathBuf],
    recipe: &Recipe,
    out: &Path,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<()> {
    let Dataset { mut training, validation } = Dataset::load(data)?;
    let checkpoint = Checkpoint::new(out, recipe, &training);
    let mut parameters = match &recipe.start {
        Some(weights) => Parameters::of(weights)?,
        None => Parameters::initial(&mut Rng::with_seed(recipe.seed))?,
    };
    let finished_epochs = checkpoint.restore(&mut parameters)?;
    let row_rates = row_rates(&training);
    let first_rate = if recipe.start.is_some() { LEARNING_RATE / 2.0 } else { LEARNING_RATE };
    let total = training.len() as u64 * u64::from(recipe.epochs);

    for epoch in 0..recipe.epochs {
        // Shuffles build on one another, so a resumed run repeats them all.
        let mut rng = Rng::with_seed(seed_of(recipe.seed, epoch.into()));
        rng.shuffle(&mut training);
        if epoch < finished_epochs {
            continue;
        }
        let (mut done, mut error) = (training.len() as u64 * u64::from(epoch), 0.0);
        for stretch in training.chunks(STRETCH) {
            let rate = first_rate * (1.0 - done as f32 / total as f32);
            error += with_kernel!(Backend::best(), |kernel| descend(
                kernel,
                &mut parameters[0],
                stretch,
                rate,
                &row_rates,
                &mut rng
            ));
            done += stretch.len() as u64;
            on_progress(Progress::Samples { done, total });
        }
        checkpoint.save(epoch + 1, &parameters)?;
        let (validation_error, error_by_empties) = validate(&parameters[0].rounded()?, &validation);
        let (samples, training_error) = (training.len(), error / training.len() as f64);
        on_progress(Progress::Epoch(&EpochReport {
            epoch: epoch + 1,
            samples,
            training_error,
            validation_error,
            error_by_empties,
        }));
    }
    parameters[0].rounded()?.save(out)?;
    Ok(std::fs::remove_file(&checkpoint.path)?)
}

/// Learns a random image of each sample. Returns the sum of the errors.
fn descend<K: Kernel>(
    kernel: K,
    parameters: &mut Parameters,
    samples: &[Sample],
    rate: f32,
    row_rates: &[f32],
    rng: &mut Rng,
) -> f64 {
    kernel.enter(
        #[inline(always)]
        || {
            let (mut waiting, mut error) = (None, 0.0);
            // One sample ahead, so that its rows arrive while the one before is learned.
            for place in 0..=samples.len() {
                let mut next = None;
                if let Some(&sample) = samples.get(place) {
                    let input = next.insert(Input::new(
                        kernel,
                        sample,
                        Symmetry::ALL[rng.u32(..8) as usize],
                    ));
                    parameters.prefetch(kernel, input);
                }
                if let Some(input) = &waiting {
                    error += f64::from(parameters.learn(input, rate, row_rates));
                }
                waiting = next;
            }
            error
        },
    )
}

fn row_rates(samples: &[Sample]) -> Vec<f32> {
    let mut uses = vec![0.0_f32; ROWS];
    let counted = samples.iter().step_by(samples.len().div_ceil(1 << 20));
    let count = counted.len() as f32;
    for (&sample, &symmetry) in counted.zip(Symmetry::ALL.iter().cycle()) {
        Input::new(Portable, sample, symmetry)
            .rows
            .iter()
            .for_each(|&row| uses[row as usize] += 1.0);
    }
    uses.iter().map(|uses| 1.0 / (1.0 + uses / count * COMMON_ROW).sqrt()).collect()
}

fn validate(weights: &Weights, samples: &[Sample]) -> (Option<f64>, [Option<f64>; 6]) {
    let mut phases = [(0.0, 0_u32); 6];
    for &Sample { board, label } in samples {
        let (empties, mobility) = (board.empties().len(), [board.moves(), board.passed().moves()]);
        let score =
            weights.network().evaluate(Portable, &Node::new(board).for_mover, empties, mobility);
        let (sum, count) = &mut phases[(empties as usize / 10).min(5)];
        *sum += Score(score - label.0).discs().abs();
        *count += 1;
    }
    let mean = |(sum, count): (f64, u32)| (count > 0).then(|| sum / f64::from(count));
    (
        mean(phases.iter().fold((0.0, 0), |all, phase| (all.0 + phase.0, all.1 + phase.1))),
        phases.map(mean),
    )
}

/// The unrounded parameters after some epochs, in this machine's byte order.
struct Checkpoint {
    path: PathBuf,
    /// Stands for the data and the recipe.
    run: u32,
}

impl Checkpoint {
    fn new(out: &Path, recipe: &Recipe, samples: &[Sample]) -> Self {
        let mut path = out.as_os_str().to_owned();
        path.push(".checkpoint");
        let weights = recipe.start.as_ref().map_or(0, Weights::fingerprint);
        let start = seed_of(seed_of(recipe.seed, recipe.epochs.into()), weights.into());
        let run = samples.iter().fold(start, |run, sample| {
            (run.rotate_left(5) ^ sample.board.hash_key()).wrapping_add(sample.label.0 as u64)
        });
        Self { path: path.into(), run: (run >> 32) as u32 ^ run as u32 }
    }

    fn save(&self, epochs: u32, parameters: &HugeSlice<Parameters>) -> Result<()> {
        let body =
            [&self.run.to_le_bytes(), &epochs.to_le_bytes(), bytemuck::cast_slice(parameters)]
                .concat();
        replace_file(&self.path, &CHECKPOINT.seal(&body))
            .with_context(|| format!("cannot save {}", self.path.display()))
    }

    /// Returns the epochs that were finished.
    fn restore(&self, parameters: &mut HugeSlice<Parameters>) -> Result<u32> {
        if !self.path.exists() {
            return Ok(0);
        }
        let mut read = || {
            let bytes = std::fs::read(&self.path)?;
            let body = CHECKPOINT.open(&bytes)?;
            let ours = body.len() == 8 + size_of::<Parameters>()
                && body.starts_with(&self.run.to_le_bytes());
            anyhow::ensure!(ours, "it belongs to other data or settings; remove it to start again");
            bytemuck::cast_slice_mut(parameters).copy_from_slice(&body[8..]);
            Ok(u32::from_le_bytes(field(body, 4)))
        };
        read().with_context(|| format!("cannot resume from {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn every_kernel_learns_the_same_weights() {
        let mut rng = Rng::with_seed(1);
        let samples: Vec<Sample> = (0..300)
            .map(|round| Sample {
                board: sample::played_board(&mut rng, 1 + round % 60),
                label: Score(rng.i32(-3000..3000)),
            })
            .collect();
        let rates = row_rates(&samples);
        let learned = |backend| {
            let mut parameters = Parameters::of(&Weights::embedded()).unwrap();
            let mut rng = Rng::with_seed(2);
            let error = with_kernel!(backend, |kernel| {
                descend(kernel, &mut parameters[0], &samples, LEARNING_RATE, &rates, &mut rng)
            });
            (error, crc32fast::hash(bytemuck::cast_slice(&parameters)))
        };
        let plain = learned(Backend::Portable(Portable));
        for backend in Backend::available() {
            assert_eq!(learned(backend), plain, "{backend:?}");
        }
    }
}
