//! A board drawn as eight rows, with or without coordinates and a grid.

use super::Problem;
use super::board_string::{Shown, cells_of, is_cell, is_disc, leading_side, stated_side};
use super::problem::{Fault, malformed};
use super::text::{Line, Lines, fold};
use crate::board::Color;

const WALLS: [char; 4] = ['|', '│', '┃', '║'];

struct Row {
    /// From 1 to 8.
    number: Option<u32>,
    symbols: Vec<char>,
    /// The column of a disc in brackets.
    marked: Option<usize>,
    side: Option<Color>,
}

/// The column letters of a line that has nothing else.
fn column_letters(text: &str) -> Option<String> {
    let letters = text.chars().filter(|&c| !c.is_whitespace() && !is_grid(c)).take(9);
    let letters = letters.collect::<String>().to_lowercase();
    matches!(&*letters, "abcdefgh" | "hgfedcba").then_some(letters)
}

fn is_grid(c: char) -> bool {
    "|+=:#\\/".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c)
}

/// A blank line, or a line of the grid. Eight dashes are a row of empty squares.
fn is_rule(text: &str) -> bool {
    let dashes = text.matches('-').count();
    let is_row = dashes == 8 && !text.contains('+') || dashes > 1 && text.contains("- -");
    !is_row
        && text.chars().all(|c| is_grid(c) || c == '-' || c.is_whitespace())
        && (dashes > 0 || text.matches(WALLS).count() != 9)
}

/// A row with a wall after every cell, in which an empty square may be blank.
fn walled_row(text: &str) -> Option<Row> {
    let mut fields: Vec<&str> = text.split(WALLS).map(str::trim).take(13).collect();
    let digit = |field: &str| field.parse().ok().filter(|number| (1..=8).contains(number));
    // In a table, the row's number has a wall on each side.
    if fields.len() > 10 && fields[0].is_empty() && digit(fields[1]).is_some() {
        fields.remove(0);
    }
    let number = digit(fields[0]);
    let note = fields.pop()?;
    if fields.len() == 10 && number.is_some() && digit(fields[9]) == number {
        fields.pop();
    }
    let cells = fields.get(1..).filter(|cells| cells.len() >= 7)?;
    let symbol = |field: &&str| {
        let mut symbols = field.trim_matches(['[', ']', '(', ')']).chars();
        Some(symbols.next().unwrap_or('-')).filter(|&c| is_cell(c) && symbols.next().is_none())
    };
    Some(Row {
        number,
        symbols: cells.iter().map(symbol).collect::<Option<_>>()?,
        marked: cells.iter().position(|field| field.starts_with('[')),
        side: stated_side(note).map(|(side, _)| side),
    })
}

/// A row of 6 to 10 cells, so that one with a cell too few or too many can be reported.
fn plain_row(text: &str) -> Option<Row> {
    let is_filler = |c: char| c.is_whitespace() || WALLS.contains(&c) || "[]():,".contains(c);
    let symbols: Vec<(usize, char)> =
        text.char_indices().filter(|&(_, c)| !is_filler(c)).take(13).collect();
    let run = |from: usize| symbols.iter().skip(from).take_while(|&&(_, c)| is_cell(c)).count();
    // A leading 1 can also be a white disc.
    let number =
        symbols.first()?.1.to_digit(9).filter(|&digit| digit > 1 || digit == 1 && run(1) >= 8);
    let dotted = number.is_some() && text[symbols[0].0 + 1..].starts_with(". ") && run(1) > 8;
    let first = usize::from(number.is_some()) + usize::from(dotted);
    let after = |count: usize| symbols.get(first + count).map_or("", |&(start, _)| &text[start..]);
    // Beside the eighth cell may stand the row's number, the side to move, or a note.
    let is_spaced = text[symbols.get(first)?.0..].chars().nth(1) == Some(' ');
    let has_gap = text[..text.len() - after(8).len()].ends_with(is_filler);
    let repeats = number.is_some() && after(8).chars().next().and_then(|c| c.to_digit(9)) == number;
    let is_row_1 = after(8) == "1" && !text[..text.len() - 1].contains(['0', '1']);
    let ends_at_eight = repeats || is_row_1 || has_gap && (!is_spaced || after(8).len() > 1);
    let count = if run(first) > 8 && ends_at_eight { 8 } else { run(first) };
    let right_number = after(count).chars().next().and_then(|c| c.to_digit(9)).filter(|&n| n > 0);
    let note = &after(count)[usize::from(right_number.is_some())..];
    let lone_side = leading_side(note).filter(|(_, rest)| matches!(rest.trim(), "" | ";" | "]"));
    let side = stated_side(note).or(lone_side).map(|(side, _)| side);
    let is_board = || note.chars().filter(|&c| is_cell(c)).count() > 40;
    let fits = note.is_empty() || count == 8 && (side.is_some() || number.is_some()) && !is_board();
    let cells = symbols.get(first..first + count).filter(|_| fits && (6..=10).contains(&count))?;
    Some(Row {
        number: number.or(right_number),
        symbols: cells.iter().map(|&(_, symbol)| symbol).collect(),
        marked: cells.iter().position(|&(start, _)| {
            start > 0 && text[..start].ends_with('[') && text[start..].chars().nth(1) == Some(']')
        }),
        side,
    })
}

