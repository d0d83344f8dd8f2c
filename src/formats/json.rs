//! Games as JSON: Othello Quest's records, lists of moves, and the objects that Montano writes.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::MAX_LINE_BYTES;
use super::board_string::{parse_board, spell_board};
use super::date::Date;
use super::fields::{self, Field};
use super::found::Found;
use super::loose::play_text;
use super::problem::{Fault, check_size, malformed};
use super::table::{is_meant_as_board, parse_start};
use super::text::{Line, Lines, escaped, excerpt};
use super::warning::Concern;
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

/// `solve` and `explore --list` write these keys, which say nothing of the game. Their objects are
/// known by the first.
const REPORT_KEYS: [&[&str]; 2] = [
    &[
        "position",
        "input_line",
        "move",
        "moves",
        "score",
        "depth",
        "exact",
        "line",
        "nodes",
        "seconds",
    ],
    &["file", "game", "move"],
];

/// Follows the brackets and quotes of a value over several lines.
#[derive(Default)]
struct Scanner {
    text: Vec<u8>,
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The value is an object, and its array `games` has just opened.
    is_at_games: bool,
}

impl Scanner {
    /// Takes the next byte, and tells whether the scan ends with it.
    fn ends_with(&mut self, byte: u8) -> bool {
        if byte == b'[' && self.depth == 1 && !self.in_string {
            let key = self.text.trim_ascii_end().strip_suffix(b":").unwrap_or_default();
            self.is_at_games = key.trim_ascii_end().ends_with(b"\"games\"");
        }
        self.text.push(byte);
        match byte {
            _ if std::mem::take(&mut self.escaped) => {}
            b'\\' => self.escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            b'{' | b'[' if !self.in_string => self.depth += 1,
            b'}' | b']' if !self.in_string => self.depth -= 1,
            _ => {}
        }
        self.depth == 0 && !self.in_string || self.is_at_games || self.text.len() > MAX_LINE_BYTES
    }

    /// Takes the text from `first` on, up to the end of the value or the start of its games.
    fn scan(mut self, first: &Line, lines: &mut Lines) -> Result<Self, Fault> {
        let (mut line, mut searched) = (first.clone(), Vec::new());
        loop {
            if let Some(end) = line.text().bytes().position(|byte| self.ends_with(byte)) {
                if self.text.len() > MAX_LINE_BYTES {
                    break;
                }
                let comma = line.text()[end + 1..].starts_with(',');
                lines.put_back_rest(&line, end + 1 + usize::from(comma));
                return Ok(self);
            }
            self.text.extend((!line.too_long).then_some(b'\n'));
            let goes_on = lines.may_search_after(&line) && self.text.len() <= MAX_LINE_BYTES;
            let Some(next) = goes_on.then(|| lines.next_piece()).flatten() else { break };
            searched.push(next.clone());
            if self.in_string && !line.too_long {
                break;
            }
            line = next;
        }
        // In a file of JSON lines, a line that was cut short must not take the others with it.
        let is_whole =
            |line: &Line| line.with_blanks().starts_with("{\"") && line.text().ends_with('}');
        match searched.iter().position(is_whole) {
            Some(next) => lines.rewind(searched.split_off(next)),
            None if self.text.len() > MAX_LINE_BYTES => {
                lines.stop();
                return Err(Problem::GameTooLong.at(first.number));
            }
            None => {}
        }
        Err(cut_short().at(first.number))
    }
}

fn cut_short() -> Problem {
    malformed("the JSON is cut short: a bracket or quote is not closed")
}

fn parse(text: &[u8], line: usize) -> Result<Value, Fault> {
    serde_json::from_slice(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        malformed(format!("this is not JSON: {cause}")).at(line + error.line().max(1) - 1)
    })
}

fn add_games(value: Result<Value, Fault>, line: usize, found: &mut Found) {
    match value {
        Ok(value) => {
            let mut unread = Vec::new();
            games(&value, &mut unread).into_iter().for_each(|game| found.push(Some(line), game));
            warn_of_keys(unread, line, found);
        }
        Err(fault) => found.game(line, Err(fault)),
    }
}

/// Names the keys of an object that have a value and are not among those that were `read`.
fn other_keys(object: &Value, read: &[&str]) -> Vec<String> {
    let entries = object.as_object().into_iter().flatten();
    let others = entries.filter(|(key, value)| !value.is_null() && !read.contains(&key.as_str()));
    others.map(|(key, _)| excerpt(key)).collect()
}

fn warn_of_keys(mut keys: Vec<String>, line: usize, found: &mut Found) {
    keys.sort();
    keys.dedup();
    keys.truncate(100);
    if !keys.is_empty() {
        found.warn(line, Concern::UnreadKeys(keys.join(", ")));
    }
}

