//! What a search has found out about a position.

use std::cmp::Ordering;
use std::time::Duration;

use crate::board::{Board, Move};
use crate::eval::Score;
use crate::search::{Horizon, Line, Report};

/// The best moves of a position with their scores, or the move that a level chose with its own.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub(crate) report: Report,
    pub(super) is_from_book: bool,
    time: Duration,
    empties: u32,
}

impl Analysis {
    pub(super) fn new(report: Report, board: Board, time: Duration) -> Self {
        Self { report, is_from_book: false, time, empties: board.empties().len() }
    }

    /// One line for each scored move, the best first. There is always one: if the game is over,
    /// it has the final score and no moves.
    pub fn lines(&self) -> &[Line] {
        &self.report.lines
    }

    /// The first move of the best line; `None` if the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.report.best().moves.first().copied()
    }

    /// The score of the best line.
    pub fn score(&self) -> Score {
        self.report.best().score
    }

    /// How many moves ahead the search looked. Passes do not count.
    pub fn depth(&self) -> u32 {
        self.report.horizon.depth(self.empties)
    }

    /// Whether the scores are proven, as the results of perfect play by both sides.
    pub fn is_exact(&self) -> bool {
        self.report.is_exact()
    }

    /// How the final score compares with a draw, if that is proven: `Greater` if the side to move
    /// wins with perfect play, and `Less` if it loses.
    pub fn outcome(&self) -> Option<Ordering> {
        (self.report.horizon >= Horizon::Outcome).then(|| self.score().cmp(&Score::ZERO))
    }

    /// Whether the move came from the opening book, without a search.
    pub fn is_from_book(&self) -> bool {
        self.is_from_book
    }

    /// The positions that the search visited.
    pub fn nodes(&self) -> u64 {
        self.report.nodes
    }

    /// The time that the search took.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The depth as Othello programs write it, or `book`.
    #[cfg(feature = "cli")]
    pub(crate) fn depth_label(&self) -> String {
        if self.is_from_book() { "book".to_owned() } else { self.report.horizon.to_string() }
    }
}
