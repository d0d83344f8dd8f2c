//! [`Lanes`] in four NEON registers.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::neon::Neon;
use super::{Lanes, WIDTH};

/// Making one takes a [`Neon`], so holding one proves that too.
#[derive(Clone, Copy)]
pub struct NeonLanes([int16x8_t; 4]);

/// These sums come only from [`NeonLanes`].
#[derive(Clone, Copy)]
pub struct NeonSums(int32x4_t);

impl NeonLanes {
    #[inline(always)]
    pub fn new(_proof: Neon, values: &[i16; WIDTH]) -> Self {
        // SAFETY: the proof covers NEON, and the array holds the 32 values that are read.
        let int16x8x4_t(first, second, third, fourth) = unsafe { vld1q_s16_x4(values.as_ptr()) };
        Self([first, second, third, fourth])
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(int16x8_t, int16x8_t) -> int16x8_t) -> Self {
        let part = |part: usize| operation(self.0[part], other.0[part]);
        Self([part(0), part(1), part(2), part(3)])
    }
}

/// Defines operations lane by lane, each by what it does to a register of either operand.
macro_rules! lanewise {
    ($($method:ident = |$first:ident, $second:ident| $body:expr;)+) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: `self` proves NEON.
            self.zip(other, |$first, $second| unsafe { $body })
        }
    )+};
}

impl Lanes for NeonLanes {
    type Sums = NeonSums;

    lanewise! {
        add = |first, second| vaddq_s16(first, second);
        sub = |first, second| vsubq_s16(first, second);
        min = |first, second| vminq_s16(first, second);
        max = |first, second| vmaxq_s16(first, second);
        mul = |first, second| vmulq_s16(first, second);
        mul_high = |first, second| vuzp2q_s16(
            vreinterpretq_s16_s32(vmull_s16(vget_low_s16(first), vget_low_s16(second))),
            vreinterpretq_s16_s32(vmull_high_s16(first, second)),
        );
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        // SAFETY: `self` proves NEON.
        self.zip(self, |lanes, _| unsafe {
            vreinterpretq_s16_u16(vshrq_n_u16::<8>(vreinterpretq_u16_s16(lanes)))
        })
    }

    #[inline(always)]
    fn shifted_up(self) -> Self {
        // SAFETY: `self` proves NEON.
        self.zip(self, |lanes, _| unsafe { vshlq_n_s16::<8>(lanes) })
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        Self([self.0[2], self.0[3], next.0[0], next.0[1]])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> NeonSums {
        // SAFETY: `self` proves NEON.
        unsafe {
            let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
            for (first, second) in self.0.into_iter().zip(other.0) {
                low = vmlal_s16(low, vget_low_s16(first), vget_low_s16(second));
                high = vmlal_high_s16(high, first, second);
            }
            NeonSums(vaddq_s32(low, high))
        }
    }

    #[inline(always)]
    fn add_sums(first: NeonSums, second: NeonSums) -> NeonSums {
        // SAFETY: the sums prove NEON.
        NeonSums(unsafe { vaddq_s32(first.0, second.0) })
    }

    #[inline(always)]
    fn total(sums: NeonSums) -> i32 {
        // SAFETY: the sums prove NEON.
        unsafe { vaddvq_s32(sums.0) }
    }
}
