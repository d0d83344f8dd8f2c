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
use super::null_window::Trial;
use super::ordering::Candidate;

use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::eval::learned::Node;

/// How long an idle thread watches for work before it sleeps. Waking takes about as long.
const VIGIL: Duration = Duration::from_micros(200);

/// The least depth at which a node repays the cost of sharing it, and the same when solving.
const SHARED_DEPTH: u32 = 7;
const SHARED_EMPTIES: u32 = 14;

/// A node whose remaining moves any thread may search.
pub struct Split {
    parent: Option<Arc<Split>>,
    node: Node,
    alpha: i32,
    depth: u32,
    selectivity: Selectivity,
    candidates: Vec<Candidate>,
    /// The first candidate that nobody has taken.
    next: AtomicUsize,
    trial: Mutex<Trial>,
    refuted: AtomicBool,
    /// Threads at work here besides the owner. It rises only under the market's lock.
    helpers: AtomicUsize,
}

impl Split {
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
    splits: Vec<Arc<Split>>,
    sleepers: usize,
}

/// Where threads find work.
#[derive(Default)]
pub struct Market {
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

impl Market {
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
    fn join_next(&self, waiting_for: Option<&Split>) -> Option<Arc<Split>> {
        loop {
            let offers = locked(&self.offers);
            if waiting_for.map_or(self.closed.load(Relaxed), |own| own.helpers.load(Acquire) == 0) {
                return None;
            }
            let allowed = |split: &Split| {
                waiting_for.is_none_or(|own| split.lineage().any(|above| std::ptr::eq(above, own)))
            };
            let largest = offers
                .splits
                .iter()
                .filter(|split| split.has_work() && allowed(split))
                .max_by_key(|split| split.depth);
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
        while start.elapsed() < VIGIL {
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
    pub(super) fn worth_sharing(&self, node: &Node, depth: u32, moves_left: usize) -> bool {
        let solving = depth == node.board.empties().len();
        let smallest = if solving { SHARED_EMPTIES } else { SHARED_DEPTH };
        self.team.market.is_some() && depth >= smallest && moves_left > 1
    }

    /// Like `try_in_order`, together with whichever threads are idle.
    #[inline(never)]
    pub(super) fn share(
        &mut self,
        node: &Node,
        candidates: &[Candidate],
        alpha: i32,
        depth: u32,
        trial: Trial,
    ) -> Searched<Trial> {
        let market = self.team.market.as_ref().expect("only a team with a market shares");
        let split = Arc::new(Split {
            parent: self.split.clone(),
            node: *node,
            alpha,
            depth,
            selectivity: self.selectivity,
            candidates: candidates.to_vec(),
            next: AtomicUsize::new(0),
            trial: Mutex::new(trial),
            refuted: AtomicBool::new(false),
            helpers: AtomicUsize::new(0),
        });
        market.announce(|offers| offers.splits.push(Arc::clone(&split)));
        self.work_on(&split);
        locked(&market.offers).splits.retain(|offered| !Arc::ptr_eq(offered, &split));
        self.help(market, Some(&split));
        // Whatever else aborted a move here is lasting, so this poll sees it too.
        self.poll()?;
        Ok(*locked(&split.trial))
    }

    /// Works on other threads' nodes; see [`Market::join_next`] for how long.
    pub(super) fn help(&mut self, market: &Market, waiting_for: Option<&Split>) {
        while let Some(split) = market.join_next(waiting_for) {
            self.work_on(&split);
            self.flush_nodes();
            market.announce(|_| _ = split.helpers.fetch_sub(1, Release));
        }
    }

    fn work_on(&mut self, split: &Arc<Split>) {
        let outer_split = self.split.replace(Arc::clone(split));
        let outer_selectivity = std::mem::replace(&mut self.selectivity, split.selectivity);
        while let Some(candidate) = split.candidates.get(split.next.fetch_add(1, Relaxed)) {
            let searched = self
                .poll()
                .and_then(|()| self.try_move(&split.node, candidate, split.alpha, split.depth));
            let Ok(score) = searched else { continue };
            let mut trial = locked(&split.trial);
            // The first refutation stands; a later one is left for the owner to try again.
            if trial.score <= split.alpha {
                trial.add(candidate.square, score);
                split.refuted.store(trial.score > split.alpha, Relaxed);
            }
        }
        (self.split, self.selectivity) = (outer_split, outer_selectivity);
    }
}
