//! The exact search of the last dozen empty squares, where ordering must cost almost nothing.
//!
//! Scores here are whole discs. Every search has a null window: its result is a lower bound if
//! it is above `alpha`, and an upper bound otherwise.

mod cache;
mod last_four;

pub use cache::Cache;

use super::tune::p;
use crate::board::kernel::Kernel;
use crate::board::{Board, Square, SquareSet, stable_discs};
use cache::{Slot, Slots, slot_index};

/// The fewest empty squares that the solver takes.
pub const MIN_EMPTIES: u32 = 4;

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

/// Returns the bound and the number of positions visited.
#[inline(always)]
pub fn solve<K: Kernel>(kernel: K, cache: &mut Cache, board: Board, alpha: i32) -> (i32, u64) {
    let mut odd = SquareSet::EMPTY;
    for quadrant in QUADRANTS {
        odd = odd | SquareSet(quadrant.0 * u64::from((board.empties() & quadrant).len() % 2));
    }
    let mut solver = Solver { kernel, slots: cache.slots(), nodes: 0 };
    let score = match board.empties().len() {
        4 => solver.four(board, alpha, odd),
        _ => solver.search(board, kernel.moves(board), alpha, odd),
    };
    (score, solver.nodes)
}

/// An upper bound of at most `alpha` discs, if the opponent's stable discs give one.
#[inline(always)]
pub fn stability_cutoff(board: Board, alpha: i32) -> Option<i32> {
    // Counting pays only if the opponent has discs to spare, as some are never stable.
    let needed = (65 - alpha) / 2;
    let spare = board.opponent.len() as i32 - needed;
    if spare * 4 < p(0, 2) * board.empties().len() as i32 + p(1, 0) {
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
}

impl<K: Kernel> Solver<'_, K> {
    #[inline(always)]
    fn search(&mut self, board: Board, moves: SquareSet, alpha: i32, odd: SquareSet) -> i32 {
        if board.empties().len() <= p(2, 6) as u32 {
            self.by_parity(board, moves, alpha, odd)
        } else {
            self.fastest_first(board, moves, alpha, odd)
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
                let (mut untried, mut best) = (moves, -64);
                let last_five = board.empties().len() == 5;
                while !untried.is_empty() {
                    let square =
                        preferred(preferred(untried, odd), SquareSet::CORNERS).take_first();
                    untried = untried ^ SquareSet::of(square);
                    let (child, odd) =
                        (self.kernel.play(board, square), odd ^ QUADRANT_OF[square.index()]);
                    let score = match last_five {
                        true => -self.four(child, -alpha - 1, odd),
                        false => -self.by_parity(child, self.kernel.moves(child), -alpha - 1, odd),
                    };
                    if score > alpha {
                        return score;
                    }
                    best = best.max(score);
                }
                best
            },
        )
    }

    /// With the cache, and the moves that leave the fewest replies first.
    #[inline(always)]
    fn fastest_first(&mut self, board: Board, moves: SquareSet, alpha: i32, odd: SquareSet) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves.is_empty() {
                    return self.after_pass(board, alpha, odd);
                }
                let index = slot_index(board);
                let mut slot = self.slots[index];
                let mut favourite = SquareSet::EMPTY;
                if slot.board != board {
                    slot = Slot { board, lower: -64, upper: 64, best: Square::A1 };
                } else if i32::from(slot.lower) > alpha {
                    return slot.lower.into();
                } else if i32::from(slot.upper) <= alpha {
                    return slot.upper.into();
                } else if slot.lower > -64 {
                    favourite = SquareSet::of(slot.best);
                }
                if let Some(ceiling) = stability_cutoff(board, alpha) {
                    return ceiling;
                }
                let (score, best) = self.sorted_moves(board, moves, favourite, alpha, odd);
                if score > alpha {
                    (slot.lower, slot.best) = (score as i8, best);
                } else {
                    slot.upper = score as i8;
                }
                self.slots[index] = slot;
                score
            },
        )
    }

    /// The best score and the last move tried.
    #[inline(always)]
    fn sorted_moves(
        &mut self,
        board: Board,
        moves: SquareSet,
        favourite: SquareSet,
        alpha: i32,
        odd: SquareSet,
    ) -> (i32, Square) {
        // A key is a cost, then the child's place in `children`, so the least key finds both.
        let mut children = [Child { board, moves }; 16];
        let mut keys = [u16::MAX; 16];
        let mut count = 0;
        for square in moves {
            let child = self.kernel.play(board, square);
            let replies = self.kernel.moves(child);
            self.kernel.prefetch(&self.slots[slot_index(child)]);
            let cost = if favourite.contains(square) {
                0
            } else {
                cost_of_move(square, child, replies, odd)
            };
            children[count % 16] = Child { board: child, moves: replies };
            keys[count % 16] = (cost << 4) as u16 | count as u16;
            count += 1;
        }
        let mut best = -64;
        for _ in 0..count {
            let place = usize::from(keys.iter().fold(u16::MAX, |least, &key| least.min(key)) % 16);
            keys[place] = u16::MAX;
            let child = children[place];
            let square = (board.empties() ^ child.board.empties()).take_first();
            let score = -self.search(
                child.board,
                child.moves,
                -alpha - 1,
                odd ^ QUADRANT_OF[square.index()],
            );
            if score > alpha {
                return (score, square);
            }
            best = best.max(score);
        }
        (best, Square::A1)
    }
}

/// Those of `squares` that are `wanted`, or all of them if none is.
#[inline(always)]
fn preferred(squares: SquareSet, wanted: SquareSet) -> SquareSet {
    if (squares & wanted).is_empty() { squares } else { squares & wanted }
}

/// Lower for a move that is likelier to refute quickly; between 1 and 4095.
#[inline(always)]
fn cost_of_move(square: Square, child: Board, replies: SquareSet, odd: SquareSet) -> i32 {
    let frontier = child.opponent.neighbours() & child.empties();
    100 + 16 * replies.len() as i32
        + p(3, 16) * (replies & SquareSet::CORNERS).len() as i32
        + p(4, 4) * frontier.len() as i32
        - p(5, 6) * i32::from(odd.contains(square))
        - p(6, 10) * i32::from(SquareSet::CORNERS.contains(square))
        + p(7, 4) * i32::from(SquareSet::X_SQUARES.contains(square))
        - p(8, 0) * i32::from((NEAR[square.index()] & child.empties()).is_empty())
}
use last_four::NEIGHBOURS as NEAR;
