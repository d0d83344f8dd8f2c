//! Reading and changing games. JavaScript keeps each one's state, so none has to be freed.

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::results::{color_name, move_names, move_tally};
use super::{Answer, answer};
use crate::{Color, Explorer, Game, GameReader, Move, Outcome, Position, Record, SquareSet};

/// All that JavaScript's `Game` shows. Its `text` is read back as the same record.
fn state(record: &Record) -> Value {
    let (game, position) = (record.game(), record.game().position());
    let squares = position.legal_moves().into_iter().map(Move::Place);
    let legal = Vec::from_iter(squares.chain(position.must_pass().then_some(Move::Pass)));
    let name = |color| Some(record.name(color)).filter(|name| !name.is_empty());
    let result = if let Some(Outcome::Margin(lead)) = record.outcome() { Some(lead) } else { None };
    json!({
        "text": record.to_json(),
        "moves": move_names(game.moves()),
        "legalMoves": move_names(&legal),
        "turn": color_name(position.turn()),
        "black": position.discs(Color::Black).bits().to_string(),
        "white": position.discs(Color::White).bits().to_string(),
        "board": position.to_string(),
        "transcript": game.to_string(),
        "result": result,
        "blackName": name(Color::Black),
        "whiteName": name(Color::White),
        "date": record.date(),
        "event": record.event(),
    })
}

/// A game that has changed keeps its names, but not its result or the times of its moves.
fn changed(text: &str, change: impl FnOnce(&mut Game) -> Result<(), JsError>) -> Answer {
    let before: Record = text.parse()?;
    let mut game = before.game().clone();
    change(&mut game)?;
    let mut record = Record::from(game);
    for color in [Color::Black, Color::White] {
        record.set_name(color, &before.name(color));
    }
    answer(state(&record))
}

/// An error names the place of the game at fault.
pub fn records(games: &[String]) -> Result<Vec<Record>, JsError> {
    let read = |(place, text): (usize, &String)| {
        text.parse().map_err(|error| JsError::new(&format!("games[{place}]: {error}")))
    };
    games.iter().enumerate().map(read).collect()
}

#[wasm_bindgen(js_name = readGame)]
pub fn read_game(text: &str) -> Answer {
    answer(state(&text.parse()?))
}

#[wasm_bindgen(js_name = readGames)]
pub fn read_games(bytes: &[u8]) -> Answer {
    let mut reader = GameReader::new(bytes)?;
    // Each state becomes text at once, which takes a fraction of the memory.
    let states = reader.by_ref().map(|record| answer(state(&record?)));
    let states = states.collect::<Result<Vec<_>, _>>()?.join(",");
    let warnings: Value = reader.take_warnings().iter().map(ToString::to_string).collect();
    Ok(format!(r#"{{"states":[{states}],"warnings":{warnings}}}"#))
}

#[wasm_bindgen(js_name = fromBitboards)]
pub fn from_bitboards(black: u64, white: u64, is_blacks_turn: bool) -> Answer {
    let turn = if is_blacks_turn { Color::Black } else { Color::White };
    let start = Position::new(SquareSet::from_bits(black), SquareSet::from_bits(white), turn)?;
    answer(start.to_string())
}

#[wasm_bindgen]
pub fn play(text: &str, played: &str) -> Answer {
    changed(text, |game| Ok(game.play(played.trim().parse()?)?))
}

#[wasm_bindgen]
pub fn undo(text: &str) -> Answer {
    changed(text, |game| {
        game.undo().map(drop).ok_or_else(|| JsError::new("there is no move to take back"))
    })
}

#[wasm_bindgen]
pub fn explore(position: &str, games: Vec<String>) -> Answer {
    let mut explorer = Explorer::new(position.parse()?);
    for record in records(&games)? {
        explorer.add(&record);
    }
    answer(Vec::from_iter(explorer.moves().iter().map(move_tally)))
}
