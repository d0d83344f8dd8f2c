//! Fitting the network to samples, epoch by epoch.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::dataset::Dataset;
use super::optimiser::{Optimiser, RowRates};
use super::parameters::Parameters;
use super::samples::Sample;
use super::seed_of;
use crate::board::kernel::{Backend, with_kernel};
use crate::eval::Score;
use crate::eval::learned::{Node, Weights};

/// The pace changes, and progress is reported, after this many samples.
const STRETCH: usize = 1 << 20;
/// A small set is cut into at least this many stretches.
const FEWEST_STRETCHES: usize = 8;
/// The slope is measured up to this lead, as no score can exceed a wipe-out.
const SLOPE_RANGE: Score = Score::from_discs(32);

pub struct Recipe<'a> {
    /// The fit refines these weights, or starts from nothing.
    pub start: Option<&'a Weights>,
    pub epochs: u32,
    /// The learning rates start at this share of their full size, and fall evenly to zero.
    pub pace: f32,
    pub seed: u64,
}

pub enum Progress<'a> {
    Samples { done: u64, total: u64 },
    Epoch(&'a EpochReport),
}

/// Errors are mean absolute differences from the labels, in discs. All but the first figure come
/// from the rounded weights on the held-out games, and are `None` without such games.
#[derive(Debug, serde::Serialize)]
pub struct EpochReport {
    pub epoch: u32,
    pub samples: usize,
    pub training_error: f64,
    pub validation_error: Option<f64>,
    /// The bands are 0 to 9 empty squares, 10 to 19, and so on.
    pub error_by_empties: [Option<f64>; 6],
    /// The scores are this many times their labels. Below 1, the network leans toward a draw.
    pub slope: Option<f64>,
}

impl Recipe<'_> {
    /// Where the fit that will write `out` keeps its unfinished work.
    fn checkpoint(&self, dataset: &Dataset, out: &Path) -> Checkpoint {
        let mut path = out.as_os_str().to_owned();
        path.push(".checkpoint");
        let weights = self.start.map_or(0, Weights::fingerprint);
        let settings = seed_of(seed_of(self.seed, self.epochs.into()), weights.into());
        // Older files do not record the pace. They tell three modes apart, which are now one.
        let older_settings = [settings, seed_of(settings, 1), !settings];
        Checkpoint {
            path: path.into(),
            run: dataset.fingerprint(seed_of(settings, self.pace.to_bits().into())),
            older_runs: older_settings.map(|settings| dataset.fingerprint(settings)).into(),
        }
    }

    /// The parameters before the first epoch.
    pub(super) fn first_parameters(&self) -> Result<Parameters> {
        let mut parameters = self.start.map_or_else(Parameters::zeroed, Parameters::of)?;
        parameters.start_unused_lanes(&mut Rng::with_seed(self.seed));
        Ok(parameters)
    }

    /// Learns each training sample once, as the epoch with this number, from 0.
    pub(super) fn run_epoch(
        &self,
        epoch: u32,
        dataset: &Dataset,
        parameters: &mut Parameters,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<EpochReport> {
        let mut samples = dataset.training.clone();
        Rng::with_seed(seed_of(self.seed, epoch.into())).shuffle(&mut samples);
        let (rates, count) = (RowRates::new(&samples), samples.len());
        let [mut done, total] = [epoch, self.epochs].map(|epochs| count as u64 * u64::from(epochs));
        let (mut optimiser, mut error) = (Optimiser::new(&rates), 0.0);
        for stretch in samples.chunks(STRETCH.min(count.div_ceil(FEWEST_STRETCHES))) {
            let pace =
                self.pace * (1.0 - (done as f32 + stretch.len() as f32 / 2.0) / total as f32);
            error += with_kernel!(Backend::best(), |kernel| optimiser
                .learn(kernel, parameters, stretch, pace));
            done += stretch.len() as u64;
            on_progress(Progress::Samples { done, total });
        }
        let held_out = scored(&parameters.rounded()?, &dataset.validation);
        let error_in = |band: Option<usize>| {
            let in_band =
                |empties: u32| band.is_none_or(|band| band == 5.min(empties as usize / 10));
            let chosen =
                held_out.iter().filter(|(sample, _)| in_band(sample.board.empties().len()));
            ratio(chosen.map(|(sample, score)| ((*score - sample.label).discs().abs(), 1.0)))
        };
        let close = held_out.iter().filter(|(sample, _)| sample.label.abs() <= SLOPE_RANGE);
        let products = close.map(|(sample, score)| (sample.label.discs(), score.discs()));
        Ok(EpochReport {
            epoch: epoch + 1,
            samples: count,
            training_error: error / count as f64,
            validation_error: error_in(None),
            error_by_empties: std::array::from_fn(|band| error_in(Some(band))),
            slope: ratio(products.map(|(label, score)| (label * score, label * label))),
        })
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
    let dataset = Dataset::load(data)?;
    let checkpoint = recipe.checkpoint(&dataset, out);
    let (finished_epochs, mut parameters) = match checkpoint.restore()? {
        Some(restored) => restored,
        None => (0, recipe.first_parameters()?),
    };
    // A checkpoint of version 1 leaves half of the lanes unused.
    parameters.start_unused_lanes(&mut Rng::with_seed(recipe.seed));
    for epoch in finished_epochs..recipe.epochs {
        let report = recipe.run_epoch(epoch, &dataset, &mut parameters, on_progress)?;
        checkpoint.save(epoch + 1, &mut parameters)?;
        on_progress(Progress::Epoch(&report));
    }
    parameters.rounded()?.save(out)?;
    Ok(std::fs::remove_file(&checkpoint.path)?)
}

/// Pairs each sample with its evaluation.
fn scored(weights: &Weights, samples: &[Sample]) -> Vec<(Sample, Score)> {
    let (backend, network) = (Backend::best(), weights.network());
    let score = |board| with_kernel!(backend, |kernel| network.estimate(kernel, &Node::new(board)));
    samples.par_iter().map(|&sample| (sample, score(sample.board).score)).collect()
}

/// The sum of the first numbers over that of the second ones, unless that is zero.
fn ratio(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (above, below) = pairs.fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
    (below > 0.0).then(|| above / below)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    /// The number is from a checkpoint of version 2, which its release wrote for these samples.
    #[test]
    fn the_checkpoint_of_an_earlier_release_belongs_to_its_run() {
        let after_f5 = Board::from_bits(0x0800_0000, 0x38_1000_0000);
        let samples = [(Board::START, -150), (Board::START, 41), (after_f5, 20)];
        let mut training = samples
            .map(|(board, label)| Sample { board: board.canonical(), label: Score(label) })
            .to_vec();
        training.sort_by_key(|sample| sample.board);
        let dataset = Dataset { training, validation: Vec::new() };
        let recipe = Recipe { start: None, epochs: 1000, pace: 1.0, seed: 1 };
        assert_eq!(recipe.checkpoint(&dataset, Path::new("out")).older_runs[0], 0x4790_38df);
    }
}
