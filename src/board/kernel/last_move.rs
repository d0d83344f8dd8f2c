//! Counts the flips of the game's last move by table, without making it.

use super::rays::RAYS;
use crate::board::{Square, SquareSet};

/// The flips in one line, by the place of the move and the line's own discs. Every other square
/// counts as an enemy; on a short diagonal that is harmless, as no own disc lies beyond.
pub static FLIPS_IN_LINE: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, own) = (entry / 256, entry as u32 % 256);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        let upward = if above == 0 { 0 } else { above.trailing_zeros() };
        let downward = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        table[place][own as usize] = (upward + downward) as u8;
        entry += 1;
    }
    table
};

static DIAGONALS: [[u64; 2]; 64] = {
    let mut table = [[0; 2]; 64];
    let mut index = 0;
    while index < 64 {
        let rays = &RAYS[index];
        table[index] = [rays.up[2] | rays.down[2], rays.up[3] | rays.down[3]];
        index += 1;
    }
    table
};

/// One column of a bitboard, with row `i` in bit `i`.
#[inline(always)]
pub const fn column_byte(bits: u64, column: usize) -> u8 {
    ((bits >> column & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// How many discs the side with `own` flips on `square`, the only empty one.
#[inline(always)]
pub fn last_flip_count(own: SquareSet, square: Square) -> i32 {
    let (column, row) = (square.column(), square.row());
    let [falling, rising] = DIAGONALS[square.index()];
    // A diagonal has one square in each column, so adding its rows gathers it in one byte.
    let gather =
        |diagonal: u64| ((own.0 & diagonal).wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize;
    let by_column = &FLIPS_IN_LINE[column];
    i32::from(by_column[usize::from((own.0 >> (8 * row)) as u8)])
        + i32::from(by_column[gather(falling)])
        + i32::from(by_column[gather(rising)])
        + i32::from(FLIPS_IN_LINE[row][usize::from(column_byte(own.0, column))])
}
