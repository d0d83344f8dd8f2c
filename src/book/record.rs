//! An entry as a file holds it. docs/formats.md has the layouts.

use super::entry::{Entry, Leaf, Source, Value};
use crate::board::{Board, Square};
use crate::eval::Score;
use crate::search::Horizon;
use crate::storage::{FileProblem, field};

pub const RECORD_BYTES: usize = 36;
pub type Record = [u8; RECORD_BYTES];

/// The checksum covers this many first bytes.
pub const CHECKED_BYTES: usize = 32;
const VERSION_1_BYTES: usize = 24;
const NO_LEAF: u8 = 64;
const NOT_STATED: i8 = i8::MAX;
const NO_VALUE: Value = Value { least: i16::MIN, most: i16::MIN };

pub fn board_of(bytes: &[u8]) -> Board {
    Board::from_bits(u64::from_le_bytes(field(bytes, 0)), u64::from_le_bytes(field(bytes, 8)))
}

/// It starts from the record's place in the file, so that one which has moved fails too.
fn checksum(record: &Record, place: usize) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(place as u32);
    hasher.update(&record[..CHECKED_BYTES]);
    hasher.finalize().to_le_bytes()
}

pub fn check(record: &Record, place: usize) -> Result<(), FileProblem> {
    FileProblem::unless(
        checksum(record, place) == record[CHECKED_BYTES..],
        format_args!("it is damaged: the checksum of position {} differs", place + 1),
    )
}

pub fn encode(entry: &Entry, place: usize) -> Record {
    let (square, score) =
        entry.leaf.map_or((NO_LEAF, 0), |leaf| (leaf.square.index() as u8, leaf.score));
    let Value { least, most } = entry.value.unwrap_or(NO_VALUE);
    let stated = entry.stated.unwrap_or(NOT_STATED).cast_unsigned();
    let mut record = [0; RECORD_BYTES];
    record[..8].copy_from_slice(&entry.board.mover.0.to_le_bytes());
    record[8..16].copy_from_slice(&entry.board.opponent.0.to_le_bytes());
    record[16..18].copy_from_slice(&score.to_le_bytes());
    record[18..20].copy_from_slice(&[square, entry.depth]);
    record[20..24].copy_from_slice(&entry.games.to_le_bytes());
    record[24..28].copy_from_slice([least, most].map(i16::to_le_bytes).as_flattened());
    record[28..31].copy_from_slice(&[stated, entry.source as u8, entry.counts.into()]);
    let checksum = checksum(&record, place);
    record[CHECKED_BYTES..].copy_from_slice(&checksum);
    record
}

pub fn decode(record: &Record, place: usize) -> Result<Entry, FileProblem> {
    check(record, place)?;
    let [least, most] = [24, 26].map(|at| i16::from_le_bytes(field(record, at)));
    let value = Some(Value { least, most }).filter(|&value| value != NO_VALUE);
    let stated = Some(record[28].cast_signed()).filter(|&discs| discs != NOT_STATED);
    let is_possible = value.is_none_or(|value| -i16::MAX <= value.least && value.least <= most)
        && stated.is_none_or(|discs| discs.unsigned_abs() <= 64);
    let source = Source::ALL.get(usize::from(record[29])).filter(|_| is_possible);
    let source = *source.ok_or_else(|| impossible(place))?;
    Ok(Entry { value, stated, source, counts: record[30] != 0, ..first_fields(record, place)? })
}

/// Version 1 has only the first fields of each record.
pub fn decode_version_1(body: &[u8]) -> Result<Vec<Entry>, FileProblem> {
    let (records, rest) = body.as_chunks::<VERSION_1_BYTES>();
    FileProblem::unless(rest.is_empty(), "it ends in the middle of a position")?;
    let mut entries = Vec::with_capacity(records.len());
    for (place, record) in records.iter().enumerate() {
        let entry = first_fields(record, place)?;
        // Only learning searched over the embedded book, and it counted its games.
        let source = if entry.games > 0 { Source::OverEmbedded } else { Source::Own };
        entries.push(Entry { source, ..entry });
    }
    Ok(entries)
}

fn first_fields(bytes: &[u8], place: usize) -> Result<Entry, FileProblem> {
    let (board, score) = (board_of(bytes), i16::from_le_bytes(field(bytes, 16)));
    let leaf = Square::new(bytes[18].into()).map(|square| Leaf { square, score });
    let is_possible = (board.mover & board.opponent).is_empty()
        && leaf.is_none_or(|leaf| {
            leaf.score().abs() <= Score::WIPE_OUT && board.moves().contains(leaf.square)
        });
    let (depth, games) = (bytes[19], u32::from_le_bytes(field(bytes, 20)));
    let entry = Entry { depth, games, ..Entry::new(board, leaf, Horizon::Exact, Source::Own) };
    is_possible.then_some(entry).ok_or_else(|| impossible(place))
}

fn impossible(place: usize) -> FileProblem {
    FileProblem::Damaged(format!("position {} is impossible", place + 1))
}
