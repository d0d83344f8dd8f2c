//! The network in floating point, and the gradient of its loss on one sample.
//!
//! Sums run in a fixed order, so every kernel gets the same bits.

use bytemuck::Zeroable;

use super::parameters::{OUTPUT_SCALE, Parameters};
use super::samples::Sample;
use crate::board::Symmetry;
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::forward::{Arithmetic, Counts, Layers, forward};
use crate::eval::learned::{Dense, FIRST_ROW, LANES, Node, PLACEMENTS, SHAPE_COUNT, Vector};

/// One disc, as an output.
const DISC: f32 = Score::DISC as f32 / OUTPUT_SCALE;
/// The score's loss is Huber's: greater errors pull no harder than this one, so that a few wild
/// labels do little harm.
const HUBER_LIMIT: f32 = 8.0 * DISC;
/// Games are decided in even positions, so a sample with this lead weighs about half as much.
const CLEAR_LEAD: f32 = 20.0 * DISC;
/// Among boards that look alike, an even one is this many times as common as a lopsided one.
const EVEN_ODDS: f32 = 4.0;
/// A lead of this size is about halfway between the two.
const EVEN_WIDTH: f32 = 14.0 * DISC;
/// The expected error is fitted by least squares to the absolute error, cut off here.
const GREATEST_ERROR: f32 = 24.0 * DISC;
/// How hard the expected error pulls on the views, relative to the score.
const ERROR_WEIGHT: f32 = 0.05;
/// Where the search's integers clip a view.
const GREATEST_VIEW: f32 = 255.0 / 256.0;

type Floats = Vector<f32>;

/// One image of a sample, as the network sees it.
#[derive(Clone, Copy, Zeroable)]
pub struct Input {
    pub rows: [u32; PLACEMENTS],
    counts: Counts,
    target: f32,
}

impl Input {
    #[inline(always)]
    pub fn new<K: Kernel>(kernel: K, sample: Sample, symmetry: Symmetry) -> Self {
        let board = symmetry.board(sample.board);
        let indices = Node::new(board).for_mover.0;
        let mut rows = [0; PLACEMENTS];
        for placement in 0..PLACEMENTS {
            rows[placement] =
                FIRST_ROW[placement % SHAPE_COUNT] as u32 + u32::from(indices[placement]);
        }
        Self {
            rows,
            counts: Counts::new(board, kernel.moves(board), kernel.moves(board.passed())),
            target: sample.label.0 as f32 / OUTPUT_SCALE,
        }
    }
}

#[inline(always)]
fn lanes(lane: impl Fn(usize) -> f32) -> Floats {
    let mut vector = [0.0; LANES];
    add(&mut vector, lane);
    vector
}

#[inline(always)]
fn add(sum: &mut Floats, term: impl Fn(usize) -> f32) {
    for (lane, sum) in sum.iter_mut().enumerate() {
        *sum += term(lane);
    }
}

#[inline(always)]
fn total(mut vector: Floats) -> f32 {
    for width in [32, 16, 8, 4, 2, 1] {
        for lane in 0..width {
            vector[lane] += vector[lane + width];
        }
    }
    vector[0]
}

/// Moves every lane up by this many quarters, around the end.
#[inline(always)]
fn shifted(vector: &Floats, quarters: usize) -> Floats {
    let mut shifted = [[0.0; LANES / 4]; 4];
    for (quarter, lanes) in vector.as_chunks().0.iter().enumerate() {
        shifted[(quarter + quarters) % 4] = *lanes;
    }
    bytemuck::cast(shifted)
}

/// Comparisons like these become single vector instructions, which `f32::clamp` does not.
#[inline(always)]
pub fn clip(value: f32, low: f32, high: f32) -> f32 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}

/// The derivative of a view's activation.
#[inline(always)]
fn slope(view: &Floats) -> Floats {
    lanes(|lane| if view[lane] < 1.0 { 2.0 * clip(view[lane], 0.0, GREATEST_VIEW) } else { 0.0 })
}

/// How common a true score is, relative to a lopsided one.
///
/// A plain fit leans toward the common scores wherever the network is unsure. A search averages
/// the doubt away but keeps the leaning, so its scores come out too small. Dividing each sample's
/// weight by the frequency of its label makes all scores equally likely, and leaves no leaning.
#[inline(always)]
fn frequency(score: f32) -> f32 {
    let lead = score / EVEN_WIDTH;
    1.0 + (EVEN_ODDS - 1.0) * libm::expf(-lead * lead / 2.0)
}

