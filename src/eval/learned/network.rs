//! The network in 16-bit integers, as the search runs it.

use super::forward::{Arithmetic, Counts, forward};
use super::layers::{Dense, Vector};
use super::patterns::{FIRST_ROW, Indices, Node, SHAPE_COUNT};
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

/// An evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    pub score: Score,
    /// The mean absolute error that the network expects of `score`, from 0 to 64 discs.
    pub error: Score,
}

#[derive(Clone, Copy)]
pub struct Network<'a> {
    pub(super) rows: &'a [Row; PADDED_ROWS],
    pub(super) dense: &'a Dense<i16>,
}

/// A vector is two [`Lanes`]: its lower and its upper half.
#[derive(Clone, Copy)]
struct Integers<K>(K);

impl<K: Kernel> Integers<K> {
    #[inline(always)]
    fn activate_half(self, view: K::Lanes) -> K::Lanes {
        let Self(kernel) = self;
        let clipped = view.max(kernel.lanes(&[0; WIDTH])).min(kernel.lanes(&[UNIT - 1; WIDTH]));
        clipped.mul(clipped).add(kernel.lanes(&[UNIT / 2; WIDTH])).high_bytes()
    }

    #[inline(always)]
    fn dot(self, [low, high]: [K::Lanes; 2], weights: &Vector<i16>) -> <K::Lanes as Lanes>::Sums {
        let weights = self.load(weights);
        K::Lanes::add_sums(low.dot(weights[0]), high.dot(weights[1]))
    }
}

impl<K: Kernel> Arithmetic for Integers<K> {
    type Number = i16;
    type Vector = [K::Lanes; 2];
    type Output = Score;

    #[inline(always)]
    fn load(self, vector: &Vector<i16>) -> Self::Vector {
        let halves = vector.as_chunks().0;
        [self.0.lanes(&halves[0]), self.0.lanes(&halves[1])]
    }

    #[inline(always)]
    fn add(self, first: Self::Vector, second: Self::Vector) -> Self::Vector {
        [first[0].add(second[0]), first[1].add(second[1])]
    }

    #[inline(always)]
    fn shift_quarter(self, [low, high]: Self::Vector) -> Self::Vector {
        [high.straddle(low), low.straddle(high)]
    }

    #[inline(always)]
    fn shift_half(self, [low, high]: Self::Vector) -> Self::Vector {
        [high, low]
    }

    /// A share of 1 is 32768.
    #[inline(always)]
    fn scale(self, [low, high]: Self::Vector, shares: Self::Vector) -> Self::Vector {
        [low.add(low).mul_high(shares[0]), high.add(high).mul_high(shares[1])]
    }

    #[inline(always)]
    fn activate(self, [low, high]: Self::Vector) -> Self::Vector {
        [self.activate_half(low), self.activate_half(high)]
    }

    #[inline(always)]
    fn weigh(self, features: &[Self::Vector; 3], weights: &[Vector<i16>; 3], offset: i16) -> Score {
        let mut sums = self.dot(features[0], &weights[0]);
        sums = K::Lanes::add_sums(sums, self.dot(features[1], &weights[1]));
        sums = K::Lanes::add_sums(sums, self.dot(features[2], &weights[2]));
        Score((K::Lanes::total(sums) >> OUTPUT_SHIFT) + i32::from(offset))
    }
}

impl Network<'_> {
    /// The estimate of any node. Only a finished game can score a wipe-out.
    #[inline(always)]
    pub fn estimate<K: Kernel>(self, kernel: K, node: &Node) -> Estimate {
        kernel.enter(
            #[inline(always)]
            move || {
                let board = node.board;
                let (moves, replies) = (kernel.moves(board), kernel.moves(board.passed()));
                // The network itself is only ever asked about a side that can move.
                let (indices, counts, sign) = if !moves.is_empty() {
                    (&node.for_mover, Counts::new(board, moves, replies), 1)
                } else if !replies.is_empty() {
                    (&node.for_opponent, Counts::new(board, replies, moves), -1)
                } else {
                    let score = Score::from_discs(board.final_score());
                    return Estimate { score, error: Score::ZERO };
                };
                let views = [
                    self.corner(kernel, indices, 0),
                    self.corner(kernel, indices, 1),
                    self.corner(kernel, indices, 2),
                    self.corner(kernel, indices, 3),
                ];
                let [score, error] = forward(Integers(kernel), self.dense, &views, counts).outputs;
                let greatest = Score::WIPE_OUT - Score::UNIT;
                Estimate {
                    score: score.min(greatest).max(-greatest).times(sign),
                    error: error.min(Score::WIPE_OUT).max(Score::ZERO),
                }
            },
        )
    }

    /// The view from one corner, as its lower and upper half.
    #[inline(always)]
    fn corner<K: Kernel>(self, kernel: K, indices: &Indices, rotation: usize) -> [K::Lanes; 2] {
        // Adding whole words lets the low bytes carry into the high ones. Summing the high
        // bytes apart undoes that, in fewer steps than widening both.
        let mut words = kernel.lanes(&[(-ROTATION_OFFSET).wrapping_mul(257); WIDTH]);
        let mut high = kernel.lanes(&[-ROTATION_OFFSET; WIDTH]);
        #[expect(clippy::needless_range_loop, reason = "an index lets the compiler unroll it")]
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
        Estimate { score: Score(score.clamp(-6399, 6399)), error: Score(error.clamp(0, 6400)) }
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
