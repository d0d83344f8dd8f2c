//! Text as people write it: move lists, scoresheets and boards, with titles among them.
//!
//! A line passes through `asides` (comments go), `tokens` and `row`. Then `boundaries` says which
//! game it belongs to, and `reading` plays it.

mod asides;
mod boundaries;
mod reading;
mod row;
mod tokens;

use super::board_string::{parse_scores, stated_side};
use super::found::Found;
use super::outcome::WrittenResult;
use super::problem::malformed;
use super::text::{Line, Lines, fold};
use super::warning::Concern;
use super::{Problem, Record, board_lines, excerpt};
use crate::board::Color;
pub use asides::{Stripped, Syntax};
use boundaries::Block;
pub use reading::Reading;
pub use row::{Content, Row, holds_game};
pub use tokens::{KEYWORDS, is_among};

/// A game does not go on after this many titles.
const MAX_TITLES: usize = 100;

pub fn row_of(line: usize, text: &str) -> Row {
    Row::new(Stripped::of(line, text, Syntax::Loose))
}

/// Adds the moves of `text`, which must be a line of moves or blank.
pub fn play_text(record: Record, text: &str) -> Result<Record, Problem> {
    let (row, mut reading) = (row_of(0, text), Reading::new(record));
    if matches!(row.content(), Content::Title | Content::Word) {
        return Err(malformed(format!("{} has no moves", excerpt(text))));
    }
    reading.add(&row);
    reading.finish().map_err(|fault| fault.problem)
}

/// The lines that were read and whose game may not be complete yet.
#[derive(Default)]
pub struct Loose {
    /// Each board is handed out as soon as its line ends.
    pub answers_boards: bool,
    block: Option<Block>,
    follows_blank: bool,
    /// These lines have been titles since the block's last row.
    titles: Vec<usize>,
    /// The title above names this side to move.
    side_above: Option<Color>,
    /// This result, with its line, waits for the game below it.
    result_above: Option<(WrittenResult, usize)>,
    /// The first game had its result above it, and so all later ones have too.
    results_lead: bool,
}

impl Loose {
    /// Ends the loose text, before a board, a game of another format or the end of the input.
    pub fn finish(&mut self, found: &mut Found) {
        self.finish_block(found);
        self.drop_result_above(found);
    }

    fn drop_result_above(&mut self, found: &mut Found) {
        self.result_above.take().inspect(|&(_, line)| found.warn(line, Concern::LoneResult));
    }

    /// Takes back the error in a title that names a square, as `Group A1` above a table does.
    pub fn forgive_title(&mut self, found: &mut Found) {
        let is_title = |row: &Row| row.squares.len() < 2 && !row.starts_with_first_move();
        let title = self.block.take_if(|top| top.board.is_none() && top.rows.iter().all(is_title));
        title.inspect(|title| found.warn(title.line, Concern::Title));
    }

    fn finish_block(&mut self, found: &mut Found) {
        self.block.take().into_iter().for_each(|block| block.finish(found));
        self.titles.drain(..).for_each(|line| found.skip(line));
    }

    /// Takes the moves before a game in brackets, or in a line that starts like `#1 f5d6`.
    pub fn take_any_moves(&mut self, line: usize, text: &str, found: &mut Found) {
        let row = row_of(line, text);
        let is_numbered = text.starts_with('#') && row.starts_with_first_move();
        if is_numbered || !row.squares.is_empty() && !text.starts_with(['#', '%', '/', ';']) {
            self.take_row(row, found);
        } else if holds_game(text.trim_start_matches(['#', '%'])) {
            found.warn(line, Concern::Comment);
        }
    }

    pub fn take(&mut self, line: &Line, lines: &mut Lines, found: &mut Found) {
        let (text, number) = (fold(line.text()), line.number);
        if let Some(block) = self.block.as_mut().filter(|block| block.rows.is_empty())
            && let Some(scores) = parse_scores(&text)
        {
            return match scores {
                _ if block.is_answered => found.warn(number, Concern::LateScores),
                Ok(scores) => block.reading.record.solutions.extend(scores),
                Err(problem) => block.reading.fault = Some(problem.at(number)),
            };
        }
        if let Some(board) = board_lines::read(line, &text, lines, self.side_above) {
            self.finish_block(found);
            let (record, row) = match board {
                Ok(board) => board,
                Err(fault) => return found.game(number, Err(fault)),
            };
            found.warn_of(&row);
            let block = Block::new(number, Some(record), self.place(row));
            let block = self.block.insert(block);
            block.is_answered = self.answers_boards;
            if block.is_answered {
                found.game(number, block.reading.clone().finish());
            }
            return;
        }
        let row = Row::new(Stripped::read(line, lines, Syntax::Loose));
        found.warn_of(&row);
        // At the top, a bare `*` is only a rule.
        let leads = self.results_lead || self.block.is_none() && text != "*";
        match row.content() {
            Content::Blank => self.follows_blank = true,
            Content::Sequel if leads && row.result().is_some() => {
                self.drop_result_above(found);
                self.result_above = row.result().zip(Some(number));
            }
            Content::Moves => self.take_row(row, found),
            Content::Sequel if self.block.is_some() => self.take_row(row, found),
            Content::Word if self.expects_move(&row) => self.take_row(row, found),
            _ => {
                let side = stated_side(&text).filter(|_| self.block.is_none());
                self.side_above = side.map(|(side, _)| side);
                self.titles.push(number);
                if self.block.is_none() || self.titles.len() > MAX_TITLES {
                    self.finish_block(found);
                }
            }
        }
    }

    /// Tells whether a small word on its own line stands where the next move would.
    fn expects_move(&self, word: &Row) -> bool {
        let is_open = |block: &&Block| !block.reading.is_over() && !block.has_result;
        let is_fragment = word.body.iter().all(|token| token.text.chars().count() < 3);
        self.block.as_ref().filter(is_open).is_some_and(|block| match &block.rows[..] {
            [only] if only.is_compact => is_fragment && word.number().is_none(),
            [only] => is_fragment || only.number().is_some() || only.squares.len() == 1,
            rows => !rows.is_empty(),
        })
    }

    /// Notes in a row what stands above it.
    fn place(&mut self, row: Row) -> Row {
        let result_above = self.result_above.take().map(|(result, _)| result);
        (self.results_lead, self.side_above) = (self.results_lead || result_above.is_some(), None);
        let follows_blank = std::mem::take(&mut self.follows_blank);
        Row { follows_blank, follows_title: !self.titles.is_empty(), result_above, ..row }
    }

    fn take_row(&mut self, row: Row, found: &mut Found) {
        let row = self.place(row);
        match &mut self.block {
            None => self.block = Some(Block::new(row.source.line(), None, row)),
            Some(block) => block.take(row, found),
        }
        self.titles.drain(..).for_each(|line| found.skip(line));
    }
}
