//! Four bitboards in one AVX2 register, one for each direction of a line.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use bytemuck::cast;

use super::x86_features::{Avx2, Avx512};

/// Making one takes an [`Avx2`] or another of its kind, so holding one proves AVX2.
#[derive(Clone, Copy)]
pub struct Quad(__m256i);

/// Defines lane-by-lane operations of two registers.
macro_rules! lanewise {
    ($($(#[$doc:meta])* $visibility:vis $method:ident = $intrinsic:expr;)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $method(self, other: Self) -> Self {
            // SAFETY: `self` proves the instruction set of its register.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )+};
}

macro_rules! operators {
    ($register:ident: $($operator:ident $method:ident = $intrinsic:expr;)+) => {$(
        impl $operator for $register {
            type Output = Self;

            lanewise! { $method = $intrinsic; }
        }
    )+};
}

pub(super) use {lanewise, operators};

operators! {
    Quad:
    BitAnd bitand = _mm256_and_si256;
    BitOr bitor = _mm256_or_si256;
    BitXor bitxor = _mm256_xor_si256;
    Shl shl = _mm256_sllv_epi64;
    Shr shr = _mm256_srlv_epi64;
    Sub sub = _mm256_sub_epi64;
}

impl Quad {
    #[inline(always)]
    pub fn splat(_proof: Avx2, bits: u64) -> Self {
        Self(cast([bits; 4]))
    }

    /// Another register, with these lanes.
    #[inline(always)]
    pub fn with(self, lanes: [u64; 4]) -> Self {
        Self(cast(lanes))
    }

    #[inline(always)]
    pub fn first(self) -> u64 {
        cast::<_, [u64; 4]>(self.0)[0]
    }

    lanewise! {
        /// All ones in the lanes that are equal.
        pub equals = _mm256_cmpeq_epi64;
        /// All ones in the lanes where `self` is greater, as a signed number.
        pub exceeds = _mm256_cmpgt_epi64;
        /// All ones in the bytes that are equal.
        pub bytes_equal = _mm256_cmpeq_epi8;
        /// The bytes that `other` numbers, within each half of the register.
        pub pick_bytes = _mm256_shuffle_epi8;
        /// The even lanes of `self` and the odd ones of `other`.
        pub alternate = _mm256_blend_epi32::<0b1100_1100>;
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_testz_si256(self.0, other.0) == 0 }
    }

    #[inline(always)]
    pub fn leading_zeros(self, _proof: Avx512) -> Self {
        // SAFETY: the proof covers AVX-512 CD and VL.
        Self(unsafe { _mm256_lzcnt_epi64(self.0) })
    }

    /// The highest bit of each byte.
    #[inline(always)]
    pub fn byte_signs(self) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(self.0) as u32 }
    }

    /// The union of the four lanes, in each of them.
    #[inline(always)]
    pub fn merged(self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let pairs = self | Self(_mm256_shuffle_epi32::<0b0100_1110>(self.0));
            pairs | Self(_mm256_permute4x64_epi64::<0b0100_1110>(pairs.0))
        }
    }
}
