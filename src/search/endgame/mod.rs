//! The exact search of the last dozen empty squares, where ordering must cost almost nothing.
//!
//! It answers one question: whether the mover can reach a [`Target`]. A fail-soft
//! score would save the search above it no work.

mod cache;
mod last_four;

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

pub use cache::Cache;

use crate::board::kernel::{Kernel, LoadedBoard};
use crate::board::{Board, Square, SquareSet};
use crate::eval::Score;
use cache::{Key, ReadyCache};

/// The counts of empty squares that this solver takes. Above them, ordering by evaluation pays.
pub const EMPTIES: RangeInclusive<u32> = 3..=12;
/// With fewer empty squares, neither sorting nor the cache pays.
const SORTED_EMPTIES: u32 = 7;

/// The ring inside the edges, and the middle of each edge. Moves there make for long proofs.
const AWKWARD: SquareSet = SquareSet(0x187e_42c3_c342_7e18);

/// A side that needs no more than this many discs in order to stop its opponent is always checked
/// for stable ones.
const FEW_DISCS: i32 = 6;

/// In tenths of a reply: least for a corner and most for an X-square.
static SQUARE_COSTS: [u8; 64] = {
    let mut costs = [0; 64];
    let mut index = 0;
    while index < 64 {
        let (corner, x_square) =
            (SquareSet::CORNERS.0 >> index & 1, SquareSet::X_SQUARES.0 >> index & 1);
        costs[index] = (5 - 5 * corner + 3 * x_square) as u8;
        index += 1;
    }
    costs
};

/// The discs with which the mover must end the game, from 0 to 65. Empty squares go to the winner.
#[derive(Clone, Copy)]
pub struct Target(i32);

impl Target {
    /// The least that scores more than `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Self {
        Self(((alpha.0.div_euclid(Score::DISC) + 66) >> 1).clamp(0, 65))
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
    fn is_met_by(self, finished: Board) -> bool {
        Score::from_discs(finished.final_score()) >= self.bound(true)
    }
}

/// Returns whether the mover can reach `target`, and the number of positions visited.
#[inline(always)]
pub fn solve<K: Kernel>(kernel: K, cache: &mut Cache, board: Board, target: Target) -> (bool, u64) {
    let mut solver = Solver { kernel, cache: cache.ready(), nodes: 0 };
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
    cache: ReadyCache<'a>,
    nodes: u64,
}

type SquareRef<K> = <<K as Kernel>::Loaded as LoadedBoard>::SquareRef;

