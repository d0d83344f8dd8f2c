//! [`Lanes`] in four of WebAssembly's vectors.

use std::arch::wasm32::*;

use super::Lanes;

#[derive(Clone, Copy)]
pub struct Simd128Lanes(pub [v128; 4]);

impl Simd128Lanes {
    #[inline(always)]
    fn zip(self, other: Self, operation: fn(v128, v128) -> v128) -> Self {
        let part = |part: usize| operation(self.0[part], other.0[part]);
        Self([part(0), part(1), part(2), part(3)])
    }
}

impl Lanes for Simd128Lanes {
    type Sums = v128;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, i16x8_add)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i16x8_sub)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, i16x8_min)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, i16x8_max)
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, i16x8_mul)
    }

    /// No instruction gives it. A dot product with every other lane zeroed gives whole products.
    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        self.zip(other, |first, second| {
            let odd_lanes = u32x4_splat(0xffff_0000);
            let even = i32x4_dot_i16x8(first, v128_andnot(second, odd_lanes));
            let odd = i32x4_dot_i16x8(first, v128_and(second, odd_lanes));
            v128_or(u32x4_shr(even, 16), v128_and(odd, odd_lanes))
        })
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        self.zip(self, |lanes, _| u16x8_shr(lanes, 8))
    }

    #[inline(always)]
    fn shifted_up(self) -> Self {
        self.zip(self, |lanes, _| i16x8_shl(lanes, 8))
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        Self([self.0[2], self.0[3], next.0[0], next.0[1]])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> v128 {
        let Self([first, second, third, fourth]) = self.zip(other, i32x4_dot_i16x8);
        i32x4_add(i32x4_add(first, second), i32x4_add(third, fourth))
    }

    #[inline(always)]
    fn add_sums(first: v128, second: v128) -> v128 {
        i32x4_add(first, second)
    }

    #[inline(always)]
    fn total(sums: v128) -> i32 {
        let two = i32x4_add(sums, i32x4_shuffle::<2, 3, 0, 1>(sums, sums));
        i32x4_extract_lane::<0>(two).wrapping_add(i32x4_extract_lane::<1>(two))
    }
}
