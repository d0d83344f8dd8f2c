//! Trains the solver's model on proofs that the solver has carried out.

mod fit;
mod proofs;

use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use super::seed_of;
use crate::board::kernel::{Backend, Portable};
use crate::eval::learned::Weights;
use crate::eval::proof_cost::CostModel;
use crate::search::Searcher;
use proofs::Problem;

/// This many further games judge the model.
pub const HELD_OUT: u32 = 1000;
/// The games that a thread takes at a time.
const BATCH: u32 = 64;

pub struct Trained {
    pub model: CostModel,
    /// Those that it learned from.
    pub positions: usize,
    /// The work of its proofs over that of the cheapest ones, on held-out positions.
    pub waste: f64,
    /// The same for the embedded model.
    pub embedded_waste: f64,
}

/// `on_game` is called for each game, the [`HELD_OUT`] ones too.
pub fn run(games: u32, seed: u64, on_game: &(dyn Fn() + Sync)) -> Result<Trained> {
    let problems_of = |numbers: Range<u32>| -> Result<Vec<Problem>> {
        let batch = |first: u32| {
            let mut searcher = Searcher::new(Backend::best(), Weights::embedded(), 2)?;
            let batch = first..numbers.end.min(first + BATCH);
            let game = |number: u32| {
                let mut rng = Rng::with_seed(seed_of(seed, number.into()));
                on_game();
                proofs::from_one_game(&mut searcher, &mut rng)
            };
            Ok(Vec::from_iter(batch.flat_map(game)))
        };
        let firsts = numbers.clone().into_par_iter().step_by(BATCH as usize);
        Ok(firsts.map(batch).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    };
    let (unseen, mut seen) = (problems_of(0..HELD_OUT)?, problems_of(HELD_OUT..HELD_OUT + games)?);
    let model = fit::fit(&mut seen, seed);
    let [waste, embedded_waste] =
        [&model, CostModel::embedded()].map(|model| waste(model, &unseen));
    Ok(Trained { model, positions: seen.len(), waste, embedded_waste })
}

/// A geometric mean, over the problems that have a proof.
fn waste(model: &CostModel, problems: &[Problem]) -> f64 {
    let logarithm = |problem: &Problem| {
        let (mut attempts, cheapest) = (problem.attempts.clone(), problem.least_work()?);
        attempts.sort_by_cached_key(|attempt| {
            model
                .outlook(Portable, &problem.features(attempt.square, Some(attempt.estimate)))
                .cost()
        });
        let first_proof = attempts.iter().position(|attempt| attempt.succeeds)?;
        let work: f32 = attempts[..=first_proof].iter().map(|attempt| attempt.work).sum();
        Some(f64::from(work / cheapest).ln())
    };
    let logarithms: Vec<f64> = problems.iter().filter_map(logarithm).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len().max(1) as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_fit_finds_cheap_proofs_and_the_embedded_model_cheaper_ones() {
        let mut searcher = Searcher::new(Backend::best(), Weights::embedded(), 1).unwrap();
        let mut rng = Rng::with_seed(1);
        let mut problems: Vec<Problem> =
            (0..1200).flat_map(|_| proofs::from_one_game(&mut searcher, &mut rng)).collect();
        let (unseen, seen) = problems.split_at_mut(600);
        let fitted = CostModel::decode(&fit::fit(seen, 1).encode()).unwrap();
        let [blank, fitted, embedded] =
            [&CostModel::blank(), &fitted, CostModel::embedded()].map(|model| waste(model, unseen));
        assert!(fitted < blank / 1.5 && embedded < fitted, "{blank} {fitted} {embedded}");
    }
}
