//! `montano book`: builds an opening book from the engine's own searches.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};

use super::options::SearchOptions;
use super::output::{progress_bar, say};
use super::overwrite::spare_inputs;
use crate::book;
use crate::train::book::grow;

/// Positions between two saves.
const SAVE_INTERVAL: usize = 20;

#[derive(Args, Debug)]
pub struct Book {
    /// The book to create, or to go on growing
    file: PathBuf,
    /// Stop when the book has this many positions
    #[arg(long, value_name = "N", default_value_t = 1000)]
    positions: usize,
    /// Plies to search in each position
    #[arg(long, value_name = "N", default_value_t = 18)]
    #[arg(value_parser = value_parser!(u32).range(1..=60))]
    depth: u32,
    #[command(flatten)]
    search: SearchOptions,
}

impl Book {
    pub fn run(self) -> Result<()> {
        spare_inputs(&self.file, &self.search.weights)?;
        let mut searcher = self.search.setup()?.searcher()?;
        let mut book = book::Book::load(&self.file)?;
        let bar = progress_bar(Some(self.positions as u64));
        while book.len() < self.positions && grow(&mut book, &mut searcher, self.depth) {
            bar.set_position(book.len() as u64);
            if book.len() % SAVE_INTERVAL == 1 {
                book.merge_into(&self.file)?;
            }
        }
        book.merge_into(&self.file)?;
        bar.finish_and_clear();
        say!("{} has {} positions", self.file.display(), book.len())
    }
}
