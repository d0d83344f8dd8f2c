//! A start position and the legal moves played from it.

use super::{IllegalMove, Move, Position};

/// Every pass is among the moves. A refused move leaves the game as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    pub fn new(start: Position) -> Self {
        Self { moves: Vec::new(), positions: vec![start] }
    }

    pub fn start(&self) -> Position {
        self.positions[0]
    }

    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position before each move, then the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The number of the next move, from 1. Passes have none.
    pub fn move_number(&self) -> usize {
        1 + self.moves.iter().filter(|&&played| played != Move::Pass).count()
    }

    pub fn is_over(&self) -> bool {
        self.position().board.is_over()
    }

    /// Plays a move of the side whose turn it is.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let next = self.position().play(played)?;
        self.moves.push(played);
        self.positions.push(next);
        Ok(())
    }

    /// Like [`play`](Self::play), but first makes a forced pass that was left out.
    pub fn play_with_implied_pass(&mut self, played: Move) -> Result<(), IllegalMove> {
        if played != Move::Pass && self.position().must_pass() {
            self.position().play(Move::Pass)?.play(played)?;
            self.play(Move::Pass)?;
        }
        self.play(played)
    }

    /// Takes back all but the first `length` moves and passes.
    pub fn truncate(&mut self, length: usize) {
        self.moves.truncate(length);
        self.positions.truncate(length + 1);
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
