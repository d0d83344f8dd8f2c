//! Fits the solver's model to measured proofs, by AdaGrad (Duchi, Hazan and Singer, 2011).

use std::array::from_fn;

use fastrand::Rng;

use super::proofs::{Attempt, Problem};
use crate::eval::proof_cost::{
    CostModel, Features, GROWTH, LANES, LINEAR_LANES, OUTPUT_UNIT, PATTERN_ROWS, ROW_UNIT, ROWS,
    UNIT, first_image,
};

const EPOCHS: usize = 3;
/// The learning rate at the start. It falls evenly to a tenth.
const RATE: f32 = 0.1;
/// The logarithm of a usual proof's nodes, if no square were empty.
const USUAL_WORK: f32 = -3.2;
/// A move is chosen more often by this power of its cost.
const SHARPNESS: f32 = 5.0;
/// The weights of the losses: the cost of the chosen move, the work of each move, its work beside
/// that of its siblings, whether it succeeds, and Master's score of it.
const CHOICE: f32 = 0.3;
const WORK: f32 = 0.3;
const RELATIVE_WORK: f32 = 0.5;
const SUCCESS: f32 = 0.5;
const SCORE: f32 = 0.5;
/// After a move that fails, the proof is taken to cost this many times the cheapest one.
const RETRY: f32 = 1.3;

type Vector = [f32; LANES];
/// The work and the log-odds of failing. The third, the lead in eight discs, only guides the rows.
type Outputs = [f32; 3];

#[derive(Clone, Copy)]
struct Weights {
    values: Vector,
    squared_gradients: Vector,
}

impl Weights {
    fn new(values: Vector) -> Self {
        Self { values, squared_gradients: [1.0; LANES] }
    }

    fn step(&mut self, gradient: &Vector, rate: f32) {
        const LIMIT: f32 = i8::MAX as f32 / ROW_UNIT as f32;
        for (lane, slope) in gradient.iter().enumerate() {
            self.squared_gradients[lane] += slope * slope;
            let step = rate * slope / self.squared_gradients[lane].sqrt();
            self.values[lane] = (self.values[lane] - step).clamp(-LIMIT, LIMIT);
        }
    }
}

struct Learner {
    rows: Vec<Weights>,
    outputs: [Weights; 3],
    /// Mirror images learn together, in the row of the first.
    first_images: Vec<usize>,
}

/// One move's way through the model.
struct Pass {
    features: Features,
    view: Vector,
    outputs: Outputs,
}

pub fn fit(problems: &mut [Problem], seed: u64) -> CostModel {
    let mut rng = Rng::with_seed(seed);
    let mut random = |spread: f32| Weights::new(from_fn(|_| spread * (rng.f32() - 0.45)));
    let mut learner = Learner {
        rows: (0..ROWS).map(|row| random(if row < PATTERN_ROWS { 0.0 } else { 0.3 })).collect(),
        outputs: from_fn(|_| random(0.7)),
        first_images: (0..ROWS).map(first_image).collect(),
    };
    for epoch in 0..EPOCHS {
        rng.shuffle(problems);
        for (number, problem) in problems.iter().enumerate() {
            let progress = (epoch as f32 + number as f32 / problems.len() as f32) / EPOCHS as f32;
            // The more squares are empty, the more often the solver has Master's estimates, and
            // the rarer such problems are.
            let rarity = problem.board.empties().len().saturating_sub(10);
            let has_estimates = rng.u32(..10) < rarity.min(7);
            let weight = 0.75 + 0.25 * rarity as f32;
            learner.learn(problem, has_estimates, weight, RATE * (1.0 - 0.9 * progress));
        }
    }
    learner.rounded()
}

impl Learner {
    fn forward(&self, features: Features) -> Pass {
        let mut view = [0.0; LANES];
        for feature in features {
            let row = &self.rows[self.first_images[usize::from(feature)]].values;
            view = from_fn(|lane| view[lane] + row[lane]);
        }
        view[LINEAR_LANES..].iter_mut().for_each(|lane| *lane = lane.max(0.0));
        let dot = |output: &Weights| view.iter().zip(output.values).map(|(a, b)| a * b).sum();
        Pass { features, view, outputs: self.outputs.each_ref().map(dot) }
    }

