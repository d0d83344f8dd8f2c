//! The network in floating point, with one step of gradient descent.
//!
//! It mirrors the forward pass of `eval::learned::Network`. Sums run in a fixed order, so every
//! kernel fits the same weights.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use super::samples::Sample;
use crate::board::Symmetry;
use crate::board::kernel::Kernel;
use crate::eval::learned::{
    FIRST_ROW, Head, LANES, MOBILITIES, Node, OUTPUT_SHIFT, PHASES, PLACEMENTS, ROWS, SHAPE_COUNT,
    UNIT, Weights,
};
use crate::eval::{HugeSlice, Score};

/// The score units that an output of 1 stands for.
const OUTPUT_SCALE: f32 = 16.0 * Score::DISC as f32;
/// Greater errors pull no harder than this one of 5 discs, so a few wild labels do little harm.
const HUBER_LIMIT: f32 = 5.0 / 16.0;
/// The learning rate of the heads and mobility, relative to the rows'.
const DENSE_RATE: f32 = 0.2;
/// Pulls a row toward zero each time that it is used.
const DECAY: f32 = 0.002;
/// The integer that stands for 1 in a head's weights.
const HEAD_UNIT: f32 = OUTPUT_SCALE * (1 << OUTPUT_SHIFT) as f32 / UNIT as f32;
/// What a signed byte can hold.
const ROW_LIMIT: f32 = 127.0 / UNIT as f32;

