//! Portable Game Notation, as Othello programs use it: Black moves first, and a result gives
//! Black's figure first.

use std::fmt::Write;

use super::MAX_LINE_BYTES;
use super::board_string::{parse_board, parse_fen, spell_fen};
use super::date::Date;
use super::found::Found;
use super::line_start::{LineStart, QUOTES, tag_start};
use super::loose::{Content, Reading, Row, Stripped, Syntax};
use super::problem::{Fault, check_size, malformed};
use super::text::excerpt;
use super::text::{Line, Lines};
use super::{Outcome, Problem, Record, plain_text};
use crate::board::Position;

/// Tags of text, each with its name in a record. The first six are always written.
const TEXTS: [(&str, &str); 8] = [
    ("Event", "EV"),
    ("Site", "PC"),
    ("Date", "DT"),
    ("Round", "RO"),
    ("Black", "PB"),
    ("White", "PW"),
    ("BlackElo", "RB"),
    ("WhiteElo", "RW"),
];

/// The name and value of the tag that `text` starts with, and its length. Some programs do not
/// escape quotes, so only a quote before the bracket ends the value.
fn tag(text: &str) -> Option<(&str, String, usize)> {
    let (name, rest) = tag_start(text)?;
    let closing =
        if text[..text.len() - rest.len()].ends_with('"') { &QUOTES[..1] } else { &QUOTES };
    let (mut value, mut symbols) = (String::new(), rest.chars());
    while let Some(symbol) = symbols.next() {
        let after = symbols.as_str();
        if closing.contains(&symbol)
            && let Some(after) = after.trim_start().strip_prefix(']')
        {
            return Some((name, value, text.len() - after.len()));
        }
        let is_escape = symbol == '\\' && after.starts_with(['"', '\\']) && after != "\"]";
        value.extend(if is_escape { symbols.next() } else { Some(symbol) });
    }
    None
}

#[derive(Default)]
struct Header {
    record: Record,
    results: Vec<String>,
    termination: String,
}

impl Header {
    fn apply(&mut self, name: &str, value: &str) -> Result<(), Problem> {
        match &*name.to_lowercase() {
            "size" | "boardsize" => check_size(value)?,
            "variant"
                if !["", "standard", "othello", "reversi", "xot"]
                    .contains(&&*value.to_lowercase()) =>
            {
                return Err(Problem::Unsupported(format!("the variant {}", excerpt(value))));
            }
            "fen" => self.record.set_start(match parse_fen(value) {
                Some(start) => start?,
                None => {
                    parse_board(value)
                        .map_err(|_| Problem::Unsupported(format!("the FEN {}", excerpt(value))))?
                        .0
                }
            }),
            "result" if self.results.len() < 2 => self.results.push(value.to_owned()),
            "termination" => self.termination = value.to_lowercase(),
            // Edax writes an unknown date as 0.0.0, in a second tag.
            "date" if !value.contains(|c: char| c.is_alphanumeric() && c != '0') => {}
            _ if matches!(value.trim(), "" | "?" | "-") => {}
            _ => {
                if let Some((_, tag)) =
                    TEXTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
                {
                    self.record.set_tag(tag, value);
                }
            }
        }
        Ok(())
    }
}

/// Reads the game whose first tag starts `first`. It ends at its result, or where another starts.
pub fn read(first: Line, lines: &mut Lines, found: &mut Found) -> Result<Record, Fault> {
    let (mut header, first_line) = (Header::default(), first.number);
    let fault = read_tags(first, lines, &mut header).err();
    let (mut reading, mut size) = (Reading::new(header.record), 0);
    while let Some(line) = lines.next() {
        match LineStart::of(&line) {
            LineStart::Comment => continue,
            LineStart::Text if size > MAX_LINE_BYTES => {
                lines.stop();
                return Err(Problem::GameTooLong.at(line.number));
            }
            LineStart::Text => {}
            LineStart::TooLong => return Err(Problem::LineTooLong.at(line.number)),
            LineStart::Pgn | LineStart::Tree(_) | LineStart::Json(_) => {
                lines.put_back(line);
                break;
            }
        }
        let stripped = Stripped::read(&line, lines, Syntax::Pgn);
        size += stripped.length;
        let row = Row::new(stripped);
        match row.content() {
            Content::Blank => reading.record.annotated |= !row.source.aside.is_empty(),
            Content::Title => found.warn_of(&row),
            _ => {
                reading.add(&row);
                if row.result().is_some() {
                    break;
                }
            }
        }
    }
    let mut record = fault.map_or_else(|| reading.finish(), Err)?;
    for result in &header.results {
        record.add_result_field(result).map_err(|problem| problem.at(first_line))?;
    }
    if let Some(winner) = record.stated_outcome().or(record.outcome()).and_then(Outcome::winner) {
        if header.termination.contains("resign") {
            record.set_outcome(Outcome::Resignation(winner));
        } else if header.termination.contains("time") {
            record.set_outcome(Outcome::Timeout(winner));
        }
    }
    Ok(record)
}

