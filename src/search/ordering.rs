//! Which move to try first.

use arrayvec::ArrayVec;

use super::null_window::{TABLE_DEPTH, TABLE_EMPTIES};
use super::table::INFINITY;
use super::worker::Worker;
use crate::board::kernel::{Kernel, NEIGHBOURS};
use crate::board::{Board, Square, SquareSet};
use crate::eval::Score;
use crate::eval::learned::Node;

/// A move is searched for ordering only if it evaluates within this distance below `alpha`, and
/// then with a window that reaches this far below and above.
const GLANCE_REACH: i32 = 12 * Score::DISC;
const GLANCE_WINDOW: (i32, i32) = (10 * Score::DISC, 16 * Score::DISC);
/// The moves that such a search follows at each node.
const GLANCE_BREADTH: usize = 4;
/// A move that passes `alpha` by this much surely refutes, and more is of little use.
const SAFE_LEAD: i32 = 4 * Score::DISC;
/// When solving, what each empty square beside a move adds to its cost.
const OPENING_COST: i32 = 15;

/// Roughly 100 ln(2 + replies): the logarithm of a proof's size.
const MOBILITY_COST: [i32; 24] = [
    69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271, 277, 283, 289, 294, 300,
    304, 309, 314, 318, 322,
];

/// A legal move. The lower its cost, the sooner it is tried.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub flips: SquareSet,
    pub cost: i32,
    /// Of the position after it, for the other side, once it has been ordered.
    pub evaluation: Option<i32>,
    pub square: Square,
}

/// A set-up board can have more moves than any game reaches.
pub type Candidates = ArrayVec<Candidate, 62>;

impl Candidate {
    #[inline(always)]
    pub fn new<K: Kernel>(kernel: K, board: Board, square: Square) -> Self {
        Self { flips: kernel.flips(board, square), cost: 0, evaluation: None, square }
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

impl<K: Kernel> Worker<'_, K> {
    /// Adds the moves to `candidates`, and starts fetching the table entries that a search of
    /// `depth` plies will want.
    #[inline(always)]
    pub(super) fn list(
        &self,
        board: Board,
        moves: SquareSet,
        depth: u32,
        candidates: &mut Candidates,
    ) {
        let wanted =
            depth > if depth == board.empties().len() { TABLE_EMPTIES } else { TABLE_DEPTH };
        for square in moves {
            let candidate = Candidate::new(self.kernel, board, square);
            if wanted {
                self.kernel
                    .prefetch(self.team.table.bucket(board.with_flips(square, candidate.flips)));
            }
            candidates.push(candidate);
        }
    }

    /// Sorts the moves of a node that is to be searched `depth` plies against `alpha`.
    #[inline(always)]
    pub(super) fn order(
        &mut self,
        node: &Node,
        candidates: &mut [Candidate],
        alpha: i32,
        depth: u32,
        lookahead: u32,
    ) {
        if candidates.len() < 2 {
            return;
        }
        let solving = depth == node.board.empties().len();
        for candidate in candidates.iter_mut() {
            let child = candidate.child_of(node);
            let replies = self.kernel.moves(child.board);
            self.nodes += 1;
            let mut score = -*candidate.evaluation.insert(self.evaluate(&child, replies));
            if lookahead > 0 && score > alpha - GLANCE_REACH {
                let lowest = (alpha - GLANCE_WINDOW.0).max(-INFINITY);
                let highest = (alpha + GLANCE_WINDOW.1).min(INFINITY);
                score = (score - 3 * self.glance(&child, -highest, -lowest, lookahead)) / 4;
            }
            candidate.cost = match solving {
                true => {
                    let opened = NEIGHBOURS[candidate.square.index()] & child.board.empties();
                    cost_of_proof(score - alpha, replies, depth)
                        + OPENING_COST * opened.len() as i32
                }
                false => mobility_cost(replies) - score,
            };
        }
        sort(candidates);
    }

    /// A narrow alpha-beta search of a few plies, for ordering.
    #[inline(always)]
    fn glance(&mut self, node: &Node, mut alpha: i32, beta: i32, depth: u32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let moves = self.kernel.moves(node.board);
                if depth <= 1 {
                    return self.best_evaluation(node, moves, beta).score;
                }
                self.nodes += 1;
                if moves.is_empty() {
                    return self.evaluate(node, moves);
                }
                let mut candidates = Candidates::new();
                for square in moves {
                    candidates.push(Candidate::new(self.kernel, node.board, square));
                }
                self.order(node, &mut candidates, alpha, depth, 0);
                let mut best = -INFINITY;
                for candidate in candidates.iter().take(GLANCE_BREADTH) {
                    let child = candidate.child_of(node);
                    best = best.max(-self.glance(&child, -beta, -alpha, depth - 1));
                    alpha = alpha.max(best);
                    if best >= beta {
                        break;
                    }
                }
                best
            },
        )
    }
}

/// A reply in a corner counts twice.
#[inline(always)]
fn mobility_cost(replies: SquareSet) -> i32 {
    let count = replies.len() + (replies & SquareSet::CORNERS).len();
    MOBILITY_COST[(count as usize).min(MOBILITY_COST.len() - 1)]
}

/// Of the moves that refute, the one with the fewest replies has the smallest proof. `lead` is
/// how far above `alpha` the move seems to be, and it counts for more as the empty squares grow.
#[inline(always)]
fn cost_of_proof(lead: i32, replies: SquareSet, empties: u32) -> i32 {
    let mobility_tenths = (197 - 6 * empties as i32).max(60);
    mobility_tenths * mobility_cost(replies) / 10 - lead + (lead - SAFE_LEAD).max(0) * 3 / 4
}

/// The plies to search under each move in order to sort them.
#[inline(always)]
pub fn lookahead(empties: u32, depth: u32) -> u32 {
    match depth == empties {
        true => empties.saturating_sub(16) / 3,
        false => u32::from(depth >= 13) + u32::from(depth >= 17),
    }
}
