//! The one way in for games and positions. It tells formats apart by content, and streams.

use std::io::{self, BufReader, Cursor, Read};

use super::found::{Entry, Found, Item};
use super::line_start::LineStart;
use super::loose::Loose;
use super::text::{Lines, is_transient};
use super::{NameLists, Problem, Skim, json, pgn, tree, wthor};

enum Source<'a> {
    Wthor(Box<wthor::Games<Box<dyn Read + 'a>>>),
    Text(Box<(Lines<'a>, Loose)>),
    Finished,
}

/// Reads games and positions in any format, which may change from one game to the next.
///
/// A board is held until the next line shows whether moves follow it. An input that fails once
/// with `WouldBlock` gets the board at once, and is then read again.
pub struct ItemReader<'a> {
    source: Source<'a>,
    found: Found,
}

impl<'a> ItemReader<'a> {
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

    /// Has an effect only on a WTHOR file.
    pub fn skim(&mut self, skim: Skim) {
        if let Source::Wthor(games) = &mut self.source {
            games.skim = Some(skim);
        }
    }

    /// Only the games and positions.
    pub fn entries(self) -> impl Iterator<Item = io::Result<Entry>> {
        self.filter_map(|item| match item {
            Ok(Item::Entry(entry)) => Some(Ok(entry)),
            Ok(Item::SkippedLine { .. } | Item::LoneResult { .. }) => None,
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
    let (number, start) = (line.number, LineStart::looking_ahead(&line, lines));
    if let LineStart::Tree(offset @ 1..) = start {
        loose.take_prefix(&line, offset, found);
    }
    if !matches!(start, LineStart::Comment | LineStart::Text) {
        loose.finish(found);
    }
    match start {
        LineStart::Comment => {}
        LineStart::Text => loose.take(&line, lines, found),
        LineStart::TooLong => found.game(number, Err(Problem::LineTooLong.at(number))),
        LineStart::Pgn => found.game(number, pgn::read(line, lines)),
        LineStart::Tree(offset) => {
            let game = tree::read(line.after(offset), lines);
            found.game(number, game.map_err(|problem| problem.at(number)));
        }
        LineStart::Json(offset) => {
            json::read(&line.after(offset), lines)
                .into_iter()
                .for_each(|game| found.game(number, game));
        }
    }
    true
}

impl Iterator for ItemReader<'_> {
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
