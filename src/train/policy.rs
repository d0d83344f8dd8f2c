//! Fits the policy to the network's evaluations of all moves.
//!
//! Both the ratings and the evaluations are turned into probabilities by a softmax, and AdaGrad
//! (Duchi, Hazan and Singer, 2011) lowers their cross-entropy. That rates a move by its chance to
//! be among the best, so one that is mostly poor but sometimes strong stays in the search.

use fastrand::Rng;
use rayon::prelude::*;

use crate::board::kernel::{Backend, Kernel, with_kernel};
use crate::board::{Board, Symmetry};
use crate::eval::Score;
use crate::eval::learned::policy::{FEATURES, POLICY_WEIGHTS, RATING_STEP, features};
use crate::eval::learned::{Network, Node};
use crate::train::seed_of;

/// A move that is this much worse is less likely by a factor of e.
const TEMPERATURE: Score = Score(256);
/// The learning rate at the start. It falls evenly to a tenth.
const RATE: f32 = 0.3;
/// Damps the first steps of each weight, so that a rare one stays small.
const DAMPING: f32 = 0.3;
/// Positions that are evaluated on all threads, before one thread learns from them.
const BATCH: usize = 4096;
/// Boards with fewer empty squares are solved, without the policy.
const FEWEST_EMPTIES: u32 = 8;

struct JudgedMove {
    features: [u32; FEATURES],
    /// By the evaluations.
    probability: f32,
}

#[derive(Clone, Copy)]
struct Weight {
    /// In units of the temperature.
    value: f32,
    /// Their sum so far, plus the damping.
    squared_gradients: f32,
}

/// The policy's weights, from this many `positions` at or near the `boards`.
pub fn fit(network: Network, boards: &[Board], positions: usize, seed: u64) -> Vec<i8> {
    let mut weights = vec![Weight { value: 0.0, squared_gradients: DAMPING }; POLICY_WEIGHTS];
    let judged = |number: usize| {
        let mut rng = Rng::with_seed(seed_of(seed, number as u64));
        let board = near(boards[number % boards.len()], &mut rng);
        with_kernel!(Backend::best(), |kernel| judge(kernel, network, board))
    };
    for first in (0..positions).step_by(BATCH) {
        let numbers = first..positions.min(first + BATCH);
        let batch: Vec<Vec<JudgedMove>> = numbers.into_par_iter().map(judged).collect();
        let rate = RATE * (1.0 - 0.9 * first as f32 / positions as f32);
        batch.iter().for_each(|moves| learn(&mut weights, moves, rate));
    }
    let steps = (TEMPERATURE.0 / RATING_STEP.0) as f32;
    weights.iter().map(|weight| (weight.value * steps).round() as i8).collect()
}

/// One of the board's images. Half the time a random move follows, as in a search.
fn near(board: Board, rng: &mut Rng) -> Board {
    let image = Symmetry::ALL[rng.u32(..8) as usize].board(board);
    image.moves().pick(rng).filter(|_| rng.bool()).map_or(image, |square| image.played(square))
}

fn judge<K: Kernel>(kernel: K, network: Network, board: Board) -> Vec<JudgedMove> {
    if board.empties().len() < FEWEST_EMPTIES {
        return Vec::new();
    }
    kernel.enter(
        #[inline(always)]
        || {
            let (node, mut places, mut scores) = (Node::new(board), Vec::new(), Vec::new());
            for square in kernel.moves(board) {
                let flips = kernel.flips(board, square);
                let score = -network.estimate(kernel, &node.with_flips(square, flips)).score;
                scores.push(score.0 as f32 / TEMPERATURE.0 as f32);
                places.push(features(&node, square).map(|place| place as u32));
            }
            let moves = places.into_iter().zip(softmax(scores));
            moves.map(|(features, probability)| JudgedMove { features, probability }).collect()
        },
    )
}

fn learn(weights: &mut [Weight], moves: &[JudgedMove], rate: f32) {
    let rating = |judged: &JudgedMove| -> f32 {
        judged.features.iter().map(|&place| weights[place as usize].value).sum()
    };
    for (judged, probability) in moves.iter().zip(softmax(moves.iter().map(rating).collect())) {
        let gradient = probability - judged.probability;
        for place in judged.features {
            let weight = &mut weights[place as usize];
            weight.squared_gradients += gradient * gradient;
            weight.value -= rate * gradient / weight.squared_gradients.sqrt();
        }
    }
}

/// `libm` gives the same bits on every platform.
fn softmax(mut values: Vec<f32>) -> Vec<f32> {
    let greatest = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = libm::expf(*value - greatest));
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Portable;
    use crate::board::sample;
    use crate::eval::learned::{MovePolicy, Weights};

    /// The mean discs by which the best-rated move evaluates below the best one.
    fn mean_loss(policy: MovePolicy, network: Network, boards: &[Board]) -> f64 {
        let loss = |&board: &Board| {
            let (node, moves) = (Node::new(board), board.moves().into_iter());
            let rating = |&square: &_| policy.rate(&node, square);
            let reply = |square| network.estimate(Portable, &Node::new(board.played(square))).score;
            let chosen = board.moves().into_iter().max_by_key(rating)?;
            Some((reply(chosen) - moves.map(reply).min()?).discs())
        };
        boards.iter().filter_map(loss).sum::<f64>() / boards.len() as f64
    }

    #[test]
    fn a_short_fit_finds_good_moves_on_other_boards_and_the_embedded_policy_better_ones() {
        let (weights, mut rng) = (Weights::embedded(), Rng::with_seed(1));
        let boards: Vec<Board> =
            (0..4000).map(|round| sample::played_board(&mut rng, 20 + round % 30)).collect();
        let (seen, unseen) = boards.split_at(3000);
        let [blank, fitted] = [0, 10_000].map(|positions| {
            let fitted = fit(weights.network(), seen, positions, 1);
            mean_loss(MovePolicy(fitted.first_chunk().unwrap()), weights.network(), unseen)
        });
        let embedded = mean_loss(weights.policy().unwrap(), weights.network(), unseen);
        assert!(fitted < blank / 2.0 && embedded < fitted / 1.5, "{blank} {fitted} {embedded}");
    }
}
