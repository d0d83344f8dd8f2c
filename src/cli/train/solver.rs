//! `montano train solver`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::Threads;
use crate::cli::output::{progress_bar, say};
use crate::cli::overwrite::{check_kind, check_output};
use crate::storage::{FileKind, replace_file};
use crate::train::solver::{self, Trained};

#[derive(Args, Debug)]
pub struct Solver {
    /// Where to save the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games to take positions from; the default takes about five minutes on one core
    #[arg(long, value_name = "N", default_value_t = 400_000)]
    #[arg(value_parser = value_parser!(u32).range(100..=5_000_000))]
    games: u32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    pub(super) threads: Threads,
}

impl Solver {
    pub fn run(&self) -> Result<()> {
        check_output(&self.out, None::<PathBuf>)?;
        check_kind(&self.out, FileKind::SolverModel)?;
        let bar = progress_bar(Some((self.games + solver::HELD_OUT).into()));
        let Trained { model, positions, waste, embedded_waste } =
            solver::run(self.games, self.seed, &|| bar.inc(1))?;
        bar.finish_and_clear();
        replace_file(&self.out, &model.encode())
            .with_context(|| format!("cannot write {}", self.out.display()))?;
        say!("learned from {positions} positions")?;
        say!("on others, its proofs cost {waste:.3} times the cheapest ones")?;
        say!("those of the embedded model cost {embedded_waste:.3} times")
    }
}
