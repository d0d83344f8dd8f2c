//! A small table of proven verdicts for one thread, which stays in its processor's cache.

use super::Target;
use crate::board::Board;

const INDEX_BITS: u32 = 13;

/// One question about a board, and where its answer belongs.
#[derive(Clone, Copy)]
pub struct Question {
    mover: u64,
    /// For a given mover, each opponent has a hash of its own. So the mover, the index and the
    /// rest of the hash identify a board, and leave room in a slot for the target and the verdict.
    hash: u64,
    target: Target,
}

impl Question {
    #[inline(always)]
    pub fn new(board: Board, target: Target) -> Self {
        let mixed = board.mover.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        let hash = (mixed ^ board.opponent.0).wrapping_mul(0x2545_f491_4f6c_dd1d);
        Self { mover: board.mover.0, hash, target }
    }

    #[inline(always)]
    fn index(self) -> usize {
        (self.hash >> (64 - INDEX_BITS)) as usize
    }

    #[inline(always)]
    fn answered(self, verdict: bool) -> Slot {
        let rest = self.hash << 8 | (self.target.0 as u64) << 1 | u64::from(verdict);
        Slot { mover: self.mover, rest }
    }
}

#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Slot {
    mover: u64,
    rest: u64,
}

/// No search asks for a full board.
const UNUSED: Slot = Slot { mover: u64::MAX, rest: 0 };

/// A newer verdict always replaces an older one.
#[derive(Default)]
pub struct Cache {
    /// Filled by the first search that needs it.
    slots: Vec<Slot>,
}

impl Cache {
    pub fn forget(&mut self) {
        self.slots.clear();
    }

    #[inline(always)]
    pub(super) fn verdicts(&mut self) -> Verdicts<'_> {
        if self.slots.is_empty() {
            self.slots.resize(1 << INDEX_BITS, UNUSED);
        }
        Verdicts(self.slots.first_chunk_mut().expect("it has just been filled"))
    }
}

/// A cache that is ready for use.
pub struct Verdicts<'a>(&'a mut [Slot; 1 << INDEX_BITS]);

impl Verdicts<'_> {
    #[inline(always)]
    pub fn slot(&self, question: Question) -> &Slot {
        &self.0[question.index()]
    }

    #[inline(always)]
    pub fn find(&self, question: Question) -> Option<bool> {
        let (slot, wanted) = (self.slot(question), question.answered(false));
        let difference = (slot.mover ^ wanted.mover) | (slot.rest ^ wanted.rest) >> 1;
        (difference == 0).then_some(slot.rest & 1 == 1)
    }

    #[inline(always)]
    pub fn store(&mut self, question: Question, verdict: bool) {
        self.0[question.index()] = question.answered(verdict);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn a_verdict_answers_only_its_own_board_and_target() {
        let (mut cache, mut rng) = (Cache::default(), fastrand::Rng::with_seed(1));
        let mut verdicts = cache.verdicts();
        for round in 0..20_000 {
            let (board, verdict) = (sample::scattered_board(&mut rng, 10), rng.bool());
            let target = Target(round % 66);
            assert_eq!(verdicts.find(Question::new(board, target)), None);
            verdicts.store(Question::new(board, target), verdict);
            assert_eq!(verdicts.find(Question::new(board, target)), Some(verdict));
            assert_eq!(verdicts.find(Question::new(board, Target(target.0 ^ 1))), None);
            // Boards that differ in a high bit alone differ only in the top of their hashes.
            for bit in 56..64 {
                let twin = Board::from_bits(board.mover.0, board.opponent.0 ^ 1 << bit);
                assert_eq!(verdicts.find(Question::new(twin, target)), None);
            }
        }
    }
}
