//! Dividing a game's time among its moves.

use std::time::Duration;

use super::solving_speed::SolvingSpeed;
use crate::board::{Board, Color, Position, SquareSet};
use crate::search::Parameters;

/// A GUI takes time to draw and to pass a move on, and shows a clock below one second as zero. So
/// this share of the full clock is never planned for, up to this much.
const RESERVE: (u32, Duration) = (16, Duration::from_millis(1200));
/// Such a share is also kept back for each move still to make.
const RESERVE_PER_MOVE: (u32, Duration) = (1000, Duration::from_millis(40));
/// A GUI's lag varies, so as much again is kept back for each move, up to this much.
const GREATEST_JITTER: Duration = Duration::from_millis(20);
/// Once the reserve has been broken into, this share of what is left is still planned for.
const LAST_RESORT: u32 = 16;
/// From this many empty squares on, a move gets a full share of the clock.
const MIDGAME_EMPTIES: u32 = 36;

/// The mover's clock as it stands now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    /// The time that is added after each move.
    pub increment: Duration,
    /// The moves, this one included, after which the clock is filled again.
    pub moves_to_go: Option<u32>,
}

/// What the planning of a move knows besides the clock.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// What the mover has used of a clock that the engine keeps itself.
    pub spent: Duration,
    /// The most that the mover's clock has shown in this game.
    pub full_clock: Duration,
    /// What a move costs on the GUI's clock beyond the engine's own time.
    pub lag: Duration,
    pub speed: SolvingSpeed,
    pub parameters: Parameters,
}

/// The default serves a search that belongs to no game.
impl Default for Timing {
    fn default() -> Self {
        Self {
            spent: Duration::ZERO,
            full_clock: Duration::ZERO,
            lag: Duration::ZERO,
            speed: SolvingSpeed::NOMINAL,
            parameters: Parameters::DEFAULT,
        }
    }
}

impl Clock {
    pub fn sudden_death(remaining: Duration) -> Self {
        Self { remaining, increment: Duration::ZERO, moves_to_go: None }
    }

    /// The time that this move should get, and the time that it must not pass.
    pub fn allot(self, empties: u32, timing: &Timing) -> (Duration, Duration) {
        let (parameters, percent) = (&timing.parameters, |value: i32| f64::from(value) / 100.0);
        let usable = self.usable(empties, timing);
        // Moves cost next to nothing once the game is solved, so the time is for those before.
        let solved = timing.speed.solvable_in(usable * parameters.solving_share as u32 / 1000);
        let unsolved = (f64::from(empties) - solved).max(0.0);
        let shares = (unsolved / 2.0 + f64::from(parameters.endgame_shares) / 10.0)
            .min(self.moves_to_go.map_or(f64::MAX, |moves| moves.max(1).into()));
        let earliness =
            f64::from(empties.saturating_sub(MIDGAME_EMPTIES)) / f64::from(64 - MIDGAME_EMPTIES);
        let weight = match self.moves_to_go {
            None => 1.0 + earliness * (percent(parameters.opening_share) - 1.0),
            Some(_) => 1.0,
        };
        let target = usable.mul_f64(weight / shares) + self.increment;
        let most = if shares > 1.0 { usable.mul_f64(0.6) + self.increment } else { usable };
        let limit = target.mul_f64(percent(parameters.longest_move)).min(most).min(usable);
        (target.min(limit), limit)
    }

    /// The remaining time less the reserve.
    fn usable(self, empties: u32, timing: &Timing) -> Duration {
        let full_clock = timing.full_clock.max(self.remaining);
        let [fixed, per_move] =
            [RESERVE, RESERVE_PER_MOVE].map(|(share, most)| (full_clock / share).min(most));
        let per_move = per_move.max(timing.lag + timing.lag.min(GREATEST_JITTER));
        let moves = empties.div_ceil(2).min(self.moves_to_go.unwrap_or(u32::MAX));
        // However short the clock, pipes and a busy machine take a few milliseconds.
        let least = Duration::from_millis(20).min(full_clock / 8);
        self.remaining
            .saturating_sub(fixed.max(least) + per_move * moves)
            .max(self.remaining / LAST_RESORT)
    }
}

