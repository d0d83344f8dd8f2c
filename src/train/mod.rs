//! Rebuilding what Master ships with: self-play, fitting, calibration and the book.

pub mod book;
pub mod calibrate;
mod dataset;
pub mod fit;
mod linear;
mod model;
mod samples;
pub mod selfplay;
mod shard;

pub use linear::inverse;
pub use shard::{Shard, seed_of};
