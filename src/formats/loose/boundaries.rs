//! Where a game of loose text ends, by the rules under "Where a game ends" in docs/games.md.

use super::reading::Reading;
use super::row::{Content, Row};
use super::tokens::Token;
use crate::board::{Position, SquareSet};
use crate::formats::found::Found;
use crate::formats::problem::malformed;
use crate::formats::{Problem, Record};

/// No game has more lines and words than this.
const MAX_SIZE: usize = 2000;

/// The lines of one game, or of the few that rule 4 may yet show to be a list.
#[derive(Default)]
pub struct Block {
    /// The game starts on this line.
    pub line: usize,
    /// Rows of nothing but passes or a result are left out here.
    pub rows: Vec<Row>,
    pub reading: Reading,
    pub board: Option<Position>,
    pub has_result: bool,
    /// The game was handed out, and no row has come since.
    pub is_answered: bool,
    size: usize,
    /// The game is in a list, and this tells whether blank lines part the list's games.
    list: Option<bool>,
    /// This is the game above with the rows added, if only a blank line parts them.
    joined: Option<Reading>,
}

impl Block {
    pub fn new(line: usize, board: Option<Record>, first: Row) -> Self {
        let start = board.as_ref().map(|record| record.game().start());
        let reading = Reading::new(board.unwrap_or_default());
        let mut block = Self { line, board: start, reading, ..Self::default() };
        block.add(first);
        block
    }

    fn add(&mut self, row: Row) {
        self.joined.iter_mut().chain([&mut self.reading]).for_each(|reading| reading.add(&row));
        self.size += 1 + row.body.len();
        (self.has_result, self.is_answered) = (row.result().is_some(), false);
        self.rows.extend(matches!(row.content(), Content::Moves | Content::Word).then_some(row));
    }

    /// Adds a line, and hands out the games that it ends.
    pub fn take(&mut self, next: Row, found: &mut Found) {
        let is_one_line = self.rows.len() == 1 && self.board.is_none();
        let list = is_one_line.then_some(next.follows_blank);
        let is_listed = self.list.is_some() && list >= self.list;
        let may_start = next.starts_with_first_move() && !next.has_later_move_number();
        if self.size > MAX_SIZE || self.is_marked_off(&next) {
            let are_words = self.rows.iter().chain([&next]).all(|row| row.is_compact);
            self.restart(next, list.filter(|_| are_words), found);
        } else if may_start && (is_listed || self.is_repeated_by(&next) && !self.has_bad_item()) {
            self.restart(next, list, found);
        } else if may_start && self.is_paragraph_above(&next) {
            let mut joined = self.reading.clone();
            joined.add(&next);
            self.restart(next, Some(true), found);
            self.joined = Some(joined);
        } else if may_start && (self.is_list_with(&next) || self.has_bad_item()) {
            let mut rows = std::mem::take(&mut self.rows).into_iter().chain([next]);
            *self = Self::new(self.line, None, rows.next().expect("a list has lines"));
            rows.for_each(|row| self.restart(row, None, found));
            self.list = Some(self.rows[0].follows_blank);
        } else {
            self.add(next);
        }
    }

    /// Applies rule 1. A line that was meant to start a game, and cannot, spares the game above.
    fn is_marked_off(&self, next: &Row) -> bool {
        let is_numbered = self.rows.first().is_some_and(|first| first.number().is_some());
        let is_first = next.number() == Some(1) && (is_numbered || !next.body[0].is_half_a_move());
        if !next.starts_with_first_move() {
            let is_late = self.reading.is_over() && self.rows.len() <= 1;
            return next.content() == Content::Moves
                && (is_late || is_first && self.rows.len() > 1);
        }
        let is_item = !next.label.is_empty() || next.number().is_some() && next.squares.len() > 2;
        let is_named = next.squares.len() > 1 && next.label.iter().any(Token::is_label);
        let is_text = matches!(&self.rows[..], [row] if !row.starts_with_first_move());
        let is_titled = next.follows_title || is_text && self.board.is_none();
        let has_ended = self.has_result || is_titled && !self.rows.is_empty();
        self.reading.is_over()
            || (has_ended || next.result_above.is_some()) && !next.has_later_move_number()
            || (is_first || is_named || is_item && next.is_compact) && !self.rows.is_empty()
    }

