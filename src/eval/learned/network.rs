//! The network's forward pass, in 16-bit integers.
//!
//! Each of the 48 patterns picks a row of 64 small numbers. The twelve rows of one rotation add
//! up to a view from that corner. The four views, each shifted by a quarter of its lanes so that
//! corners stay apart, add up to a view of the whole board, to which mobility is added. Each
//! corner's view also gets a share of the previous corner's. Every view is clipped and squared,
//! and a head for the count of empty squares weighs the results twice: into a score, and into
//! the error to be expected of that score.

use super::patterns::{FIRST_ROW, Indices, Node, SHAPE_COUNT};
use super::{Dense, MOBILITIES, PHASES, Vector};
use crate::board::SquareSet;
use crate::board::kernel::{Kernel, Lanes, WIDTH};
use crate::eval::Score;

/// The integer that stands for 1 in a view or an activation.
pub const UNIT: i16 = 256;
/// Turns a sum of activations times output weights into score units.
pub const OUTPUT_SHIFT: u32 = 8;

/// Any 16-bit index lies within this many rows, so the compiler drops the bounds checks.
pub(super) const PADDED_ROWS: usize = FIRST_ROW[SHAPE_COUNT - 1] + (1 << 16);

/// Lane `i` is the low byte of word `i`, and lane `32 + i` its high byte, each plus 128. A row
/// fills one cache line.
pub(super) type Row = [i16; WIDTH];
/// What the offsets of one rotation's rows add up to.
const ROTATION_OFFSET: i16 = 128 * SHAPE_COUNT as i16;

/// An evaluation, in score units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    pub score: i32,
    /// The mean absolute error that the network expects of `score`, from 0 to 64 discs.
    pub error: i32,
}

#[derive(Clone, Copy)]
pub struct Network<'a> {
    pub(super) rows: &'a [Row; PADDED_ROWS],
    pub(super) dense: &'a Dense<i16>,
}

#[inline(always)]
fn half<K: Kernel>(kernel: K, vector: &Vector<i16>, half: usize) -> K::Lanes {
    kernel.lanes(&vector.as_chunks().0[half])
}

/// Clipped to `0..UNIT` and squared.
#[inline(always)]
fn activation<K: Kernel>(kernel: K, view: K::Lanes) -> K::Lanes {
    let clipped = view.max(kernel.lanes(&[0; WIDTH])).min(kernel.lanes(&[UNIT - 1; WIDTH]));
    clipped.mul(clipped).add(kernel.lanes(&[UNIT / 2; WIDTH])).high_bytes()
}

