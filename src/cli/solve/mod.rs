//! `montano solve`: exact or fixed-depth scores for a file of positions, checked against those
//! that the file lists.

mod totals;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use serde_json::json;

use super::input;
use super::options::SearchOptions;
use super::output::{json_discs, progress_bar, say, say_json, spell_moves, spell_score, tell};
use super::overwrite::spare_inputs_from_stdout;
use crate::board::Move;
use crate::engine::{Analysis, Engine, Level, Limits, Setup, Task};
use crate::eval::Score;
use crate::formats::{Entry, Item, Record, spell_board};
use crate::search::{Horizon, Line, Plan};
use totals::Totals;

const DEFAULT_HASH_MEGABYTES: usize = 256;

#[derive(Args, Debug)]
pub struct Solve {
    /// Positions, one a line as in OBF; - is stdin
    file: PathBuf,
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
        let hash_megabytes = self.search.hash.unwrap_or(DEFAULT_HASH_MEGABYTES);
        let mut engine = Engine::start(
            &Setup { hash_megabytes, ..self.search.setup()? },
            Level::Master,
            Limits::default(),
        )?;
        let mut totals = Totals::default();
        // A line that is no position takes a number too, so that the numbers follow the input.
        let mut strays = 0;
        for item in reader {
            match item.with_context(|| format!("cannot read {name}"))? {
                Item::Stray { line } if totals.is_untouched() => tell(format_args!(
                    "warning: {name}: line {line} is not a position; taking it for a title"
                )),
                Item::Stray { line } => {
                    strays += 1;
                    totals.bad_line(format_args!("{name}: line {line}: this is not a position"))
                }
                Item::Entry(Entry { number, line, record }) => {
                    let place = Place { number: number + strays, line };
                    match &record {
                        Ok(record) => self.solve(&mut engine, place, record, &mut totals)?,
                        Err(problem) => totals.bad_line(format_args!("{name}: {place}: {problem}")),
                    }
                }
            }
        }
        ensure!(totals.positions > 0, "there is no position in {name}");
        let summary = totals.summary(self.depth.is_some());
        if self.json {
            tell(summary)
        } else {
            say!("{summary}")?
        }
        totals.verdict(&name.to_string())
    }

    fn solve(
        &self,
        engine: &mut Engine,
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
        let bar = progress_bar(None).with_position(totals.positions.into());
        let shown = bar.clone();
        engine.on_progress(move |progress| {
            if let Some(Analysis { report, .. }) = &progress.latest {
                let (best, horizon) = (report.best(), report.horizon);
                let (first, score) = (best.first_move(), best.score);
                shown.set_message(format!("position {number}: {first} {score} at {horizon}"));
            }
        });
        let mut answer = engine.search(Task::Solve(plan), record.game());
        bar.finish_and_clear();
        if self.wld {
            answer.report.horizon = Horizon::Outcome;
            answer
                .report
                .lines
                .iter_mut()
                .for_each(|line| line.score = Score::from_discs(line.score.0.signum()));
        }
        if self.json {
            self.print_json(place, record, &answer)?
        } else {
            print_rows(number, &answer, totals.positions == 0)?
        }
        totals.add(&format!("{}: {place}", self.file.display()), &answer, &record.solutions);
        Ok(())
    }

    fn print_json(&self, place: Place, record: &Record, answer: &Analysis) -> Result<()> {
        let describe = |line: &Line| {
            json!({
                "move": line.moves.first().map(Move::to_string),
                "score": json_discs(line.score),
                "line": spell_moves(&line.moves),
            })
        };
        let report = &answer.report;
        let mut object = describe(report.best());
        object["position"] = place.number.into();
        object["input_line"] = place.line.into();
        object["board"] = spell_board(record.game().position()).into();
        object["exact"] = report.is_exact().into();
        object["depth"] =
            report.horizon.depth(record.game().position().board.empties().len()).into();
        object["nodes"] = report.nodes.into();
        object["seconds"] = answer.time.as_secs_f64().into();
        if self.all_moves {
            object["moves"] = report.lines.iter().map(describe).collect();
        }
        say_json(&object)
    }
}

fn print_rows(number: usize, answer: &Analysis, with_heading: bool) -> Result<()> {
    if with_heading {
        say!("   #  move   score  depth         nodes   seconds  line")?;
    }
    let report = &answer.report;
    for (place, line) in report.lines.iter().enumerate() {
        let (number, cost) = match place {
            0 => (
                number.to_string(),
                format!("{:>13} {:>9.3}", report.nodes, answer.time.as_secs_f64()),
            ),
            _ => Default::default(),
        };
        let first = line.moves.first().map_or("none".to_owned(), Move::to_string);
        let score = spell_score(line.score, report.horizon >= Horizon::Outcome);
        say!(
            "{number:>4}  {first:4} {score:>7} {:>6} {cost:23}  {}",
            report.horizon,
            spell_moves(&line.moves).join(" ")
        )?;
    }
    Ok(())
}
