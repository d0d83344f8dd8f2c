//! The one way in for games and positions. It tells formats apart by content, and streams.

use std::collections::VecDeque;
use std::io::{self, BufReader, Cursor, Read};

use super::loose::Loose;
use super::problem::Fault;
use super::text::{Line, Lines, is_transient};
use super::{NameLists, Problem, Record, json, pgn, tree, wthor};

/// How far into a line a GGF or SGF game may start.
const MAX_PREFIX_BYTES: usize = 200;

/// A game or position, or the reason why it could not be read.
#[derive(Debug)]
pub struct Entry {
    /// From 1, counting those that could not be read.
    pub number: usize,
    /// Where it starts or where its problem is, from 1; `None` in a binary file.
    pub line: Option<usize>,
    pub record: Result<Record, Problem>,
}

impl Entry {
    /// As in `game 3 (line 7)`.
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("game {} (line {line})", self.number),
            None => format!("game {}", self.number),
        }
    }
}

#[derive(Debug)]
pub enum Item {
    Entry(Entry),
    /// A line of text that is neither a comment nor part of a game, such as a title.
    Stray {
        line: usize,
    },
}

/// The items that were read and not yet handed out.
#[derive(Default)]
pub(super) struct Found {
    items: VecDeque<Item>,
    entries: usize,
}

impl Found {
    fn push(&mut self, line: Option<usize>, record: Result<Record, Problem>) {
        self.entries += 1;
        self.items.push_back(Item::Entry(Entry { number: self.entries, line, record }));
    }

    /// Adds the game that starts on `line`.
    pub fn game(&mut self, line: usize, game: Result<Record, Fault>) {
        match game {
            Ok(record) => self.push(Some(line), Ok(record)),
            Err(Fault { line, problem }) => self.push(Some(line), Err(problem)),
        }
    }

    pub fn stray(&mut self, line: usize) {
        self.items.push_back(Item::Stray { line });
    }
}

/// What a line of text starts. This alone decides the format of a game, and the format's own
/// grammar then reads it to its end. A number is the offset of the opening bracket.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    TooLong,
    Comment,
    Pgn,
    Json(usize),
    /// GGF or SGF.
    Tree(usize),
    /// Moves, a board, a title or nothing.
    Text,
}

impl Start {
    pub fn of(line: &Line) -> Self {
        let text = line.text();
        if line.too_long {
            Self::TooLong
        } else if pgn::starts_with_tag(text) {
            Self::Pgn
        } else if let Some(offset) = json_offset(text) {
            Self::Json(offset)
        } else if ["#", "%", "//", ";"].iter().any(|mark| text.starts_with(mark)) {
            Self::Comment
        } else {
            tree_offset(text).map_or(Self::Text, Self::Tree)
        }
    }

    /// Like [`of`](Self::of), but an opening bracket alone on its line is told by what follows.
    fn looking_ahead(line: &Line, lines: &mut Lines) -> Self {
        let bracket = line.text();
        if !matches!(bracket, "(" | "{" | "[") {
            return Self::of(line);
        }
        let Some(next) = lines.find(|next| next.too_long || !next.text().is_empty()) else {
            return Self::Text;
        };
        let start = match (bracket, next.text().chars().next()) {
            ("(", Some(';')) => Self::Tree(0),
            ("{", Some('"')) | ("[", Some('"' | '[')) => Self::Json(0),
            _ => Self::Text,
        };
        lines.put_back(next);
        start
    }
}

/// An array of objects is read one object at a time, so that it may be of any length. Othello
/// Quest's messages have a prefix such as `5:::`.
fn json_offset(text: &str) -> Option<usize> {
    let value = text.trim_start_matches(|c: char| c.is_ascii_digit() || ":, ".contains(c));
    let value = value
        .strip_prefix('[')
        .map(str::trim_start)
        .filter(|rest| rest.starts_with('{'))
        .unwrap_or(value);
    let inside = value.get(1..)?.trim_start();
    let is_json = match value.as_bytes()[0] {
        b'{' => starts_with_key(inside) || inside.is_empty() && text.starts_with('['),
        b'[' => inside.trim_start_matches(['[', ' ']).starts_with('"'),
        _ => false,
    };
    is_json.then_some(text.len() - value.len())
}

/// Tells an object from a comment that starts with a quotation.
fn starts_with_key(text: &str) -> bool {
    let key = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    key.is_some_and(|(_, after)| after.trim_start().starts_with(':'))
}

