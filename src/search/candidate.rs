//! The moves of a node, as a list to be sorted.

use arrayvec::ArrayVec;

use crate::board::kernel::Kernel;
use crate::board::{Board, Square, SquareSet};
use crate::eval::learned::{Estimate, Node};

/// A legal move. The lower its cost, the sooner it is tried.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub flips: SquareSet,
    pub cost: i32,
    /// When solving, the part of the cost that stands for the chance of failing.
    pub risk: i32,
    /// When solving, the discs that it has [`secured`](crate::eval::proof_cost::secured).
    pub secured: u8,
    /// The evaluation after the move, from the opponent's side. Ordering fills it in.
    pub estimate: Option<Estimate>,
    pub square: Square,
}

/// A set-up board can have more moves than any game reaches.
pub const MOST_MOVES: usize = 62;

pub type Candidates = ArrayVec<Candidate, MOST_MOVES>;

impl Candidate {
    #[inline(always)]
    pub fn new<K: Kernel>(kernel: K, board: Board, square: Square) -> Self {
        Self {
            flips: kernel.flips(board, square),
            cost: 0,
            risk: 0,
            secured: 0,
            estimate: None,
            square,
        }
    }

    #[inline(always)]
    pub fn child_of(&self, node: &Node) -> Node {
        node.with_flips(self.square, self.flips)
    }
}

/// Insertion sort: the lists are short, and equal costs keep their order.
#[inline(always)]
pub fn sort(candidates: &mut [Candidate]) {
    for next in 1..candidates.len() {
        let (moved, mut place) = (candidates[next], next);
        while place > 0 && candidates[place - 1].cost > moved.cost {
            candidates[place] = candidates[place - 1];
            place -= 1;
        }
        candidates[place] = moved;
    }
}
