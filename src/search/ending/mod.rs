//! The exact search of the last dozen empty squares, where ordering must cost almost nothing.
//!
//! Scores here are whole discs. Every search has a null window: its result is a lower bound if
//! it is above `alpha`, and an upper bound otherwise.

mod cache;
mod last_four;

use std::hint::black_box;
use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

pub use cache::Cache;

use crate::board::kernel::Kernel;
use crate::board::{Board, Square, SquareSet, stable_discs};
use cache::{Slot, Slots, slot_index};

/// The counts of empty squares that this solver takes. Above them, ordering by evaluation pays.
pub const EMPTIES: RangeInclusive<u32> = 5..=12;
/// With fewer empty squares, neither sorting nor the cache pays.
const SORTED_EMPTIES: u32 = 7;

const QUADRANTS: [SquareSet; 4] = [
    SquareSet(0x0000_0000_0f0f_0f0f),
    SquareSet(0x0000_0000_f0f0_f0f0),
    SquareSet(0x0f0f_0f0f_0000_0000),
    SquareSet(0xf0f0_f0f0_0000_0000),
];

static QUADRANT_OF: [SquareSet; 64] = {
    let mut all = [SquareSet::EMPTY; 64];
    let mut index = 0;
    while index < 64 {
        all[index] = QUADRANTS[index / 32 * 2 + index % 8 / 4];
        index += 1;
    }
    all
};

/// In eighths of a reply: least for a corner and most for an X-square.
static SQUARE_COSTS: [u8; 64] = {
    let mut costs = [0; 64];
    let mut index = 0;
    while index < 64 {
        let (corner, x_square) =
            (SquareSet::CORNERS.0 >> index & 1, SquareSet::X_SQUARES.0 >> index & 1);
        costs[index] = (5 - 5 * corner + 2 * x_square) as u8;
        index += 1;
    }
    costs
};

/// Returns the bound and the number of positions visited.
#[inline(always)]
pub fn solve<K: Kernel>(kernel: K, cache: &mut Cache, board: Board, alpha: i32) -> (i32, u64) {
    let mut odd = SquareSet::EMPTY;
    for quadrant in QUADRANTS {
        odd = odd | SquareSet(quadrant.0 * u64::from((board.empties() & quadrant).len() % 2));
    }
    let mut solver = Solver { kernel, slots: cache.slots(), nodes: 0 };
    let score = solver.search(board, kernel.moves(board), alpha, odd);
    (score, solver.nodes)
}

/// An upper bound of at most `alpha` discs, if the opponent's stable discs give one.
#[inline(always)]
pub fn stability_cutoff(board: Board, alpha: i32) -> Option<i32> {
    // Counting pays only if the opponent has discs to spare, as some are never stable.
    let spare = board.opponent.len() as i32 - ((65 - alpha) >> 1);
    if 4 * spare < 3 * board.empties().len() as i32 + 16 {
        return None;
    }
    let ceiling = 64 - 2 * stable_discs(board.passed()).len() as i32;
    (ceiling <= alpha).then_some(ceiling)
}

/// In every method, `odd` holds the quadrants with an odd number of empty squares. Moving there
/// tends to win the region's last move.
struct Solver<'a, K> {
    kernel: K,
    slots: &'a mut Slots,
    nodes: u64,
}

#[derive(Clone, Copy)]
struct Child {
    board: Board,
    moves: SquareSet,
    odd: SquareSet,
    /// Its cost, then its place in the list: the least key names the move to try next.
    key: u32,
}

