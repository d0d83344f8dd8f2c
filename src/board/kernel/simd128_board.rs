//! A board in two of WebAssembly's vectors.
//!
//! Both lanes of a vector shift by the same count. So the second lane holds the board upside down,
//! and each step toward higher bits goes up a column or a diagonal in one lane and down it in the
//! other. Rows are left to plain integers.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::LoadedBoard;
use super::last_move::last_flip_count;
use super::loaded::NEIGHBOURS;
use super::rays::{FLIPPABLE, RAYS};
use super::stability::stable_discs;
use crate::board::{Board, Square, SquareSet};

#[derive(Clone, Copy)]
pub struct Simd128Board {
    own: v128,
    enemies: v128,
}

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

/// Each lane gains the other's squares.
#[inline(always)]
fn merged(lanes: v128) -> v128 {
    let turned =
        i8x16_shuffle::<15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0>(lanes, lanes);
    v128_or(lanes, turned)
}

#[inline(always)]
fn upright(lanes: v128) -> u64 {
    u64x2_extract_lane::<0>(lanes)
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

impl Simd128Board {
    #[inline(always)]
    pub fn new(board: Board) -> Self {
        let both_ways = |discs: SquareSet| merged(u64x2(discs.0, 0));
        Self { own: both_ways(board.mover), enemies: both_ways(board.opponent) }
    }

    #[inline(always)]
    pub fn flips(self, square: Square) -> SquareSet {
        let (lanes, in_row) = self.unmerged_flips(square);
        SquareSet(upright(merged(lanes)) | in_row)
    }

    /// The flips along the column and the diagonals, and those along the row.
    #[inline(always)]
    fn unmerged_flips(self, square: Square) -> (v128, u64) {
        let PairedRays { pairs, row: [up, down] } = &PAIRED_RAYS[square.index()];
        let lanes = v128_or(
            v128_or(self.flips_along(cast(pairs[0])), self.flips_along(cast(pairs[1]))),
            self.flips_along(cast(pairs[2])),
        );
        let (own, enemies) = (upright(self.own), upright(self.enemies));
        let stops = up & !enemies;
        let upward = up & (stops & stops.wrapping_neg() & own).saturating_sub(1);
        let anchor = 1 << (down & !enemies | 1).ilog2() & down & own;
        (lanes, upward | down & anchor.wrapping_neg() << 1)
    }

    /// A borrow runs to the nearest square without an enemy, which must be the mover's.
    #[inline(always)]
    fn flips_along(self, rays: v128) -> v128 {
        let borrowed = u64x2_add(v128_andnot(rays, self.enemies), i64x2_splat(-1));
        let anchors = v128_andnot(v128_and(rays, self.own), borrowed);
        let run = v128_and(v128_and(rays, self.enemies), borrowed);
        v128_andnot(run, u64x2_eq(anchors, u64x2_splat(0)))
    }

    #[inline(always)]
    fn with_flips(self, square: Square, (lanes, in_row): (v128, u64)) -> Self {
        let gained = merged(v128_or(lanes, u64x2(in_row | SquareSet::of(square).0, 0)));
        Self { own: v128_andnot(self.enemies, gained), enemies: v128_or(self.own, gained) }
    }
}

impl LoadedBoard for Simd128Board {
    type SquareRef = Square;

    #[inline(always)]
    fn square_ref(square: Square) -> Square {
        square
    }

    #[inline(always)]
    fn board(self) -> Board {
        Board { mover: SquareSet(upright(self.own)), opponent: SquareSet(upright(self.enemies)) }
    }

    #[inline(always)]
    fn passed(self) -> Self {
        Self { own: self.enemies, enemies: self.own }
    }

    #[inline(always)]
    fn moves(self) -> SquareSet {
        let (own, inner) = (self.own, v128_and(self.enemies, u64x2_splat(FLIPPABLE[0])));
        let diagonals = v128_or(beyond_runs(own, inner, 7), beyond_runs(own, inner, 9));
        let lanes = v128_or(diagonals, beyond_runs(own, self.enemies, 8));
        let in_rows = beyond_runs_in_rows(upright(own), upright(inner));
        SquareSet(upright(merged(lanes)) | in_rows) & self.board().empties()
    }

    #[inline(always)]
    fn played(self, square: Square) -> Self {
        self.with_flips(square, self.unmerged_flips(square))
    }

    #[inline(always)]
    fn played_if_legal(self, square: Square) -> Option<Self> {
        if (self.board().opponent & NEIGHBOURS[square.index()]).is_empty() {
            return None;
        }
        let (lanes, in_row) = self.unmerged_flips(square);
        if v128_any_true(lanes) | (in_row != 0) {
            return Some(self.with_flips(square, (lanes, in_row)));
        }
        None
    }

    #[inline(always)]
    fn last_flip_count(self, square: Square) -> i32 {
        last_flip_count(self.board().mover, square)
    }

    #[inline(always)]
    fn stable_discs(self) -> SquareSet {
        stable_discs(self.board())
    }
}