impl<K: Kernel> Solver<'_, K> {
    #[inline(always)]
    fn search(&mut self, board: Board, moves: SquareSet, target: Target) -> bool {
        let empties = board.empties();
        match empties.len() {
            SORTED_EMPTIES.. => self.sorted(board, moves, target),
            5.. => self.unsorted(self.kernel.load(board), moves, target),
            4 => self.four(self.kernel.load(board), empties, target),
            _ => self.three(self.kernel.load(board), empties, target),
        }
    }

    #[inline(always)]
    fn after_pass(&mut self, board: Board, target: Target) -> bool {
        self.kernel.enter(
            #[inline(always)]
            move || match self.kernel.moves(board.passed()) {
                SquareSet::EMPTY => target.is_met_by(board),
                replies => !self.search(board.passed(), replies, target.reply()),
            },
        )
    }

    /// Five or six empty squares.
    #[inline(always)]
    fn unsorted(&mut self, board: K::Loaded, moves: SquareSet, target: Target) -> bool {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let empties = board.board().empties();
                if stability_cutoff(board, empties.len(), target) {
                    return false;
                }
                if moves.is_empty() {
                    return self.after_pass(board.board(), target);
                }
                let mut untried = moves;
                while !untried.is_empty() {
                    let square = likeliest(untried, empties);
                    untried = untried ^ SquareSet::of(square);
                    let child = board.played(K::Loaded::square_ref(square));
                    let reply_reached = match empties.len() {
                        5 => self.four(child, empties ^ SquareSet::of(square), target.reply()),
                        _ => self.unsorted(child, child.moves(), target.reply()),
                    };
                    if !reply_reached {
                        return true;
                    }
                }
                false
            },
        )
    }

    #[inline(always)]
    fn sorted(&mut self, board: Board, moves: SquareSet, target: Target) -> bool {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if stability_cutoff(self.kernel.load(board), board.empties().len(), target) {
                    return false;
                }
                if moves.is_empty() {
                    return self.after_pass(board, target);
                }
                let key = Key::new(board, target);
                if let Some(reached) = self.cache.find(key) {
                    return reached;
                }
                let reached = self.fastest_first(board, moves, target);
                self.cache.store(key, reached);
                reached
            },
        )
    }

    /// Tries first the moves that leave the fewest replies, as in Gunnar Andersson's Zebra.
    #[inline(always)]
    fn fastest_first(&mut self, board: Board, moves: SquareSet, target: Target) -> bool {
        let (loaded, empties) = (self.kernel.load(board), board.empties());
        // Making the moves in a loop of their own lets the processor overlap more of them.
        let mut children = ArrayVec::<K::Loaded, 16>::new();
        for square in moves {
            children.push(loaded.played(K::Loaded::square_ref(square)));
        }
        // A key is a move's cost, then its place in the list.
        // Any filler will do for the replies, but WebAssembly is slow to write zeros.
        let (mut replies, mut keys) = ([moves; 16], [u16::MAX; 16]);
        let (mut unjudged, mut key) = (moves, u16::MAX);
        let children_are_sorted = empties.len() > SORTED_EMPTIES;
        for (place, child) in children.iter().enumerate() {
            let place = place % 16;
            if children_are_sorted {
                self.kernel.prefetch(self.cache.slot(Key::new(child.board(), target)));
            }
            replies[place] = child.moves();
            keys[place] = cost_of_move(unjudged.take_first(), child.board(), replies[place]) << 4
                | place as u16;
            key = key.min(keys[place]);
        }
        for _ in 0..children.len() {
            let place = usize::from(key % 16);
            let reply_reached = match children_are_sorted {
                true => self.sorted(children[place].board(), replies[place], target.reply()),
                false => self.unsorted(children[place], replies[place], target.reply()),
            };
            if !reply_reached {
                return true;
            }
            key = next_above(self.kernel, key, &keys);
        }
        false
    }
}

/// The least of the `keys` above `last`. Those up to it wrap around to be the greatest.
#[inline(always)]
fn next_above(kernel: impl Kernel, last: u16, keys: &[u16; 16]) -> u16 {
    let floor = last + 1;
    floor.wrapping_add(kernel.least_excess(keys, floor))
}

/// Those of `squares` that are `wanted`, or all of them if none is.
#[inline(always)]
fn preferred(squares: SquareSet, wanted: SquareSet) -> SquareSet {
    if (squares & wanted).is_empty() { squares } else { squares & wanted }
}

/// The one of `squares` to try next, judged without making a move. A square without an empty
/// neighbour goes first, as the opponent cannot answer beside it. This stands in for parity.
#[inline(always)]
fn likeliest(squares: SquareSet, empties: SquareSet) -> Square {
    let lone = preferred(squares, !empties.neighbours());
    preferred(preferred(lone, SquareSet::CORNERS), !AWKWARD).take_first()
}

/// Lower for a move that is likelier to cut off quickly. A reply counts more in a corner, or on a
/// square without an empty neighbour, and each of the mover's frontier discs counts a little.
#[inline(always)]
fn cost_of_move(square: Square, child: Board, replies: SquareSet) -> u16 {
    let beside_empty = child.empties().neighbours();
    let tenths = 10 * replies.len()
        + 8 * (replies & SquareSet::CORNERS).len()
        + 4 * (replies & !beside_empty).len()
        + (child.opponent & beside_empty).len();
    tenths as u16 + u16::from(SQUARE_COSTS[square.index()])
}
