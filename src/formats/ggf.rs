//! The Generic Game Format of NBoard and the game servers.

use std::fmt::Write;

use std::time::Duration;

use super::board_string::{parse_board, spell_board};
use super::problem::{check_size, malformed};
use super::text::excerpt;
use super::{MoveNote, Problem, Record, plain_text};
use crate::board::{Color, Move, Square};

/// The tags that NBoard knows, in the order it writes them, with a value where one is needed.
const HEADER: [(&str, Option<&str>); 15] = [
    ("PC", Some("Montano")),
    ("DT", None),
    ("PB", Some("")),
    ("PW", Some("")),
    ("RE", None),
    ("RB", None),
    ("RW", None),
    ("TI", None),
    ("TB", None),
    ("TW", None),
    ("TY", Some("8")),
    ("KB", None),
    ("KW", None),
    ("KM", None),
    ("CO", None),
];

/// Reads one game, `(;` to `;)`.
pub fn parse(text: &str) -> Result<Record, Problem> {
    let (_, body) =
        text.split_once("(;").ok_or_else(|| malformed("a GGF game starts with \"(;\""))?;
    let tags = split_tags(body)?;
    let values = |wanted: &'static str| {
        tags.iter().filter(move |(name, _)| *name == wanted).map(|(_, value)| value.trim())
    };
    values("GM").try_for_each(check_game)?;
    values("TY").try_for_each(check_kind)?;

    let mut record = match values("BO").collect::<Vec<_>>()[..] {
        [] => Record::default(),
        [board] => start_of(board)?,
        _ => return Err(malformed("the GGF game has more than one board")),
    };
    for &(name, value) in &tags {
        match name {
            "B" => play_as(&mut record, Color::Black, value)?,
            "W" => play_as(&mut record, Color::White, value)?,
            "GM" | "BO" | "RE" => {}
            _ => record.set_tag(name, value),
        }
    }
    values("RE").try_for_each(|result| record.add_ggf_result(result))?;
    Ok(record)
}

/// The name of the tag that `text` starts with, and what follows its `[`.
fn tag_start(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_uppercase())?);
    Some((name, rest.strip_prefix('[')?)).filter(|_| !name.is_empty())
}

fn split_tags(mut body: &str) -> Result<Vec<(&str, &str)>, Problem> {
    let cut_short = || malformed("the GGF game is cut short: it does not end in \";)\"");
    let mut tags = Vec::new();
    loop {
        body = body.trim_start();
        if body.starts_with(";)") {
            return Ok(tags);
        }
        let Some((name, rest)) = tag_start(body) else {
            return Err(if body.contains(";)") {
                malformed(format!("{} is not a GGF tag", excerpt(body)))
            } else {
                cut_short()
            });
        };
        // Nothing is escaped, so a player's name may itself hold a bracket.
        let ends_value = |&end: &usize| {
            let after = rest[end + 1..].trim_start();
            !matches!(name, "PB" | "PW") || after.starts_with(";)") || tag_start(after).is_some()
        };
        let end =
            rest.match_indices(']').map(|(end, _)| end).find(ends_value).ok_or_else(cut_short)?;
        tags.push((name, &rest[..end]));
        body = &rest[end + 1..];
    }
}

fn check_game(game: &str) -> Result<(), Problem> {
    match game.to_lowercase().as_str() {
        "othello" | "reversi" => Ok(()),
        _ => Err(Problem::Unsupported(format!("the game {}", excerpt(game)))),
    }
}

/// Komi, synchronous and random-start games follow the ordinary rules, so they pass.
fn check_kind(kind: &str) -> Result<(), Problem> {
    let kind = kind.to_lowercase();
    if kind.contains('a') {
        return Err(Problem::Unsupported("the anti variant".to_owned()));
    }
    let first_number = kind.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
    first_number.filter(|&size| size != "0").map_or(Ok(()), check_size)
}

fn start_of(board: &str) -> Result<Record, Problem> {
    let (size, cells) = board.split_once(char::is_whitespace).unwrap_or((board, ""));
    check_size(size)?;
    match parse_board(cells)? {
        (start, "") => Ok(Record::starting_at(start)),
        (_, extra) => Err(malformed(format!("{} follows the board", excerpt(extra)))),
    }
}

fn play_as(record: &mut Record, color: Color, text: &str) -> Result<(), Problem> {
    let number = record.game().move_number();
    let mut notes = text.trim().split(['/', ' ']).skip(1);
    if text.contains('[') || notes.any(|note| note.parse::<Square>().is_ok()) {
        return Err(malformed(format!("move {number}: {} is more than one move", excerpt(text))));
    }
    let (played, note) =
        parse_move(text).map_err(|problem| malformed(format!("move {number}: {problem}")))?;
    record.play_as(Some(color), played, note)
}

/// Any plain or exponent spelling of up to a year of seconds.
pub(super) fn parse_seconds(text: &str) -> Option<Duration> {
    let seconds: f64 = text.trim().replace(',', ".").parse().ok()?;
    (0.0..=3.2e7).contains(&seconds).then(|| Duration::from_micros((seconds * 1e6).round() as u64))
}

/// Reads `F5`, `F5/1.50` or `F5/1,50/0.25`. A score or time that makes no sense is left out.
pub fn parse_move(text: &str) -> Result<(Move, MoveNote), Problem> {
    let mut fields = text.trim().split(['/', ' ']);
    let played = fields
        .next()
        .unwrap_or_default()
        .parse::<Move>()
        .map_err(|error| malformed(error.to_string()))?;
    let score = fields.next().and_then(|score| score.replace(',', ".").parse::<f64>().ok());
    let time = fields.next().and_then(parse_seconds);
    Ok((played, MoveNote { score: score.filter(|score| score.is_finite()), time }))
}

/// A square in upper case, or `PA`.
pub fn spell(played: Move) -> String {
    match played {
        Move::Place(square) => square.to_string().to_uppercase(),
        Move::Pass => "PA".to_owned(),
    }
}

/// A move with as much of its note as is known.
pub fn spell_with_note(played: Move, note: MoveNote) -> String {
    let score = note.score.map(|score| format!("{score:.2}")).unwrap_or_default();
    let time =
        note.time.map(|time| (time.as_micros() as f64 / 1e6).to_string()).unwrap_or_default();
    format!("{}/{score}/{time}", spell(played)).trim_end_matches('/').to_owned()
}

/// Text that cannot end a tag or a game, whichever program reads it.
pub fn safe_value(text: &str) -> String {
    plain_text(text)
        .replace('[', "(")
        .replace(']', ")")
        .replace('\\', "/")
        .replace(";)", ",)")
        .replace("(;", "(,")
}

/// One line, without its newline.
pub fn write(record: &Record) -> String {
    let mut text = String::from("(;GM[Othello]");
    let has_clock = record.tag("TB").is_some() && record.tag("TW").is_some();
    let game = record.game();
    let result = record.ggf_result();
    for (name, default) in HEADER {
        let value = match name {
            "PC" => record.event().or(record.tag(name)),
            "RE" => Some(result.as_str()),
            "TI" if !has_clock => record.tag(name).or(Some("0")),
            _ => record.tag(name),
        };
        if let Some(value) = value.or(default) {
            _ = write!(text, "{name}[{}]", safe_value(value));
        }
    }
    _ = write!(text, "BO[8 {}]", spell_board(game.start()).replace('X', "*"));
    for ((before, &played), &note) in game.positions().iter().zip(game.moves()).zip(record.notes())
    {
        _ = write!(text, "{}[{}]", ['B', 'W'][before.turn.index()], spell_with_note(played, note));
    }
    text + ";)"
}
