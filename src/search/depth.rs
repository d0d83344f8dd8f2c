//! How far below a node the search still looks.

use super::Parameters;
use super::lateness::Lateness;
use crate::board::Board;

/// A pass costs no ply, so a search that reaches the end of the game does so from every node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depth {
    /// Never more than the empty squares.
    pub plies: u32,
    /// Whether the plies reach the end of the game.
    pub solving: bool,
    pub lateness: Lateness,
}

/// The least depth from which some technique repays its cost.
#[derive(Clone, Copy)]
pub struct MinDepth {
    pub midgame: u32,
    pub solving: u32,
}

impl Depth {
    #[inline(always)]
    pub fn new(plies: u32, board: Board) -> Self {
        Self { plies, solving: plies == board.empties().len(), lateness: Lateness::default() }
    }

    /// A search of the same node that stops short of the end.
    #[inline(always)]
    pub fn cut_to(self, plies: u32) -> Self {
        Self { plies, solving: false, ..self }
    }

    /// The same plies, for a move that follows `tried` others.
    #[inline(always)]
    pub fn made_late(self, tried: u32, parameters: &Parameters) -> Self {
        Self { lateness: self.lateness.after(tried, parameters), ..self }
    }

    /// The depth after a move.
    #[inline(always)]
    pub fn child(self) -> Self {
        Self { plies: self.plies - 1, ..self }
    }

    #[inline(always)]
    pub fn reaches(self, least: MinDepth) -> bool {
        self.plies >= if self.solving { least.solving } else { least.midgame }
    }
}
