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
use crate::engine::{Engine, Level, Limits, Setup, all_cores, default_hash_megabytes};
use crate::eval::learned::Weights;
use crate::human::Model;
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
    /// Size of the hash table in MB [default: 32 for each thread, and at least 64; for solve,
    /// 256 for each; in training, a small one for each thread]
    #[arg(long, value_name = "MB", value_parser = count_up_to(1 << 20))]
    pub hash: Option<usize>,
    /// Master's weights, in place of the embedded ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// Master's search and clock parameters, as NAME=NUMBER,...; docs/training.md explains them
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
        let threads = self.threads.unwrap_or_else(all_cores);
        Ok(Setup {
            weights,
            human_model: None,
            parameters: self.parameters.unwrap_or_default(),
            threads,
            hash_megabytes: self
                .hash
                .unwrap_or_else(|| default_hash_megabytes(threads, Setup::HASH_PER_THREAD)),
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

#[derive(Args, Clone, Debug, Default)]
pub struct HumanOptions {
    /// A model of people from `train human`, in place of the embedded one
    #[arg(long, value_name = "FILE")]
    pub human_model: Option<PathBuf>,
}

impl HumanOptions {
    pub fn model(&self) -> Result<Option<Arc<Model>>> {
        Ok(self.human_model.as_deref().map(Model::load).transpose()?.map(Arc::new))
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
    #[command(flatten)]
    pub human: HumanOptions,
    /// Repeat the same choices among book moves and at skill and human levels [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl EngineOptions {
    pub fn setup(&self) -> Result<Setup> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let (book, human_model) = (self.book.choice(), self.human.model()?);
        Ok(Setup { seed, book, human_model, ..self.search.setup()? })
    }

    /// The files that it reads.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.book.book.iter().chain(&self.search.weights).chain(&self.human.human_model)
    }

    /// An engine for a subcommand, which cannot learn and so needs any book to exist.
    pub fn start(&self) -> Result<Engine> {
        self.book.choice().require_file()?;
        Ok(Engine::start(&self.setup()?, self.level, self.limits.limits())?)
    }
}
