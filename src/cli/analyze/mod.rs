//! `montano analyze`: every move of a game, judged.

mod graph;
mod player;
mod saving;
mod summary;
mod svg;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::Usage;
use super::input::{Pick, Source, ends_input, no_game};
use super::options::EngineOptions;
use super::output::{json_color, json_discs, no_player, progress_bar, say, say_json, tell};
use super::overwrite::{check_kind, check_output, resolved, spare_inputs_from_stdout};
use crate::book::names::opening_name;
use crate::engine::Level;
use crate::formats::Record;
use crate::storage::{FileKind, replace_file};
use crate::study::{GameReview, PeoplesView, PlayerName, PlayerRecord, Trap};
use saving::ScoredGames;

#[derive(Args, Debug)]
#[command(mut_arg("level", |level| level.help(
    "The judge; at a human level Master judges, and compares the moves with that level's [default: master]"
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
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object for each move, or one for --player
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Analyze {
    pub fn run(mut self) -> Result<()> {
        // MONTANO_LEVEL names an opponent, who may be a poor judge.
        self.engine.level.get_or_insert(Level::Master);
        let source = Source::open(&self.source)?;
        self.check_outputs(&source)?;
        let out = self.out.as_deref().map(ScoredGames::create).transpose()?;
        let is_wanted = |record: &Record| {
            self.player.as_ref().is_none_or(|name| !name.sides(record).is_empty())
        };
        let games = source
            .games(self.pick)
            .filter(|game| !game.as_ref().is_ok_and(|(_, record)| !is_wanted(record)));
        let (mut games, mut player) =
            (games.peekable(), self.player.clone().map(PlayerRecord::new));
        let mut engine = self.engine.start()?;
        let (mut reviewed, mut unreadable) = (0, 0);
        while let Some(game) = games.next() {
            let (number, record) = match game {
                Ok(game) => game,
                Err(error) if reviewed + unreadable == 0 && games.peek().is_none() => {
                    return Err(error);
                }
                Err(error) if ends_input(&error) => return Err(error),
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
            let bar = progress_bar(Some(record.game().move_number() as u64 - 1));
            let shown = bar.clone().with_message(format!("game {number}"));
            engine.on_progress(move |progress| {
                shown.set_position(shown.position().max(progress.reviewed_moves as u64));
            });
            engine.new_game();
            let review = engine.review_game(record, self.given);
            let people =
                if player.is_none() { engine.compare_with_people(&review) } else { vec![] };
            bar.finish_and_clear();
            out.iter().try_for_each(|out| out.add(&with_scores(&review)))?;
            let title = format!("Game {number}: {}", summary::title(&review.record));
            match player.as_mut().and_then(|player| player.add(&review)) {
                Some(_) if self.json => {}
                Some(lost) => say!("{title}; lost {lost:.1} discs")?,
                None if self.json => print_json(number, &review, &people)?,
                None => summary::print(&title, &review, &people, engine.level)?,
            }
            if let Some(path) = &self.svg {
                replace_file(path, svg::draw(&review).as_bytes())
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            reviewed += 1;
        }
        out.filter(|_| reviewed > 0).map_or(Ok(()), ScoredGames::finish)?;
        if let Some(player) = player.filter(|_| reviewed > 0) {
            player::print(&player, self.json)?;
        }
        ensure!(unreadable == 0, "{unreadable} of the games could not be read");
        if reviewed == 0 {
            bail!(
                self.player.map_or(no_game(&self.source, self.pick.game), |name| no_player(&name))
            );
        }
        Ok(())
    }

    fn check_outputs(&self, source: &Source) -> Result<()> {
        let inputs = || source.files().chain(self.engine.files());
        spare_inputs_from_stdout(inputs())?;
        self.svg.iter().chain(&self.out).try_for_each(|path| check_output(path, inputs()))?;
        self.svg.iter().try_for_each(|path| check_kind(path, FileKind::Picture))?;
        if let (Some(svg), Some(out)) = (&self.svg, &self.out) {
            ensure!(
                resolved(svg) != resolved(out),
                Usage(format!("{} cannot hold both the graph and the games", out.display()))
            );
        }
        Ok(())
    }
}

fn with_scores(review: &GameReview) -> Record {
    let mut record = review.record.clone();
    for reviewed in &review.moves {
        record.notes_mut()[reviewed.index].score = Some(reviewed.score.discs());
    }
    record
}

fn print_json(number: usize, review: &GameReview, people: &[PeoplesView]) -> Result<()> {
    for (place, reviewed) in review.moves.iter().enumerate() {
        let mut game = review.record.game().clone();
        game.truncate(reviewed.index + 1);
        let mut object = json!({
            "game": number,
            "number": reviewed.number,
            "color": json_color(reviewed.mover),
            "move": reviewed.played.to_string(),
            "score": json_discs(reviewed.score),
            "best": reviewed.best.to_string(),
            "best_score": json_discs(reviewed.best_score),
            "loss": json_discs(reviewed.loss()),
            "error": reviewed.error.map(json_discs),
            "exact": reviewed.is_exact(),
            "depth": reviewed.horizon.depth(game.positions()[reviewed.index].empties().len()),
            "given": reviewed.is_given,
            "opening": opening_name(&game),
        });
        if let Some(view) = people.get(place) {
            object["probability"] = view.probability.into();
            object["verdict"] = view.verdict.map(|verdict| verdict.to_string()).into();
            object["traps"] = view.traps.iter().map(trap_json).collect();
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
