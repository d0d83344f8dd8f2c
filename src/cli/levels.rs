//! `montano levels`: every level, with its measured rating and its place on a ladder.

use anyhow::Result;
use clap::Args;

use super::output::{say, say_json};
use crate::arena::listed_rating;
use crate::engine::{Ladder, Level};

/// Who should start at which level.
const STARTS: [(&str, Level); 3] = [
    ("A beginner", Level::Easy),
    ("A club player", Level::Human(30)),
    ("An expert", Level::Human(99)),
];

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
    ladder: Option<String>,
    /// The depth that chooses it on that ladder.
    rung: Option<usize>,
}

fn rung_of(level: Level) -> Option<(Ladder, usize)> {
    let place = |ladder: Ladder| ladder.rungs().iter().position(|&rung| rung == level);
    Ladder::all().find_map(|ladder| Some((ladder, 1 + place(ladder)?)))
}

fn row_of(level: Level) -> Option<Row> {
    let measured = if matches!(level, Level::ReveMinutes(_)) { Level::Reve } else { level };
    let (elo, elo_error) = listed_rating(measured)?;
    Some(Row {
        name: level.to_string(),
        description: level.description(),
        elo,
        elo_error,
        at_least: measured.follows_gui_depth(),
        ladder: rung_of(level).map(|(ladder, _)| ladder.to_string()),
        rung: rung_of(level).map(|(_, rung)| rung),
    })
}

fn nearest_skill(level: Level) -> Level {
    let elo = |level| listed_rating(level).unwrap_or_default().0;
    let rungs = Ladder::Skill.rungs().into_iter();
    rungs.min_by_key(|&skill| elo(skill).abs_diff(elo(level))).unwrap_or(level)
}

impl Levels {
    pub fn run(self) -> Result<()> {
        let mut rows = Vec::from_iter(Level::all().filter_map(row_of));
        if self.json {
            return rows.iter().try_for_each(say_json);
        }
        rows.sort_by_key(|row| row.elo);
        say!("level           Elo  +/-  ladder      description")?;
        for Row { name, description, elo, elo_error, at_least, ladder, rung } in rows {
            let elo = format!("{}{elo}", if at_least { ">" } else { "" });
            let place = ladder.zip(rung).map(|(ladder, rung)| format!("{ladder} {rung}"));
            say!(
                "{name:12} {elo:>6} {elo_error:>4}  {:10}  {description}",
                place.unwrap_or_default()
            )?;
        }
        say!("\nEasy is 0. A level marked > was rated with a fraction of a second for each game.")?;
        say!("With --level classic, skill or human, the GUI's depth or --depth picks the rung")?;
        say!("that the ladder column shows. Beyond the last rung, Master plays at that depth.\n")?;
        for (who, level) in STARTS {
            say!("{who} starts at {level} or {}.", nearest_skill(level))?;
        }
        say!("Go down the list as you win.")
    }
}
