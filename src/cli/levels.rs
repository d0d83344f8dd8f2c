//! `montano levels`: every level, with its measured rating.

use anyhow::Result;
use clap::Args;

use super::output::{say, say_json};
use crate::engine::Level;

/// scripts/rate-levels.sh writes each line: a name, its Elo above Easy, and half the 95% interval.
const RATINGS: &str = include_str!("ratings.txt");

#[derive(Args, Debug)]
pub struct Levels {
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Row {
    name: String,
    description: String,
    elo: i32,
    elo_error: i32,
    /// Whether the level was rated with less time than it takes.
    at_least: bool,
}

fn row_of(level: Level) -> Option<Row> {
    let measured = if matches!(level, Level::ReveMinutes(_)) { Level::Reve } else { level };
    let figures = RATINGS.lines().find_map(|line| line.strip_prefix(&format!("{measured} ")))?;
    let (elo, error) = figures.split_once(' ')?;
    Some(Row {
        name: level.to_string(),
        description: level.description(),
        elo: elo.parse().ok()?,
        elo_error: error.parse().ok()?,
        at_least: measured.follows_gui_depth(),
    })
}

impl Levels {
    pub fn run(self) -> Result<()> {
        let mut rows = Vec::from_iter(Level::all().filter_map(row_of));
        if self.json {
            return rows.iter().try_for_each(say_json);
        }
        rows.sort_by_key(|row| row.elo);
        say!("level           Elo  +/-  description")?;
        for Row { name, description, elo, elo_error, at_least } in rows {
            let elo = format!("{}{elo}", if at_least { ">" } else { "" });
            say!("{name:12} {elo:>6} {elo_error:>4}  {description}")?;
        }
        say!("\nEasy is 0. A level marked > was rated with one second a game, on one thread.")?;
        say!("If you are new to the game, start at easy, and go down the list as you win.")
    }
}
