//! `montano train human`: the model of people's moves.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};

use super::Threads;
use crate::board::kernel::Backend;
use crate::board::{Color, Position};
use crate::cli::input::{game_files, games_of};
use crate::cli::output::{progress_bar, say, say_json, tell};
use crate::cli::overwrite::{check_kind, check_output};
use crate::eval::learned::Weights;
use crate::formats::{Outcome, Record};
use crate::human::Model;
use crate::search::Searcher;
use crate::storage::FileKind;
use crate::train::human::{Mean, PeoplesGame, Report, fit, report};

#[derive(Args, Debug)]
pub struct Human {
    /// Games with their players, years and results; or folders of them
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// Where to save the model
    #[arg(long, value_name = "FILE", required_unless_present = "measure")]
    out: Option<PathBuf>,
    /// Train nothing, but measure this model
    #[arg(long, value_name = "FILE", conflicts_with = "out", requires = "last_year")]
    measure: Option<PathBuf>,
    /// Earlier games only rate the players and count toward the popular openings [default: all]
    #[arg(long, value_name = "YEAR")]
    first_year: Option<u16>,
    /// Later games are held out, and the model is measured on them [default: none]
    #[arg(long, value_name = "YEAR")]
    last_year: Option<u16>,
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=100))]
    epochs: u32,
    /// Games that each level plays against itself, to compare its losses with people's
    #[arg(long, value_name = "N", default_value_t = 0)]
    loss_games: u16,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    pub(super) threads: Threads,
    /// Print the measurements as one JSON object
    #[arg(long)]
    json: bool,
}

impl Human {
    pub fn run(&self) -> Result<()> {
        let files = game_files(&self.games)?;
        self.out.iter().try_for_each(|out| check_output(out, &files))?;
        self.out.iter().try_for_each(|out| check_kind(out, FileKind::People))?;
        let games = read_games(&files)?;
        let first_year = self.first_year.unwrap_or(0);
        let (earlier, held_out) = games.split_at(
            games.partition_point(|game| game.year <= self.last_year.unwrap_or(u16::MAX)),
        );
        let trained = earlier.iter().filter(|game| game.year >= first_year).count() as u64;
        ensure!(
            trained > 0,
            "the training years have no game between two named people, with a date and a result"
        );
        ensure!(
            self.measure.is_none() || !held_out.is_empty(),
            "there is no game after --last-year to measure on"
        );

        let new_searcher = || Searcher::new(Backend::best(), Weights::embedded(), 1);
        let bar = progress_bar(Some(held_out.len() as u64));
        let model = match &self.measure {
            Some(path) => Model::load(path)?,
            None => {
                bar.inc_length(trained * u64::from(1 + self.epochs));
                fit(earlier, first_year, self.epochs, self.seed, &new_searcher, &|| bar.inc(1))?
            }
        };
        if let Some(out) = &self.out {
            model.save(out)?;
            bar.suspend(|| {
                tell(format_args!("{} has learned from {trained} games", out.display()))
            });
        }
        if held_out.is_empty() {
            return Ok(());
        }
        let loss_games = self.loss_games.into();
        let report =
            report(&model, &games, earlier.len(), loss_games, &new_searcher, &|| bar.inc(1))?;
        bar.finish_and_clear();
        if self.json { say_json(&report) } else { print_report(&report) }
    }
}

/// The games between people, by year.
fn read_games(files: &[PathBuf]) -> Result<Vec<PeoplesGame>> {
    let (mut games, mut numbers) = (Vec::new(), HashMap::new());
    for path in files {
        for record in games_of(path)? {
            games.extend(peoples_game(&record?, &mut numbers));
        }
    }
    games.sort_by_key(|game| game.year);
    Ok(games)
}

/// `numbers` stand for the names so far.
fn peoples_game(record: &Record, numbers: &mut HashMap<String, u32>) -> Option<PeoplesGame> {
    let (year, Outcome::Margin(margin)) = (record.year()?, record.outcome()?) else { return None };
    let names = Color::BOTH.map(|color| record.name(color));
    let is_usable = !record.has_program()
        && !names.contains(&String::new())
        && record.game().start() == Position::START
        && !record.game().moves().is_empty();
    is_usable.then(|| {
        let players = names.map(|name| {
            let next = numbers.len() as u32;
            *numbers.entry(name).or_insert(next)
        });
        PeoplesGame { game: record.game().clone(), players, year, margin: margin as f32 }
    })
}

fn print_report(report: &Report) -> Result<()> {
    let row = |means: &[Mean], decimals: usize| {
        let cell = |&Mean { mean, error }| format!("{mean:.decimals$} +/- {error:.decimals$}");
        means.iter().map(cell).collect::<Vec<_>>().join("  ")
    };
    say!("{} choices in {} held-out games", report.choices, report.games)?;
    say!("likeliest move played: {}", row(&[report.accuracy], 3))?;
    say!("the same, taking everybody for human-50: {}", row(&[report.accuracy_at_median], 3))?;
    say!("log loss: {}", row(&[report.log_loss], 3))?;
    say!("played when given 10%, 30% ... 90%: {}", row(&report.calibration, 3))?;
    for (band, excess) in ["weak", "middle", "strong"].into_iter().zip(&report.excess_log_loss) {
        say!("extra log loss of {band} players at human-10, -50, -90: {}", row(excess, 3))?;
    }
    for losses in &report.losses {
        say!(
            "discs lost per move in each third of the game, at percentile {}:",
            losses.percentile
        )?;
        say!("  people  {}\n  level   {}", row(&losses.people, 2), row(&losses.level, 2))?;
    }
    Ok(())
}
