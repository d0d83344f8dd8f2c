//! Changing a user's book, so that engines can share it and a kill cannot damage it.
//!
//! A save appends a run of records, and then points the header at it. Only a merge, a migration and
//! a compaction write the whole book, which then replaces the file in one step.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::backing::rebuilt;
use super::entry::{Entry, key};
use super::parents::parents;
use super::record::RECORD_BYTES;
use super::store::{self, Contents, HEADER_BYTES, Header, MOST_RUNS, Store};
use super::view::{Book, BookChoice, read, unreadable};
use crate::board::Board;
use crate::storage::{FileError, FileKind, FileProblem, Replacement};

/// A new run takes in the one before it, unless that is more than this many times as long. So the
/// runs stay few, and a record is seldom written again.
const RUN_RATIO: usize = 3;
/// A file is compacted once its dead records outnumber the live ones by this many.
const DEAD_RECORDS_ALLOWED: usize = 4096;

fn unsaved(path: &Path) -> impl Fn(io::Error) -> FileError {
    move |error| FileProblem::Io(error).during("save the book", path)
}

impl Book {
    /// Writes the whole book anew, with `more` entries merged into it. It is created if need be,
    /// and stands alone or not as `is_alone` says, or else as before.
    pub fn rewrite(
        path: &Path,
        more: Vec<Entry>,
        is_alone: Option<bool>,
    ) -> Result<Self, FileError> {
        let _lock = lock(path).map_err(unsaved(path))?;
        Self::rewritten(path, read(path)?, more, is_alone)
    }

    fn rewritten(
        path: &Path,
        contents: Option<Contents>,
        mut more: Vec<Entry>,
        is_alone: Option<bool>,
    ) -> Result<Self, FileError> {
        let (own, was_alone) = match contents {
            Some(Contents::Current(store)) => {
                let entries = store.entries().map_err(|problem| unreadable(problem, path))?;
                (entries, store.header.beneath.is_none())
            }
            Some(Contents::Outdated(entries)) => (entries, false),
            None => (Vec::new(), false),
        };
        more.splice(..0, own);
        let is_alone = is_alone.unwrap_or(was_alone);
        replace(path, &rebuilt(more, is_alone), is_alone).map_err(unsaved(path))?;
        Ok(Self::of(path, read(path)?))
    }

    /// Like [`Book::open`], but an outdated file is migrated, unless it cannot be written.
    pub fn open_to_learn(choice: &BookChoice) -> Result<Self, FileError> {
        if let BookChoice::File(path) = choice
            && path.is_file()
            && let outdated @ Some(Contents::Outdated(_)) = read(path)?
        {
            if Replacement::new(path, FileKind::Book).is_err() {
                return Ok(Self::of(path, outdated));
            }
            drop(outdated);
            let _lock = lock(path).map_err(unsaved(path))?;
            Self::latest(path)?;
        }
        Self::open(choice)
    }

    /// Fails now if a save would.
    pub fn check_writable(path: &Path) -> Result<(), FileError> {
        match FileKind::of_file(path) {
            // The reader has advice for another program's book.
            Ok(Some(
                FileKind::EdaxBook | FileKind::EgaroucidBook | FileKind::Text | FileKind::Binary,
            )) => read(path).map(drop),
            _ => Replacement::new(path, FileKind::Book).map(drop).map_err(unsaved(path)),
        }
    }

    /// Takes in what others have saved, and fails if a save would.
    pub(super) fn prepare_to_save(&mut self) -> Result<(), FileError> {
        let path = self.file();
        Self::check_writable(&path)?;
        *self = Self::open_to_learn(&BookChoice::File(path))?;
        Ok(())
    }

    fn file(&self) -> PathBuf {
        self.path.clone().expect("only a user's book is saved")
    }

    /// The book as the file has it now. The caller holds the lock.
    fn latest(path: &Path) -> Result<Self, FileError> {
        match read(path)? {
            current @ Some(Contents::Current(_)) => Ok(Self::of(path, current)),
            None => {
                replace(path, &[], false).map_err(unsaved(path))?;
                Ok(Self::of(path, read(path)?))
            }
            outdated => Self::rewritten(path, outdated, Vec::new(), None),
        }
    }

