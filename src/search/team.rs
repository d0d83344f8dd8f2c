//! How the threads of a search find work, and wait for it.
//!
//! There is no lock over all of them. An idle thread looks through the others' split points, then
//! watches a counter for a moment, and then sleeps until a thread has something for it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;

use super::split_point::{SplitPoint, Task};

/// The split points that one thread can have open, one within the other.
pub const SPLITS_PER_THREAD: usize = 16;
/// How long an idle thread watches for work before it sleeps. Waking takes about as long.
const SPIN_TIME: Duration = Duration::from_micros(200);
/// A split point is deeper than those above it, so no chain of them is longer than this.
const LONGEST_CHAIN: usize = 64;
/// The table of midgame positions that are being searched has this many bits of index.
const PROGRESS_BITS: u32 = 15;
/// In `Member::sleeps_for`: the thread is awake, or it takes any work.
const AWAKE: usize = usize::MAX;
const ANY_WORK: usize = usize::MAX - 1;

#[derive(Default)]
struct Member {
    split_points: [SplitPoint; SPLITS_PER_THREAD],
    /// How many of them are in use.
    open: CachePadded<AtomicUsize>,
    /// While it sleeps, the split point whose helpers it waits for.
    sleeps_for: AtomicUsize,
    is_woken: Mutex<bool>,
    alarm: Condvar,
}

