//! The judgement of a move, and what counts as a mistake.

use super::memory::Memory;
use crate::board::{Color, Game, Move, Square, Symmetry};
use crate::engine::Engine;
use crate::eval::Score;
use crate::search::{Horizon, Line};

/// No smaller loss is a mistake. Exact scores come in steps of two discs.
pub const MISTAKE: Score = Score::from_discs(2);
/// A review keeps this many moves and passes of the best line.
const LINE_PLIES: usize = 24;

/// The judgement of one move of a game. Scores are for the side that made the move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveReview {
    /// The move's place in [`Game::moves`].
    pub index: usize,
    /// The move's number as players count, from 1 and without passes.
    pub number: usize,
    /// Whether the move was dealt and not chosen. Only [`Engine::review_game`] marks such moves.
    pub is_given: bool,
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
    /// The greater [error](crate::Line::error) of the two scores.
    pub error: Option<Score>,
    /// Whether both scores are the opening book's.
    pub is_from_book: bool,
    /// The horizon of the shallower of the two searches behind the scores.
    pub(crate) horizon: Horizon,
    line: [Option<Move>; LINE_PLIES],
}

/// A move's line and score, from a search or from the book.
#[derive(Clone)]
pub(super) struct Scored {
    pub line: Line,
    pub horizon: Horizon,
    pub is_from_book: bool,
}

pub(super) fn turned(played: Move, symmetry: Symmetry) -> Move {
    match played {
        Move::Place(square) => Move::Place(symmetry.square(square)),
        Move::Pass => Move::Pass,
    }
}

impl MoveReview {
    /// Compares the `own` move with the `best` one, as if it were the first move of a game.
    pub(super) fn of(own: &Scored, best: &Scored) -> Self {
        let (error, horizon) = (own.line.error.max(best.line.error), own.horizon.min(best.horizon));
        let better = if own.line.score >= best.line.score { &own.line } else { &best.line };
        // No estimate overrules a proof.
        let best_score =
            if best.horizon == Horizon::Exact { best.line.score } else { better.score };
        Self {
            index: 0,
            number: 1,
            is_given: false,
            mover: Color::Black,
            played: own.line.first_move(),
            score: own.line.score.min(best_score),
            best: better.first_move(),
            best_score,
            error,
            is_from_book: own.is_from_book && best.is_from_book,
            horizon,
            line: std::array::from_fn(|ply| better.moves.get(ply).copied()),
        }
    }

    /// The judgement on another image of the board.
    pub(super) fn turned(self, symmetry: Symmetry) -> Self {
        let turn = |played| turned(played, symmetry);
        let line = self.line.map(|played| played.map(turn));
        Self { played: turn(self.played), best: turn(self.best), line, ..self }
    }

    /// How much worse the played move is than the best. It is never negative.
    pub fn loss(&self) -> Score {
        self.best_score - self.score
    }

    /// Whether the move was chosen, and loses 2 discs or more, and more than the
    /// [error](Self::error) of its scores.
    pub fn is_mistake(&self) -> bool {
        !self.is_given && self.loss() >= self.least_mistake()
    }

    /// The smallest loss that is a mistake here.
    pub(super) fn least_mistake(&self) -> Score {
        MISTAKE.max(self.error.unwrap_or_default() + Score::UNIT)
    }

    /// Whether both scores are proven.
    pub fn is_exact(&self) -> bool {
        // A wipe-out is proven at any depth.
        self.horizon == Horizon::Exact || self.error == Some(Score::ZERO)
    }

    /// The best move and the play that should follow it, with any passes.
    pub fn best_line(&self) -> Vec<Move> {
        self.line.iter().flatten().copied().collect()
    }
}

/// Each disc that was placed, from the last to the first: its place in the game, and its square.
pub(super) fn placed_discs(game: &Game) -> impl Iterator<Item = (usize, Square)> {
    game.moves().iter().enumerate().rev().filter_map(|(index, &played)| match played {
        Move::Place(square) => Some((index, square)),
        Move::Pass => None,
    })
}

impl Engine {
    /// Judges each disc that was placed in a game, in the order of play.
    ///
    /// Without limits, Master takes a few seconds for a game. It believes the book where that has
    /// searched deeper. Unless its time or nodes are limited, it searches up to eight plies deeper
    /// where it is in doubt about a mistake, and proves each one from 23 empty squares on.
    ///
    /// The work goes from the end of the game to its start, so a review that is stopped lacks the
    /// first moves.
    pub fn review(&mut self, game: &Game) -> Vec<MoveReview> {
        self.review_moves(game, placed_discs(game), &Memory::default())
    }

    /// Judges these of the game's [`placed_discs`].
    pub(super) fn review_moves(
        &mut self,
        game: &Game,
        placed: impl Iterator<Item = (usize, Square)>,
        memory: &Memory,
    ) -> Vec<MoveReview> {
        let (limits_at, mut reviews) = (self.review_limits(), Vec::new());
        self.call(|engine| {
            for (index, square) in placed {
                let reviewed = engine.judge(game, (index, square), limits_at(index), memory);
                if engine.control.is_stopped() {
                    return;
                }
                reviews.push(reviewed);
                let (control, time) = (&engine.control, engine.elapsed());
                engine.watcher.tell(control, time, |told| told.reviewed_moves = reviews.len());
            }
        });
        reviews.reverse();
        reviews
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A move with this score where the best has another. All three are in hundredths of a disc.
    pub fn judged(score: i32, best_score: i32, error: i32) -> MoveReview {
        let scored = |square: &str, score| Scored {
            line: Line {
                error: Some(Score(error)),
                ..Line::new(Score(score), vec![square.parse().unwrap()])
            },
            horizon: if error == 0 { Horizon::Exact } else { Horizon::Plies(8) },
            is_from_book: false,
        };
        MoveReview::of(&scored("a1", score), &scored("b1", best_score))
    }

    #[test]
    fn a_mistake_loses_two_discs_and_more_than_the_error() {
        let cases = [(200, 0), (199, 50), (200, 199), (250, 250), (251, 250)];
        let found = cases.map(|(loss, error)| judged(-loss, 0, error).is_mistake());
        assert_eq!(found, [true, false, true, false, true]);
        assert!(!MoveReview { is_given: true, ..judged(-900, 0, 0) }.is_mistake());
    }
}
