//! Saving a book, and trading it with Edax.

use std::fs::File;
use std::io;
use std::path::Path;

use super::file::{EDAX_MAGIC, ENVELOPE, EXACT};
use super::{Book, edax};
use crate::search::Horizon;
use crate::storage::{FileError, FileProblem, replace_file};

const NO_LEAF: u8 = 64;

impl Book {
    /// Reads a book of ours or of Edax's, which must exist.
    pub fn import(path: &Path) -> Result<Self, FileError> {
        let read = || match std::fs::read(path)? {
            bytes if bytes.starts_with(EDAX_MAGIC) => edax::decode(&bytes),
            bytes => Self::decode(&bytes),
        };
        read().map_err(|problem| problem.during("read the book", path))
    }

    /// Writes the book in Edax's format. No entry may be stale.
    pub fn export(self, path: &Path) -> Result<(), FileError> {
        replace_file(path, &edax::encode(self))
            .map_err(|error| FileProblem::Io(error).during("save the book", path))
    }

    /// Changes the book in a file. It is read afresh under a lock, so that engines which share
    /// it lose none of each other's work, and is replaced in one step.
    pub fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<Self, FileError> {
        let cannot_save = |error| FileProblem::Io(error).during("save the book", path);
        let _lock = lock(path).map_err(cannot_save)?;
        let mut book = Self::load(path)?;
        change(&mut book);
        replace_file(path, &book.encode()).map_err(cannot_save)?;
        Ok(book)
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        ENVELOPE.seal(&self.body())
    }

    pub(super) fn body(&self) -> Vec<u8> {
        let mut body = Vec::new();
        for (board, entry) in &self.entries {
            let (square, score) = entry
                .leaf
                .map_or((NO_LEAF, 0), |(square, score)| (square.index() as u8, score.0 as i16));
            let depth = if let Horizon::Plies(plies) = entry.horizon { plies as u8 } else { EXACT };
            body.extend(board.mover.0.to_le_bytes());
            body.extend(board.opponent.0.to_le_bytes());
            body.extend(score.to_le_bytes());
            body.extend([square, depth]);
            body.extend(entry.games.to_le_bytes());
        }
        body
    }
}

/// The book itself is replaced on every save, so the lock is on its folder. Where a folder cannot
/// be locked, as on Windows, it is on a file beside the book.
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
