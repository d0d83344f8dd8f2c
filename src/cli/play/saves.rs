//! Saving games without overwriting anybody's file.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::board::Position;
use crate::cli::output::describe_losses;
use crate::formats::{Format, GameFile, Record, escaped};

/// The files that were written so far, and may therefore be replaced.
#[derive(Default)]
pub struct Saves(Vec<PathBuf>);

impl Saves {
    /// Without a name, takes the first free one of `montano-1.ggf`, `montano-2.ggf` and so on.
    /// The extension chooses the format, and GGF is the default. Returns the file, and a sentence
    /// on what its format left out.
    pub fn write(&mut self, name: &str, record: &Record) -> Result<(PathBuf, Option<String>)> {
        ensure!(name != "-", "A game is saved to a file, so type its name, or save alone.");
        let mut numbered = (1..).map(|number| PathBuf::from(format!("montano-{number}.ggf")));
        let path = match name {
            "" => numbered.find(|path| !path.exists()).unwrap_or_default(),
            _ => PathBuf::from(name),
        };
        let cannot_save = || format!("Cannot save as {}", escaped(path.display()));
        let format = Format::of_path(&path).unwrap_or(Format::Ggf);
        ensure!(
            format != Format::Wthor || record.game().start() == Position::START,
            "{}: WTHOR holds no game from a set-up board",
            cannot_save()
        );
        let mut file = GameFile::create(&path, format).with_context(cannot_save)?;
        file.write(record).with_context(cannot_save)?;
        if !self.0.contains(&path) {
            File::create_new(&path).with_context(cannot_save)?;
            self.0.push(path.clone());
        }
        let losses = file.commit().with_context(cannot_save)?;
        Ok((path, describe_losses(format, &losses)))
    }
}
