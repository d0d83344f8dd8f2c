//! A lower bound on the discs that can never be flipped.

use std::sync::LazyLock;

use super::kernel::column_byte;
use super::{Board, SquareSet};

const INNER: u64 = 0x007e_7e7e_7e7e_7e00;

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
    let mut stable = stable_on_edges(board) | (inner & across & down & falling & rising);
    // A disc is safe along a line that is full or that has a stable friend beside it.
    loop {
        let grown = stable
            | inner
                & (across | stable << 1 | stable >> 1)
                & (down | stable << 8 | stable >> 8)
                & (falling | stable << 9 | stable >> 9)
                & (rising | stable << 7 | stable >> 7);
        if grown == stable {
            return SquareSet(stable);
        }
        stable = grown;
    }
}

#[inline(always)]
fn stable_on_edges(board: Board) -> u64 {
    let table = &**STABLE_ON_EDGE;
    let (own, other) = (board.mover.0, board.opponent.0);
    let edge = |own: u8, other: u8| u64::from(table[usize::from(own) << 8 | usize::from(other)]);
    let mut stable = 0;
    for line in [0, 7] {
        let in_row = edge((own >> (8 * line)) as u8, (other >> (8 * line)) as u8);
        let in_column = edge(column_byte(own, line), column_byte(other, line));
        // The product has bit i in row 7 - i, so swapping the bytes puts it in row i.
        let spread = in_column.wrapping_mul(0x8040_2010_0804_0201) & 0x8080_8080_8080_8080;
        stable |= in_row << (8 * line) | spread.swap_bytes() >> (7 - line);
    }
    stable
}

/// The squares whose row, column, falling diagonal and rising diagonal are full.
#[inline(always)]
fn full_lines(occupied: u64) -> [u64; 4] {
    const LEFT_OUT: [u64; 3] =
        [0xfefe_fefe_fefe_fefe, 0xfcfc_fcfc_fcfc_fcfc, 0xf0f0_f0f0_f0f0_f0f0];
    const RIGHT_OUT: [u64; 3] =
        [0x7f7f_7f7f_7f7f_7f7f, 0x3f3f_3f3f_3f3f_3f3f, 0x0f0f_0f0f_0f0f_0f0f];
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
    use crate::board::sample;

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
