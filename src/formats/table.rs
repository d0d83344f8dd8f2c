//! Tables as spreadsheets save them: a header that names the columns, and a game in each row.

use csv_core::{QuoteStyle, ReadRecordResult, ReaderBuilder, WriterBuilder};

use super::MAX_LINE_BYTES;
use super::board_string::{parse_board, parse_fen, split_label};
use super::columns::{Columns, Top, squares};
use super::date::Date;
use super::fields::{self, Field};
use super::found::Found;
use super::line_start::LineStart;
use super::loose::{holds_game, play_text, row_of};
use super::move_list::ListWriter;
use super::outcome::is_blank;
use super::problem::malformed;
use super::text::{Line, Lines, excerpt, fold, plain_text};
use super::warning::Concern;
use super::{Problem, Record, sgf};
use crate::board::Position;

/// The bar is that of a table in Markdown.
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// This many lines below a header are searched for the column of moves.
const MAX_SEARCHED_LINES: usize = 20;

/// Splits rows into cells.
struct Splitter {
    delimiter: char,
    parser: csv_core::Reader,
}

impl Splitter {
    fn new(delimiter: char) -> Self {
        Self { delimiter, parser: ReaderBuilder::new().delimiter(delimiter as u8).build() }
    }

    /// Returns the cells of the row that starts on `first`, and the lines after `first` that its
    /// quotes take up. There are no cells if a quote is never closed.
    fn split(&mut self, first: &Line, lines: &mut Lines) -> (Option<Vec<String>>, Vec<Line>) {
        let (mut bytes, mut ends, mut further) = (Vec::new(), Vec::new(), Vec::<Line>::new());
        self.parser.reset();
        loop {
            let line = further.last().unwrap_or(first);
            let (input, length, count) =
                (format!("{}\n", line.with_blanks()), bytes.len(), ends.len());
            bytes.resize(length + input.len(), 0);
            ends.resize(count + input.matches(self.delimiter).count() + 1, 0);
            let (state, _, written, ended) =
                self.parser.read_record(input.as_bytes(), &mut bytes[length..], &mut ends[count..]);
            bytes.truncate(length + written);
            ends.truncate(count + ended);
            if state == ReadRecordResult::Record || bytes.is_empty() && ends.is_empty() {
                let starts = [0].into_iter().chain(ends.iter().copied());
                return (
                    Some(starts.zip(&ends).map(|(start, &end)| cell(&bytes[start..end])).collect()),
                    further,
                );
            }
            let Some(next) = lines.may_search_after(line).then(|| lines.next()).flatten() else {
                return (None, further);
            };
            let is_too_long = bytes.len() + next.size() > MAX_LINE_BYTES;
            further.push(next);
            if is_too_long {
                return (None, further);
            }
        }
    }
}

/// A quote after a space is none to the parser, but is one to people.
fn cell(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let quoted = text.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
    let text = quoted.unwrap_or(&text).trim();
    text.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(text).to_owned()
}

fn is_empty(cells: &[String]) -> bool {
    cells.iter().all(|cell| cell.len() < 64 && cell.chars().all(|c| "-: ".contains(c)))
}

fn has_board(text: &str) -> bool {
    parse_fen(text).is_some() || split_label(text).is_some_and(|(label, _)| label.is_empty())
}

/// Tells a board, even a damaged one, from the number of a board or the time of a start.
pub fn is_meant_as_board(text: &str) -> bool {
    text.len() > 40 || text.matches('/').count() > 2
}

pub fn parse_start(text: &str) -> Result<Position, Problem> {
    parse_fen(text).unwrap_or_else(|| parse_board(text).map(|(start, _)| start))
}

/// Tells whether a line has no figures, and two names that are known or are among `names`.
fn names_columns(text: &str, names: &[String]) -> bool {
    let cells = || text.split(DELIMITERS).map(|cell| cell.trim_matches([' ', '"']));
    let is_name = |cell: &&str| {
        Field::named(cell).is_some()
            || names.iter().take(100).any(|name| name.eq_ignore_ascii_case(cell))
    };
    !cells().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()))
        && cells().filter(|cell| !cell.is_empty()).filter(is_name).count() > 1
        && !holds_game(text)
}