/// Reads the value that starts `first`. An array of games is returned unread, as it may be of any
/// length.
pub fn read(first: &Line, lines: &mut Lines, found: &mut Found) -> Option<Array> {
    let array = |object| Some(Array { line: first.number, object, is_fresh: true });
    if first.text().starts_with('[') {
        lines.put_back_rest(first, 1);
        return array(None);
    }
    match Scanner::default().scan(first, lines) {
        Ok(scanner) if scanner.is_at_games => return array(Some(scanner.text)),
        scanned => add_games(
            scanned.and_then(|value| parse(&value.text, first.number)),
            first.number,
            found,
        ),
    }
    None
}

/// An array whose opening bracket has been read.
pub struct Array {
    line: usize,
    /// The array is the `games` of an object, which starts with this text.
    object: Option<Vec<u8>>,
    /// None of its items has been read.
    is_fresh: bool,
}

/// The text of an array's item, with its line.
type Element = (Vec<u8>, usize);

impl Array {
    /// Reads one item, or all of them if they are the moves of one game. Returns false at the end.
    pub fn read_next(&mut self, lines: &mut Lines, found: &mut Found) -> bool {
        let is_fresh = std::mem::take(&mut self.is_fresh);
        let (value, line) = match self.next_element(lines, found) {
            Ok(Some((text, line))) => (parse(&text, line), line),
            Ok(None) => return false,
            Err(fault) => {
                found.game(self.line, Err(fault));
                return false;
            }
        };
        match value {
            Ok(first) if first.as_str().is_some_and(|text| text.trim().len() <= 2) && is_fresh => {
                let moves = self.moves_after(first, lines, found);
                add_games(moves, self.line, found);
                return false;
            }
            Ok(item) if item.as_str().and_then(spelled_move).is_some() => {
                found.push(
                    Some(line),
                    Err(malformed(format!("the move {item} stands in a list of games"))),
                );
            }
            value => add_games(value, line, found),
        }
        true
    }

    fn moves_after(
        &self,
        first: Value,
        lines: &mut Lines,
        found: &mut Found,
    ) -> Result<Value, Fault> {
        let (mut moves, mut size) = (vec![Ok(first)], 0);
        while let Some((text, line)) = self.next_element(lines, found)? {
            size += text.len() + 1;
            if size > MAX_LINE_BYTES {
                lines.stop();
                return Err(Problem::GameTooLong.at(self.line));
            }
            moves.push(parse(&text, line));
        }
        Ok(json!({ "moves": moves.into_iter().collect::<Result<Value, Fault>>()? }))
    }

    fn next_element(&self, lines: &mut Lines, found: &mut Found) -> Result<Option<Element>, Fault> {
        let line = loop {
            let line = lines.next_piece().ok_or_else(|| cut_short().at(self.line))?;
            let rest = line.text().trim_start_matches([',', ' ', '\t']);
            if !rest.is_empty() {
                break line.after(line.text().len() - rest.len());
            }
        };
        match (line.text().as_bytes()[0], &self.object) {
            (b']', Some(start)) => {
                let rest =
                    Scanner { depth: 1, ..Scanner::default() }.scan(&line.after(1), lines)?;
                if rest.is_at_games {
                    return Err(malformed("the JSON has \"games\" twice").at(line.number));
                }
                let object = parse(&[&start[..], b"]", &rest.text].concat(), self.line)?;
                warn_of_keys(other_keys(&object, &["games"]), self.line, found);
                Ok(None)
            }
            (b']', None) => {
                lines.put_back_rest(&line, 1 + usize::from(line.text().starts_with("],")));
                Ok(None)
            }
            (b'{' | b'[' | b'"', _) => {
                let mut scanner = Scanner::default().scan(&line, lines)?;
                while std::mem::take(&mut scanner.is_at_games) {
                    let next = lines.next_piece().ok_or_else(|| cut_short().at(self.line))?;
                    scanner = scanner.scan(&next, lines)?;
                }
                Ok(Some((scanner.text, line.number)))
            }
            _ => {
                let word = line.text().split([',', ']']).next().unwrap_or_default();
                lines.put_back_rest(&line, word.len());
                Ok(Some((word.into(), line.number)))
            }
        }
    }
}

