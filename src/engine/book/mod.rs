//! The opening book: an embedded one, and the user's own that lies over it.

mod file;
mod library;
mod tree;

pub use library::{BookChoice, Library};
pub use tree::{Book, BookLine, BookMove, Valuer};
