//! The opening book: an embedded one, and the user's own that lies over it.

mod file;
mod layered;
mod tree;

pub use layered::{BookChoice, LayeredBook, LearningDepth};
pub use tree::{Book, BookLine, BookMove, Negamax};
