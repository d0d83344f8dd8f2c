//! Text as people write it: move lists, scoresheets, boards and diagrams, with titles among them.
//!
//! A line passes through `asides` (comments go), `words` and `row` (its moves are parsed), and joins
//! a block. `boundaries` ends the block, `division` cuts it into games, and `reading` plays them.

mod asides;
mod block_line;
mod boundaries;
mod division;
mod list_writer;
mod numbering;
mod reading;
mod row;
mod words;

use super::board_string::{self, Shown, lacks_side, leading_side, stated_side};
use super::found::{Found, Item};
use super::line_start::LineStart;
use super::outcome::WrittenResult;
use super::problem::{Fault, malformed};
use super::text::{Line, Lines, fold};
use super::{Problem, Record, diagram, excerpt};
use crate::board::{Color, Move, Position};
pub use asides::Syntax;
use block_line::{BlockLine, Gap};
use boundaries::Block;
pub use list_writer::{ListWriter, push_move};
pub use reading::Reading;
pub use row::Content;
use row::Row;

/// Lines of status, such as disc counts, between a diagram and its side to move.
const MAX_STATUS_LINES: usize = 8;
/// A game does not go on after this many lines of other text.
const MAX_SKIPPED_LINES: usize = 100;
/// What `play` and `showboard` print under a board in place of the side to move.
const LAST_STATUS: [&str; 4] = [" is thinking", " wins. ", "game is a draw", "game is over"];

/// Reads a line of moves, and any further lines that its comments take up. Also returns the
/// number of bytes read.
pub fn read_line(line: &Line, lines: &mut Lines, syntax: Syntax) -> (Content, usize) {
    let stripped = asides::strip(line, lines, syntax);
    let length = stripped.length;
    (row::parse(stripped), length)
}

fn read_text(line: usize, text: &str) -> Content {
    row::parse(asides::strip_text(line, text))
}

/// Adds the moves of `text`, which must be a line of moves or blank.
pub fn play_text(record: Record, text: &str) -> Result<Record, Problem> {
    let mut reading = Reading::new(record);
    match read_text(0, text) {
        Content::Moves(row) => reading.add(&row).map_err(|fault| fault.problem)?,
        Content::Text { .. } => return Err(malformed(format!("{} has no moves", excerpt(text)))),
        Content::Blank => {}
    }
    Ok(reading.finish())
}

/// The lines that were read and whose game may not be complete yet.
#[derive(Default)]
pub struct Loose {
    block: Option<Block>,
    gap: Gap,
    /// The lines of other text since the last line of the block.
    skipped_lines: Vec<usize>,
    /// The side to move that the title above names.
    side_above: Option<Color>,
    /// A result on a line of its own that waits for the game below it, with that line's number.
    result_above: Option<(WrittenResult, usize)>,
    /// Whether the first game had its result above it. All later ones then have too.
    results_lead: bool,
}

impl Loose {
    pub fn holds_board(&self) -> bool {
        self.block.as_ref().is_some_and(|block| block.is_bare_board() && !block.is_released())
    }

    /// Hands out the board that it holds. Moves that still follow give a further entry.
    pub fn release_board(&mut self, found: &mut Found) {
        self.block.iter_mut().for_each(|block| block.release(found));
    }

    /// Ends the loose text, before a board, a game of another format or the end of the input.
    pub fn finish(&mut self, found: &mut Found) {
        self.finish_block(found);
        self.drop_result_above(found);
    }

    fn drop_result_above(&mut self, found: &mut Found) {
        if let Some((_, line)) = self.result_above.take() {
            found.items.push_back(Item::LoneResult { line });
        }
    }

    /// Gives the result that waits to the first row of a game, unless that has one of its own.
    fn hand_down_result(&mut self, row: &mut Row) {
        let result = self.result_above.take().map(|(result, _)| result);
        self.results_lead |= result.is_some();
        row.result_above = result.filter(|_| row.result.is_none());
    }

