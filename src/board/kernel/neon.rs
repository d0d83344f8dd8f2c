//! The kernel for 64-bit Arm: four directions in two pairs of 64-bit lanes.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::Kernel;
use super::lanes::WIDTH;
use super::loaded::PlainBoard;
use super::neon_lanes::NeonLanes;
use super::rays::{FLIPPABLE, RAYS, STRIDES};
use crate::board::{Board, Square, SquareSet};

/// Only [`Neon::detect`] makes one, so holding it proves that its instructions exist.
#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        cfg!(target_feature = "neon").then_some(Self(()))
    }

    /// Directions `first` and `first + 1` of a per-direction table.
    #[inline(always)]
    fn pair(self, table: &[u64; 4], first: usize) -> uint64x2_t {
        // SAFETY: `self` proves NEON, and the slice holds the two values that are read.
        unsafe { vld1q_u64(table[first..first + 2].as_ptr()) }
    }

    #[inline(always)]
    fn union_of_lanes(self, lanes: uint64x2_t) -> SquareSet {
        // SAFETY: `self` proves NEON.
        SquareSet(unsafe { vgetq_lane_u64::<0>(lanes) | vgetq_lane_u64::<1>(lanes) })
    }
}

impl Kernel for Neon {
    type Loaded = PlainBoard<Self>;
    type Lanes = NeonLanes;

    #[inline(always)]
    fn load(self, board: Board) -> PlainBoard<Self> {
        PlainBoard { kernel: self, board }
    }

    #[inline(always)]
    fn lanes(self, values: &[i16; WIDTH]) -> NeonLanes {
        NeonLanes::new(self, values)
    }

    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: every 64-bit Arm has this instruction, and a prefetch changes nothing.
        unsafe {
            std::arch::asm!(
                "prfm pldl1keep, [{}]",
                in(reg) std::ptr::from_ref(value),
                options(nostack, readonly, preserves_flags),
            );
        }
    }

    #[inline(always)]
    fn moves(self, board: Board) -> SquareSet {
        // SAFETY: `self` proves NEON.
        let beyond_runs = unsafe {
            let own = vdupq_n_u64(board.mover.0);
            let mut beyond_runs = vdupq_n_u64(0);
            for first in [0, 2] {
                let enemies =
                    vandq_u64(vdupq_n_u64(board.opponent.0), self.pair(&FLIPPABLE, first));
                let forward = vreinterpretq_s64_u64(self.pair(&STRIDES, first));
                // A negative count shifts the other way.
                for stride in [forward, vnegq_s64(forward)] {
                    let double = vaddq_s64(stride, stride);
                    let pairs = vandq_u64(enemies, vshlq_u64(enemies, stride));
                    // Runs of enemies that start beside an own disc grow by 1, 1, 2 and 2 squares.
                    let mut run = vandq_u64(enemies, vshlq_u64(own, stride));
                    run = vorrq_u64(run, vandq_u64(enemies, vshlq_u64(run, stride)));
                    for _ in 0..2 {
                        run = vorrq_u64(run, vandq_u64(pairs, vshlq_u64(run, double)));
                    }
                    beyond_runs = vorrq_u64(beyond_runs, vshlq_u64(run, stride));
                }
            }
            beyond_runs
        };
        self.union_of_lanes(beyond_runs) & board.empties()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> SquareSet {
        let rays = &RAYS[square.index()];
        // SAFETY: `self` proves NEON.
        let flips = unsafe {
            let (own, enemies) = (vdupq_n_u64(board.mover.0), vdupq_n_u64(board.opponent.0));
            let one = vdupq_n_u64(1);
            let mut flips = vdupq_n_u64(0);
            for first in [0, 2] {
                // Upward, a borrow runs to the nearest square without an enemy.
                let up = self.pair(&rays.up, first);
                let anchor = vbicq_u64(vandq_u64(own, up), vsubq_u64(vbicq_u64(up, enemies), one));
                flips = vorrq_u64(flips, vandq_u64(up, vqsubq_u64(anchor, one)));

                // Downward, the stops cast a shadow over all that lies behind them. The nearest
                // stop is the highest bit, so comparing tells whether it is the mover's.
                let down = self.pair(&rays.down, first);
                let mut shadow = vbicq_u64(down, enemies);
                let anchored = vcgtq_u64(vandq_u64(own, down), vbicq_u64(shadow, own));
                let mut reach = vnegq_s64(vreinterpretq_s64_u64(self.pair(&STRIDES, first)));
                for _ in 0..3 {
                    shadow = vorrq_u64(shadow, vshlq_u64(shadow, reach));
                    reach = vaddq_s64(reach, reach);
                }
                flips = vorrq_u64(flips, vbicq_u64(vandq_u64(anchored, down), shadow));
            }
            flips
        };
        self.union_of_lanes(flips)
    }
}
