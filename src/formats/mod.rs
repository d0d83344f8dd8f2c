//! Games and positions as other programs and people write them, and the files that carry them.
//! docs/games.md says what is read and written.

mod board_string;
mod clock;
mod date;
mod diagram;
mod format;
mod found;
mod game_reader;
pub mod ggf;
mod json;
mod line_start;
mod lines;
mod loose;
mod loss;
mod outcome;
mod pgn;
mod problem;
mod reader;
mod record;
mod sgf;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod writer;
mod wthor;

pub use board_string::spell_board;
pub use clock::TimeControl;
pub use date::Date;
pub use format::Format;
pub use found::{Entry, Item};
pub use game_reader::{GameReader, ReadError};
pub use lines::{BoundedLines, LineTooLong};
use loss::Loss;
pub use loss::Losses;
pub use outcome::Outcome;
pub use problem::Problem;
pub use reader::ItemReader;
pub use record::{MoveNote, Record};
pub use text::{decode, excerpt, plain_text};
pub use writer::{GameFile, GameWriter};
pub use wthor::{NameLists, Skim};
