//! The file of scored games, which keeps the finished ones if the work is cut short.

use std::io::{self, Stdout};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use crate::cli::output::{counted, describe_losses, tell};
use crate::cli::signals::on_interrupt;
use crate::formats::{Format, GameFile, GameWriter, Losses, Record};

struct Drafts {
    /// The first is the file that was asked for, and the last is kept if the work is cut short.
    /// They differ if the first would replace an older file.
    files: Vec<(PathBuf, GameFile)>,
    games: usize,
}

impl Drafts {
    fn keep_finished_games(&mut self) {
        let Some((path, file)) = std::mem::take(&mut self.files).pop().filter(|_| self.games > 0)
        else {
            return;
        };
        let (name, games) = (path.display(), counted(self.games, "finished game"));
        match file.commit() {
            Ok(_) => tell(format_args!("note: {name} has the {games}")),
            Err(error) => tell(format_args!("error: cannot write {name}: {error}")),
        }
    }
}

pub enum ScoredGames {
    Printed(Box<GameWriter<Stdout>>),
    Saved(SavedGames),
}

impl ScoredGames {
    pub fn create(path: &Path) -> Result<Self> {
        if super::is_stdout(path) {
            return Ok(Self::Printed(Box::new(GameWriter::new(io::stdout(), Format::Ggf))));
        }
        SavedGames::create(path).map(Self::Saved)
    }

    pub fn add(&mut self, record: &Record) -> Result<()> {
        match self {
            Self::Printed(writer) => Ok(writer.write(record)?),
            Self::Saved(games) => games.add(record),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::Printed(writer) => warn_of(Format::Ggf, &writer.finish()?),
            Self::Saved(games) => games.finish()?,
        }
        Ok(())
    }
}

fn warn_of(format: Format, losses: &Losses) {
    describe_losses(format, losses).inspect(|text| tell(format_args!("warning: {text}")));
}

/// Ctrl-C, `kill` and an error all keep the finished games, and harm no older file.
pub struct SavedGames {
    drafts: Arc<Mutex<Drafts>>,
    format: Format,
}

fn lock(drafts: &Mutex<Drafts>) -> MutexGuard<'_, Drafts> {
    drafts.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Returns the first free name of `games.part-1.ggf`, `games.part-2.ggf` and so on.
fn free_name(path: &Path) -> Option<PathBuf> {
    let extension = path.extension().map(|end| format!(".{}", end.display())).unwrap_or_default();
    let mut names = (1..).map(|number| path.with_extension(format!("part-{number}{extension}")));
    names.find(|name| name.symlink_metadata().is_err())
}

impl SavedGames {
    fn create(path: &Path) -> Result<Self> {
        // A plain list of moves would hold no scores.
        let named = Format::of_path(path).filter(|&format| format != Format::Moves);
        let format = named.unwrap_or(Format::Ggf);
        let file = GameFile::create(path, format).with_context(|| cannot_write(path))?;
        let beside = (file.is_file() && path.exists()).then(|| free_name(path)).flatten();
        let mut files = vec![(path.to_owned(), file)];
        if let Some(path) = beside {
            let file = GameFile::create(&path, format).with_context(|| cannot_write(&path))?;
            files.push((path, file));
        }
        let drafts = Arc::new(Mutex::new(Drafts { files, games: 0 }));
        let shared = Arc::clone(&drafts);
        on_interrupt(move || {
            let mut drafts = lock(&shared);
            drafts.keep_finished_games();
            // The lock stays held, so that the work cannot end as if it were complete.
            std::mem::forget(drafts);
        })?;
        Ok(Self { drafts, format })
    }

    fn add(&self, record: &Record) -> Result<()> {
        let drafts = &mut *lock(&self.drafts);
        let written = drafts
            .files
            .iter_mut()
            .try_for_each(|(path, file)| file.write(record).with_context(|| cannot_write(path)));
        drafts.games += 1;
        // A draft that lacks part of a game is not worth keeping.
        written.inspect_err(|_| drafts.files.clear())
    }

    fn finish(self) -> Result<()> {
        let mut drafts = lock(&self.drafts);
        if let Some((path, file)) = std::mem::take(&mut drafts.files).into_iter().next() {
            warn_of(self.format, &file.commit().with_context(|| cannot_write(&path))?);
        }
        Ok(())
    }
}

impl Drop for SavedGames {
    fn drop(&mut self) {
        lock(&self.drafts).keep_finished_games();
    }
}
