//! What mattered in a game.

use super::MoveReview;
use super::moves::placed_discs;
use crate::board::{Color, Square};
use crate::engine::Engine;
use crate::eval::Score;
use crate::formats::Record;
use crate::storage::MATCH_LOG_KEY;

/// A word of a game's comment that starts with this counts its given moves, as in `given=8`.
const GIVEN_KEY: &str = "given=";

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
    /// The count of first moves that were given.
    pub(crate) given: usize,
}

impl Engine {
    /// Like [`Engine::review`], for a game whose first `given` moves were dealt and are nobody's
    /// mistakes. With `None` they are those that the record names: the opening of a game from
    /// `montano match`, or as many as `given=8` in its comment says.
    pub fn review_game(&mut self, record: Record, given: Option<usize>) -> GameReview {
        let (moves, given) = (self.review(record.game()), given.unwrap_or(record.given_moves()));
        GameReview::new(record, moves, given)
    }
}

impl Record {
    /// The count of first moves that the record itself says were dealt.
    pub(crate) fn given_moves(&self) -> usize {
        let comment = self.tag("CO").unwrap_or_default();
        let stated = |word: &str| word.strip_prefix(GIVEN_KEY)?.parse().ok();
        let of_match = || self.untimed_opening().filter(|_| comment.contains(MATCH_LOG_KEY));
        comment.split_whitespace().find_map(stated).or_else(of_match).unwrap_or(0)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn set_given_moves(&mut self, count: usize) {
        if count != self.given_moves() {
            let (old, new) = (self.tag("CO").unwrap_or_default(), format!("{GIVEN_KEY}{count}"));
            let words = old.split_whitespace().filter(|word| !word.starts_with(GIVEN_KEY));
            self.set_tag("CO", Vec::from_iter(words.chain([&*new])).join(" "));
        }
    }

    /// The [`placed_discs`] of these sides, without the first `given` ones of the game.
    pub(crate) fn discs_of(&self, sides: &[Color], given: usize) -> Vec<(usize, Square)> {
        let mut placed = Vec::from_iter(placed_discs(self.game()));
        placed.truncate(placed.len().saturating_sub(given));
        placed.retain(|&(index, _)| sides.contains(&self.game().positions()[index].turn));
        placed
    }
}

impl GameReview {
    pub(crate) fn new(record: Record, mut moves: Vec<MoveReview>, given: usize) -> Self {
        moves.iter_mut().for_each(|reviewed| reviewed.is_given = reviewed.number <= given);
        Self { record, moves, given }
    }

    /// The moves that the players chose, which are all but the given ones.
    pub fn chosen(&self) -> impl DoubleEndedIterator<Item = &MoveReview> {
        self.moves.iter().filter(|reviewed| !reviewed.is_given)
    }

    /// What one side's chosen moves lost in all.
    pub fn total_loss(&self, color: Color) -> Score {
        let own = self.chosen().filter(|reviewed| reviewed.mover == color);
        own.fold(Score::ZERO, |sum, reviewed| sum + reviewed.loss())
    }

    /// The three [mistakes](MoveReview::is_mistake) that lost the most, the worst first.
    pub fn worst_moves(&self) -> Vec<MoveReview> {
        let mut worst = Vec::from_iter(self.moves.iter().copied().filter(MoveReview::is_mistake));
        worst.sort_by_key(|reviewed| -reviewed.loss());
        worst.truncate(3);
        worst
    }

    /// The last [mistake](MoveReview::is_mistake) that changed the expected outcome to the final
    /// one, if no other outcome was clearly expected after it, or recorded.
    pub fn deciding_move(&self) -> Option<MoveReview> {
        // A game is won by two discs or more, so a score within one, or within its error, may be
        // a draw.
        let outcome = |reviewed: &MoveReview, score: Score| {
            let doubt = reviewed.error.unwrap_or_default().max(Score::from_discs(1));
            if score.abs() > doubt { score.0.signum() * reviewed.mover.sign() } else { 0 }
        };
        let result = self.moves.last().map(|last| outcome(last, last.score))?;
        let recorded = self.record.outcome().map(|stated| stated.winner().map_or(0, Color::sign));
        if recorded.is_some_and(|recorded| recorded != result) {
            return None;
        }
        let fits_result = |reviewed: &MoveReview| match outcome(reviewed, reviewed.score) {
            0 => result == 0 || !reviewed.is_exact(),
            winner => winner == result,
        };
        self.moves.iter().rev().copied().take_while(fits_result).find(|reviewed| {
            reviewed.is_mistake()
                && outcome(reviewed, reviewed.score) == result
                && outcome(reviewed, reviewed.best_score) != result
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::moves::tests::judged;

    /// Each of Black's moves is given as its score and the best score, with an error of 1.5 discs.
    fn deciding_score(moves: &[(i32, i32)]) -> Option<i32> {
        let moves = moves.iter().map(|&(score, best)| judged(score, best, 150)).collect();
        GameReview::new(Record::default(), moves, 0).deciding_move().map(|found| found.score.0)
    }

    #[test]
    fn no_move_decides_against_the_recorded_result() {
        let decides = |game: &str| {
            let moves = vec![judged(-1400, 0, 150)];
            GameReview::new(game.parse().unwrap(), moves, 0).deciding_move().is_some()
        };
        assert_eq!(["f5d6", "f5d6 24-40", "f5d6 40-24"].map(decides), [true, true, false]);
    }

    #[test]
    fn only_a_mistake_that_changes_the_outcome_for_good_decides() {
        assert_eq!(deciding_score(&[(-140, 20), (-1400, -140), (-2000, -1400)]), Some(-1400));
        assert_eq!(deciding_score(&[(-140, 0), (-280, -140), (-420, -280)]), None);
        assert_eq!(deciding_score(&[(-500, 0), (600, 600), (-100, 600), (-250, -100)]), None);
        assert_eq!(deciding_score(&[(600, 600), (0, 600), (0, 0)]), Some(0));
    }
}
