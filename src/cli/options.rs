//! The engine options, spelled alike wherever they apply.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{RangedU64ValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, Args, Command, value_parser};

use crate::book::BookChoice;
use crate::engine::{Engine, Level, Limits, Setup, all_cores};
use crate::eval::learned::Weights;
use crate::search::Parameters;

/// `500ms`, `1.5s`, `5m`, `1h 30m`, or a plain number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or("write a time such as 500ms, 2s or 5m")?;
    if time > Limits::LONGEST_TIME { Err("that is more than a year".to_owned()) } else { Ok(time) }
}

pub fn positive_duration(text: &str) -> Result<Duration, String> {
    duration(text).and_then(|time| {
        if time.is_zero() { Err("it must be more than zero".to_owned()) } else { Ok(time) }
    })
}

pub fn count_up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

/// Takes an empty `MONTANO_LEVEL` as unset. An empty `--level` stays an error.
#[derive(Clone)]
struct LevelParser;

impl TypedValueParser for LevelParser {
    type Value = Level;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        name: &OsStr,
    ) -> clap::error::Result<Level> {
        Level::from_str.parse_ref(command, arg, name)
    }

    fn parse_ref_(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        name: &OsStr,
        source: ValueSource,
    ) -> clap::error::Result<Level> {
        let from_environment = |name: &str| match name.trim() {
            "" => Ok(Level::default()),
            _ => Level::from_str(name).map_err(|error| format!("MONTANO_LEVEL: {error}")),
        };
        match source {
            ValueSource::EnvVariable => from_environment.parse_ref(command, arg, name),
            _ => self.parse_ref(command, arg, name),
        }
    }
}

#[derive(Args, Clone, Debug, Default)]
pub struct LimitOptions {
    /// Search this many plies and no further, at every stage of the game
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=64))]
    pub depth: Option<u32>,
    /// Positions to search for each move; on one thread, play then never depends on the machine
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// Time for each move, as in 500ms
    #[arg(long, value_name = "TIME", value_parser = positive_duration)]
    pub move_time: Option<Duration>,
    /// Time for the whole game, as in 5m
    #[arg(long, value_name = "TIME", value_parser = positive_duration)]
    pub game_time: Option<Duration>,
}

impl LimitOptions {
    pub fn limits(&self) -> Limits {
        Limits {
            depth: self.depth,
            nodes: self.nodes,
            move_time: self.move_time,
            game_time: self.game_time,
            ..Limits::default()
        }
    }
}

#[derive(Args, Clone, Debug, Default)]
pub struct SearchOptions {
    /// Threads to search on [default: all cores; in a match, 1]
    #[arg(long, value_name = "N", value_parser = count_up_to(256))]
    pub threads: Option<usize>,
    /// Size of the hash table in MB [default: 64; for solve, 256]
    #[arg(long, value_name = "MB", value_parser = count_up_to(1 << 20))]
    pub hash: Option<usize>,
    /// Master's weights, in place of the embedded ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// Master's search and clock parameters, as NAME=NUMBER,...; `train tune` lists them
    #[arg(long, value_name = "LIST")]
    pub parameters: Option<Parameters>,
}

impl SearchOptions {
    /// Without a book or a seed.
    pub fn setup(&self) -> Result<Setup> {
        let weights = match &self.weights {
            Some(path) => Arc::new(Weights::load(path)?),
            None => Weights::embedded(),
        };
        Ok(Setup {
            weights,
            parameters: self.parameters.unwrap_or_default(),
            threads: self.threads.unwrap_or_else(all_cores),
            hash_megabytes: self.hash.unwrap_or(Setup::DEFAULT_HASH_MEGABYTES),
            seed: 0,
            book: BookChoice::None,
            ponder: false,
        })
    }
}

#[derive(Args, Clone, Debug, Default)]
pub struct BookOptions {
    /// Your own opening book, which lies over the embedded one and learns
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    pub book: Option<PathBuf>,
    /// Use no opening book
    #[arg(long)]
    pub no_book: bool,
}

impl BookOptions {
    pub fn is_given(&self) -> bool {
        self.book.is_some() || self.no_book
    }

    pub fn choice(&self) -> BookChoice {
        match &self.book {
            Some(path) => BookChoice::File(path.clone()),
            None if self.no_book => BookChoice::None,
            None => BookChoice::Embedded,
        }
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Engine options")]
pub struct EngineOptions {
    /// The opponent to be; `montano levels` lists them
    #[arg(long, value_name = "NAME", env = "MONTANO_LEVEL", default_value = "master")]
    #[arg(value_parser = LevelParser)]
    pub level: Level,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub search: SearchOptions,
    #[command(flatten)]
    pub book: BookOptions,
    /// Repeat the same choices among book moves and at skill levels [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl EngineOptions {
    pub fn setup(&self) -> Result<Setup> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        Ok(Setup { seed, book: self.book.choice(), ..self.search.setup()? })
    }

    pub fn start(&self) -> Result<Engine> {
        Ok(Engine::start(&self.setup()?, self.level, self.limits.limits())?)
    }
}
