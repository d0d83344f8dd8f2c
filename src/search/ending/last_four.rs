//! The last four empty squares, tried directly, without generating moves.

use super::{Solver, stability_cutoff};
use crate::board::kernel::{Kernel, last_flip_count};
use crate::board::{Board, Square, SquareSet};

/// Below every score: no move has been found.
const NO_MOVE: i32 = -65;

/// Defines a search of the listed empty squares, in order, from the search of one fewer.
macro_rules! search_of_few {
    ($name:ident, $child:ident, $count:literal, [$($square:ident => $rest:tt),+]) => {
        #[inline(always)]
        fn $name(&mut self, mut board: Board, mut alpha: i32, squares: [Square; $count]) -> i32 {
            let [$($square),+] = squares;
            let mut sign = 1;
            loop {
                self.nodes += 1;
                let mut best = NO_MOVE;
                $(
                    if touches(board.opponent, $square) {
                        let flips = self.kernel.flips(board, $square);
                        if !flips.is_empty() {
                            let child = board.with_flips($square, flips);
                            best = best.max(-self.$child(child, -alpha - 1, $rest));
                            if best > alpha {
                                return sign * best;
                            }
                        }
                    }
                )+
                if best != NO_MOVE {
                    return sign * best;
                }
                if sign < 0 {
                    return -board.final_score();
                }
                (board, alpha, sign) = (board.passed(), -alpha - 1, -1);
            }
        }
    };
}

static NEIGHBOURS: [SquareSet; 64] = {
    let mut all = [SquareSet::EMPTY; 64];
    let mut index = 0;
    while index < 64 {
        all[index] = SquareSet(1 << index).neighbours();
        index += 1;
    }
    all
};

#[inline(always)]
fn touches(discs: SquareSet, square: Square) -> bool {
    !(discs & NEIGHBOURS[square.index()]).is_empty()
}

impl<K: Kernel> Solver<'_, K> {
    /// Exactly four empty squares. Those in `odd` quadrants go first.
    #[inline(always)]
    pub(super) fn four(&mut self, board: Board, alpha: i32, odd: SquareSet) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                if let Some(ceiling) = stability_cutoff(board, alpha) {
                    self.nodes += 1;
                    return ceiling;
                }
                let (mut first, mut second) = (board.empties() & odd, board.empties() & !odd);
                let mut squares = [Square::A1; 4];
                for square in &mut squares {
                    let source = if first.is_empty() { second } else { first };
                    *square = { source }.take_first();
                    (first, second) =
                        (first & !SquareSet::of(*square), second & !SquareSet::of(*square));
                }
                self.four_in_order(board, alpha, squares)
            },
        )
    }

    // A move on `c` or `d` leaves the other alone in its quadrant, if the two shared one.
    search_of_few!(four_in_order, three, 4, [
        a => [b, c, d], b => [a, c, d], c => [d, a, b], d => [c, a, b]
    ]);
    search_of_few!(three, two, 3, [a => [b, c], b => [a, c], c => [a, b]]);
    search_of_few!(two, one, 2, [a => [b], b => [a]]);

    #[inline(always)]
    fn one(&mut self, board: Board, alpha: i32, [square]: [Square; 1]) -> i32 {
        self.nodes += 1;
        // The score if the mover got the square and nothing were flipped.
        let unflipped = 2 * board.mover.len() as i32 - 62;
        let gained = last_flip_count(board.mover, square);
        if gained > 0 {
            return unflipped + 2 * gained;
        }
        let if_over = if unflipped > 0 { unflipped } else { unflipped - 2 };
        if if_over <= alpha {
            return if_over;
        }
        match last_flip_count(board.opponent, square) {
            0 => if_over,
            lost => unflipped - 2 - 2 * lost,
        }
    }
}
