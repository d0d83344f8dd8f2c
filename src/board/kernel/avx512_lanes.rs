//! [`Lanes`] in one AVX-512 register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::x86_features::Avx512;
use super::{Lanes, WIDTH};

/// Making one takes an [`Avx512`], so holding one proves that too.
#[derive(Clone, Copy)]
pub struct Avx512Lanes(__m512i);

/// These sums come only from [`Avx512Lanes`].
#[derive(Clone, Copy)]
pub struct Avx512Sums(__m512i);

impl Avx512Lanes {
    #[inline(always)]
    pub fn new(_proof: Avx512, values: &[i16; WIDTH]) -> Self {
        Self(cast(*values))
    }
}

impl Lanes for Avx512Lanes {
    type Sums = Avx512Sums;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_add_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_sub_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_min_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_max_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_mullo_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_mulhi_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_srli_epi16::<8>(self.0) })
    }

    #[inline(always)]
    fn shifted_up(self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_slli_epi16::<8>(self.0) })
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_alignr_epi64::<4>(next.0, self.0) })
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Avx512Sums {
        // SAFETY: `self` proves AVX-512.
        Avx512Sums(unsafe { _mm512_madd_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn add_sums(first: Avx512Sums, second: Avx512Sums) -> Avx512Sums {
        // SAFETY: the sums prove AVX-512.
        Avx512Sums(unsafe { _mm512_add_epi32(first.0, second.0) })
    }

    #[inline(always)]
    fn total(sums: Avx512Sums) -> i32 {
        // SAFETY: the sums prove AVX-512.
        unsafe { _mm512_reduce_add_epi32(sums.0) }
    }
}
