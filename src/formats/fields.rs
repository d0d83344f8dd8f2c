//! The usual names of a game's details, as columns of a table or keys of a JSON object.

use super::date::Date;
use super::outcome::{WrittenResult, is_blank};
use super::text::{excerpt, fold};
use super::warning::Concern;
use super::{Outcome, Problem, Record};
use crate::board::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Moves,
    /// The board from which the moves are played.
    Start,
    /// A text that the record keeps under this tag.
    Text(&'static str),
    Year,
    /// A result in any spelling.
    Result,
    /// A result in any spelling but a single number, which could be an evaluation.
    Score,
    Winner,
    Discs(Color),
    /// A side's discs, or its points for the game.
    Points(Color),
    /// Black's lead, or that of the winner if one is named.
    Margin,
}

/// Keeps the letters and digits, in lower case.
fn key(name: &str) -> String {
    fold(name).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Field {
    /// Letter case, spaces and punctuation do not count, nor does a remark in brackets.
    pub fn named(name: &str) -> Option<Self> {
        Self::with_key(&key(name)).or_else(|| Self::with_key(&key(name.split_once('(')?.0)))
    }

    fn with_key(key: &str) -> Option<Self> {
        Some(match key.strip_prefix("game").unwrap_or(key) {
            "moves" | "transcript" | "movelist" | "moveslist" | "movesequence" | "movestring"
            | "movetext" | "movehistory" | "movesplayed" | "kifu" | "coups" | "züge" | "棋譜" => {
                Self::Moves
            }
            "start" | "startboard" | "startposition" | "startingposition" | "initialposition"
            | "board" | "fen" => Self::Start,
            "event" | "eventname" | "tournament" | "tournamentname" | "competition" | "tournoi"
            | "turnier" | "大会" => Self::Text("EV"),
            "place" | "site" | "venue" | "location" => Self::Text("PC"),
            "round" => Self::Text("RO"),
            "date" | "datetime" | "dateplayed" | "playedat" | "playedon" | "created"
            | "createdat" | "timestamp" | "datum" | "日付" => Self::Text("DT"),
            "comment" | "comments" | "note" | "notes" => Self::Text("CO"),
            "year" => Self::Year,
            "result" | "outcome" | "finalresult" | "résultat" | "ergebnis" | "結果" => {
                Self::Result
            }
            "score" | "finalscore" | "discs" => Self::Score,
            "winner" | "winnername" | "winnercolor" | "winnercolour" | "wonby" | "勝者" => {
                Self::Winner
            }
            "margin" | "lead" | "blacklead" | "diff" | "difference" | "discdiff"
            | "discdifference" | "scorediff" => Self::Margin,
            _ => return Color::BOTH.into_iter().find_map(|color| Self::of_side(key, color)),
        })
    }

    fn of_side(key: &str, color: Color) -> Option<Self> {
        let names = [["black", "noir", "schwarz", "黒"], ["white", "blanc", "weiß", "白"]];
        let detail = names[color.index()]
            .into_iter()
            .find_map(|name| key.strip_prefix(name).or(key.strip_suffix(name)))?;
        Some(match detail.strip_prefix("player").unwrap_or(detail) {
            "" | "name" | "user" | "username" | "番" => Self::Text(["PB", "PW"][color.index()]),
            "rating" | "elo" => Self::Text(["RB", "RW"][color.index()]),
            "discs" | "disks" | "disccount" | "pieces" | "stones" => Self::Discs(color),
            "score" | "finalscore" | "count" | "points" => Self::Points(color),
            _ => return None,
        })
    }
}

fn number(text: &str) -> Option<f64> {
    fold(text).replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Notes the details of a game whose moves have been played. Results that disagree are an error.
pub fn apply(record: &mut Record, details: &[(Field, &str)]) -> Result<(), Problem> {
    let value = |wanted: Field| {
        details
            .iter()
            .find(|&&(field, text)| field == wanted && !is_blank(text))
            .map(|&(_, text)| text)
    };
    for &(field, text) in details.iter().filter(|(_, text)| !text.is_empty()) {
        if let Field::Text(tag) = field
            && (tag != "DT" || !is_blank(text))
        {
            record.set_tag(tag, text);
        }
    }
    value(Field::Year).inspect(|year| add_year(record, year.trim_end_matches(".0")));
    let winner = value(Field::Winner).map(|text| winner(record, text).ok_or_else(|| unread(text)));
    let [discs, points] = [(Field::Discs as fn(Color) -> Field, false), (Field::Points, true)].map(
        |(field, may_be_points)| {
            let texts = Color::BOTH.map(|color| value(field(color)));
            (texts != [None; 2]).then(|| from_discs(record, texts, may_be_points))
        },
    );
    let results = details.iter().filter(|(field, _)| matches!(field, Field::Result | Field::Score));
    let results = Vec::from_iter(results.map(|&(field, text)| result(record, field, text)));
    for stated in [winner, discs, points].into_iter().flatten().chain(results) {
        add(record, stated)?;
    }
    // The margin comes last, as any of the others may name the winner whose lead it is.
    for &(_, text) in
        details.iter().filter(|&&(field, text)| field == Field::Margin && !is_blank(text))
    {
        let white_won = record.stated_outcome().and_then(Outcome::winner) == Some(Color::White);
        let lead = number(text).filter(|lead| lead.abs() <= 64.0).ok_or_else(|| unread(text));
        add(
            record,
            lead.map(|lead| Outcome::Margin(if white_won { -lead.abs() } else { lead }).into()),
        )?;
    }
    Ok(())
}

fn unread(text: &str) -> Concern {
    Concern::UnreadResult(excerpt(text))
}

fn add(record: &mut Record, stated: Result<WrittenResult, Concern>) -> Result<(), Problem> {
    match stated {
        Ok(result) => record.add_result(result)?,
        Err(concern) => record.concern = Some(concern),
    }
    Ok(())
}

/// The year completes a date that has none.
fn add_year(record: &mut Record, year: &str) {
    match (record.date().map(str::to_owned), record.year()) {
        (None, _) => record.set_tag("DT", year),
        (Some(date), None) => record.set_tag("DT", format!("{date} {year}")),
        (_, known) if known == Date::parse(year).map(|date| date.year) => {}
        _ => record.concern = Some(Concern::YearDiffers(excerpt(year))),
    }
}

/// Returns a win for the one player who has this name.
fn named_winner(record: &Record, text: &str) -> Option<WrittenResult> {
    let is_player =
        |color| !text.is_empty() && record.name(color).to_lowercase() == text.to_lowercase();
    match Color::BOTH.map(is_player) {
        [true, false] => Some(Outcome::Win(Color::Black).into()),
        [false, true] => Some(Outcome::Win(Color::White).into()),
        _ => None,
    }
}

fn winner(record: &Record, text: &str) -> Option<WrittenResult> {
    named_winner(record, text).or_else(|| match number(text) {
        Some(1.0) => Some(Outcome::Win(Color::Black).into()),
        Some(-1.0) => Some(Outcome::Win(Color::White).into()),
        Some(0.0) => Some(Outcome::Margin(0.0).into()),
        Some(_) => None,
        None => WrittenResult::of_field(text),
    })
}

/// One side's discs leave the other side the rest of the board, as in WTHOR. A figure of 1 or less
/// that may be points is harmless only if the last board says the same.
fn from_discs(
    record: &Record,
    texts: [Option<&str>; 2],
    may_be_points: bool,
) -> Result<WrittenResult, Concern> {
    let written = || Vec::from_iter(texts.into_iter().flatten()).join("-");
    let count = |side: usize| {
        let count = texts[side].and_then(number).filter(|count| (0.0..=64.0).contains(count));
        count.ok_or_else(|| unread(&written()))
    };
    let [black, white] = if texts.iter().all(Option::is_some) {
        [count(0)?, count(1)?]
    } else {
        let side = usize::from(texts[0].is_none());
        let (own, position) = (count(side)?, record.game().position());
        let on_board = Color::BOTH.map(|color| f64::from(position.discs(color).len()));
        let points = 0.5 + (on_board[side] - on_board[1 - side]).clamp(-1.0, 1.0) / 2.0;
        let mut discs = [64.0 - own; 2];
        discs[side] = own;
        match position.board.is_over() {
            true if own == on_board[side] => on_board,
            true if may_be_points && own == points => return Ok(WrittenResult::Unknown),
            _ if may_be_points && own <= 1.0 => {
                return Err(Concern::BarePoints(excerpt(&written())));
            }
            _ => discs,
        }
    };
    WrittenResult::of_field(&format!("{black}-{white}")).ok_or_else(|| unread(&written()))
}

/// A single number may count Black's discs or lead, or name the winner. One that says what the
/// last board says is harmless, and in a result a sign shows a lead.
fn result(record: &Record, field: Field, text: &str) -> Result<WrittenResult, Concern> {
    let Some(number) = number(text) else {
        let stated = WrittenResult::of_field(text).or_else(|| named_winner(record, text));
        return stated.ok_or_else(|| unread(text));
    };
    let fits = |lead: f64| [lead, 32.0 + lead / 2.0, lead.clamp(-1.0, 1.0)].contains(&number);
    let is_lead =
        field == Field::Result && (text.starts_with('+') || number < -1.0) && number.abs() <= 64.0;
    match record.final_margin() {
        Some(Outcome::Margin(lead)) if fits(lead) => Ok(WrittenResult::Unknown),
        _ if is_lead => Ok(Outcome::Margin(number).into()),
        _ => Err(Concern::BareResult(excerpt(text))),
    }
}
