//! Eight moves of a board at once: one in each 64-bit lane of an AVX-512 register. No branch then
//! depends on the count of moves.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use bytemuck::cast;

use super::avx2_quad::{lanewise, operators};
use super::rays::{FLIPPABLE, STRIDES};
use super::x86_features::Avx512;
use crate::board::{Board, SquareSet};

pub const LANES: usize = 8;

/// For each stride, the ray that leads up from a1. It may wrap around the board's side when it is
/// shifted, but never past a square on which a disc can be flipped.
const RAYS_FROM_A1: [u64; 4] =
    [0xfe, 0x0101_0101_0101_0100, 0x8040_2010_0804_0200, 0x0002_0408_1020_4080];

/// Making one takes an [`Avx512`] or another of its kind, so holding one proves AVX-512.
#[derive(Clone, Copy)]
struct Octet(__m512i);

operators! {
    Octet:
    Add add = _mm512_add_epi64;
    BitAnd bitand = _mm512_and_si512;
    BitOr bitor = _mm512_or_si512;
    BitXor bitxor = _mm512_xor_si512;
    Shl shl = _mm512_sllv_epi64;
    Shr shr = _mm512_srlv_epi64;
    Sub sub = _mm512_sub_epi64;
}

impl Not for Octet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ self.splat(u64::MAX)
    }
}

impl Octet {
    /// The indices of the first eight `squares`. Spare lanes repeat the first.
    #[inline(always)]
    fn indices(_proof: Avx512, SquareSet(squares): SquareSet) -> Self {
        let all: [u8; 64] = const {
            let (mut all, mut index) = ([0; 64], 0);
            while index < 64 {
                (all[index], index) = (index as u8, index + 1);
            }
            all
        };
        let first = [squares.trailing_zeros() as u8; 64];
        // SAFETY: the proof covers AVX-512 VBMI2.
        Self(unsafe {
            let packed = _mm512_mask_compress_epi8(cast(first), squares, cast(all));
            _mm512_cvtepu8_epi64(_mm512_castsi512_si128(packed))
        })
    }

    /// Another register, with these bits in each lane.
    #[inline(always)]
    fn splat(self, bits: u64) -> Self {
        Self(cast([bits; LANES]))
    }

    lanewise! {
        signed_max = _mm512_max_epi64;
    }

    #[inline(always)]
    fn leading_zeros(self) -> Self {
        // SAFETY: `self` proves AVX-512 CD.
        Self(unsafe { _mm512_lzcnt_epi64(self.0) })
    }
}

/// The movers' discs, the opponents' discs and the replies, after each of the first eight `moves`.
#[inline(always)]
pub fn children(proof: Avx512, board: Board, moves: SquareSet) -> [[u64; LANES]; 3] {
    let squares = Octet::indices(proof, moves);
    let (own, enemies) = (squares.splat(board.mover.0), squares.splat(board.opponent.0));
    let flips = flips(own, enemies, squares);
    let (movers, opponents) = (enemies ^ flips, own | flips | own.splat(1) << squares);
    [cast(movers.0), cast(opponents.0), cast(legal_moves(movers, opponents).0)]
}

#[inline(always)]
fn flips(own: Octet, enemies: Octet, squares: Octet) -> Octet {
    let (zero, one) = (own.splat(0), own.splat(1));
    let mut flips = zero;
    for line in 0..4 {
        let stops = !(enemies & own.splat(FLIPPABLE[line]));
        // Upward, a borrow runs to the nearest stop.
        let up = own.splat(RAYS_FROM_A1[line]) << squares;
        let anchor = up & stops & !((up & stops) - one) & own;
        flips = flips | up & (anchor - one).signed_max(zero);
        // Downward, the nearest stop is the highest. Negating it sets all bits above.
        let down = own.splat(RAYS_FROM_A1[line].reverse_bits()) >> (squares ^ own.splat(63));
        let anchor = own.splat(1 << 63) >> (down & stops).leading_zeros() & own;
        flips = flips | down & (zero - anchor);
    }
    flips & enemies
}

#[inline(always)]
fn legal_moves(own: Octet, all_enemies: Octet) -> Octet {
    let mut beyond_runs = own.splat(0);
    for line in 0..4 {
        let enemies = all_enemies & own.splat(FLIPPABLE[line]);
        let (step, double) = (own.splat(STRIDES[line]), own.splat(2 * STRIDES[line]));
        let (pairs_up, pairs_down) = (enemies & enemies << step, enemies & enemies >> step);
        // Runs of enemies that start beside an own disc grow by 1, 1, 2 and 2 squares.
        let (mut up, mut down) = (enemies & own << step, enemies & own >> step);
        let carried = enemies + up;
        (up, down) = (up | enemies & up << step, down | enemies & down >> step);
        for _ in 0..2 {
            (up, down) = (up | pairs_up & up << double, down | pairs_down & down >> double);
        }
        // Along a row, a carry runs through the enemies in one step.
        beyond_runs = beyond_runs | if line == 0 { carried } else { up << step } | down >> step;
    }
    beyond_runs & !(own | all_enemies)
}
