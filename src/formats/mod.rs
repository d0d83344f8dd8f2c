//! Games and positions as other programs write them, and the files that carry them.

mod assembler;
mod board_string;
mod clock;
mod envelope;
pub mod ggf;
mod lines;
mod move_list;
mod pgn;
mod reader;
mod record;
mod replace;
#[cfg(test)]
mod tests;
mod wthor;

pub use clock::TimeControl;
pub use envelope::{Envelope, field};
pub use lines::{BoundedLines, LineTooLong, decode};
pub use reader::{Entry, GameReader, Item};
pub use record::{MoveNote, Problem, Record, excerpt, plain_text};
pub use replace::replace_file;
