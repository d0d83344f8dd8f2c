//! Prepares weights for the search: their policy, their error model and their accuracy.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::dataset::Dataset;
use super::policy;
use crate::board::Board;
use crate::engine::Setup;
use crate::eval::Score;
use crate::eval::learned::{Accuracy, Comparison, ErrorModel, Regression, Weights};
use crate::search::{Horizon, Plan, Searcher, Selectivity};
use crate::train::matrix::inverse;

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
/// Expected errors that all lie within this many discs of each other tell nothing.
const LEAST_ERROR_RANGE: f64 = 1.0;

/// For each position that is searched, the policy is fitted to this many.
const POLICY_POSITIONS: usize = 4000;

pub struct Recipe {
    pub positions: usize,
    /// The deepest midgame search.
    pub depth: u32,
    pub seed: u64,
}

/// The deep score less the shallow one, in discs.
type Difference = (Comparison, f64);

/// Held-out boards first, as the network knows its training boards too well.
pub fn boards_of(data: &[PathBuf], seed: u64) -> Result<Vec<Board>> {
    let Dataset { mut training, mut validation } = Dataset::load(data)?;
    training.dedup_by_key(|sample| sample.board);
    let mut rng = Rng::with_seed(seed);
    rng.shuffle(&mut validation);
    rng.shuffle(&mut training);
    Ok(validation.iter().chain(&training).map(|sample| sample.board).collect())
}

/// Calibrates the weights of `setup`, which nothing else may share. `on_progress` gets the count
/// of the boards that have been searched, and of all that will be.
pub fn run(
    recipe: &Recipe,
    mut setup: Setup,
    boards: &[Board],
    on_progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<Arc<Weights>> {
    let (done, total) = (AtomicU64::new(0), (recipe.positions as u64).saturating_mul(3) / 2);
    let on_position = || on_progress(done.fetch_add(1, Relaxed) + 1, total);
    fn weights(setup: &mut Setup) -> &mut Weights {
        Arc::get_mut(&mut setup.weights).expect("no searcher outlives its step")
    }
    let positions = recipe.positions.saturating_mul(POLICY_POSITIONS);
    let policy = policy::fit(setup.weights.network(), boards, positions, recipe.seed);
    weights(&mut setup).set_policy(&policy)?;
    weights(&mut setup).error_model = ErrorModel::CAUTIOUS;

    let boards = boards.iter().copied().filter(|board| board.empties().len() >= FEWEST_EMPTIES);
    let measured = measure(&setup, boards.clone().take(recipe.positions), |searcher, board| {
        on_position();
        probe_differences(searcher, board, recipe.depth)
    })?;
    let (endgame, midgame): (Vec<_>, Vec<_>) =
        measured.into_iter().partition(|(comparison, _)| comparison.is_endgame());
    ensure!(
        !endgame.is_empty() && !midgame.is_empty(),
        "too few positions to calibrate on; it needs midgames and endgames"
    );
    weights(&mut setup).error_model =
        ErrorModel { midgame: regress(&midgame), endgame: regress(&endgame) };

    // The accuracy is that of the searches which users get, so it needs the new error model.
    let solvable = boards.filter(|board| solution(*board, recipe.depth) == Some(Horizon::Exact));
    let measured = measure(&setup, solvable.take(recipe.positions / 2), |searcher, board| {
        on_position();
        true_differences(searcher, board, recipe.depth)
    })?;
    let errors =
        measured.iter().map(|&(comparison, error)| (Accuracy::terms(comparison), error.abs()));
    if !measured.is_empty() {
        weights(&mut setup).accuracy = Accuracy(log_linear(&errors.collect::<Vec<_>>()));
    }
    Ok(setup.weights)
}

/// Weights of version 1, and barely trained ones, expect the same error everywhere. A regression
/// could not tell its factor from the constant term, so it counts as typical.
fn ignore_uniform_expected_errors(differences: &mut [Difference]) {
    let errors = differences.iter().map(|(comparison, _)| comparison.expected_error);
    let range = errors.clone().fold(f64::MIN, f64::max) - errors.fold(f64::MAX, f64::min);
    if range < LEAST_ERROR_RANGE {
        for (comparison, _) in differences {
            *comparison = Comparison::new(comparison.empties, comparison.deep, comparison.shallow);
        }
    }
}

/// Searches each board afresh, on the threads of the current pool.
fn measure(
    setup: &Setup,
    boards: impl Iterator<Item = Board>,
    search: impl Fn(&mut Searcher, Board) -> Vec<Difference> + Sync,
) -> Result<Vec<Difference>> {
    let of_chunk = |boards: &[Board]| -> Result<Vec<Difference>> {
        let mut searcher = Setup { threads: 1, ..setup.clone() }.searcher()?;
        let results = boards.iter().flat_map(|&board| {
            searcher.clear();
            search(&mut searcher, board)
        });
        Ok(results.collect())
    };
    let boards: Vec<Board> = boards.collect();
    let mut differences = boards.par_chunks(5).map(of_chunk).collect::<Result<Vec<_>>>()?.concat();
    ignore_uniform_expected_errors(&mut differences);
    Ok(differences)
}

/// Compares the exact score with that of each depth short of the end.
fn true_differences(searcher: &mut Searcher, board: Board, deepest: u32) -> Vec<Difference> {
    let (empties, expected_error) = (board.empties().len(), searcher.estimate(board).error.discs());
    let exact = searcher.run(board, &Plan::best_move(Horizon::Exact)).best().score;
    let difference = |shallow| {
        searcher.clear();
        let score = searcher.run(board, &Plan::as_asked(Horizon::Plies(shallow))).best().score;
        (Comparison { empties, deep: empties, shallow, expected_error }, (exact - score).discs())
    };
    (1..=deepest.min(empties - 1)).map(difference).collect()
}

/// Compares all pairs of depths that ProbCut might.
fn probe_differences(searcher: &mut Searcher, board: Board, deepest: u32) -> Vec<Difference> {
    let (empties, estimate) = (board.empties().len(), searcher.estimate(board));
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
    Regression { mean: mean.map(|factor| factor as f32), sigma: log_linear(&points) }
}

/// The factors of the terms that best give the logarithm of the mean of the deviations.
fn log_linear<const N: usize>(points: &[([f64; N], f64)]) -> [f32; N] {
    // This is Fisher scoring for a gamma model with a logarithmic link, from a sigma that is too large,
    // as the steps from there are small and safe.
    let mut sigma = std::array::from_fn(|term| if term == 0 { 3.0 } else { 0.0 });
    for _ in 0..12 {
        sigma = least_squares(points.iter().map(|(terms, deviation)| {
            let logarithm = dot(&sigma, terms);
            (*terms, logarithm + (deviation / libm::exp(logarithm) - 1.0).min(20.0))
        }));
    }
    sigma.map(|factor| factor as f32)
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
    fn an_expected_error_that_never_varies_has_no_say_in_sigma() {
        let comparison = Comparison::new(20, 20, 4);
        let mut differences = [2.0, -2.0]
            .repeat(500)
            .into_iter()
            .map(|difference| (Comparison { expected_error: 0.0, ..comparison }, difference))
            .collect::<Vec<_>>();
        ignore_uniform_expected_errors(&mut differences);
        let model = ErrorModel { endgame: regress(&differences), ..ErrorModel::CAUTIOUS };
        for expected_error in [0.0, 3.0, 9.0] {
            let sigma = model.sigma(Comparison { expected_error, ..comparison });
            assert!((sigma - 2.0 * SIGMA_PER_MEAN_DEVIATION).abs() < 0.01, "{sigma}");
        }
    }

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
