//! Fits the network to people's choices, by stochastic gradient descent on the log loss. Each row
//! of weights has its own rate, as in AdaGrad (Duchi, Hazan and Singer, 2011).

use std::io;

use bytemuck::Zeroable;
use fastrand::Rng;
use rayon::prelude::*;

use super::choices::{Census, Choice, NewSearcher, PeoplesGame, choices};
use super::ratings::rate;
use crate::board::kernel::{Backend, Kernel, with_kernel};
use crate::human::Model;
use crate::human::features::{FEATURES, Keys, VALUE_BITS, describe};
use crate::human::network::{
    Activations, Dense, Row, WIDTH, add_scaled, at_strength, dot, softmax,
};
use crate::human::popularity::PopularMoves;
use crate::train::gradient::clip;

/// The commonest features get a row, which keeps the model's file below 1.5 MB.
const MOST_ROWS: usize = 31_000;
/// The row of all other features. It stays zero.
const NO_ROW: u16 = 0;
/// What a byte of the file can hold.
const ROW_LIMIT: f32 = 127.0 / 64.0;
/// The gradient of a move with less than this probability is not worth working out.
const NEGLIGIBLE: f32 = 0.003;
/// The learning rate at the start. It falls evenly to zero.
const RATE: f32 = 0.3;
/// Where a feature's sum of squared gradients starts, which damps the first steps of a rare one.
const FIRST_SQUARES: f32 = 3.0;
const DENSE_ROWS: usize = size_of::<Dense>() / size_of::<Row>();
/// Choices between two steps of the dense weights.
const BATCH: usize = 16;

/// A choice, with the rows of each legal move's features.
struct Example {
    moves: Box<[[u16; FEATURES]]>,
    played: usize,
    strength: f32,
}

/// Trains on `games`, which are sorted by year. Those before `first_year` only rate the players and
/// count toward the popular moves. `on_step` is called for each game in each pass.
pub fn fit(
    games: &[PeoplesGame],
    first_year: u16,
    epochs: u32,
    seed: u64,
    new_searcher: NewSearcher,
    on_step: &(dyn Fn() + Sync),
) -> io::Result<Model> {
    let ratings = rate(games, games.len());
    let (mut census, mut strengths, mut years) =
        (Census::default(), &ratings.of_games[..], Vec::new());
    for year in games.chunk_by(|first, second| first.year == second.year) {
        let own = strengths.split_off(..year.len()).expect("each game has its strengths");
        if year[0].year >= first_year {
            // A year's choices see the popularity of earlier years alone, as a user's will.
            let found = choices(year, own, new_searcher, on_step)?;
            years.push((found.into_iter().flatten().collect(), census.popular()));
        }
        census.add_year(year, own);
    }
    let keys = commonest_keys(&years);
    let mut examples = examples(years, &keys);

    let mut rng = Rng::with_seed(seed);
    let mut trainer = Trainer::new(keys.len() + 1, &mut rng);
    let steps = games.iter().filter(|game| game.year >= first_year).count().max(1);
    for epoch in 0..epochs {
        rng.shuffle(&mut examples);
        for step in 0..steps {
            let part =
                &examples[examples.len() * step / steps..examples.len() * (step + 1) / steps];
            let pace = 1.0 - (epoch as f32 + step as f32 / steps as f32) / epochs as f32;
            with_kernel!(Backend::best(), |kernel| kernel.enter(
                #[inline(always)]
                || trainer.learn(part, pace)
            ));
            on_step();
        }
    }
    Ok(Model {
        strengths: ratings.percentiles,
        dense: trainer.dense,
        features: keys.into_iter().zip(trainer.rows[1..].iter().map(Model::rounded)).collect(),
        popular: census.popular(),
    })
}

fn keys_of(choice: &Choice, popular: &PopularMoves) -> Vec<Keys> {
    describe(&choice.situation, &choice.scores, popular)
}

