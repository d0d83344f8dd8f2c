//! Replacing a file of games in one step.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use super::{Format, GameWriter, ItemReader, Losses, NameLists, Record};
use crate::storage::{FileKind, MATCH_LOG_KEY, Replacement, refusal};

/// Tells whether a file starts with a game, after any titles.
pub fn has_games(path: &Path) -> bool {
    let first =
        std::fs::File::open(path).and_then(ItemReader::new).map(|games| games.entries().next());
    matches!(first, Ok(Some(Ok(entry))) if entry.record.is_ok())
}

/// Writes games to a file, which stays as it was until [`commit`](Self::commit). The names of
/// WTHOR games go into `.JOU` and `.TRN` files beside it.
pub struct GameFile {
    writer: GameWriter<BufWriter<Replacement>>,
    path: PathBuf,
    is_file: bool,
}

impl GameFile {
    pub fn create(path: &Path, format: Format) -> io::Result<Self> {
        let replacement = Replacement::new(path, FileKind::Text)?;
        // Text is replaced if its name or its contents say that it is games.
        let is_file = replacement.is_file();
        let is_text = is_file && FileKind::of_file(path)? == Some(FileKind::Text);
        if is_text && Format::of_path(path).is_none() && !has_games(path) {
            return Err(refusal("a text without games"));
        }
        let has_lists = format == Format::Wthor && is_file;
        let mut writer = GameWriter::new(BufWriter::new(replacement), format);
        if has_lists {
            writer.wthor.names = NameLists::beside(path)?;
        }
        Ok(Self { writer, path: path.to_owned(), is_file })
    }

    /// Returns false for a device or a pipe.
    pub fn is_file(&self) -> bool {
        self.is_file
    }

    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        // A copy of a match's games must not pass for its log, which nothing may replace.
        if let Some(comment) = record.tag("CO").filter(|comment| comment.starts_with(MATCH_LOG_KEY))
        {
            let mut copy = record.clone();
            copy.set_tag("CO", format!("from {comment}"));
            return self.writer.write(&copy);
        }
        self.writer.write(record)
    }

    /// Replaces the file, and returns what its format could not hold.
    pub fn commit(self) -> io::Result<Losses> {
        let (output, names, losses) = self.writer.into_parts()?;
        // The lists only grow, so they fit the old games too if the next step never comes.
        names.save_beside(&self.path)?;
        output.into_inner()?.commit()?;
        Ok(losses)
    }
}