/// Tells whether a record without moves still has a board, a result or two players.
fn is_pairing(record: &Record) -> bool {
    let has_players = record.known("PB").and(record.known("PW")).is_some();
    has_players || record.outcome().is_some() || record.game().start() != Position::START
}

pub struct Table {
    splitter: Splitter,
    /// The header stands on this line.
    line: usize,
    columns: Columns,
}

impl Table {
    /// Starts a table if `line` is a header. It is one if it names a column of moves, or names
    /// another known column and the rows below have games, unless they are a scoresheet.
    pub fn headed_by(line: &Line, lines: &mut Lines, found: &mut Found) -> Option<Self> {
        let parts = |delimiter: char| line.with_blanks().split(delimiter);
        let known = |delimiter| {
            let names = parts(delimiter)
                .filter(|name| name.len() < 40 && !name.ends_with(|c: char| c.is_ascii_digit()));
            names.filter_map(Field::named).count()
        };
        let delimiters =
            DELIMITERS.into_iter().rev().filter(|&delimiter| parts(delimiter).nth(1).is_some());
        let (delimiter, known) = delimiters
            .map(|delimiter| (delimiter, known(delimiter)))
            .max_by_key(|&(_, known)| known)?;
        if known == 0
            || line.too_long
            || holds_game(line.text())
            || split_label(&fold(line.text())).is_some()
        {
            return None;
        }
        let mut splitter = Splitter::new(delimiter);
        let (names, mut searched) = splitter.split(line, lines);
        let header_lines = searched.len();
        let mut top = Top { names: names.unwrap_or_default(), rows: Vec::new() };
        while searched.len() < MAX_SEARCHED_LINES
            && top.proven_moves().is_none()
            && let Some(next) = lines.next()
        {
            let (cells, further) = splitter.split(&next, lines);
            let cells = cells.unwrap_or_else(|| vec![next.text().to_owned(); 2]);
            let is_row = cells.len() == top.names.len() && !names_columns(next.text(), &top.names);
            // A script may be waiting for the answer to a board.
            let is_last = !is_row || split_label(&fold(next.text())).is_some();
            searched.extend([next].into_iter().chain(further));
            if !is_empty(&cells) {
                top.rows.extend((is_row || top.rows.is_empty()).then_some(cells));
                if is_last {
                    break;
                }
            }
        }
        let columns = top.columns();
        let below = searched.split_off(if columns.is_some() { header_lines } else { 0 });
        below.into_iter().rev().for_each(|line| lines.put_back(line));
        let table = Self { splitter, line: line.number, columns: columns? };
        table.warn_of_unused(|place| table.columns.fields[place].is_none(), found);
        Some(table)
    }

    fn warn_of_unused(&self, is_unused: impl Fn(usize) -> bool, found: &mut Found) {
        let names = self.columns.names.iter().enumerate();
        let unused = names.filter(|&(place, name)| is_unused(place) && !name.is_empty());
        let unused = Vec::from_iter(unused.take(100).map(|(_, name)| excerpt(name)));
        if !unused.is_empty() {
            found.warn(self.line, Concern::UnusedColumns(unused.join(", ")));
        }
    }

    /// Tells whether a line that starts like another format is a row all the same, as one is whose
    /// first player is `[Team "A"]`.
    fn is_row(&mut self, line: &Line, start: LineStart, lines: &mut Lines) -> bool {
        let is_json = start == LineStart::Json(0);
        if line.too_long || is_json && line.text().trim_end_matches(',').ends_with([']', '}']) {
            return false;
        }
        let (cells, further) = self.splitter.split(line, lines);
        further.into_iter().rev().for_each(|line| lines.put_back(line));
        cells.filter(|cells| cells.len() == self.columns.fields.len()).is_some_and(|cells| {
            let moves = &cells[self.columns.moves];
            let is_game = row_of(0, moves).starts_with_first_move()
                || cells.iter().any(|cell| has_board(cell));
            is_game && !moves.contains(['"', '[', ']'])
                || is_blank(moves) && start == LineStart::Pgn
        })
    }