/// Sorted. They are counted among the moves that were played, in a sample of the choices.
fn commonest_keys(years: &[(Vec<Choice>, PopularMoves)]) -> Vec<u32> {
    let mut counts = vec![0_u32; FEATURES << VALUE_BITS];
    for (choices, popular) in years {
        let sample = choices.par_iter().step_by(3);
        let played: Vec<Keys> =
            sample.map(|choice| keys_of(choice, popular)[choice.played]).collect();
        played.iter().flatten().for_each(|&key| counts[key as usize] += 1);
    }
    let mut keys: Vec<u32> =
        (0..counts.len() as u32).filter(|&key| counts[key as usize] > 0).collect();
    keys.sort_by_key(|&key| std::cmp::Reverse(counts[key as usize]));
    keys.truncate(MOST_ROWS);
    keys.sort_unstable();
    keys
}

fn examples(years: Vec<(Vec<Choice>, PopularMoves)>, keys: &[u32]) -> Vec<Example> {
    let mut rows = vec![NO_ROW; FEATURES << VALUE_BITS];
    keys.iter().zip(1..).for_each(|(&key, row)| rows[key as usize] = row);
    let mut examples = Vec::new();
    for (choices, popular) in years {
        examples.par_extend(choices.par_iter().map(|choice| {
            Example {
                moves: keys_of(choice, &popular)
                    .iter()
                    .map(|keys| keys.map(|key| rows[key as usize]))
                    .collect(),
                played: choice.played,
                strength: choice.strength,
            }
        }));
    }
    examples
}

struct Trainer {
    rows: Vec<Row>,
    dense: Box<Dense>,
    /// The sum of the squared gradients of each row, and of each row of `dense`.
    row_squares: Vec<f32>,
    dense_squares: [f32; DENSE_ROWS],
}

impl Trainer {
    fn new(rows: usize, rng: &mut Rng) -> Self {
        let mut random = |size: f32| [(); WIDTH].map(|()| size * (2.0 * rng.f32() - 1.0));
        let dense = Dense {
            biases: [[[0.3; WIDTH], [0.0; WIDTH]]; 2],
            between: [(); WIDTH].map(|()| random(0.25)),
            outputs: [(); 2].map(|()| [random(0.4), [0.0; WIDTH]]),
        };
        Self {
            rows: vec![[0.0; WIDTH]; rows],
            dense: Box::new(dense),
            row_squares: vec![FIRST_SQUARES; rows],
            dense_squares: [1.0; DENSE_ROWS],
        }
    }

    #[inline(always)]
    fn learn(&mut self, examples: &[Example], pace: f32) {
        let (mut activations, mut chances) = (Vec::new(), Vec::new());
        for batch in examples.chunks(BATCH) {
            let mut gradient = Dense::zeroed();
            for Example { moves, played, strength } in batch {
                activations.clear();
                for rows in moves {
                    let mut sum = [0.0; WIDTH];
                    for &row in rows {
                        add_scaled(&mut sum, &self.rows[usize::from(row)], 1.0);
                    }
                    activations.push(self.dense.forward(&sum, *strength));
                }
                chances.clear();
                chances.extend(activations.iter().map(|layers| layers.logit));
                to_gradient(&mut chances, *played);
                for (place, &by_logit) in chances.iter().enumerate() {
                    if by_logit != 0.0 {
                        let by_features = backward(
                            &self.dense,
                            &activations[place],
                            by_logit,
                            *strength,
                            &mut gradient,
                        );
                        self.step_rows(&moves[place], &by_features, pace);
                    }
                }
            }
            let weights: &mut [Row; DENSE_ROWS] = bytemuck::cast_mut(&mut *self.dense);
            let gradient: &[Row; DENSE_ROWS] = bytemuck::cast_ref(&gradient);
            for ((row, by_row), squares) in
                weights.iter_mut().zip(gradient).zip(&mut self.dense_squares)
            {
                *squares += dot(by_row, by_row);
                add_scaled(row, by_row, -pace * RATE / squares.sqrt());
            }
        }
    }

