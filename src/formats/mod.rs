//! Games and positions as other programs and people write them, and the files that carry them.
//! docs/games.md says what is read and written.

mod board_lines;
mod board_string;
#[cfg(feature = "cli")]
mod clock;
mod columns;
mod date;
mod decoding;
mod diagram;
mod fields;
mod format;
mod found;
#[cfg(feature = "cli")]
mod game_file;
mod game_reader;
pub mod ggf;
mod json;
mod line_start;
#[cfg(feature = "cli")]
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
#[cfg(all(test, feature = "cli"))]
mod tests;
mod text;
mod tree;
mod warning;
mod writer;
mod wthor;

pub use board_string::spell_board;
#[cfg(feature = "cli")]
pub use clock::TimeControl;
#[cfg(feature = "cli")]
pub use date::Date;
#[cfg(feature = "cli")]
pub use decoding::decode;
pub use format::Format;
pub use found::{Entry, Item};
#[cfg(feature = "cli")]
pub use game_file::{GameFile, has_games};
pub use game_reader::{GameReader, ReadError};
#[cfg(feature = "cli")]
pub use lines::{BoundedLines, LineTooLong};
use loss::Loss;
pub use loss::Losses;
pub use outcome::Outcome;
pub use problem::Problem;
pub use reader::ItemReader;
pub use record::{MoveNote, Record};
#[cfg(feature = "cli")]
pub use text::escaped;
pub use text::{excerpt, plain_text};
pub use warning::Warning;
pub use writer::GameWriter;
pub use wthor::NameLists;
#[cfg(feature = "cli")]
pub use wthor::Skim;

/// The longest line, and the longest game, that is held in memory.
const MAX_LINE_BYTES: usize = 1 << 20;
