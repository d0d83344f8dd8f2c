//! A small table of exact bounds for one thread, which stays in its processor's cache.

use crate::board::Board;

const INDEX_BITS: u32 = 14;

#[derive(Clone, Copy)]
pub struct Slot {
    pub board: Board,
    pub lower: i8,
    pub upper: i8,
}

impl Slot {
    pub const fn unknown(board: Board) -> Self {
        Self { board, lower: -64, upper: 64 }
    }
}

/// No search asks for a board without discs.
const UNUSED: Slot = Slot::unknown(Board::from_bits(0, 0));

/// A newer board always replaces an older one.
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
    pub(super) fn slots(&mut self) -> &mut Slots {
        if self.slots.is_empty() {
            self.slots.resize(1 << INDEX_BITS, UNUSED);
        }
        self.slots.first_chunk_mut().expect("it has just been filled")
    }
}

pub type Slots = [Slot; 1 << INDEX_BITS];

#[inline(always)]
pub fn slot_index(board: Board) -> usize {
    (board.hash_key() >> (64 - INDEX_BITS)) as usize
}
