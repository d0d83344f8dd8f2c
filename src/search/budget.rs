//! A search's allowance of time.

use std::time::Duration;

use web_time::Instant;

/// The time that a search may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub start: Instant,
    /// What an ordinary position should get. `None` where time saved is of no use later.
    pub target: Option<Duration>,
    /// Whether an obvious move stops well before the target, to leave its time to later moves.
    pub saves_time: bool,
    /// The search is cut off here.
    pub limit: Duration,
}

impl Budget {
    /// All of this time, from now on.
    pub fn from_now(limit: Duration) -> Self {
        Self { start: Instant::now(), target: None, saves_time: false, limit }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.start.elapsed() >= self.limit
    }

    /// Whether less than this share of the target is spent, so that another iteration may begin.
    pub(super) fn allows_another_iteration(&self, share: f64) -> bool {
        let last_start = self.target.map_or(self.limit, |target| target.mul_f64(share));
        self.start.elapsed() < last_start.min(self.limit)
    }
}
