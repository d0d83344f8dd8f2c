//! Measures how far shallow searches stray from deep ones, and fits the error model to it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::dataset::Dataset;
use crate::board::Board;
use crate::engine::Setup;
use crate::eval::Score;
use crate::eval::learned::{Comparison, ErrorModel, Regression};
use crate::eval::matrix::inverse;
use crate::search::{Horizon, Plan, Searcher, Selectivity};

/// Later boards are never searched short of the end in earnest.
const FEWEST_EMPTIES: u32 = 10;
/// Boards with up to this many empty squares more than the recipe's depth are solved exactly.
const SOLVED_BEYOND_DEPTH: u32 = 8;
/// With up to this many more, a selective solution stands in, for fewer boards the more it costs.
const NEARLY_SOLVED_BEYOND_DEPTH: u32 = 18;
/// Differences beyond this many discs count as this many, so that wipe-outs do not set the scale.
const GREATEST_DIFFERENCE: f64 = 30.0;
/// The standard deviation of a normal distribution, over its mean absolute deviation. The latter
/// is what is fitted, as it suffers less from the heavy tails.
const SIGMA_PER_MEAN_DEVIATION: f64 = 1.2533;

pub struct Recipe {
    pub positions: usize,
    /// The deepest midgame search.
    pub depth: u32,
    pub seed: u64,
}

/// The deep score less the shallow one, in discs.
type Difference = (Comparison, f64);

/// Calibrates the weights of `setup` on boards from `data`, on the threads of the current pool.
pub fn calibrate(
    setup: &Setup,
    data: &[PathBuf],
    recipe: &Recipe,
    on_position: &(dyn Fn() + Sync),
) -> Result<ErrorModel> {
    // Held-out boards first: the network knows its training boards too well.
    let Dataset { mut training, mut validation } = Dataset::load(data)?;
    let mut rng = Rng::with_seed(recipe.seed);
    rng.shuffle(&mut validation);
    rng.shuffle(&mut training);
    let boards = validation.iter().chain(&training).map(|sample| sample.board);
    let boards: Vec<Board> = boards
        .filter(|board| board.empties().len() >= FEWEST_EMPTIES)
        .take(recipe.positions)
        .collect();

    let measure = |boards: &[Board]| -> Result<Vec<Difference>> {
        let mut searcher = Setup { threads: 1, ..setup.clone() }.searcher()?;
        let differences = boards.iter().flat_map(|&board| {
            on_position();
            differences(&mut searcher, board, recipe.depth)
        });
        Ok(differences.collect())
    };
    let measured: Vec<Vec<Difference>> =
        boards.par_chunks(50).map(measure).collect::<Result<_>>()?;
    let (endgame, midgame): (Vec<_>, Vec<_>) =
        measured.into_iter().flatten().partition(|(comparison, _)| comparison.is_endgame());
    ensure!(!endgame.is_empty() && !midgame.is_empty(), "too few positions to calibrate on");
    Ok(ErrorModel { midgame: regress(&midgame), endgame: regress(&endgame) })
}

/// Between all pairs of depths that the search might compare.
fn differences(searcher: &mut Searcher, board: Board, deepest: u32) -> Vec<Difference> {
    let (empties, estimate) = (board.empties().len(), searcher.estimate(board));
    searcher.clear();
    let goals = (1..=deepest.min(empties - 1)).map(Horizon::Plies).chain(solution(board, deepest));
    let searched = goals.map(|goal| {
        let plan = Plan { midgame: Selectivity::for_depth(1), ..Plan::best_move(goal) };
        (goal.depth(empties), searcher.run(board, &plan).best().score)
    });
    let scores: Vec<(u32, Score)> = std::iter::once((0, estimate.score)).chain(searched).collect();
    let mut differences = Vec::new();
    for (place, &(deep, deep_score)) in scores.iter().enumerate() {
        for &(shallow, shallow_score) in &scores[..place] {
            if shallow == 0 || (deep - shallow) % 2 == 0 && 3 * shallow <= 2 * deep {
                let expected_error = estimate.error.discs();
                let difference = deep_score.discs() - shallow_score.discs();
                differences.push((
                    Comparison { empties, deep, shallow, expected_error },
                    difference.clamp(-GREATEST_DIFFERENCE, GREATEST_DIFFERENCE),
                ));
            }
        }
    }
    differences
}

