//! The AVX2 kernel with AVX-512's additions to 256-bit registers: twice as many of them, logic of
//! three operands, and a count of leading zeros. The compiler finds the first two by itself.
//! Only the evaluation and the list of all moves use 512-bit registers.
#![allow(unsafe_code)]

use super::avx2_board::{Avx2Board, QuadKernel};
use super::avx2_quad::Quad;
use super::avx512_children::{self, LANES};
use super::avx512_lanes::Avx512Lanes;
use super::x86_features::{Avx2, Avx512};
use super::{Children, Kernel, LoadedBoard, WIDTH};
use crate::board::{Board, Square, SquareSet};

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512cd,avx512dq,avx512vpopcntdq")]
#[target_feature(enable = "avx512vbmi2")]
fn with_features<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Fills eight places. Only with constant ones does `on_child` become vector code.
#[inline(always)]
fn list_eight<const FIRST: usize>(
    kernel: Avx512,
    (board, moves): (Board, SquareSet),
    children: &mut Children,
    on_child: &mut impl FnMut(usize, Board, SquareSet),
) {
    let [movers, opponents, replies] = avx512_children::children(kernel, board, moves);
    children.movers[FIRST..][..LANES].copy_from_slice(&movers);
    children.opponents[FIRST..][..LANES].copy_from_slice(&opponents);
    children.replies[FIRST..][..LANES].copy_from_slice(&replies);
    for place in FIRST..FIRST + LANES {
        on_child(place, children.board(place), children.replies(place));
    }
}

impl Kernel for Avx512 {
    type Loaded = Avx2Board<Self>;
    type Lanes = Avx512Lanes;

    #[inline(always)]
    fn load(self, board: Board) -> Self::Loaded {
        Avx2Board::new(self, board)
    }

    #[inline(always)]
    fn lanes(self, values: &[i16; WIDTH]) -> Avx512Lanes {
        Avx512Lanes::new(self, values)
    }

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves every feature that the function enables.
        unsafe { with_features(body) }
    }

    #[inline(always)]
    fn moves(self, board: Board) -> SquareSet {
        self.load(board).moves()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> SquareSet {
        self.load(board).all_flips(square)
    }

    #[inline(always)]
    fn list_children(
        self,
        (board, moves): (Board, SquareSet),
        children: &mut Children,
        mut on_child: impl FnMut(usize, Board, SquareSet),
    ) {
        list_eight::<0>(self, (board, moves), children, &mut on_child);
        if moves.len() as usize > LANES {
            let mut rest = moves;
            for _ in 0..LANES {
                rest.take_first();
            }
            list_eight::<LANES>(self, (board, rest), children, &mut on_child);
        }
    }

    #[inline(always)]
    fn least_excess(self, keys: &[u16; 16], floor: u16) -> u16 {
        self.0.least_excess(keys, floor)
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        self.0.prefetch(value);
    }
}

impl QuadKernel for Avx512 {
    #[inline(always)]
    fn avx2(self) -> Avx2 {
        self.0
    }

    #[inline(always)]
    fn downward_flips(self, own: Quad, enemies: Quad, down: Quad) -> Quad {
        // The nearest square without an enemy is the highest. Negating it sets all bits above.
        let anchor = own.with([1 << 63; 4]) >> down.without(enemies).leading_zeros(self) & own;
        (own.with([0; 4]) - anchor) & down & enemies
    }
}
