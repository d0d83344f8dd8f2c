//! Tables as spreadsheets save them: a header that names the columns, and a game in each row.

use csv_core::{QuoteStyle, ReadRecordResult, ReaderBuilder, WriterBuilder};

use super::MAX_LINE_BYTES;
use super::board_string::{parse_board, parse_fen, split_label};
use super::date::Date;
use super::fields::{self, Field};
use super::found::Found;
use super::line_start::LineStart;
use super::loose::{holds_game, play_text};
use super::move_list::ListWriter;
use super::outcome::is_blank;
use super::problem::malformed;
use super::text::{Line, Lines, excerpt, fold, plain_text};
use super::warning::Concern;
use super::{Problem, Record, sgf};
use crate::board::Position;

/// The bar is that of a table in Markdown.
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// This many rows below a header may be empty, as the rule of a table in Markdown is.
const MAX_EMPTY_ROWS: usize = 20;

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

/// Tells whether a record without moves still has a board, a result or two players.
fn is_pairing(record: &Record) -> bool {
    let has_players = record.known("PB").and(record.known("PW")).is_some();
    has_players || record.outcome().is_some() || record.game().start() != Position::START
}

pub struct Table {
    splitter: Splitter,
    /// Each column has its meaning, or none if it is not used.
    columns: Vec<Option<Field>>,
    moves: usize,
}

impl Table {
    /// Starts a table if `line` is a header. It is one if it names a column of moves, or names
    /// another known column and the row below has a game in just one cell.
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
        let (header_lines, mut first_row) = (searched.len(), Vec::new());
        while is_empty(&first_row)
            && searched.len() < MAX_EMPTY_ROWS
            && let Some(next) = lines.next()
        {
            let (cells, further) = splitter.split(&next, lines);
            first_row = cells.unwrap_or_else(|| vec![next.text().to_owned(); 2]);
            searched.extend([next].into_iter().chain(further));
        }
        let table = names.as_ref().and_then(|names| Self::new(splitter, names, &first_row));
        let below = searched.split_off(if table.is_some() { header_lines } else { 0 });
        below.into_iter().rev().for_each(|line| lines.put_back(line));
        let (table, names) = (table?, names?);
        let unused = names
            .iter()
            .zip(&table.columns)
            .filter(|(name, field)| field.is_none() && !name.is_empty());
        let unused = Vec::from_iter(unused.take(100).map(|(name, _)| excerpt(name)));
        if !unused.is_empty() {
            found.warn(line.number, Concern::UnusedColumns(unused.join(", ")));
        }
        Some(table)
    }

    fn new(splitter: Splitter, names: &[String], first_row: &[String]) -> Option<Self> {
        let mut columns = Vec::from_iter(names.iter().map(|name| Field::named(name)));
        let below = |place: usize| first_row.get(place).map_or("", String::as_str);
        // A column that counts the moves may be called `moves` too.
        let named = (0..names.len()).find(|&place| {
            columns[place] == Some(Field::Moves) && below(place).parse::<f64>().is_err()
        });
        let games = Vec::from_iter(
            (0..names.len()).filter(|&place| columns[place].is_none() && holds_game(below(place))),
        );
        let moves = match (named, &games[..]) {
            (Some(place), _) if first_row.len() > 1 || columns.iter().flatten().count() > 1 => {
                place
            }
            (None, &[place]) if first_row.len() == names.len() && !names[place].is_empty() => place,
            _ => return None,
        };
        let mut seen = vec![Field::Moves];
        for (place, column) in columns.iter_mut().enumerate() {
            // A column called `start` may hold a time.
            let is_time = *column == Some(Field::Start)
                && !is_blank(below(place))
                && !has_board(below(place));
            column.take_if(|field| is_time || seen.contains(field));
            seen.extend(*column);
        }
        columns[moves] = Some(Field::Moves);
        Some(Self { splitter, columns, moves })
    }

    /// Reads the row that starts on `line`. Returns false, having read nothing, if the table has
    /// ended: at a game in another format, at a game without cells, or at another header.
    pub fn take(&mut self, line: &Line, lines: &mut Lines, found: &mut Found) -> bool {
        let (number, has_cells) =
            (line.number, line.with_blanks().contains(self.splitter.delimiter));
        match LineStart::of(line) {
            LineStart::Pgn | LineStart::Json(0) | LineStart::Tree(0) => return false,
            _ if line.too_long => {
                found.game(number, Err(Problem::LineTooLong.at(number)));
                return true;
            }
            LineStart::Text
                if !has_cells
                    && self.moves > 0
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
            place != self.moves
                && cell.contains('\n')
                && delimiters + 1 >= self.columns.len()
                && holds_game(cell)
        };
        let Some(cells) =
            cells.filter(|cells| further.is_empty() || !cells.iter().enumerate().any(hides_row))
        else {
            lines.rewind(further);
            found.game(number, Err(malformed("a quote is never closed").at(number)));
            return true;
        };
        let moves = cells.get(self.moves).map_or("", String::as_str);
        let is_name = |name: &str| Field::named(name) == Some(Field::Moves);
        let is_header =
            || line.text().split(DELIMITERS).any(is_name) && line.text().contains(DELIMITERS);
        let is_used =
            |(cell, column): (&String, &Option<Field>)| column.is_some() && !cell.is_empty();
        if is_empty(&cells) {
            return true;
        } else if holds_game(moves.split_at_checked(8).map_or(moves, |(start, _)| start)) {
            // The row is plainly a game, which spares it the tests below.
        } else if further.is_empty() && is_header() && !holds_game(line.text()) {
            return false;
        } else if !has_cells
            && (self.moves > 0 || line.text().starts_with(['#', '%', '`']))
            && !holds_game(line.text())
            || !cells.iter().zip(&self.columns).any(is_used) && !holds_game(line.text())
        {
            found.skip(number);
            return true;
        }
        match self.record(&cells) {
            // Such a row sums up the others, or heads some of them.
            Ok(record) if is_blank(moves) && !is_pairing(&record) => found.skip(number),
            game => found.push(Some(number), game),
        }
        true
    }

    fn record(&self, cells: &[String]) -> Result<Record, Problem> {
        let (count, wanted) = (cells.len(), self.columns.len());
        let surplus = cells.get(wanted..).unwrap_or_default();
        if count <= self.moves || surplus.iter().any(|cell| !cell.is_empty()) {
            let advice = format!("; a cell with {:?} in it needs quotes", self.splitter.delimiter);
            let advice = if count > wanted { &advice } else { "" };
            return Err(malformed(format!(
                "the header has {wanted} cells, but the row has {count}{advice}"
            )));
        }
        let details = self
            .columns
            .iter()
            .zip(cells)
            .filter_map(|(&field, cell)| Some((field?, cell.as_str())));
        let details = Vec::from_iter(details);
        let start = details.iter().find(|&&(field, text)| field == Field::Start && !is_blank(text));
        let moves = fold(&cells[self.moves]).replace('\n', " ");
        let (start, moves) = match start {
            Some((_, board)) => (
                parse_fen(board).unwrap_or_else(|| parse_board(board).map(|(start, _)| start))?,
                &*moves,
            ),
            None if moves.len() > 64
                && !moves.as_bytes()[1].is_ascii_digit()
                && has_board(&moves) =>
            {
                parse_board(&moves)?
            }
            None => (Position::START, &*moves),
        };
        let is_missing = is_blank(&cells[self.moves]);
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
