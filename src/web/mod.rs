//! The WebAssembly half of the JavaScript package, over the library's public interface.
//!
//! A game crosses over as text, and an answer as JSON. `package/` has the other half, which checks
//! the arguments' types and ranges first.

mod engine;
mod game;
mod results;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::{Ladder, Level, host};

/// An error is thrown in JavaScript.
type Answer = Result<String, JsError>;

fn answer(value: impl Into<Value>) -> Answer {
    Ok(value.into().to_string())
}

#[wasm_bindgen]
pub fn levels() -> Answer {
    answer(Vec::from_iter(Level::all().map(|level| level.to_string())))
}

/// The level's proper name, and what it needs to play.
#[wasm_bindgen]
pub fn level(name: &str) -> Answer {
    let level: Level = name.parse()?;
    let needs = match level {
        Level::Easy | Level::Hard | Level::Expert => "rules",
        Level::Human(_) | Level::Ladder(Ladder::Human) => "people",
        _ => "weights",
    };
    answer(json!({ "name": level.to_string(), "needs": needs }))
}

#[wasm_bindgen]
pub fn supply(name: String, bytes: Vec<u8>) {
    host::supply(name, bytes);
}

#[wasm_bindgen]
pub fn bench() -> Answer {
    answer(host::bench()?)
}
