//! Which move to try first.

use arrayvec::ArrayVec;

use super::Selectivity;
use super::table::INFINITY;
use super::tune::p;
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::board::{Board, Square, SquareSet};
use crate::eval::learned::Node;

/// A legal move. The lower its cost, the sooner it is tried.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub flips: SquareSet,
    pub cost: i32,
    pub square: Square,
}

/// A set-up board can have more moves than any game reaches.
pub type Candidates = ArrayVec<Candidate, 62>;

impl Candidate {
    #[inline(always)]
    pub fn new<K: Kernel>(kernel: K, board: Board, square: Square) -> Self {
        Self { flips: kernel.flips(board, square), cost: 0, square }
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
    /// Adds the moves to `candidates`, and starts fetching their table entries.
    #[inline(always)]
    pub(super) fn list(&self, board: Board, moves: SquareSet, candidates: &mut Candidates) {
        for square in moves {
            let candidate = Candidate::new(self.kernel, board, square);
            self.kernel.prefetch(self.team.table.bucket(board.with_flips(square, candidate.flips)));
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
    ) -> Searched<()> {
        if candidates.len() < 2 {
            return Ok(());
        }
        let solving = depth == node.board.empties().len();
        let selectivity = std::mem::replace(&mut self.selectivity, Selectivity::BOLDEST);
        let mut outcome = Ok(());
        for candidate in candidates.iter_mut() {
            let child = candidate.child_of(node);
            let replies = self.kernel.moves(child.board);
            self.nodes += 1;
            let mut score = -self.evaluate(&child, replies);
            if lookahead > 0 && score > alpha - p(20, 1200) {
                match self.glance(
                    &child,
                    -(alpha + p(21, 1600)).min(INFINITY),
                    -(alpha - p(22, 1000)).max(-INFINITY),
                    lookahead,
                ) {
                    Ok(deeper) => score = (-deeper * p(23, 12) + score * (16 - p(23, 12))) / 16,
                    Err(aborted) => {
                        outcome = Err(aborted);
                        break;
                    }
                }
            }
            // Of the moves that refute, the one with the fewest replies has the smallest proof.
            let mobility =
                (replies.len() + (replies & SquareSet::CORNERS).len() * p(24, 1) as u32) as usize;
            candidate.cost = if solving {
                let surplus = (score - alpha - p(25, 400)).max(0);
                (p(26, 40) + p(27, 0) * (depth as i32 - 12)) * MOBILITY_COST[mobility.min(23)] / 10
                    - score
                    + surplus * p(28, 8) / 16
            } else {
                p(29, 10) * MOBILITY_COST[mobility.min(23)] / 10 - score
            };
        }
        self.selectivity = selectivity;
        sort(candidates);
        outcome
    }

    /// A plain alpha-beta search of a few plies, for ordering.
    #[inline(always)]
    fn glance(&mut self, node: &Node, mut alpha: i32, beta: i32, depth: u32) -> Searched<i32> {
        self.kernel.enter(
            #[inline(always)]
            move || {
                if depth <= 1 {
                    return Ok(self.frontier(node, beta));
                }
                self.nodes += 1;
                let moves = self.kernel.moves(node.board);
                if moves.is_empty() {
                    return Ok(self.evaluate(node, moves));
                }
                let mut candidates = Candidates::new();
                for square in moves {
                    candidates.push(Candidate::new(self.kernel, node.board, square));
                }
                self.order(node, &mut candidates, alpha, depth, 0)?;
                let mut best = -INFINITY;
                for candidate in candidates.iter().take(p(30, 4) as usize) {
                    best = best.max(-self.glance(
                        &candidate.child_of(node),
                        -beta,
                        -alpha,
                        depth - 1,
                    )?);
                    alpha = alpha.max(best);
                    if best >= beta {
                        break;
                    }
                }
                Ok(best)
            },
        )
    }
}

/// Roughly 100 ln(2 + replies): the logarithm of the proof's size.
const MOBILITY_COST: [i32; 24] = [
    69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271, 277, 283, 289, 294, 300,
    304, 309, 314, 318, 322,
];

/// The plies to search under each move in order to sort them.
#[inline(always)]
pub fn lookahead(empties: u32, depth: u32) -> u32 {
    if depth == empties {
        (depth as i32 - p(31, 17) + p(32, 3)).max(0) as u32 / p(32, 3) as u32
    } else {
        u32::from(depth >= p(33, 9) as u32) + u32::from(depth >= p(34, 13) as u32)
    }
}
