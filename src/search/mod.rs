//! Game-tree search: Master's selective search, the exact solver, and the classic levels' own.

mod classic;
mod control;
mod ending;
mod frontier;
mod null_window;
mod ordering;
mod plan;
mod principal;
mod root;
mod rounds;
mod searcher;
mod selectivity;
mod split;
mod table;
#[cfg(test)]
mod tests;

mod worker;

pub use control::{Budget, Control};
pub use plan::{Line, Plan, Reach, Report};
pub use searcher::{SOLO_PLIES, STACK_SIZE, Searcher};
pub use selectivity::Selectivity;