    #[inline(always)]
    fn step_rows(&mut self, rows: &[u16; FEATURES], gradient: &Row, pace: f32) {
        let square = dot(gradient, gradient);
        for &row in rows {
            if row != NO_ROW {
                let (weights, squares) =
                    (&mut self.rows[usize::from(row)], &mut self.row_squares[usize::from(row)]);
                *squares += square;
                let rate = pace * RATE / squares.sqrt();
                for lane in 0..WIDTH {
                    let weight = weights[lane] - rate * gradient[lane];
                    weights[lane] = clip(weight, -ROW_LIMIT, ROW_LIMIT);
                }
            }
        }
    }
}

/// Turns the moves' logits into the gradient of the log loss by each of them.
///
/// It must sum to zero even without the negligible moves. Any remainder would push all logits one
/// way, where nothing holds them, and the weights would grow without bound.
#[inline(always)]
fn to_gradient(logits: &mut [f32], played: usize) {
    softmax(logits);
    logits[played] = 0.0;
    logits.iter_mut().filter(|chance| **chance < NEGLIGIBLE).for_each(|chance| *chance = 0.0);
    logits[played] = -logits.iter().sum::<f32>();
}

/// Adds one move's part to the `gradient` of the dense weights, and returns that of its features.
#[inline(always)]
fn backward(
    dense: &Dense,
    activations: &Activations,
    by_logit: f32,
    strength: f32,
    gradient: &mut Dense,
) -> Row {
    let mut by_layers = [[0.0; WIDTH]; 2];
    for layer in [1, 0] {
        let active = &activations.layers[layer];
        let mut by_layer = [0.0; WIDTH];
        add_scaled(&mut by_layer, &at_strength(dense.outputs[layer], strength), by_logit);
        if layer == 0 {
            for unit in 0..WIDTH {
                by_layer[unit] += dot(&dense.between[unit], &by_layers[1]);
                add_scaled(&mut gradient.between[unit], &by_layers[1], active[unit]);
            }
        }
        for lane in 0..WIDTH {
            by_layer[lane] = if active[lane] > 0.0 { by_layer[lane] } else { 0.0 };
        }
        for (part, factor) in [1.0, strength].into_iter().enumerate() {
            add_scaled(&mut gradient.outputs[layer][part], active, by_logit * factor);
            add_scaled(&mut gradient.biases[layer][part], &by_layer, factor);
        }
        by_layers[layer] = by_layer;
    }
    by_layers[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_sums_to_zero_without_the_negligible_moves() {
        let mut logits = [0.0, 0.0, -6.0, -7.0];
        to_gradient(&mut logits, 1);
        assert!((logits[0] - 0.5).abs() < 0.001);
        assert_eq!(logits[1..], [-logits[0], 0.0, 0.0]);
    }

    #[test]
    fn the_gradient_predicts_what_a_small_change_does_to_the_logit() {
        let mut rng = Rng::with_seed(1);
        let mut dense = Trainer::new(1, &mut rng).dense;
        let (mut features, mut gradient) = ([(); WIDTH].map(|()| rng.f32() - 0.6), Dense::zeroed());
        let before = dense.forward(&features, 0.7);
        let by_features = backward(&dense, &before, 1.0, 0.7, &mut gradient);
        let weights: &mut [Row; DENSE_ROWS] = bytemuck::cast_mut(&mut *dense);
        let by_weights: &[Row; DENSE_ROWS] = bytemuck::cast_ref(&gradient);
        let mut predicted = 0.0;
        for (row, by_row) in
            weights.iter_mut().zip(by_weights).chain([(&mut features, &by_features)])
        {
            let step = 1e-4 * rng.f32();
            add_scaled(row, by_row, step);
            predicted += step * dot(by_row, by_row);
        }
        let change = dense.forward(&features, 0.7).logit - before.logit;
        assert!((change / predicted - 1.0).abs() < 0.02, "{change} {predicted}");
    }
}
