//! What a log says about one player: its true terms, and what it played with.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use super::adapter::Introduction;
use super::player::{Kind, Player};
use crate::book::{Book, BookChoice};
use crate::engine::{Level, Limits};
use crate::human::Model;

/// A log keeps this many characters of an engine's name and version.
const KEPT_CHARACTERS: usize = 40;

/// A list such as `level:master,game-time:15s,weights:1a2b3c4d`, without spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conditions(String);

/// Spells a time exactly, in one unit: `15s`, `1500ms` or `250us`.
pub fn spell_time(time: Duration) -> String {
    match time.subsec_micros() {
        0 => format!("{}s", time.as_secs()),
        micros if micros % 1000 == 0 => format!("{}ms", time.as_millis()),
        _ => format!("{}us", time.as_micros()),
    }
}

impl Conditions {
    /// `margin` is by how much the player may overstep its time.
    pub fn of(
        player: &Player,
        terms: Limits,
        margin: Duration,
        engine: &Introduction,
    ) -> Result<Self> {
        let checksum = |sum: u32| format!("{sum:08x}");
        let mut entries = Vec::new();
        match &player.kind {
            Kind::Level(level, setup) => {
                let level = level.for_play(terms).0;
                entries.push(("level", Some(level.to_string())));
                if matches!(level, Level::Master | Level::Skill(_) | Level::Human(_)) {
                    entries.push(("weights", Some(checksum(setup.weights.fingerprint()))));
                }
                if matches!(level, Level::Human(_)) {
                    let model = setup.human_model.clone().unwrap_or_else(Model::embedded);
                    entries.push(("human-model", Some(checksum(model.fingerprint()))));
                }
                if level == Level::Master && setup.book != BookChoice::None {
                    entries.push(("book", Some(checksum(Book::open(&setup.book)?.fingerprint()?))));
                }
            }
            Kind::NBoard(launch) | Kind::Gtp(launch) => {
                let name = format!("{} {}", engine.name, engine.version);
                let is_safe = |c: char| c.is_alphanumeric() || "+-.".contains(c);
                let name = name.trim().chars().map(|c| if is_safe(c) { c } else { '_' });
                entries.push(("engine", Some(name.take(KEPT_CHARACTERS).collect())));
                let folder = launch.directory.as_ref().map(|folder| {
                    let tidied: PathBuf =
                        folder.components().filter(|part| part.as_os_str() != ".").collect();
                    checksum(crc32fast::hash(tidied.to_string_lossy().as_bytes()))
                });
                entries.push(("folder", folder));
            }
        }
        entries.extend([
            ("depth", terms.depth.map(|depth| depth.to_string())),
            ("nodes", terms.nodes.map(|nodes| nodes.to_string())),
            ("move-time", terms.move_time.map(spell_time)),
            ("game-time", terms.game_time.map(spell_time)),
            ("increment", Some(terms.increment).filter(|time| !time.is_zero()).map(spell_time)),
            ("margin", terms.is_timed().then(|| spell_time(margin))),
        ]);
        let given =
            entries.into_iter().filter_map(|(key, value)| Some(format!("{key}:{}", value?)));
        Ok(Self(given.collect::<Vec<_>>().join(",")))
    }

    pub fn from_log(text: &str) -> Self {
        Self(text.to_owned())
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.split(',').filter_map(|entry| entry.split_once(':'))
    }

    pub fn get(&self, wanted: &str) -> Option<&str> {
        self.entries().find_map(|(key, value)| (key == wanted).then_some(value))
    }

    /// Fails with the first difference from the conditions that `name` had `earlier`.
    pub fn ensure_same(&self, earlier: &Self, name: &str) -> Result<()> {
        if self == earlier {
            return Ok(());
        }
        for (key, _) in self.entries().chain(earlier.entries()) {
            let [now, before] = [self, earlier].map(|side| side.get(key).unwrap_or("none"));
            if now != before {
                bail!("{name} played with {key} {before}, not {now}");
            }
        }
        Ok(())
    }

    /// The time that the player could have used on this many moves of a game. `None` without a
    /// clock, and for the levels that are fixed opponents and are not meant to use it.
    pub fn time_for(&self, moves: u32) -> Option<Duration> {
        let time = |key| humantime::parse_duration(self.get(key)?).ok();
        let by_move = time("move-time").map(|each| each.saturating_mul(moves));
        let by_game = time("game-time").map(|main| {
            main.saturating_add(time("increment").unwrap_or_default().saturating_mul(moves))
        });
        let follows_clock = matches!(self.get("level"), None | Some("master" | "reve"));
        by_move.into_iter().chain(by_game).min().filter(|_| follows_clock)
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
