//! One line of a block of loose text.

use super::reading::Reading;
use super::row::{Row, is_opening};
use crate::formats::Record;
use crate::formats::problem::Fault;

/// This many moves are not legal from the start by chance.
pub const TELLING_MOVES: usize = 5;

/// What stands between a line and the one above.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Blank,
    Title,
}

/// A line of a block.
pub struct Member {
    pub row: Row,
    /// The board that the line starts with, which only the first line can have.
    pub board: Option<Record>,
    pub gap: Gap,
    /// The lines of other text in that gap.
    pub strays: Vec<usize>,
    /// It is a legal game by itself.
    pub complete: bool,
}

impl Member {
    pub fn new(row: Row, board: Option<Record>, gap: Gap, strays: Vec<usize>) -> Self {
        Self { row, board, gap, strays, complete: false }
    }

    pub fn opens(&self) -> bool {
        self.row.first_move().is_some_and(is_opening)
    }

    /// Whether its move numbers say that it is not the first line of a game.
    pub fn is_numbered_sequel(&self) -> bool {
        let is_row = self.row.has_inner_numbers || self.row.move_count() <= 2;
        is_row && self.row.number.is_some_and(|(number, _)| number != 1)
    }

    pub fn alone(&self) -> Result<Reading, Fault> {
        let mut reading = Reading::new(self.board.clone().unwrap_or_default());
        reading.add(&self.row).map(|()| reading)
    }
}
