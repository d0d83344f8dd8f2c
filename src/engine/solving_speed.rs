//! How fast this machine solves endgames, from which the clock plans.

use std::time::Duration;

use web_time::Instant;

use crate::board::Board;
use crate::search::{Horizon, Plan, Report, Searcher};

/// Solving 20 empty squares takes about this many nodes, and each further one this many times more.
const NODES_TO_SOLVE_20: f64 = 1e6;
const GROWTH_PER_EMPTY: f64 = 2.3;

/// A board with 17 empty squares, which takes a few milliseconds to solve.
const FIRST_BOARD: Board = Board::from_bits(0x289c_c0a8_b49c_1c08, 0x8040_3e57_4b63_6014);
/// What each further thread adds to the speed of the first, until a real search has shown it.
const GAIN_PER_THREAD: f64 = 0.6;
/// A shorter search mostly measures its own start.
const FEWEST_NODES: u64 = 200_000;
/// The weight of the latest search against all before it.
const LATEST_WEIGHT: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolvingSpeed {
    pub nodes_per_second: f64,
}

impl SolvingSpeed {
    /// One thread of a recent desktop processor.
    pub const NOMINAL: Self = Self { nodes_per_second: 30e6 };

    /// Times the solving of one small endgame, which runs on one of the threads.
    pub fn measure(searcher: &mut Searcher) -> Self {
        let start = Instant::now();
        let nodes = searcher.run(FIRST_BOARD, &Plan::best_move(Horizon::Exact)).nodes;
        let alone = nodes as f64 / start.elapsed().as_secs_f64().max(1e-6);
        Self { nodes_per_second: alone * (1.0 + GAIN_PER_THREAD * (searcher.threads() - 1) as f64) }
    }

    /// Learns from a search that took this `time`, if it was one to the end of the game.
    pub fn note(&mut self, report: &Report, time: Duration) {
        if report.is_exact() && report.nodes >= FEWEST_NODES {
            let latest = report.nodes as f64 / time.as_secs_f64().max(1e-6);
            self.nodes_per_second += LATEST_WEIGHT * (latest - self.nodes_per_second);
        }
    }

    pub fn time_for(self, nodes: u64) -> Duration {
        Duration::from_secs_f64(nodes as f64 / self.nodes_per_second)
    }

    /// The most empty squares that an exact search can be expected to finish in this time.
    pub fn solvable_in(self, time: Duration) -> f64 {
        let nodes = time.as_secs_f64() * self.nodes_per_second;
        20.0 + (nodes / NODES_TO_SOLVE_20).max(1e-6).log(GROWTH_PER_EMPTY)
    }
}
