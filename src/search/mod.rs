//! Game-tree search: Master's selective search, the exact solver, and the classic levels' own.

mod abdada;
#[cfg(any(feature = "cli", target_family = "wasm"))]
mod bench;
mod budget;
mod candidate;
mod classic;
mod control;
mod depth;
mod difficulty;
mod endgame;
mod eval_cache;
mod expected_errors;
mod frontier;
mod history;
mod images;
mod iterations;
mod lateness;
mod likely_moves;
mod lopsided;
mod margins;
mod null_window;
mod ordering;
mod parameters;
mod plan;
mod pool;
mod probcut;
mod proof_order;
mod pv;
mod root;
mod searcher;
mod selectivity;
mod split;
mod split_point;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod window;
mod wipe_out;
mod worker;

#[cfg(any(feature = "cli", target_family = "wasm"))]
pub use bench::bench;
pub use budget::Budget;
pub use control::Control;
#[cfg(feature = "cli")]
pub use control::MoveBounds;
pub use iterations::SOLO_PLIES;
pub use parameters::Parameters;
pub use plan::{Horizon, Line, Plan, Report};
#[cfg(feature = "cli")]
pub use pool::STACK_SIZE;
pub use searcher::Searcher;
pub use selectivity::Selectivity;
