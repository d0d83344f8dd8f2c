//! The network's numbers in floating point, and their way from and to the engine's integers.

use anyhow::Result;
use fastrand::Rng;

use crate::board::kernel::HugeSlice;
use crate::eval::Score;
use crate::eval::learned::{Dense, Head, LANES, OUTPUT_SHIFT, ROWS, UNIT, Vector, Weights};

/// The score units that an output of 1 stands for.
pub const OUTPUT_SCALE: f32 = 16.0 * Score::DISC as f32;
/// The integer that stands for 1 in a row, a bias or the mobility.
pub const VIEW_UNIT: f32 = UNIT as f32;
/// The same in an output's weights, and in a neighbour's share.
const WEIGHT_UNIT: f32 = OUTPUT_SCALE * (1 << OUTPUT_SHIFT) as f32 / VIEW_UNIT;
const SHARE_UNIT: f32 = 32768.0;

/// The biases of a lane that has learned nothing yet.
const FIRST_CORNER_BIAS: f32 = 0.1;
const FIRST_WHOLE_BIAS: f32 = 0.15;

pub struct Parameters {
    pub rows: HugeSlice<Vector<f32>>,
    pub dense: Box<Dense<f32>>,
}

/// The integer that stands for 1 in each of [`Dense::vectors`].
fn units() -> impl Iterator<Item = f32> {
    let mut units: Box<Dense<f32>> = bytemuck::zeroed_box();
    units.vectors().for_each(|vector| vector.fill(VIEW_UNIT));
    for head in &mut units.heads {
        head.neighbour_share.fill(SHARE_UNIT);
        head.outputs.iter_mut().for_each(|output| output.0 = [[WEIGHT_UNIT; LANES]; 3]);
    }
    units.offsets = [[OUTPUT_SCALE; LANES]; 2];
    units.vectors().map(|vector| vector[0]).collect::<Vec<_>>().into_iter()
}

impl Parameters {
    pub fn zeroed() -> Result<Self> {
        Ok(Self { rows: HugeSlice::zeroed(ROWS)?, dense: bytemuck::zeroed_box() })
    }

    /// The inverse of [`Parameters::rounded`].
    pub fn of(weights: &Weights) -> Result<Self> {
        let (mut parameters, mut integers) = (Self::zeroed()?, weights.dense.clone());
        for (row, lanes) in parameters.rows.iter_mut().enumerate() {
            *lanes = weights.row(row).map(|lane| f32::from(lane) / VIEW_UNIT);
        }
        for ((vector, integers), unit) in
            parameters.dense.vectors().zip(integers.vectors()).zip(units())
        {
            *vector = integers.map(|lane| f32::from(lane) / unit);
        }
        Ok(parameters)
    }

    pub fn rounded(&self) -> Result<Weights> {
        let (mut weights, mut floats) = (Weights::blank()?, self.dense.clone());
        for (row, lanes) in self.rows.iter().enumerate() {
            weights.set_row(row, lanes.map(|lane| (lane * VIEW_UNIT).round() as i8));
        }
        for ((vector, floats), unit) in weights.dense.vectors().zip(floats.vectors()).zip(units()) {
            *vector = floats.map(|lane| (lane * unit).round() as i16);
        }
        Ok(weights)
    }

    /// Gives random heads to the lanes that no head uses, without changing any score: to all of
    /// them in a new network, and to half of them in one of version 1. Their rows stay at zero,
    /// so that a row which is never seen says nothing.
    pub fn start_unused_lanes(&mut self, rng: &mut Rng) {
        let Dense { heads, offsets, .. } = &mut *self.dense;
        for lane in 0..LANES {
            let ignores = |head: &Head<f32>| head.outputs[0].0.iter().all(|by| by[lane] == 0.0);
            if !heads.iter().all(ignores) {
                continue;
            }
            let (by_corners, share) = (1.2 * rng.f32() - 0.6, 1.4 * rng.f32() - 0.7);
            let by_whole = if lane % 2 == 0 { 0.6 } else { -0.6 };
            for (head, offset) in heads.iter_mut().zip(&mut offsets[0]) {
                head.corner_bias[lane] = FIRST_CORNER_BIAS;
                head.whole_bias[lane] = FIRST_WHOLE_BIAS;
                head.neighbour_share[lane] = share;
                head.outputs[0].0[0][lane] = by_corners;
                head.outputs[0].0[1][lane] = by_whole;
                *offset -= 4.0 * by_corners * FIRST_CORNER_BIAS * FIRST_CORNER_BIAS
                    + by_whole * FIRST_WHOLE_BIAS * FIRST_WHOLE_BIAS;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_survive_the_way_to_floats_and_back() {
        let weights = Weights::embedded();
        let mut copy = Parameters::of(&weights).unwrap().rounded().unwrap();
        assert!((0..ROWS).all(|row| copy.row(row) == weights.row(row)));
        assert!(copy.dense.vectors().eq(weights.dense.clone().vectors()));
    }
}
