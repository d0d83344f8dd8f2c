//! The network's forward pass, in 16-bit integers.
//!
//! Each of the 48 patterns picks a row of 32 small numbers. The twelve rows of one rotation add
//! up to a view from that corner. The four views, each shifted by a quarter of its lanes so that
//! corners stay apart, add up to a view of the whole board, to which mobility is added. Every
//! view is clipped and squared, and a head for the count of empty squares weighs the results.

use bytemuck::{Pod, Zeroable};

use super::patterns::{FIRST_ROW, Indices, SHAPE_COUNT};
use crate::board::SquareSet;
use crate::board::kernel::{Kernel, Lanes};
use crate::eval::Score;

pub const LANES: usize = 32;
/// One head for each count of empty squares.
pub const PHASES: usize = 64;
/// Counts of legal moves that are told apart.
pub const MOBILITIES: usize = 32;
/// The integer that stands for 1 in a view or an activation.
pub const UNIT: i16 = 256;
/// Turns a sum of activations times head weights into score units.
pub const OUTPUT_SHIFT: u32 = 8;

/// Any 16-bit index lies within this many rows, so the compiler drops the bounds checks.
pub(super) const PADDED_ROWS: usize = FIRST_ROW[SHAPE_COUNT - 1] + (1 << 16);

/// Lane `i` is the low byte of word `i`, and lane `16 + i` its high byte, each plus 128.
pub(super) type Row = [i16; 16];
/// What the offsets of one rotation's rows add up to.
const ROTATION_OFFSET: i16 = 128 * SHAPE_COUNT as i16;

type Vector = [i16; LANES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    pub corner_bias: Vector,
    pub whole_bias: Vector,
    /// For the sum of the four corners' activations.
    pub corner_weights: Vector,
    /// For the whole view's activation.
    pub whole_weights: Vector,
    /// For the whole view as it is.
    pub linear_weights: Vector,
}

/// Everything but the rows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dense {
    pub heads: [Head; PHASES],
    /// By side, the mover first, and by count of legal moves.
    pub mobility: [[Vector; MOBILITIES]; 2],
    /// In score units.
    pub offsets: [i16; PHASES],
}

#[derive(Clone, Copy)]
pub struct Network<'a> {
    pub(super) rows: &'a [Row; PADDED_ROWS],
    pub(super) dense: &'a Dense,
}

#[inline(always)]
fn half<K: Kernel>(kernel: K, vector: &Vector, half: usize) -> K::Lanes {
    kernel.lanes(&vector.as_chunks().0[half])
}

/// Clipped to `0..UNIT` and squared.
#[inline(always)]
fn activation<K: Kernel>(kernel: K, view: K::Lanes) -> K::Lanes {
    let clipped = view.max(kernel.lanes(&[0; 16])).min(kernel.lanes(&[UNIT - 1; 16]));
    clipped.mul(clipped).add(kernel.lanes(&[UNIT / 2; 16])).high_bytes()
}

