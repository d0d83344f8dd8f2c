//! Reading a book of ours. docs/formats.md has the layout.

use std::io;
use std::path::Path;

use super::{Book, Entry};
use crate::board::{Board, Square};
use crate::eval::Score;
use crate::search::Horizon;
use crate::storage::{Envelope, FileError, FileProblem, field};

pub(super) const ENVELOPE: Envelope = Envelope { magic: b"MONTBOOK", version: 1, kind: "book" };
const ENTRY_BYTES: usize = 24;
pub(super) const EXACT: u8 = 255;
/// The first bytes of a book in Edax's format.
pub(super) const EDAX_MAGIC: &[u8] = b"XADEKOOB";

impl Book {
    pub fn embedded() -> Self {
        Self::decode(include_bytes!("openings.bin")).expect("the embedded book is sound")
    }

    /// A file that does not exist yet is an empty book.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let book = match std::fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            other => other.map_err(Into::into).and_then(|bytes| Self::decode(&bytes)),
        };
        book.map_err(|problem| problem.during("read the book", path))
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, FileProblem> {
        FileProblem::unless(
            !bytes.starts_with(EDAX_MAGIC),
            "it is in Edax's format; merge it into a Montano book first",
        )?;
        Self::from_body(ENVELOPE.open(bytes)?.1)
    }

    fn from_body(body: &[u8]) -> Result<Self, FileProblem> {
        FileProblem::unless(
            body.len().is_multiple_of(ENTRY_BYTES),
            "it ends in the middle of a position",
        )?;
        let mut entries = Vec::with_capacity(body.len() / ENTRY_BYTES);
        for (number, bytes) in body.chunks_exact(ENTRY_BYTES).enumerate() {
            let board = Board::from_bits(
                u64::from_le_bytes(field(bytes, 0)),
                u64::from_le_bytes(field(bytes, 8)),
            );
            let score = Score(i16::from_le_bytes(field(bytes, 16)).into());
            let leaf = Square::new(bytes[18].into());
            let sound = (board.mover & board.opponent).is_empty()
                && score.abs() <= Score::WIPE_OUT
                && leaf.is_none_or(|square| board.moves().contains(square));
            FileProblem::unless(sound, format_args!("position {} is impossible", number + 1))?;
            let horizon =
                if bytes[19] == EXACT { Horizon::Exact } else { Horizon::Plies(bytes[19].into()) };
            let (leaf, games) =
                (leaf.map(|square| (square, score)), u32::from_le_bytes(field(bytes, 20)));
            entries.push((board, Entry { leaf, horizon, games }));
        }
        Ok(Self { entries: entries.into_iter().collect() })
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::board::sample;
    use crate::book::Tree;

    const VERSION_1: &[u8] = b"MONTBOOK\x01\0\0\0\0\0\0\x10\x08\0\0\0\0\0\0\x08\x10\0\0\0\x9c\xff\x25\x0c\x03\0\0\0\xb6\x25\x50\xd6";

    #[test]
    fn a_version_1_file_opens_and_is_written_back_unchanged() {
        let book = Book::decode(VERSION_1).unwrap();
        let entry = Entry {
            leaf: Some(("f5".parse().unwrap(), Score(-100))),
            horizon: Horizon::Plies(12),
            games: 3,
        };
        assert_eq!(book.entries[&Board::START], entry);
        assert_eq!(book.encode(), VERSION_1);
    }

    fn first_plies() -> Vec<u8> {
        let mut book = Book::embedded();
        book.entries.retain(|board, _| board.empties().len() > 57);
        book.body()
    }

    proptest::proptest! {
        #![proptest_config(sample::seeded())]

        #[test]
        fn mangled_entries_are_refused_or_give_legal_moves(body in sample::mangled([first_plies()])) {
            let book = Book::from_body(&body).unwrap_or_default();
            for known in Tree::new(book).moves(Board::START, Score(0)) {
                assert!(Board::START.moves().contains(known.square));
            }
        }
    }
}
