//! A start position and the legal moves played from it.

use super::{IllegalMove, Move, Position};

/// A start position and the legal moves played from it. The default is the standard start.
///
/// Every pass is among the moves. A game parses from text in any format that
/// [`GameReader`](crate::GameReader) reads, and displays as a move list.
///
/// ```
/// use montano::Game;
///
/// let mut game: Game = "1. F5 D6".parse()?;
/// game.play("c3".parse()?)?;
/// assert_eq!(game.to_string(), "f5d6c3");
/// assert!(game.play("a1".parse()?).is_err());
/// assert_eq!(game.undo(), Some("c3".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    moves: Vec<Move>,
    /// The position before each move, then the current one.
    positions: Vec<Position>,
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

impl Game {
    /// A game without moves.
    pub fn new(start: Position) -> Self {
        Self { moves: Vec::new(), positions: vec![start] }
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        self.positions[0]
    }

    /// The position after the last move.
    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    /// The moves and passes so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position before each move, then the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The number of the next move, from 1. Passes have none.
    pub(crate) fn move_number(&self) -> usize {
        1 + self.moves.iter().filter(|&&played| played != Move::Pass).count()
    }

    /// Whether neither side can place a disc.
    pub fn is_over(&self) -> bool {
        self.position().board.is_over()
    }

    /// Plays a move of the side whose turn it is. A forced pass must be played too, as
    /// [`Move::Pass`]. An illegal move leaves the game as it was.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let next = self.position().play(played)?;
        self.moves.push(played);
        self.positions.push(next);
        Ok(())
    }

    /// Like [`play`](Self::play), but first makes a forced pass that was left out.
    pub(crate) fn play_with_implied_pass(&mut self, played: Move) -> Result<(), IllegalMove> {
        match self.play(played) {
            Err(_) if played != Move::Pass && self.position().must_pass() => {
                self.position().play(Move::Pass)?.play(played)?;
                self.play(Move::Pass)?;
                self.play(played)
            }
            direct => direct,
        }
    }

    /// Makes room for this many more moves.
    pub(crate) fn reserve(&mut self, moves: usize) {
        self.moves.reserve(moves);
        self.positions.reserve(moves);
    }

    /// Takes back the last move or pass and returns it, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let last = *self.moves.last()?;
        self.truncate(self.moves.len() - 1);
        Some(last)
    }

    /// Takes back all but the first `length` moves and passes.
    pub fn truncate(&mut self, length: usize) {
        self.moves.truncate(length);
        self.positions.truncate(length.saturating_add(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Color, sample};

    #[test]
    fn a_pass_is_implied_only_by_a_legal_move() {
        let mut game = sample::game("d3c3b3b2f5a3a1c1");
        let before = game.clone();
        assert!(game.play_with_implied_pass("h8".parse().unwrap()).is_err());
        assert_eq!(game, before);
        game.play_with_implied_pass("e3".parse().unwrap()).unwrap();
        assert_eq!(game.moves()[8], Move::Pass);
        assert_eq!(game.position().turn, Color::Black);
    }

    #[test]
    fn a_wipe_out_scores_64_and_takes_no_pass() {
        let mut game = sample::game("d3c3b3d2e1d6d7e3f4");
        assert_eq!(game.position().black_score(), 64);
        assert_eq!(game.play(Move::Pass), Err(IllegalMove::GameOver(Move::Pass)));
    }
}
