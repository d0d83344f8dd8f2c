//! An Iago-style evaluation with Reve's coefficients: edge stability and two kinds of mobility.
//!
//! After Rosenbloom, Artificial Intelligence 19 (1982), and Norvig, Paradigms of Artificial
//! Intelligence Programming, section 18.12.

use std::sync::LazyLock;

use crate::board::kernel::column_byte;
use crate::board::{Board, Square, SquareSet};

/// Divides the edge values below; settled by matches against other scales.
const EDGE_SCALE: f32 = 44.0;

/// Stable, semi-stable and unstable discs, from the corner inward.
const DISC_VALUES: [[i32; 3]; 4] =
    [[700, 0, 0], [1200, 200, -25], [1000, 200, 75], [1000, 200, 50]];
const OPEN_X_SQUARE: i32 = -2000;
/// The chance that a move which flips nothing along the edge is playable, by enemy neighbours.
const CHANCE_BY_ENEMIES: [f32; 3] = [0.1, 0.4, 0.7];

/// The mover's score, given both sides' counts of legal moves.
#[inline(always)]
pub fn evaluate(board: Board, moves: i32, replies: i32) -> i32 {
    let played = (60 - board.empties().len() as i32).max(0);
    let edge_weight = 312 + 6 * played;
    let current_weight = if played <= 25 { 50 + 2 * played } else { 75 + played };
    let beside = |discs: SquareSet| (discs.neighbours() & board.empties()).len() as i32;
    let potential = mobility(beside(board.opponent), beside(board.mover));

    let (own, other) = (edges_of(board.mover.0), edges_of(board.opponent.0));
    let mut edges = 0;
    for side in 0..4 {
        edges += i32::from(EDGE_VALUES[Edge { own: own[side], other: other[side] }.index()]);
    }
    (edge_weight * edges + current_weight * mobility(moves, replies) + 99 * potential) / 1000
}

#[inline(always)]
fn mobility(own: i32, other: i32) -> i32 {
    1000 * (own - other) / (own + other + 2)
}

/// One side's discs on the four edges, laid out as in [`Edge`].
#[inline(always)]
fn edges_of(discs: u64) -> [u16; 4] {
    let x_squares =
        |first: u32, last: u32| ((discs >> first & 1) << 8 | (discs >> last & 1) << 9) as u16;
    [
        u16::from(discs as u8) | x_squares(9, 14),
        u16::from((discs >> 56) as u8) | x_squares(49, 54),
        u16::from(column_byte(discs, 0)) | x_squares(9, 49),
        u16::from(column_byte(discs, 7)) | x_squares(14, 54),
    ]
}

/// Bits 0 to 7 are the edge; bits 8 and 9 the X-squares beside bits 0 and 7.
#[derive(Clone, Copy)]
struct Edge {
    own: u16,
    other: u16,
}

/// Each corner's place in an [`Edge`], with its X-square's.
const CORNERS: [(usize, usize); 2] = [(0, 8), (7, 9)];

static BASE_THREE: [u16; 1024] = {
    let mut table = [0; 1024];
    let mut bits = 1;
    while bits < 1024 {
        table[bits] = 3 * table[bits / 2] + bits as u16 % 2;
        bits += 1;
    }
    table
};

/// For the side to move, with a mean of 0.
static EDGE_VALUES: LazyLock<Vec<i16>> = LazyLock::new(|| {
    let mut values = vec![0.0; 3_usize.pow(10)];
    // Every move adds to the occupied squares, so descending order has the successors ready.
    for occupied in (0..1024_u16).rev() {
        let subsets = std::iter::successors(Some(occupied), |&own| {
            own.checked_sub(1).map(|less| less & occupied)
        });
        for edge in subsets.map(|own| Edge { own, other: occupied ^ own }) {
            values[edge.index()] = edge.expected_value(&values);
        }
    }
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    values.iter().map(|value| ((value - mean) / EDGE_SCALE) as i16).collect()
});

impl Edge {
    #[inline(always)]
    fn index(self) -> usize {
        usize::from(BASE_THREE[usize::from(self.own) % 1024])
            + 2 * usize::from(BASE_THREE[usize::from(self.other) % 1024])
    }

