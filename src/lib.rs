//! Montano, an Othello (Reversi) engine, with its weights and opening book inside.
//!
//! A [`Game`] holds a start [`Position`] and legal [`Move`]s. An [`Engine`] chooses moves for it,
//! scores them, solves endgames and reviews whole games. A [`PlayerRecord`] sums up one player's
//! reviews, and an [`Explorer`] counts what people have played in a position.
//!
//! ```
//! use montano::{Engine, Game, Level, Limits};
//!
//! let mut game: Game = "f5 d6 c3".parse()?;
//! let mut engine = Engine::builder().level(Level::Master).limits(Limits::depth(4)).build()?;
//! while let Some(best) = engine.best_move(&game) {
//!     game.play(best)?;
//! }
//! println!("Black leads by {} discs", game.position().black_score());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`GameReader`] reads games in all common formats, and [`GameWriter`] writes them.
//!
//! Row 1 is at the top of the board, and Black starts on d5 and e4. A [`Score`] counts discs for
//! the side to move. The library never prints, exits or handles a signal.
//!
//! The default feature `cli` holds the `montano` command. A program that needs only the library
//! sets `default-features = false`.

#![warn(missing_docs)]

#[cfg(feature = "cli")]
mod arena;
mod board;
mod book;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod eval;
mod formats;
mod human;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "python")]
mod python;
mod search;
mod storage;
mod study;
#[cfg(feature = "cli")]
mod train;
#[cfg(target_family = "wasm")]
mod web;

pub use board::{
    Color, Game, IllegalMove, Move, OverlappingDiscs, ParseMoveError, Position, Square, SquareSet,
    Squares,
};
pub use book::BookLine;
pub use engine::{
    Analysis, Engine, EngineBuilder, EngineError, Ladder, Level, Limits, Progress, Stopper,
    UnknownLevel,
};
pub use eval::Score;
pub use formats::{Format, GameReader, GameWriter, Losses, Outcome, ReadError, Record, Warning};
pub use search::Line;
pub use storage::{FileError, FileProblem};
pub use study::{
    Decision, DecisionLosses, DiscsLost, EmptyName, Explorer, GameReview, Habit, MoveReview,
    MoveTally, PeoplesView, PlayerName, PlayerRecord, Roster, Trap, UnclearName, Verdict, Visit,
};

/// The `montano` command itself. It is not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;

/// What `web` needs besides the public interface.
#[cfg(target_family = "wasm")]
mod host {
    pub use crate::storage::supply;

    /// The count of nodes of `montano bench`.
    pub fn bench() -> std::io::Result<u64> {
        crate::search::bench(crate::board::kernel::Backend::best())
    }
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;
