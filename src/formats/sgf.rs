//! The Smart Game Format, version 4, in which Othello is game 2. Only the main line is read.

use std::fmt::Write;

use super::board_string::Cells;
use super::date::Date;
use super::problem::{check_size, malformed};
use super::text::excerpt;
use super::{MoveNote, Outcome, Problem, Record, plain_text};
use crate::board::{Color, Move, Position, Square};

/// Properties of text, each with its name in a record.
const TEXTS: [(&str, &str); 9] = [
    ("PB", "PB"),
    ("PW", "PW"),
    ("BR", "RB"),
    ("WR", "RW"),
    ("EV", "EV"),
    ("PC", "PC"),
    ("RO", "RO"),
    ("DT", "DT"),
    ("GC", "CO"),
];

/// One value of a property. A property with a list of values gives several of these.
struct Property {
    name: String,
    value: String,
    /// The node that it belongs to, from 1.
    node: usize,
}

/// The properties of the main line, which ends at the first `)`, and whether variations follow.
fn main_line(text: &str) -> Result<(Vec<Property>, bool), Problem> {
    let (mut properties, mut name, mut node) = (Vec::new(), String::new(), 0);
    let (mut symbols, mut has_value) = (text.chars(), false);
    while let Some(symbol) = symbols.next() {
        let between_properties = has_value || name.is_empty();
        match symbol {
            '[' if !name.is_empty() => {
                properties.push(Property { name: name.clone(), value: value(&mut symbols), node });
                has_value = true;
            }
            'A'..='Z' if std::mem::take(&mut has_value) => name = symbol.into(),
            'A'..='Z' => name.push(symbol),
            // Before version 4, a name could be padded with small letters, as in `SiZe`.
            'a'..='z' if !between_properties => {}
            ';' | '(' if between_properties => {
                node += usize::from(symbol == ';');
                name.clear();
            }
            ')' if between_properties => return Ok((properties, !symbols.as_str().is_empty())),
            _ if symbol.is_whitespace() => {}
            _ => {
                let name = if between_properties { "" } else { &name };
                let text = format!("{name}{symbol}{}", symbols.as_str());
                return Err(malformed(format!("{} is not an SGF property", excerpt(&text))));
            }
        }
    }
    Err(malformed("the SGF game is cut short"))
}

/// Reads up to the closing bracket. A backslash escapes a character, and removes a line end.
fn value(symbols: &mut impl Iterator<Item = char>) -> String {
    let mut value = String::new();
    while let Some(symbol) = symbols.next() {
        match symbol {
            ']' => break,
            '\\' => value.extend(symbols.next().filter(|&escaped| escaped != '\n')),
            '\n' => value.push(' '),
            _ => value.push(symbol),
        }
    }
    value
}

/// Reads a column and a row as letters, such as `fe`, or Edax's `f5`.
fn point(text: &str, rows_reversed: bool) -> Option<Square> {
    match *text.trim().as_bytes() {
        [column @ b'a'..=b'h', row @ b'a'..=b'h'] => {
            let row = if rows_reversed { b'h' - row } else { row - b'a' };
            Square::at((column - b'a').into(), row.into())
        }
        _ => text.trim().parse().ok(),
    }
}

fn color_of(name: &str) -> Option<Color> {
    match name.trim() {
        "B" | "b" | "1" => Some(Color::Black),
        "W" | "w" | "2" => Some(Color::White),
        _ => None,
    }
}

fn is_move(property: &Property) -> bool {
    matches!(&*property.name, "B" | "W")
}

fn is_setup(property: &Property) -> bool {
    matches!(&*property.name, "AB" | "AW" | "AE")
}

/// Whether it is a square under a name that SGF lacks, in a node of its own.
fn is_damaged_move(property: &Property, all: &[Property]) -> bool {
    const MARKS: [&str; 12] = ["C", "N", "CR", "DD", "MA", "SL", "SQ", "TR", "TB", "TW", "VW", "M"];
    !MARKS.contains(&&*property.name)
        && point(&property.value, false).is_some()
        && all.partition_point(|other| other.node <= property.node)
            == 1 + all.partition_point(|other| other.node < property.node)
}

