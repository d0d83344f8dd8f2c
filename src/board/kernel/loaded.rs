//! A board that stays in a kernel's registers from one move to the next, for the solver.

use super::Kernel;
use super::last_move::last_flip_count;
use super::stability::stable_discs;
use crate::board::{Board, Square, SquareSet};

/// A board that comes from [`Kernel::load`].
pub trait LoadedBoard: Copy {
    /// A square, in the form in which its tables are quickest to reach.
    type SquareRef: Copy + PartialEq;

    fn square_ref(square: Square) -> Self::SquareRef;

    fn board(self) -> Board;

    fn passed(self) -> Self;

    fn moves(self) -> SquareSet;

    /// The board after a move that is known to be legal.
    fn played(self, square_ref: Self::SquareRef) -> Self;

    /// The board after a move on an empty square, if it is legal.
    fn played_if_legal(self, square_ref: Self::SquareRef) -> Option<Self>;

    /// How many discs the mover flips on the only empty square.
    fn last_flip_count(self, square_ref: Self::SquareRef) -> i32;

    /// Some of the mover's discs that are certain to stay the mover's. Every kernel finds the same.
    fn stable_discs(self) -> SquareSet;
}

/// This serves a kernel that has no better place for a board than two integers.
#[derive(Clone, Copy)]
pub struct PlainBoard<K> {
    pub kernel: K,
    pub board: Board,
}

pub static NEIGHBOURS: [SquareSet; 64] = {
    let mut all = [SquareSet::EMPTY; 64];
    let mut index = 0;
    while index < 64 {
        all[index] = SquareSet(1 << index).neighbours();
        index += 1;
    }
    all
};

impl<K: Kernel> LoadedBoard for PlainBoard<K> {
    type SquareRef = Square;

    #[inline(always)]
    fn square_ref(square: Square) -> Square {
        square
    }

    #[inline(always)]
    fn board(self) -> Board {
        self.board
    }

    #[inline(always)]
    fn passed(self) -> Self {
        Self { board: self.board.passed(), ..self }
    }

    #[inline(always)]
    fn moves(self) -> SquareSet {
        self.kernel.moves(self.board)
    }

    #[inline(always)]
    fn played(self, square: Square) -> Self {
        Self { board: self.kernel.play(self.board, square), ..self }
    }

    #[inline(always)]
    fn played_if_legal(self, square: Square) -> Option<Self> {
        if (self.board.opponent & NEIGHBOURS[square.index()]).is_empty() {
            return None;
        }
        let flips = self.kernel.flips(self.board, square);
        (!flips.is_empty()).then_some(Self { board: self.board.with_flips(square, flips), ..self })
    }

    #[inline(always)]
    fn last_flip_count(self, square: Square) -> i32 {
        last_flip_count(self.board.mover, square)
    }

    #[inline(always)]
    fn stable_discs(self) -> SquareSet {
        stable_discs(self.board)
    }
}
