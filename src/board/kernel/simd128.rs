//! The kernel for WebAssembly's 128-bit vectors.
//!
//! Both lanes of a vector shift by the same count. So the second lane holds the board upside down,
//! and each step toward higher bits goes up a column or a diagonal in one lane and down it in the
//! other. Rows are left to plain integers.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::Kernel;
use super::lanes::WIDTH;
use super::loaded::PlainBoard;
use super::rays::{FLIPPABLE, RAYS};
use super::simd128_lanes::Simd128Lanes;
use crate::board::{Board, Square, SquareSet};

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

/// The rays of one square, in one cache line.
#[repr(C, align(64))]
struct PairedRays {
    /// Along the column and the diagonals, on the board and on its mirror image.
    pairs: [[u64; 2]; 3],
    /// Toward higher bits, and toward lower ones.
    row: [u64; 2],
}

static PAIRED_RAYS: [PairedRays; 64] = {
    let mut all = [const { PairedRays { pairs: [[0; 2]; 3], row: [0; 2] } }; 64];
    let mut index = 0;
    while index < 64 {
        let (plain, mirrored) = (RAYS[index].up, RAYS[index ^ 56].up);
        all[index] = PairedRays {
            pairs: [[plain[1], mirrored[1]], [plain[2], mirrored[2]], [plain[3], mirrored[3]]],
            row: [plain[0], RAYS[index].down[0]],
        };
        index += 1;
    }
    all
};

/// Turns the second lane upside down.
#[inline(always)]
fn mirrored(lanes: v128) -> v128 {
    i8x16_shuffle::<0, 1, 2, 3, 4, 5, 6, 7, 15, 14, 13, 12, 11, 10, 9, 8>(lanes, lanes)
}

#[inline(always)]
fn both_ways(bits: u64) -> v128 {
    mirrored(u64x2_splat(bits))
}

#[inline(always)]
fn union_of_lanes(lanes: v128) -> u64 {
    let upright = mirrored(lanes);
    u64x2_extract_lane::<0>(upright) | u64x2_extract_lane::<1>(upright)
}

/// The squares just beyond the runs of enemies that start beside an own disc.
#[inline(always)]
fn beyond_runs(own: v128, enemies: v128, stride: u32) -> v128 {
    let pairs = v128_and(enemies, u64x2_shl(enemies, stride));
    // The runs grow by 1, 1, 2 and 2 squares.
    let mut run = v128_and(enemies, u64x2_shl(own, stride));
    run = v128_or(run, v128_and(enemies, u64x2_shl(run, stride)));
    run = v128_or(run, v128_and(pairs, u64x2_shl(run, 2 * stride)));
    run = v128_or(run, v128_and(pairs, u64x2_shl(run, 2 * stride)));
    u64x2_shl(run, stride)
}

#[inline(always)]
fn beyond_runs_in_rows(own: u64, enemies: u64) -> u64 {
    let pairs = enemies & enemies >> 1;
    let mut down = enemies & own >> 1;
    down |= enemies & down >> 1;
    down |= pairs & down >> 2;
    down |= pairs & down >> 2;
    // Upward, a carry passes through each run.
    enemies.wrapping_add(enemies & own << 1) | down >> 1
}

impl Kernel for Simd128 {
    type Loaded = PlainBoard<Self>;
    type Lanes = Simd128Lanes;

    #[inline(always)]
    fn load(self, board: Board) -> PlainBoard<Self> {
        PlainBoard { kernel: self, board }
    }

    #[inline(always)]
    fn lanes(self, values: &[i16; WIDTH]) -> Simd128Lanes {
        Simd128Lanes(cast(*values))
    }

    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn moves(self, board: Board) -> SquareSet {
        let inner = board.opponent.0 & FLIPPABLE[0];
        let (own, inner_enemies) = (both_ways(board.mover.0), both_ways(inner));
        let diagonals =
            v128_or(beyond_runs(own, inner_enemies, 7), beyond_runs(own, inner_enemies, 9));
        let columns = beyond_runs(own, both_ways(board.opponent.0), 8);
        let rows = beyond_runs_in_rows(board.mover.0, inner);
        SquareSet(union_of_lanes(v128_or(diagonals, columns)) | rows) & board.empties()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> SquareSet {
        let PairedRays { pairs, row: [up, down] } = PAIRED_RAYS[square.index()];
        let (own, enemies) = (both_ways(board.mover.0), both_ways(board.opponent.0));
        let mut flips = u64x2_splat(0);
        for ray in pairs {
            // A borrow runs to the nearest square without an enemy, which must be the mover's.
            let ray: v128 = cast(ray);
            let borrowed = u64x2_add(v128_andnot(ray, enemies), i64x2_splat(-1));
            let is_open = u64x2_eq(v128_andnot(v128_and(ray, own), borrowed), u64x2_splat(0));
            flips =
                v128_or(flips, v128_andnot(v128_and(v128_and(ray, enemies), borrowed), is_open));
        }
        let (own, enemies) = (board.mover.0, board.opponent.0);
        let stops = up & !enemies;
        let upward = up & (stops & stops.wrapping_neg() & own).saturating_sub(1);
        let anchor = 1 << (down & !enemies | 1).ilog2() & down & own;
        SquareSet(union_of_lanes(flips) | upward | down & anchor.wrapping_neg() << 1)
    }
}
