//! What the engine is asked, and what it answers.

use super::analysis::Analysis;
use super::level::Level;
use super::limits::Limits;
use super::move_review::MoveReview;
use crate::board::{Game, Move};
use crate::book::BookLine;
use crate::eval::Score;
use crate::search::{Horizon, Plan, Report};

/// Carries everything by value, so nothing that happens later can disturb its search.
#[derive(Clone, Debug)]
pub struct Request {
    pub task: Task,
    pub game: Game,
    pub level: Level,
    pub limits: Limits,
    /// What a proven draw in the book is worth to Black.
    pub contempt: Score,
    /// Whether hints and a move's score are for a GUI's display, as `gui.rs` describes.
    pub for_gui: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Task {
    /// Choose a move. The game is left as it is.
    Play,
    /// Score this many of the best moves.
    Hint(usize),
    /// Follow this plan from an empty table, whatever the level and limits.
    Solve(Plan),
    /// Give each move's chance of being played by this percentile of tournament players.
    Predict(u8),
    /// Judge the moves and passes from this place in the game on, from the last to the first.
    Review { from: usize },
    /// Score every position of the game for a GUI's graph, from the last to the first.
    Evaluate,
    /// Add the game to the user's book.
    Learn,
}

impl Request {
    pub fn new(task: Task, game: Game, level: Level, limits: Limits) -> Self {
        Self { task, game, level, limits, contempt: Score(0), for_gui: false }
    }
}

#[derive(Clone, Debug)]
pub enum Event {
    /// What the book has for a position that is about to get hints in a GUI; best first. The
    /// search then leaves these moves out.
    Book(Vec<BookLine>),
    /// An iteration of search is complete.
    Iteration(Report),
    Reviewed(MoveReview),
    /// The score of the position after `index` moves and passes.
    Evaluation {
        index: usize,
        for_black: Score,
        horizon: Horizon,
    },
    /// `Evaluate` or `Learn` begins with a position, after `done` others.
    Progress {
        done: usize,
        total: usize,
    },
    /// Every request ends in exactly one of these, in the order of sending.
    Finished(Outcome),
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// Of `Play`, `Hint` and `Solve`. A stopped search still has a legal move.
    Analysis(Analysis),
    /// Of `Predict`: the likeliest move first.
    Probabilities(Vec<(Move, f64)>),
    /// Of `Learn`, with the reason if it failed.
    Learned(Result<(), String>),
    /// Of `Learn`, if the engine has no book of the user's.
    NoBookFile,
    Done,
}