    /// Reads the row that starts on `line`. Returns false, having read nothing, if the table has
    /// ended: at a game in another format, at a game without cells, or at another header.
    pub fn take(&mut self, line: &Line, lines: &mut Lines, found: &mut Found) -> bool {
        let (number, has_cells) =
            (line.number, line.with_blanks().contains(self.splitter.delimiter));
        let start = LineStart::of(line);
        match start {
            LineStart::Pgn | LineStart::Json(0) | LineStart::Tree(0)
                if !self.is_row(line, start, lines) =>
            {
                return false;
            }
            _ if line.too_long => {
                found.game(number, Err(Problem::LineTooLong.at(number)));
                return true;
            }
            LineStart::Text
                if !has_cells
                    && self.columns.moves > 0
                    && (holds_game(line.text()) || has_board(line.text()))
                    && !line.text().contains('"') =>
            {
                return false;
            }
            _ => {}
        }
        let (cells, further) = self.splitter.split(line, lines);
        // A quote that lacks its partner may be closed by one that opens a cell of a later row.
        let hides_row = |(place, cell): (usize, &String)| {
            let delimiters = cell.matches(self.splitter.delimiter).count();
            place != self.columns.moves
                && cell.contains('\n')
                && delimiters + 1 >= self.columns.fields.len()
                && holds_game(cell)
        };
        let Some(cells) =
            cells.filter(|cells| further.is_empty() || !cells.iter().enumerate().any(hides_row))
        else {
            lines.rewind(further);
            found.game(number, Err(malformed("a quote is never closed").at(number)));
            return true;
        };
        let moves = cells.get(self.columns.moves).map_or("", String::as_str);
        let is_name = |name: &str| Field::named(name) == Some(Field::Moves);
        // Two players may be called Black and White.
        let is_game = || {
            !squares(moves).is_empty()
                || is_blank(moves) && cells.len() == self.columns.fields.len()
        };
        let is_header = || {
            line.text().split(DELIMITERS).any(is_name) && line.text().contains(DELIMITERS)
                || !is_game() && names_columns(line.text(), &self.columns.names)
        };
        let is_used =
            |(cell, column): (&String, &Option<Field>)| column.is_some() && !cell.is_empty();
        if is_empty(&cells) {
            return true;
        } else if holds_game(moves.split_at_checked(8).map_or(moves, |(start, _)| start)) {
            // The row is plainly a game, which spares it the tests below.
        } else if further.is_empty() && is_header() && !holds_game(line.text()) {
            return false;
        } else if !has_cells
            && (self.columns.moves > 0 || line.text().starts_with(['#', '%', '`']))
            && !holds_game(line.text())
            || !cells.iter().zip(&self.columns.fields).any(is_used) && !holds_game(line.text())
        {
            found.skip(number);
            return true;
        }
        let is_start = |place: usize| {
            self.columns.fields[place] == Some(Field::Start)
                && cells.get(place).is_some_and(|cell| !is_blank(cell))
        };
        let board = (0..self.columns.fields.len())
            .find(|&place| is_start(place) && is_meant_as_board(&cells[place]));
        self.warn_of_unused(|place| is_start(place) && board != Some(place), found);
        match self.record(&cells, board.map(|place| &*cells[place])) {
            // Such a row sums up the others, or heads some of them.
            Ok(record) if is_blank(moves) && !is_pairing(&record) => found.skip(number),
            game => found.push(Some(number), game),
        }
        true
    }

