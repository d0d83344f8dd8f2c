//! The transposition table that all threads share.
//!
//! An entry holds its whole board, so two positions cannot be confused. A sequence lock guards
//! it: a reader that meets a writer sees a miss, and a writer that meets another gives up.
#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use super::Selectivity;
use crate::board::{Board, Square};
use crate::eval::HugeSlice;

/// Beyond every score of every evaluation.
pub const INFINITY: i32 = i16::MAX as i32;

/// How thoroughly a position was searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort {
    pub depth: u32,
    pub selectivity: Selectivity,
}

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub effort: Effort,
    pub lower: i32,
    pub upper: i32,
    pub best: Option<Square>,
}

impl Finding {
    /// From a fail-soft search with the window `alpha..beta`.
    #[inline(always)]
    pub fn new(effort: Effort, (alpha, beta): (i32, i32), score: i32, best: Square) -> Self {
        Self {
            effort,
            lower: if score > alpha { score } else { -INFINITY },
            upper: if score < beta { score } else { INFINITY },
            best: (score > alpha).then_some(best),
        }
    }

    /// A bound that makes a search of this effort and window needless.
    #[inline(always)]
    pub fn cutoff(&self, effort: Effort, (alpha, beta): (i32, i32)) -> Option<i32> {
        if self.effort.depth < effort.depth || self.effort.selectivity < effort.selectivity {
            None
        } else if self.lower >= beta {
            Some(self.lower)
        } else {
            (self.upper <= alpha).then_some(self.upper)
        }
    }

    /// What to keep when this finding follows an older one on the same position.
    #[inline(always)]
    fn merged(self, old: Self) -> Self {
        let best = self.best.or(old.best);
        let (lower, upper) = (self.lower.max(old.lower), self.upper.min(old.upper));
        if self.effort < old.effort {
            Self { best: old.best.or(best), ..old }
        } else if self.effort == old.effort && lower <= upper {
            Self { lower, upper, best, ..self }
        } else {
            Self { best, ..self }
        }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.lower as u16)
            | u64::from(self.upper as u16) << 16
            | (self.best.map_or(64, Square::index) as u64) << 32
            | u64::from(self.effort.selectivity.0) << 40
            | u64::from(self.effort.depth) << 48
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        Self {
            lower: (bits as i16).into(),
            upper: ((bits >> 16) as i16).into(),
            best: Square::new(usize::from((bits >> 32) as u8)),
            effort: Effort {
                selectivity: Selectivity((bits >> 40) as u8),
                depth: (bits >> 48) as u32,
            },
        }
    }
}

#[repr(C)]
struct Entry {
    /// Odd while a thread is writing.
    sequence: AtomicU32,
    /// The search that wrote it; 0 if none has.
    epoch: AtomicU32,
    mover: AtomicU64,
    opponent: AtomicU64,
    finding: AtomicU64,
}

/// Two entries in one cache line.
#[repr(C, align(64))]
pub struct Bucket([Entry; 2]);

/// Owns the memory. Searches work through a [`TableView`].
pub struct Table {
    memory: HugeSlice<[u64; 8]>,
    epoch: u32,
    /// Entries of earlier epochs count as empty.
    first_epoch: u32,
    /// The buckets in use, from the first. A small search runs faster in few, which stay cached.
    span: usize,
}

impl Table {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let memory = HugeSlice::zeroed((megabytes << 20) / size_of::<Bucket>())?;
        Ok(Self { memory, epoch: 0, first_epoch: 1, span: 0 })
    }

    /// Makes the table behave as a new one, without touching its memory.
    pub fn forget(&mut self) {
        (self.first_epoch, self.span) = (self.epoch + 1, 0);
    }

    /// Begins a search that has use for this many `bytes`. What earlier ones stored stays
    /// readable unless they used fewer, but is replaced first.
    pub fn begin_search(&mut self, bytes: usize) -> TableView<'_> {
        if self.epoch == u32::MAX - 1 {
            self.memory.fill([0; 8]);
            (self.epoch, self.first_epoch) = (0, 1);
        }
        self.epoch += 1;
        self.span = (bytes / size_of::<Bucket>()).clamp(self.span.max(1), self.memory.len());
        self.view()
    }

    /// The table as the last search left it.
    pub fn view(&mut self) -> TableView<'_> {
        let words: &mut [[u64; 8]] = &mut self.memory[..self.span];
        // SAFETY: a bucket is 64 bytes of atomics, for which any bits are valid; the memory
        // starts on a page boundary; and the view holds the only borrow of it.
        let buckets = unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) };
        TableView { buckets, epoch: self.epoch, first_epoch: self.first_epoch }
    }
}

