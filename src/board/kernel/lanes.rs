//! Thirty-two 16-bit numbers worked on at once, for the evaluation.

use std::array::from_fn;

/// The numbers in one [`Lanes`].
pub const WIDTH: usize = 32;

/// A vector that comes from [`Kernel::lanes`](super::Kernel::lanes). All arithmetic wraps.
pub trait Lanes: Copy {
    /// Several 32-bit sums, of which only the total matters.
    type Sums: Copy;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// The low 16 bits of each product.
    fn mul(self, other: Self) -> Self;
    /// The high 16 bits of each signed product.
    fn mul_high(self, other: Self) -> Self;
    /// The upper byte of each lane, unsigned.
    fn high_bytes(self) -> Self;
    /// Each lane times 256.
    fn shifted_up(self) -> Self;
    /// The upper half of the lanes of `self`, then the lower half of `next`.
    fn straddle(self, next: Self) -> Self;
    /// The products, partly added up.
    fn dot(self, other: Self) -> Self::Sums;
    fn add_sums(first: Self::Sums, second: Self::Sums) -> Self::Sums;
    fn total(sums: Self::Sums) -> i32;
}

/// Plain arrays, which the compiler turns into the baseline's vectors, such as SSE2.
#[derive(Clone, Copy)]
pub struct PlainLanes(pub [i16; WIDTH]);

impl PlainLanes {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(i16, i16) -> i16) -> Self {
        for lane in 0..WIDTH {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl Lanes for PlainLanes {
    type Sums = i32;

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
    fn mul_high(self, other: Self) -> Self {
        self.zip(other, |first, second| ((i32::from(first) * i32::from(second)) >> 16) as i16)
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
        const HALF: usize = WIDTH / 2;
        Self(from_fn(|lane| if lane < HALF { self.0[lane + HALF] } else { next.0[lane - HALF] }))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> i32 {
        let mut sum = 0_i32;
        for lane in 0..WIDTH {
            sum = sum.wrapping_add(i32::from(self.0[lane]) * i32::from(other.0[lane]));
        }
        sum
    }

    #[inline(always)]
    fn add_sums(first: i32, second: i32) -> i32 {
        first.wrapping_add(second)
    }

    #[inline(always)]
    fn total(sums: i32) -> i32 {
        sums
    }
}
