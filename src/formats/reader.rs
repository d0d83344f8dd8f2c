//! The one way in for games and positions. It tells formats apart by content, and streams.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::assembler::Assembler;
use super::{BoundedLines, Problem, Record, decode, wthor};

/// A game or position, or the reason why it could not be read.
#[derive(Debug)]
pub struct Entry {
    /// From 1, counting those that could not be read.
    pub number: usize,
    /// Where it starts, from 1; `None` in a binary file.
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

enum Source<'a> {
    Wthor { games: wthor::Games<Box<dyn BufRead + 'a>>, count: usize },
    Text { lines: BoundedLines<Box<dyn BufRead + 'a>>, assembler: Box<Assembler> },
    Finished,
}

pub struct GameReader<'a> {
    source: Source<'a>,
    ready: VecDeque<Item>,
}

impl<'a> GameReader<'a> {
    pub fn new(mut input: impl Read + 'a) -> io::Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(wthor::HEADER_BYTES as u64).read_to_end(&mut start)?;
        let is_wthor = wthor::is_header(&start);
        // UTF-16 without a byte-order mark shows in the zero halves of its ASCII.
        let encoding = match start[..] {
            [1..=127, 0, _, 0, ..] => Some(UTF_16LE),
            [0, 1..=127, 0, ..] => Some(UTF_16BE),
            _ => None,
        };
        let whole = Cursor::new(start).chain(input);
        let source = if is_wthor {
            Source::Wthor {
                games: wthor::Games::new(Box::new(BufReader::new(whole)) as Box<dyn BufRead>)?,
                count: 0,
            }
        } else {
            let decoded = DecodeReaderBytesBuilder::new()
                .encoding(encoding)
                .utf8_passthru(true)
                .strip_bom(true)
                .build(whole);
            Source::Text {
                lines: BoundedLines(Box::new(BufReader::new(decoded))),
                assembler: Box::default(),
            }
        };
        Ok(Self { source, ready: VecDeque::new() })
    }

    /// Only the games and positions.
    pub fn entries(self) -> impl Iterator<Item = io::Result<Entry>> {
        self.filter_map(|item| match item {
            Ok(Item::Entry(entry)) => Some(Ok(entry)),
            Ok(Item::Stray { .. }) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// Reads one line or one binary game. False at the end.
    fn advance(&mut self) -> io::Result<bool> {
        match &mut self.source {
            Source::Finished => Ok(false),
            Source::Wthor { games, count } => {
                let Some(record) = games.next_game()? else { return Ok(false) };
                *count += 1;
                self.ready.push_back(Item::Entry(Entry { number: *count, line: None, record }));
                Ok(true)
            }
            Source::Text { lines, assembler } => {
                let line = lines.next().transpose()?;
                let more = line.is_some();
                match line {
                    // Old Macintosh files end their lines in a lone carriage return.
                    Some(Ok(bytes)) => {
                        decode(bytes).split('\r').for_each(|line| assembler.take_line(line))
                    }
                    Some(Err(too_long)) => assembler.refuse_line(&too_long),
                    None => assembler.finish(),
                }
                self.ready.extend(assembler.drain());
                Ok(more)
            }
        }
    }
}

impl Iterator for GameReader<'_> {
    type Item = io::Result<Item>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !matches!(self.source, Source::Finished) {
            let more = self.advance();
            if !matches!(more, Ok(true)) {
                self.source = Source::Finished;
            }
            if let Err(error) = more {
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
