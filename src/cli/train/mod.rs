//! `montano train`: self-play, fitting, calibration, tuning, and the model of people.

mod human;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand, value_parser};
use fastrand::Rng;

use super::input::games_of;
use super::options::{SearchOptions, count_up_to, positive_duration};
use super::output::{progress_bar, say, say_json, tell};
use super::overwrite::{check_output, spare_inputs};
use crate::board::Board;
use crate::engine::{Setup, all_cores};
use crate::eval::learned::{Comparison, Weights};
use crate::search::STACK_SIZE;
use crate::train::Shard;
use crate::train::first_plies::FirstPlies;
use crate::train::fit::{EpochReport, Progress};
use crate::train::selfplay::Style;
use crate::train::{calibrate, fit, selfplay, tune};

/// With fewer, the gain and the error model are mostly noise.
const FEWEST_POSITIONS: usize = 400;

#[derive(Debug, Subcommand)]
pub enum Step {
    /// Play games and append their labelled positions to a file; run it again to resume
    Selfplay(Selfplay),
    /// Fit new weights to labelled positions; run it again to resume
    Fit(Fit),
    /// Fit the gain of the scores, and the search's policy and error model, to a weights file, in place
    Calibrate(Calibrate),
    /// Tune the search and clock parameters by games; run it again to resume
    Tune(Tune),
    /// Fit the model of people's moves to their games, and measure it on later ones
    Human(human::Human),
}

#[derive(Args, Debug)]
pub struct Selfplay {
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games in all shards together
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u32,
    /// Plies to search for each move
    #[arg(long, value_name = "N", default_value_t = 6)]
    #[arg(value_parser = value_parser!(u32).range(1..=60))]
    depth: u32,
    /// Empty squares from which play and labels are exact; at most 40
    #[arg(long, value_name = "N", default_value_t = 14)]
    #[arg(value_parser = value_parser!(u32).range(..=40))]
    solve: u32,
    /// Empty squares from which a selective search to the end plays and labels, and in half the
    /// games one fewer; at most 32
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=32))]
    selective: u32,
    /// The percentage of a label that comes from later in the game, not from its own search
    #[arg(long, value_name = "PERCENT", default_value_t = 70)]
    #[arg(value_parser = value_parser!(u32).range(..=100))]
    hindsight: u32,
    /// The percentage of games that are steered into unusual positions, to find errors there
    #[arg(long, value_name = "PERCENT", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=100))]
    hunt: u32,
    /// Play no games, but label every position of the first N plies
    #[arg(long, value_name = "N", conflicts_with_all = ["games", "hunt", "starts"])]
    #[arg(value_parser = value_parser!(u32).range(..=10))]
    first_plies: Option<u32>,
    /// With --first-plies, also those of games in which one side is given one to four corners
    #[arg(long, requires = "first_plies", conflicts_with_all = ["games", "hunt", "starts"])]
    handicaps: bool,
    /// Games whose first moves seed some of the starts; their results are ignored
    #[arg(long, value_name = "FILE", num_args = 1..)]
    starts: Vec<PathBuf>,
    /// Know only the rules, as the first generation does
    #[arg(long, conflicts_with = "weights")]
    from_scratch: bool,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    search: SearchOptions,
}

#[derive(Args, Debug)]
pub struct Fit {
    /// Files from self-play
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Refine these weights [default: start from nothing]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = value_parser!(u32).range(1..=1000))]
    epochs: u32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The learning rates at the start, as a percentage [default: 100; with --weights, 50]
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u32).range(1..=400))]
    pace: Option<u32>,
    /// Change only what belongs to the counts of empty squares that the data has
    #[arg(long, requires = "weights")]
    heads_only: bool,
    /// Take smaller steps on common patterns, for weights that are already well trained
    #[arg(long, requires = "weights", conflicts_with = "heads_only")]
    polish: bool,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object for each epoch
    #[arg(long)]
    json: bool,
}

#[derive(Args, Debug)]
pub struct Calibrate {
    /// Files from self-play, to take positions from
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    #[arg(long, value_name = "FILE")]
    weights: PathBuf,
    /// Positions to search; the policy learns from 4000 times as many
    #[arg(long, value_name = "N", default_value_t = 2000)]
    positions: usize,
    /// The deepest midgame search to compare
    #[arg(long, value_name = "N", default_value_t = 12)]
    #[arg(value_parser = value_parser!(u32).range(4..=30))]
    depth: u32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Args, Debug)]
pub struct Tune {
    /// Where the state of the run is kept
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games in all; they are played in pairs
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u32,
    /// Each side's time for a game
    #[arg(long, value_name = "TIME", default_value = "200ms", value_parser = positive_duration)]
    game_time: Duration,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    search: SearchOptions,
}

#[derive(Args, Debug)]
struct Threads {
    /// Threads to work on; the result is the same for any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = count_up_to(256))]
    threads: Option<usize>,
}

impl Threads {
    fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE);
        pool.num_threads(self.threads.unwrap_or_else(all_cores)).build()?.install(work)
    }
}

impl Step {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Selfplay(step) => step.run(),
            Self::Tune(step) => step.run(),
            Self::Human(step) => step.threads.run(|| step.run()),
            Self::Fit(step) => step.threads.run(|| step.run()),
            Self::Calibrate(step) => step.threads.run(|| step.run()),
        }
    }
}