// Indices let the compiler unroll these loops whole, and keep the sums in registers.
#[expect(clippy::needless_range_loop)]
impl Network<'_> {
    /// The estimate of any node. Only a finished game can score a wipe-out.
    #[inline(always)]
    pub fn estimate<K: Kernel>(self, kernel: K, node: &Node) -> Estimate {
        kernel.enter(
            #[inline(always)]
            move || {
                let (moves, replies) =
                    (kernel.moves(node.board), kernel.moves(node.board.passed()));
                // The network itself is only ever asked about a side that can move.
                let (indices, mobility, sign) = if !moves.is_empty() {
                    (&node.for_mover, [moves, replies], 1)
                } else if !replies.is_empty() {
                    (&node.for_opponent, [replies, moves], -1)
                } else {
                    return Estimate { score: node.board.final_score() * Score::DISC, error: 0 };
                };
                let phase = node.board.empties().len() as usize % PHASES;
                let [score, error] = self.forward(kernel, indices, phase, mobility);
                Estimate {
                    score: sign * score.clamp(1 - Score::WIPE_OUT, Score::WIPE_OUT - 1),
                    error: error.clamp(0, Score::WIPE_OUT),
                }
            },
        )
    }

    /// `mobility` holds the moves of the side that `indices` are for, then the other side's.
    #[inline(always)]
    fn forward<K: Kernel>(
        self,
        kernel: K,
        indices: &Indices,
        phase: usize,
        mobility: [SquareSet; 2],
    ) -> [i32; 2] {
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

        let zero = kernel.lanes(&[0; WIDTH]);
        let mut sums = [zero.dot(zero); 2];
        for part in 0..2 {
            let mut whole = even[part].add(odd[1 - part].straddle(odd[part]));
            whole = whole.add(half(kernel, &head.whole_bias, part));
            for side in 0..2 {
                let count = (mobility[side].len() as usize).min(MOBILITIES - 1);
                whole = whole.add(half(kernel, &self.dense.mobility[side][count], part));
            }
            let mut local = zero;
            for rotation in 0..4 {
                // The neighbour's halves are swapped, so that a lane meets another feature.
                let neighbour = corners[(rotation + 3) % 4][1 - part];
                let share = half(kernel, &head.neighbour_share, part);
                let view = corners[rotation][part].add(neighbour.add(neighbour).mul_high(share));
                local =
                    local.add(activation(kernel, view.add(half(kernel, &head.corner_bias, part))));
            }
            let features = [local, activation(kernel, whole), whole];
            for output in 0..2 {
                for kind in 0..3 {
                    let weights = half(kernel, &head.outputs[output].0[kind], part);
                    sums[output] = K::Lanes::add_sums(sums[output], features[kind].dot(weights));
                }
            }
        }
        let mut outputs = [0; 2];
        for output in 0..2 {
            let offset = i32::from(self.dense.offsets[output][phase]);
            outputs[output] = (K::Lanes::total(sums[output]) >> OUTPUT_SHIFT) + offset;
        }
        outputs
    }

    /// The view from one corner, as its lower and upper half.
    #[inline(always)]
    fn corner<K: Kernel>(self, kernel: K, indices: &Indices, rotation: usize) -> [K::Lanes; 2] {
        // Adding whole words lets the low bytes carry into the high ones. Summing the high
        // bytes apart undoes that, in fewer steps than widening both.
        let mut words = kernel.lanes(&[(-ROTATION_OFFSET).wrapping_mul(257); WIDTH]);
        let mut high = kernel.lanes(&[-ROTATION_OFFSET; WIDTH]);
        for shape in 0..SHAPE_COUNT {
            let index = indices.0[rotation * SHAPE_COUNT + shape];
            let row = kernel.lanes(&self.rows[FIRST_ROW[shape] + usize::from(index)]);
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
    use crate::eval::learned::{LANES, Weights};

    fn plain_estimate(weights: &Weights, board: Board) -> Estimate {
        let phase = board.empties().len() as usize;
        let (dense, indices) = (&weights.dense, Node::new(board).for_mover.0);
        let head = &dense.heads[phase];
        let corner = |rotation: usize, lane: usize| -> i32 {
            let row = |shape: usize| {
                weights.row(FIRST_ROW[shape] + usize::from(indices[rotation * SHAPE_COUNT + shape]))
            };
            (0..SHAPE_COUNT).map(|shape| i32::from(row(shape)[lane % LANES])).sum()
        };
        let squared = |view: i32| (view.clamp(0, 255).pow(2) + 128) / 256;
        let lane_sum = |output: usize, lane: usize| {
            let at = |vector: &Vector<i16>| i32::from(vector[lane]);
            let [own, other] = [(0, board), (1, board.passed())]
                .map(|(side, board)| at(&dense.mobility[side][board.moves().len() as usize]));
            let whole = (0..4).map(|turn| corner(turn, lane + 64 - 16 * turn)).sum::<i32>()
                + at(&head.whole_bias)
                + own
                + other;
            let shared =
                |turn: usize| (corner((turn + 3) % 4, lane + 32) * at(&head.neighbour_share)) >> 15;
            let local: i32 = (0..4)
                .map(|turn| squared(corner(turn, lane) + shared(turn) + at(&head.corner_bias)))
                .sum();
            let [by_corners, by_whole, linear] = &head.outputs[output].0;
            local * at(by_corners) + squared(whole) * at(by_whole) + whole * at(linear)
        };
        let [score, error] = [0, 1].map(|output| {
            ((0..LANES).map(|lane| lane_sum(output, lane)).sum::<i32>() >> 8)
                + i32::from(dense.offsets[output][phase])
        });
        Estimate { score: score.clamp(-6399, 6399), error: error.clamp(0, 6400) }
    }

    #[test]
    fn every_kernel_matches_the_plain_reference() {
        let (weights, mut rng) = (Weights::embedded(), fastrand::Rng::with_seed(1));
        let boards = (0..120).map(|round| sample::played_board(&mut rng, 1 + round % 60));
        for board in boards.filter(|board| !board.moves().is_empty()) {
            let (network, node) = (weights.network(), Node::new(board));
            let plain = plain_estimate(&weights, board);
            for backend in Backend::available() {
                let estimate = with_kernel!(backend, |kernel| network.estimate(kernel, &node));
                assert_eq!(estimate, plain, "{backend:?} {board:?}");
            }
        }
    }
}
