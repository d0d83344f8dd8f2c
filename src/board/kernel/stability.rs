//! A lower bound on the discs that can never be flipped.

use std::sync::LazyLock;

use super::last_move::column_byte;
use crate::board::{Board, SquareSet};

pub const INNER: u64 = 0x007e_7e7e_7e7e_7e00;
/// How many squares stability spreads inward. Going on until it stops costs more than it finds.
pub const ROUNDS: usize = 3;

/// All but the first 1, 2 and 4 columns, and the same from the right.
pub const LEFT_OUT: [u64; 3] =
    [0xfefe_fefe_fefe_fefe, 0xfcfc_fcfc_fcfc_fcfc, 0xf0f0_f0f0_f0f0_f0f0];
pub const RIGHT_OUT: [u64; 3] =
    [0x7f7f_7f7f_7f7f_7f7f, 0x3f3f_3f3f_3f3f_3f3f, 0x0f0f_0f0f_0f0f_0f0f];

/// The first column, with bit `i` of the index in row `i`.
static AS_COLUMN: [u64; 256] = {
    let mut columns = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        columns[byte] = columns[byte >> 1] << 8 | byte as u64 & 1;
        byte += 1;
    }
    columns
};

/// For an edge with `own << 8 | other`, the own discs that no sequence of moves can flip.
static STABLE_ON_EDGE: LazyLock<Box<[u8; 1 << 16]>> = LazyLock::new(|| {
    let mut table = Box::new([0; 1 << 16]);
    // Every move adds to the occupied squares, so descending order has the successors ready.
    for occupied in (0..=255_u8).rev() {
        for own in (0..=occupied).filter(|own| own & !occupied == 0) {
            let edge = Board::from_bits(own.into(), (occupied ^ own).into());
            let mut stable = own;
            for square in SquareSet((!occupied).into()) {
                // Either side may get to play here, by flipping in another direction.
                for next in [edge.played(square).passed(), edge.passed().played(square)] {
                    stable &= table[(next.mover.0 << 8 | next.opponent.0) as usize];
                }
            }
            table[usize::from(own) << 8 | usize::from(occupied ^ own)] = stable;
        }
    }
    table
});

/// Some of the mover's discs that are certain to stay the mover's.
#[inline(always)]
pub fn stable_discs(board: Board) -> SquareSet {
    let occupied = !board.empties().0;
    let [across, down, falling, rising] = full_lines(occupied);
    let inner = board.mover.0 & INNER;
    let mut stable = stable_on_edges(edges(board));
    // A disc is safe along a line that is full or that has a stable friend beside it.
    for _ in 0..ROUNDS {
        stable |= inner
            & (across | stable << 1 | stable >> 1)
            & (down | stable << 8 | stable >> 8)
            & (falling | stable << 9 | stable >> 9)
            & (rising | stable << 7 | stable >> 7);
    }
    SquareSet(stable)
}

/// The first and the last row, then the first and the last column, each as `own << 8 | other`.
#[inline(always)]
fn edges(board: Board) -> [u16; 4] {
    let (own, other) = (board.mover.0, board.opponent.0);
    let row = |row: usize| u16::from_be_bytes([own.to_le_bytes()[row], other.to_le_bytes()[row]]);
    let column =
        |column| u16::from_be_bytes([column_byte(own, column), column_byte(other, column)]);
    [row(0), row(7), column(0), column(7)]
}

/// The own discs that are stable on these [`edges`].
#[inline(always)]
pub fn stable_on_edges([top, bottom, left, right]: [u16; 4]) -> u64 {
    let table = &**STABLE_ON_EDGE;
    let row = |edge: u16| u64::from(table[usize::from(edge)]);
    let column = |edge: u16| AS_COLUMN[usize::from(table[usize::from(edge)])];
    row(top) | row(bottom) << 56 | column(left) | column(right) << 7
}

/// The squares whose row, column, falling diagonal and rising diagonal are full.
#[inline(always)]
fn full_lines(occupied: u64) -> [u64; 4] {
    let (mut across, mut down) = (occupied, occupied);
    let (mut falling_gaps, mut rising_gaps) = (!occupied, !occupied);
    for round in 0..3 {
        let reach = 1 << round;
        across &= across >> reach;
        down &= down.rotate_left(8 * reach);
        falling_gaps |= falling_gaps << (9 * reach) & LEFT_OUT[round]
            | falling_gaps >> (9 * reach) & RIGHT_OUT[round];
        rising_gaps |= rising_gaps << (7 * reach) & RIGHT_OUT[round]
            | rising_gaps >> (7 * reach) & LEFT_OUT[round];
    }
    [(across & 0x0101_0101_0101_0101) * 0xff, down, !falling_gaps, !rising_gaps]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Symmetry, sample};

    /// The mover's discs that survive every order of moves by either side.
    fn never_flipped(board: Board) -> SquareSet {
        let own = board.moves().into_iter().map(|square| board.played(square).passed());
        let other = board.passed().moves().into_iter().map(|square| board.passed().played(square));
        own.chain(other).fold(board.mover, |kept, next| kept & never_flipped(next))
    }

    #[test]
    fn stable_discs_are_never_flipped_and_most_are_found() {
        let mut rng = fastrand::Rng::with_seed(2);
        let (mut found, mut existing) = (0, 0);
        for _ in 0..500 {
            let board = sample::played_board(&mut rng, 5);
            let (stable, truth) = (stable_discs(board), never_flipped(board));
            assert_eq!(stable & truth, stable, "{board:?}");
            for symmetry in Symmetry::ALL {
                assert_eq!(stable_discs(symmetry.board(board)), symmetry.set(stable));
            }
            found += stable.len();
            existing += truth.len();
        }
        assert!(found * 2 > existing, "{found} of {existing}");
    }

    #[test]
    fn on_a_full_board_every_disc_is_stable() {
        let board = sample::scattered_board(&mut fastrand::Rng::with_seed(3), 0);
        assert_eq!(stable_discs(board), board.mover);
    }
}
