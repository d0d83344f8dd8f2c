//! What mattered in a game.

use super::MoveReview;
use crate::board::Color;
use crate::engine::Engine;
use crate::eval::Score;
use crate::formats::Record;

/// A game with the judgement of each move, from [`Engine::review_game`].
///
/// ```
/// use montano::{Engine, Limits};
///
/// let mut engine = Engine::builder().limits(Limits::depth(6)).build()?;
/// let review = engine.review_game("d3c3b3d2e1d6d7e3f4".parse()?, Some(0));
/// assert_eq!(review.worst_moves()[0].number, 8);
/// assert_eq!(engine.compare_with_people(&review).len(), 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameReview {
    /// The game, with its players and result.
    pub record: Record,
    /// The discs that were placed, in the order of play.
    pub moves: Vec<MoveReview>,
}

impl Engine {
    /// Like [`Engine::review`], for a game whose first `given` moves were dealt and are nobody's
    /// mistakes. With `None`, a match's opening and an opening like those of XOT count as given.
    pub fn review_game(&mut self, record: Record, given: Option<usize>) -> GameReview {
        self.call(|engine| {
            let mut moves = engine.review(record.game());
            let given = given.unwrap_or_else(|| engine.given_moves(&record));
            moves.iter_mut().for_each(|reviewed| reviewed.is_given = reviewed.number <= given);
            GameReview { record, moves }
        })
    }

    pub(crate) fn given_moves(&mut self, record: &Record) -> usize {
        record.untimed_opening().or_else(|| self.dealt_moves(record.game())).unwrap_or(0)
    }
}

impl GameReview {
    /// The moves that the players chose, which are all but the given ones.
    pub fn chosen(&self) -> impl DoubleEndedIterator<Item = &MoveReview> {
        self.moves.iter().filter(|reviewed| !reviewed.is_given)
    }

    /// What one side's chosen moves lost in all.
    pub fn total_loss(&self, color: Color) -> Score {
        let own = self.chosen().filter(|reviewed| reviewed.mover == color);
        own.fold(Score::ZERO, |sum, reviewed| sum + reviewed.loss())
    }

    /// The three chosen moves that lost the most, the worst first. Each lost a disc or more.
    pub fn worst_moves(&self) -> Vec<MoveReview> {
        let losing = self.chosen().filter(|reviewed| reviewed.loss() >= Score::from_discs(1));
        let mut worst = Vec::from_iter(losing.copied());
        worst.sort_by_key(|reviewed| -reviewed.loss());
        worst.truncate(3);
        worst
    }

    /// The last chosen move that changed the expected outcome to the final one.
    pub fn deciding_move(&self) -> Option<MoveReview> {
        // A game is won by two discs or more, so an estimate within one stands for a draw.
        let outcome = |reviewed: &MoveReview, score: Score| {
            (score.0 * reviewed.mover.sign() / Score::DISC).signum()
        };
        let result = self.moves.last().map(|last| outcome(last, last.score))?;
        self.chosen().copied().rfind(|reviewed| {
            outcome(reviewed, reviewed.score) == result
                && outcome(reviewed, reviewed.best_score) != result
        })
    }
}