/// A split point's number is its owner's times [`SPLITS_PER_THREAD`], plus its place on the stack.
pub struct Team {
    members: Box<[Member]>,
    /// With more threads than cores, a spinning thread would keep a working one from running.
    spins: bool,
    idle: CachePadded<AtomicUsize>,
    sleepers: CachePadded<AtomicUsize>,
    /// Rises whenever a split point is opened while a thread is idle.
    offers: CachePadded<AtomicU64>,
    /// Rises whenever a split point is cut off.
    cutoffs: CachePadded<AtomicU64>,
    in_progress: Box<[AtomicU32]>,
    is_past_midgame: AtomicBool,
    is_finished: AtomicBool,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let member = |_| Member { sleeps_for: AtomicUsize::new(AWAKE), ..Member::default() };
        Self {
            members: (0..threads).map(member).collect(),
            spins: std::thread::available_parallelism().is_ok_and(|cores| threads <= cores.get()),
            idle: CachePadded::default(),
            sleepers: CachePadded::default(),
            offers: CachePadded::default(),
            cutoffs: CachePadded::default(),
            in_progress: (0..1 << PROGRESS_BITS).map(|_| AtomicU32::new(0)).collect(),
            is_past_midgame: AtomicBool::new(false),
            is_finished: AtomicBool::new(false),
        }
    }

    pub fn begin_search(&mut self) {
        *self.is_finished.get_mut() = false;
        *self.is_past_midgame.get_mut() = false;
        *self.idle.get_mut() = 0;
    }

    /// Calls the helpers away from their own midgame iterations, to the split points.
    pub fn end_midgame(&self) {
        self.is_past_midgame.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_past_midgame(&self) -> bool {
        self.is_past_midgame.load(Relaxed)
    }

    #[inline(always)]
    fn progress_slot(&self, key: u64) -> &AtomicU32 {
        &self.in_progress[(key >> (64 - PROGRESS_BITS)) as usize]
    }

    /// Whether a thread is searching the midgame position with this hash key. A wrong answer only
    /// changes the order of moves.
    #[inline(always)]
    pub fn is_in_progress(&self, key: u64) -> bool {
        self.progress_slot(key).load(Relaxed) == key as u32
    }

    #[inline(always)]
    pub fn set_in_progress(&self, key: u64, is_in_progress: bool) {
        self.progress_slot(key).store(if is_in_progress { key as u32 } else { 0 }, Relaxed);
    }

    /// Sends the helpers back to their pool.
    pub fn finish_search(&self) {
        self.end_midgame();
        self.is_finished.store(true, SeqCst);
        self.members.iter().for_each(|member| _ = self.wake(member));
    }

    #[inline(always)]
    pub fn has_idle_thread(&self) -> bool {
        self.idle.load(Relaxed) > 0
    }

    pub fn working_threads(&self) -> usize {
        (self.members.len() - self.idle.load(Relaxed)).max(1)
    }

    pub fn split_point(&self, number: usize) -> &SplitPoint {
        &self.members[number / SPLITS_PER_THREAD].split_points[number % SPLITS_PER_THREAD]
    }

    /// This split point and those above it. Unless they are held open, the chain may be stale.
    fn chain(&self, number: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(number), |&number| self.split_point(number).parent())
            .take(LONGEST_CHAIN)
    }

    /// As long as this count stays the same, so does the answer of [`Team::is_cut_off`].
    #[inline(always)]
    pub fn cutoffs(&self) -> u64 {
        self.cutoffs.load(Acquire)
    }

    pub fn count_cutoff(&self) {
        self.cutoffs.fetch_add(1, Release);
    }

    /// Whether this split point, or one above it, already has its answer.
    pub fn is_cut_off(&self, number: usize) -> bool {
        self.chain(number).any(|number| self.split_point(number).is_cut_off())
    }

    pub fn set_open_count(&self, thread: usize, count: usize) {
        self.members[thread].open.store(count, SeqCst);
    }

    /// Tells the idle threads of a split point, and wakes at most one. That one wakes the next.
    pub fn announce(&self, number: usize) {
        if self.idle.load(SeqCst) == 0 {
            return;
        }
        self.offers.fetch_add(1, SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            let may_help = |member: &&Member| match member.sleeps_for.load(Relaxed) {
                AWAKE => false,
                ANY_WORK => true,
                own => self.chain(number).any(|above| above == own),
            };
            self.members.iter().filter(may_help).any(|member| self.wake(member));
        }
    }

    /// Returns whether it was asleep.
    fn wake(&self, member: &Member) -> bool {
        let was_asleep = member.sleeps_for.swap(AWAKE, SeqCst) != AWAKE;
        if was_asleep {
            *member.is_woken.lock().unwrap_or_else(PoisonError::into_inner) = true;
            member.alarm.notify_one();
        }
        was_asleep
    }

    /// A helper has run out of moves at this split point.
    pub fn leave(&self, number: usize) {
        let owner = &self.members[number / SPLITS_PER_THREAD];
        if self.split_point(number).leave() && owner.sleeps_for.load(SeqCst) == number {
            self.wake(owner);
        }
    }

    /// Notes that a thread has begun or ceased to look for work.
    pub fn set_idle(&self, is_idle: bool) {
        _ = if is_idle { self.idle.fetch_add(1, SeqCst) } else { self.idle.fetch_sub(1, SeqCst) };
    }

    /// Waits for a split point that wants a helper, and joins it.
    ///
    /// An owner that has run out of moves passes its `own` split point. It helps only below that
    /// one, so that it is free as soon as its helpers are, and then gets `None`. Any other thread
    /// gets `None` when the search is finished.
    pub fn find_work(&self, thread: usize, own: Option<usize>) -> Option<(usize, Task)> {
        let is_done = || match own {
            Some(own) => !self.split_point(own).has_helpers(),
            None => self.is_finished.load(SeqCst),
        };
        let is_allowed =
            |number| own.is_none_or(|own| self.chain(number).any(|above| above == own));
        while !is_done() {
            let seen = self.offers.load(SeqCst);
            let open = self.members.iter().enumerate().flat_map(|(owner, member)| {
                (owner * SPLITS_PER_THREAD..).take(member.open.load(SeqCst))
            });
            let wanting = open.map(|number| (self.split_point(number).priority(), number));
            match wanting.filter(|&(priority, number)| priority > 0 && is_allowed(number)).max() {
                Some((_, number)) => {
                    if let Some(task) = self.split_point(number).join(|| is_allowed(number)) {
                        return Some((number, task));
                    }
                }
                None => self.wait(thread, own, || is_done() || self.offers.load(SeqCst) != seen),
            }
        }
        None
    }

    fn wait(&self, thread: usize, own: Option<usize>, has_news: impl Fn() -> bool) {
        let start = Instant::now();
        while self.spins && start.elapsed() < SPIN_TIME {
            if has_news() {
                return;
            }
            std::thread::yield_now();
        }
        // The thread first says that it sleeps and then looks for news, and whoever has news first
        // posts it and then looks for sleepers. So at least one of them sees the other.
        let member = &self.members[thread];
        self.sleepers.fetch_add(1, SeqCst);
        member.sleeps_for.store(own.unwrap_or(ANY_WORK), SeqCst);
        if !has_news() {
            let is_woken = member.is_woken.lock().unwrap_or_else(PoisonError::into_inner);
            let woken = member.alarm.wait_while(is_woken, |is_woken| !*is_woken);
            *woken.unwrap_or_else(PoisonError::into_inner) = false;
        }
        member.sleeps_for.store(AWAKE, SeqCst);
        self.sleepers.fetch_sub(1, SeqCst);
    }
}
