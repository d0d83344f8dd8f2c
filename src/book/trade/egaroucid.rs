//! Egaroucid's book format `.egbk3`. docs/formats.md has the layout.
//!
//! It numbers the squares from h8, which turns each board by a half and so changes nothing.

use std::io::BufRead;

use rustc_hash::FxHashSet;

use super::{after_pass, discs, expect_end, horizon, leaf, take};
use crate::board::{Board, Square};
use crate::book::entry::{Entry, Source};
use crate::book::record::board_of;
use crate::search::Horizon;
use crate::storage::{FileProblem, field};

const PROGRAM: &str = "Egaroucid";
const VERSION: u8 = 3;
const HEADER_BYTES: usize = 14;
const POSITION_BYTES: usize = 25;

pub fn refusal(version: u8) -> String {
    format!(
        "it is an Egaroucid book of format {version}, and only format 3 is read; \
         have Egaroucid save it as .egbk3"
    )
}

/// A level that is unknown, or that marks a score which a person entered, claims one ply.
fn horizon_of(board: Board, level: u8) -> Horizon {
    let level = if (1..=60).contains(&level) { u32::from(level) } else { 1 };
    // Some levels solve a few squares more than this.
    let solved_empties = match level {
        ..=10 => 2 * level,
        11..=19 => 21,
        20..=22 => 24,
        23..=28 => 26,
        29..=59 => 30.max(level - 12),
        _ => 64,
    };
    horizon(board, level, solved_empties)
}

pub fn read(mut file: impl BufRead) -> Result<Vec<Entry>, FileProblem> {
    let header: [u8; HEADER_BYTES] = take(&mut file, PROGRAM)?;
    FileProblem::unless(header[9] == VERSION, refusal(header[9]))?;
    let (mut entries, mut passes) = (Vec::new(), Vec::new());
    for number in 1..=u32::from_le_bytes(field(&header, 10)) {
        let bytes: [u8; POSITION_BYTES] = take(&mut file, PROGRAM)?;
        let (board, stated) = (board_of(&bytes), discs(bytes[16].cast_signed()));
        FileProblem::unless(
            (board.mover & board.opponent).is_empty(),
            format_args!("position {number} of this Egaroucid book is impossible"),
        )?;
        let mut horizon = horizon_of(board, bytes[17]);
        if board.moves().is_empty() {
            let stated = stated.filter(|_| !board.is_over());
            passes.extend(stated.map(|discs| after_pass(board, discs, horizon, Source::Egaroucid)));
            continue;
        }
        // Egaroucid checks a leaf only when it uses it, so an illegal one is no damage.
        let square = Square::new(bytes[23].into()).filter(|&square| board.moves().contains(square));
        let turn = board.symmetry_to_canonical();
        let leaf = square.zip(discs(bytes[22].cast_signed())).map(|(square, discs)| {
            horizon = horizon.min(horizon_of(board, bytes[24]));
            leaf(turn.square(square), stated.map_or(discs, |most| discs.min(most)))
        });
        let entry = Entry::new(turn.board(board), leaf, horizon, Source::Egaroucid);
        entries.push(Entry { stated, ..entry });
    }
    expect_end(&mut file, PROGRAM)?;
    let mut missing: FxHashSet<Board> = passes.iter().map(|entry| entry.board).collect();
    entries.iter().for_each(|entry| _ = missing.remove(&entry.board));
    entries.extend(passes.into_iter().filter(|entry| missing.contains(&entry.board)));
    Ok(entries)
}
