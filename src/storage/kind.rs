//! What a file is, told by its first bytes, so that no output replaces one of another kind.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::MATCH_LOG_KEY;

/// This many bytes tell a file's kind.
const HEAD_BYTES: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Book,
    Weights,
    People,
    SolverModel,
    TrainingData,
    Checkpoint,
    TuningRun,
    MatchLog,
    TrafficLog,
    EdaxBook,
    /// What Edax's `book export` writes.
    EdaxBookText,
    EgaroucidBook,
    ZebraBook,
    Archive,
    Picture,
    WebPage,
    WthorGames,
    WthorNames,
    /// Any other text, such as games.
    Text,
    /// Any other bytes.
    Binary,
}

impl FileKind {
    pub fn of(bytes: &[u8]) -> Self {
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        let text = String::from_utf8_lossy(head);
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        match head {
            _ if head.starts_with(b"MONTBOOK") => Self::Book,
            _ if head.starts_with(b"MONTEVAL") => Self::Weights,
            _ if head.starts_with(b"MONTHUMN") => Self::People,
            _ if head.starts_with(b"MONTCOST") => Self::SolverModel,
            _ if head.starts_with(b"MONTDATA") => Self::TrainingData,
            _ if head.starts_with(b"MONTCKPT") => Self::Checkpoint,
            _ if head.starts_with(b"XADEKOOB") => Self::EdaxBook,
            _ if head.starts_with(b"DICUORAGE") => Self::EgaroucidBook,
            // Zebra begins with the numbers 2718 and 2818, in either byte order.
            [0x9e, 0x0a, 0x02, 0x0b, ..] | [0x0a, 0x9e, 0x0b, 0x02, ..] => Self::ZebraBook,
            [b'P', b'K', 3, 4, ..] | [b'7', b'z', 0xbc, 0xaf, ..] | [0x1f, 0x8b, ..] => {
                Self::Archive
            }
            _ if is_edax_book_line(text.lines().next().unwrap_or_default()) => Self::EdaxBookText,
            // A WTHOR header has the file's date, its count of games and its count of names.
            [19..=21, 0..=99, 0..=12, 0..=31, 0, 0, 0, 0, low, high, ..] if low | high > 0 => {
                Self::WthorNames
            }
            [19..=21, 0..=99, 0..=12, 0..=31, ..] => Self::WthorGames,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::Text,
            [b'[', b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', ..] => Self::TrafficLog,
            _ if text.contains(&format!("CO[{MATCH_LOG_KEY}")) => Self::MatchLog,
            _ if head.contains(&0) || head.starts_with(b"%PDF") => Self::Binary,
            _ if start.starts_with('{') && text.contains("\"montano-tune\":") => Self::TuningRun,
            _ if start.to_lowercase().starts_with("<!doctype html") => Self::WebPage,
            _ if start.starts_with('<') && text.contains("<svg") => Self::Picture,
            _ => Self::Text,
        }
    }

    /// A missing or empty file has no kind, nor has a device or a pipe.
    pub fn of_file(path: &Path) -> io::Result<Option<Self>> {
        if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Ok(None);
        }
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Ok(Some(Self::of(&head)))
    }

    /// Fails if `path` is a file of another kind. Games may change between text and WTHOR.
    pub fn may_replace(self, path: &Path) -> io::Result<()> {
        match (Self::of_file(path)?, self) {
            (None, _) | (Some(Self::Text | Self::WthorGames), Self::Text | Self::WthorGames) => {
                Ok(())
            }
            (Some(old), _) if old == self => Ok(()),
            (Some(old), _) => Err(refusal(old)),
        }
    }

    /// Fails if `path`, which is to be read and added to, is plainly of another kind. Its reader
    /// says better what is wrong with any other file.
    pub fn may_continue(self, path: &Path) -> io::Result<()> {
        match Self::of_file(path) {
            Ok(Some(old)) if ![self, Self::Text, Self::Binary].contains(&old) => Err(refusal(old)),
            _ => Ok(()),
        }
    }
}

/// Such a line has a board, a level, a move and a score.
fn is_edax_book_line(line: &str) -> bool {
    matches!(line.split(',').collect::<Vec<_>>()[..], [board, level, square, score]
        if board.len() == 66 && board.ends_with(" X") && square.len() == 2
            && level.parse::<u8>().is_ok() && score.parse::<i8>().is_ok())
}

/// Returns the error for a file that is not replaced, because it is what `old` says.
pub fn refusal(old: impl fmt::Display) -> io::Error {
    io::Error::new(
        io::ErrorKind::AlreadyExists,
        format!("it is {old}; write to another file, or remove this one first"),
    )
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Book => "a book",
            Self::Weights => "a file of weights",
            Self::People => "a model of people",
            Self::SolverModel => "a model for the solver",
            Self::TrainingData => "training data",
            Self::Checkpoint => "a checkpoint of training",
            Self::TuningRun => "a tuning run",
            Self::MatchLog => "a match log",
            Self::TrafficLog => "a log of traffic",
            Self::EdaxBook => "an Edax book",
            Self::EdaxBookText => "an Edax book as text",
            Self::EgaroucidBook => "an Egaroucid book",
            Self::ZebraBook => "a Zebra book",
            Self::Archive => "a compressed file",
            Self::Picture => "an SVG picture",
            Self::WebPage => "a web page",
            Self::WthorGames => "a WTHOR file of games",
            Self::WthorNames => "a WTHOR list of names",
            Self::Text => "a file of games or other text",
            Self::Binary => "a binary file of an unknown kind",
        })
    }
}
