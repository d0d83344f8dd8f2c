//! Game-tree search: Master's selective search, the exact solver, and the classic levels' own.

mod classic;
mod control;
mod depth;
mod endgame;
mod eval_cache;
mod frontier;
mod iterations;
mod margins;
mod null_window;
mod ordering;
mod parameters;
mod plan;
mod probcut;
mod pv;
mod rescoring;
mod root;
mod searcher;
mod selectivity;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod window;
mod wipe_out;
mod worker;

pub use control::{Budget, Control};
pub use parameters::Parameters;
pub use plan::{Horizon, Line, Plan, Report};
pub use rescoring::{proof_with_estimates, rescored};
pub use searcher::{SOLO_PLIES, STACK_SIZE, Searcher};
pub use selectivity::Selectivity;
