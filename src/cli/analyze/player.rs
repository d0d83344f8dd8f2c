//! One player's losses over many games.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::json;

use super::Review;
use crate::book::names::opening_name;
use crate::cli::output::{counted, say, say_json};
use crate::cli::player_name::PlayerName;

/// Each lasts this many moves.
const PHASES: [&str; 3] = ["opening", "midgame", "endgame"];
const PHASE_MOVES: usize = 20;
const OPENINGS_SHOWN: usize = 10;

/// The discs lost in a count of moves or of games.
#[derive(Clone, Copy, Default)]
struct Loss {
    count: usize,
    discs: f64,
}

impl Loss {
    fn add(&mut self, discs: f64) {
        *self = Self { count: self.count + 1, discs: self.discs + discs };
    }

    fn mean(self) -> f64 {
        self.discs / self.count.max(1) as f64
    }
}

pub struct PlayerSummary<'a> {
    name: &'a PlayerName,
    /// As the games spell them. A short name may fit several people.
    names: BTreeSet<String>,
    games: usize,
    /// By move.
    phases: [Loss; 3],
    /// By game, in the first phase.
    openings: BTreeMap<Option<&'static str>, Loss>,
}

impl<'a> PlayerSummary<'a> {
    pub fn new(name: &'a PlayerName) -> Self {
        Self {
            name,
            names: BTreeSet::new(),
            games: 0,
            phases: Default::default(),
            openings: BTreeMap::new(),
        }
    }

    /// Prints a line on the game, unless the output is JSON.
    pub fn add(&mut self, review: &Review, as_json: bool) -> Result<()> {
        let (game, sides) = (review.record.game(), self.name.sides(&review.record));
        let mut lost = [0.0; 3];
        for (_, reviewed) in review.chosen().filter(|(_, reviewed)| sides.contains(&reviewed.mover))
        {
            let moves_made =
                60_usize.saturating_sub(game.positions()[reviewed.index].empties().len() as usize);
            self.phases[moves_made / PHASE_MOVES].add(reviewed.loss().discs());
            lost[moves_made / PHASE_MOVES] += reviewed.loss().discs();
        }
        self.games += 1;
        self.names.extend(
            sides.iter().map(|&side| review.record.name(side)).filter(|name| !name.is_empty()),
        );
        self.openings
            .entry(opening_name(game).filter(|_| review.given < 2))
            .or_default()
            .add(lost[0]);
        if as_json {
            return Ok(());
        }
        say!(
            "Game {}: {}; lost {:.1} discs",
            review.number,
            review.title(),
            lost.iter().sum::<f64>()
        )
    }

    pub fn print(self, as_json: bool) -> Result<()> {
        let mut openings: Vec<_> = self.openings.into_iter().collect();
        openings.sort_by(|first, second| second.1.discs.total_cmp(&first.1.discs));
        let phases = PHASES.into_iter().zip(self.phases);
        if as_json {
            let hundredths = |discs: f64| (100.0 * discs).round() / 100.0;
            let phase = |(name, loss): (&str, Loss)| json!({ "phase": name, "moves": loss.count, "loss": hundredths(loss.discs), "loss_per_move": hundredths(loss.mean()) });
            let opening = |&(name, loss): &(Option<&str>, Loss)| json!({ "opening": name, "games": loss.count, "loss": hundredths(loss.discs), "loss_per_game": hundredths(loss.mean()) });
            return say_json(&json!({
                "player": self.name.to_string(),
                "names": self.names,
                "games": self.games,
                "phases": Vec::from_iter(phases.map(phase)),
                "openings": Vec::from_iter(openings.iter().map(opening)),
            }));
        }
        let names = Vec::from_iter(self.names);
        let title =
            if (1..=5).contains(&names.len()) { names.join(", ") } else { self.name.to_string() };
        say!(
            "\n{title}: {}\n\nphase            moves  discs lost  per move",
            counted(self.games, "game")
        )?;
        for (place, (name, loss)) in phases.enumerate() {
            let span = format!("{name} {}-{}", place * PHASE_MOVES + 1, (place + 1) * PHASE_MOVES);
            say!("{span:15} {:>6} {:>11.1} {:>9.2}", loss.count, loss.discs, loss.mean())?;
        }
        say!("\n{:34} games  discs lost  per game", format!("opening, up to move {PHASE_MOVES}"))?;
        for (name, loss) in openings.into_iter().take(OPENINGS_SHOWN) {
            say!(
                "{:34} {:>5} {:>11.1} {:>9.2}",
                name.unwrap_or("(none, or given)"),
                loss.count,
                loss.discs,
                loss.mean()
            )?;
        }
        Ok(())
    }
}
