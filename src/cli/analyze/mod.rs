//! `montano analyze`: every move of a game, judged.

mod graph;
mod people;
mod player;
mod summary;
mod svg;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::Usage;
use super::input::{Pick, Source, no_game};
use super::options::EngineOptions;
use super::output::{describe_losses, json_discs, progress_bar, say_json, tell};
use super::overwrite::{check_output, resolved, spare_inputs_from_stdout};
use super::player_name::PlayerName;
use crate::board::Color;
use crate::book::names::opening_name;
use crate::engine::{Engine, Level, MoveReview, PeoplesView, Trap};
use crate::formats::{Format, GameFile, Outcome, Record};
use crate::search::Horizon;
use crate::storage::replace_file;
use player::PlayerSummary;

#[derive(Args, Debug)]
#[command(mut_arg("level", |level| level.env(None).help(
    "The judge; at a human level Master judges, and compares the moves with that level's"
)))]
#[command(
    after_help = "Without --depth, --move-time or --game-time, a game takes about 10 seconds."
)]
pub struct Analyze {
    /// A game, or a file of games, in any format; - is stdin
    #[arg(value_name = "GAME|FILE", allow_hyphen_values = true)]
    source: String,
    #[command(flatten)]
    pick: Pick,
    /// Sum up this player's games, in place of listing the moves; or black or white
    #[arg(long, value_name = "NAME", conflicts_with = "svg")]
    player: Option<PlayerName>,
    /// The first N moves were given, and are nobody's mistakes [default: those of XOT or a match]
    #[arg(long, value_name = "N")]
    given: Option<usize>,
    /// Write the score graph of one game as an SVG picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the games with each move's score, as GGF unless the extension names another format
    #[arg(long, visible_alias = "ggf", value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object for each move, or one for --player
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
    /// The first moves, which nobody chose.
    given: usize,
    /// The level that was asked for.
    level: Level,
    /// One for each move, if Master was the judge.
    people: Vec<PeoplesView>,
}

impl Review {
    /// As in `Ada (Black)`.
    fn player(&self, color: Color) -> String {
        let name = self.record.name(color);
        if name.is_empty() { color.to_string() } else { format!("{name} ({color})") }
    }

    /// The moves that the players chose, each with its place in `moves`.
    fn chosen(&self) -> impl DoubleEndedIterator<Item = (usize, &MoveReview)> {
        self.moves.iter().enumerate().skip(self.given)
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
        let is_wanted = |record: &Record| {
            self.player.as_ref().is_none_or(|name| !name.sides(record).is_empty())
        };
        let games = source
            .games(self.pick)
            .filter(|game| !game.as_ref().is_ok_and(|(_, record)| !is_wanted(record)));
        let (mut games, mut player) =
            (games.peekable(), self.player.as_ref().map(PlayerSummary::new));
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
            match &mut player {
                Some(player) => player.add(&review, self.json)?,
                None if self.json => print_json(&review)?,
                None => summary::print(&review)?,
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
        if let Some(player) = player.filter(|_| reviewed > 0) {
            player.print(self.json)?;
        }
        ensure!(unreadable == 0, "{unreadable} of the games could not be read");
        if reviewed == 0 {
            bail!(
                self.player.map_or(no_game(&self.source, self.pick.game), |name| name.not_found())
            );
        }
        Ok(())
    }

    fn check_outputs(&self, source: &Source) -> Result<()> {
        let inputs = || source.files().chain(self.engine.files());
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
        let (game, level) = (record.game(), self.engine.level);
        let moves = engine.review(game);
        engine.on_progress(|_| {});
        let given = self.given.or(record.untimed_opening()).or_else(|| engine.dealt_moves(game));
        let compared =
            (0..moves.len()).filter(|_| level.analyst() == Level::Master && self.player.is_none());
        let people = compared
            .map(|place| engine.peoples_view(game, &moves[place..], level.percentile()))
            .collect();
        bar.finish_and_clear();
        Review { number, given: given.unwrap_or(0).min(moves.len()), record, moves, level, people }
    }
}

fn print_json(review: &Review) -> Result<()> {
    for (place, reviewed) in review.moves.iter().enumerate() {
        let mut game = review.record.game().clone();
        let (empties, is_given) =
            (game.positions()[reviewed.index].empties().len(), place < review.given);
        game.truncate(reviewed.index + 1);
        let mut object = json!({
            "game": review.number,
            "number": place + 1,
            "color": reviewed.mover.to_string().to_lowercase(),
            "move": reviewed.played.to_string(),
            "score": json_discs(reviewed.score),
            "best": reviewed.best.to_string(),
            "best_score": json_discs(reviewed.best_score),
            "loss": json_discs(reviewed.loss()),
            "exact": reviewed.horizon == Horizon::Exact,
            "depth": reviewed.horizon.depth(empties),
            "given": is_given,
            "opening": opening_name(&game),
        });
        if let Some(view) = review.people.get(place) {
            object["probability"] = view.probability.into();
            object["verdict"] =
                view.verdict.filter(|_| !is_given).map(|verdict| verdict.name()).into();
            object["traps"] = view.traps.iter().filter(|_| !is_given).map(trap_json).collect();
        }
        say_json(&object)?;
    }
    Ok(())
}

fn trap_json(trap: &Trap) -> serde_json::Value {
    json!({
        "move": trap.bait.to_string(),
        "cost": json_discs(trap.cost),
        "probability": trap.probability,
        "usual_reply": trap.usual_reply.to_string(),
        "reply_loss": json_discs(trap.reply_loss),
        "best_reply": trap.best_reply.to_string(),
    })
}
