//! What a reader passes over or cannot be sure of, and so tells its user.

use std::fmt;

use super::found::place;

/// Something in the input that was read, but perhaps not as its author meant.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub(super) line: Option<usize>,
    /// The number of the game, if it concerns only one.
    pub(crate) game: Option<usize>,
    pub(super) concern: Concern,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.game, self.line) {
            (Some(game), line) => write!(f, "{}: {}", place(game, line), self.concern),
            (None, Some(line)) => write!(f, "line {line} {}", self.concern),
            (None, None) => self.concern.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Concern {
    #[error("has no game; taking it for a title")]
    Title,
    #[error("has moves only in a comment, so they are not read")]
    Comment,
    #[error(
        "has a result that no game follows; results are taken to stand above their games, as \
         the first one does"
    )]
    LoneResult,
    #[error(
        "has a result among other words, which is not read; write it after the moves, as in \
         33-31 or W+R"
    )]
    ResultInText,
    #[error(
        "has cells that no header names, so names and other details are not read; put a header \
         such as black,white,result,moves above it"
    )]
    Cells,
    #[error("has scores for a board that is already answered; put them on the board's line")]
    LateScores,
    #[error("names columns that are not used: {0}")]
    UnusedColumns(String),
    #[error("has JSON keys that are not read: {0}")]
    UnreadKeys(String),
    #[error("the year {0} is left out, as the date has another")]
    YearDiffers(String),
    #[error("the row has no moves")]
    NoMoves,
    #[error(
        "has text that is not UTF-8, and the file names no encoding; reading it as {0}. If \
         names look wrong, save the file as UTF-8"
    )]
    UnnamedEncoding(&'static str),
    #[error(
        "looks like UTF-8, but is read as {0}, which the file declares. If names look wrong, \
         write CA[UTF-8]"
    )]
    DoubtfulDeclaration(&'static str),
    #[error(
        "has bytes that are not {0}, as the file is or says it is; they become \u{fffd}. Save \
         all of the file as UTF-8"
    )]
    Undecodable(&'static str),
    #[error("the result {0} is not understood, and is left out; write it as in 33-31, B+2 or 1-0")]
    UnreadResult(String),
    #[error(
        "the result {0} is left out, as it could count discs or a lead; call its column \
         black_score, margin or winner"
    )]
    BareResult(String),
    #[error(
        "the result {0} is left out, as it could count discs or points; call its column \
         black_discs or white_discs, or give both sides' figures"
    )]
    BarePoints(String),
    #[error("the moves end {on_board:+} for Black, so the stated result, {stated}, is left out")]
    ResultDiffers { stated: String, on_board: f64 },
}
