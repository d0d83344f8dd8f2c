//! The transposition table that all threads share.
//!
//! An entry holds its whole board, so two positions cannot be confused. A sequence lock guards
//! it: a reader that meets a writer sees a miss, and a writer that meets another gives up.
#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use super::Selectivity;
use super::window::{NodeResult, Window};
use crate::board::kernel::{HugeSlice, wide_product};
use crate::board::{Board, Square};
use crate::eval::Score;

/// How thoroughly a position was searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Draft {
    pub depth: u32,
    pub selectivity: Selectivity,
}

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub draft: Draft,
    pub lower: Score,
    pub upper: Score,
    pub best: Option<Square>,
}

impl Entry {
    /// From a fail-soft search with this window.
    #[inline(always)]
    pub fn new(draft: Draft, Window { alpha, beta }: Window, result: NodeResult) -> Self {
        let NodeResult { score, best, .. } = result;
        Self {
            draft,
            lower: if score > alpha { score } else { -Score::INFINITY },
            upper: if score < beta { score } else { Score::INFINITY },
            best: (score > alpha).then_some(best),
        }
    }

    /// A bound that makes a search of this draft and window needless.
    #[inline(always)]
    pub fn cutoff(&self, draft: Draft, Window { alpha, beta }: Window) -> Option<Score> {
        if self.draft.depth < draft.depth || self.draft.selectivity < draft.selectivity {
            None
        } else if self.lower >= beta {
            Some(self.lower)
        } else {
            (self.upper <= alpha).then_some(self.upper)
        }
    }

    /// What to keep when this entry follows an older one on the same position.
    #[inline(always)]
    fn merged(self, old: Self) -> Self {
        let best = self.best.or(old.best);
        let (lower, upper) = (self.lower.max(old.lower), self.upper.min(old.upper));
        if self.draft < old.draft {
            Self { best: old.best.or(best), ..old }
        } else if self.draft == old.draft && lower <= upper {
            Self { lower, upper, best, ..self }
        } else {
            Self { best, ..self }
        }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.lower.0 as u16)
            | u64::from(self.upper.0 as u16) << 16
            | (self.best.map_or(64, Square::index) as u64) << 32
            | u64::from(self.draft.selectivity.0) << 40
            | u64::from(self.draft.depth) << 48
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        Self {
            lower: Score((bits as i16).into()),
            upper: Score(((bits >> 16) as i16).into()),
            best: Square::new(usize::from((bits >> 32) as u8)),
            draft: Draft {
                selectivity: Selectivity((bits >> 40) as u8),
                depth: (bits >> 48) as u32,
            },
        }
    }
}

#[repr(C)]
struct Slot {
    /// Odd while a thread is writing.
    sequence: AtomicU32,
    /// The search that wrote it; 0 if none has.
    generation: AtomicU32,
    mover: AtomicU64,
    opponent: AtomicU64,
    entry: AtomicU64,
}

/// Two entries in one cache line.
#[repr(C, align(64))]
pub struct Bucket([Slot; 2]);

/// Owns the memory. Searches work through a [`TableView`].
pub struct Table {
    memory: HugeSlice<[u64; 8]>,
    generation: u32,
    /// Entries of earlier generations count as empty.
    first_generation: u32,
    /// The buckets in use, from the first. A small search runs faster in few, which stay cached.
    span: usize,
}

impl Table {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let memory = HugeSlice::zeroed((megabytes << 20) / size_of::<Bucket>())?;
        Ok(Self { memory, generation: 0, first_generation: 1, span: 0 })
    }

    /// Makes the system hand over every page now. A search that first touches one waits for the
    /// system to clear it, and cannot be stopped meanwhile.
    #[cfg(feature = "cli")]
    pub fn claim_memory(&mut self) {
        let page = 4096 / size_of::<Bucket>();
        self.memory.iter_mut().step_by(page).for_each(|bucket| *bucket = [0; 8]);
    }

    /// Makes the table behave as a new one, without touching its memory.
    pub fn clear(&mut self) {
        (self.first_generation, self.span) = (self.generation + 1, 0);
    }

    /// Begins a search that has use for this many `bytes`. What earlier ones stored stays
    /// readable unless they used fewer, but is replaced first.
    pub fn begin_search(&mut self, bytes: usize) -> TableView<'_> {
        if self.generation == u32::MAX - 1 {
            self.memory.fill([0; 8]);
            (self.generation, self.first_generation) = (0, 1);
        }
        self.generation += 1;
        self.span = (bytes / size_of::<Bucket>()).clamp(self.span.max(1), self.memory.len());
        self.view()
    }

    /// The table as the last search left it.
    pub fn view(&mut self) -> TableView<'_> {
        let words: &mut [[u64; 8]] = &mut self.memory[..self.span];
        // SAFETY: a bucket is 64 bytes of atomics, for which any bits are valid; the memory
        // starts on a page boundary; and the view holds the only borrow of it.
        let buckets = unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) };
        TableView {
            buckets,
            generation: self.generation,
            first_generation: self.first_generation,
            is_shared: true,
        }
    }
}

