//! Where games and positions come from: a file, stdin, or the argument itself.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use walkdir::WalkDir;

use super::options::count_up_to;
use super::output::{counted, tell};
use crate::book::names::Opening;
use crate::formats::{Format, Item, ItemReader, NameLists, Problem, Record, Skim, excerpt};

/// Warnings about single games name this many in each file.
const NAMED_GAMES: usize = 5;

/// One game of an input, and one position of a game.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Pick {
    /// Only this game of a file, from 1
    #[arg(long, value_name = "N", value_parser = count_up_to(u32::MAX.into()))]
    pub game: Option<usize>,
    /// The game only up to the position after move N; passes are not counted
    #[arg(long, value_name = "N")]
    pub at: Option<usize>,
}

impl Pick {
    pub fn is_given(self) -> bool {
        self.game.or(self.at).is_some()
    }

    pub fn shorten(self, mut record: Record) -> Result<Record, Problem> {
        self.at.map_or(Ok(()), |moves| record.keep_moves(moves)).map(|()| record)
    }

    /// Returns the picked game of an argument, or else its first. No argument means the start.
    pub fn one_game(self, argument: Option<&str>) -> Result<Record> {
        let Some(argument) = argument.filter(|text| !text.trim().is_empty()) else {
            ensure!(
                self.game.is_none_or(|game| game == 1),
                no_game("the start position", self.game)
            );
            return Ok(self.shorten(Record::default())?);
        };
        Source::open(argument)?.one_game(self)?.ok_or_else(|| no_game(argument, self.game))
    }
}

