//! Games as JSON: Othello Quest's records, lists of moves, and the objects that Montano writes.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::board_string::{parse_board, spell_board};
use super::date::Date;
use super::lines::MAX_LINE_BYTES;
use super::loose::play_text;
use super::problem::{Fault, check_size, malformed};
use super::text::excerpt;
use super::text::{Line, Lines};
use super::{MoveNote, Outcome, Problem, Record};
use crate::board::{Color, Move, Position};

/// Fields of text, each with its name in a record.
const TEXTS: [(&str, &str); 9] = [
    ("black", "PB"),
    ("white", "PW"),
    ("black_rating", "RB"),
    ("white_rating", "RW"),
    ("event", "EV"),
    ("place", "PC"),
    ("round", "RO"),
    ("date", "DT"),
    ("comment", "CO"),
];

/// Follows the brackets of a value over several lines.
#[derive(Default)]
struct Scanner {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Scanner {
    fn closes(&mut self, byte: u8) -> bool {
        match byte {
            _ if std::mem::take(&mut self.escaped) => {}
            b'\\' => self.escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            b'{' | b'[' if !self.in_string => self.depth += 1,
            b'}' | b']' if !self.in_string => self.depth -= 1,
            _ => {}
        }
        self.depth == 0
    }
}

/// Takes the text of the object or array that starts `first`.
fn gather(first: &Line, lines: &mut Lines) -> Result<String, Problem> {
    let (mut scanner, mut text) = (Scanner::default(), String::new());
    let (mut line, mut searched) = (first.clone(), Vec::new());
    let mut too_long = false;
    loop {
        if let Some(end) = line.text().bytes().position(|byte| scanner.closes(byte)) {
            let comma = line.text()[end + 1..].starts_with(',');
            lines.put_back_rest(&line, end + 1 + usize::from(comma));
            return Ok(text + &line.text()[..=end]);
        }
        text = text + line.text() + "\n";
        let goes_on = !too_long && lines.may_search_after(&line);
        let Some(next) = goes_on.then(|| lines.next()).flatten() else { break };
        too_long = text.len() + next.size() > MAX_LINE_BYTES;
        searched.push(next.clone());
        if too_long || scanner.in_string {
            break;
        }
        line = next;
    }
    // In a file of JSON lines, a line that was cut short must not take the others with it.
    let is_whole = |line: &Line| {
        !line.indented && line.text().starts_with("{\"") && line.text().ends_with('}')
    };
    match searched.iter().position(is_whole) {
        Some(next) => lines.rewind(searched.split_off(next)),
        None if too_long => {
            lines.stop();
            return Err(Problem::GameTooLong);
        }
        None => {}
    }
    Err(malformed("the JSON is cut short: a bracket or quote is not closed"))
}

/// Reads the games of the value that starts `first`.
pub fn read(first: &Line, lines: &mut Lines) -> Vec<Result<Record, Fault>> {
    let value = gather(first, lines).map_err(|problem| problem.at(first.number)).and_then(|text| {
        serde_json::from_str(&text).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            malformed(format!("this is not JSON: {cause}"))
                .at(first.number + error.line().max(1) - 1)
        })
    });
    match value {
        Ok(value) => games(&value)
            .into_iter()
            .map(|game| game.map_err(|problem| problem.at(first.number)))
            .collect(),
        Err(fault) => vec![Err(fault)],
    }
}

fn games(value: &Value) -> Vec<Result<Record, Problem>> {
    let is_move = |item: &Value| item.as_str().is_some_and(|text| spelled_move(text).is_some());
    match value {
        Value::Array(items) if items.iter().any(is_move) => vec![from_moves(value)],
        Value::Array(items) => items.iter().flat_map(games).collect(),
        Value::String(_) => vec![from_moves(value)],
        // Othello Quest's server wraps a game in a message.
        _ if value["args"][0].is_object() => games(&value["args"]),
        _ if value["games"].is_array() => games(&value["games"]),
        _ if value["position"].is_object() => vec![from_quest(value)],
        _ => vec![from_object(value)],
    }
}

