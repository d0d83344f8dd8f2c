//! What the readers of all formats find, in the order of the input.

use std::collections::VecDeque;

use super::loose::Row;
use super::problem::Fault;
use super::warning::Concern;
use super::{Problem, Record, Warning};

/// Spells a place, as in `game 3 (line 7)`.
pub(super) fn place(game: usize, line: Option<usize>) -> String {
    match line {
        Some(line) => format!("game {game} (line {line})"),
        None => format!("game {game}"),
    }
}

/// A game or position, or the reason why it could not be read.
#[derive(Debug, PartialEq)]
pub struct Entry {
    /// Entries count from 1, with those that could not be read.
    pub number: usize,
    /// The entry starts on this line, or has its problem there. A binary file has no lines.
    pub line: Option<usize>,
    pub record: Result<Record, Problem>,
}

#[cfg(feature = "cli")]
impl Entry {
    pub fn place(&self) -> String {
        place(self.number, self.line)
    }
}

#[derive(Debug, PartialEq)]
pub enum Item {
    Entry(Entry),
    /// A line of text that is neither a comment nor part of a game, such as a title.
    SkippedLine {
        line: usize,
    },
}

/// A reader whose warnings nobody takes keeps no more than this many.
const MAX_WARNINGS: usize = 100;

/// The items that were read and not yet handed out.
#[derive(Default)]
pub(super) struct Found {
    pub items: VecDeque<Item>,
    pub warnings: Vec<Warning>,
    entries: usize,
    /// These concerns have been raised about the input.
    raised: Vec<Concern>,
}

impl Found {
    pub fn push(&mut self, line: Option<usize>, record: Result<Record, Problem>) {
        self.entries += 1;
        let concerns = record
            .iter()
            .flat_map(|record| record.concern.clone().into_iter().chain(record.result_concern()));
        let game = Some(self.entries);
        self.warnings.extend(concerns.map(|concern| Warning { line, game, concern }));
        self.warnings.truncate(MAX_WARNINGS);
        self.items.push_back(Item::Entry(Entry { number: self.entries, line, record }));
    }

    /// Adds the game that starts on `line`.
    pub fn game(&mut self, line: usize, game: Result<Record, Fault>) {
        match game {
            Ok(record) => self.push(Some(line), Ok(record)),
            Err(Fault { line, problem }) => self.push(Some(line), Err(problem)),
        }
    }

    /// Warns of the first line with each concern.
    pub fn warn(&mut self, line: usize, concern: Concern) {
        if self.raised.len() < MAX_WARNINGS && !self.raised.contains(&concern) {
            self.raised.push(concern.clone());
            self.warnings.push(Warning { line: Some(line), game: None, concern });
        }
    }

    pub fn warn_of(&mut self, row: &Row) {
        row.concern().into_iter().for_each(|concern| self.warn(row.source.line(), concern));
    }

    pub fn skip(&mut self, line: usize) {
        self.items.push_back(Item::SkippedLine { line });
    }
}
