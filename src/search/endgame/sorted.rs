//! The nodes with enough empty squares to repay sorting their moves, and the cache.

use super::cache::Key;
use super::{SORTED_EMPTIES, Solver, Target, stability_cutoff};
use crate::board::kernel::{Children, Kernel, LoadedBoard, MOST_CHILDREN};
use crate::board::{Board, SquareSet};
use crate::eval::proof_cost::{Claim, SMALL_TARGET, UNIT, secured};

/// From this many empty squares on, a node looks for a move that the cache proves.
const LOOK_UP_EMPTIES: u32 = 9;
/// From this many, the model of a proof's cost decides among the moves that leave few replies.
const MODEL_EMPTIES: u32 = 11;
/// Those moves cost at most this much more than the best one, in tenths of a reply.
const RIVAL_MARGIN: u16 = 24;
/// What each stable disc that a small target still lacks adds to a move's cost.
const LACKING_COST: u16 = 5;

/// For each move, its cost times [`MOST_CHILDREN`], plus its place in the list.
type Keys = [u16; MOST_CHILDREN];

#[inline(always)]
fn key(cost: u16, place: usize) -> u16 {
    cost * MOST_CHILDREN as u16 + place as u16
}

impl<K: Kernel> Solver<'_, K> {
    #[inline(always)]
    pub(super) fn sorted(&mut self, board: Board, moves: SquareSet, target: Target) -> bool {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if stability_cutoff(self.kernel.load(board), board.empties().len(), target) {
                    return false;
                }
                if moves.is_empty() {
                    return self.after_pass(self.kernel.load(board), target);
                }
                if target.0 <= SMALL_TARGET && self.killer_secures(board, moves, target) {
                    return true;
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
        let (kernel, empties, count) = (self.kernel, board.empties(), moves.len() as usize);
        let (mut children, mut keys) = (Children::filled_with(moves), [u16::MAX; MOST_CHILDREN]);
        kernel.list_children(
            (board, moves),
            &mut children,
            #[inline(always)]
            |place, child, replies| {
                let cost = cost_of_move(empties ^ child.empties(), child, replies);
                // A copy beyond the moves gets the greatest key, without a branch.
                keys[place] = key(cost, place) | u16::from(place >= count).wrapping_neg();
            },
        );
        let mut stable = [0; MOST_CHILDREN];
        if target.0 <= SMALL_TARGET {
            for place in 0..count.min(MOST_CHILDREN) {
                let child = children.board(place);
                stable[place] = secured(kernel, child, target.0);
                let lacking = target.0 - i32::from(stable[place]);
                if lacking <= 0 {
                    *self.cache.killer(board) = empties ^ child.empties();
                    return true;
                }
                keys[place] += key(LACKING_COST * lacking as u16, 0);
            }
        }
        if empties.len() >= LOOK_UP_EMPTIES && self.any_is_proven(&children, count, target) {
            return true;
        }
        if empties.len() >= MODEL_EMPTIES {
            self.ask_model(board, target, (&children, &stable), &mut keys);
        }
        let mut next = kernel.least_excess(&keys, 0);
        for _ in 0..count {
            let (child, replies) = (children.board(next.into()), children.replies(next.into()));
            // Keys up to this one wrap around to be the greatest.
            next = (next + 1).wrapping_add(kernel.least_excess(&keys, next + 1));
            let reply_reached = if empties.len() > SORTED_EMPTIES {
                self.sorted(child, replies, target.reply())
            } else {
                self.six(kernel.load(child), replies, target.reply())
            };
            if !reply_reached {
                return true;
            }
        }
        false
    }

    /// Whether the move that last made enough discs stable does so here too.
    #[inline(always)]
    fn killer_secures(&mut self, board: Board, moves: SquareSet, Target(needed): Target) -> bool {
        let Some(killer) = (moves & *self.cache.killer(board)).into_iter().next() else {
            return false;
        };
        let child = self.kernel.load(board).played(K::Loaded::square_ref(killer));
        child.passed().stable_discs().len() as i32 >= needed
    }

    /// The enhanced transposition cutoff.
    #[inline(always)]
    fn any_is_proven(&self, children: &Children, count: usize, target: Target) -> bool {
        for place in 0..count {
            if self.cache.find(Key::new(children.board(place), target.reply())) == Some(false) {
                return true;
            }
        }
        false
    }

    /// Puts the best few moves in the model's order, before the others.
    #[inline(always)]
    fn ask_model(
        &self,
        board: Board,
        target: Target,
        (children, stable): (&Children, &[u8; MOST_CHILDREN]),
        keys: &mut Keys,
    ) {
        /// This sets a key behind all of the model's.
        const LATER: u16 = 1 << 15;
        let limit = self.kernel.least_excess(keys, 0) + key(RIVAL_MARGIN, 0);
        let mut rivals = 0;
        for (place, key) in keys.iter_mut().enumerate() {
            rivals |= u16::from(*key <= limit) << place;
            *key |= LATER;
        }
        if rivals.count_ones() < 2 {
            return;
        }
        let claim = Claim::new(board, target.0);
        while rivals != 0 {
            let place = rivals.trailing_zeros() as usize;
            let features =
                claim.features(children.board(place), children.replies(place), stable[place], None);
            let cost = self.costs.outlook(self.kernel, &features).cost().clamp(-6 * UNIT, 9 * UNIT);
            keys[place] = key((cost + 6 * UNIT) as u16, place);
            rivals &= rivals - 1;
        }
    }
}

/// In tenths of a reply; lower for a move that is likelier to cut off quickly. A reply counts more
/// in a corner, or on a square without an empty neighbour, and each of the mover's frontier discs
/// counts a little.
#[inline(always)]
fn cost_of_move(placed: SquareSet, child: Board, replies: SquareSet) -> u16 {
    let beside_empty = child.empties().neighbours();
    let count = |squares: SquareSet| u64::from(squares.len());
    let tenths = 10 * count(replies)
        + 8 * count(replies & SquareSet::CORNERS)
        + 4 * count(replies & !beside_empty)
        + count(child.opponent & beside_empty)
        + 5 * count(placed & !SquareSet::CORNERS)
        + 3 * count(placed & SquareSet::X_SQUARES);
    tenths as u16
}
