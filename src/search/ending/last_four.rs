//! The last four empty squares, tried directly, without generating moves.

use super::{Solver, Spot, Target, is_lost, likeliest, preferred};
use crate::board::SquareSet;
use crate::board::kernel::{HeldBoard, Kernel};

impl<K: Kernel> Solver<'_, K> {
    #[inline(always)]
    pub(super) fn four(&mut self, board: K::Held, empties: SquareSet, target: Target) -> bool {
        self.nodes += 1;
        if is_lost(board, 4, target) {
            return false;
        }
        let (mut untried, mut moved) = (empties, false);
        while !untried.is_empty() {
            let square = likeliest(untried, empties);
            untried = untried ^ SquareSet::of(square);
            if let Some(child) = board.played_if_legal(K::Held::spot(square)) {
                if !self.three(child, empties ^ SquareSet::of(square), target.reply()) {
                    return true;
                }
                moved = true;
            }
        }
        !moved && self.after_pass(board.board(), target)
    }

    #[inline(always)]
    pub(super) fn three(&mut self, board: K::Held, empties: SquareSet, target: Target) -> bool {
        self.nodes += 1;
        if is_lost(board, 3, target) {
            return false;
        }
        let first = preferred(empties, !empties.neighbours()).take_first();
        let mut others = empties ^ SquareSet::of(first);
        let first = K::Held::spot(first);
        let (mut spot, mut rest) =
            (first, [K::Held::spot(others.take_first()), K::Held::spot(others.take_first())]);
        let mut moved = false;
        loop {
            if let Some(child) = board.played_if_legal(spot) {
                if !self.two(child, rest, target.reply()) {
                    return true;
                }
                moved = true;
            }
            (spot, rest) = (rest[0], [rest[1], spot]);
            if spot == first {
                return !moved && self.after_pass(board.board(), target);
            }
        }
    }

    #[inline(always)]
    fn two(&mut self, board: K::Held, spots: [Spot<K>; 2], target: Target) -> bool {
        if let Some(verdict) = self.either_move(board, spots, target) {
            return verdict;
        }
        match self.either_move(board.passed(), spots, target.reply()) {
            Some(verdict) => !verdict,
            None => target.is_met_by(board.board()),
        }
    }

    /// `None` if the mover can play neither of the last two squares.
    #[inline(always)]
    fn either_move(
        &mut self,
        board: K::Held,
        [first, second]: [Spot<K>; 2],
        target: Target,
    ) -> Option<bool> {
        self.nodes += 1;
        let mut verdict = None;
        if let Some(child) = board.played_if_legal(first) {
            if !self.one(child, second, target.reply()) {
                return Some(true);
            }
            verdict = Some(false);
        }
        match board.played_if_legal(second) {
            Some(child) => Some(!self.one(child, first, target.reply())),
            None => verdict,
        }
    }

    #[inline(always)]
    fn one(&mut self, board: K::Held, spot: Spot<K>, Target(needed): Target) -> bool {
        self.nodes += 1;
        let discs = board.board().mover.len() as i32;
        let gained = board.last_flip_count(spot);
        if discs + 1 + gained < needed {
            return false;
        }
        if gained > 0 {
            return true;
        }
        match board.passed().last_flip_count(spot) {
            // The empty square goes to the winner.
            0 => discs + i32::from(discs >= 32) >= needed,
            lost => discs - lost >= needed,
        }
    }
}
