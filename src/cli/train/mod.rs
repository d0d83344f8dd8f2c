//! `montano train`: the training loop and its single steps, tuning, and the other models.

mod games;
mod generations;
mod human;
mod solver;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, Subcommand, value_parser};

use super::options::{SearchOptions, count_up_to, positive_duration};
use super::output::{progress_bar, say, say_json, tell};
use super::overwrite::{check_kind, check_output};
use crate::engine::{Setup, all_cores};
use crate::eval::learned::{Comparison, Weights};
use crate::search::STACK_SIZE;
use crate::storage::FileKind;
use crate::train::fit::{EpochReport, Progress};
use crate::train::{calibrate, fit, tune};

/// With fewer, the error model is mostly noise.
const FEWEST_POSITIONS: usize = 400;

#[derive(Args, Debug)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
pub struct Train {
    #[command(subcommand)]
    step: Option<Step>,
    #[command(flatten)]
    whole: generations::Loop,
}

#[derive(Debug, Subcommand)]
enum Step {
    /// Play games and append their labelled positions to a file; run it again to resume
    Selfplay(games::Selfplay),
    /// Fit new weights to labelled positions; run it again to resume
    Fit(Fit),
    /// Fit the search's policy and the models of its errors to a weights file, in place
    Calibrate(Calibrate),
    /// Tune the search and clock parameters by games; run it again to resume
    Tune(Tune),
    /// Fit the model by which the solver orders its moves
    Solver(solver::Solver),
    /// Fit the model of people's moves to their games, and measure it on later ones
    Human(human::Human),
}

#[derive(Args, Debug)]
struct Fit {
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
    /// The learning rates at the start, as a percentage [default: 100; with --weights, 3]
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u32).range(1..=400))]
    pace: Option<u32>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object for each epoch
    #[arg(long)]
    json: bool,
}

#[derive(Args, Debug)]
struct Calibrate {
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
struct Tune {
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

impl Train {
    pub fn run(self) -> Result<()> {
        match self.step {
            None => self.whole.run(),
            Some(Step::Selfplay(step)) => step.run(),
            Some(Step::Tune(step)) => step.run(),
            Some(Step::Human(step)) => step.threads.run(|| step.run()),
            Some(Step::Solver(step)) => step.threads.run(|| step.run()),
            Some(Step::Fit(step)) => step.threads.run(|| step.run()),
            Some(Step::Calibrate(step)) => step.threads.run(|| step.run()),
        }
    }
}

/// Weights that know something lose more to the noise of large steps than they learn.
fn default_pace(is_from_scratch: bool) -> u32 {
    if is_from_scratch { 100 } else { 3 }
}

impl Fit {
    fn run(&self) -> Result<()> {
        check_output(&self.out, self.data.iter().chain(&self.weights))?;
        check_kind(&self.out, FileKind::Weights)?;
        let bar = progress_bar(Some(0));
        let start = self.weights.as_deref().map(Weights::load).transpose()?;
        let pace = self.pace.unwrap_or(default_pace(start.is_none())) as f32 / 100.0;
        let mut printed = Ok(());
        fit::fit(
            &self.data,
            &fit::Recipe { start: start.as_ref(), epochs: self.epochs, pace, seed: self.seed },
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
    say!("epoch {}: {}", report.epoch, spell_errors(report))
}

fn spell_errors(report: &EpochReport) -> String {
    let discs = |error: Option<f64>| error.map_or("-".to_owned(), |error| format!("{error:.3}"));
    let phases = report
        .error_by_empties
        .iter()
        .enumerate()
        .map(|(tens, &error)| format!("{}+: {}", tens * 10, discs(error)));
    format!(
        "{} positions, error {:.3}, held out {}, slope {}; by empties {}",
        report.samples,
        report.training_error,
        discs(report.validation_error),
        discs(report.slope),
        phases.collect::<Vec<_>>().join("  ")
    )
}

impl Calibrate {
    fn run(&self) -> Result<()> {
        let recipe =
            calibrate::Recipe { positions: self.positions, depth: self.depth, seed: self.seed };
        let options = SearchOptions { weights: Some(self.weights.clone()), ..Default::default() };
        let (setup, boards) = (options.setup()?, calibrate::boards_of(&self.data, self.seed)?);
        let bar = progress_bar(Some(0));
        let weights = calibrate::run(&recipe, setup, &boards, &|done, total| {
            bar.set_length(total);
            bar.set_position(done);
        })?;
        bar.finish_and_clear();
        weights.save(&self.weights)?;
        if self.positions < FEWEST_POSITIONS {
            tell(format_args!("warning: real play needs at least {FEWEST_POSITIONS} positions"));
        }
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
