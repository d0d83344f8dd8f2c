//! One line of a block of loose text.

use super::reading::Reading;
use super::row::{Row, is_opening};
use crate::formats::Record;
use crate::formats::problem::Fault;

/// This many moves are not legal from the start by chance.
pub const CONVINCING_MOVES: usize = 5;

/// What stands between a line and the one above.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Blank,
    Title,
}

/// A line of a block.
pub struct BlockLine {
    pub row: Row,
    /// The board that the line starts with, which only the first line can have.
    pub board: Option<Record>,
    pub gap: Gap,
    /// The lines of other text in that gap.
    pub skipped_lines: Vec<usize>,
    /// It is a legal game by itself.
    pub is_legal_alone: bool,
}

impl BlockLine {
    pub fn new(row: Row, board: Option<Record>, gap: Gap, skipped_lines: Vec<usize>) -> Self {
        Self { row, board, gap, skipped_lines, is_legal_alone: false }
    }

    /// Whether it starts with d3, c4, f5 or e6.
    pub fn starts_with_first_move(&self) -> bool {
        self.row.first_move().is_some_and(is_opening)
    }

    /// Whether its move numbers say that it is not the first line of a game.
    pub fn has_later_move_number(&self) -> bool {
        let is_row = self.row.has_inner_numbers || self.row.move_count() <= 2;
        is_row && self.row.number.is_some_and(|(number, _)| number != 1)
    }

    /// The line read as a game of its own.
    pub fn alone(&self) -> Result<Reading, Fault> {
        let mut reading = Reading::new(self.board.clone().unwrap_or_default());
        reading.add(&self.row).map(|()| reading)
    }
}
