//! The rules of Othello: squares, moves, boards and games, on bitboard kernels.

mod discs;
mod game;
pub mod kernel;
#[cfg(feature = "cli")]
mod perft;
mod position;
#[cfg(test)]
pub mod sample;
mod square;
mod square_set;
mod symmetry;

pub use discs::Board;
pub use game::Game;
#[cfg(feature = "cli")]
pub use perft::perft;
pub use position::{Color, IllegalMove, OverlappingDiscs, Position};
pub use square::{Move, ParseMoveError, Square};
pub use square_set::{SquareSet, Squares};
pub use symmetry::Symmetry;
