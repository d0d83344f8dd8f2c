//! The opening book: an embedded one, the user's own that lies over it, and the openings' names.
//! `train::book` grows one.

#[cfg(feature = "cli")]
mod edax;
mod entries;
mod file;
mod layered;
#[cfg(feature = "cli")]
mod learning;
pub mod names;
#[cfg(feature = "cli")]
mod saving;
mod tree;

pub use entries::{Book, Entry};
pub use layered::{BookChoice, LayeredBook};
#[cfg(feature = "cli")]
pub use learning::LearningDepth;
pub use tree::{BookLine, BookMove, Tree};
