//! Trading books with other programs.

mod edax;
mod egaroucid;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read};
use std::path::Path;
use std::sync::Arc;

use super::backing::rebuilt;
use super::entry::{Entry, Leaf, Source};
use super::store::{Contents, Store};
use super::view::{Book, BookChoice, unreadable};
use crate::board::{Board, Square};
use crate::eval::Score;
use crate::search::Horizon;
use crate::storage::{FileError, FileKind, FileProblem, Replacement};

/// The entries of a book of ours, of Edax's or of Egaroucid's.
pub fn import(path: &Path) -> Result<Vec<Entry>, FileError> {
    let read = || {
        let mut file = BufReader::with_capacity(1 << 20, File::open(path)?);
        match FileKind::of(file.fill_buf()?) {
            // Backing up drops each stated score that the book's own moves explain.
            FileKind::EdaxBook => Ok(rebuilt(edax::read(file)?, true)),
            FileKind::EgaroucidBook => Ok(rebuilt(egaroucid::read(file)?, true)),
            FileKind::Book => {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes)?;
                match Contents::of(Arc::new(bytes), None)? {
                    Contents::Current(store) => store.entries(),
                    Contents::Outdated(entries) => Ok(entries),
                }
            }
            _ => Err(with_advice(FileProblem::WrongKind("book"), path)),
        }
    };
    read().map_err(|problem| unreadable(problem, path))
}

/// Says what a file is, if it is no book of ours and that can be told.
pub(super) fn with_advice(problem: FileProblem, path: &Path) -> FileProblem {
    let (FileProblem::WrongKind(_), Ok(Some(kind))) = (&problem, FileKind::of_file(path)) else {
        return problem;
    };
    let is_named = |extension: &str| path.extension().is_some_and(|own| own == extension);
    FileProblem::Damaged(match kind {
        FileKind::EdaxBook => "it is in Edax's format; merge it into a Montano book first".into(),
        FileKind::EgaroucidBook => {
            "it is in Egaroucid's format; merge it into a Montano book first".into()
        }
        FileKind::EdaxBookText => {
            "it is the text of Edax's `book export`; `book save` writes the format that is read"
                .into()
        }
        FileKind::ZebraBook => {
            "it is a Zebra book, and only Edax's and Egaroucid's are read".into()
        }
        FileKind::Archive => "it is a compressed archive; unpack it first".into(),
        // The first format of Egaroucid has no mark but its name.
        FileKind::Binary if is_named("egbk") => egaroucid::refusal(1),
        FileKind::Book | FileKind::Text | FileKind::Binary => return problem,
        other => format!("it is {other}"),
    })
}

impl Book {
    /// Opens a book of any format that is read, which must exist. Another program's stands alone.
    pub fn open_any(path: &Path) -> Result<Self, FileError> {
        if let Ok(Some(FileKind::EdaxBook | FileKind::EgaroucidBook)) = FileKind::of_file(path) {
            let store = Store::new(&import(path)?, true);
            return Ok(Self::of(path, Some(Contents::Current(store))));
        }
        let choice = BookChoice::File(path.to_owned());
        choice.require_file().and_then(|()| Self::open(&choice))
    }

    /// Writes all that the book knows in Edax's format, and returns the count of positions. Edax
    /// needs a move in each position, so `best_move` names one where the book has only a score.
    pub fn export(
        &self,
        path: &Path,
        best_move: &mut dyn FnMut(Board) -> Square,
    ) -> Result<usize, FileError> {
        let entries = self.entries()?;
        let mut write = || {
            let mut out = BufWriter::new(Replacement::new(path, FileKind::EdaxBook)?);
            let positions = edax::write(&entries, best_move, &mut out)?;
            out.into_inner()?.commit().map(|()| positions)
        };
        write().map_err(|error: io::Error| FileProblem::Io(error).during("save the book", path))
    }
}

/// The next bytes of a `program`'s book.
fn take<const N: usize>(file: &mut impl Read, program: &str) -> Result<[u8; N], FileProblem> {
    let mut bytes = [0; N];
    match file.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(FileProblem::Damaged(format!("this {program} book is cut short")))
        }
        result => Ok(result.map(|()| bytes)?),
    }
}

fn expect_end(file: &mut impl BufRead, program: &str) -> Result<(), FileProblem> {
    FileProblem::unless(
        file.fill_buf()?.is_empty(),
        format_args!("this {program} book goes on after the positions that it counts"),
    )
}

/// Both programs mark a missing score by a number outside the range.
fn discs(number: impl Into<i32>) -> Option<i8> {
    i8::try_from(number.into()).ok().filter(|discs| discs.unsigned_abs() <= 64)
}

fn leaf(square: Square, discs: i8) -> Leaf {
    Leaf::new(square, Score::from_discs(discs.into()))
}

/// A level is a count of plies, and is exact up to `solved_empties`.
fn horizon(board: Board, level: u32, solved_empties: u32) -> Horizon {
    if board.empties().len() <= solved_empties { Horizon::Exact } else { Horizon::Plies(level) }
}

/// We have no entry for a board whose mover must pass, so its score goes to the board after the pass.
fn after_pass(board: Board, discs: i8, horizon: Horizon, source: Source) -> Entry {
    Entry { stated: Some(-discs), ..Entry::new(board.passed().canonical(), None, horizon, source) }
}
