//! Rebuilding what Montano ships with: the weights, the parameters, the book, the solver's model
//! and the model of people.

pub mod book;
pub mod calibrate;
mod checkpoint;
mod dataset;
mod first_plies;
pub mod fit;
pub mod generations;
mod gradient;
pub mod human;
mod hunt;
mod labeller;
pub mod matrix;
mod opening;
mod optimiser;
mod parameters;
pub mod policy;
mod run_folder;
mod samples;
pub mod selfplay;
mod shard;
pub mod solver;
pub mod tune;

pub use shard::{Shard, seed_of};