    fn swapped(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    fn is_empty(self, place: usize) -> bool {
        (self.own | self.other) >> place & 1 == 0
    }

    /// The worth of the own discs as they stand.
    fn own_value(self) -> i32 {
        let owns = |place: &usize| self.own >> place & 1 == 1;
        let full = (self.own | self.other) as u8 == u8::MAX;
        let discs = (0..8).filter(owns).map(|place| {
            let ends = ((0..place).rfind(|at| !owns(at)), (place..8).find(|at| !owns(at)));
            let stability = match ends {
                (Some(left), Some(right)) if !full => {
                    1 + usize::from(self.is_empty(left) != self.is_empty(right))
                }
                _ => 0,
            };
            DISC_VALUES[place.min(7 - place)][stability]
        });
        let exposed =
            CORNERS.iter().filter(|(corner, x_square)| self.is_empty(*corner) && owns(x_square));
        discs.sum::<i32>() + OPEN_X_SQUARE * exposed.count() as i32
    }

    /// The discs that a move flips along the edge.
    fn flips(self, place: usize) -> u16 {
        let row = Board::from_bits(u64::from(self.own as u8), u64::from(self.other as u8));
        Square::at(place, 0).map_or(0, |square| row.flips(square).0 as u16)
    }

    /// The chance that a move which flips nothing along the edge can be played all the same.
    fn chance(self, place: usize) -> f32 {
        match CORNERS.iter().find(|(corner, _)| *corner == place) {
            Some(&(_, x_square)) if self.is_empty(x_square) => 0.1,
            Some(&(_, x_square)) => {
                if self.other >> x_square & 1 == 1 {
                    0.9
                } else {
                    0.0
                }
            }
            None if place >= 8 => 0.5,
            None => CHANCE_BY_ENEMIES[(self.other >> (place - 1) & 0b101).count_ones() as usize],
        }
    }

    /// The value of the best move that turns out to be playable, or of not moving.
    fn expected_value(self, values: &[f32]) -> f32 {
        let standing = (self.own_value() - self.swapped().own_value()) as f32;
        let outcome = |place| {
            let flips = self.flips(place);
            let after = Self { own: self.own | flips | 1 << place, other: self.other ^ flips };
            (-values[after.swapped().index()], if flips == 0 { self.chance(place) } else { 1.0 })
        };
        let moves = (0..10).filter(|&place| self.is_empty(place)).map(outcome);
        let mut gains: arrayvec::ArrayVec<(f32, f32), 10> =
            moves.filter(|&(value, _)| value > standing).collect();
        gains.sort_by(|first, second| first.0.total_cmp(&second.0));
        gains.iter().fold(standing, |otherwise, (value, chance)| {
            chance * value + (1.0 - chance) * otherwise
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Symmetry, sample};

    #[test]
    fn discs_are_valued_by_their_stability() {
        let value = |own, other| Edge { own, other }.own_value();
        assert_eq!(value(0b11, 0), 700 + 1200);
        assert_eq!(value(0b110, 0), 200 + 200);
        assert_eq!(value(0b110, 0b1000), -25 + 75);
        assert_eq!(value(0b1000, 0b1111_0111), 1000);
        assert_eq!((value(1 << 8, 0), value(1 << 8, 1)), (-2000, 0));
    }

    #[test]
    fn a_corner_that_can_be_taken_counts_before_it_is() {
        let value = |own, other| EDGE_VALUES[Edge { own, other }.index()];
        assert!(value(0b100, 0b10) > value(0b1000, 0b10) + 50);
        assert!(EDGE_VALUES.iter().map(|&value| i64::from(value)).sum::<i64>().abs() < 59_049);
    }

    #[test]
    fn every_image_of_a_board_scores_alike() {
        let board = sample::played_board(&mut fastrand::Rng::with_seed(1), 20);
        for symmetry in Symmetry::ALL {
            assert!((evaluate(symmetry.board(board), 5, 7) - evaluate(board, 5, 7)).abs() <= 2);
        }
    }
}
