//! A board among other text, as one line, a FEN or a diagram, and where its side to move stands.

use super::board_string::*;
use super::line_start::LineStart;
use super::loose::{Content, Row, row_of};
use super::problem::Fault;
use super::text::{Line, Lines, fold};
use super::{Problem, Record, diagram};
use crate::board::{Color, Position};

/// This many lines of status, such as disc counts, may part a diagram from its side to move.
const MAX_STATUS_LINES: usize = 8;
/// `play` and `showboard` print these under a board in place of the side to move.
const LAST_STATUS: [&str; 4] = [" is thinking", " wins. ", "game is a draw", "game is over"];

/// Reads the board that `line` starts, if it starts one, and the moves after its side to move.
/// `text` is the folded line.
pub fn read(
    line: &Line,
    text: &str,
    lines: &mut Lines,
    side_above: Option<Color>,
) -> Option<Result<(Record, Row), Fault>> {
    let at_line = |problem: Problem| problem.at(line.number);
    if let Some(position) = parse_fen(text) {
        let is_counter = |field: &&str| *field == "-" || field.parse::<u32>().is_ok();
        let rest = Vec::from_iter(text.split_whitespace().skip(2).skip_while(is_counter)).join(" ");
        let start = position.map_err(at_line);
        return Some(start.and_then(|start| with_rest(start, line.number, &rest)));
    }
    let labelled = split_label(text).filter(|(label, _)| row_of(0, label).squares.len() < 2);
    let (shown, side_before, status_lines) = if let Some((label, board)) = labelled {
        let shown = check_label(label).and_then(|()| parse_cells(board));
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
        let has_ended = for_black.board.is_over() && shown.cells != [None; 64];
        let is_evident = status_lines > 1 && (for_black == Position::START || has_ended);
        let side = side.or(side_above).or(shown.last_mover.map(Color::other));
        let side = side.or(is_evident.then_some(Color::Black)).ok_or_else(lacks_side);
        with_rest(Position::from_cells(&shown.cells, side.map_err(at_line)?), number, &rest)
    }))
}

/// Reads the scores, the moves or the name that follow the side to move.
fn with_rest(start: Position, line: usize, rest: &str) -> Result<(Record, Row), Fault> {
    let (mut record, scores) = (Record::starting_at(start), parse_scores(rest));
    let mut row = row_of(line, rest.split("--:-127").next().unwrap_or(rest));
    let is_slip = row.content() == Content::Word && row.number().is_none() && rest.trim().len() < 3;
    if scores.is_some() || matches!(row.content(), Content::Title | Content::Word) && !is_slip {
        row = Row::default();
    }
    record.solutions = scores.transpose().map_err(|problem| problem.at(line))?.unwrap_or_default();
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
        let is_board = diagram::is_part(&text) || split_label(&text).is_some();
        if start != LineStart::Text || is_board || starts_with_move(&text) {
            break;
        }
        // "Black 4, White 1" names no side to move.
        let bare = leading_side(&text).filter(|(_, rest)| {
            let rest = rest.trim_start_matches([' ', '\t', ':', ',', ']']);
            rest.is_empty() || rest.starts_with([';', '%', '#']) || starts_with_move(rest)
        });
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
