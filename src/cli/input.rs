//! Where games and positions come from: a file, stdin, or the argument itself.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};

use super::output::tell;
use crate::formats::{Format, Item, ItemReader, NameLists, Problem, Record, excerpt};

/// How long a pipe may be silent before its writer is taken to wait for an answer.
const FIRST_PATIENCE: Duration = Duration::from_millis(200);
/// The same, once the writer is known to wait.
const LATER_PATIENCE: Duration = Duration::from_millis(1);

fn open_bytes(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Also returns the lists of names that were read for a WTHOR file.
fn reader_of(
    path: &Path,
    bytes: io::Result<impl Read + 'static>,
) -> Result<(ItemReader<'static>, Vec<PathBuf>)> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut reader = bytes.and_then(ItemReader::new).with_context(cannot_read)?;
    let mut lists = Vec::new();
    if let Some(names) = reader.name_lists().filter(|_| path != Path::new("-")) {
        match NameLists::beside(path) {
            Ok(found) => *names = found,
            Err(error) => tell(format_args!("warning: reading no names from {error}")),
        }
        lists.extend(names.files().map(Path::to_owned));
    }
    Ok((reader, lists))
}

/// Reads a file, or stdin for `-`, for a command that answers each position as it comes.
pub fn open_dialogue(path: &Path) -> Result<ItemReader<'static>> {
    let is_file = if path == Path::new("-") {
        same_file::Handle::stdin().and_then(|stdin| stdin.as_file().metadata())
    } else {
        path.metadata()
    };
    let may_wait = !is_file.is_ok_and(|metadata| metadata.is_file());
    let bytes =
        open_bytes(path).map(|bytes| if may_wait { Box::new(Pausing::new(bytes)) } else { bytes });
    Ok(reader_of(path, bytes)?.0)
}

/// A stream that reports `WouldBlock` once whenever its writer falls silent.
struct Pausing {
    chunks: Receiver<io::Result<Vec<u8>>>,
    unread: Cursor<Vec<u8>>,
    patience: Duration,
    paused: bool,
}

impl Pausing {
    fn new(mut input: impl Read + Send + 'static) -> Self {
        let (sink, chunks) = bounded(4);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let chunk = input.read(&mut buffer).map(|length| buffer[..length].to_vec());
                if chunk.as_ref().is_ok_and(Vec::is_empty) || sink.send(chunk).is_err() {
                    break;
                }
            }
        });
        Self { chunks, unread: Cursor::default(), patience: FIRST_PATIENCE, paused: true }
    }
}

impl Read for Pausing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let patience = if self.paused { Duration::MAX } else { self.patience };
            match self.chunks.recv_timeout(patience) {
                Ok(chunk) => (self.unread, self.paused) = (Cursor::new(chunk?), false),
                Err(RecvTimeoutError::Disconnected) => {}
                Err(RecvTimeoutError::Timeout) => {
                    (self.paused, self.patience) = (true, LATER_PATIENCE);
                    return Err(io::ErrorKind::WouldBlock.into());
                }
            }
        }
        self.unread.read(buffer)
    }
}

/// An argument that is a file's name or a game.
pub struct Source {
    reader: ItemReader<'static>,
    /// `None` if the argument is the game.
    file: Option<PathBuf>,
    name_lists: Vec<PathBuf>,
}

impl Source {
    pub fn open(argument: &str) -> Result<Self> {
        if argument == "-" || Path::new(argument).exists() {
            return Self::open_file(Path::new(argument));
        }
        let reader = || ItemReader::new(Cursor::new(argument.to_owned()));
        let has_extension = argument
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.len() >= 3 && end.chars().all(|c| c.is_ascii_alphabetic()));
        let names_format = Format::of_path(Path::new(argument)).is_some();
        match reader()?.entries().next().transpose()? {
            Some(entry) if !names_format && (entry.record.is_ok() || !has_extension) => {
                Ok(Self { reader: reader()?, file: None, name_lists: Vec::new() })
            }
            _ => bail!(
                "{} is neither a file nor a game or position",
                if argument.len() < 200 { format!("{argument:?}") } else { excerpt(argument) }
            ),
        }
    }

    fn open_file(path: &Path) -> Result<Self> {
        let (reader, name_lists) = reader_of(path, open_bytes(path))?;
        Ok(Self { reader, file: Some(path.to_owned()), name_lists })
    }

    fn is_typed(&self) -> bool {
        self.file.is_none()
    }

    /// The files that it reads, with `-` for stdin.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.file.iter().chain(&self.name_lists)
    }

    /// Each game with its number. One of another size or variant is passed over with a warning;
    /// any other that cannot be read is an error. With `pick`, only that game is looked at.
    pub fn games(self, pick: Option<usize>) -> impl Iterator<Item = Result<(usize, Record)>> {
        let name = self.file.map(|path| format!("{}: ", path.display())).unwrap_or_default();
        let (mut follows_game, mut warned) = (false, pick.is_some());
        let games = self.reader.filter_map(move |item| {
            let entry = match item {
                Ok(Item::Entry(entry)) => entry,
                // Text before the first game is a title. Later it may be a game that went wrong.
                Ok(Item::Stray { line }) => {
                    if follows_game && !std::mem::replace(&mut warned, true) {
                        tell(format_args!(
                            "warning: {name}line {line} has no moves; taking such lines for titles"
                        ));
                    }
                    return None;
                }
                Err(error) => {
                    let name = name.trim_end_matches(": ");
                    return Some(Err(error).with_context(|| format!("cannot read {name}")));
                }
            };
            follows_game = true;
            if pick.is_some_and(|pick| entry.number != pick) {
                return None;
            }
            let place = || match entry.line {
                Some(1) if name.is_empty() => format!("game {}", entry.number),
                _ => format!("{name}{}", entry.place()),
            };
            match entry.record {
                Ok(record) => Some(Ok((entry.number, record))),
                Err(ref problem @ Problem::Unsupported(_)) if pick.is_none() => {
                    tell(format_args!("warning: skipping {}: {problem}", place()));
                    None
                }
                Err(ref problem) => Some(Err(problem.clone()).context(place())),
            }
        });
        games.take(pick.map_or(usize::MAX, |_| 1))
    }

    /// The game that `pick` names, or else the first, with a warning if there are more.
    pub fn one_game(self, pick: Option<usize>, advice: &str) -> Result<Option<Record>> {
        let is_typed = self.is_typed();
        let mut games = self.games(pick);
        let first = games.next().transpose()?;
        match games.next() {
            // What looks like a second game may be the mistyped end of the first.
            Some(Err(error)) if is_typed => return Err(error),
            Some(Err(error)) => tell(format_args!("warning: taking the first game, but {error:#}")),
            Some(Ok(_)) => {
                tell(format_args!("warning: this is the first of several games{advice}"))
            }
            None => {}
        }
        Ok(first.map(|(_, record)| record))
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
    Ok(Source::open_file(path)?.games(None).map(|game| game.map(|(_, record)| record)))
}

/// The first game of a file.
pub fn first_game_of(path: &Path) -> Result<Record> {
    let game = Source::open_file(path)?.one_game(None, "")?;
    game.ok_or_else(|| no_game(&path.display().to_string(), None))
}
