//! Where games and positions come from: a file, stdin, or the argument itself.

use std::fs::File;
use std::io::{self, Cursor};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::output::tell;
use crate::formats::{Entry, GameReader, Problem, Record, excerpt};

/// Reads a file, or stdin for `-`.
pub fn open(path: &Path) -> Result<GameReader<'static>> {
    let reader = if path == Path::new("-") {
        GameReader::new(io::stdin().lock())
    } else {
        File::open(path).and_then(GameReader::new)
    };
    reader.with_context(|| format!("cannot read {}", path.display()))
}

/// An argument that is a file's name or a game.
pub struct Source {
    reader: GameReader<'static>,
    /// `None` if the argument is the game.
    file: Option<String>,
}

impl Source {
    pub fn open(argument: &str) -> Result<Self> {
        if argument == "-" || Path::new(argument).exists() {
            return Ok(Self {
                reader: open(Path::new(argument))?,
                file: Some(argument.to_owned()),
            });
        }
        let reader = || GameReader::new(Cursor::new(argument.to_owned()));
        let has_extension = argument
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.len() >= 3 && end.chars().all(|c| c.is_ascii_alphabetic()));
        match reader()?.entries().next().transpose()? {
            Some(entry) if entry.record.is_ok() || !has_extension => {
                Ok(Self { reader: reader()?, file: None })
            }
            _ => bail!(
                "{} is neither a file nor a game or position",
                if argument.len() < 200 { format!("{argument:?}") } else { excerpt(argument) }
            ),
        }
    }

    /// Each game with its number. One of another size or variant is passed over with a warning;
    /// any other that cannot be read is an error. With `pick`, only that game is looked at.
    pub fn games(self, pick: Option<usize>) -> impl Iterator<Item = Result<(usize, Record)>> {
        let Self { reader, file } = self;
        let picked = reader.entries().filter(move |entry| {
            entry.as_ref().map_or(true, |entry| pick.is_none_or(|pick| entry.number == pick))
        });
        picked.take(pick.map_or(usize::MAX, |_| 1)).filter_map(move |entry| {
            let name = file.as_deref().unwrap_or_default();
            let entry: Entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    return Some(Err(error).with_context(|| format!("cannot read {name}")));
                }
            };
            let place = if file.is_some() {
                format!("{name}: {}", entry.place())
            } else {
                format!("game {}", entry.number)
            };
            match entry.record {
                Err(problem @ Problem::Unsupported(_)) if pick.is_none() => {
                    tell(format_args!("warning: skipping {place}: {problem}"));
                    None
                }
                record => Some(record.map(|record| (entry.number, record)).context(place)),
            }
        })
    }
}

/// The error for a source that gave nothing.
pub fn no_game(argument: &str, pick: Option<usize>) -> anyhow::Error {
    match pick {
        Some(number) => anyhow::anyhow!("there is no game {number} in {argument}"),
        None => anyhow::anyhow!("there is no 8x8 Othello game or position in {argument}"),
    }
}

/// Every game of a file, which must all be readable.
pub fn games_of(path: &Path) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    let source = Source { reader: open(path)?, file: Some(path.display().to_string()) };
    Ok(source.games(None).map(|game| game.map(|(_, record)| record)))
}
