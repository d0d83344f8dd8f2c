//! The one engine of this instance of the module, and its calls.

use std::cell::RefCell;
use std::time::Duration;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::game::records;
use super::{Answer, answer, results};
use crate::{Engine, Game, Limits, Record};

thread_local! {
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
extern "C" {
    pub type Listener;

    #[wasm_bindgen(method)]
    fn hear(this: &Listener, progress: &str);
}

fn ask<T: Into<Value>>(call: impl FnOnce(&mut Engine) -> T) -> Answer {
    ENGINE.with_borrow_mut(|engine| answer(call(engine.as_mut().expect("it has been started"))))
}

fn ask_of<T: Into<Value>>(game: &str, call: impl FnOnce(&mut Engine, &Game) -> T) -> Answer {
    let game = game.parse()?;
    ask(|engine| call(engine, &game))
}

/// Times are in seconds.
#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "they are JavaScript's options")]
pub fn start(
    level: &str,
    depth: Option<u32>,
    nodes: Option<f64>,
    move_time: Option<f64>,
    game_time: Option<f64>,
    hash_megabytes: usize,
    seed: Option<u64>,
    use_book: bool,
    listener: Option<Listener>,
) -> Result<(), JsError> {
    let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let limits = [
        depth.map(Limits::depth),
        nodes.map(|nodes| Limits::nodes(nodes as u64)),
        move_time.map(time).map(Limits::move_time),
        game_time.map(time).map(Limits::game_time),
    ];
    let limits = limits.into_iter().flatten().fold(Limits::default(), Limits::and);
    let mut builder = Engine::builder().level(level.parse()?).limits(limits);
    builder = builder.threads(1).hash_megabytes(hash_megabytes);
    builder = seed.into_iter().fold(builder, crate::EngineBuilder::seed);
    let mut engine = if use_book { builder } else { builder.no_book() }.build()?;
    if let Some(listener) = listener {
        engine.on_progress(move |progress| listener.hear(&results::progress(progress).to_string()));
    }
    ENGINE.set(Some(engine));
    Ok(())
}

#[wasm_bindgen(js_name = chooseMove)]
pub fn choose_move(game: &str) -> Answer {
    ask_of(game, |engine, game| results::best_hint(&engine.choose_move(game)))
}

#[wasm_bindgen]
pub fn hints(game: &str, count: usize) -> Answer {
    ask_of(game, |engine, game| {
        let analysis = engine.hints(game, count);
        let lines = analysis.lines().iter().filter(|line| !line.moves.is_empty());
        Value::from_iter(lines.map(|line| results::hint(&analysis, line)))
    })
}

#[wasm_bindgen]
pub fn solve(game: &str) -> Answer {
    ask_of(game, |engine, game| results::best_hint(&engine.solve(game)))
}

#[wasm_bindgen(js_name = solveOutcome)]
pub fn solve_outcome(game: &str) -> Answer {
    ask_of(game, |engine, game| results::best_hint(&engine.solve_outcome(game)))
}

#[wasm_bindgen]
pub fn evaluate(game: &str) -> Answer {
    ask_of(game, |engine, game| engine.evaluate(game).discs())
}

#[wasm_bindgen(js_name = bookMoves)]
pub fn book_moves(game: &str) -> Answer {
    ask_of(game, |engine, game| {
        Value::from_iter(engine.book_moves(game).iter().map(results::book_move))
    })
}

#[wasm_bindgen]
pub fn review(game: &str) -> Answer {
    ask_of(game, |engine, game| results::move_reviews(&engine.review(game)))
}

#[wasm_bindgen(js_name = reviewGame)]
pub fn review_game(game: &str, given: Option<usize>) -> Answer {
    let record = game.parse()?;
    ask(|engine| {
        let review = engine.review_game(record, given);
        results::game_review(&review, &engine.compare_with_people(&review))
    })
}

/// Pairs of a move and its chance, as a JSON object would lose their order here.
#[wasm_bindgen]
pub fn probabilities(game: &str) -> Answer {
    ask_of(game, |engine, game| {
        let chances = engine.probabilities(game).into_iter();
        Value::from_iter(chances.map(|(played, chance)| json!([played.to_string(), chance])))
    })
}

#[wasm_bindgen(js_name = scoreBatch)]
pub fn score_batch(games: Vec<String>, exact: bool) -> Answer {
    let games = records(&games)?;
    ask(|engine| {
        let score = |game| if exact { engine.solve(game) } else { engine.hints(game, 1) };
        let analyses = games.iter().map(Record::game).map(score);
        Value::from_iter(analyses.map(|analysis| results::best_hint(&analysis)))
    })
}

#[wasm_bindgen(js_name = newGame)]
pub fn new_game() -> Answer {
    ask(Engine::new_game)
}
