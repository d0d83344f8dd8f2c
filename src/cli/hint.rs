//! `montano hint`: position in, best moves out.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::input::{Source, no_game};
use super::options::{EngineOptions, count_up_to};
use super::output::{json_discs, say, say_json, spell_moves, spell_score};
use crate::board::Game;

#[derive(Args, Debug)]
pub struct Hint {
    /// A game or position in any format, or a file with one; - is stdin [default: the start]
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,
    /// How many moves to show
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1, value_parser = count_up_to(64))]
    moves: usize,
    /// Which game of a file to take, from 1 [default: the first]
    #[arg(long, value_name = "N", value_parser = count_up_to(u32::MAX.into()))]
    game: Option<usize>,
    /// Print one JSON object for each move
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Hint {
    pub fn run(self) -> Result<()> {
        let game = self.read_game()?;
        let position = game.position();
        if game.is_over() {
            return match self.json {
                true => say_json(&json!({
                    "move": null,
                    "score": position.board.final_score(),
                    "depth": 0,
                    "exact": true,
                    "line": [],
                })),
                false => say!("The game is over: {:+} for Black.", position.black_score()),
            };
        }
        let answer = self.engine.start()?.hints(&game, self.moves);
        let report = &answer.report;
        if !self.json {
            say!("{} to move\nmove   score  depth  line", position.turn)?;
        }
        for line in &report.lines {
            let (first, moves) = (line.first_move(), spell_moves(&line.moves));
            if self.json {
                say_json(&json!({
                    "move": first.to_string(),
                    "score": json_discs(line.score),
                    "depth": report.horizon.depth(position.board.empties().len()),
                    "exact": report.is_exact(),
                    "line": moves,
                    "nodes": report.nodes,
                    "seconds": answer.time.as_secs_f64(),
                }))?;
            } else {
                say!(
                    "{first:4} {:>7} {:>6}  {}",
                    spell_score(line.score, report.is_exact()),
                    report.horizon,
                    moves.join(" ")
                )?;
            }
        }
        Ok(())
    }

    fn read_game(&self) -> Result<Game> {
        let Some(argument) = self.position.as_deref().filter(|text| !text.trim().is_empty()) else {
            return Ok(Game::default());
        };
        let record = Source::open(argument)?.one_game(self.game, "; --game N picks another")?;
        Ok(record.ok_or_else(|| no_game(argument, self.game))?.game().clone())
    }
}
