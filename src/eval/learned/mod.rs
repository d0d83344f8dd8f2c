//! Master's evaluation: a narrow network over patterns of squares. docs/training.md explains it.

mod error_model;
pub mod forward;
mod gain;
mod layers;
mod network;
mod patterns;
pub mod policy;
pub mod version_1;
mod weights;

pub use error_model::{Comparison, ErrorModel, Regression};
pub use gain::Gain;
pub use layers::{Dense, Head, LANES, Vector};
pub use network::{Estimate, Network, OUTPUT_SHIFT, UNIT};
pub use patterns::{FIRST_ROW, Node, PLACEMENTS, ROWS, SHAPE_COUNT};
pub use policy::MovePolicy;
pub use weights::Weights;
