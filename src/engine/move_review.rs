//! What a review says about one move.

use crate::board::{Color, Move};
use crate::eval::Score;
use crate::search::Horizon;

/// A move that loses this much is a mistake. Exact scores come in steps of two discs.
pub const MISTAKE: Score = Score::from_discs(2);

/// The judgement of one move of a game. Scores are for the side that made the move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveReview {
    /// The move's place in [`Game::moves`](crate::Game::moves).
    pub index: usize,
    /// The side that made the move.
    pub mover: Color,
    /// The move that it made.
    pub played: Move,
    /// The score of that move.
    pub score: Score,
    /// The best move. It is the played one if none is better.
    pub best: Move,
    /// The score of the best move.
    pub best_score: Score,
    /// The lesser of those behind the two scores.
    pub(crate) horizon: Horizon,
}

impl MoveReview {
    /// How much worse the played move is than the best. It is never negative.
    pub fn loss(&self) -> Score {
        self.best_score - self.score
    }

    pub(crate) fn is_mistake(&self) -> bool {
        self.loss() >= MISTAKE
    }

    /// Whether both scores are proven.
    pub fn is_exact(&self) -> bool {
        self.horizon == Horizon::Exact
    }
}
