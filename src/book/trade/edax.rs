//! The book format of Edax 4, which Egaroucid writes too. docs/formats.md has the layout.
//!
//! Like ours it keeps each position's best move out of the book. It also lists the moves that stay
//! in it, as links, and has a position for each pass.

use std::io::{self, BufRead, Write};
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::{after_pass, discs, expect_end, horizon, leaf, take};
use crate::board::{Board, Square, SquareSet};
use crate::book::backing::Layer;
use crate::book::entry::{Entry, Leaf, Source, after};
use crate::book::record::board_of;
use crate::eval::Score;
use crate::formats::Date;
use crate::search::Horizon;
use crate::storage::{FileProblem, field};

const PROGRAM: &str = "Edax";
const VERSION: u8 = 4;
const RELEASE: u8 = 4;
const HEADER_BYTES: usize = 42;
/// The bytes of a position before its links and its leaf.
const FIXED_BYTES: usize = 40;
const PASS: u8 = 64;
const NO_MOVE: Link = Link { discs: -127, square: 65 };
/// Edax marks a move that is not yet scored by 127 of either sign, and Egaroucid by 126.
const LEAST_MARK: u8 = 126;
const GREATEST_LEVEL: u32 = 60;
/// The discs by which Edax expects a midgame score and a selective endgame score to be off.
const ERRORS: [u32; 2] = [2, 1];
/// Edax drops a position that has an empty square here.
const CENTRE: SquareSet = SquareSet(0x0000_0018_1800_0000);

#[derive(Clone, Copy)]
struct Link {
    discs: i8,
    square: u8,
}

impl Link {
    fn is_possible(self, board: Board) -> bool {
        let has_score = discs(self.discs).is_some() || self.discs.unsigned_abs() >= LEAST_MARK;
        match Square::new(self.square.into()) {
            Some(square) => board.moves().contains(square) && has_score,
            None => {
                self.square == NO_MOVE.square || self.square == PASS && board.moves().is_empty()
            }
        }
    }
}

/// The most empty squares that Edax solves exactly at a level.
fn solved_empties(level: u32) -> u32 {
    match level {
        ..=10 => 2 * level,
        11..=18 => 21,
        19..=24 => 24,
        25..=29 => 27,
        30..=35 => 30,
        36..GREATEST_LEVEL => level - 6,
        _ => 64,
    }
}

/// A level that claims no more and no less than the search did.
fn level_of(horizon: Horizon, empties: u32) -> u32 {
    let solving = (1..GREATEST_LEVEL)
        .find(|&level| solved_empties(level) >= empties)
        .unwrap_or(GREATEST_LEVEL);
    if let Horizon::Plies(plies) = horizon { plies.min(solving - 1) } else { solving }
}

pub fn read(mut file: impl BufRead) -> Result<Vec<Entry>, FileProblem> {
    let header: [u8; HEADER_BYTES] = take(&mut file, PROGRAM)?;
    FileProblem::unless(
        header[8] == VERSION,
        format_args!("it is of Edax {}, and only Edax 4 is read", header[8]),
    )?;
    let (mut entries, mut passes, mut moves) = (Vec::new(), Vec::new(), Vec::new());
    // Each link that scores more than its position's leaf, with the place of that entry.
    let mut rivals: Vec<(u32, Leaf)> = Vec::new();
    for number in 1..=u32::from_le_bytes(field(&header, 38)) {
        let fixed: [u8; FIXED_BYTES] = take(&mut file, PROGRAM)?;
        let (board, link_count, level) = (board_of(&fixed), fixed[38], u32::from(fixed[39]));
        moves.clear();
        for _ in 0..=link_count {
            let [discs, square] = take(&mut file, PROGRAM)?;
            moves.push(Link { discs: discs.cast_signed(), square });
        }
        FileProblem::unless(
            (board.mover & board.opponent).is_empty()
                && level <= GREATEST_LEVEL
                && moves.iter().all(|link| link.is_possible(board)),
            format_args!("position {number} of this Edax book is impossible"),
        )?;
        let value = discs(i16::from_le_bytes(field(&fixed, 32)));
        let horizon = horizon(board, level, solved_empties(level));
        if board.moves().is_empty() {
            let pass = moves.iter().find(|link| link.square == PASS);
            let score =
                pass.and_then(|link| discs(link.discs)).or(value).filter(|_| !board.is_over());
            passes.extend(score.map(|discs| after_pass(board, discs, horizon, Source::Edax)));
            continue;
        }
        let turn = board.symmetry_to_canonical();
        let scored = |link: &Link, most: Option<i8>| {
            let (square, discs) = (Square::new(link.square.into())?, discs(link.discs)?);
            Some(leaf(turn.square(square), most.map_or(discs, |most| discs.min(most))))
        };
        let leaf = moves.pop().and_then(|link| scored(&link, value));
        let links = moves.iter().filter_map(|link| scored(link, None));
        let better = links.filter(|link| Some(link.score) > leaf.map(|leaf| leaf.score));
        rivals.extend(better.map(|link| (entries.len() as u32, link)));
        let entry = Entry::new(turn.board(board), leaf, horizon, Source::Edax);
        entries.push(Entry { stated: value, ..entry });
    }
    expect_end(&mut file, PROGRAM)?;

    let mut known: FxHashSet<Board> = entries.iter().map(|entry| entry.board).collect();
    entries.extend(passes.into_iter().filter(|entry| known.insert(entry.board)));
    // A link can lead out of our book too: to the end of the game, or to a pruned position.
    for (place, link) in rivals {
        let entry = &mut entries[place as usize];
        if Some(link.score) > entry.leaf.map(|leaf| leaf.score)
            && !known.contains(&after(entry.board, link.square).0)
        {
            entry.leaf = Some(link);
        }
    }
    Ok(entries)
}