#[derive(Clone, Copy)]
pub struct TableView<'a> {
    buckets: &'a [Bucket],
    generation: u32,
    first_generation: u32,
    /// Taking the lock stalls the processor, so an engine of one thread does without.
    is_shared: bool,
}

impl<'a> TableView<'a> {
    pub fn for_threads(self, threads: usize) -> Self {
        Self { is_shared: threads > 1, ..self }
    }

    #[inline(always)]
    pub fn bucket(self, board: Board) -> &'a Bucket {
        &self.buckets[wide_product(board.hash_key(), self.buckets.len() as u64).1 as usize]
    }

    #[inline(always)]
    fn holds(self, slot: &Slot, board: Board) -> bool {
        slot.mover.load(Relaxed) == board.mover.0
            && slot.opponent.load(Relaxed) == board.opponent.0
            && slot.generation.load(Relaxed) >= self.first_generation
    }

    #[inline(always)]
    pub fn find(self, board: Board) -> Option<Entry> {
        for slot in &self.bucket(board).0 {
            let sequence = slot.sequence.load(Acquire);
            if self.holds(slot, board) {
                let entry = slot.entry.load(Relaxed);
                fence(Acquire);
                let undisturbed = sequence % 2 == 0 && slot.sequence.load(Relaxed) == sequence;
                return undisturbed.then(|| Entry::unpack(entry));
            }
        }
        None
    }

    #[inline(always)]
    pub fn store(self, board: Board, mut entry: Entry) {
        let [first, second] = &self.bucket(board).0;
        let use_second = !self.holds(first, board)
            && (self.holds(second, board) || self.worth(second) < self.worth(first));
        let slot = if use_second { second } else { first };

        let sequence = slot.sequence.load(Relaxed) & !1;
        if self.is_shared
            && slot.sequence.compare_exchange(sequence, sequence + 1, Acquire, Relaxed).is_err()
        {
            return;
        }
        fence(Release);
        if self.holds(slot, board) {
            entry = entry.merged(Entry::unpack(slot.entry.load(Relaxed)));
        }
        slot.generation.store(self.generation, Relaxed);
        slot.mover.store(board.mover.0, Relaxed);
        slot.opponent.store(board.opponent.0, Relaxed);
        slot.entry.store(entry.pack(), Relaxed);
        slot.sequence.store(sequence.wrapping_add(2), Release);
    }

    /// The first board that the latest search stored in bucket `number` or after it, around the end.
    #[cfg(feature = "cli")]
    pub fn latest_board_from(self, number: usize) -> Option<Board> {
        let (before, after) = self.buckets.split_at(number.checked_rem(self.buckets.len())?);
        let mut slots = after.iter().chain(before).flat_map(|bucket| &bucket.0);
        let slot = slots.find(|slot| slot.generation.load(Relaxed) == self.generation)?;
        Some(Board::from_bits(slot.mover.load(Relaxed), slot.opponent.load(Relaxed)))
    }

    /// How much an entry deserves to stay: its depth, less two plies for each search since.
    #[inline(always)]
    fn worth(self, slot: &Slot) -> i64 {
        let generation = slot.generation.load(Relaxed);
        if generation < self.first_generation {
            return i64::MIN;
        }
        let depth = Entry::unpack(slot.entry.load(Relaxed)).draft.depth;
        i64::from(depth) - 2 * i64::from(self.generation - generation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INFINITY: i32 = Score::INFINITY.0;

    fn entry(depth: u32, lower: i32, upper: i32) -> Entry {
        Entry {
            draft: Draft { depth, selectivity: Selectivity::EXACT },
            lower: Score(lower),
            upper: Score(upper),
            best: Square::new(5),
        }
    }

    #[test]
    fn bounds_of_equal_draft_combine_and_shallower_ones_are_dropped() {
        let mut table = Table::new(1).unwrap();
        let view = table.begin_search(usize::MAX);
        for next in [entry(9, -300, INFINITY), entry(9, -INFINITY, 200), entry(4, 900, 900)] {
            view.store(Board::START, next);
        }
        assert_eq!(view.find(Board::START), Some(entry(9, -300, 200)));
        assert_eq!(view.find(Board::START.passed()), None);
        assert!(table.begin_search(usize::MAX).find(Board::START).is_some());
        table.clear();
        assert_eq!(table.begin_search(usize::MAX).find(Board::START), None);
    }

    #[test]
    fn racing_threads_never_read_another_boards_entry() {
        let mut table = Table::new(1).unwrap();
        let whole = table.begin_search(usize::MAX);
        let view = TableView { buckets: &whole.buckets[..1], ..whole };
        std::thread::scope(|scope| {
            for seed in 0..4 {
                scope.spawn(move || {
                    let mut rng = fastrand::Rng::with_seed(seed);
                    for _ in 0..200_000 {
                        let id = rng.u64(1..6);
                        let (board, own) =
                            (Board::from_bits(id, id << 8), entry(3, id as i32, id as i32));
                        assert!(view.find(board).is_none_or(|found| found == own));
                        view.store(board, own);
                    }
                });
            }
        });
    }
}
