//! `montano analyze`: every move of a game, judged.

mod graph;
mod summary;
mod svg;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::Usage;
use super::input::{Source, no_game};
use super::options::{EngineOptions, count_up_to};
use super::output::{describe_losses, json_discs, progress_bar, say_json, tell};
use super::overwrite::{check_output, resolved, spare_inputs_from_stdout};
use crate::board::Color;
use crate::engine::{Engine, MoveReview};
use crate::formats::{Format, GameFile, Outcome, Record, replace_file};
use crate::search::Horizon;

#[derive(Args, Debug)]
#[command(
    after_help = "Without --depth, --move-time or --game-time, a game takes about 10 seconds."
)]
pub struct Analyze {
    /// A game, or a file of games, in any format; - is stdin
    #[arg(value_name = "GAME|FILE", allow_hyphen_values = true)]
    source: String,
    /// Only this game of the file, from 1
    #[arg(long, value_name = "N", value_parser = count_up_to(u32::MAX.into()))]
    game: Option<usize>,
    /// Write the score graph of one game as an SVG picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the games with each move's score, as GGF unless the extension names another format
    #[arg(long, visible_alias = "ggf", value_name = "FILE")]
    out: Option<PathBuf>,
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
    moves: Vec<MoveReview>,
}

impl Review {
    /// As in `Ada (Black)`.
    fn player(&self, color: Color) -> String {
        let name = self.record.name(color);
        if name.is_empty() { color.to_string() } else { format!("{name} ({color})") }
    }

    fn into_scored_record(mut self) -> Record {
        for reviewed in &self.moves {
            self.record.notes_mut()[reviewed.index].score = Some(reviewed.score.discs());
        }
        self.record
    }

    fn title(&self) -> String {
        let position = self.record.game().position();
        let result = match self.record.outcome() {
            _ if position.board.is_over() => format!("{:+} for Black", position.black_score()),
            Some(Outcome::Margin(margin)) => format!("recorded as {margin:+} for Black"),
            Some(Outcome::Resignation(winner)) => format!("{} resigned", winner.other()),
            Some(Outcome::Timeout(winner)) => format!("{} lost on time", winner.other()),
            Some(Outcome::Win(winner)) => format!("{} resigned or lost on time", winner.other()),
            None => "unfinished".to_owned(),
        };
        format!("{} against {}, {result}", self.player(Color::Black), self.player(Color::White))
    }
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let source = Source::open(&self.source)?;
        self.check_outputs(&source)?;
        let cannot_write = |path: &Path| format!("cannot write {}", path.display());
        let mut out = match &self.out {
            Some(path) => {
                // A plain list of moves would hold no scores.
                let named = Format::of_path(path).filter(|&format| format != Format::Moves);
                let format = named.unwrap_or(Format::Ggf);
                let file = GameFile::create(path, format).with_context(|| cannot_write(path))?;
                Some((path, format, file))
            }
            None => None,
        };
        let mut games = source.games(self.game).peekable();
        let mut engine = self.engine.start()?;
        let (mut reviewed, mut unreadable) = (0, 0);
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
                    .with_context(|| cannot_write(path))?;
            }
            if let Some((path, _, file)) = &mut out {
                file.write(&review.into_scored_record()).with_context(|| cannot_write(path))?;
            }
            reviewed += 1;
        }
        if let Some((path, format, file)) = out.filter(|_| reviewed > 0) {
            let losses = file.commit().with_context(|| cannot_write(path))?;
            describe_losses(format, &losses).inspect(|text| tell(format_args!("warning: {text}")));
        }
        ensure!(unreadable == 0, "{unreadable} of the games could not be read");
        if reviewed == 0 {
            bail!(no_game(&self.source, self.game));
        }
        Ok(())
    }

    fn check_outputs(&self, source: &Source) -> Result<()> {
        let (book, weights) = (&self.engine.book.book, &self.engine.search.weights);
        let inputs = || source.files().chain(book).chain(weights);
        spare_inputs_from_stdout(inputs())?;
        self.svg.iter().chain(&self.out).try_for_each(|path| check_output(path, inputs()))?;
        if let (Some(svg), Some(out)) = (&self.svg, &self.out) {
            ensure!(
                resolved(svg) != resolved(out),
                Usage(format!("{} cannot hold both the graph and the games", out.display()))
            );
        }
        Ok(())
    }

    fn review(&self, engine: &mut Engine, number: usize, record: Record) -> Review {
        let bar = progress_bar(Some(record.game().move_number() as u64 - 1))
            .with_message(format!("game {number}"));
        let shown = bar.clone();
        engine.on_progress(move |progress| shown.set_position(progress.reviewed_moves as u64));
        engine.new_game();
        let moves = engine.review(record.game());
        bar.finish_and_clear();
        Review { number, record, moves }
    }
}

fn print_json(review: &Review) -> Result<()> {
    for (number, reviewed) in (1..).zip(&review.moves) {
        let empties = review.record.game().positions()[reviewed.index].board.empties().len();
        say_json(&json!({
            "game": review.number,
            "number": number,
            "color": reviewed.mover.to_string().to_lowercase(),
            "move": reviewed.played.to_string(),
            "score": json_discs(reviewed.score),
            "best": reviewed.best.to_string(),
            "best_score": json_discs(reviewed.best_score),
            "loss": json_discs(reviewed.loss()),
            "exact": reviewed.horizon == Horizon::Exact,
            "depth": reviewed.horizon.depth(empties),
        }))?;
    }
    Ok(())
}
