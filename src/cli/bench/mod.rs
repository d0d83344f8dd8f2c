//! `montano bench` and `montano perft`: speed, and counts that show the code is right.

mod threads;

use std::time::Instant;

use anyhow::Result;
use clap::{Args, value_parser};
use serde_json::json;

use super::options::count_up_to;
use super::output::{say, say_json};
use crate::board::kernel::Backend;
use crate::board::{Board, perft};
use crate::search::bench;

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
        self.measurement.report(|backend| Ok(bench(backend)?))
    }
}
