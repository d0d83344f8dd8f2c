//! [`Lanes`] in two AVX2 registers.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::x86_features::Avx2;
use super::{Lanes, WIDTH};

/// Making one takes an [`Avx2`], so holding one proves that too.
#[derive(Clone, Copy)]
pub struct Avx2Lanes(__m256i, __m256i);

/// These sums come only from [`Avx2Lanes`].
#[derive(Clone, Copy)]
pub struct Avx2Sums(__m256i);

impl Avx2Lanes {
    #[inline(always)]
    pub fn new(_proof: Avx2, values: &[i16; WIDTH]) -> Self {
        let [lower, upper]: [__m256i; 2] = cast(*values);
        Self(lower, upper)
    }
}

impl Lanes for Avx2Lanes {
    type Sums = Avx2Sums;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe { Self(_mm256_add_epi16(self.0, other.0), _mm256_add_epi16(self.1, other.1)) }
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe { Self(_mm256_sub_epi16(self.0, other.0), _mm256_sub_epi16(self.1, other.1)) }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe { Self(_mm256_min_epi16(self.0, other.0), _mm256_min_epi16(self.1, other.1)) }
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe { Self(_mm256_max_epi16(self.0, other.0), _mm256_max_epi16(self.1, other.1)) }
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe { Self(_mm256_mullo_epi16(self.0, other.0), _mm256_mullo_epi16(self.1, other.1)) }
    }

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe { Self(_mm256_mulhi_epi16(self.0, other.0), _mm256_mulhi_epi16(self.1, other.1)) }
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe { Self(_mm256_srli_epi16::<8>(self.0), _mm256_srli_epi16::<8>(self.1)) }
    }

    #[inline(always)]
    fn shifted_up(self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe { Self(_mm256_slli_epi16::<8>(self.0), _mm256_slli_epi16::<8>(self.1)) }
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        Self(self.1, next.0)
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Avx2Sums {
        // SAFETY: `self` proves AVX2.
        Avx2Sums(unsafe {
            _mm256_add_epi32(_mm256_madd_epi16(self.0, other.0), _mm256_madd_epi16(self.1, other.1))
        })
    }

    #[inline(always)]
    fn add_sums(first: Avx2Sums, second: Avx2Sums) -> Avx2Sums {
        // SAFETY: the sums prove AVX2.
        Avx2Sums(unsafe { _mm256_add_epi32(first.0, second.0) })
    }

    #[inline(always)]
    fn total(sums: Avx2Sums) -> i32 {
        // SAFETY: the sums prove AVX2.
        unsafe {
            let four = _mm_add_epi32(
                _mm256_castsi256_si128(sums.0),
                _mm256_extracti128_si256::<1>(sums.0),
            );
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }
}