    fn learn(&mut self, problem: &Problem, has_estimates: bool, weight: f32, rate: f32) {
        let forward = |attempt: &Attempt| {
            self.forward(
                problem.features(attempt.square, has_estimates.then_some(attempt.estimate)),
            )
        };
        let passes: Vec<Pass> = problem.attempts.iter().map(forward).collect();
        for (pass, mut slopes) in passes.iter().zip(slopes(problem, &passes)) {
            slopes[2] *= f32::from(!has_estimates);
            let slopes = slopes.map(|slope| weight * slope);
            let gradient: Vector = from_fn(|lane| {
                let slope = |output: usize| slopes[output] * self.outputs[output].values[lane];
                if pass.view[lane] == 0.0 { 0.0 } else { slope(0) + slope(1) + slope(2) }
            });
            for feature in pass.features {
                self.rows[self.first_images[usize::from(feature)]].step(&gradient, rate);
            }
            for (output, slope) in self.outputs.iter_mut().zip(slopes) {
                output.step(&pass.view.map(|lane| lane * slope), rate);
            }
        }
    }

    fn rounded(&self) -> CostModel {
        let mut model = CostModel::blank();
        for (row, &image) in model.rows.iter_mut().zip(&self.first_images) {
            *row = self.rows[image].values.map(|value| (value * ROW_UNIT as f32).round() as i8);
        }
        model.outputs = from_fn(|output| {
            self.outputs[output].values.map(|value| (value * OUTPUT_UNIT as f32).round() as i16)
        });
        model
    }
}

/// How the loss changes with each move's outputs. `libm` gives the same bits on every platform.
fn slopes(problem: &Problem, passes: &[Pass]) -> Vec<Outputs> {
    let attempts = &problem.attempts;
    let cheapest = problem.least_work();
    let usual = USUAL_WORK + (GROWTH * problem.board.empties().len() as i32) as f32 / UNIT as f32;
    let moves: Vec<Judged> = attempts
        .iter()
        .zip(passes)
        .map(|(attempt, &Pass { outputs: [work, log_odds, _], .. })| {
            let chance = 1.0 / (1.0 + libm::expf(log_odds.min(12.0)));
            let ratio = cheapest.map_or(1.0, |cheapest| attempt.work / cheapest);
            Judged {
                chance,
                appeal: libm::expf(SHARPNESS * (libm::logf(chance) - work).clamp(-16.0, 16.0)),
                // The root keeps the rare, very long proofs from deciding everything.
                regret: 2.0 * (ratio + if attempt.succeeds { 0.0 } else { RETRY }).sqrt(),
                excess: work + usual - libm::logf(attempt.work),
                relevance: if attempt.succeeds { 1.0 / ratio.sqrt() } else { 0.0 },
            }
        })
        .collect();
    let mean = |value: fn(&Judged) -> f32, weight: fn(&Judged) -> f32| {
        let total = moves.iter().map(weight).sum::<f32>().max(f32::MIN_POSITIVE);
        (moves.iter().map(|judged| value(judged) * weight(judged) / total).sum::<f32>(), total)
    };
    let (mean_regret, total_appeal) = mean(|judged| judged.regret, |judged| judged.appeal);
    let (mean_excess, _) = mean(|judged| judged.excess, |judged| judged.relevance);
    let slopes = |((judged, attempt), pass): ((&Judged, &Attempt), &Pass)| {
        let &Judged { chance, appeal, regret, excess, relevance } = judged;
        let by_cost = CHOICE * SHARPNESS * appeal / total_appeal * (mean_regret - regret);
        let lead = problem.lead(attempt.estimate).discs() as f32;
        [
            by_cost + relevance * (WORK * excess + RELATIVE_WORK * (excess - mean_excess)),
            by_cost * (1.0 - chance) + SUCCESS * (f32::from(attempt.succeeds) - chance),
            SCORE * (pass.outputs[2] - lead / 8.0),
        ]
    };
    moves.iter().zip(attempts).zip(passes).map(slopes).collect()
}

/// A move as the model sees it, beside what it proved to be.
struct Judged {
    /// That it succeeds.
    chance: f32,
    /// In proportion to how often it would be chosen.
    appeal: f32,
    /// What choosing it costs.
    regret: f32,
    /// By how much its work is overrated.
    excess: f32,
    /// How much that matters: most for the cheapest proof, and not at all for a failure.
    relevance: f32,
}
