//! The parallel search: young brothers wait, and idle threads steal.
//!
//! Once the first move of a large node has failed to refute, its thread puts the others on the
//! market. Idle threads take moves from the largest node on offer. An owner that runs out of
//! moves helps with work below its own node only, so it is free the moment that node is done.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Selectivity;
use super::depth::{Depth, MinDepth};
use super::ordering::Candidate;
use super::window::NodeResult;
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::Node;

/// How long an idle thread watches for work before it sleeps. Waking takes about as long.
const SPIN_TIME: Duration = Duration::from_micros(200);

/// From here on, a node repays the cost of a split.
const SPLIT_DEPTH: MinDepth = MinDepth { midgame: 7, solving: 14 };

/// A node whose remaining moves any thread may search.
pub struct SplitPoint {
    parent: Option<Arc<SplitPoint>>,
    node: Node,
    alpha: Score,
    depth: Depth,
    selectivity: Selectivity,
    candidates: Vec<Candidate>,
    /// The first candidate that nobody has taken.
    next: AtomicUsize,
    result: Mutex<NodeResult>,
    refuted: AtomicBool,
    /// Threads at work here besides the owner. It rises only under the market's lock.
    helpers: AtomicUsize,
}

impl SplitPoint {
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether this node, or one above it, already has its answer.
    #[inline]
    pub fn is_cut_off(&self) -> bool {
        self.lineage().any(|split| split.refuted.load(Relaxed))
    }

    fn has_work(&self) -> bool {
        self.next.load(Relaxed) < self.candidates.len() && !self.is_cut_off()
    }
}

#[derive(Default)]
struct Offers {
    splits: Vec<Arc<SplitPoint>>,
    sleepers: usize,
}

/// Where threads find work.
#[derive(Default)]
pub struct SplitQueue {
    offers: Mutex<Offers>,
    /// Rises, under the lock, with every change that an idle thread may be waiting for.
    news: AtomicU64,
    wake: Condvar,
    closed: AtomicBool,
}

/// A panic ends the process, so a poisoned lock needs no care of its own.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SplitQueue {
    /// Sends the helpers home.
    pub fn close(&self) {
        self.announce(|_| self.closed.store(true, Relaxed));
    }

    fn announce(&self, change: impl FnOnce(&mut Offers)) {
        let mut offers = locked(&self.offers);
        change(&mut offers);
        self.news.fetch_add(1, Relaxed);
        if offers.sleepers > 0 {
            self.wake.notify_all();
        }
    }

    /// Waits for a split to help with, and signs up for it. An owner passes its split as
    /// `waiting_for`, and gets `None` once that has no helpers; others when the market closes.
    fn join_next(&self, waiting_for: Option<&SplitPoint>) -> Option<Arc<SplitPoint>> {
        loop {
            let offers = locked(&self.offers);
            if waiting_for.map_or(self.closed.load(Relaxed), |own| own.helpers.load(Acquire) == 0) {
                return None;
            }
            let allowed = |split: &SplitPoint| {
                waiting_for.is_none_or(|own| split.lineage().any(|above| std::ptr::eq(above, own)))
            };
            let largest = offers
                .splits
                .iter()
                .filter(|split| split.has_work() && allowed(split))
                .max_by_key(|split| split.depth.plies);
            if let Some(split) = largest {
                split.helpers.fetch_add(1, Relaxed);
                return Some(Arc::clone(split));
            }
            let seen = self.news.load(Relaxed);
            drop(offers);
            self.await_news(seen);
        }
    }

    fn await_news(&self, seen: u64) {
        let start = Instant::now();
        while start.elapsed() < SPIN_TIME {
            if self.news.load(Relaxed) != seen {
                return;
            }
            std::thread::yield_now();
        }
        let mut offers = locked(&self.offers);
        offers.sleepers += 1;
        let woken = self.wake.wait_while(offers, |_| self.news.load(Relaxed) == seen);
        woken.unwrap_or_else(PoisonError::into_inner).sleepers -= 1;
    }
}

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn should_split(&self, depth: Depth, moves_left: usize) -> bool {
        self.shared.queue.is_some() && depth.reaches(SPLIT_DEPTH) && moves_left > 1
    }

    /// Like `try_in_order`, together with whichever threads are idle.
    #[inline(never)]
    pub(super) fn split(
        &mut self,
        node: &Node,
        candidates: &[Candidate],
        alpha: Score,
        depth: Depth,
        result: NodeResult,
    ) -> Searched<NodeResult> {
        let queue = self.shared.queue.as_ref().expect("only a team with a market shares");
        let split = Arc::new(SplitPoint {
            parent: self.split.clone(),
            node: *node,
            alpha,
            depth,
            selectivity: self.selectivity,
            candidates: candidates.to_vec(),
            next: AtomicUsize::new(0),
            result: Mutex::new(result),
            refuted: AtomicBool::new(false),
            helpers: AtomicUsize::new(0),
        });
        queue.announce(|offers| offers.splits.push(Arc::clone(&split)));
        self.work_on(&split);
        locked(&queue.offers).splits.retain(|offered| !Arc::ptr_eq(offered, &split));
        self.help(queue, Some(&split));
        // Whatever else aborted a move here is lasting, so this poll sees it too.
        self.poll()?;
        Ok(*locked(&split.result))
    }

    /// Works on other threads' nodes; see [`SplitQueue::join_next`] for how long.
    pub(super) fn help(&mut self, queue: &SplitQueue, waiting_for: Option<&SplitPoint>) {
        while let Some(split) = queue.join_next(waiting_for) {
            self.work_on(&split);
            self.flush_nodes();
            queue.announce(|_| _ = split.helpers.fetch_sub(1, Release));
        }
    }

    fn work_on(&mut self, split: &Arc<SplitPoint>) {
        let outer_split = self.split.replace(Arc::clone(split));
        let outer_selectivity = std::mem::replace(&mut self.selectivity, split.selectivity);
        while let Some(candidate) = split.candidates.get(split.next.fetch_add(1, Relaxed)) {
            let searched = self
                .poll()
                .and_then(|()| self.try_move(&split.node, candidate, split.alpha, split.depth));
            let Ok(score) = searched else { continue };
            let mut result = locked(&split.result);
            // The first refutation stands; a later one is left for the owner to try again.
            if result.score <= split.alpha {
                result.add(candidate.square, score);
                split.refuted.store(result.score > split.alpha, Relaxed);
            }
        }
        (self.split, self.selectivity) = (outer_split, outer_selectivity);
    }
}