/// How to search this board to the end, if at all.
fn solution(board: Board, deepest: u32) -> Option<Horizon> {
    match board.empties().len().saturating_sub(deepest) {
        ..=SOLVED_BEYOND_DEPTH => Some(Horizon::Exact),
        beyond @ ..=NEARLY_SOLVED_BEYOND_DEPTH => {
            let one_in = 1 << ((beyond - SOLVED_BEYOND_DEPTH) / 3);
            let chosen = (board.hash_key() >> 32).is_multiple_of(one_in);
            chosen.then_some(Horizon::Selective(Selectivity::MOST_SELECTIVE))
        }
        _ => None,
    }
}

fn regress(differences: &[Difference]) -> Regression {
    let mean = least_squares(
        differences.iter().map(|(comparison, difference)| (comparison.mean_terms(), *difference)),
    );
    let deviation = |(comparison, difference): &Difference| {
        SIGMA_PER_MEAN_DEVIATION * (difference - dot(&mean, &comparison.mean_terms())).abs()
    };
    let points: Vec<_> =
        differences.iter().map(|point| (point.0.sigma_terms(), deviation(point))).collect();
    // Fisher scoring for a gamma model with a logarithmic link, from a sigma that is too large,
    // as the steps from there are small and safe.
    let mut sigma = std::array::from_fn(|term| if term == 0 { 3.0 } else { 0.0 });
    for _ in 0..12 {
        sigma = least_squares(points.iter().map(|(terms, deviation)| {
            let logarithm = dot(&sigma, terms);
            (*terms, logarithm + (deviation / libm::exp(logarithm) - 1.0).min(20.0))
        }));
    }
    Regression { mean: mean.map(|factor| factor as f32), sigma: sigma.map(|factor| factor as f32) }
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

/// The factors of the terms that best give each target.
fn least_squares<const N: usize>(points: impl Iterator<Item = ([f64; N], f64)>) -> [f64; N] {
    // A slight ridge keeps the terms that never vary at zero.
    let ridge = |row: usize| (0..N).map(|column| if row == column { 0.1 } else { 0.0 }).collect();
    let (mut moments, mut targets): (Vec<Vec<f64>>, _) = ((0..N).map(ridge).collect(), [0.0; N]);
    for (terms, target) in points {
        for (row, term) in terms.iter().enumerate() {
            targets[row] += term * target;
            moments[row].iter_mut().zip(terms).for_each(|(moment, other)| *moment += term * other);
        }
    }
    let inverse = inverse(moments);
    std::array::from_fn(|row| dot(&inverse[row], &targets))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_that_made_the_data() {
        let midgame = Regression {
            mean: [0.2, -0.1, 0.5, -0.4, 0.1, 0.3],
            sigma: [1.0, -0.6, 0.2, -0.3, 0.25, 0.1, 0.9, -0.2],
        };
        let (truth, mut differences) = (ErrorModel { midgame, ..ErrorModel::CAUTIOUS }, Vec::new());
        for empties in 14..60 {
            for (deep, shallow) in [(1, 0), (4, 0), (5, 1), (6, 2), (9, 3), (10, 6), (13, 0)] {
                for (expected_error, side) in [(1.0, 1.0), (1.0, -1.0), (7.0, 1.0), (7.0, -1.0)] {
                    let comparison = Comparison { empties, deep, shallow, expected_error };
                    let deviation = side * truth.sigma(comparison) / SIGMA_PER_MEAN_DEVIATION;
                    differences.push((comparison, truth.mean(comparison) + deviation));
                }
            }
        }
        let [fitted, wanted]: [[f32; 14]; 2] = [regress(&differences), midgame].map(bytemuck::cast);
        for (fitted, wanted) in fitted.into_iter().zip(wanted) {
            assert!((fitted - wanted).abs() < 0.02, "{fitted} {wanted}");
        }
    }
}
