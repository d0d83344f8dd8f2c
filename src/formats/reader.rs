//! The one way in for games and positions. It tells formats apart by content, and streams.

use std::io::{self, BufReader, Cursor, Read};

use super::found::{Found, Item};
use super::line_start::LineStart;
use super::loose::Loose;
use super::table::Table;
use super::text::Lines;
use super::{NameLists, Problem, Warning, json, pgn, tree, wthor};

enum Source<'a> {
    Wthor(Box<wthor::Games<Box<dyn Read + 'a>>>),
    Text(Box<Text<'a>>),
    Finished,
}

/// Reads games and positions in any format, which may change from one game to the next. What it
/// finds depends on the bytes alone, and not on how they arrive.
pub struct ItemReader<'a> {
    source: Source<'a>,
    found: Found,
}

impl<'a> ItemReader<'a> {
    pub fn new(mut input: impl Read + 'a) -> io::Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(1).read_to_end(&mut start)?;
        if start.first().is_some_and(|century| wthor::CENTURIES.contains(century)) {
            input.by_ref().take(wthor::HEADER_BYTES as u64 - 1).read_to_end(&mut start)?;
        }
        let is_wthor = wthor::is_header(&start);
        let whole = Cursor::new(start).chain(input);
        let source = if is_wthor {
            Source::Wthor(Box::new(wthor::Games::new(Box::new(BufReader::new(whole)))))
        } else {
            Source::Text(Box::new(Text {
                lines: Lines::new(whole),
                loose: Loose::default(),
                table: None,
                array: None,
            }))
        };
        Ok(Self { source, found: Found::default() })
    }

    /// Returns the lists that name the players and tournaments of a WTHOR file, which start empty.
    /// Text has none.
    pub fn name_lists(&mut self) -> Option<&mut NameLists> {
        if let Source::Wthor(games) = &mut self.source { Some(&mut games.names) } else { None }
    }

    /// Has an effect only on a WTHOR file.
    #[cfg(feature = "cli")]
    pub fn skim(&mut self, skim: super::Skim) {
        if let Source::Wthor(games) = &mut self.source {
            games.skim = Some(skim);
        }
    }

    /// Hands out each board as soon as its line ends, for a script that waits for the answer.
    /// Moves on the lines below it then give a further entry.
    #[cfg(feature = "cli")]
    pub fn answer_boards_at_once(&mut self) {
        if let Source::Text(text) = &mut self.source {
            text.loose.answers_boards = true;
        }
    }

    /// Returns the warnings that have arisen since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.found.warnings)
    }

    /// Returns only the games and positions.
    #[cfg(feature = "cli")]
    pub fn entries(self) -> impl Iterator<Item = io::Result<super::Entry>> {
        self.filter_map(|item| match item {
            Ok(Item::Entry(entry)) => Some(Ok(entry)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// Reads at least a line or a binary game. Returns false at the end.
    fn advance(&mut self) -> io::Result<bool> {
        match &mut self.source {
            Source::Finished => Ok(false),
            Source::Wthor(games) => {
                Ok(games.next_game()?.map(|record| self.found.push(None, record)).is_some())
            }
            Source::Text(text) => {
                let more = text.advance(&mut self.found);
                text.lines.doubts.drain(..).for_each(|(line, doubt)| self.found.warn(line, doubt));
                text.lines.failure.take().map_or(Ok(more), Err)
            }
        }
    }
}

struct Text<'a> {
    lines: Lines<'a>,
    loose: Loose,
    table: Option<Table>,
    array: Option<json::Array>,
}

impl Text<'_> {
    fn advance(&mut self, found: &mut Found) -> bool {
        let Self { lines, loose, table, array } = self;
        if array.is_some() {
            array.take_if(|array| !array.read_next(lines, found));
            return true;
        }
        let Some(line) = lines.next() else {
            loose.finish(found);
            return false;
        };
        table.take_if(|table| !table.take(&line, lines, found));
        if table.is_some() {
            return true;
        }
        let (number, start) = (line.number, LineStart::looking_ahead(&line, lines));
        match start {
            LineStart::Comment | LineStart::Text => *table = Table::headed_by(&line, lines, found),
            LineStart::Tree(offset @ 1..) => {
                loose.take_any_moves(number, &line.text()[..offset], found);
                loose.finish(found);
            }
            _ => loose.finish(found),
        }
        match start {
            _ if table.is_some() => {
                loose.forgive_title(found);
                loose.finish(found);
            }
            LineStart::Comment => loose.take_any_moves(number, line.text(), found),
            LineStart::Text => loose.take(&line, lines, found),
            LineStart::TooLong => found.game(number, Err(Problem::LineTooLong.at(number))),
            LineStart::Pgn => {
                let game = pgn::read(line, lines, found);
                found.game(number, game);
            }
            LineStart::Tree(offset) => {
                let game = tree::read(line.after(offset), lines);
                found.game(number, game.map_err(|problem| problem.at(number)));
            }
            LineStart::Json(offset) => *array = json::read(&line.after(offset), lines, found),
        }
        true
    }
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
