//! `montano levels`: every level, with its measured rating.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::output::{say, say_json};
use crate::engine::Level;

/// Written by scripts/rate-levels.sh: a name, its Elo above Easy, and half the 95% interval.
const RATINGS: &str = include_str!("ratings.txt");

#[derive(Args, Debug)]
pub struct Levels {
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
}

/// The rating and its error, and whether it was measured with less time than the level takes.
fn rating_of(level: Level) -> Option<(i32, i32, bool)> {
    let measured = if matches!(level, Level::ReveMinutes(_)) { Level::Reve } else { level };
    let name = measured.to_string();
    let mut words = RATINGS
        .lines()
        .map(str::split_whitespace)
        .find_map(|mut words| (words.next()? == name).then_some(words))?;
    Some((
        words.next()?.parse().ok()?,
        words.next()?.parse().ok()?,
        matches!(measured, Level::Reve | Level::Master),
    ))
}

impl Levels {
    pub fn run(self) -> Result<()> {
        if !self.json {
            say!("level           Elo  +/-  description")?;
        }
        for level in Level::all() {
            let (rating, description) = (rating_of(level), level.description());
            if self.json {
                let (elo, error, at_least) = (
                    rating.map(|rating| rating.0),
                    rating.map(|rating| rating.1),
                    rating.map(|rating| rating.2),
                );
                say_json(&json!({
                    "name": level.to_string(),
                    "description": description,
                    "elo": elo,
                    "elo_error": error,
                    "at_least": at_least,
                }))?;
            } else {
                let figures = rating.map(|(elo, error, at_least)| {
                    format!("{:>6} {error:>4}", format!("{}{elo}", if at_least { ">" } else { "" }))
                });
                say!("{level:12} {:11}  {description}", figures.unwrap_or_default())?;
            }
        }
        if !self.json {
            say!("\nEasy is 0. A level marked > was rated with one second a game, on one thread.")?;
        }
        Ok(())
    }
}
