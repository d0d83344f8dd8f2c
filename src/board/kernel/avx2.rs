//! The kernel for x86-64 processors since 2013: four directions in four 64-bit lanes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2_board::{Avx2Board, QuadKernel};
use super::avx2_lanes::Avx2Lanes;
use super::avx2_quad::Quad;
use super::rays::STRIDES;
use super::x86_features::Avx2;
use super::{Kernel, LoadedBoard, WIDTH};
use crate::board::{Board, Square, SquareSet};

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<R>(body: impl FnOnce() -> R) -> R {
    body()
}

impl Kernel for Avx2 {
    type Loaded = Avx2Board<Self>;
    type Lanes = Avx2Lanes;

    #[inline(always)]
    fn load(self, board: Board) -> Self::Loaded {
        Avx2Board::new(self, board)
    }

    #[inline(always)]
    fn lanes(self, values: &[i16; WIDTH]) -> Avx2Lanes {
        Avx2Lanes::new(self, values)
    }

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves every feature that the function enables.
        unsafe { with_features(body) }
    }

    #[inline(always)]
    fn moves(self, board: Board) -> SquareSet {
        self.load(board).moves()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> SquareSet {
        self.load(board).all_flips(square)
    }

    #[inline(always)]
    fn least_excess(self, keys: &[u16; 16], floor: u16) -> u16 {
        let [first, second]: [__m128i; 2] = cast(*keys);
        // SAFETY: `self` proves AVX2, and so SSE4.1.
        unsafe {
            let floor = _mm_set1_epi16(floor as i16);
            let eight = _mm_min_epu16(_mm_sub_epi16(first, floor), _mm_sub_epi16(second, floor));
            _mm_cvtsi128_si32(_mm_minpos_epu16(eight)) as u16
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: SSE is part of x86-64, and a prefetch reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
    }
}

impl QuadKernel for Avx2 {
    #[inline(always)]
    fn avx2(self) -> Self {
        self
    }

    #[inline(always)]
    fn downward_flips(self, own: Quad, enemies: Quad, down: Quad) -> Quad {
        // Own discs cast a shadow over all that lies behind them. A gap in the run before them is
        // a higher bit than any of them, so comparing tells whether there is one.
        let anchors = own & down;
        let mut shadow = anchors;
        for count in [1, 2, 4] {
            shadow = shadow | shadow >> own.with(STRIDES.map(|stride| count * stride));
        }
        let run = down.without(shadow);
        run & anchors.exceeds(run.without(enemies))
    }
}
