//! The folder of a training loop, which holds all of its state. docs/formats.md lists the files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Shard;
use crate::storage::replace_file;

const VERSION: u32 = 1;
const STATE: &str = "run.json";

/// Each setting that decides the result, by the name of its option.
pub type Settings = BTreeMap<String, String>;

/// How a generation's weights did against the best ones before them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub generation: u32,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Whether they passed the test, and so became the best.
    pub kept: bool,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    #[serde(rename = "montano-train")]
    version: u32,
    settings: Settings,
    /// The shards are to play this round, counted from 0 over all generations.
    pub round: Option<u32>,
    /// The leader divides each round among this many shards.
    pub shards: usize,
    /// The leader stops after this many generations.
    pub generations: u32,
    pub verdicts: Vec<Verdict>,
}

pub struct RunFolder<'a> {
    pub path: &'a Path,
    pub settings: Settings,
}

impl RunFolder<'_> {
    /// Begins or continues the run, as its only leader for as long as the returned file is open.
    pub fn lead(&self, shards: usize, generations: u32) -> Result<(State, File)> {
        fs::create_dir_all(self.path)?;
        let (settings, verdicts) = (self.settings.clone(), Vec::new());
        let new = State { version: VERSION, settings, round: None, shards, generations, verdicts };
        if self.state()?.is_none() {
            ensure!(self.path.read_dir()?.next().is_none(), "it holds other files");
            self.save(&new)?;
        }
        let lock = File::create(self.path.join("lock"))?;
        lock.try_lock().context("another run is using it")?;
        let state = State { shards, generations, ..self.state()?.unwrap_or(new) };
        self.save(&state)?;
        Ok((state, lock))
    }

    /// The state of the run, or `None` if it has not begun. A run with other settings is an error.
    pub fn state(&self) -> Result<Option<State>> {
        let path = self.path.join(STATE);
        if !path.exists() {
            return Ok(None);
        }
        let foreign = || format!("its {STATE} is not that of a Montano training run");
        let state: Value = serde_json::from_slice(&fs::read(path)?).with_context(foreign)?;
        let version = state["montano-train"].as_u64().with_context(foreign)?;
        ensure!(version <= VERSION.into(), "run format {version} needs a newer Montano");
        let state: State = serde_json::from_value(state).with_context(foreign)?;
        for (name, now) in &self.settings {
            if let Some(before) = state.settings.get(name).filter(|before| *before != now) {
                let remedy = match name.as_str() {
                    "weights" => "its weights-0.bin holds those",
                    _ => "choose another folder",
                };
                bail!("its run has --{name} {before}, not {now}; {remedy}");
            }
        }
        Ok(Some(state))
    }

    pub fn save(&self, state: &State) -> Result<()> {
        let path = self.path.join(STATE);
        replace_file(&path, &serde_json::to_vec_pretty(state)?)
            .with_context(|| format!("cannot save {}", path.display()))
    }

    pub fn best(&self) -> PathBuf {
        self.path.join("best.bin")
    }

    /// The calibrated weights of a generation, where 0 is the start.
    pub fn weights(&self, generation: u32) -> PathBuf {
        self.path.join(format!("weights-{generation}.bin"))
    }

    pub fn match_log(&self, generation: u32) -> PathBuf {
        self.path.join(format!("match-{generation}.ggf"))
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path.join("checkpoint")
    }

    /// The weights that play the current round.
    pub fn player(&self) -> PathBuf {
        self.path.join("player.bin")
    }

    pub fn games(&self, round: u32) -> PathBuf {
        self.path.join(format!("games-{round}.bin"))
    }

    /// One shard's finished games of a round.
    pub fn part(&self, round: u32, shard: Shard) -> PathBuf {
        self.path.join(format!("games-{round}-{}.part", shard.to_string().replace('/', "-of-")))
    }
}
