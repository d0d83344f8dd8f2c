//! The formats that can be written, and their names.

use std::fmt;
use std::path::Path;

/// A format in which games can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The Generic Game Format of NBoard and the GGS server.
    Ggf,
    /// The Smart Game Format, as Quarry and GoGui read it.
    Sgf,
    /// Portable Game Notation, as Edax reads it.
    Pgn,
    /// The binary files of the Fédération Française d'Othello.
    Wthor,
    /// One game a line, as in `f5d6c3`.
    Moves,
    /// The last position of each game, as 64 cells and the side to move.
    Obf,
    /// One JSON object a line.
    Json,
    /// A table for spreadsheets, with commas between its cells.
    Csv,
}

impl Format {
    pub(crate) const ALL: [Self; 8] = [
        Self::Ggf,
        Self::Sgf,
        Self::Pgn,
        Self::Wthor,
        Self::Moves,
        Self::Obf,
        Self::Json,
        Self::Csv,
    ];

    /// The format's name, and then the other extensions of its files.
    pub(crate) const fn names(self) -> &'static [&'static str] {
        match self {
            Self::Ggf => &["ggf"],
            Self::Sgf => &["sgf"],
            Self::Pgn => &["pgn"],
            Self::Wthor => &["wthor", "wtb"],
            Self::Moves => &["moves", "txt"],
            Self::Obf => &["obf"],
            Self::Json => &["json", "jsonl", "ndjson"],
            Self::Csv => &["csv"],
        }
    }

    /// The format that a file's extension names, in any case.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    /// The format with this name or extension, such as `wthor` or `wtb`, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.names().contains(&&*name.to_lowercase()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moves => f.write_str("a move list"),
            _ => f.write_str(&self.names()[0].to_uppercase()),
        }
    }
}