impl Selfplay {
    fn run(self) -> Result<()> {
        ensure!(
            self.selective == 0 || self.selective > self.solve,
            "--selective must exceed --solve, as labels are exact from {} empty squares",
            self.solve
        );
        spare_inputs(&self.out, self.starts.iter().chain(&self.search.weights))?;
        let mut setup =
            Setup { hash_megabytes: self.search.hash.unwrap_or(2), ..self.search.setup()? };
        if self.from_scratch {
            setup.weights = Arc::new(Weights::for_first_generation()?);
        }
        let style = Style {
            depth: self.depth,
            solve: self.solve,
            selective: self.selective,
            hindsight: f64::from(self.hindsight) / 100.0,
            hunt: f64::from(self.hunt) / 100.0,
        };
        let recipe = selfplay::Recipe {
            style,
            starts: self.read_starts()?,
            games: self.games,
            first_plies: self
                .first_plies
                .map(|plies| FirstPlies { plies, handicaps: self.handicaps }),
            shard: self.shard,
            seed: self.seed,
        };
        let bar = progress_bar(Some(0));
        selfplay::run(&recipe, &setup, &self.out, &|done, total| {
            bar.set_length(total);
            bar.set_position(done);
        })
    }

    /// One board from moves 4 to 22 of each game.
    fn read_starts(&self) -> Result<Vec<Board>> {
        let (mut starts, mut rng) = (Vec::new(), Rng::with_seed(self.seed));
        for path in &self.starts {
            for record in games_of(path)? {
                match record {
                    Ok(record) => starts.extend(
                        record
                            .game()
                            .positions()
                            .get(rng.u32(4..=22) as usize)
                            .map(|start| start.board),
                    ),
                    Err(error) => tell(format_args!("warning: skipping {error:#}")),
                }
            }
        }
        Ok(starts)
    }
}

impl Fit {
    fn run(&self) -> Result<()> {
        check_output(&self.out, self.data.iter().chain(&self.weights))?;
        let bar = progress_bar(Some(0));
        let start = self.weights.as_deref().map(Weights::load).transpose()?;
        let pace = self.pace.unwrap_or(if start.is_some() { 50 } else { 100 }) as f32 / 100.0;
        let mode = match (self.heads_only, self.polish) {
            (true, _) => fit::Mode::HeadsOnly,
            (_, true) => fit::Mode::Polish,
            _ => fit::Mode::Full,
        };
        let mut printed = Ok(());
        fit::fit(
            &self.data,
            &fit::Recipe { start, epochs: self.epochs, pace, seed: self.seed, mode },
            &self.out,
            &mut |progress| match progress {
                Progress::Samples { done, total } => {
                    bar.set_length(total);
                    bar.set_position(done);
                }
                Progress::Epoch(report) => {
                    printed = bar
                        .suspend(|| if self.json { say_json(report) } else { print_epoch(report) })
                }
            },
        )?;
        printed
    }
}

fn print_epoch(report: &EpochReport) -> Result<()> {
    let discs = |error: Option<f64>| error.map_or("-".to_owned(), |error| format!("{error:.3}"));
    let phases = report
        .error_by_empties
        .iter()
        .enumerate()
        .map(|(tens, &error)| format!("{}+: {}", tens * 10, discs(error)));
    say!(
        "epoch {}: {} positions, error {:.3}, held out {}; by empties {}",
        report.epoch,
        report.samples,
        report.training_error,
        discs(report.validation_error),
        phases.collect::<Vec<_>>().join("  ")
    )
}

impl Calibrate {
    fn run(&self) -> Result<()> {
        let recipe =
            calibrate::Recipe { positions: self.positions, depth: self.depth, seed: self.seed };
        let options = SearchOptions { weights: Some(self.weights.clone()), ..Default::default() };
        let (setup, boards) = (options.setup()?, calibrate::boards_of(&self.data, self.seed)?);
        let bar = progress_bar(Some(recipe.searched_positions() as u64));
        let weights = calibrate::run(&recipe, setup, &boards, &|| bar.inc(1))?;
        bar.finish_and_clear();
        weights.save(&self.weights)?;
        if self.positions < FEWEST_POSITIONS {
            tell(format_args!("warning: real play needs at least {FEWEST_POSITIONS} positions"));
        }
        say!("scores near a draw are multiplied by {:.3}", 1.0 + weights.gain().share())?;
        for (empties, depth, shallow) in
            [(50, 12, 4), (40, 12, 4), (30, 12, 4), (20, 20, 4), (30, 30, 8)]
        {
            say!(
                "{empties} empties, depth {shallow} against {depth}: deviation {:.2} discs",
                weights.error_model.sigma(Comparison::new(empties, depth, shallow))
            )?;
        }
        Ok(())
    }
}

impl Tune {
    fn run(self) -> Result<()> {
        check_output(&self.out, &self.search.weights)?;
        let setup =
            Setup { hash_megabytes: self.search.hash.unwrap_or(16), ..self.search.setup()? };
        let recipe =
            tune::Recipe { pairs: self.games / 2, game_time: self.game_time, seed: self.seed };
        let bar = progress_bar(Some(recipe.pairs.into()));
        let tuned = tune::run(&recipe, &setup, &self.out, &|pairs| bar.set_position(pairs.into()))?;
        bar.finish_and_clear();
        say!("{tuned}")
    }
}
