//! Why a game could not be read.

use super::text::excerpt;
use crate::board::{Color, IllegalMove, Move, Square};

/// Each `number` is that of a move, and counts discs placed, as players do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("move {number}: {cause}")]
    Illegal { number: usize, cause: IllegalMove },
    #[error("move {number}: {played} is illegal for {color}: it is {}'s turn", .color.other())]
    OutOfTurn { number: usize, played: Move, color: Color },
    /// A first move that would be legal if the four centre discs had the other colours.
    #[error(
        "move 1: {0} is illegal for Black: the game lacks its first move, or is from a mirrored \
         start; Black starts on d5 and e4, and opens with d3, c4, f5 or e6"
    )]
    Mirrored(Square),
    /// A word where a move should be.
    #[error("move {number}: {} is not a square from a1 to h8{}", excerpt(.word), alphabet(.word))]
    NotAMove { number: usize, word: String },
    /// Lines of moves that are legal both as one game and as several.
    #[error(
        "this line can continue the game above or start another; end each game with *, or write \
         the one game on one line"
    )]
    Ambiguous,
    /// The game ends before the move that was asked for.
    #[error("there is no move {wanted}, as the game has only {placed}")]
    #[cfg(feature = "cli")]
    TooShort { wanted: usize, placed: usize },
    /// Another game, board size or variant.
    #[error("{0} is not supported, only standard 8x8 Othello")]
    Unsupported(String),
    #[error("the line is longer than 1 MB")]
    LineTooLong,
    #[error("the game is longer than 1 MB; nothing after it is read")]
    GameTooLong,
    #[error("{0}")]
    Malformed(String),
}

/// A Cyrillic or Greek letter can look exactly like a column's.
fn alphabet(word: &str) -> &'static str {
    let looks_latin = |c: char| ('\u{370}'..='\u{52f}').contains(&c);
    if word.contains(looks_latin) { ": it has a letter of another alphabet" } else { "" }
}

/// A problem, with the line of text that has it.
#[derive(Clone, Debug)]
pub struct Fault {
    pub line: usize,
    pub problem: Problem,
}

impl Problem {
    pub(super) fn at(self, line: usize) -> Fault {
        Fault { line, problem: self }
    }
}

pub fn malformed(message: impl Into<String>) -> Problem {
    Problem::Malformed(message.into())
}

/// Takes `8`, and a width and height such as `8x8` or `8:8`.
pub fn check_size(size: &str) -> Result<(), Problem> {
    size.split(['x', 'X', ':']).try_for_each(|side| match side.trim().parse::<u32>() {
        Ok(8) => Ok(()),
        Ok(other) => Err(Problem::Unsupported(format!("board size {other}"))),
        Err(_) => Err(malformed(format!("{} is not a board size", excerpt(size)))),
    })
}