/// Adds the keys that it does not read to `unread`.
fn games(value: &Value, unread: &mut Vec<String>) -> Vec<Result<Record, Problem>> {
    let is_move = |item: &Value| item.as_str().is_some_and(|text| spelled_move(text).is_some());
    match value {
        Value::Array(items) if items.iter().any(is_move) => vec![from_moves(value)],
        Value::Array(items) => items.iter().flat_map(|item| games(item, unread)).collect(),
        Value::String(_) => vec![from_moves(value)],
        // Othello Quest's server wraps a game in a message.
        _ if value["args"][0].is_object() => {
            unread.extend(other_keys(value, &["args", "name"]));
            games(&value["args"], unread)
        }
        _ if value["games"].is_array() => {
            unread.extend(other_keys(value, &["games"]));
            games(&value["games"], unread)
        }
        _ if value["position"].is_object() => vec![from_quest(value)],
        _ => vec![from_object(value, unread)],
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
    from_object(&json!({ "moves": moves }), &mut Vec::new())
}

fn seconds(time: Option<f64>) -> Option<Duration> {
    Duration::try_from_secs_f64(time?).ok()
}

/// Montano's own objects. Those of `solve` give their board.
fn from_object(object: &Value, unread: &mut Vec<String>) -> Result<Record, Problem> {
    let entries = object.as_object().into_iter().flatten();
    let named = entries.filter_map(|(key, value)| Some((key.as_str(), Field::named(key)?, value)));
    let named = Vec::from_iter(named.filter(|(.., value)| !value.is_null()));
    let boards = named.iter().filter_map(|&(key, field, value)| {
        let text = value.as_str().filter(|_| field == Field::Start)?;
        (matches!(key, "start" | "board") || is_meant_as_board(text)).then_some((key, text))
    });
    let board = boards.min_by_key(|&(key, _)| (key != "start", key == "board"));
    let start = board.map(|(_, text)| parse_start(text)).transpose()?;
    let mut record = Record::starting_at(start.unwrap_or(Position::START));
    let moves = named.iter().find(|(_, field, value)| *field == Field::Moves && !value.is_number());
    let mut read = vec!["scores", "times", "solutions", "theoretical_score"];
    read.extend(board.map(|(key, _)| key).into_iter().chain(moves.map(|&(key, ..)| key)));
    read.extend(REPORT_KEYS.into_iter().filter(|keys| !object[keys[0]].is_null()).flatten());
    match moves.map_or(&Value::Null, |&(.., moves)| moves) {
        _ if object["position"].is_number() && start.is_some() => {}
        Value::Null if start.is_some() => {}
        // Beside moves, a board could be the position before them or after them.
        _ if board.is_some_and(|(key, _)| key == "board") => {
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
    let winner = Color::BOTH.into_iter().find(|&color| object["winner"] == color_name(color));
    let ending = match (winner, object["ending"].as_str()) {
        (Some(winner), Some("resignation")) => Some(Outcome::Resignation(winner)),
        (Some(winner), Some("timeout")) => Some(Outcome::Timeout(winner)),
        _ => None,
    };
    if let Some(ending) = ending {
        record.set_outcome(ending);
        read.push("ending");
    }
    let mut details = Vec::<(Field, String)>::new();
    for &(key, field, value) in &named {
        let text = match value {
            Value::Number(number) => number.to_string(),
            Value::String(text) => text.clone(),
            _ => continue,
        };
        // Komi can make a lead a fraction, and then its winner stands beside it.
        let is_lead = value.as_f64().is_some_and(|lead| lead.fract() == 0.0 || winner.is_some());
        let field = match field {
            Field::Moves | Field::Start => continue,
            // The score in an answer of `solve` is not a result.
            Field::Score if object["board"].is_string() => continue,
            Field::Result if key == "result" && is_lead => Field::Margin,
            // This is a colour, even if a player is called so.
            Field::Winner if key == "winner" && winner.is_some() => Field::Result,
            Field::Result | Field::Score | Field::Margin => field,
            _ if details.iter().any(|(seen, text)| *seen == field && !text.is_empty()) => continue,
            _ => field,
        };
        details.push((field, text));
        read.push(key);
    }
    fields::apply(
        &mut record,
        &Vec::from_iter(details.iter().map(|(field, text)| (*field, &**text))),
    )?;
    for solution in object["solutions"].as_array().into_iter().flatten() {
        let played = solution["move"].as_str().and_then(spelled_move);
        let score = solution["score"].as_i64().filter(|score| (-64..=64).contains(score));
        let refuse =
            || malformed(format!("{} is not a move and its score", excerpt(&solution.to_string())));
        record.solutions.push(played.zip(score.map(|score| score as i32)).ok_or_else(refuse)?);
    }
    record.theoretical_score = serde_json::from_value(object["theoretical_score"].clone()).ok();
    unread.extend(other_keys(object, &read));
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
        let date = Date::in_full(value).filter(|_| tag == "DT");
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
    escaped(Value::Object(object))
}
