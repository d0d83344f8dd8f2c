//! The kernel for WebAssembly's 128-bit vectors.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::simd128_board::Simd128Board;
use super::simd128_lanes::Simd128Lanes;
use super::{Kernel, LoadedBoard, WIDTH};
use crate::board::{Board, Square, SquareSet};

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

impl Kernel for Simd128 {
    type Loaded = Simd128Board;
    type Lanes = Simd128Lanes;

    #[inline(always)]
    fn load(self, board: Board) -> Simd128Board {
        Simd128Board::new(board)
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
        self.load(board).moves()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> SquareSet {
        self.load(board).flips(square)
    }

    #[inline(always)]
    fn least_excess(self, keys: &[u16; 16], floor: u16) -> u16 {
        let [first, second]: [v128; 2] = cast(*keys);
        let floor = u16x8_splat(floor);
        let eight = u16x8_min(u16x8_sub(first, floor), u16x8_sub(second, floor));
        let four = u16x8_min(eight, u64x2_shuffle::<1, 0>(eight, eight));
        let two = u16x8_min(four, u64x2_shr(four, 32));
        u16x8_extract_lane::<0>(u16x8_min(two, u64x2_shr(two, 16)))
    }
}
