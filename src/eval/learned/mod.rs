//! Master's evaluation: a narrow network over patterns of squares. docs/training.md explains it.

mod network;
mod patterns;
mod spread;
mod weights;

pub use network::{Dense, Head, LANES, MOBILITIES, Network, OUTPUT_SHIFT, PHASES, UNIT};
pub use patterns::{FIRST_ROW, Node, PLACEMENTS, ROWS, SHAPE_COUNT};
pub use spread::{Spread, TERMS};
pub use weights::Weights;
