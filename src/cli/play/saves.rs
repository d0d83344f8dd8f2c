//! Saving games without overwriting anybody's file.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::formats::{Record, ggf, replace_file};

/// The files that were written so far, and may therefore be replaced.
#[derive(Default)]
pub struct Saves(Vec<PathBuf>);

impl Saves {
    /// Without a name, takes the first free one of `montano-1.ggf`, `montano-2.ggf` and so on.
    pub fn write(&mut self, name: &str, record: &Record) -> Result<PathBuf> {
        let mut numbered = (1..).map(|number| PathBuf::from(format!("montano-{number}.ggf")));
        let path = match name {
            "" => numbered.find(|path| !path.exists()).unwrap_or_default(),
            _ => PathBuf::from(name),
        };
        let cannot_save = || format!("Cannot save as {}", path.display());
        if !self.0.contains(&path) {
            File::create_new(&path).with_context(cannot_save)?;
            self.0.push(path.clone());
        }
        replace_file(&path, (ggf::write(record) + "\n").as_bytes()).with_context(cannot_save)?;
        Ok(path)
    }
}
