//! The exact search of the last dozen empty squares, where ordering must cost almost nothing.
//!
//! It answers one question: whether the mover can reach a [`Target`]. A fail-soft
//! score would save the search above it no work.

mod cache;
mod sorted;
mod unsorted;

use std::ops::RangeInclusive;

pub use cache::Cache;

use crate::board::kernel::{Kernel, LoadedBoard};
use crate::board::{Board, SquareSet};
use crate::eval::Score;
use crate::eval::proof_cost::CostModel;
use cache::ReadyCache;

/// The counts of empty squares that this solver takes. Above them, the shared table pays.
pub const EMPTIES: RangeInclusive<u32> = 3..=12;
/// With fewer empty squares, neither sorting nor the cache pays.
const SORTED_EMPTIES: u32 = 7;

/// A side that needs no more than this many discs in order to stop its opponent is always checked
/// for stable ones.
const FEW_DISCS: i32 = 6;

/// The discs with which the mover must end the game, from 0 to 65. Empty squares go to the winner.
#[derive(Clone, Copy)]
pub struct Target(pub i32);

impl Target {
    /// The least that scores more than `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Self {
        Self(((alpha.0.div_euclid(Score::DISC) + 66) >> 1).clamp(0, 65))
    }

    /// The greatest final score that falls short of it.
    #[inline(always)]
    pub fn alpha(self) -> Score {
        self.bound(false)
    }

    /// What the answer proves of the score: a lower bound if `reached`, otherwise an upper one.
    #[inline(always)]
    pub fn bound(self, reached: bool) -> Score {
        Score::from_discs(2 * (self.0 - i32::from(!reached)) - 64)
    }

    /// What the other side needs in order to keep the mover below it.
    #[inline(always)]
    fn reply(self) -> Self {
        Self(65 - self.0)
    }

    #[inline(always)]
    pub fn is_met_by(self, finished: Board) -> bool {
        Score::from_discs(finished.final_score()) >= self.bound(true)
    }
}

/// Returns whether the mover can reach `target`, and the number of positions visited.
#[inline(always)]
pub fn solve<K: Kernel>(
    kernel: K,
    costs: &CostModel,
    cache: &mut Cache,
    board: Board,
    target: Target,
) -> (bool, u64) {
    let mut solver = Solver { kernel, costs, cache: cache.ready(), nodes: 0 };
    (solver.search(board, kernel.moves(board), target), solver.nodes)
}

/// Whether the opponent's stable discs put `target` out of reach.
#[inline(always)]
pub fn stability_cutoff(board: impl LoadedBoard, empties: u32, target: Target) -> bool {
    let Target(needed) = target.reply();
    // Some discs are never stable, so counting pays only if the opponent has more than enough.
    let spare = board.board().opponent.len() as i32 - needed;
    let wanted_spare = if needed <= FEW_DISCS { 0 } else { empties as i32 + 4 };
    spare >= wanted_spare && board.passed().stable_discs().len() as i32 >= needed
}

struct Solver<'a, K> {
    kernel: K,
    costs: &'a CostModel,
    cache: ReadyCache<'a>,
    nodes: u64,
}

impl<K: Kernel> Solver<'_, K> {
    /// Any node, with its moves.
    #[inline(always)]
    fn search(&mut self, board: Board, moves: SquareSet, target: Target) -> bool {
        self.kernel.enter(
            #[inline(always)]
            move || match board.empties().len() {
                SORTED_EMPTIES.. => self.sorted(board, moves, target),
                6 => self.six(self.kernel.load(board), moves, target),
                5 => self.five(self.kernel.load(board), moves, target),
                4 => self.four(self.kernel.load(board), moves, target),
                _ => self.three(self.kernel.load(board), board.empties(), target),
            },
        )
    }

    #[inline(always)]
    fn after_pass(&mut self, board: K::Loaded, target: Target) -> bool {
        match board.passed().moves() {
            SquareSet::EMPTY => target.is_met_by(board.board()),
            replies => !self.search(board.passed().board(), replies, target.reply()),
        }
    }
}