/// Reads every tag, even after a bad one, so that the rest are not taken for another game.
fn read_tags(first: Line, lines: &mut Lines, header: &mut Header) -> Result<(), Fault> {
    let (mut outcome, mut seen) = (Ok(()), Vec::new());
    lines.put_back(first);
    while let Some(line) = lines.next() {
        let start = LineStart::of(&line);
        if start == LineStart::Comment || start == LineStart::Text && line.text().is_empty() {
            continue;
        }
        // A game without moves ends where a tag that a game has once comes again.
        let name = tag_start(line.text()).map(|(name, _)| name);
        let single =
            ["Event", "Black", "White", "FEN"].into_iter().find(|&single| name == Some(single));
        if name.is_none() || single.is_some_and(|name| seen.contains(&name)) {
            lines.put_back(line);
            break;
        }
        seen.extend(single);
        let applied = match tag(line.text()) {
            Some((name, value, length)) => {
                lines.put_back_rest(&line, length);
                header.apply(name, &value)
            }
            None => Err(malformed(format!("the tag {} is not closed", excerpt(line.text())))),
        };
        outcome = outcome.and(applied.map_err(|problem| problem.at(line.number)));
    }
    outcome
}

/// Whether a margin can be written as a count of discs.
pub fn holds_margin(margin: f64) -> bool {
    margin.fract() == 0.0 && margin.abs() <= 64.0
}

fn spell_result(outcome: Option<Outcome>) -> String {
    match outcome {
        None => "*".to_owned(),
        Some(Outcome::Margin(margin)) if holds_margin(margin) => {
            let black = (64 + margin as i32) / 2;
            format!("{black}-{}", black - margin as i32)
        }
        Some(win) => if win.margin() > 0.0 { "1-0" } else { "0-1" }.to_owned(),
    }
}

/// The tags, the moves in lines under 80 columns, and the newline of a blank line after them.
/// Forced passes are left out, as Edax cannot read them.
pub fn write(record: &Record) -> String {
    let (mut text, outcome) = (String::new(), record.outcome());
    let result = spell_result(outcome);
    let mut add_tag = |name: &str, value: &str| {
        let value = plain_text(value).replace('\\', "\\\\").replace('"', "\\\"");
        _ = writeln!(text, "[{name} \"{value}\"]");
    };
    for (name, tag) in &TEXTS[..6] {
        match (*tag, record.known(tag)) {
            ("DT", None) => add_tag(name, "????.??.??"),
            ("DT", Some(date)) => {
                add_tag(name, &Date::in_full(date).map_or(date.to_owned(), Date::pgn))
            }
            (_, value) => add_tag(name, value.unwrap_or("?")),
        }
    }
    add_tag("Result", &result);
    for (name, tag) in &TEXTS[6..] {
        record.known(tag).inspect(|value| add_tag(name, value));
    }
    match outcome {
        Some(Outcome::Resignation(_)) => add_tag("Termination", "resignation"),
        Some(Outcome::Timeout(_)) => add_tag("Termination", "time forfeit"),
        _ => {}
    }
    if record.game().start() != Position::START {
        add_tag("SetUp", "1");
        add_tag("FEN", &spell_fen(record.game().start()));
    }
    let words = record.written_moves().enumerate().map(|(index, (_, played, note))| {
        let mut word = if index % 2 == 0 { format!("{}. ", index / 2 + 1) } else { String::new() };
        _ = write!(word, "{played}");
        note.score.inspect(|score| _ = write!(word, " {{{score:+.2}}}"));
        word
    });
    let mut column = usize::MAX / 2;
    for word in words.chain([result]) {
        let fits = column + 1 + word.len() < 80;
        column = word.len() + if fits { column + 1 } else { 0 };
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n"
}
