//! How often people have played each move of the common openings.

use crate::board::{Board, Square};

/// What is known of one move in one position, up to symmetry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Popularity {
    /// The move's [`Popularity::level`] in all years, and with recent years weighing more.
    pub levels: [u8; 2],
    /// The mean strength of those who played it, in 32nds.
    pub strength: i8,
}

impl Popularity {
    /// Steps of a level for each doubling of the games.
    pub const STEPS: f32 = 12.0;

    /// A count of games on a logarithmic scale, where 0 stands for none.
    pub fn level(games: f32) -> u8 {
        (Self::STEPS * libm::log2f(1.0 + 4.0 * games)).round() as u8
    }

    /// The inverse of [`Popularity::level`].
    pub fn games(level: u8) -> f32 {
        (libm::exp2f(f32::from(level) / Self::STEPS) - 1.0) / 4.0
    }
}

/// The moves are sorted by [`key`].
#[derive(Default)]
pub struct PopularMoves(pub Vec<(u32, Popularity)>);

/// The same for all images of a move.
pub fn key(board: Board, square: Square) -> u32 {
    let (before, after) = (board.canonical(), board.played(square).canonical());
    ((before.hash_key().rotate_left(7) ^ after.hash_key()) >> 32) as u32
}

impl PopularMoves {
    /// No position with fewer empty squares is listed.
    pub const FEWEST_EMPTIES: u32 = 30;

    pub fn find(&self, board: Board, square: Square) -> Popularity {
        if board.empties().len() < Self::FEWEST_EMPTIES {
            return Popularity::default();
        }
        let found = self.0.binary_search_by_key(&key(board, square), |&(key, _)| key);
        found.map_or(Popularity::default(), |place| self.0[place].1)
    }
}
