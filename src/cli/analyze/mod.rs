//! `montano analyze`: every move of a game, judged.

mod graph;
mod summary;
mod svg;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::Usage;
use super::input::{Source, no_game};
use super::options::{EngineOptions, count_up_to};
use super::output::{json_discs, progress_bar, say_json, tell};
use crate::board::{Color, Move};
use crate::engine::{Engine, Event, Request, Task, Verdict};
use crate::formats::{Record, ggf, replace_file};
use crate::search::Reach;

#[derive(Args, Debug)]
#[command(
    after_help = "Without --depth, --move-time or --game-time, a game takes about 10 seconds."
)]
pub struct Analyze {
    /// A move list, a GGF game, or a file of games in any format; - is stdin
    #[arg(value_name = "GAME|FILE", allow_hyphen_values = true)]
    source: String,
    /// Only this game of the file, from 1
    #[arg(long, value_name = "N", value_parser = count_up_to(u32::MAX.into()))]
    game: Option<usize>,
    /// Write the score graph of one game as an SVG picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the games as GGF, with each move's score
    #[arg(long, value_name = "FILE")]
    ggf: Option<PathBuf>,
    /// Print one JSON object for each move
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

/// A game and the verdict on each disc placed: move 1 first, and no passes.
struct Review {
    number: usize,
    record: Record,
    verdicts: Vec<Verdict>,
}

impl Review {
    /// As in `Ada (Black)`.
    fn player(&self, color: Color) -> String {
        let name = self.record.name(color);
        if name.is_empty() { color.to_string() } else { format!("{name} ({color})") }
    }

    fn title(&self) -> String {
        let position = self.record.game().position();
        let result = if position.board.is_over() {
            format!("{:+} for Black", position.black_score())
        } else {
            "unfinished".to_owned()
        };
        format!("{} against {}, {result}", self.player(Color::Black), self.player(Color::White))
    }
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        self.svg.iter().chain(&self.ggf).try_for_each(|path| self.check_output(path))?;
        let mut games = Source::open(&self.source)?.games(self.game).peekable();
        let mut engine = self.engine.start(false)?;
        let (mut written, mut reviewed, mut unreadable) = (None, 0, 0);
        while let Some(game) = games.next() {
            let (number, record) = match game {
                Ok(game) => game,
                Err(error) if reviewed + unreadable == 0 && games.peek().is_none() => {
                    return Err(error);
                }
                Err(error) => {
                    tell(format_args!("error: {error:#}"));
                    unreadable += 1;
                    continue;
                }
            };
            ensure!(
                self.svg.is_none() || games.peek().is_none(),
                Usage("--svg draws one game; pick it with --game N".to_owned())
            );
            let review = self.review(&mut engine, number, record);
            if self.json {
                print_json(&review)?
            } else {
                summary::print(&review)?
            }
            if let Some(path) = &self.svg {
                replace_file(path, svg::draw(&review).as_bytes())
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            if let Some(path) = &self.ggf {
                append_ggf(path, &mut written, review)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            reviewed += 1;
        }
        ensure!(unreadable == 0, "{unreadable} of the games could not be read");
        if reviewed == 0 {
            bail!(no_game(&self.source, self.game));
        }
        Ok(())
    }

    /// Fails now what would otherwise fail after the analysis, or destroy the input.
    fn check_output(&self, path: &Path) -> Result<()> {
        let folder_exists = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
        ensure!(folder_exists, "cannot write {}: its folder does not exist", path.display());
        let is_input = path.canonicalize().is_ok_and(|path| {
            Path::new(&self.source).canonicalize().is_ok_and(|source| source == path)
        });
        ensure!(
            !is_input,
            Usage(format!("{} is the input; write to another file", path.display()))
        );
        Ok(())
    }

    fn review(&self, engine: &mut Engine, number: usize, record: Record) -> Review {
        let bar = progress_bar(Some(record.game().moves().len() as u64))
            .with_message(format!("game {number}"));
        let mut verdicts = Vec::new();
        engine.ask(Request::plain(Task::NewGame, record.game().clone()), |_| {});
        engine.ask(
            Request::new(
                Task::Review,
                record.game().clone(),
                self.engine.level,
                self.engine.limits.limits(),
            ),
            |event| {
                if let Event::Verdict(verdict) = event {
                    verdicts.extend(Some(verdict).filter(|verdict| verdict.played != Move::Pass));
                    bar.inc(1);
                }
            },
        );
        verdicts.reverse();
        Review { number, record, verdicts }
    }
}

fn print_json(review: &Review) -> Result<()> {
    for (number, verdict) in (1..).zip(&review.verdicts) {
        let empties = review.record.game().positions()[verdict.index].board.empties().len();
        say_json(&json!({
            "game": review.number,
            "number": number,
            "color": verdict.mover.to_string().to_lowercase(),
            "move": verdict.played.to_string(),
            "score": json_discs(verdict.score),
            "best": verdict.best.to_string(),
            "best_score": json_discs(verdict.best_score),
            "loss": json_discs(verdict.loss()),
            "exact": verdict.reach == Reach::Exact,
            "depth": verdict.reach.depth(empties),
        }))?;
    }
    Ok(())
}

/// The file is replaced when the first game is ready, and grows with each one after it.
fn append_ggf(path: &Path, file: &mut Option<File>, mut review: Review) -> std::io::Result<()> {
    for verdict in &review.verdicts {
        review.record.notes_mut()[verdict.index].score = Some(verdict.score.discs());
    }
    let file = match file {
        Some(file) => file,
        None => file.insert(File::create(path)?),
    };
    writeln!(file, "{}", ggf::write(&review.record))
}
