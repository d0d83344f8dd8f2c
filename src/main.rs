//! Montano, an Othello engine. docs/architecture.md is the map.

mod arena;
mod board;
mod cli;
mod engine;
mod eval;
mod formats;
mod protocol;
mod search;
mod train;

fn main() -> std::process::ExitCode {
    cli::main()
}
