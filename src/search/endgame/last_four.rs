//! The last four empty squares, tried directly, without generating moves.

use super::{Solver, SquareRef, Target, likeliest, preferred, stability_cutoff};
use crate::board::SquareSet;
use crate::board::kernel::{Kernel, LoadedBoard};

impl<K: Kernel> Solver<'_, K> {
    #[inline(always)]
    pub(super) fn four(&mut self, board: K::Loaded, empties: SquareSet, target: Target) -> bool {
        self.nodes += 1;
        if stability_cutoff(board, 4, target) {
            return false;
        }
        let (mut untried, mut moved) = (empties, false);
        while !untried.is_empty() {
            let square = likeliest(untried, empties);
            untried = untried ^ SquareSet::of(square);
            if let Some(child) = board.played_if_legal(K::Loaded::square_ref(square)) {
                if !self.three(child, empties ^ SquareSet::of(square), target.reply()) {
                    return true;
                }
                moved = true;
            }
        }
        !moved && self.after_pass(board.board(), target)
    }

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
                return !moved && self.after_pass(board.board(), target);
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