    fn record(&self, cells: &[String], start: Option<&str>) -> Result<Record, Problem> {
        if let Some(names) = &self.columns.rivals {
            return Err(malformed(format!(
                "the columns {names} all hold games; call the one to read \"moves\""
            )));
        }
        let (count, wanted) = (cells.len(), self.columns.fields.len());
        let surplus = cells.get(wanted..).unwrap_or_default();
        if count <= self.columns.moves || surplus.iter().any(|cell| !cell.is_empty()) {
            let advice = format!("; a cell with {:?} in it needs quotes", self.splitter.delimiter);
            let advice = if count > wanted { &advice } else { "" };
            return Err(malformed(format!(
                "the header has {wanted} cells, but the row has {count}{advice}"
            )));
        }
        let details = self
            .columns
            .fields
            .iter()
            .zip(cells)
            .filter_map(|(&field, cell)| Some((field?, cell.as_str())));
        let details = Vec::from_iter(details);
        let moves = fold(&cells[self.columns.moves]).replace('\n', " ");
        let (start, moves) = match start {
            Some(board) => (parse_start(board)?, &*moves),
            None if moves.len() > 64
                && !moves.as_bytes()[1].is_ascii_digit()
                && has_board(&moves) =>
            {
                parse_board(&moves)?
            }
            None => (Position::START, &*moves),
        };
        let is_missing = is_blank(&cells[self.columns.moves]);
        let mut record =
            play_text(Record::starting_at(start), if is_missing { "" } else { moves })?;
        record.concern = (is_missing && start == Position::START).then_some(Concern::NoMoves);
        fields::apply(&mut record, &details)?;
        Ok(record)
    }
}

/// Spreadsheets read a file with this mark as UTF-8.
pub const HEADER: &str =
    "\u{feff}date,event,place,round,black,white,black_rating,white_rating,result,comment,moves";

/// Tells whether a spreadsheet would take the text for a formula, a number or a date. Apostrophes
/// before such text count too, so that removing one always gives the text back.
fn needs_apostrophe(text: &str) -> bool {
    let text = fold(text.trim_start_matches('\''));
    let is_figure = text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && (!text.contains(char::is_alphabetic) || text.parse::<f64>().is_ok());
    is_figure || text.starts_with(['=', '+', '-', '@'])
}

/// Returns the row of a game, without its line end.
pub fn write(record: &Record) -> String {
    let text = |value: &str| {
        let value = plain_text(value);
        if needs_apostrophe(&value) { format!("'{value}") } else { value }
    };
    let tag = |name| text(record.known(name).unwrap_or_default());
    let number = |name| {
        record
            .known(name)
            .filter(|value| value.bytes().all(|byte| byte.is_ascii_digit()))
            .map_or_else(|| tag(name), str::to_owned)
    };
    let cells = [
        record.date().and_then(Date::in_full).map_or_else(|| tag("DT"), |date| date.to_string()),
        text(record.event().unwrap_or_default()),
        text(record.known("EV").and(record.known("PC")).unwrap_or_default()),
        number("RO"),
        tag("PB"),
        tag("PW"),
        number("RB"),
        number("RW"),
        // A spreadsheet would take a count such as 12-52 for a date.
        record
            .outcome()
            .map(|outcome| {
                if outcome.winner().is_some() {
                    sgf::spell_result(outcome)
                } else {
                    "Draw".to_owned()
                }
            })
            .unwrap_or_default(),
        tag("CO"),
        text(&ListWriter::default().line(record.game())),
    ];
    // Some spreadsheets split at semicolons too.
    let style = if cells.iter().any(|cell| cell.contains(';')) {
        QuoteStyle::Always
    } else {
        QuoteStyle::Necessary
    };
    let mut writer = WriterBuilder::new().quote_style(style).build();
    let (mut row, mut length) = (vec![0; cells.iter().map(|cell| 2 * cell.len() + 4).sum()], 0);
    for cell in &cells {
        length += writer.field(cell.as_bytes(), &mut row[length..]).2;
        length += writer.delimiter(&mut row[length..]).1;
    }
    String::from_utf8_lossy(&row[..length - 1]).into_owned()
}
