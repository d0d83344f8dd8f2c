//! The options of training games, and `montano train selfplay`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};

use crate::board::Board;
use crate::cli::input::games_of;
use crate::cli::options::SearchOptions;
use crate::cli::output::{progress_bar, tell};
use crate::cli::overwrite::spare_inputs;
use crate::engine::Setup;
use crate::eval::learned::Weights;
use crate::train::Shard;
use crate::train::selfplay::{self, Recipe, Style};

/// Training games set out from the boards after this many moves of the given games.
const START_MOVES: RangeInclusive<usize> = 4..=36;

#[derive(Args, Debug)]
pub struct GameOptions {
    /// Plies to search for each move
    #[arg(long, value_name = "N", default_value_t = 6)]
    #[arg(value_parser = value_parser!(u32).range(1..=60))]
    depth: u32,
    /// Empty squares from which play and labels are exact; at most 40
    #[arg(long, value_name = "N", default_value_t = 14)]
    #[arg(value_parser = value_parser!(u32).range(..=40))]
    solve: u32,
    /// Empty squares from which a selective search to the end plays and labels, and in half the
    /// games one fewer; at most 32
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=32))]
    selective: u32,
    /// The percentage of a label that comes from later in the game, not from its own search
    #[arg(long, value_name = "PERCENT", default_value_t = 70)]
    #[arg(value_parser = value_parser!(u32).range(..=100))]
    hindsight: u32,
    /// The percentage of games that are steered into unusual positions, to find errors there
    #[arg(long, value_name = "PERCENT", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=100))]
    hunt: u32,
    /// Games whose positions seed some of the starts; their results are ignored
    #[arg(long, value_name = "FILE", num_args = 1..)]
    starts: Vec<PathBuf>,
    /// Know only the rules, as the first generation does
    #[arg(long, conflicts_with = "weights")]
    from_scratch: bool,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    pub search: SearchOptions,
}

impl GameOptions {
    pub fn setup(&self) -> Result<Setup> {
        ensure!(
            self.selective == 0 || self.selective > self.solve,
            "--selective must exceed --solve, as labels are exact from {} empty squares",
            self.solve
        );
        let mut setup =
            Setup { hash_megabytes: self.search.hash.unwrap_or(2), ..self.search.setup()? };
        if self.from_scratch {
            setup.weights = Arc::new(Weights::for_first_generation()?);
        }
        Ok(setup)
    }

    pub fn is_from_scratch(&self) -> bool {
        self.from_scratch
    }

    pub fn read_starts(&self) -> Result<Vec<Board>> {
        let mut starts = Vec::new();
        for path in &self.starts {
            for record in games_of(path)? {
                match record {
                    Ok(record) => {
                        let positions = record.game().positions().iter().enumerate();
                        let chosen = positions.filter(|(moves, _)| START_MOVES.contains(moves));
                        starts.extend(chosen.filter_map(|(_, start)| start.board.with_a_move()));
                    }
                    Err(error) => tell(format_args!("warning: skipping {error:#}")),
                }
            }
        }
        Ok(starts)
    }

    pub fn recipe<'a>(&self, games: u32, starts: &'a [Board]) -> Recipe<'a> {
        let style = Style {
            depth: self.depth,
            solve: self.solve,
            selective: self.selective,
            hindsight: f64::from(self.hindsight) / 100.0,
            hunt: f64::from(self.hunt) / 100.0,
        };
        Recipe { style, starts, games, first_plies: None, shard: self.shard, seed: self.seed }
    }
}

#[derive(Args, Debug)]
pub struct Selfplay {
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games in all shards together
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u32,
    /// Play no games, but label every position of the first N plies
    #[arg(long, value_name = "N", conflicts_with_all = ["games", "hunt", "starts"])]
    #[arg(value_parser = value_parser!(u32).range(..=10))]
    first_plies: Option<u32>,
    #[command(flatten)]
    options: GameOptions,
}

impl Selfplay {
    pub fn run(self) -> Result<()> {
        let options = &self.options;
        spare_inputs(&self.out, options.starts.iter().chain(&options.search.weights))?;
        let (setup, starts) = (options.setup()?, options.read_starts()?);
        let recipe =
            Recipe { first_plies: self.first_plies, ..options.recipe(self.games, &starts) };
        let bar = progress_bar(Some(0));
        selfplay::run(&recipe, &setup, &self.out, &|done, total| {
            bar.set_length(total);
            bar.set_position(done);
        })
    }
}