/// One of the engine's own moves.
struct Charge {
    empties: SquareSet,
    color: Color,
    time: Duration,
    /// What the clock showed before it.
    clock: Duration,
}

/// The time of the engine's own moves.
///
/// No protocol says reliably when a game begins or a move is taken back. But discs never leave
/// the board, so a move belongs to the present game only if its discs are still there.
#[derive(Default)]
pub struct TimeLog(Vec<Charge>);

impl TimeLog {
    /// What the side to move has spent on the way to this position.
    pub fn spent(&self, position: Position) -> Duration {
        self.charges_before(position).map(|charge| charge.time).sum()
    }

    /// The most that its clock has shown on that way.
    pub fn full_clock(&self, position: Position) -> Duration {
        self.charges_before(position).map(|charge| charge.clock).max().unwrap_or_default()
    }

    /// The median of what its moves cost on `clock` beyond their own time; zero until there are
    /// three. Readings in whole seconds are too coarse to count.
    pub fn lag(&self, position: Position, clock: Clock) -> Duration {
        // A clock that is filled again makes up for a lag, and how much it gained is not certain.
        if clock != Clock::sudden_death(clock.remaining) {
            return Duration::ZERO;
        }
        let later = self.charges_before(position).skip(1).map(|charge| charge.clock);
        let mut lags: Vec<Duration> = self
            .charges_before(position)
            .zip(later.chain([clock.remaining]))
            .filter(|(_, after)| after.subsec_nanos() > 0)
            .map(|(charge, after)| charge.clock.saturating_sub(after + charge.time))
            .collect();
        lags.sort_unstable();
        if lags.len() < 3 { Duration::ZERO } else { lags[lags.len() / 2] }
    }

    pub fn charge(&mut self, position: Position, time: Duration, clock: Duration) {
        self.0.retain(|charge| precedes(charge.empties, position.board));
        self.0.push(Charge {
            empties: position.board.empties(),
            color: position.turn,
            time,
            clock,
        });
    }

    fn charges_before(&self, position: Position) -> impl Iterator<Item = &Charge> {
        self.0.iter().filter(move |charge| {
            charge.color == position.turn && precedes(charge.empties, position.board)
        })
    }
}

