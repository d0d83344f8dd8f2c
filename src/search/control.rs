//! Stopping a search from outside, and its allowance of time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

/// Shared between a search and whoever waits for it.
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    nodes: AtomicU64,
}

impl Control {
    /// Ends the search within a millisecond or so. It still returns a legal move.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// The positions visited so far, by all threads.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }
}

/// The time that a search may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub start: Instant,
    /// What an ordinary position should get. `None` where time saved is of no use later.
    pub target: Option<Duration>,
    /// The search is cut off here.
    pub limit: Duration,
}

impl Budget {
    pub(super) fn is_spent(&self) -> bool {
        self.start.elapsed() >= self.limit
    }

    /// Whether less than this share of the target is spent, so that another iteration may begin.
    pub(super) fn allows_another_iteration(&self, share: f64) -> bool {
        let last_start = self.target.map_or(self.limit, |target| target.mul_f64(share));
        self.start.elapsed() < last_start.min(self.limit)
    }
}
