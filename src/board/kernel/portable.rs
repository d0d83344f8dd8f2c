//! The kernel for any processor, in plain 64-bit arithmetic.

use super::Kernel;
use super::lanes::{PlainLanes, WIDTH};
use super::loaded::PlainBoard;
use super::rays::{FLIPPABLE, RAYS, STRIDES};
use crate::board::{Board, Square, SquareSet};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Kernel for Portable {
    type Loaded = PlainBoard<Self>;
    type Lanes = PlainLanes;

    #[inline(always)]
    fn load(self, board: Board) -> PlainBoard<Self> {
        PlainBoard { kernel: self, board }
    }

    #[inline(always)]
    fn lanes(self, values: &[i16; WIDTH]) -> PlainLanes {
        PlainLanes(*values)
    }

    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline]
    fn moves(self, board: Board) -> SquareSet {
        let mut beyond_runs = 0;
        for (stride, flippable) in STRIDES.into_iter().zip(FLIPPABLE) {
            let enemies = board.opponent.0 & flippable;
            let pairs = enemies & enemies << stride;
            // Runs of enemies that start beside an own disc grow by 1, 1, 2 and 2 squares.
            let mut up = enemies & board.mover.0 << stride;
            let mut down = enemies & board.mover.0 >> stride;
            up |= enemies & up << stride;
            down |= enemies & down >> stride;
            for _ in 0..2 {
                up |= pairs & up << (2 * stride);
                down |= pairs >> stride & down >> (2 * stride);
            }
            beyond_runs |= up << stride | down >> stride;
        }
        SquareSet(beyond_runs) & board.empties()
    }

    #[inline]
    fn flips(self, board: Board, square: Square) -> SquareSet {
        let (own, enemies) = (board.mover.0, board.opponent.0);
        let rays = &RAYS[square.index()];
        let mut flips = 0;
        for (up, down) in rays.up.into_iter().zip(rays.down) {
            // A ray flips up to its nearest square without an enemy, if that one is the mover's.
            let stops = up & !enemies;
            let anchor = stops & stops.wrapping_neg() & own;
            flips |= up & anchor.saturating_sub(1);

            let anchor = 1 << (down & !enemies | 1).ilog2() & down & own;
            flips |= down & anchor.wrapping_neg() << 1;
        }
        SquareSet(flips)
    }
}