fn spelled_move(text: &str) -> Option<Move> {
    if text == "-" { Some(Move::Pass) } else { text.trim().parse().ok() }
}

fn play(record: &mut Record, item: &Value, note: MoveNote) -> Result<(), Problem> {
    let played = item.as_str().and_then(spelled_move).ok_or_else(|| Problem::NotAMove {
        number: record.game().move_number(),
        word: item.as_str().map_or_else(|| item.to_string(), str::to_owned),
    })?;
    record.play_as(None, played, note)
}

fn from_moves(moves: &Value) -> Result<Record, Problem> {
    from_object(&json!({ "moves": moves }))
}

fn seconds(time: Option<f64>) -> Option<Duration> {
    Duration::try_from_secs_f64(time?).ok()
}

/// Montano's own objects. Those of `solve` give their board.
fn from_object(object: &Value) -> Result<Record, Problem> {
    let board = object["start"].as_str().or(object["board"].as_str());
    let start = board.map(parse_board).transpose()?.map(|(start, _)| start);
    let mut record = Record::starting_at(start.unwrap_or(Position::START));
    match &object["moves"] {
        _ if object["position"].is_number() && start.is_some() => {}
        Value::Null if start.is_some() => {}
        // Beside moves, a board could be the position before them or after them.
        _ if object["start"].is_null() && start.is_some() => {
            return Err(malformed(
                "the JSON has a \"board\" and \"moves\": call the board \"start\" if the moves follow it",
            ));
        }
        Value::String(moves) => record = play_text(record, moves)?,
        Value::Array(moves) => {
            for (index, item) in moves.iter().enumerate() {
                let [score, time] = ["scores", "times"].map(|list| object[list][index].as_f64());
                play(&mut record, item, MoveNote { score, time: seconds(time) })?;
            }
        }
        _ => return Err(malformed("the JSON has no \"moves\" and no \"board\"")),
    }
    for (field, tag) in TEXTS {
        object[field].as_str().inspect(|value| record.set_tag(tag, value));
    }
    let winner = Color::BOTH.into_iter().find(|&color| object["winner"] == color_name(color));
    match (object["result"].as_f64(), winner, object["ending"].as_str()) {
        (_, Some(winner), Some("resignation")) => record.set_outcome(Outcome::Resignation(winner)),
        (_, Some(winner), Some("timeout")) => record.set_outcome(Outcome::Timeout(winner)),
        (Some(margin), ..) => record.set_outcome(Outcome::Margin(margin)),
        (None, Some(winner), _) => record.set_outcome(Outcome::Win(winner)),
        (None, None, _) => {}
    }
    for solution in object["solutions"].as_array().into_iter().flatten() {
        let played = solution["move"].as_str().and_then(spelled_move);
        let score = solution["score"].as_i64().filter(|score| (-64..=64).contains(score));
        let refuse =
            || malformed(format!("{} is not a move and its score", excerpt(&solution.to_string())));
        record.solutions.push(played.zip(score.map(|score| score as i32)).ok_or_else(refuse)?);
    }
    record.theoretical_score = serde_json::from_value(object["theoretical_score"].clone()).ok();
    Ok(record)
}