fn precedes(empties: SquareSet, board: Board) -> bool {
    empties != board.empties() && (board.empties() & !empties).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn even_the_limit_of_every_move_fits_the_clock() {
        for (millis, increment) in [(0, 0), (5, 0), (1000, 0), (100, 5000), (3_600_000, 0)] {
            let mut clock = Clock {
                increment: Duration::from_millis(increment),
                ..Clock::sudden_death(Duration::from_millis(millis))
            };
            let timing = Timing { full_clock: clock.remaining, ..Timing::default() };
            for empties in (1..=60).rev() {
                let (target, limit) = clock.allot(empties, &timing);
                assert!(target <= limit && (limit < clock.remaining || limit.is_zero()));
                clock.remaining = clock.remaining - limit + clock.increment;
            }
        }
    }

    #[test]
    fn most_of_the_clock_is_spent_before_the_ending() {
        let mut clock = Clock::sudden_death(Duration::from_secs(60));
        for empties in (24..=60).rev().step_by(2) {
            clock.remaining -= clock.allot(empties, &Timing::default()).0;
        }
        assert!((1..10).contains(&clock.remaining.as_secs()), "{clock:?}");
    }

    #[test]
    fn a_second_is_left_even_if_every_move_takes_its_limit_and_the_gui_is_slow() {
        let full_clock = Duration::from_secs(20);
        let (mut clock, timing) =
            (Clock::sudden_death(full_clock), Timing { full_clock, ..Timing::default() });
        for empties in (1..=60).rev().step_by(2) {
            // The last moves are solved at once.
            let thinking =
                if empties > 16 { clock.allot(empties, &timing).1 } else { Duration::ZERO };
            clock.remaining -= thinking + Duration::from_millis(10);
        }
        assert!(clock.remaining > Duration::from_secs(1), "{clock:?}");
    }

    /// Black uses the target of each move until the game is solved, and the GUI adds `lag` to each.
    /// Returns what is left of 10 s, which the GUI shows as `shown` makes it.
    fn left_after_game(lag: Duration, shown: fn(Duration) -> Duration) -> Option<Duration> {
        let (mut game, mut log) = (crate::board::Game::default(), TimeLog::default());
        let (full_clock, mut rng) = (Duration::from_secs(10), fastrand::Rng::with_seed(1));
        let mut left = full_clock;
        while !game.is_over() {
            let position = game.position();
            if position.turn == Color::Black {
                let (clock, empties) = (Clock::sudden_death(shown(left)), position.empties().len());
                let timing =
                    Timing { full_clock, lag: log.lag(position, clock), ..Timing::default() };
                let time =
                    if empties > 20 { clock.allot(empties, &timing).0 } else { Duration::ZERO };
                log.charge(position, time, clock.remaining);
                left = left.checked_sub(time + lag)?;
            }
            let square = position.legal_moves().pick(&mut rng);
            game.play(square.map_or(crate::board::Move::Pass, Into::into)).unwrap();
        }
        Some(left)
    }

    #[test]
    fn a_gui_that_lags_gets_a_larger_reserve() {
        for millis in [0, 50, 200] {
            let left = left_after_game(Duration::from_millis(millis), |left| left);
            assert!(left.is_some_and(|left| left < Duration::from_secs(2)), "{millis}: {left:?}");
        }
    }

    #[test]
    fn only_a_clock_that_is_never_filled_again_shows_a_lag() {
        let (game, mut log) = (sample::game("f5d6c3d3c4f4"), TimeLog::default());
        let millis = Duration::from_millis;
        for (&position, left) in game.positions().iter().step_by(2).zip([901, 801, 701]) {
            log.charge(position, millis(70), millis(left));
        }
        let plain = Clock::sudden_death(millis(601));
        let refilled =
            [Clock { increment: millis(100), ..plain }, Clock { moves_to_go: Some(9), ..plain }];
        assert_eq!(log.lag(game.position(), plain), millis(30));
        assert_eq!(refilled.map(|clock| log.lag(game.position(), clock)), [Duration::ZERO; 2]);
    }

    #[test]
    fn whole_seconds_are_not_taken_for_a_lag() {
        let left = left_after_game(Duration::ZERO, |left| Duration::from_secs(left.as_secs()));
        assert!(left.unwrap() < Duration::from_secs(3), "{left:?}");
    }

    #[test]
    fn a_faster_solver_leaves_more_time_for_each_move_before_the_endgame() {
        let target = |nodes_per_second| {
            let timing = Timing { speed: SolvingSpeed { nodes_per_second }, ..Timing::default() };
            Clock::sudden_death(Duration::from_secs(60)).allot(36, &timing).0
        };
        assert!(target(300e6) > target(3e6).mul_f64(1.3));
    }

    #[test]
    fn a_new_game_or_an_undo_gives_time_back() {
        let game = sample::game("f5d6c3d3c4");
        let mut sheet = TimeLog::default();
        for &position in &game.positions()[..5] {
            sheet.charge(position, Duration::from_secs(1), Duration::ZERO);
        }
        assert_eq!(sheet.spent(game.position()).as_secs(), 2);
        assert_eq!(sheet.spent(game.positions()[2]).as_secs(), 1);
        assert_eq!(sheet.spent(Position::START).as_secs(), 0);
    }
}
