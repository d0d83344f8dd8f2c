//! Watching and stopping a search from outside.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

use crossbeam_utils::CachePadded;

use super::Horizon;
use super::window::Window;
use crate::board::Square;
use crate::eval::Score;

/// What an unfinished iteration knows of the root move that it has searched last.
#[derive(Clone, Copy, Debug)]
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

/// Shared between a search and whoever waits for it.
#[derive(Debug, Default)]
pub struct Control {
    /// Every node reads this, so it keeps its cache line to itself.
    stopped: CachePadded<AtomicBool>,
    nodes: AtomicU64,
    bounds: Mutex<Option<MoveBounds>>,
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

    pub fn bounds(&self) -> Option<MoveBounds> {
        *self.bounds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_bounds(&self, bounds: MoveBounds) {
        *self.bounds.lock().unwrap_or_else(PoisonError::into_inner) = Some(bounds);
    }

    pub(super) fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }
}