/// Writes sorted entries, and returns the count of those that Edax can take.
pub fn write(
    entries: &[Entry],
    best_move: &mut dyn FnMut(Board) -> Square,
    out: &mut impl Write,
) -> io::Result<usize> {
    let fits = |Entry { board, value, .. }: &&Entry| {
        let is_usual = (board.empties() & CENTRE).is_empty() && !board.moves().is_empty();
        is_usual && value.is_some() && *board == board.canonical()
    };
    let follows_pass = |entry: &Entry| entry.board.passed().moves().is_empty();
    let level_of = |entry: &Entry| level_of(entry.horizon(), entry.board.empties().len());
    let written = entries.iter().filter(fits);
    let (count, passes) =
        (written.clone().count(), written.clone().filter(|entry| follows_pass(entry)).count());
    let least_empties = written.clone().next().map_or(60, |entry| entry.board.empties().len());
    let level = written.clone().next_back().map_or(1, level_of);
    out.write_all(&header(level, least_empties, count + passes))?;

    let mut later = Layer::default();
    for layer in
        entries.chunk_by(|one, other| one.board.empties().len() == other.board.empties().len())
    {
        for entry in layer.iter().filter(fits) {
            let value = entry.score().map_or(0, whole_discs);
            let moves = moves_of(entry, value, &later, best_move);
            write_position(out, entry.board, level_of(entry), value, &moves)?;
            if follows_pass(entry) {
                let moves = [Link { discs: -value, square: PASS }, NO_MOVE];
                write_position(
                    out,
                    entry.board.passed().canonical(),
                    level_of(entry),
                    -value,
                    &moves,
                )?;
            }
        }
        later = layer
            .iter()
            .filter(fits)
            .filter_map(|entry| Some((entry.board, entry.value?)))
            .collect();
    }
    Ok(count)
}

fn whole_discs(score: Score) -> i8 {
    score.discs().round() as i8
}

/// The links, and then the leaf.
fn moves_of(
    entry: &Entry,
    value: i8,
    later: &Layer,
    best_move: &mut dyn FnMut(Board) -> Square,
) -> Vec<Link> {
    let link = |square: Square, discs| Link { discs, square: square.index() as u8 };
    let (mut moves, mut exits) = (Vec::new(), SquareSet::EMPTY);
    for square in entry.board.moves() {
        let (next, sign) = after(entry.board, square);
        match later.get(&next) {
            Some(value) => moves.push(link(square, whole_discs(value.times(sign).at(Score::ZERO)))),
            None => exits = exits | SquareSet::of(square),
        }
    }
    moves.sort_by_key(|link| -link.discs);
    // Edax needs a leaf wherever a move leaves the book. Where ours is stale, the worst link serves.
    match entry.leaf.filter(|leaf| exits.contains(leaf.square)) {
        Some(leaf) => moves.push(link(leaf.square, whole_discs(leaf.score()))),
        None if exits.is_empty() => moves.push(NO_MOVE),
        None if moves.is_empty() => moves.push(link(best_move(entry.board), value)),
        None => {}
    }
    moves
}

fn write_position(
    out: &mut impl Write,
    board: Board,
    level: u32,
    value: i8,
    moves: &[Link],
) -> io::Result<()> {
    out.write_all([board.mover.0, board.opponent.0].map(u64::to_le_bytes).as_flattened())?;
    // Edax works out the counts of won, drawn, lost and all lines, and the score's bounds.
    out.write_all(&[0; 16])?;
    out.write_all([i16::from(value).to_le_bytes(); 3].as_flattened())?;
    out.write_all(&[moves.len() as u8 - 1, level as u8])?;
    moves.iter().try_for_each(|link| out.write_all(&[link.discs.cast_unsigned(), link.square]))
}

fn header(level: u32, least_empties: u32, positions: usize) -> Vec<u8> {
    let today = Date::parse(&humantime::format_rfc3339(SystemTime::now()).to_string());
    let [year, month, day] = today.map_or([0; 3], |date| [date.year, date.month, date.day]);
    let settings = [level, least_empties, ERRORS[0], ERRORS[1], 0, positions as u32];
    [
        &b"XADEKOOB"[..],
        &[VERSION, RELEASE],
        &year.to_le_bytes(),
        &[month as u8, day as u8, 0, 0, 0, 0],
        settings.map(u32::to_le_bytes).as_flattened(),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_never_passes_for_a_proof_nor_a_proof_for_an_estimate() {
        for empties in 1..=60 {
            assert!(solved_empties(level_of(Horizon::Exact, empties)) >= empties);
            for plies in 1..empties {
                assert!(solved_empties(level_of(Horizon::Plies(plies), empties)) < empties);
            }
        }
    }
}
