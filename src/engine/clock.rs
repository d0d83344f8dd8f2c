//! Dividing a game's time among its moves.

use std::time::Duration;

use crate::board::{Board, Color, Position, SquareSet};

/// One thread solves 20 empty squares in about this many seconds.
const SECONDS_TO_SOLVE_20: f64 = 0.03;
/// How much longer each further empty square takes.
const GROWTH_PER_EMPTY: f64 = 2.3;

/// The mover's clock as it stands now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// The moves, this one included, after which the clock is filled again.
    pub moves_to_go: Option<u32>,
}

/// The most empty squares that an exact search can be expected to finish in this time.
pub fn solvable_in(time: Duration) -> f64 {
    20.0 + (time.as_secs_f64() / SECONDS_TO_SOLVE_20).max(1e-6).log(GROWTH_PER_EMPTY)
}

impl Clock {
    pub fn sudden_death(remaining: Duration) -> Self {
        Self { remaining, increment: Duration::ZERO, moves_to_go: None }
    }

    /// The time that this move should get, and the time that it must not pass.
    pub fn allot(self, empties: u32) -> (Duration, Duration) {
        // Kept back for pipes, a busy machine and the instant moves at the end.
        let reserve = (self.remaining / 25 + Duration::from_millis(40)).min(self.remaining / 2);
        let usable = self.remaining - reserve.min(Duration::from_secs(2));
        // Moves cost next to nothing once the game is solved, so the time is for those before.
        let unsolved = (f64::from(empties) - solvable_in(usable / 8)).max(0.0);
        let shares = (unsolved / 2.0 + 2.0)
            .min(self.moves_to_go.map_or(f64::MAX, |moves| moves.max(1).into()));
        // The first moves are nearly equal, and looking deeper tells little more about them.
        let weight = if empties > 52 && self.moves_to_go.is_none() { 0.6 } else { 1.0 };
        let target = usable.mul_f64(weight / shares) + self.increment;
        let most = if shares > 1.0 { usable.mul_f64(0.6) + self.increment } else { usable };
        let limit = (target * 3).min(most).min(usable);
        (target.min(limit), limit)
    }
}

/// The time of the engine's own moves, for a clock that it keeps itself.
///
/// No protocol says reliably when a game begins or a move is taken back. But discs never leave
/// the board, so a move belongs to the present game only if its discs are still there.
#[derive(Default)]
pub struct Timesheet(Vec<(SquareSet, Color, Duration)>);

impl Timesheet {
    /// What the side to move has spent on the way to this position.
    pub fn spent(&self, position: Position) -> Duration {
        let own = self.0.iter().filter(|&&(empties, color, _)| {
            color == position.turn && precedes(empties, position.board)
        });
        own.map(|&(_, _, time)| time).sum()
    }

    pub fn charge(&mut self, position: Position, time: Duration) {
        self.0.retain(|&(empties, _, _)| precedes(empties, position.board));
        self.0.push((position.board.empties(), position.turn, time));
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
            for empties in (1..=60).rev() {
                let (target, limit) = clock.allot(empties);
                assert!(target <= limit && (limit < clock.remaining || limit.is_zero()));
                clock.remaining = clock.remaining - limit + clock.increment;
            }
        }
    }

    #[test]
    fn most_of_the_clock_is_spent_before_the_ending() {
        let mut clock = Clock::sudden_death(Duration::from_secs(60));
        for empties in (24..=60).rev().step_by(2) {
            clock.remaining -= clock.allot(empties).0;
        }
        assert!((1..10).contains(&clock.remaining.as_secs()), "{clock:?}");
    }

    #[test]
    fn a_new_game_or_an_undo_gives_time_back() {
        let game = sample::game("f5d6c3d3c4");
        let mut sheet = Timesheet::default();
        for &position in &game.positions()[..5] {
            sheet.charge(position, Duration::from_secs(1));
        }
        assert_eq!(sheet.spent(game.position()).as_secs(), 2);
        assert_eq!(sheet.spent(game.positions()[2]).as_secs(), 1);
        assert_eq!(sheet.spent(Position::START).as_secs(), 0);
    }
}