type Vector = [f32; LANES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FloatHead {
    corner_bias: Vector,
    whole_bias: Vector,
    corner_weights: Vector,
    whole_weights: Vector,
    linear_weights: Vector,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Parameters {
    rows: [Vector; ROWS],
    heads: [FloatHead; PHASES],
    mobility: [[Vector; MOBILITIES]; 2],
    offsets: [f32; PHASES],
}

/// One image of a sample, as the network sees it.
pub struct Input {
    pub rows: [u32; PLACEMENTS],
    phase: usize,
    mobility: [usize; 2],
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
        let counts = [kernel.moves(board).len(), kernel.moves(board.passed()).len()];
        let mobility = counts.map(|count| (count as usize).min(MOBILITIES - 1));
        Self {
            rows,
            phase: board.empties().len() as usize % PHASES,
            mobility,
            target: sample.label.0 as f32 / OUTPUT_SCALE,
        }
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Vector, factor: f32, other: &Vector) {
    for lane in 0..LANES {
        sum[lane] += factor * other[lane];
    }
}

#[inline(always)]
fn add_product(sum: &mut Vector, first: &Vector, second: &Vector) {
    for lane in 0..LANES {
        sum[lane] += first[lane] * second[lane];
    }
}

/// Moves every lane up by this many quarters, around the end.
#[inline(always)]
fn shifted(vector: &Vector, quarters: usize) -> Vector {
    let mut shifted = [[0.0; LANES / 4]; 4];
    for (quarter, lanes) in vector.as_chunks().0.iter().enumerate() {
        shifted[(quarter + quarters) % 4] = *lanes;
    }
    bytemuck::cast(shifted)
}

/// Comparisons like these become single vector instructions, which `f32::clamp` does not.
#[inline(always)]
fn clip(value: f32, low: f32, high: f32) -> f32 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}

/// Adds a view's activation to `sum`, and returns its slope.
#[inline(always)]
fn activate(view: &Vector, sum: &mut Vector) -> Vector {
    let mut slope = [0.0; LANES];
    for lane in 0..LANES {
        let clipped = clip(view[lane], 0.0, 255.0 / 256.0);
        sum[lane] += clipped * clipped;
        slope[lane] = if view[lane] < 1.0 { 2.0 * clipped } else { 0.0 };
    }
    slope
}

/// What the forward pass leaves for the backward one.
struct Pass {
    whole: Vector,
    whole_activation: Vector,
    whole_slope: Vector,
    corner_activations: Vector,
    corner_slopes: [Vector; 4],
    error: f32,
}

impl Parameters {
    /// Rows start at zero, so that one which is never seen says nothing. The heads differ by
    /// lane, which is enough to set the lanes apart.
    pub fn initial(rng: &mut Rng) -> Result<HugeSlice<Self>> {
        let mut memory = HugeSlice::<Self>::zeroed(1)?;
        let mut random =
            |size: f32| -> Vector { std::array::from_fn(|_| size * (2.0 * rng.f32() - 1.0)) };
        let head = FloatHead {
            corner_bias: [0.2; LANES],
            whole_bias: [0.3; LANES],
            corner_weights: random(0.5),
            whole_weights: std::array::from_fn(|lane| if lane % 2 == 0 { 0.5 } else { -0.5 }),
            linear_weights: {
                let first = random(0.15);
                std::array::from_fn(|lane| first[lane % (LANES / 4)])
            },
        };
        memory[0].heads.fill(head);
        Ok(memory)
    }

    /// The inverse of [`Parameters::rounded`].
    pub fn of(weights: &Weights) -> Result<HugeSlice<Self>> {
        let widen = |lanes: [i16; LANES], unit: f32| lanes.map(|lane| f32::from(lane) / unit);
        let unit = f32::from(UNIT);
        let mut memory = HugeSlice::<Self>::zeroed(1)?;
        let parameters = &mut memory[0];
        for (row, lanes) in parameters.rows.iter_mut().enumerate() {
            *lanes = widen(weights.row(row).map(i16::from), unit);
        }
        parameters.heads = weights.dense.heads.map(|head| FloatHead {
            corner_bias: widen(head.corner_bias, unit),
            whole_bias: widen(head.whole_bias, unit),
            corner_weights: widen(head.corner_weights, HEAD_UNIT),
            whole_weights: widen(head.whole_weights, HEAD_UNIT),
            linear_weights: widen(head.linear_weights, HEAD_UNIT),
        });
        parameters.mobility =
            weights.dense.mobility.map(|side| side.map(|lanes| widen(lanes, unit)));
        parameters.offsets = weights.dense.offsets.map(|offset| f32::from(offset) / OUTPUT_SCALE);
        Ok(memory)
    }

    #[inline(always)]
    pub fn prefetch<K: Kernel>(&self, kernel: K, input: &Input) {
        for row in input.rows {
            kernel.prefetch(&self.rows[row as usize][0]);
            kernel.prefetch(&self.rows[row as usize][LANES / 2]);
        }
    }

    #[inline(always)]
    fn forward(&self, input: &Input) -> Pass {
        let head = &self.heads[input.phase];
        let mut whole = head.whole_bias;
        add_scaled(&mut whole, 1.0, &self.mobility[0][input.mobility[0]]);
        add_scaled(&mut whole, 1.0, &self.mobility[1][input.mobility[1]]);
        let (mut corner_activations, mut corner_slopes) = ([0.0; LANES], [[0.0; LANES]; 4]);
        for (rotation, rows) in input.rows.as_chunks::<SHAPE_COUNT>().0.iter().enumerate() {
            let mut view = [0.0; LANES];
            for &row in rows {
                add_scaled(&mut view, 1.0, &self.rows[row as usize]);
            }
            add_scaled(&mut whole, 1.0, &shifted(&view, rotation));
            add_scaled(&mut view, 1.0, &head.corner_bias);
            corner_slopes[rotation] = activate(&view, &mut corner_activations);
        }
        let (mut whole_activation, mut terms) = ([0.0; LANES], [0.0; LANES]);
        let whole_slope = activate(&whole, &mut whole_activation);
        add_product(&mut terms, &corner_activations, &head.corner_weights);
        add_product(&mut terms, &whole_activation, &head.whole_weights);
        add_product(&mut terms, &whole, &head.linear_weights);
        let output = (0..8)
            .map(|lane| (terms[lane] + terms[lane + 8]) + (terms[lane + 16] + terms[lane + 24]))
            .sum::<f32>()
            + self.offsets[input.phase];
        Pass {
            whole,
            whole_activation,
            whole_slope,
            corner_activations,
            corner_slopes,
            error: output - input.target,
        }
    }

    /// One step of descent; `row_rates` scales `rate` for each row. Returns the absolute error
    /// before it, in discs.
    #[inline(always)]
    pub fn learn(&mut self, input: &Input, rate: f32, row_rates: &[f32]) -> f32 {
        let pass = self.forward(input);
        let step = -rate * clip(pass.error, -HUBER_LIMIT, HUBER_LIMIT);
        let (head, dense_step) = (&mut self.heads[input.phase], step * DENSE_RATE);
        let mut by_whole = head.linear_weights;
        add_product(&mut by_whole, &head.whole_weights, &pass.whole_slope);

        for (rotation, rows) in input.rows.as_chunks::<SHAPE_COUNT>().0.iter().enumerate() {
            let mut by_view = [0.0; LANES];
            add_product(&mut by_view, &head.corner_weights, &pass.corner_slopes[rotation]);
            add_scaled(&mut head.corner_bias, dense_step / 4.0, &by_view);
            add_scaled(&mut by_view, 1.0, &shifted(&by_whole, 4 - rotation));
            for &row in rows {
                let (own_rate, lanes) = (row_rates[row as usize], &mut self.rows[row as usize]);
                let (kept, own_step) = (1.0 - rate * own_rate * DECAY, step * own_rate);
                for lane in 0..LANES {
                    lanes[lane] =
                        clip(lanes[lane] * kept + own_step * by_view[lane], -ROW_LIMIT, ROW_LIMIT);
                }
            }
        }
        add_scaled(&mut head.whole_bias, dense_step, &by_whole);
        add_scaled(&mut head.corner_weights, dense_step, &pass.corner_activations);
        add_scaled(&mut head.whole_weights, dense_step, &pass.whole_activation);
        add_scaled(&mut head.linear_weights, dense_step, &pass.whole);
        add_scaled(&mut self.mobility[0][input.mobility[0]], dense_step, &by_whole);
        add_scaled(&mut self.mobility[1][input.mobility[1]], dense_step, &by_whole);
        self.offsets[input.phase] += dense_step;
        pass.error.abs() * OUTPUT_SCALE / Score::DISC as f32
    }

    pub fn rounded(&self) -> Result<Weights> {
        let round = |vector: &Vector, scale: f32| vector.map(|lane| (lane * scale).round() as i16);
        let (unit, weight) = (f32::from(UNIT), HEAD_UNIT);
        let mut weights = Weights::blank()?;
        for (row, lanes) in self.rows.iter().enumerate() {
            weights.set_row(row, round(lanes, unit).map(|lane| lane as i8));
        }
        weights.dense.heads = self.heads.map(|head| Head {
            corner_bias: round(&head.corner_bias, unit),
            whole_bias: round(&head.whole_bias, unit),
            corner_weights: round(&head.corner_weights, weight),
            whole_weights: round(&head.whole_weights, weight),
            linear_weights: round(&head.linear_weights, weight),
        });
        weights.dense.mobility = self.mobility.map(|side| side.map(|lanes| round(&lanes, unit)));
        weights.dense.offsets = self.offsets.map(|offset| (offset * OUTPUT_SCALE).round() as i16);
        Ok(weights)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_survive_the_way_to_floats_and_back() {
        let mut copy = Parameters::of(&Weights::embedded()).unwrap()[0].rounded().unwrap();
        copy.spread = Weights::embedded().spread;
        assert_eq!(copy.fingerprint(), Weights::embedded().fingerprint());
    }
}
