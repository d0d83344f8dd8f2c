//! `montano solve`: exact or fixed-depth scores for a file of positions, checked against those
//! that the file lists.

mod totals;
mod watch;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};

use super::input::{self, Pick, no_game};
use super::options::SearchOptions;
use super::output::{
    error_cell, json_searched, say, say_aside, say_json, spell_moves, spell_score, tell,
};
use super::overwrite::spare_inputs_from_stdout;
use crate::board::Move;
use crate::engine::{Analysis, Engine, Level, Limits, Setup, default_hash_megabytes};
use crate::formats::{Entry, Item, Record, spell_board};
use crate::search::{Horizon, Line, Plan};
use totals::Totals;
use watch::Watch;

/// The size is in MB. The table takes memory only as far as a position needs it.
const HASH_PER_THREAD: usize = 256;

#[derive(Args, Debug)]
pub struct Solve {
    /// A file of positions or games, such as OBF, or one that is typed; - is stdin
    #[arg(value_name = "FILE|POSITION", allow_hyphen_values = true)]
    file: PathBuf,
    #[command(flatten)]
    pick: Pick,
    /// Score every move, not only the best
    #[arg(long)]
    all_moves: bool,
    /// Prove only win, loss or draw, shown as +1, -1 or 0
    #[arg(long, conflicts_with = "depth")]
    wld: bool,
    /// Search this many plies instead of to the end
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=64))]
    depth: Option<u32>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchOptions,
}

/// Where a position stands in the input. A binary file has no lines.
#[derive(Clone, Copy)]
struct Place {
    number: usize,
    line: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}"),
            None => write!(f, "game {}", self.number),
        }
    }
}

impl Solve {
    pub fn run(self) -> Result<()> {
        spare_inputs_from_stdout([&self.file])?;
        let (reader, name) = (input::open_dialogue(&self.file)?, self.file.display());
        let (setup, watch) = (self.search.setup()?, Watch::start()?);
        let hash_megabytes = self
            .search
            .hash
            .unwrap_or_else(|| default_hash_megabytes(setup.threads, HASH_PER_THREAD));
        let mut engine =
            Engine::start(&Setup { hash_megabytes, ..setup }, Level::Master, Limits::default())?;
        let mut totals = Totals::default();
        // A line that is no position takes a number too, so that the numbers follow the input.
        let mut skipped_lines = 0;
        for item in reader {
            match item.with_context(|| format!("cannot read {name}"))? {
                Item::SkippedLine { .. } if self.pick.game.is_some() => {}
                Item::Entry(entry) if self.pick.game.is_some_and(|game| game != entry.number) => {}
                Item::SkippedLine { line } if totals.is_untouched() => tell(format_args!(
                    "warning: {name}: line {line} is not a position; taking it for a title"
                )),
                Item::SkippedLine { line } => {
                    skipped_lines += 1;
                    totals.bad_line(format_args!("{name}: line {line}: this is not a position"))
                }
                Item::Entry(Entry { number, line, record }) => {
                    let place = Place { number: number + skipped_lines, line };
                    match &record.and_then(|record| self.pick.shorten(record)) {
                        Ok(record) => {
                            self.solve(&mut engine, &watch, place, record, &mut totals)?
                        }
                        Err(problem) => totals.bad_line(format_args!("{name}: {place}: {problem}")),
                    }
                }
            }
        }
        ensure!(
            self.pick.game.is_none() || !totals.is_untouched(),
            no_game(&name.to_string(), self.pick.game)
        );
        ensure!(totals.positions > 0, "there is no position in {name}");
        let summary = totals.summary(self.depth.is_some());
        say_aside(summary, self.json)?;
        totals.verdict(&name.to_string())
    }

    fn solve(
        &self,
        engine: &mut Engine,
        watch: &Watch,
        place: Place,
        record: &Record,
        totals: &mut Totals,
    ) -> Result<()> {
        let (number, board) = (place.number, record.game().position().board);
        let goal = if self.wld {
            Horizon::Outcome
        } else {
            Horizon::of_depth(self.depth.unwrap_or(64), board)
        };
        let plan = Plan { lines: if self.all_moves { 64 } else { 1 }, ..Plan::as_asked(goal) };
        let (answer, interruption) = watch.search(engine, record.game(), plan, number);
        if self.json {
            self.print_json(place, record, &answer)?
        } else {
            self.print_rows(number, &answer, totals.positions == 0)?
        }
        if let Some(known) = interruption {
            bail!("interrupted at position {number}: {known}");
        }
        totals.add(&format!("{}: {place}", self.file.display()), &answer, &record.solutions);
        Ok(())
    }

    fn print_json(&self, place: Place, record: &Record, answer: &Analysis) -> Result<()> {
        let (best, game) = (answer.report.best(), record.game());
        let mut object = json_searched(best, answer.report.horizon, game);
        object["position"] = place.number.into();
        object["input_line"] = place.line.into();
        object["board"] = spell_board(game.position()).into();
        object["nodes"] = answer.nodes().into();
        object["seconds"] = answer.time().as_secs_f64().into();
        if self.all_moves {
            let scored = |line: &Line| json_searched(line, answer.report.horizon, game);
            object["moves"] = answer.lines().iter().map(scored).collect();
        }
        say_json(&object)
    }

    fn print_rows(&self, number: usize, answer: &Analysis, with_heading: bool) -> Result<()> {
        let if_estimated = |cell: String| if self.depth.is_some() { cell } else { String::new() };
        if with_heading {
            let error = if_estimated("  error".to_owned());
            say!("   #  move   score{error}  depth         nodes   seconds  line")?;
        }
        let (horizon, seconds) = (answer.report.horizon, answer.time().as_secs_f64());
        let mut first_row = (number.to_string(), format!("{:>13} {seconds:>9.3}", answer.nodes()));
        for line in answer.lines() {
            let (number, cost) = std::mem::take(&mut first_row);
            let first = line.moves.first().map_or("none".to_owned(), Move::to_string);
            let (score, moves) =
                (spell_score(line.score, horizon >= Horizon::Outcome), spell_moves(&line.moves));
            let (error, moves) = (if_estimated(error_cell(line.error)), moves.join(" "));
            say!("{number:>4}  {first:4} {score:>7}{error} {horizon:>6} {cost:23}  {moves}")?;
        }
        Ok(())
    }
}