fn open_bytes(path: &Path) -> io::Result<Box<dyn Read>> {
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

/// Reads a file, a typed game, or stdin for `-`, where each board is handed out as soon as its
/// line ends.
pub fn open_dialogue(path: &Path) -> Result<impl Iterator<Item = io::Result<Item>> + use<>> {
    let typed = path
        .to_str()
        .filter(|_| path != "-" && !path.exists())
        .and_then(|text| Source::open(text).ok());
    let mut source = typed.map_or_else(|| Source::open_file(path), Ok)?;
    if path == Path::new("-") {
        source.reader.answer_boards_at_once();
    }
    Ok(source.items(None))
}

/// An argument that is a file's name, an opening's name or a game.
pub struct Source {
    reader: ItemReader<'static>,
    /// There is no file if the argument is the game.
    file: Option<PathBuf>,
    name_lists: Vec<PathBuf>,
}

impl Source {
    pub fn open(argument: &str) -> Result<Self> {
        if argument == "-" || Path::new(argument).exists() {
            return Self::open_file(Path::new(argument));
        }
        let text = Opening::named(argument)
            .map_or(argument.to_owned(), |opening| opening.game.to_string());
        let reader = || ItemReader::new(Cursor::new(text.clone()));
        let has_extension = argument
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.len() >= 3 && end.chars().all(|c| c.is_ascii_alphabetic()));
        let names_format = names_games(Path::new(argument));
        match reader()?.entries().next().transpose()? {
            Some(entry) if !names_format && (entry.record.is_ok() || !has_extension) => {
                Ok(Self { reader: reader()?, file: None, name_lists: Vec::new() })
            }
            _ => bail!(
                "{} is neither a file nor a game or position, nor an opening that \
                 `montano explore --names` lists",
                if argument.len() < 200 { format!("{argument:?}") } else { excerpt(argument) }
            ),
        }
    }

    pub fn open_file(path: &Path) -> Result<Self> {
        let (reader, name_lists) = reader_of(path, open_bytes(path))?;
        Ok(Self { reader, file: Some(path.to_owned()), name_lists })
    }

    pub fn skimming(mut self, skim: Skim) -> Self {
        self.reader.skim(skim);
        self
    }

    fn is_typed(&self) -> bool {
        self.file.is_none()
    }

    /// Returns the files that it reads, with `-` for stdin.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.file.iter().chain(&self.name_lists)
    }

    /// Returns what a message about it starts with.
    fn prefix(&self) -> String {
        self.file.as_ref().map(|path| format!("{}: ", path.display())).unwrap_or_default()
    }

    /// Tells the reader's warnings as they arise, but none about other games than a picked one.
    fn items(mut self, pick: Option<usize>) -> impl Iterator<Item = io::Result<Item>> {
        let (name, mut games) = (self.prefix(), 0);
        std::iter::from_fn(move || {
            let item = self.reader.next();
            for warning in self.reader.take_warnings() {
                if warning.game.zip(pick).is_some_and(|(game, pick)| game != pick) {
                    continue;
                }
                games += usize::from(warning.game.is_some());
                if warning.game.is_none() || games <= NAMED_GAMES {
                    tell(format_args!("warning: {name}{warning}"));
                }
            }
            if item.is_none() && games > NAMED_GAMES {
                let more = std::mem::take(&mut games) - NAMED_GAMES;
                tell(format_args!("warning: {name}{} like those", counted(more, "more warning")));
            }
            item
        })
    }

    /// Returns each game with its number. One of another size or variant is passed over with a
    /// warning; any other that cannot be read is an error. Only a picked game is looked at.
    pub fn games(self, chosen: Pick) -> impl Iterator<Item = Result<(usize, Record)>> {
        let pick = chosen.game;
        let name = self.prefix();
        let (mut follows_game, mut warned) = (false, pick.is_some());
        let games = self.items(pick).filter_map(move |item| {
            let mut entry = match item {
                Ok(Item::Entry(entry)) => entry,
                // Text before the first game is a title. Later it may be a game that went wrong.
                Ok(Item::SkippedLine { line }) => {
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
            entry.record = entry.record.and_then(|record| chosen.shorten(record));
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

    /// Returns the game that `pick` names, or else the first, with a warning if there are more.
    fn one_game(self, pick: Pick) -> Result<Option<Record>> {
        let is_typed = self.is_typed();
        let mut games = self.games(Pick { at: None, ..pick });
        let first = games.next().transpose()?;
        match games.next() {
            // What looks like a second game may be the mistyped end of the first.
            Some(Err(error)) if is_typed => return Err(error),
            Some(Err(error)) => tell(format_args!("warning: taking the first game, but {error:#}")),
            Some(Ok(_)) => tell(format_args!(
                "warning: this is the first of several games; --game N picks another"
            )),
            None => {}
        }
        Ok(first.map(|(_, record)| pick.shorten(record)).transpose()?)
    }
}

/// Tells whether an error leaves the rest of the input unread, and not just one game.
pub fn ends_input(error: &anyhow::Error) -> bool {
    error.is::<io::Error>() || error.downcast_ref() == Some(&Problem::GameTooLong)
}

/// Returns the error for a source that gave nothing.
pub fn no_game(argument: &str, pick: Option<usize>) -> anyhow::Error {
    match pick {
        Some(number) => anyhow::anyhow!("there is no game {number} in {argument}"),
        None => anyhow::anyhow!("there is no 8x8 Othello game or position in {argument}"),
    }
}

/// Returns every game of a file, which must all be readable.
pub fn games_of(path: &Path) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    Ok(Source::open_file(path)?.games(Pick::default()).map(|game| game.map(|(_, record)| record)))
}

/// Tables with tabs are read, but not written.
fn names_games(path: &Path) -> bool {
    Format::of_path(path).is_some()
        || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("tsv"))
}

/// Returns these files, and those in and below these folders whose extension names a format.
pub fn game_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let count = files.len();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        for found in walk.filter_entry(|found| found.depth() == 0 || !is_hidden(found.file_name()))
        {
            let found =
                found.with_context(|| format!("cannot read the folder {}", path.display()))?;
            if found.file_type().is_file() && names_games(found.path()) {
                files.push(found.into_path());
            }
        }
        ensure!(
            files.len() > count,
            "the folder {} has no file of games, such as a .wtb, .ggf, .pgn or .txt; unpack any archive first",
            path.display()
        );
    }
    Ok(files)
}