/// Reads one game, `(` to `)`.
pub fn parse(text: &str) -> Result<Record, Problem> {
    let (properties, has_variations) = main_line(text)?;
    let values = |name: &'static str| {
        properties.iter().filter(move |found| found.name == name).map(|found| found.value.trim())
    };
    if let Some(game) = values("GM").find(|game| !matches!(*game, "2" | "")) {
        return Err(Problem::Unsupported(format!("the SGF game type {}", excerpt(game))));
    }
    values("SZ").try_for_each(check_size)?;
    // GoGui names no game type, leaves out a size of 19, and puts row 1 at the bottom as in Go.
    let by_gogui = values("AP").any(|name| name.starts_with("GoGui")) && values("GM").count() == 0;
    if by_gogui && values("SZ").count() == 0 {
        check_size("19")?;
    }
    let first_move = properties.iter().position(is_move).unwrap_or(properties.len());
    let (head, moves) = properties.split_at(first_move);
    let opens = |first: &Property| {
        point(&first.value, false)
            .is_some_and(|square| Position::START.board.moves().contains(square))
    };
    let rows_reversed =
        by_gogui && (head.iter().any(is_setup) || !moves.first().is_some_and(opens));

    let mut record = Record::starting_at(start(head, moves.first(), rows_reversed)?);
    let mut moved_in_node = None;
    for property @ Property { name, value, node } in moves {
        let number = record.game().move_number();
        if is_setup(property) {
            return Err(malformed(format!("move {number}: {name} changes the board in mid-game")));
        } else if is_move(property) {
            let played = match value.trim() {
                "" | "tt" | "@@" | "@@@@" => Some(Move::Pass),
                text => point(text, rows_reversed).map(Move::Place).or_else(|| text.parse().ok()),
            };
            let played = played.ok_or_else(|| Problem::NotAMove { number, word: value.clone() })?;
            record.play_as(color_of(name), played, MoveNote::default())?;
            moved_in_node = color_of(name).map(|color| (*node, color));
        } else if name == "V"
            && let Some((_, mover)) = moved_in_node.filter(|(moved, _)| moved == node)
            && let Some(note) = record.notes_mut().last_mut()
        {
            let for_black = value.trim().parse().ok().filter(|score: &f64| score.is_finite());
            note.score = for_black.map(|score| score * f64::from(mover.sign()));
        } else if is_damaged_move(property, moves) {
            return Err(Problem::NotAMove { number, word: format!("{name}[{value}]") });
        }
    }
    for (name, tag) in TEXTS {
        if let Some(value) = values(name).find(|value| !matches!(*value, "" | "?")) {
            record.set_tag(tag, value);
        }
    }
    values("RE").try_for_each(|result| record.add_result_field(result))?;
    record.annotated = has_variations || values("C").count() > 0;
    Ok(record)
}

/// The position that the properties before the first move set up.
fn start(
    head: &[Property],
    first_move: Option<&Property>,
    rows_reversed: bool,
) -> Result<Position, Problem> {
    let named = head.iter().rfind(|property| property.name == "PL");
    let turn = named.and_then(|property| color_of(&property.value));
    if !head.iter().any(is_setup) {
        let cells = std::array::from_fn(|index| Position::START.cell(Square::new(index)?));
        return Ok(Position::from_cells(&cells, turn.unwrap_or(Color::Black)));
    }
    let mut cells: Cells = [None; 64];
    for Property { name, value, .. } in head.iter().filter(|property| is_setup(property)) {
        // Two corners stand for a whole rectangle.
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let (Some(from), Some(to)) = (point(from, rows_reversed), point(to, rows_reversed)) else {
            return Err(malformed(format!("{} in {name} is not a square", excerpt(value))));
        };
        let between = |at: usize, ends: [usize; 2]| {
            (ends[0].min(ends[1])..=ends[0].max(ends[1])).contains(&at)
        };
        for square in Square::all() {
            if between(square.column(), [from, to].map(Square::column))
                && between(square.row(), [from, to].map(Square::row))
            {
                cells[square.index()] = color_of(&name[1..]);
            }
        }
    }
    let turn = turn.or_else(|| color_of(&first_move?.name));
    Ok(Position::from_cells(&cells, turn.unwrap_or(Color::Black)))
}

fn spell_point(square: Square) -> String {
    [square.column(), square.row()].map(|index| char::from(b'a' + index as u8)).iter().collect()
}

fn letter(color: Color) -> char {
    ['B', 'W'][color.index()]
}

pub fn spell_result(outcome: Outcome) -> String {
    let Some(side) = outcome.winner().map(letter) else { return "0".to_owned() };
    match outcome {
        Outcome::Margin(margin) => format!("{side}+{}", margin.abs()),
        Outcome::Resignation(_) => format!("{side}+R"),
        Outcome::Timeout(_) => format!("{side}+T"),
        Outcome::Win(_) => format!("{side}+"),
    }
}

/// The game on one line, as Quarry spells it: with the starting discs, and without forced passes.
pub fn write(record: &Record) -> String {
    let mut text = format!("(;GM[2]FF[4]CA[UTF-8]AP[Montano:{}]SZ[8]", env!("CARGO_PKG_VERSION"));
    for (name, tag) in TEXTS {
        let Some(value) = record.known(tag) else { continue };
        let date = Date::in_full(value).filter(|_| tag == "DT");
        let value = date.map_or_else(|| plain_text(value), |date| date.to_string());
        _ = write!(text, "{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]"));
    }
    record.outcome().inspect(|&outcome| _ = write!(text, "RE[{}]", spell_result(outcome)));
    let start = record.game().start();
    for color in Color::BOTH.into_iter().filter(|&color| !start.discs(color).is_empty()) {
        _ = write!(text, "A{}", letter(color));
        start
            .discs(color)
            .into_iter()
            .for_each(|square| _ = write!(text, "[{}]", spell_point(square)));
    }
    if start.board.empties().len() == 64 {
        text += "AE[aa:hh]";
    }
    _ = write!(text, "PL[{}]", letter(start.turn));
    for (color, played, note) in record.written_moves() {
        let point =
            if let Move::Place(square) = played { spell_point(square) } else { String::new() };
        _ = write!(text, ";{}[{point}]", letter(color));
        if let Some(score) = note.score {
            _ = write!(text, "V[{:.2}]", score * f64::from(color.sign()) + 0.0);
        }
    }
    text + ")"
}