impl Network<'_> {
    /// The score of the side that `indices` are for. It must have a move: `mobility` holds its
    /// moves, then the other side's. An estimate never reaches a wipe-out.
    #[inline(always)]
    pub fn evaluate<K: Kernel>(
        self,
        kernel: K,
        indices: &Indices,
        empties: u32,
        mobility: [SquareSet; 2],
    ) -> i32 {
        let phase = empties as usize % PHASES;
        let head = &self.dense.heads[phase];
        let corners = [
            self.corner(kernel, indices, 0),
            self.corner(kernel, indices, 1),
            self.corner(kernel, indices, 2),
            self.corner(kernel, indices, 3),
        ];
        // Shifting by two quarters swaps the halves; shifting by one straddles them.
        let even = [corners[0][0].add(corners[2][1]), corners[0][1].add(corners[2][0])];
        let odd = [corners[1][0].add(corners[3][1]), corners[1][1].add(corners[3][0])];

        let zero = kernel.lanes(&[0; 16]);
        let mut sums = zero.dot(zero);
        for part in 0..2 {
            let mut whole = even[part].add(odd[1 - part].straddle(odd[part])).add(half(
                kernel,
                &head.whole_bias,
                part,
            ));
            for (by_count, moves) in self.dense.mobility.iter().zip(&mobility) {
                whole = whole.add(half(
                    kernel,
                    &by_count[(moves.len() as usize).min(MOBILITIES - 1)],
                    part,
                ));
            }
            let mut local = zero;
            for corner in &corners {
                local = local.add(activation(
                    kernel,
                    corner[part].add(half(kernel, &head.corner_bias, part)),
                ));
            }
            sums = K::Lanes::add_sums(sums, local.dot(half(kernel, &head.corner_weights, part)));
            sums = K::Lanes::add_sums(
                sums,
                activation(kernel, whole).dot(half(kernel, &head.whole_weights, part)),
            );
            sums = K::Lanes::add_sums(sums, whole.dot(half(kernel, &head.linear_weights, part)));
        }
        let score = (K::Lanes::total(sums) >> OUTPUT_SHIFT) + i32::from(self.dense.offsets[phase]);
        score.clamp(1 - Score::WIPE_OUT, Score::WIPE_OUT - 1)
    }

    /// The view from one corner, as its lower and upper sixteen lanes.
    #[inline(always)]
    fn corner<K: Kernel>(self, kernel: K, indices: &Indices, rotation: usize) -> [K::Lanes; 2] {
        // Adding whole words lets the low bytes carry into the high ones. Summing the high
        // bytes apart undoes that, in fewer steps than widening both.
        let mut words = kernel.lanes(&[(-ROTATION_OFFSET).wrapping_mul(257); 16]);
        let mut high = kernel.lanes(&[-ROTATION_OFFSET; 16]);
        for (shape, first_row) in FIRST_ROW.iter().enumerate() {
            let index = indices.0[rotation * SHAPE_COUNT + shape];
            let row = kernel.lanes(&self.rows[first_row + usize::from(index)]);
            words = words.add(row);
            high = high.add(row.high_bytes());
        }
        [words.sub(high.shifted_up()), high]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::{Backend, with_kernel};
    use crate::board::{Board, sample};
    use crate::eval::learned::{Node, Weights};

    fn plain_evaluation(network: Network, board: Board) -> i32 {
        let phase = board.empties().len() as usize;
        let (head, indices) = (&network.dense.heads[phase], Node::new(board).for_mover.0);
        let corner = |rotation: usize, lane: usize| -> i32 {
            let row = |shape: usize| {
                network.rows
                    [FIRST_ROW[shape] + usize::from(indices[rotation * SHAPE_COUNT + shape])]
            };
            (0..SHAPE_COUNT)
                .map(|shape| i32::from(row(shape)[lane % 16].to_le_bytes()[lane / 16]) - 128)
                .sum()
        };
        let squared = |view: i32| (view.clamp(0, 255).pow(2) + 128) / 256;
        let lane_sum = |lane: usize| {
            let at = |vector: &Vector| i32::from(vector[lane]);
            let [own, other] = [(0, board), (1, board.passed())].map(|(side, board)| {
                at(&network.dense.mobility[side][board.moves().len() as usize])
            });
            let whole = (0..4).map(|turn| corner(turn, (lane + 32 - 8 * turn) % 32)).sum::<i32>()
                + at(&head.whole_bias)
                + own
                + other;
            let local: i32 =
                (0..4).map(|turn| squared(corner(turn, lane) + at(&head.corner_bias))).sum();
            local * at(&head.corner_weights)
                + squared(whole) * at(&head.whole_weights)
                + whole * at(&head.linear_weights)
        };
        (((0..LANES).map(lane_sum).sum::<i32>() >> 8) + i32::from(network.dense.offsets[phase]))
            .clamp(-6399, 6399)
    }

    #[test]
    fn every_kernel_matches_the_plain_reference() {
        let (weights, mut rng) = (Weights::embedded(), fastrand::Rng::with_seed(1));
        for round in 0..300 {
            let board = sample::played_board(&mut rng, 1 + round % 60);
            let (indices, mobility) =
                (Node::new(board).for_mover, [board.moves(), board.passed().moves()]);
            for backend in Backend::available() {
                let score = with_kernel!(backend, |kernel| weights.network().evaluate(
                    kernel,
                    &indices,
                    board.empties().len(),
                    mobility
                ));
                assert_eq!(
                    score,
                    plain_evaluation(weights.network(), board),
                    "{backend:?} {board:?}"
                );
            }
        }
    }
}
