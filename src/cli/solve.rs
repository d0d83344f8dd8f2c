//! `montano solve`: exact or fixed-depth scores for a file of positions, checked against those
//! that the file lists.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use serde_json::json;

use super::input;
use super::options::SearchOptions;
use super::output::{json_discs, progress_bar, say, say_json, spell_moves, spell_score, tell};
use crate::board::Move;
use crate::engine::{Answer, Engine, Event, Request, Setup, Task};
use crate::eval::Score;
use crate::formats::{Item, Record};
use crate::search::{Line, Plan, Reach, Report};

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

#[derive(Default)]
struct Totals {
    positions: u32,
    nodes: u64,
    seconds: f64,
    bad_lines: u32,
    /// Proven results that differ from the file's.
    disagreements: u32,
    /// Positions whose scores the file lists, and sums over them.
    listed: u32,
    error: f64,
    best_found: u32,
    loss: i32,
}

impl Solve {
    pub fn run(self) -> Result<()> {
        let (reader, name) = (input::open(&self.file)?, self.file.display());
        let hash_megabytes = self.search.hash.unwrap_or(DEFAULT_HASH_MEGABYTES);
        let mut engine = Engine::start(&Setup { hash_megabytes, ..self.search.setup()? })?;
        let mut totals = Totals::default();
        for item in reader {
            match item.with_context(|| format!("cannot read {name}"))? {
                Item::Stray { line } if totals.positions + totals.bad_lines == 0 => {
                    tell(format_args!(
                        "warning: {name}: line {line} is not a position; taking it for a title"
                    ))
                }
                Item::Stray { line } => {
                    totals.bad_line(format_args!("{name}: line {line}: this is not a position"))
                }
                Item::Entry(entry) => {
                    let place =
                        entry.line.map_or_else(|| entry.place(), |line| format!("line {line}"));
                    match &entry.record {
                        Ok(record) => {
                            self.solve(&mut engine, (entry.number, &place), record, &mut totals)?
                        }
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
        ensure!(
            totals.disagreements == 0,
            "{name} disagrees with {} of the proven results",
            totals.disagreements
        );
        ensure!(
            totals.bad_lines == 0,
            "{} of the lines in {name} could not be read",
            totals.bad_lines
        );
        Ok(())
    }

    fn solve(
        &self,
        engine: &mut Engine,
        (number, place): (usize, &str),
        record: &Record,
        totals: &mut Totals,
    ) -> Result<()> {
        let board = record.game().position().board;
        let goal = if self.wld {
            Reach::Outcome
        } else {
            Reach::of_depth(self.depth.unwrap_or(64), board)
        };
        let plan = Plan { lines: if self.all_moves { 64 } else { 1 }, ..Plan::as_asked(goal) };
        let bar = progress_bar(None).with_position(totals.positions.into());
        let mut answer =
            engine.answer(Request::plain(Task::Solve(plan), record.game().clone()), |event| {
                if let Event::Round(round) = event {
                    bar.set_message(format!(
                        "position {number}: {} {} at {}",
                        round.best().first_move(),
                        round.best().score,
                        round.reach
                    ));
                }
            });
        bar.finish_and_clear();
        if self.wld {
            answer.report.reach = Reach::Outcome;
            answer
                .report
                .lines
                .iter_mut()
                .for_each(|line| line.score = Score::from_discs(line.score.0.signum()));
        }
        if self.json {
            self.print_json(number, record, &answer)?
        } else {
            print_rows(number, &answer, totals.positions == 0)?
        }
        if let Some(difference) = disagreement(&answer.report, &record.solutions) {
            tell(format_args!("error: {}: {place}: {difference}", self.file.display()));
            totals.disagreements += 1;
        }
        totals.add(&answer, &record.solutions);
        Ok(())
    }

    fn print_json(&self, number: usize, record: &Record, answer: &Answer) -> Result<()> {
        let describe = |line: &Line| {
            json!({
                "move": line.moves.first().map(Move::to_string),
                "score": json_discs(line.score),
                "line": spell_moves(&line.moves),
            })
        };
        let report = &answer.report;
        let mut object = describe(report.best());
        object["position"] = number.into();
        object["exact"] = report.is_exact().into();
        object["depth"] = report.reach.depth(record.game().position().board.empties().len()).into();
        object["nodes"] = report.nodes.into();
        object["seconds"] = answer.time.as_secs_f64().into();
        if self.all_moves {
            object["moves"] = report.lines.iter().map(describe).collect();
        }
        say_json(&object)
    }
}

fn print_rows(number: usize, answer: &Answer, with_heading: bool) -> Result<()> {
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
        let score = spell_score(line.score, report.reach >= Reach::Outcome);
        say!(
            "{number:>4}  {first:4} {score:>7} {:>6} {cost:23}  {}",
            report.reach,
            spell_moves(&line.moves).join(" ")
        )?;
    }
    Ok(())
}

/// How a proven result differs from the listed scores, if it does.
fn disagreement(report: &Report, listed: &[(Move, i32)]) -> Option<String> {
    let as_reported = |discs: i32| match report.reach {
        Reach::Exact => Some(Score::from_discs(discs)),
        Reach::Outcome => Some(Score::from_discs(discs.signum())),
        _ => None,
    };
    let best = listed.iter().map(|&(_, score)| score).max()?;
    if as_reported(best)? != report.best().score {
        return Some(format!(
            "the score is {}, but the file lists {best:+}",
            spell_score(report.best().score, true)
        ));
    }
    report.lines.iter().find_map(|line| {
        let &(played, score) = listed.iter().find(|&&(played, _)| played == line.first_move())?;
        (as_reported(score)? != line.score).then(|| {
            format!(
                "{played} scores {}, but the file lists {score:+}",
                spell_score(line.score, true)
            )
        })
    })
}

impl Totals {
    fn bad_line(&mut self, message: std::fmt::Arguments) {
        tell(format_args!("error: {message}"));
        self.bad_lines += 1;
    }

    fn add(&mut self, answer: &Answer, listed: &[(Move, i32)]) {
        self.positions += 1;
        self.nodes += answer.report.nodes;
        self.seconds += answer.time.as_secs_f64();
        let scores = || listed.iter().map(|&(_, score)| score);
        let (Some(best), Some(worst)) = (scores().max(), scores().min()) else { return };
        let line = answer.report.best();
        // A move that the file leaves out counts as its worst.
        let chosen = listed
            .iter()
            .find(|&&(played, _)| played == line.first_move())
            .map_or(worst, |&(_, score)| score);
        self.listed += 1;
        self.error += (line.score.discs() - f64::from(best)).abs();
        self.best_found += u32::from(chosen == best);
        self.loss += best - chosen;
    }

    fn summary(&self, estimated: bool) -> String {
        let speed = self.nodes as f64 / self.seconds.max(1e-9) / 1e6;
        let cost = format!(
            "{} positions, {} nodes, {:.3} s, {speed:.1} million nodes a second",
            self.positions, self.nodes, self.seconds
        );
        let count = f64::from(self.listed);
        match self.listed {
            0 => cost,
            listed if estimated => format!(
                "{cost}\nmean error {:.2} discs, best move found in {} of {listed} ({:.0}%), \
                 mean loss {:.2} discs",
                self.error / count,
                self.best_found,
                100.0 * f64::from(self.best_found) / count,
                f64::from(self.loss) / count
            ),
            listed => {
                format!("{cost}\n{} of {listed} agree with the file", listed - self.disagreements)
            }
        }
    }
}
