//! The one view of the book that every command has: the user's own, over the embedded one or alone.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::backing::rebuilt;
use super::entry::{Entry, Links};
use super::store::{Contents, Store};
use crate::board::Board;
use crate::storage::{FileError, FileProblem};

/// Opening a book checks this many records, which takes about a millisecond. The others are checked
/// when they are read.
const CHECKED_AT_ONCE: usize = 1 << 15;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BookChoice {
    None,
    Embedded,
    /// The user's own. The file says whether it lies over the embedded one.
    File(PathBuf),
}

impl BookChoice {
    /// Where nothing can be learned, a file that does not exist is a mistyped name.
    pub fn require_file(&self) -> Result<(), FileError> {
        let Self::File(path) = self else { return Ok(()) };
        path.metadata().map(drop).map_err(|error| unreadable(error.into(), path))
    }
}

#[derive(Default)]
pub struct Book {
    /// The user's file, which need not exist yet.
    pub(super) path: Option<PathBuf>,
    pub(super) own: Option<Store>,
    pub(super) embedded: Option<Store>,
    /// The entries that a save is about to add.
    pub(super) unsaved: FxHashMap<Board, Entry>,
}

pub(super) fn unreadable(problem: FileProblem, path: &Path) -> FileError {
    problem.during("read the book", path)
}

/// `None` if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<Contents>, FileError> {
    let contents = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file.map_err(Into::into).and_then(Contents::read),
    };
    #[cfg(feature = "cli")]
    let contents = contents.map_err(|problem| super::trade::with_advice(problem, path));
    contents.map(Some).map_err(|problem| unreadable(problem, path))
}

impl Book {
    pub fn open(choice: &BookChoice) -> Result<Self, FileError> {
        let book = match choice {
            BookChoice::None => Self::default(),
            BookChoice::Embedded => Self { embedded: Some(Store::embedded()), ..Self::default() },
            BookChoice::File(path) => Self::of(path, read(path)?),
        };
        book.ask_own(|own| own.check_newest(CHECKED_AT_ONCE))?;
        Ok(book)
    }

    /// An outdated file is brought up to date in memory.
    pub(super) fn of(path: &Path, contents: Option<Contents>) -> Self {
        let own = contents.map(|contents| match contents {
            Contents::Current(store) => store,
            Contents::Outdated(entries) => Store::new(&rebuilt(entries, false), false),
        });
        let is_layered = own.as_ref().is_none_or(|own| own.header.beneath.is_some());
        let embedded = is_layered.then(Store::embedded);
        Self { path: Some(path.to_owned()), own, embedded, ..Self::default() }
    }

    /// Without a file, the answer is the default.
    pub(super) fn ask_own<T: Default>(
        &self,
        ask: impl FnOnce(&Store) -> Result<T, FileProblem>,
    ) -> Result<T, FileError> {
        match (&self.own, &self.path) {
            (Some(own), Some(path)) => ask(own).map_err(|problem| unreadable(problem, path)),
            _ => Ok(T::default()),
        }
    }

    pub(super) fn own_entry(&self, board: Board) -> Result<Option<Entry>, FileError> {
        match self.unsaved.get(&board) {
            Some(&entry) => Ok(Some(entry)),
            None => self.ask_own(|own| own.find(board)),
        }
    }

    fn embedded_entry(&self, board: Board) -> Option<Entry> {
        let entry = self.embedded.as_ref()?.find(board).expect("the embedded book is sound")?;
        Some(entry.as_embedded())
    }

    /// The entry that holds the board's value and its games. Its leaf may not be the one in use.
    pub(super) fn top_entry(&self, board: Board) -> Result<Option<Entry>, FileError> {
        Ok(self.own_entry(board)?.or_else(|| self.embedded_entry(board)))
    }

    /// The entry of a canonical board.
    ///
    /// Each book's entries name the best way out of that book alone. So the user's cannot simply
    /// win: one whose way out leads into the embedded book would hide that book's own way out.
    pub fn entry(&self, board: Board) -> Result<Option<Entry>, FileError> {
        Ok(match (self.own_entry(board)?, self.embedded_entry(board)) {
            (Some(own), Some(embedded)) => Some(own.merged(embedded, self.links(board)?)),
            (own, embedded) => own.or(embedded),
        })
    }

    pub(super) fn links(&self, board: Board) -> Result<Links, FileError> {
        Links::of(board, |next| Ok(self.top_entry(next)?.and_then(|entry| entry.value)))
    }
}

#[cfg(feature = "cli")]
impl Book {
    /// The user's file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether it is a user's book over the embedded one.
    pub fn is_layered(&self) -> bool {
        self.path.is_some() && self.embedded.is_some()
    }

    /// The positions of the user's book or, without one, of the embedded book.
    pub fn positions(&self) -> usize {
        let store = if self.path.is_some() { &self.own } else { &self.embedded };
        store.as_ref().map_or(0, |store| store.header.positions)
    }

    /// Whether the entry fails to name its best way out of the book.
    pub fn is_stale(&self, entry: &Entry) -> Result<bool, FileError> {
        Ok(entry.is_stale(self.links(entry.board)?))
    }

    /// Every entry in use, sorted.
    pub(super) fn entries(&self) -> Result<Vec<Entry>, FileError> {
        let embedded = self.embedded.iter().flat_map(Store::entries).flatten();
        let in_use = embedded.filter_map(|entry| self.entry(entry.board).transpose());
        let in_use = in_use.collect::<Result<_, _>>()?;
        match &self.own {
            Some(_) => self.ask_own(|own| own.overridden(&own.header.runs, in_use)),
            None => Ok(in_use),
        }
    }

    /// Tells one book's contents from another's.
    pub fn fingerprint(&self) -> Result<u32, FileError> {
        let mut hasher = crc32fast::Hasher::new_with_initial(Store::embedded_checksum());
        hasher.update(&[self.embedded.is_some().into()]);
        for entry in self.ask_own(Store::entries)? {
            hasher.update(&super::record::encode(&entry, 0)[super::record::CHECKED_BYTES..]);
        }
        Ok(hasher.finalize())
    }
}