    /// A bad line under a game of one word is an item of a list, and so spares that game.
    fn has_bad_item(&self) -> bool {
        let is_pair =
            matches!(&self.rows[..], [a, b] if a.is_compact && !b.starts_with_first_move());
        is_pair && self.reading.fault.is_some() && self.board.is_none()
    }

    fn taken(&self) -> SquareSet {
        let named: SquareSet = self.rows.iter().flat_map(|row| row.squares.clone()).collect();
        named | !self.board.unwrap_or(Position::START).empties()
    }

    /// Applies rule 2. One slip cannot repeat two squares.
    fn is_repeated_by(&self, next: &Row) -> bool {
        next.squares.len() > 2 && (self.taken() & next.squares.iter().copied().collect()).len() > 1
    }

    /// Applies rule 3.
    fn is_paragraph_above(&self, next: &Row) -> bool {
        let is_paragraph = !self.rows.iter().skip(1).any(|row| row.follows_blank);
        let is_sheet = self.rows.len() == 1 && self.rows[0].is_sheet_row() && next.is_sheet_row();
        next.follows_blank && is_paragraph && !is_sheet && !self.rows.is_empty()
    }

    /// Applies rule 4, where a list starts.
    fn is_list_with(&self, next: &Row) -> bool {
        let rows = || self.rows.iter();
        let alike = rows().filter(|row| row.squares.first() == next.squares.first()).count();
        let is_sheet = next.squares.len() == 2 && rows().chain([next]).all(Row::is_sheet_row);
        self.board.is_none()
            && self.rows.iter().all(Row::starts_with_first_move)
            && alike >= if is_sheet { self.rows.len() } else { 1 }
            && (next.squares.len() > 1 || self.rows.iter().all(|row| row.squares.len() == 1))
    }

    fn restart(&mut self, first: Row, list: Option<bool>, found: &mut Found) {
        let next = Self { list, ..Self::new(first.source.line(), None, first) };
        std::mem::replace(self, next).finish(found);
    }

    pub fn finish(self, found: &mut Found) {
        let is_joined = self.joined.as_ref().is_some_and(|joined| joined.fault.is_none());
        let second = self.second_game().filter(|_| self.board.is_none());
        let game = match (self.reading.finish(), second) {
            _ if self.is_answered => return,
            (Ok(_), Some(line)) => Err(Problem::Ambiguous.at(line)),
            (Ok(_), None) if is_joined => Err(Problem::Ambiguous.at(self.line)),
            (Err(fault), Some(line)) => {
                let advice = format!("if line {line} starts another game, end each game with *");
                Err(malformed(format!("{}; {advice}", fault.problem)).at(fault.line))
            }
            (game, None) => game,
        };
        found.game(self.line, game);
    }

    /// Returns where a second game would start, if each line or each paragraph is a game too. This
    /// may refuse the rules' reading, but never chooses another.
    fn second_game(&self) -> Option<usize> {
        let is_game = |rows: &&[Row]| {
            let mut alone = Reading::default();
            rows.iter().for_each(|row| alone.add(row));
            alone.fault.is_none() && !rows[0].has_later_move_number()
        };
        let is_row = |row: &Row| row.is_sheet_row() || row.number().is_some();
        let is_sheet = self.reading.fault.is_none() && self.rows.iter().all(is_row);
        let lines = self.rows.chunk_by(|_, next| is_sheet && !next.follows_blank).collect();
        let paragraphs = self.rows.chunk_by(|_, next| !next.follows_blank).collect();
        [lines, paragraphs].into_iter().find_map(|parts: Vec<&[Row]>| match parts[..] {
            [_, [last]] if last.squares.len() == 1 => None,
            [_, [second, ..], ..] if parts.iter().all(is_game) => Some(second.source.line()),
            _ => None,
        })
    }
}
