//! Games and positions as other programs and people write them, and the files that carry them.
//! docs/games.md says what is read and written.

mod board_lines;
mod board_string;
mod clock;
mod date;
mod decoding;
mod diagram;
mod fields;
mod format;
mod found;
mod game_reader;
pub mod ggf;
mod json;
mod line_start;
mod lines;
mod loose;
mod loss;
mod move_list;
mod outcome;
mod pgn;
mod problem;
mod reader;
mod record;
mod sgf;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod warning;
mod writer;
mod wthor;

pub use board_string::spell_board;
pub use clock::TimeControl;
pub use date::Date;
pub use decoding::decode;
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
pub use text::{escaped, excerpt, plain_text};
pub use warning::Warning;
pub use writer::{GameFile, GameWriter, has_games};
pub use wthor::{NameLists, Skim};
