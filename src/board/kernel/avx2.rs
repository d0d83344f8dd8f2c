//! The kernel for x86-64 processors since 2013: four directions in four 64-bit lanes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::Kernel;
use super::avx2_lanes::Avx2Lanes;
use super::rays::{FLIPPABLE, RAYS, STRIDES};
use crate::board::{Board, Square, SquareSet};

/// Only [`Avx2::detect`] makes one, so holding it proves that its instructions exist.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    fn union_of_lanes(self, lanes: __m256i) -> SquareSet {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let halves =
                _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
            SquareSet(
                _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
            )
        }
    }
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<R>(body: impl FnOnce() -> R) -> R {
    body()
}

impl Kernel for Avx2 {
    type Lanes = Avx2Lanes;

    #[inline(always)]
    fn lanes(self, values: &[i16; 16]) -> Avx2Lanes {
        Avx2Lanes::new(self, values)
    }

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves every feature that the function enables.
        unsafe { with_features(body) }
    }

    #[inline(always)]
    fn moves(self, board: Board) -> SquareSet {
        // SAFETY: `self` proves AVX2.
        let beyond_runs = unsafe {
            let stride: __m256i = cast(STRIDES);
            let double = _mm256_add_epi64(stride, stride);
            let own = _mm256_set1_epi64x(board.mover.0 as i64);
            let enemies =
                _mm256_and_si256(_mm256_set1_epi64x(board.opponent.0 as i64), cast(FLIPPABLE));
            let pairs_up = _mm256_and_si256(enemies, _mm256_sllv_epi64(enemies, stride));
            let pairs_down = _mm256_srlv_epi64(pairs_up, stride);
            // Runs of enemies that start beside an own disc grow by 1, 1, 2 and 2 squares.
            let mut up = _mm256_and_si256(enemies, _mm256_sllv_epi64(own, stride));
            let mut down = _mm256_and_si256(enemies, _mm256_srlv_epi64(own, stride));
            up = _mm256_or_si256(up, _mm256_and_si256(enemies, _mm256_sllv_epi64(up, stride)));
            down =
                _mm256_or_si256(down, _mm256_and_si256(enemies, _mm256_srlv_epi64(down, stride)));
            for _ in 0..2 {
                up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_sllv_epi64(up, double)));
                down = _mm256_or_si256(
                    down,
                    _mm256_and_si256(pairs_down, _mm256_srlv_epi64(down, double)),
                );
            }
            _mm256_or_si256(_mm256_sllv_epi64(up, stride), _mm256_srlv_epi64(down, stride))
        };
        self.union_of_lanes(beyond_runs) & board.empties()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> SquareSet {
        let rays = &RAYS[square.index()];
        // SAFETY: `self` proves AVX2.
        let flips = unsafe {
            let (up, down): (__m256i, __m256i) = (cast(rays.up), cast(rays.down));
            let own = _mm256_set1_epi64x(board.mover.0 as i64);
            let enemies = _mm256_set1_epi64x(board.opponent.0 as i64);

            // Upward, a borrow runs to the nearest square without an enemy.
            let stops = _mm256_andnot_si256(enemies, up);
            let borrowed = _mm256_add_epi64(stops, _mm256_set1_epi64x(-1));
            let anchor = _mm256_andnot_si256(borrowed, _mm256_and_si256(own, up));
            let run = _mm256_and_si256(borrowed, _mm256_and_si256(enemies, up));
            let upward =
                _mm256_andnot_si256(_mm256_cmpeq_epi64(anchor, _mm256_setzero_si256()), run);

            // Downward, the stops cast a shadow over all that lies behind them. The nearest stop
            // is the highest bit, so comparing tells whether it is the mover's or an empty one.
            let stops = _mm256_andnot_si256(enemies, down);
            let anchored =
                _mm256_cmpgt_epi64(_mm256_and_si256(own, down), _mm256_andnot_si256(own, stops));
            let mut reach: __m256i = cast(STRIDES);
            let mut shadow = stops;
            for _ in 0..3 {
                shadow = _mm256_or_si256(shadow, _mm256_srlv_epi64(shadow, reach));
                reach = _mm256_add_epi64(reach, reach);
            }
            _mm256_or_si256(upward, _mm256_andnot_si256(shadow, _mm256_and_si256(anchored, down)))
        };
        self.union_of_lanes(flips)
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: SSE is part of x86-64, and a prefetch reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
    }
}