impl<K: Kernel> Solver<'_, K> {
    #[inline(always)]
    fn search(&mut self, board: Board, moves: SquareSet, alpha: i32, odd: SquareSet) -> i32 {
        if board.empties().len() >= SORTED_EMPTIES {
            self.cached(board, moves, alpha, odd)
        } else {
            self.by_parity(board, moves, alpha, odd)
        }
    }

    #[inline(always)]
    fn after_pass(&mut self, board: Board, alpha: i32, odd: SquareSet) -> i32 {
        let replies = self.kernel.moves(board.passed());
        if replies.is_empty() {
            board.final_score()
        } else {
            -self.search(board.passed(), replies, -alpha - 1, odd)
        }
    }

    /// No sorting: odd quadrants before even ones, and corners first in each.
    #[inline(always)]
    fn by_parity(&mut self, board: Board, moves: SquareSet, alpha: i32, odd: SquareSet) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if let Some(ceiling) = stability_cutoff(board, alpha) {
                    return ceiling;
                }
                if moves.is_empty() {
                    return self.after_pass(board, alpha, odd);
                }
                let (mut untried, mut best) = (moves, i32::MIN);
                let last_five = board.empties().len() == 5;
                while !untried.is_empty() && best <= alpha {
                    let square =
                        preferred(preferred(untried, odd), SquareSet::CORNERS).take_first();
                    untried = untried ^ SquareSet::of(square);
                    let (child, odd) =
                        (self.kernel.play(board, square), odd ^ QUADRANT_OF[square.index()]);
                    best = best.max(match last_five {
                        true => -self.four(child, -alpha - 1, odd),
                        false => -self.by_parity(child, self.kernel.moves(child), -alpha - 1, odd),
                    });
                }
                best
            },
        )
    }

    #[inline(always)]
    fn cached(&mut self, board: Board, moves: SquareSet, alpha: i32, odd: SquareSet) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let index = slot_index(board);
                self.kernel.prefetch(&self.slots[index]);
                if let Some(ceiling) = stability_cutoff(board, alpha) {
                    return ceiling;
                }
                if moves.is_empty() {
                    return self.after_pass(board, alpha, odd);
                }
                let mut slot = self.slots[index];
                if slot.board != board {
                    slot = Slot::unknown(board);
                } else if i32::from(slot.lower) > alpha {
                    return slot.lower.into();
                } else if i32::from(slot.upper) <= alpha {
                    return slot.upper.into();
                }
                let score = self.fastest_first(board, moves, alpha, odd);
                *if score > alpha { &mut slot.lower } else { &mut slot.upper } = score as i8;
                self.slots[index] = slot;
                score
            },
        )
    }

    /// Tries first the moves that leave the fewest replies.
    #[inline(always)]
    fn fastest_first(&mut self, board: Board, moves: SquareSet, alpha: i32, odd: SquareSet) -> i32 {
        let mut children = ArrayVec::<Child, 16>::new();
        let mut least = u32::MAX;
        for square in moves {
            let board = self.kernel.play(board, square);
            let moves = self.kernel.moves(board);
            let key = cost_of_move(square, moves, odd) << 4 | children.len() as u32;
            children.push(Child { board, moves, odd: odd ^ QUADRANT_OF[square.index()], key });
            least = least.min(key);
        }
        let mut best = -64;
        while least != u32::MAX {
            let child = &mut children[least as usize % 16];
            best = best.max(-self.search(child.board, child.moves, -alpha - 1, child.odd));
            if best > alpha {
                break;
            }
            child.key = u32::MAX;
            // The list is too short for the vector loop that the compiler would make of this.
            least = children.iter().fold(u32::MAX, |least, child| least.min(black_box(child.key)));
        }
        best
    }
}

/// Those of `squares` that are `wanted`, or all of them if none is.
#[inline(always)]
fn preferred(squares: SquareSet, wanted: SquareSet) -> SquareSet {
    if (squares & wanted).is_empty() { squares } else { squares & wanted }
}

/// Lower for a move that is likelier to refute quickly. A reply in a corner counts twice.
#[inline(always)]
fn cost_of_move(square: Square, replies: SquareSet, odd: SquareSet) -> u32 {
    8 * (replies.len() + (replies & SquareSet::CORNERS).len())
        + 3 * u32::from(!odd.contains(square))
        + u32::from(SQUARE_COSTS[square.index()])
}
