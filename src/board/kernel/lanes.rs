//! Sixteen 16-bit numbers worked on at once, for the evaluation.

use std::array::from_fn;

/// Made by [`Kernel::lanes`](super::Kernel::lanes). All arithmetic wraps.
pub trait Lanes: Copy {
    /// Eight 32-bit sums.
    type Sums: Copy;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// The low 16 bits of each product.
    fn mul(self, other: Self) -> Self;
    /// The upper byte of each lane, unsigned.
    fn high_bytes(self) -> Self;
    /// Each lane times 256.
    fn shifted_up(self) -> Self;
    /// The upper eight lanes of `self`, then the lower eight of `next`.
    fn straddle(self, next: Self) -> Self;
    /// The products, with neighbours added.
    fn dot(self, other: Self) -> Self::Sums;
    fn add_sums(first: Self::Sums, second: Self::Sums) -> Self::Sums;
    fn total(sums: Self::Sums) -> i32;
}

/// Plain arrays, which the compiler turns into the baseline's vectors: SSE2 or NEON.
#[derive(Clone, Copy)]
pub struct PlainLanes(pub [i16; 16]);

impl PlainLanes {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(i16, i16) -> i16) -> Self {
        for lane in 0..16 {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl Lanes for PlainLanes {
    type Sums = [i32; 8];

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, i16::wrapping_add)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i16::wrapping_sub)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, i16::min)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, i16::max)
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, i16::wrapping_mul)
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        self.zip(self, |lane, _| (lane as u16 >> 8) as i16)
    }

    #[inline(always)]
    fn shifted_up(self) -> Self {
        self.zip(self, |lane, _| lane << 8)
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        Self(from_fn(|lane| if lane < 8 { self.0[lane + 8] } else { next.0[lane - 8] }))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> [i32; 8] {
        let product = |lane: usize| i32::from(self.0[lane]) * i32::from(other.0[lane]);
        from_fn(|pair| product(2 * pair).wrapping_add(product(2 * pair + 1)))
    }

    #[inline(always)]
    fn add_sums(first: [i32; 8], second: [i32; 8]) -> [i32; 8] {
        from_fn(|pair| first[pair].wrapping_add(second[pair]))
    }

    #[inline(always)]
    fn total(sums: [i32; 8]) -> i32 {
        sums.into_iter().fold(0, i32::wrapping_add)
    }
}
