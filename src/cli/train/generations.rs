//! `montano train` without a step: the whole loop.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};

use super::games::GameOptions;
use super::{Threads, default_pace, spell_errors};
use crate::arena::trial;
use crate::cli::Usage;
use crate::cli::options::hypotheses;
use crate::cli::output::{progress_bar, say, say_json};
use crate::train::generations::{Event, Recipe, Run, Verdict};

/// A round needs this many games, as some are held out.
const FEWEST_GAMES: u32 = 32;

#[derive(Args, Debug)]
pub struct Loop {
    /// The folder of the run, in which best.bin is the result; run it again to resume
    #[arg(long, value_name = "FOLDER", required = true)]
    out: Option<PathBuf>,
    /// Generations in all; raise it to go on with a finished run
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000))]
    generations: u32,
    /// Games for each generation, in all shards together
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    games: u32,
    /// Rounds of games and fitting in each generation
    #[arg(long, value_name = "N", default_value_t = 16)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000))]
    rounds: u32,
    /// The learning rates at the start of each generation, as a percentage [default: 3; with
    /// --from-scratch, 100]
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u32).range(1..=400))]
    pace: Option<u32>,
    /// Keep a generation if it is ELO1 rather than ELO0 stronger than the best before it
    #[arg(long, value_name = "ELO0,ELO1", default_value = "0,10")]
    #[arg(value_parser = hypotheses, allow_hyphen_values = true)]
    sprt: (f64, f64),
    /// Print one JSON object for each round, and for each generation's test
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: GameOptions,
}

impl Loop {
    pub fn run(&self) -> Result<()> {
        let Self { generations, games, rounds, sprt, ref options, .. } = *self;
        let (out, fewest) = (self.out.as_ref().expect("it is required"), FEWEST_GAMES * rounds);
        ensure!(
            games >= fewest,
            Usage(format!("--games must be {fewest} or more for {rounds} rounds"))
        );
        let (setup, starts) = (options.setup()?, options.read_starts()?);
        let pace = self.pace.unwrap_or(default_pace(options.is_from_scratch())) as f32 / 100.0;
        let recipe =
            Recipe { games: options.recipe(games, &starts), generations, rounds, pace, sprt };

        let (bar, failure) = (progress_bar(Some(0)), OnceLock::new());
        let on_event = |event: Event| match event {
            Event::Working { on, done, total } => {
                bar.set_message(on.to_owned());
                bar.set_length(total);
                bar.set_position(done);
            }
            _ => _ = bar.suspend(|| self.print(event)).map_err(|error| failure.set(error)),
        };
        let on_game = |done| on_event(Event::Working { on: "testing", done, total: done });
        Threads { threads: Some(setup.threads) }.run(|| {
            Run::new(&recipe, &setup, out, &on_event)
                .finish(&|generation, setups, log| trial(generation, setups, sprt, log, &on_game))
        })?;
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn print(&self, event: Event) -> Result<()> {
        match event {
            Event::Working { .. } => Ok(()),
            Event::Round { generation, report } if self.json => {
                let mut object = serde_json::to_value(report)?;
                object["generation"] = generation.into();
                object["round"] = object.as_object_mut().and_then(|all| all.remove("epoch")).into();
                say_json(&object)
            }
            Event::Round { generation, report } => {
                say!("generation {generation}, round {}: {}", report.epoch, spell_errors(report))
            }
            Event::Verdict(verdict) if self.json => say_json(&verdict),
            Event::Verdict(Verdict { generation, wins, draws, losses, kept }) => say!(
                "generation {generation}: +{wins} ={draws} -{losses} against the best before it, {}",
                if kept { "so it is now best.bin" } else { "which stays the best" }
            ),
        }
    }
}
