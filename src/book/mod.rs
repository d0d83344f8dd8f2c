//! The opening book: an embedded one, the user's own that lies over it, and the openings' names.
//! `train::book` grows one.

mod edax;
mod entries;
mod file;
mod layered;
pub mod names;
mod tree;

pub use entries::{Book, Entry};
pub use layered::{BookChoice, LayeredBook, LearningDepth};
pub use tree::{BookLine, BookMove, Tree};
