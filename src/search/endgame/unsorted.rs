//! The last six empty squares, where even sorting the moves would cost more than it saves. Each
//! count has its own code, so that the processor predicts its branches apart.

use super::{Solver, Target, stability_cutoff};
use crate::board::kernel::{Kernel, LoadedBoard};
use crate::board::{Square, SquareSet};

/// The ring inside the edges, and the middle of each edge. Moves there make for long proofs.
const AWKWARD: SquareSet = SquareSet(0x187e_42c3_c342_7e18);

type SquareRef<K> = <<K as Kernel>::Loaded as LoadedBoard>::SquareRef;

impl<K: Kernel> Solver<'_, K> {
    #[inline(always)]
    pub(super) fn six(&mut self, board: K::Loaded, moves: SquareSet, target: Target) -> bool {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.likeliest_first(
                    (board, moves, 6),
                    target,
                    #[inline(always)]
                    |solver, child, _| solver.five(child, child.moves(), target.reply()),
                )
            },
        )
    }

    #[inline(always)]
    pub(super) fn five(&mut self, board: K::Loaded, moves: SquareSet, target: Target) -> bool {
        self.likeliest_first(
            (board, moves, 5),
            target,
            #[inline(always)]
            |solver, child, _| solver.four(child, child.moves(), target.reply()),
        )
    }

    #[inline(always)]
    pub(super) fn four(&mut self, board: K::Loaded, moves: SquareSet, target: Target) -> bool {
        self.likeliest_first(
            (board, moves, 4),
            target,
            #[inline(always)]
            |solver, child, empties| solver.three(child, empties, target.reply()),
        )
    }

    /// `reply_reaches` searches a child, given its empty squares. If the likeliest move fails, the
    /// others nearly always do too, so they go in any order.
    #[inline(always)]
    fn likeliest_first(
        &mut self,
        (board, moves, count): (K::Loaded, SquareSet, u32),
        target: Target,
        reply_reaches: impl Fn(&mut Self, K::Loaded, SquareSet) -> bool,
    ) -> bool {
        self.nodes += 1;
        if stability_cutoff(board, count, target) {
            return false;
        }
        if moves.is_empty() {
            return self.after_pass(board, target);
        }
        let empties = board.board().empties();
        let mut square = likeliest(moves, empties);
        let mut untried = moves ^ SquareSet::of(square);
        loop {
            let child = board.played(K::Loaded::square_ref(square));
            if !reply_reaches(self, child, empties ^ SquareSet::of(square)) {
                return true;
            }
            if untried.is_empty() {
                return false;
            }
            square = untried.take_first();
        }
    }

    /// From here on, each square is tried directly, without generating moves.
    #[inline(always)]
    pub(super) fn three(&mut self, board: K::Loaded, empties: SquareSet, target: Target) -> bool {
        self.nodes += 1;
        if stability_cutoff(board, 3, target) {
            return false;
        }
        let first = preferred(empties, !empties.neighbours()).take_first();
        let mut others = empties ^ SquareSet::of(first);
        let first = K::Loaded::square_ref(first);
        let (mut square_ref, mut rest) = (
            first,
            [
                K::Loaded::square_ref(others.take_first()),
                K::Loaded::square_ref(others.take_first()),
            ],
        );
        let mut moved = false;
        loop {
            if let Some(child) = board.played_if_legal(square_ref) {
                if !self.two(child, rest, target.reply()) {
                    return true;
                }
                moved = true;
            }
            (square_ref, rest) = (rest[0], [rest[1], square_ref]);
            if square_ref == first {
                return !moved && self.after_pass(board, target);
            }
        }
    }

    #[inline(always)]
    fn two(&mut self, board: K::Loaded, square_refs: [SquareRef<K>; 2], target: Target) -> bool {
        if let Some(reached) = self.either_move(board, square_refs, target) {
            return reached;
        }
        match self.either_move(board.passed(), square_refs, target.reply()) {
            Some(reached) => !reached,
            None => target.is_met_by(board.board()),
        }
    }

    /// `None` if the mover can play neither of the last two squares.
    #[inline(always)]
    fn either_move(
        &mut self,
        board: K::Loaded,
        [first, second]: [SquareRef<K>; 2],
        target: Target,
    ) -> Option<bool> {
        self.nodes += 1;
        let mut reached = None;
        if let Some(child) = board.played_if_legal(first) {
            if !self.one(child, second, target.reply()) {
                return Some(true);
            }
            reached = Some(false);
        }
        match board.played_if_legal(second) {
            Some(child) => Some(!self.one(child, first, target.reply())),
            None => reached,
        }
    }

    #[inline(always)]
    fn one(&mut self, board: K::Loaded, square_ref: SquareRef<K>, Target(needed): Target) -> bool {
        self.nodes += 1;
        let discs = board.board().mover.len() as i32;
        let gained = board.last_flip_count(square_ref);
        if discs + 1 + gained < needed {
            return false;
        }
        if gained > 0 {
            return true;
        }
        match board.passed().last_flip_count(square_ref) {
            // The empty square goes to the winner.
            0 => discs + i32::from(discs >= 32) >= needed,
            lost => discs - lost >= needed,
        }
    }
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