#[derive(Clone, Copy)]
pub struct TableView<'a> {
    buckets: &'a [Bucket],
    epoch: u32,
    first_epoch: u32,
}

impl<'a> TableView<'a> {
    #[inline(always)]
    pub fn bucket(self, board: Board) -> &'a Bucket {
        &self.buckets[((u128::from(board.hash_key()) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    fn holds(self, entry: &Entry, board: Board) -> bool {
        entry.mover.load(Relaxed) == board.mover.0
            && entry.opponent.load(Relaxed) == board.opponent.0
            && entry.epoch.load(Relaxed) >= self.first_epoch
    }

    #[inline(always)]
    pub fn find(self, board: Board) -> Option<Finding> {
        for entry in &self.bucket(board).0 {
            let sequence = entry.sequence.load(Acquire);
            if self.holds(entry, board) {
                let finding = entry.finding.load(Relaxed);
                fence(Acquire);
                let undisturbed = sequence % 2 == 0 && entry.sequence.load(Relaxed) == sequence;
                return undisturbed.then(|| Finding::unpack(finding));
            }
        }
        None
    }

    #[inline(always)]
    pub fn store(self, board: Board, mut finding: Finding) {
        let [first, second] = &self.bucket(board).0;
        let use_second = !self.holds(first, board)
            && (self.holds(second, board) || self.worth(second) < self.worth(first));
        let entry = if use_second { second } else { first };

        let sequence = entry.sequence.load(Relaxed) & !1;
        if entry.sequence.compare_exchange(sequence, sequence + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        if self.holds(entry, board) {
            finding = finding.merged(Finding::unpack(entry.finding.load(Relaxed)));
        }
        entry.epoch.store(self.epoch, Relaxed);
        entry.mover.store(board.mover.0, Relaxed);
        entry.opponent.store(board.opponent.0, Relaxed);
        entry.finding.store(finding.pack(), Relaxed);
        entry.sequence.store(sequence.wrapping_add(2), Release);
    }

    /// The first board that the latest search stored in bucket `number` or after it, around the end.
    pub fn latest_board_from(self, number: usize) -> Option<Board> {
        let (before, after) = self.buckets.split_at(number.checked_rem(self.buckets.len())?);
        let mut entries = after.iter().chain(before).flat_map(|bucket| &bucket.0);
        let entry = entries.find(|entry| entry.epoch.load(Relaxed) == self.epoch)?;
        Some(Board::from_bits(entry.mover.load(Relaxed), entry.opponent.load(Relaxed)))
    }

    /// How much an entry deserves to stay: its depth, less two plies for each search since.
    #[inline(always)]
    fn worth(self, entry: &Entry) -> i64 {
        let epoch = entry.epoch.load(Relaxed);
        if epoch < self.first_epoch {
            return i64::MIN;
        }
        let depth = Finding::unpack(entry.finding.load(Relaxed)).effort.depth;
        i64::from(depth) - 2 * i64::from(self.epoch - epoch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(depth: u32, lower: i32, upper: i32) -> Finding {
        Finding {
            effort: Effort { depth, selectivity: Selectivity::EXACT },
            lower,
            upper,
            best: Square::new(5),
        }
    }

    #[test]
    fn bounds_of_equal_effort_combine_and_shallower_ones_are_dropped() {
        let mut table = Table::new(1).unwrap();
        let view = table.begin_search(usize::MAX);
        for next in [finding(9, -300, INFINITY), finding(9, -INFINITY, 200), finding(4, 900, 900)] {
            view.store(Board::START, next);
        }
        assert_eq!(view.find(Board::START), Some(finding(9, -300, 200)));
        assert_eq!(view.find(Board::START.passed()), None);
        assert!(table.begin_search(usize::MAX).find(Board::START).is_some());
        table.forget();
        assert_eq!(table.begin_search(usize::MAX).find(Board::START), None);
    }

    #[test]
    fn racing_threads_never_read_another_boards_finding() {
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
                            (Board::from_bits(id, id << 8), finding(3, id as i32, id as i32));
                        assert!(view.find(board).is_none_or(|found| found == own));
                        view.store(board, own);
                    }
                });
            }
        });
    }
}