    /// Whether a row is the result of the game below it. At the top, a bare `*` is only a rule.
    fn leads_with_result(&self, row: &Row, text: &str) -> bool {
        let is_rule =
            row.result == Some(WrittenResult::Unknown) && !text.contains(char::is_alphabetic);
        row.is_result() && (self.results_lead || self.block.is_none() && !is_rule)
    }

    fn finish_block(&mut self, found: &mut Found) {
        if let Some(block) = self.block.take() {
            block.finish(found);
        }
        self.skipped_lines.drain(..).for_each(|line| found.skip(line));
    }

    /// Takes any moves among the first `length` bytes of a line that goes on in another format.
    pub fn take_prefix(&mut self, line: &Line, length: usize, found: &mut Found) {
        if let Content::Moves(row) = read_text(line.number, &line.text()[..length])
            && row.move_count() > 0
        {
            self.take_row(row, found);
        }
    }

    pub fn take(&mut self, line: &Line, lines: &mut Lines, found: &mut Found) {
        let (text, number) = (fold(line.text()), line.number);
        if let Some(block) = self.block.as_mut().filter(|block| block.is_bare_board())
            && let Some(scores) = board_string::parse_scores(&text)
        {
            return block.set_solutions(scores.map_err(|problem| problem.at(number)));
        }
        if let Some(mut board) = self.read_board(line, &text, lines) {
            if let Ok((_, row)) = &mut board {
                self.hand_down_result(row);
            }
            self.finish(found);
            self.side_above = None;
            let gap = std::mem::take(&mut self.gap);
            return match board {
                Ok((record, row)) => {
                    self.block =
                        Some(Block::new(BlockLine::new(row, Some(record), gap, Vec::new())));
                }
                Err(fault) => found.game(number, Err(fault)),
            };
        }
        match read_line(line, lines, Syntax::Loose).0 {
            Content::Blank => self.gap = self.gap.max(Gap::Blank),
            Content::Moves(row) if self.leads_with_result(&row, &text) => {
                self.drop_result_above(found);
                (self.result_above, self.gap) = (row.result.zip(Some(number)), Gap::Title);
            }
            Content::Moves(row) if self.block.is_some() || !row.is_only_pass_or_result() => {
                self.take_row(row, found)
            }
            Content::Text { suspect: Some(word) }
                if self.block.as_ref().is_some_and(|block| block.expects_move(&word.text)) =>
            {
                self.take_row(Row::refusing(word), found);
            }
            Content::Text { .. } | Content::Moves(_) => {
                self.side_above =
                    stated_side(&text).map(|(side, _)| side).filter(|_| self.block.is_none());
                self.gap = Gap::Title;
                self.skipped_lines.push(number);
                if self.block.is_none() || self.skipped_lines.len() > MAX_SKIPPED_LINES {
                    self.finish_block(found);
                }
            }
        }
    }

    fn take_row(&mut self, mut row: Row, found: &mut Found) {
        self.hand_down_result(&mut row);
        let (gap, skipped_lines) =
            (std::mem::take(&mut self.gap), std::mem::take(&mut self.skipped_lines));
        let line = BlockLine::new(row, None, gap, skipped_lines);
        self.side_above = None;
        match &mut self.block {
            None => self.block = Some(Block::new(line)),
            Some(block) => {
                if let Some(next) = block.extend(line) {
                    block.finish_before(next, found);
                }
            }
        }
    }

