//! Writes move lists.

use std::fmt::Write;

use super::spell_board;
use crate::board::{Game, Move, Position, Square};

/// Spells one game a line, so that the lines are read back as the same games.
#[derive(Default)]
pub struct ListWriter {
    /// The last game is kept if it is unfinished.
    previous: Option<Game>,
    /// This many of the last lines are one word of moves, without a board.
    words: usize,
    had_board: bool,
}

impl ListWriter {
    pub fn line(&mut self, game: &Game) -> String {
        let mut line = String::with_capacity(120);
        // A long game in a list needs no mark, and a short one gets it in case lines are moved.
        let is_listed = self.words > 1 && game.move_number() > 5;
        let open = self
            .previous
            .take()
            .filter(|above| !is_listed && !stands_apart(game, above, self.had_board));
        self.previous = (!game.is_over()).then(|| game.clone());
        // Under a bare board, even a numbered line would go on from it.
        self.had_board = game.start() != Position::START
            || game.moves().is_empty()
            || open.as_ref().is_some_and(|open| open.move_number() == 1);
        self.words = if self.had_board || game.move_number() < 3 { 0 } else { self.words + 1 };
        if self.had_board {
            line = spell_board(game.start()) + " ";
        } else if open.is_some() {
            line += "1. ";
        }
        let spell = |square: Square| [b'a' + square.column() as u8, b'1' + square.row() as u8];
        for (count, &played) in (1..).zip(game.moves()) {
            match played {
                Move::Place(square) => line.extend(spell(square).map(char::from)),
                Move::Pass if count == game.moves().len() => _ = write!(line, "{played}"),
                Move::Pass => {}
            }
        }
        line.truncate(line.trim_end().len());
        line
    }
}

/// Tells whether the line of `game` starts like that of `previous`, or repeats two of its squares.
fn stands_apart(game: &Game, previous: &Game, had_board: bool) -> bool {
    let played = game.start().empties() ^ game.position().empties();
    let repeated = played & !previous.position().empties();
    let starts_alike = !had_board && previous.moves().first() == game.moves().first();
    played.len() > 1 && starts_alike || played.len() > 2 && repeated.len() > 1
}
