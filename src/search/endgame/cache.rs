//! A small table of proven results for one thread, which stays in its processor's cache.

use super::{EMPTIES, Target};
use crate::board::{Board, SquareSet};

/// 256 kB.
const INDEX_BITS: u32 = 14;

/// A board and a target, hashed.
#[derive(Clone, Copy)]
pub struct Key {
    mover: u64,
    /// No two boards with the same mover's discs share a hash. So those discs, a slot's index and
    /// the rest of the hash identify a board, and leave room for the target and the result.
    hash: u64,
    target: Target,
}

impl Key {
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
    fn slot_for(self, reached: bool) -> Slot {
        let rest = self.hash << 8 | (self.target.0 as u64) << 1 | u64::from(reached);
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

/// By the count of empty squares.
type Killers = [SquareSet; *EMPTIES.end() as usize + 1];

/// A newer result always replaces an older one.
#[derive(Default)]
pub struct Cache {
    /// Filled by the first search that needs it.
    slots: Vec<Slot>,
    killers: Killers,
}

impl Cache {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.killers = Killers::default();
    }

    #[inline(always)]
    pub(super) fn ready(&mut self) -> ReadyCache<'_> {
        if self.slots.is_empty() {
            self.slots.resize(1 << INDEX_BITS, UNUSED);
        }
        let slots = self.slots.first_chunk_mut().expect("it has just been filled");
        ReadyCache { slots, killers: &mut self.killers }
    }
}

/// A cache that is ready for use.
pub struct ReadyCache<'a> {
    slots: &'a mut [Slot; 1 << INDEX_BITS],
    killers: &'a mut Killers,
}

impl ReadyCache<'_> {
    /// The last move that made enough discs stable on a board with as many empty squares, if any.
    #[inline(always)]
    pub fn killer(&mut self, board: Board) -> &mut SquareSet {
        &mut self.killers[board.empties().len() as usize]
    }

    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<bool> {
        let (slot, wanted) = (self.slots[key.index()], key.slot_for(false));
        let difference = (slot.mover ^ wanted.mover) | (slot.rest ^ wanted.rest) >> 1;
        (difference == 0).then_some(slot.rest & 1 == 1)
    }

    #[inline(always)]
    pub fn store(&mut self, key: Key, reached: bool) {
        self.slots[key.index()] = key.slot_for(reached);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn a_result_is_found_only_for_its_own_board_and_target() {
        let (mut unfilled, mut rng) = (Cache::default(), fastrand::Rng::with_seed(1));
        let mut cache = unfilled.ready();
        for round in 0..20_000 {
            let (board, reached) = (sample::scattered_board(&mut rng, 10), rng.bool());
            let target = Target(round % 66);
            assert_eq!(cache.find(Key::new(board, target)), None);
            cache.store(Key::new(board, target), reached);
            assert_eq!(cache.find(Key::new(board, target)), Some(reached));
            assert_eq!(cache.find(Key::new(board, Target(target.0 ^ 1))), None);
            // Boards that differ in a high bit alone differ only in the top of their hashes.
            for bit in 56..64 {
                let twin = Board::from_bits(board.mover.0, board.opponent.0 ^ 1 << bit);
                assert_eq!(cache.find(Key::new(twin, target)), None);
            }
        }
    }
}