#[derive(Clone, Copy)]
struct FloatArithmetic;

impl Arithmetic for FloatArithmetic {
    type Number = f32;
    type Vector = Floats;
    type Output = f32;

    #[inline(always)]
    fn load(self, vector: &Floats) -> Floats {
        *vector
    }

    #[inline(always)]
    fn add(self, mut first: Floats, second: Floats) -> Floats {
        add(&mut first, |lane| second[lane]);
        first
    }

    #[inline(always)]
    fn shift_quarter(self, vector: Floats) -> Floats {
        shifted(&vector, 1)
    }

    #[inline(always)]
    fn shift_half(self, vector: Floats) -> Floats {
        shifted(&vector, 2)
    }

    #[inline(always)]
    fn scale(self, vector: Floats, shares: Floats) -> Floats {
        lanes(|lane| vector[lane] * shares[lane])
    }

    #[inline(always)]
    fn activate(self, view: Floats) -> Floats {
        let clipped = lanes(|lane| clip(view[lane], 0.0, GREATEST_VIEW));
        self.scale(clipped, clipped)
    }

    #[inline(always)]
    fn weigh(self, features: &[Floats; 3], weights: &[Floats; 3], offset: f32) -> f32 {
        let term = |kind: usize, lane: usize| features[kind][lane] * weights[kind][lane];
        total(lanes(|lane| term(0, lane) + term(1, lane) + term(2, lane))) + offset
    }
}

/// The derivatives of one sample's loss.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Gradient {
    /// By the view from each corner, and so by each of its rows.
    pub by_view: [Floats; 4],
    by_corner_bias: Floats,
    by_whole: Floats,
    by_neighbour_share: Floats,
    /// What the outputs weigh.
    features: [Floats; 3],
    pub input: Input,
    by_output: [f32; 2],
    /// The score less the label, in discs.
    pub error: f32,
}

impl Gradient {
    /// Runs the network on `self.input`, and fills in the rest.
    #[inline(always)]
    pub fn compute(&mut self, parameters: &Parameters) {
        let (rows, dense, input): (&[Floats], _, _) =
            (&parameters.rows, &parameters.dense, &self.input);
        let head = &dense.heads[input.counts.phase];
        let mut views = [[0.0; LANES]; 4];
        for (rotation, indices) in input.rows.as_chunks::<SHAPE_COUNT>().0.iter().enumerate() {
            let mut view = [0.0; LANES];
            for &index in indices {
                let row = &rows[index as usize];
                add(&mut view, |lane| row[lane]);
            }
            views[rotation] = view;
        }
        let Layers { corners, features, outputs } =
            forward(FloatArithmetic, dense, &views, input.counts);
        let slopes =
            [slope(&corners[0]), slope(&corners[1]), slope(&corners[2]), slope(&corners[3])];
        let whole_slope = slope(&features[2]);

        let error = outputs[0] - input.target;
        let lead = outputs[0] / CLEAR_LEAD;
        // A sample whose label is expected to be noisy also weighs less.
        let sureness = 5.0 / (2.0 + outputs[1].max(DISC) / DISC);
        let focus = 0.2 + 1.0 / (1.0 + lead * lead);
        let weight = focus * sureness * frequency(outputs[0]) / frequency(input.target);
        let by_output = [
            weight * clip(error, -HUBER_LIMIT, HUBER_LIMIT),
            ERROR_WEIGHT * (outputs[1] - error.abs().min(GREATEST_ERROR)),
        ];
        let by_feature = |kind: usize, lane: usize| {
            by_output[0] * head.outputs[0].0[kind][lane]
                + by_output[1] * head.outputs[1].0[kind][lane]
        };
        let by_whole = lanes(|lane| by_feature(1, lane) * whole_slope[lane] + by_feature(2, lane));
        let by_corners = lanes(|lane| by_feature(0, lane));
        let (mut by_bias, mut by_share) = ([0.0; LANES], [0.0; LANES]);
        for rotation in 0..4 {
            let by_mixed = lanes(|lane| by_corners[lane] * slopes[rotation][lane]);
            let neighbour = shifted(&views[(rotation + 3) % 4], 2);
            add(&mut by_bias, |lane| by_mixed[lane]);
            add(&mut by_share, |lane| by_mixed[lane] * neighbour[lane]);
            let next = &slopes[(rotation + 1) % 4];
            let by_shared =
                lanes(|lane| by_corners[lane] * next[lane] * head.neighbour_share[lane]);
            let (as_neighbour, in_whole) =
                (shifted(&by_shared, 2), shifted(&by_whole, 4 - rotation));
            self.by_view[rotation] =
                lanes(|lane| by_mixed[lane] + as_neighbour[lane] + in_whole[lane]);
        }
        (self.by_corner_bias, self.by_whole, self.by_neighbour_share) =
            (by_bias, by_whole, by_share);
        (self.features, self.by_output, self.error) = (features, by_output, error / DISC);
    }

