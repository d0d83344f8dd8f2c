//! Game-tree search: Master's selective search, the exact solver, and the classic levels' own.

mod classic;
mod control;
mod ending;
mod eval_cache;
mod frontier;
mod margins;
mod null_window;
mod ordering;
mod parameters;
mod plan;
mod principal;
mod probcut;
mod root;
mod rounds;
mod searcher;
mod selectivity;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod wipe_out;
mod worker;

pub use control::{Budget, Control};
pub use parameters::Parameters;
pub use plan::{Line, Plan, Reach, Report};
pub use searcher::{SOLO_PLIES, STACK_SIZE, Searcher};
pub use selectivity::Selectivity;
