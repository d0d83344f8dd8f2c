//! The network that turns a move's features and the player's strength into the move's logit.

use bytemuck::{Pod, Zeroable};

pub const WIDTH: usize = 32;
pub type Row = [f32; WIDTH];

/// All weights but those of the features. A pair holds a row for the average player, and what
/// each unit of strength adds to it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dense {
    pub biases: [[Row; 2]; 2],
    /// For each unit of the first layer, its weights in the second.
    pub between: [Row; WIDTH],
    /// Each layer's weights in the logit.
    pub outputs: [[Row; 2]; 2],
}

/// The activations of both layers, and the logit.
#[derive(Clone, Copy, PartialEq)]
pub struct Activations {
    pub layers: [Row; 2],
    pub logit: f32,
}

#[inline(always)]
pub fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    for lane in 0..WIDTH {
        sum[lane] += factor * row[lane];
    }
}

/// Sums in a fixed order that vector instructions can follow, so all platforms get the same bits.
#[inline(always)]
pub fn dot(first: &Row, second: &Row) -> f32 {
    let mut sums = [0.0; 8];
    for lane in 0..WIDTH {
        sums[lane % 8] += first[lane] * second[lane];
    }
    ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]))
}

#[inline(always)]
pub fn at_strength([mut average, slope]: [Row; 2], strength: f32) -> Row {
    add_scaled(&mut average, &slope, strength);
    average
}

#[inline(always)]
fn rectify(row: &mut Row) {
    for value in row {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
}

impl Dense {
    /// `features` is the sum of the rows of a move's features.
    #[inline(always)]
    pub fn forward(&self, features: &Row, strength: f32) -> Activations {
        let mut first = at_strength(self.biases[0], strength);
        add_scaled(&mut first, features, 1.0);
        rectify(&mut first);
        let mut second = at_strength(self.biases[1], strength);
        for (weights, &activation) in self.between.iter().zip(&first) {
            add_scaled(&mut second, weights, activation);
        }
        rectify(&mut second);
        let logit = dot(&first, &at_strength(self.outputs[0], strength))
            + dot(&second, &at_strength(self.outputs[1], strength));
        Activations { layers: [first, second], logit }
    }
}

/// Turns logits into probabilities.
#[inline(always)]
pub fn softmax(logits: &mut [f32]) {
    let greatest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - greatest));
    let sum: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|share| *share /= sum);
}
