//! Which move a person chooses, given the position and the person's strength.
//!
//! Each legal move is described by a few dozen features: the discs around it, its place beside
//! the last moves, its scores in shallow searches, and how often people have played it. A small
//! network turns those and the strength into the move's share. docs/human.md has the rest.
//!
//! `train::human` fits the model, and `study::people` finds verdicts and traps with it.

pub mod features;
#[cfg(feature = "cli")]
mod file;
mod model;
pub mod network;
pub mod popularity;
mod situation;

pub use model::{Model, PERCENTILES, draw, weight_in_play};
pub use situation::{MoveScores, Situation};
