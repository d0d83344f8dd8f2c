//! Watching and stopping a search from outside.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError};

use crossbeam_utils::CachePadded;

use super::Horizon;
use super::window::Window;
use crate::board::Square;
use crate::eval::Score;

/// What an unfinished iteration knows of the root move that it has searched last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveBounds {
    pub square: Square,
    pub horizon: Horizon,
    pub lower: Score,
    pub upper: Score,
}

impl MoveBounds {
    pub(super) fn new(square: Square, horizon: Horizon) -> Self {
        Self { square, horizon, lower: -Score::WIPE_OUT, upper: Score::WIPE_OUT }
    }

    /// Takes in a fail-soft `score`. It prevails where a selective search contradicts itself.
    pub(super) fn narrow(&mut self, window: Window, score: Score) {
        self.lower = if score > window.alpha { score } else { self.lower.min(score) };
        self.upper = if score < window.beta { score } else { self.upper.max(score) };
    }
}

/// What each thread of a search tells its listener, about every 0.1 ms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse {
    /// The thread that began the search is 0.
    pub thread: usize,
    /// The positions that this thread has visited since its last pulse.
    pub nodes: u64,
    /// The threads that hold work now.
    pub working_threads: usize,
}

type Listener = Box<dyn Fn(&Control, Pulse) + Send + Sync>;

/// Shared between a search and whoever watches it.
#[derive(Default)]
pub struct Control {
    /// Every node reads this, so it keeps its cache line to itself.
    stopped: CachePadded<AtomicBool>,
    nodes: AtomicU64,
    bounds: Mutex<Option<MoveBounds>>,
    listener: OnceLock<Listener>,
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

    #[cfg(feature = "cli")]
    pub fn bounds(&self) -> Option<MoveBounds> {
        *self.bounds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_bounds(&self, bounds: MoveBounds) {
        *self.bounds.lock().unwrap_or_else(PoisonError::into_inner) = Some(bounds);
    }

    /// Sets the one function that hears each pulse, on the thread that gives it.
    pub fn listen(&self, listener: impl Fn(&Self, Pulse) + Send + Sync + 'static) {
        self.listener.get_or_init(|| Box::new(listener));
    }

    pub(super) fn count(&self, pulse: Pulse) {
        self.nodes.fetch_add(pulse.nodes, Relaxed);
        self.listener.get().inspect(|listener| listener(self, pulse));
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("stopped", &self.is_stopped()).finish_non_exhaustive()
    }
}
