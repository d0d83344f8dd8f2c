//! Master's evaluation: a narrow network over patterns of squares. docs/training.md explains it.

mod accuracy;
mod error_model;
pub mod forward;
mod layers;
mod migration;
mod network;
mod patterns;
pub mod policy;
pub mod version_1;
mod weights;

pub use accuracy::Accuracy;
pub use error_model::{Comparison, ErrorModel};
pub use layers::{Dense, LANES, Vector};
pub use network::{Estimate, Network};
pub use patterns::{Node, ROWS};
pub use policy::MovePolicy;
pub use weights::Weights;

// Only training needs these.
#[cfg(feature = "cli")]
pub use {
    error_model::Regression,
    layers::Head,
    network::{OUTPUT_SHIFT, UNIT},
    patterns::{FIRST_ROW, PLACEMENTS, SHAPE_COUNT},
};