    /// Adds the `searched` entries and counts the `games` that reached each board, and keeps what
    /// others have saved. It costs only what those changes touch.
    pub fn save(&mut self, searched: &[Entry], games: &[(Board, u32)]) -> Result<(), FileError> {
        let path = self.file();
        let _lock = lock(&path).map_err(unsaved(&path))?;
        let mut draft = Self::latest(&path)?;
        for &entry in searched {
            let entry = match draft.top_entry(entry.board)? {
                Some(old) => old.merged(entry, draft.links(entry.board)?),
                None => entry,
            };
            draft.unsaved.insert(entry.board, entry);
        }
        for &(board, count) in games {
            if let Some(old) = draft.top_entry(board)? {
                let games = old.games.saturating_add(count);
                draft.unsaved.insert(board, Entry { games, counts: true, ..old });
            }
        }
        draft.back_up(searched.iter().map(|entry| key(entry.board)).collect())?;
        let header = draft.append(&path)?;
        *self = Self::of(&path, read(&path)?);
        // Windows may refuse to replace a file that another engine has mapped.
        let live: usize = header.runs.iter().map(ExactSizeIterator::len).sum();
        if cfg!(unix) && header.end() > 2 * live + DEAD_RECORDS_ALLOWED {
            self.compact_under_lock(&path)?;
        }
        Ok(())
    }

    /// Renews the values of these boards, and of all before them whose values change by that.
    fn back_up(&mut self, mut boards: BTreeSet<(u32, Board)>) -> Result<(), FileError> {
        while let Some((_, board)) = boards.pop_first() {
            let (Some(top), Some(in_use)) = (self.top_entry(board)?, self.entry(board)?) else {
                continue;
            };
            let value = in_use.backed_up(self.links(board)?);
            if value != top.value {
                self.unsaved.insert(board, Entry { value, ..top });
                boards.extend(parents(board).into_iter().map(key));
            }
        }
        Ok(())
    }

    /// Adds the unsaved entries to the file, and returns its new header.
    fn append(mut self, path: &Path) -> Result<Header, FileError> {
        let entries: Vec<Entry> = std::mem::take(&mut self.unsaved).into_values().collect();
        let mut header = self.own.as_ref().expect("the file has been read").header.clone();
        for entry in entries.iter().filter(|entry| entry.counts) {
            let is_new = self.own_entry(entry.board)?.is_none_or(|old| !old.counts);
            header.positions += usize::from(is_new);
        }
        let (first, mut kept, mut length) = (header.end(), header.runs.len(), entries.len());
        while kept == MOST_RUNS || kept > 0 && header.runs[kept - 1].len() <= RUN_RATIO * length {
            kept -= 1;
            length += header.runs[kept].len();
        }
        let run = self.ask_own(|own| own.overridden(&header.runs[kept..], entries))?;
        header.runs.splice(kept.., std::iter::once(first..first + run.len()));
        let write = || {
            let mut out = BufWriter::new(File::options().write(true).open(path)?);
            out.seek(SeekFrom::Start((HEADER_BYTES + RECORD_BYTES * first) as u64))?;
            store::write_run(&run, first, &mut out)?;
            let mut file = out.into_inner()?;
            // The header must not reach the disk before the records that it names.
            file.sync_data()?;
            file.lock()?;
            file.rewind()?;
            file.write_all(&header.encode())
        };
        write().map_err(unsaved(path))?;
        Ok(header)
    }

    /// Leaves one run and no dead record, so that equal books have equal files.
    pub fn compact(&mut self) -> Result<(), FileError> {
        let path = self.file();
        let _lock = lock(&path).map_err(unsaved(&path))?;
        *self = Self::latest(&path)?;
        self.compact_under_lock(&path)
    }

    fn compact_under_lock(&mut self, path: &Path) -> Result<(), FileError> {
        if self.ask_own(|own| Ok(own.header.runs.iter().all(|run| run.start == 0)))? {
            return Ok(());
        }
        let entries = self.ask_own(Store::entries)?;
        // The old file is unmapped first, for Windows.
        self.own = None;
        let replaced = replace(path, &entries, !self.is_layered()).map_err(unsaved(path));
        *self = Self::of(path, read(path)?);
        replaced
    }
}

fn replace(path: &Path, entries: &[Entry], is_alone: bool) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, Replacement::new(path, FileKind::Book)?);
    store::write(entries, is_alone, &mut out)?;
    out.into_inner()?.commit()
}

/// The book may be replaced, so the lock is on its folder. Where a folder cannot be locked, as on
/// Windows, it is on a file beside the book.
fn lock(book: &Path) -> io::Result<File> {
    let book = book.canonicalize().or_else(|_| std::path::absolute(book))?;
    if let Ok(folder) = File::open(book.parent().unwrap_or(&book))
        && folder.lock().is_ok()
    {
        return Ok(folder);
    }
    let mut name = book.into_os_string();
    name.push(".lock");
    let file = File::create(name)?;
    file.lock()?;
    Ok(file)
}
