//! All moves of a board at once, for the solver.

use super::{Kernel, LoadedBoard};
use crate::board::{Board, SquareSet};

/// The most moves that a list holds. A board with as many empty squares cannot have more.
pub const MOST_CHILDREN: usize = 16;

/// The boards after each move, in the order of the moves' squares, with the replies on them. It
/// is laid out so that a loop over its places becomes vector code.
pub struct Children {
    pub(super) movers: [u64; MOST_CHILDREN],
    pub(super) opponents: [u64; MOST_CHILDREN],
    pub(super) replies: [u64; MOST_CHILDREN],
}

impl Children {
    /// Any filler will do, but WebAssembly is slow to write zeros.
    #[inline(always)]
    pub fn filled_with(SquareSet(filler): SquareSet) -> Self {
        Self { movers: [filler; _], opponents: [filler; _], replies: [filler; _] }
    }

    #[inline(always)]
    pub fn board(&self, place: usize) -> Board {
        Board::from_bits(self.movers[place % MOST_CHILDREN], self.opponents[place % MOST_CHILDREN])
    }

    #[inline(always)]
    pub fn replies(&self, place: usize) -> SquareSet {
        SquareSet(self.replies[place % MOST_CHILDREN])
    }

    /// [`Kernel::list_children`], move by move.
    #[inline(always)]
    pub(super) fn list_in_turn<K: Kernel>(
        &mut self,
        kernel: K,
        (board, moves): (Board, SquareSet),
        mut on_child: impl FnMut(usize, Board, SquareSet),
    ) {
        // Making the moves in a loop of their own lets the processor overlap more of them.
        let loaded = kernel.load(board);
        for (place, square) in moves.into_iter().enumerate() {
            let child = loaded.played(K::Loaded::square_ref(square)).board();
            self.movers[place % MOST_CHILDREN] = child.mover.0;
            self.opponents[place % MOST_CHILDREN] = child.opponent.0;
        }
        for place in 0..MOST_CHILDREN.min(moves.len() as usize) {
            self.replies[place] = kernel.moves(self.board(place)).0;
            on_child(place, self.board(place), self.replies(place));
        }
    }
}