/// What stands before the game, such as a count or `set game`, cannot open a comment.
fn tree_offset(text: &str) -> Option<usize> {
    let offset = text.bytes().take(MAX_PREFIX_BYTES).position(|byte| b"({#%".contains(&byte))?;
    let root = text[offset..].strip_prefix('(')?.trim_start().strip_prefix(';')?.trim_start();
    (offset == 0 || root.is_empty() || root.starts_with(char::is_uppercase)).then_some(offset)
}

enum Source<'a> {
    Wthor(Box<wthor::Games<Box<dyn Read + 'a>>>),
    Text(Box<(Lines<'a>, Loose)>),
    Finished,
}

/// Reads games and positions in any format, which may change from one game to the next.
///
/// A board is held until the next line shows whether moves follow it. An input that fails once
/// with `WouldBlock` gets the board at once, and is then read again.
pub struct GameReader<'a> {
    source: Source<'a>,
    found: Found,
}

impl<'a> GameReader<'a> {
    pub fn new(mut input: impl Read + 'a) -> io::Result<Self> {
        let mut start = Vec::new();
        loop {
            let missing = (wthor::HEADER_BYTES - start.len()) as u64;
            match input.by_ref().take(missing).read_to_end(&mut start) {
                Err(error) if is_transient(&error) => {}
                Err(error) => return Err(error),
                Ok(_) => break,
            }
        }
        let is_wthor = wthor::is_header(&start);
        let whole = Cursor::new(start).chain(input);
        let source = if is_wthor {
            Source::Wthor(Box::new(wthor::Games::new(Box::new(BufReader::new(whole)))))
        } else {
            Source::Text(Box::new((Lines::new(whole), Loose::default())))
        };
        Ok(Self { source, found: Found::default() })
    }

    /// The lists that name the players and tournaments of a WTHOR file. They start empty.
    /// `None` if the input is text.
    pub fn name_lists(&mut self) -> Option<&mut NameLists> {
        if let Source::Wthor(games) = &mut self.source { Some(&mut games.names) } else { None }
    }

    /// Only the games and positions.
    pub fn entries(self) -> impl Iterator<Item = io::Result<Entry>> {
        self.filter_map(|item| match item {
            Ok(Item::Entry(entry)) => Some(Ok(entry)),
            Ok(Item::Stray { .. }) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// Reads at least a line or a binary game. False at the end.
    fn advance(&mut self) -> io::Result<bool> {
        match &mut self.source {
            Source::Finished => Ok(false),
            Source::Wthor(games) => {
                Ok(games.next_game()?.map(|record| self.found.push(None, record)).is_some())
            }
            Source::Text(text) => {
                let (lines, loose) = &mut **text;
                let more = read_text(lines, loose, &mut self.found);
                lines.failure.take().map_or(Ok(more), Err)
            }
        }
    }
}

fn read_text(lines: &mut Lines, loose: &mut Loose, found: &mut Found) -> bool {
    if loose.holds_board() && lines.is_paused() {
        loose.release_board(found);
        return true;
    }
    let Some(line) = lines.next() else {
        loose.finish(found);
        return false;
    };
    let (number, start) = (line.number, Start::looking_ahead(&line, lines));
    if let Start::Tree(offset @ 1..) = start {
        loose.take_prefix(&line, offset, found);
    }
    if !matches!(start, Start::Comment | Start::Text) {
        loose.finish(found);
    }
    match start {
        Start::Comment => {}
        Start::Text => loose.take(&line, lines, found),
        Start::TooLong => found.game(number, Err(Problem::LineTooLong.at(number))),
        Start::Pgn => found.game(number, pgn::read(line, lines)),
        Start::Tree(offset) => {
            let game = tree::read(line.after(offset), lines);
            found.game(number, game.map_err(|problem| problem.at(number)));
        }
        Start::Json(offset) => {
            json::read(&line.after(offset), lines)
                .into_iter()
                .for_each(|game| found.game(number, game));
        }
    }
    true
}

impl Iterator for GameReader<'_> {
    type Item = io::Result<Item>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.found.items.is_empty() && !matches!(self.source, Source::Finished) {
            let more = self.advance();
            if !matches!(more, Ok(true)) {
                self.source = Source::Finished;
            }
            if let Err(error) = more {
                // A game that the failure cut short must not pass for a whole one.
                self.found.items.clear();
                return Some(Err(error));
            }
        }
        self.found.items.pop_front().map(Ok)
    }
}