    /// Adds the derivatives by all parameters but the rows to `sums`.
    #[inline(always)]
    pub fn add_to(&self, sums: &mut Dense<f32>) {
        let Counts { phase, mobility } = self.input.counts;
        let head = &mut sums.heads[phase];
        add(&mut head.corner_bias, |lane| self.by_corner_bias[lane]);
        add(&mut head.whole_bias, |lane| self.by_whole[lane]);
        add(&mut head.neighbour_share, |lane| self.by_neighbour_share[lane]);
        for (place, output) in head.outputs.iter_mut().enumerate() {
            for (weights, feature) in output.0.iter_mut().zip(&self.features) {
                add(weights, |lane| self.by_output[place] * feature[lane]);
            }
            sums.offsets[place][phase] += self.by_output[place];
        }
        for (side, count) in sums.mobility.iter_mut().zip(mobility) {
            add(&mut side[count], |lane| self.by_whole[lane]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Portable;
    use crate::board::{Board, sample};
    use crate::eval::learned::Weights;

    fn gradient(parameters: &Parameters, board: Board, label: Score) -> Gradient {
        let input = Input::new(Portable, Sample { board, label }, Symmetry::ALL[0]);
        let mut gradient = Gradient { input, ..Gradient::zeroed() };
        gradient.compute(parameters);
        gradient
    }

    fn boards() -> impl Iterator<Item = Board> {
        let mut rng = fastrand::Rng::with_seed(1);
        let boards = (5..60).map(move |empties| sample::played_board(&mut rng, empties));
        boards.filter(|board| !board.moves().is_empty())
    }

    #[test]
    fn floats_and_integers_give_nearly_the_same_score() {
        let weights = Weights::embedded();
        let parameters = Parameters::of(&weights).unwrap();
        for board in boards() {
            let score = weights.network().estimate(Portable, &Node::new(board)).score;
            let difference = gradient(&parameters, board, score).error;
            assert!(difference.abs() < 0.7 || score.abs() == Score(6399), "{difference} {board:?}");
        }
    }

    #[test]
    fn the_gradient_predicts_what_a_small_change_does_to_the_score() {
        const CHANGE: f32 = 1e-3;
        let mut parameters = Parameters::of(&Weights::embedded()).unwrap();
        // Without the second output, the gradient is that of the score alone.
        parameters.dense.heads.iter_mut().for_each(|head| head.outputs[1] = Zeroable::zeroed());
        let mut rng = fastrand::Rng::with_seed(2);
        for board in boards() {
            let before = gradient(&parameters, board, Score(12_000));
            let mut sums: Box<Dense<f32>> = bytemuck::zeroed_box();
            before.add_to(&mut sums);
            sums.heads.iter_mut().for_each(|head| head.outputs[1] = Zeroable::zeroed());
            sums.offsets[1].fill(0.0);
            // Each parameter moves along its gradient, by a random share of the change.
            let mut predicted = 0.0;
            let mut nudge = |vector: &mut Floats, by: &Floats| {
                for lane in (0..LANES).filter(|&lane| by[lane] != 0.0) {
                    let step = CHANGE * by[lane].signum() * rng.f32() / 50.0;
                    vector[lane] += step;
                    predicted += step * by[lane] / before.by_output[0] / DISC;
                }
            };
            parameters
                .dense
                .vectors()
                .zip(sums.vectors())
                .for_each(|(vector, by)| nudge(vector, by));
            let rows = before.input.rows;
            for (placement, &row) in rows.iter().enumerate() {
                if rows.iter().filter(|&&other| other == row).count() == 1 {
                    nudge(&mut parameters.rows[row as usize], &before.by_view[placement / 12]);
                }
            }
            let change = gradient(&parameters, board, Score(12_000)).error - before.error;
            assert!((change / predicted - 1.0).abs() < 0.02, "{change} {predicted} {board:?}");
        }
    }
}
