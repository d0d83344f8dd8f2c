//! `montano bench` and `montano perft`: speed, and counts that show the code is right.

mod threads;

use std::time::Instant;

use anyhow::Result;
use clap::{Args, value_parser};
use serde_json::json;

use super::options::count_up_to;
use super::output::{say, say_json};
use crate::board::kernel::Backend;
use crate::board::{Board, Move, perft};
use crate::eval::learned::Weights;
use crate::search::{Horizon, Plan, Searcher};

/// Each of these many games gives a few midgame positions and an endgame.
const BENCH_GAMES: u64 = 6;
const MIDGAME_EMPTIES: [u32; 3] = [48, 39, 30];
const MIDGAME_DEPTH: u32 = 14;
const ENDGAME_EMPTIES: u32 = 20;

#[derive(Args, Debug)]
struct Measurement {
    /// The kernel to run on: avx512, avx2, neon or portable [default: the fastest here]
    #[arg(long, value_name = "NAME", value_parser = backend_named)]
    kernel: Option<Backend>,
    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
}

fn backend_named(name: &str) -> Result<Backend, String> {
    let names: Vec<_> = Backend::available().map(Backend::name).collect();
    Backend::available()
        .find(|backend| backend.name() == name)
        .ok_or_else(|| format!("this processor runs {}", names.join(", ")))
}

impl Measurement {
    fn report(&self, count_nodes: impl FnOnce(Backend) -> Result<u64>) -> Result<()> {
        let (backend, start) = (self.kernel.unwrap_or_else(Backend::best), Instant::now());
        let nodes = count_nodes(backend)?;
        let seconds = start.elapsed().as_secs_f64();
        let speed = nodes as f64 / seconds.max(1e-9);
        if self.json {
            say_json(&json!({
                "nodes": nodes,
                "seconds": seconds,
                "nodes_per_second": speed as u64,
                "kernel": backend.name(),
            }))
        } else {
            say!(
                "{nodes} nodes in {seconds:.3} s: {:.1} million a second on the {} kernel",
                speed / 1e6,
                backend.name()
            )
        }
    }
}

#[derive(Args, Debug)]
pub struct Perft {
    /// Plies from the start; a pass is a ply, and a finished game is a leaf
    #[arg(value_parser = value_parser!(u32).range(..=20))]
    depth: u32,
    #[command(flatten)]
    measurement: Measurement,
}

impl Perft {
    pub fn run(self) -> Result<()> {
        self.measurement.report(|backend| Ok(perft(backend, Board::START, self.depth)))
    }
}

#[derive(Args, Debug)]
pub struct Bench {
    /// Instead, compare this many threads with one, in an endgame and in a midgame
    #[arg(long, value_name = "N", value_parser = count_up_to(256))]
    threads: Option<usize>,
    #[command(flatten)]
    measurement: Measurement,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let Measurement { kernel, json } = self.measurement;
        if let Some(count) = self.threads {
            return threads::compare(kernel.unwrap_or_else(Backend::best), count, json);
        }
        self.measurement.report(|backend| {
            let mut searcher = Searcher::new(backend, Weights::embedded(), 16)?;
            Ok((0..BENCH_GAMES).map(|seed| bench_game(&mut searcher, seed)).sum())
        })
    }
}

/// Plays a game from a random opening, searching deeply at a few points on the way.
fn bench_game(searcher: &mut Searcher, seed: u64) -> u64 {
    let (mut board, mut nodes) = (Board::START, 0);
    while board.empties().len() >= ENDGAME_EMPTIES && !board.is_over() {
        let goal = match board.empties().len() {
            ENDGAME_EMPTIES => Horizon::Exact,
            empties if MIDGAME_EMPTIES.contains(&empties) => Horizon::Plies(MIDGAME_DEPTH),
            _ => Horizon::Plies(2),
        };
        searcher.clear();
        let report = searcher.run(board, &Plan::best_move(goal));
        nodes += report.nodes;
        // The hash, unlike a crate's generator, will pick the same moves in every release.
        let whim =
            (board.hash_key() >> (8 * seed)) as u8 as usize % (board.moves().len() as usize).max(1);
        let opening_move =
            board.moves().into_iter().nth(whim).filter(|_| board.empties().len() > 54);
        board = match opening_move.map_or(report.best().first_move(), Move::Place) {
            Move::Place(square) => board.played(square),
            Move::Pass => board.passed(),
        };
    }
    nodes
}
