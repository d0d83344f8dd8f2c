//! The library's way to read games, and games and positions as text.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use super::found::place;
use super::move_list::ListWriter;
use super::{Entry, Item, ItemReader, NameLists, Problem, Record, Warning, spell_board};
use crate::board::{Game, IllegalMove, Position};

/// Why a game could not be read. Games and lines count from 1, and a binary file has no lines.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The input failed. Nothing after this is read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A move breaks the rules.
    #[error("{}: move {number}: {cause}", place(*.game, *.line))]
    #[non_exhaustive]
    IllegalMove {
        /// The game's number in the input.
        game: usize,
        /// The line with the move.
        line: Option<usize>,
        /// The move's number. Passes have none.
        number: usize,
        /// The rule that it breaks.
        cause: IllegalMove,
    },
    /// The game is of another kind, such as one on another size of board.
    #[error("{}: {message}", place(*.game, *.line))]
    #[non_exhaustive]
    Unsupported {
        /// The game's number in the input.
        game: usize,
        /// The line on which it starts.
        line: Option<usize>,
        /// What kind it is.
        message: String,
    },
    /// The text is not a game, or can be read in two ways.
    #[error("{}: {message}", place(*.game, *.line))]
    #[non_exhaustive]
    Malformed {
        /// The game's number in the input.
        game: usize,
        /// The line with the fault.
        line: Option<usize>,
        /// What the fault is.
        message: String,
    },
    /// Text that was to be one game holds none.
    #[error("there is no game or position in the text")]
    NoGame,
    /// Text that was to be one game holds more.
    #[error("the text holds more than one game")]
    SeveralGames,
}

/// Reads games one by one: move lists, boards, tables, GGF, SGF, PGN, JSON and WTHOR.
///
/// It tells the formats apart by content, and holds only one game in memory. After a game that
/// cannot be read it goes on with the next. A position is read as a game without moves, and a
/// line without moves is taken for a title and skipped.
///
/// ```
/// use montano::{Color, GameReader};
///
/// let text = "[Black \"Ann\"] 1. f5 d6 2. c3 *\nf5f6e6a1\n";
/// let mut games = GameReader::new(text.as_bytes())?;
/// assert_eq!(games.next().unwrap()?.name(Color::Black), "Ann");
/// let error = games.next().unwrap().unwrap_err().to_string();
/// assert_eq!(error, "game 2 (line 2): move 4: a1 is illegal for White: it flips nothing");
/// # Ok::<(), montano::ReadError>(())
/// ```
pub struct GameReader<'a>(ItemReader<'a>);

impl<'a> GameReader<'a> {
    /// Reads from any bytes. It needs no buffer around them.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        Ok(Self(ItemReader::new(input)?))
    }

    /// Reads a file. WTHOR games get their names from the `.JOU` and `.TRN` files beside it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let mut reader = Self::new(File::open(&path)?)?;
        if let Some(names) = reader.0.name_lists() {
            *names = NameLists::beside(path.as_ref())?;
        }
        Ok(reader)
    }

    /// Returns the warnings that have arisen since the last call, such as that of a table's unused
    /// columns, or of an encoding that the file does not name.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.0.take_warnings()
    }
}

impl Iterator for GameReader<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.find_map(|item| match item {
            Ok(Item::Entry(entry)) => Some(entry.into_record()),
            Ok(Item::SkippedLine { .. }) => None,
            Err(error) => Some(Err(error.into())),
        })
    }
}

impl fmt::Debug for GameReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameReader").finish_non_exhaustive()
    }
}

impl Entry {
    fn into_record(self) -> Result<Record, ReadError> {
        let Self { number: game, line, record } = self;
        record.map_err(|problem| match problem {
            Problem::Illegal { number, cause } => {
                ReadError::IllegalMove { game, line, number, cause }
            }
            Problem::Unsupported(_) => {
                ReadError::Unsupported { game, line, message: problem.to_string() }
            }
            _ => ReadError::Malformed { game, line, message: problem.to_string() },
        })
    }
}

/// Reads exactly one game, in any text format. Blank text is a game without moves.
impl FromStr for Record {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut games = GameReader::new(text.as_bytes())?;
        let first = games.next().ok_or(ReadError::NoGame)??;
        match games.next().transpose()? {
            Some(_) => Err(ReadError::SeveralGames),
            None => Ok(first),
        }
    }
}

/// As a [`Record`] parses.
impl FromStr for Game {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        text.parse::<Record>().map(|record| record.game().clone())
    }
}

/// The last position of the game that the text holds.
impl FromStr for Position {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        text.parse::<Record>().map(|record| record.game().position())
    }
}

/// A move list such as `f5d6c3`, after the board if the game has a set-up start.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&if *self == Self::default() {
            String::new()
        } else {
            ListWriter::default().line(self)
        })
    }
}

/// The cells from a1 to h8 and the side to move, with `X` for Black, `O` for White and `-` for an
/// empty square.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&spell_board(*self))
    }
}