fn row(text: &str) -> Option<Row> {
    if is_rule(text) { None } else { walled_row(text).or_else(|| plain_row(text)) }
}

pub fn is_part(text: &str) -> bool {
    column_letters(text).is_some() || row(text).is_some()
}

/// Lines that may stand between the last row and the side to move.
pub fn is_frame(text: &str) -> bool {
    is_rule(text) || column_letters(text).is_some()
}

/// Reads the diagram that starts on `first`. `None` if that line turns out to be no part of one.
pub fn read(first: &Line, lines: &mut Lines) -> Option<Result<Shown<'static>, Fault>> {
    let text = fold(first.text());
    let letters = column_letters(&text);
    let mut rows: Vec<(usize, Row)> =
        row(&text).map(|row| (first.number, row)).into_iter().collect();
    let mut blank = None;
    while rows.len() < 8
        && let Some(line) = lines.next()
    {
        let text = fold(line.text());
        if let Some(row) = row(&text) {
            rows.push((line.number, row));
        } else if is_rule(&text) && !line.too_long {
            blank = Some(line.clone());
        } else {
            lines.put_back(line.clone());
            break;
        }
    }
    // A few dashes or stars are a rule, and a few digits are a number.
    let is_drawn = |row: &Row| row.symbols.iter().any(|&c| is_disc(c) && !"*01".contains(c));
    if rows.len() < 3 && !rows.iter().any(|(_, row)| is_drawn(row) && row.symbols.len() == 8) {
        blank.into_iter().for_each(|line| lines.put_back(line));
        return None;
    }
    if let Some((line, row)) = rows.iter().find(|(_, row)| row.symbols.len() != 8) {
        let count = row.symbols.len();
        return Some(Err(malformed(format!("the row has {count} cells, not 8")).at(*line)));
    }
    // Without numbers, a rule of eight dashes above the board would shift every row.
    if rows.len() == 8
        && rows.iter().all(|(_, row)| row.number.is_none() && row.side.is_none())
        && let Some(next) = lines.next()
    {
        if row(&fold(next.text())).is_some() {
            return Some(Err(malformed("the diagram has more than 8 rows").at(next.number)));
        }
        lines.put_back(next);
    }
    let rows = rows.into_iter().map(|(_, row)| row).collect();
    Some(assemble(rows, letters).map_err(|problem| problem.at(first.number)))
}

fn assemble(mut rows: Vec<Row>, letters: Option<String>) -> Result<Shown<'static>, Problem> {
    if rows.len() != 8 {
        return Err(malformed(format!("the diagram breaks off after {} of 8 rows", rows.len())));
    }
    if rows[0].number == Some(8) {
        rows.reverse();
    }
    if (1..).zip(&rows).any(|(place, row)| row.number.is_some_and(|number| number != place)) {
        return Err(malformed("the diagram's rows are not numbered from 1 to 8"));
    }
    let marked = rows.iter().find_map(|row| Some(row.symbols[row.marked?]));
    if letters.as_deref() == Some("hgfedcba") {
        rows.iter_mut().for_each(|row| row.symbols.reverse());
    }
    let symbols: Vec<char> = rows.iter().flat_map(|row| row.symbols.iter().copied()).collect();
    let has = |symbol| symbols.contains(&symbol);
    if has('*') && (has('X') || has('x')) {
        return Err(malformed("the diagram has both X and *, which may be a disc or a legal move"));
    }
    if has('●') && !has('○') && !has('◯') && has('·') {
        return Err(malformed("the diagram draws both sides as ●: use X and O"));
    }
    let cells = cells_of(&symbols)?;
    let last_mover = marked.and_then(|marked| cells[symbols.iter().position(|&c| c == marked)?]);
    let side = rows.iter().find_map(|row| row.side);
    Ok(Shown { cells, in_digits: has('0') || has('1'), side, last_mover, rest: "" })
}
