//! Measures how far shallow searches stray from deep ones, and fits the error model to it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::dataset::Dataset;
use super::inverse;
use crate::board::Board;
use crate::board::kernel::Portable;
use crate::eval::Score;
use crate::eval::learned::{Node, Spread, TERMS, Weights};
use crate::search::{Plan, Reach, Searcher};

/// Boards with these counts of empty squares are also solved.
const SOLVED: std::ops::RangeInclusive<u32> = 12..=22;
/// Later ones are never searched short of the end in earnest.
const FEWEST_EMPTIES: u32 = 10;
/// Differences beyond this many discs count as this many, so that wipe-outs do not set the scale.
const GREATEST_DIFFERENCE: f64 = 20.0;

pub struct Recipe {
    pub positions: usize,
    /// The deepest midgame search.
    pub depth: u32,
    pub seed: u64,
}

/// The squared differences and their count, by empty squares, deep depth and shallow depth.
type Differences = BTreeMap<(u32, u32, u32), (f64, u32)>;

/// `searcher` searches with `weights`, on boards from `data`.
pub fn calibrate(
    weights: &Weights,
    searcher: &mut Searcher,
    data: &[PathBuf],
    recipe: &Recipe,
    on_position: &mut dyn FnMut(),
) -> Result<Spread> {
    // Held-out boards first: the network knows its training boards too well.
    let Dataset { mut training, mut validation } = Dataset::load(data)?;
    let mut rng = Rng::with_seed(recipe.seed);
    rng.shuffle(&mut validation);
    rng.shuffle(&mut training);
    let boards = validation.iter().chain(&training).map(|sample| sample.board);

    let mut differences = Differences::new();
    for board in
        boards.filter(|board| board.empties().len() >= FEWEST_EMPTIES).take(recipe.positions)
    {
        let scores = scores_by_depth(weights, searcher, board, recipe.depth);
        for (&(deep, deep_score), &(shallow, shallow_score)) in
            scores.iter().flat_map(|deep| scores.iter().map(move |shallow| (deep, shallow)))
        {
            if shallow == 0 && deep > 0
                || shallow + 2 <= deep && (deep - shallow) % 2 == 0 && 3 * shallow <= 2 * deep
            {
                let (sum, count) =
                    differences.entry((board.empties().len(), deep, shallow)).or_default();
                *sum += (deep_score - shallow_score).abs().min(GREATEST_DIFFERENCE).powi(2);
                *count += 1;
            }
        }
        on_position();
    }
    let (ending, midgame): (Differences, Differences) =
        differences.into_iter().partition(|&((empties, deep, _), _)| deep == empties);
    ensure!(!ending.is_empty() && !midgame.is_empty(), "too few positions to calibrate on");
    Ok(Spread { midgame: least_squares(&midgame), ending: least_squares(&ending) })
}

/// In discs, from the static evaluation at depth 0 on.
fn scores_by_depth(
    weights: &Weights,
    searcher: &mut Searcher,
    board: Board,
    deepest: u32,
) -> Vec<(u32, f64)> {
    let empties = board.empties().len();
    let standing = weights.network().evaluate(
        Portable,
        &Node::new(board).for_mover,
        empties,
        [board.moves(), board.passed().moves()],
    );
    searcher.forget();
    let depths = (1..=deepest.min(empties - 1)).chain(SOLVED.contains(&empties).then_some(empties));
    let searched = depths.map(|depth| {
        (
            depth,
            searcher
                .run(board, &Plan::best_move(Reach::of_depth(depth, board)))
                .best()
                .score
                .discs(),
        )
    });
    std::iter::once((0, Score(standing).discs())).chain(searched).collect()
}

/// Fits the logarithm of each cell's deviation, weighted by its count.
fn least_squares(differences: &Differences) -> [f32; TERMS] {
    // A slight ridge keeps the terms that never vary at zero.
    let mut moments: Vec<Vec<f64>> = (0..TERMS)
        .map(|row| (0..TERMS).map(|column| if row == column { 0.01 } else { 0.0 }).collect())
        .collect();
    let mut targets = [0.0; TERMS];
    for (&(empties, deep, shallow), &(sum, count)) in differences {
        let (terms, weight) = (Spread::terms(empties, deep, shallow), f64::from(count));
        let logarithm = libm::log((sum / weight).sqrt().max(0.1));
        for (row, term) in terms.iter().enumerate() {
            targets[row] += weight * term * logarithm;
            moments[row]
                .iter_mut()
                .zip(terms)
                .for_each(|(moment, other)| *moment += weight * term * other);
        }
    }
    let inverse = inverse(moments);
    std::array::from_fn(|row| {
        inverse[row].iter().zip(targets).map(|(factor, target)| factor * target).sum::<f64>() as f32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_that_made_the_data() {
        let truth = Spread { midgame: [1.0, -0.6, 0.2, -0.3, 0.25, 0.1], ..Spread::CAUTIOUS };
        let cells = (20..50).flat_map(|empties| {
            [(4, 0), (6, 2), (9, 3), (10, 6), (12, 0)]
                .map(|(deep, shallow)| (empties, deep, shallow))
        });
        let differences = cells
            .map(|cell| (cell, (100.0 * truth.deviation(cell.0, cell.1, cell.2).powi(2), 100)))
            .collect();
        for (fitted, wanted) in least_squares(&differences).into_iter().zip(truth.midgame) {
            assert!((fitted - wanted).abs() < 0.01, "{fitted} {wanted}");
        }
    }
}
