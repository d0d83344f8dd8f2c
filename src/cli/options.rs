//! The engine options, spelled alike wherever they apply.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};

use super::Usage;
use crate::book::{Book, BookChoice};
use crate::engine::{Engine, Level, Limits, Setup};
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

pub fn hypotheses(text: &str) -> Result<(f64, f64), &'static str> {
    let parsed = text
        .split_once(',')
        .and_then(|(elo0, elo1)| elo0.trim().parse().ok().zip(elo1.trim().parse().ok()));
    parsed
        .filter(|&(elo0, elo1)| -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0)
        .ok_or("write two Elo differences within 1000 of zero, the lesser first, as in 0,20")
}

pub fn count_up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

#[derive(Args, Clone, Debug, Default)]
pub struct LimitOptions {
    /// Search this many plies and no further, at every stage of the game
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=64))]
    pub depth: Option<u32>,
    /// Positions to search for each move; on one thread, play then never depends on the machine
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), hide_short_help = true)]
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
        let Self { depth, nodes, move_time, game_time } = *self;
        Limits { depth, nodes, move_time, game_time, ..Limits::default() }
    }
}

#[derive(Args, Clone, Debug, Default)]
pub struct SearchOptions {
    /// Threads to search on [default: all cores; in a match, 1]
    #[arg(long, value_name = "N", value_parser = count_up_to(256))]
    pub threads: Option<usize>,
    /// Size of the hash table in MB [default: 32 for each thread, and at least 64; for solve,
    /// 256 for each; in training, a small one for each thread]
    #[arg(long, value_name = "MB", value_parser = count_up_to(1 << 20), hide_short_help = true)]
    pub hash: Option<usize>,
    /// Master's weights, in place of the embedded ones
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub weights: Option<PathBuf>,
    /// Master's search and clock parameters, as NAME=NUMBER,...; docs/training.md explains them
    #[arg(long, value_name = "LIST", hide_short_help = true)]
    pub parameters: Option<Parameters>,
}

impl SearchOptions {
    /// The setup has no book and no seed.
    pub fn setup(&self) -> Result<Setup> {
        let setup = Setup::new(self.threads, self.hash, self.weights.as_deref())?;
        Ok(Setup { parameters: self.parameters.unwrap_or_default(), ..setup })
    }
}

#[derive(Args, Clone, Debug, Default)]
pub struct BookOptions {
    /// Your own opening book, which learns; it lies over the embedded one, except after
    /// `montano book FILE --alone`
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
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub human_model: Option<PathBuf>,
}

impl HumanOptions {
    pub fn model(&self) -> Result<Option<Arc<Model>>> {
        Ok(self.human_model.as_deref().map(Model::load).transpose()?.map(Arc::new))
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Engine options")]
pub struct EngineOptions {
    /// The opponent to be, or a ladder of them; `montano levels` lists them [default: MONTANO_LEVEL, or else master]
    #[arg(long, value_name = "NAME")]
    pub level: Option<Level>,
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
    /// The files that it reads.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.book.book.iter().chain(&self.search.weights).chain(&self.human.human_model)
    }

    /// An engine for a subcommand, which cannot learn and so needs any book to exist.
    pub fn start(&self) -> Result<Engine> {
        self.book.choice().require_file()?;
        self.start_with(self.book.choice())
    }

    /// An engine that can learn, and so may have a book whose file does not exist yet.
    pub fn start_learner(&self) -> Result<Engine> {
        let mut engine = self.start_with(BookChoice::None)?;
        engine.book = Book::open_to_learn(&self.book.choice())?;
        Ok(engine)
    }

    fn start_with(&self, book: BookChoice) -> Result<Engine> {
        let inherited = std::env::var_os("MONTANO_LEVEL").unwrap_or_default();
        let level = match (self.level, inherited.to_string_lossy().trim()) {
            (Some(level), _) => level,
            (None, "") => Level::default(),
            (None, name) => {
                name.parse().map_err(|error| Usage(format!("MONTANO_LEVEL: {error}")))?
            }
        };
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let setup = Setup { seed, book, human_model: self.human.model()?, ..self.search.setup()? };
        Ok(Engine::start(&setup, level, self.limits.limits())?)
    }
}
