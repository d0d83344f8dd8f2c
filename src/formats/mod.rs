//! Games and positions as other programs and people write them, and the files that carry them.
//! docs/games.md says what is read and written.

mod board_string;
mod clock;
mod date;
mod diagram;
mod envelope;
pub mod ggf;
mod json;
mod lines;
mod loose;
mod loss;
mod outcome;
mod pgn;
mod problem;
mod reader;
mod record;
mod replace;
mod sgf;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod writer;
mod wthor;

pub use board_string::spell_board;
pub use clock::TimeControl;
pub use envelope::{Envelope, field};
pub use lines::{BoundedLines, LineTooLong};
pub use loss::Loss;
pub use outcome::Outcome;
pub use problem::Problem;
pub use reader::{Entry, GameReader, Item};
pub use record::{MoveNote, Record, excerpt, plain_text};
pub use replace::{Replacement, replace_file};
pub use text::decode;
pub use writer::{Format, GameFile, GameWriter};
pub use wthor::NameLists;
