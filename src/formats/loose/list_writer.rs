//! Writes move lists.

use super::block_line::CONVINCING_MOVES;
use crate::board::{Game, Move, Position};
use crate::formats::spell_board;

/// Spells one game a line, so that the lines are read back as the same games.
#[derive(Default)]
pub struct ListWriter {
    previous: Option<Game>,
}

impl ListWriter {
    pub fn line(&mut self, game: &Game) -> String {
        let mut line = String::with_capacity(120);
        let has_board = game.start() != Position::START || game.moves().is_empty();
        if has_board {
            line = spell_board(game.start()) + " ";
        } else if self.previous.as_ref().is_some_and(|previous| could_continue(previous, game)) {
            // After a board, even a numbered line would go on from it.
            let follows_board =
                self.previous.as_ref().is_some_and(|previous| previous.moves().is_empty());
            line = if follows_board { spell_board(game.start()) + " " } else { "1. ".to_owned() };
        }
        let last = game.moves().len().saturating_sub(1);
        for (index, &played) in game.moves().iter().enumerate() {
            if played != Move::Pass || index == last {
                push_move(&mut line, played);
            }
        }
        self.previous = (!game.is_over()).then(|| game.clone());
        line.truncate(line.trim_end().len());
        line
    }
}

/// Whether the line of `game` might be taken for more moves of `previous`.
fn could_continue(previous: &Game, game: &Game) -> bool {
    let starts_alike =
        previous.start() == game.start() && previous.moves().first() == game.moves().first();
    if game.moves().len() < CONVINCING_MOVES {
        return !starts_alike || game.moves().len() == 1;
    }
    let mut joined = previous.clone();
    let mut discs = game.moves().iter().filter(|&&played| played != Move::Pass);
    discs.all(|&played| joined.play_with_implied_pass(played).is_ok())
}

pub fn push_move(text: &mut String, played: Move) {
    match played {
        Move::Place(square) => {
            text.extend([b'a' + square.column() as u8, b'1' + square.row() as u8].map(char::from))
        }
        Move::Pass => text.push_str("pass"),
    }
}
