//! What the readers of all formats find, in the order of the input.

use std::collections::VecDeque;

use super::problem::Fault;
use super::{Problem, Record};

/// As in `game 3 (line 7)`.
pub(super) fn place(game: usize, line: Option<usize>) -> String {
    match line {
        Some(line) => format!("game {game} (line {line})"),
        None => format!("game {game}"),
    }
}

/// A game or position, or the reason why it could not be read.
#[derive(Debug)]
pub struct Entry {
    /// From 1, counting those that could not be read.
    pub number: usize,
    /// Where it starts or where its problem is, from 1; `None` in a binary file.
    pub line: Option<usize>,
    pub record: Result<Record, Problem>,
}

impl Entry {
    pub fn place(&self) -> String {
        place(self.number, self.line)
    }
}

#[derive(Debug)]
pub enum Item {
    Entry(Entry),
    /// A line of text that is neither a comment nor part of a game, such as a title.
    SkippedLine {
        line: usize,
    },
    /// A result that should stand above a game, as the earlier ones do, and that none follows.
    LoneResult {
        line: usize,
    },
}

/// The items that were read and not yet handed out.
#[derive(Default)]
pub(super) struct Found {
    pub items: VecDeque<Item>,
    entries: usize,
}

impl Found {
    pub fn push(&mut self, line: Option<usize>, record: Result<Record, Problem>) {
        self.entries += 1;
        self.items.push_back(Item::Entry(Entry { number: self.entries, line, record }));
    }

    /// Adds the game that starts on `line`.
    pub fn game(&mut self, line: usize, game: Result<Record, Fault>) {
        match game {
            Ok(record) => self.push(Some(line), Ok(record)),
            Err(Fault { line, problem }) => self.push(Some(line), Err(problem)),
        }
    }

    pub fn skip(&mut self, line: usize) {
        self.items.push_back(Item::SkippedLine { line });
    }
}
