//! What a search has found out about a position.

use std::time::{Duration, Instant};

use crate::board::{Board, Move};
use crate::book::BookMove;
use crate::eval::Score;
use crate::search::{Line, Report};

/// The best moves of a position with their scores, from [`Engine::hints`](crate::Engine::hints)
/// or [`Engine::solve`](crate::Engine::solve).
#[derive(Clone, Debug)]
pub struct Analysis {
    pub(crate) report: Report,
    pub(crate) time: Duration,
    pub(crate) from_book: bool,
    /// With hints, what the book has for the position; best first.
    pub(crate) book_moves: Vec<BookMove>,
    empties: u32,
}

impl Analysis {
    /// For a search of `board` that began at `start`.
    pub(super) fn new(report: Report, board: Board, start: Instant) -> Self {
        Self {
            report,
            time: start.elapsed(),
            from_book: false,
            book_moves: Vec::new(),
            empties: board.empties().len(),
        }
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

    /// The positions that the search visited.
    pub fn nodes(&self) -> u64 {
        self.report.nodes
    }

    /// The time that the search took.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The depth as Othello programs write it, or `book`.
    pub(crate) fn depth_label(&self) -> String {
        if self.from_book { "book".to_owned() } else { self.report.horizon.to_string() }
    }
}