/// Othello Quest lists Black first. Each turn has a move `m`, the milliseconds `t` that it took,
/// and at the end a status `s` such as `LOSE:RESIGN`, which is told of the side to move.
fn from_quest(game: &Value) -> Result<Record, Problem> {
    let position = &game["position"];
    if let Some(kind) = game["gtype"].as_str().filter(|kind| !kind.starts_with("reversi")) {
        return Err(Problem::Unsupported(format!("the game {}", excerpt(kind))));
    }
    position["size"].as_u64().map_or(Ok(()), |size| check_size(&size.to_string()))?;
    let mut record = match position["startPos"].as_str().unwrap_or_default() {
        "" => Record::default(),
        start => match parse_board(start) {
            Ok((start, _)) => Record::starting_at(start),
            Err(_) => play_text(Record::default(), start)?,
        },
    };
    let turns =
        position["moves"].as_array().ok_or_else(|| malformed("the JSON has no \"moves\""))?;
    let has_square = |turn: &Value| {
        let mut values = turn.as_object().into_iter().flat_map(|fields| fields.values());
        values.any(|value| value.as_str().is_some_and(|text| text.parse::<Move>().is_ok()))
    };
    for (index, turn) in turns.iter().enumerate() {
        let status = turn["s"].as_str();
        if turn.is_string() {
            play(&mut record, turn, MoveNote::default())?;
        } else if !turn["m"].is_null()
            || status.is_none() && (index + 1 < turns.len() || has_square(turn))
        {
            let time = seconds(turn["t"].as_f64().map(|milliseconds| milliseconds / 1000.0));
            play(&mut record, turn.get("m").unwrap_or(turn), MoveNote { score: None, time })?;
        }
        let mover = record.game().position().turn;
        let (winner, cause) = match status.and_then(|status| status.split_once(':')) {
            _ if !turn["m"].is_null() => continue,
            Some(("LOSE", cause)) => (mover.other(), cause),
            Some(("WIN", cause)) => (mover, cause),
            _ => continue,
        };
        match cause {
            "RESIGN" => record.set_outcome(Outcome::Resignation(winner)),
            _ if cause.starts_with("TIME") => record.set_outcome(Outcome::Timeout(winner)),
            _ if !record.game().is_over() => record.set_outcome(Outcome::Win(winner)),
            _ => {}
        }
    }
    for (color, rating) in Color::BOTH.into_iter().zip(["RB", "RW"]) {
        let player = &game["players"][color.index()];
        player["name"]
            .as_str()
            .or(player["id"].as_str())
            .inspect(|name| record.set_name(color, name));
        player["oldR"].as_f64().inspect(|value| record.set_tag(rating, value.round()));
    }
    game["created"].as_str().inspect(|date| record.set_tag("DT", date));
    Ok(record)
}

fn color_name(color: Color) -> &'static str {
    ["black", "white"][color.index()]
}

/// One object, without the fields that the record says nothing about.
pub fn write(record: &Record) -> String {
    let (game, mut object) = (record.game(), Map::new());
    let mut add = |field: &str, value: Value| _ = object.insert(field.to_owned(), value);
    for (field, tag) in TEXTS {
        let value = match tag {
            "EV" => record.event(),
            "PC" => record.known("EV").and(record.known(tag)),
            _ => record.known(tag),
        };
        let Some(value) = value else { continue };
        let date = Date::parse(value).filter(|_| tag == "DT");
        add(field, date.map_or_else(|| value.to_owned(), |date| date.to_string()).into());
    }
    if game.start() != Position::START {
        add("start", spell_board(game.start()).into());
    }
    add("moves", game.moves().iter().map(Move::to_string).collect());
    if let Some(outcome) = record.outcome() {
        add("winner", outcome.winner().map(color_name).into());
        match outcome {
            Outcome::Margin(margin) if margin.fract() == 0.0 => {
                add("result", (margin as i64).into())
            }
            Outcome::Margin(margin) => add("result", margin.into()),
            Outcome::Resignation(_) => add("ending", "resignation".into()),
            Outcome::Timeout(_) => add("ending", "timeout".into()),
            Outcome::Win(_) => {}
        }
    }
    let notes = || record.notes().iter();
    if notes().any(|note| note.score.is_some()) {
        add("scores", notes().map(|note| note.score).collect());
    }
    if notes().any(|note| note.time.is_some()) {
        add("times", notes().map(|note| note.time.map(|time| time.as_secs_f64())).collect());
    }
    if !record.solutions.is_empty() {
        let solution =
            |&(played, score): &(Move, i32)| json!({ "move": played.to_string(), "score": score });
        add("solutions", record.solutions.iter().map(solution).collect());
    }
    record.theoretical_score.inspect(|score| add("theoretical_score", json!(score)));
    Value::Object(object).to_string()
}