    /// Reads the board that `line` starts, if it starts one, and the moves on its last line.
    fn read_board(
        &self,
        line: &Line,
        text: &str,
        lines: &mut Lines,
    ) -> Option<Result<(Record, Row), Fault>> {
        let at_line = |problem: Problem| problem.at(line.number);
        let has_moves =
            |text: &str| matches!(read_text(0, text), Content::Moves(row) if row.move_count() > 1);
        let (shown, side_before, status_lines) =
            if let Some(position) = board_string::parse_fen(text) {
                let fields = text
                    .split_whitespace()
                    .skip(2)
                    .skip_while(|field| *field == "-" || field.parse::<u32>().is_ok());
                let rest = fields.collect::<Vec<_>>().join(" ");
                return Some(
                    position
                        .map_err(at_line)
                        .and_then(|start| with_rest(start, line.number, line.number, &rest)),
                );
            } else if let Some((label, board)) =
                board_string::split_label(text).filter(|(label, _)| !has_moves(label))
            {
                let shown = board_string::check_label(label)
                    .and_then(|()| board_string::parse_cells(board));
                (shown.map_err(at_line), stated_side(label).map(|(side, _)| side), 1)
            } else if diagram::is_part(text) {
                (diagram::read(line, lines)?, None, MAX_STATUS_LINES)
            } else {
                return None;
            };
        Some(shown.and_then(|shown| {
            let side = shown.side.or(side_before);
            let below = (side.is_none() && shown.rest.trim_matches([';', ' ']).is_empty())
                .then(|| read_status(&shown, lines, status_lines))
                .flatten();
            let (side, number, rest) = below.unwrap_or((side, line.number, shown.rest.to_owned()));
            // With the last move marked, or with no move left, the side need not be named.
            let for_black = Position::from_cells(&shown.cells, Color::Black);
            let is_evident = status_lines > 1
                && (for_black == Position::START
                    || for_black.board.is_over() && shown.cells != [None; 64]);
            let side = side.or(self.side_above).or(shown.last_mover.map(Color::other));
            let side =
                side.or(is_evident.then_some(Color::Black)).ok_or_else(|| at_line(lacks_side()))?;
            with_rest(Position::from_cells(&shown.cells, side), line.number, number, &rest)
        }))
    }
}

/// Reads the scores or moves that follow the side to move on line `number`.
fn with_rest(
    start: Position,
    first_line: usize,
    number: usize,
    rest: &str,
) -> Result<(Record, Row), Fault> {
    let mut record = Record::starting_at(start);
    let mut row = match board_string::parse_scores(rest) {
        Some(scores) => {
            record.solutions = scores.map_err(|problem| problem.at(number))?;
            Row::default()
        }
        None => match read_text(number, rest.split("--:-127").next().unwrap_or(rest)) {
            Content::Moves(row) => row,
            Content::Text { suspect: Some(word) } => Row::refusing(word),
            Content::Text { suspect: None } | Content::Blank => Row::default(),
        },
    };
    row.forgive_trailing_name();
    row.line = first_line;
    Ok((record, row))
}

/// Reads up to `most` lines below a board, as far as the one that says whose turn it is. Returns
/// the side, that line's number and the rest of its text. Without such a line nothing is read.
fn read_status(
    shown: &Shown,
    lines: &mut Lines,
    most: usize,
) -> Option<(Option<Color>, usize, String)> {
    let mut passed = Vec::new();
    while passed.len() < most
        && let Some(line) = lines.next()
    {
        let (text, start) = (fold(line.text()), LineStart::of(&line));
        if start == LineStart::Comment || start == LineStart::Text && diagram::is_frame(&text) {
            continue;
        }
        passed.push(line.clone());
        let is_board = diagram::is_part(&text) || board_string::split_label(&text).is_some();
        if start != LineStart::Text || is_board || starts_with_move(&text) {
            break;
        }
        // "Black 4, White 1" names no side to move.
        let is_alone = |rest: &str| {
            let rest = rest.trim_start_matches([' ', '\t', ':', ',', ']']);
            rest.is_empty() || rest.starts_with([';', '%', '#']) || starts_with_move(rest)
        };
        let bare = leading_side(&text).filter(|(_, rest)| is_alone(rest));
        let bare = bare.filter(|_| shown.in_digits || !text.starts_with(['0', '1']));
        if let Some((side, rest)) = bare.or_else(|| stated_side(&text)) {
            return Some((Some(side), line.number, rest.to_owned()));
        } else if LAST_STATUS.iter().any(|status| text.contains(status)) {
            return Some((None, line.number, String::new()));
        }
    }
    passed.into_iter().rev().for_each(|line| lines.put_back(line));
    None
}

fn starts_with_move(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".) ".contains(c));
    text.get(..2).is_some_and(|start| start.parse::<Move>().is_ok())
}
