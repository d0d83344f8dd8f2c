//! One side's clock, from `time_settings`, `time_left` and the engine's own measurements.
//!
//! `time_left` comes in whole seconds, rounded down by some clients and to the nearest by others,
//! so the engine keeps the fractions itself.

use std::time::Duration;

use crate::engine::Clock;

const HALF_SECOND: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default)]
pub struct SideClock {
    main: Duration,
    period: Duration,
    /// The moves to make in each period. With none, a period is an increment or a time per move.
    stones: u32,
    /// `None` while there is no limit.
    left: Option<Duration>,
    /// The moves still to make in this period; 0 in main time.
    stones_left: u32,
}

impl SideClock {
    pub fn new(main: Duration, period: Duration, stones: u32) -> Self {
        // A period without stones means no limit, until a `time_left` shows otherwise.
        let unlimited = if stones == 0 {
            !period.is_zero() || main.is_zero()
        } else {
            (main + period).is_zero()
        };
        let mut clock =
            Self { main, period, stones, left: (!unlimited).then_some(main), stones_left: 0 };
        if main.is_zero() && !unlimited {
            clock.begin_period();
        }
        clock
    }

    pub fn restarted(self) -> Self {
        Self::new(self.main, self.period, self.stones)
    }

    fn begin_period(&mut self) {
        (self.left, self.stones_left) = (Some(self.period), self.stones);
    }

    fn has_overtime(&self) -> bool {
        self.stones > 0 && !self.period.is_zero()
    }

    fn increment(&self) -> Duration {
        if self.stones == 0 { self.period } else { Duration::ZERO }
    }

    pub fn report(&mut self, told: Duration, stones: u32) {
        let fresh =
            self.stones == 0 && told == if self.main.is_zero() { self.period } else { self.main };
        let plausible =
            |own: &Duration| *own + HALF_SECOND >= told && *own < told + 2 * HALF_SECOND;
        self.left = Some(match self.left.filter(plausible) {
            // A time with a fraction has not been rounded.
            _ if told.subsec_nanos() > 0 => told,
            Some(own) => own.min(told + HALF_SECOND),
            None if fresh && self.left.is_none() => told,
            None => told.saturating_sub(HALF_SECOND).max(told / 2).max(HALF_SECOND / 5),
        });
        self.stones_left = stones;
    }

    pub fn charge(&mut self, spent: Duration) {
        let Some(left) = self.left else { return };
        self.left = Some(left.saturating_sub(spent) + self.increment());
        if self.stones_left == 0 && self.has_overtime() && spent >= left {
            (self.left, self.stones_left) =
                (Some(self.period.saturating_sub(spent - left)), self.stones);
        }
        if self.stones_left == 1
            || self.stones == 0 && self.main.is_zero() && !self.period.is_zero()
        {
            self.begin_period();
        } else {
            self.stones_left = self.stones_left.saturating_sub(1);
        }
    }

    pub fn for_next_move(&self) -> Option<Clock> {
        let clock = Clock::sudden_death(self.left?);
        Some(if self.stones_left > 0 {
            Clock { moves_to_go: Some(self.stones_left), ..clock }
        } else if self.has_overtime() {
            let share = self.period / self.stones;
            Clock { remaining: clock.remaining + share, increment: share.mul_f64(0.8), ..clock }
        } else if self.main.is_zero() && !self.period.is_zero() {
            Clock { moves_to_go: Some(1), ..clock }
        } else {
            Clock { increment: self.increment(), ..clock }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(main: u64, period: u64, stones: u32) -> SideClock {
        SideClock::new(Duration::from_secs(main), Duration::from_secs(period), stones)
    }

    fn reading(clock: &SideClock) -> Option<(u128, u64, Option<u32>)> {
        clock
            .for_next_move()
            .map(|next| (next.remaining.as_millis(), next.increment.as_secs(), next.moves_to_go))
    }

    #[test]
    fn a_period_without_stones_waits_for_time_left() {
        for (main, told, expected) in [(60, 60, (60_000, 2, None)), (0, 2, (2000, 0, Some(1)))] {
            let mut side = clock(main, 2, 0);
            assert_eq!(reading(&side), None);
            side.report(Duration::from_secs(told), 0);
            assert_eq!(reading(&side), Some(expected));
        }
    }

    #[test]
    fn periods_count_their_stones_and_start_again() {
        let mut side = clock(0, 30, 2);
        side.charge(Duration::from_secs(10));
        assert_eq!(reading(&side), Some((20_000, 0, Some(1))));
        side.charge(Duration::from_secs(10));
        assert_eq!(reading(&side), Some((30_000, 0, Some(2))));
    }

    #[test]
    fn rounded_reports_keep_the_measured_fraction_unless_they_contradict_it() {
        let mut side = clock(10, 0, 0);
        side.charge(Duration::from_millis(400));
        side.report(Duration::from_secs(10), 0);
        assert_eq!(reading(&side), Some((9600, 0, None)));
        side.report(Duration::from_secs(3), 0);
        assert_eq!(reading(&side), Some((2500, 0, None)));
        side.report(Duration::from_millis(250), 0);
        assert_eq!(reading(&side), Some((250, 0, None)));
    }
}
