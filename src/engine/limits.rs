//! What may end a search.

use std::time::Duration;

use web_time::Instant;

use super::clock::{Clock, Timing};
use crate::board::Board;
use crate::search::{Budget, Horizon, Selectivity};

/// What ends a search. Where several limits apply, the tightest wins.
///
/// The default is no limit beyond the level's own. Master then takes one second for a move.
///
/// ```
/// use std::time::Duration;
/// use montano::Limits;
///
/// let limits = Limits::depth(20).and(Limits::move_time(Duration::from_secs(2)));
/// assert_eq!(limits.and(Limits::depth(24)), limits);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    /// A GUI's depth, which holds only until the endgame can be solved.
    pub(crate) midgame_depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) game_time: Option<Duration>,
    /// What a match's referee adds to `game_time` after each move.
    pub(crate) increment: Duration,
    /// A clock that the GUI or referee keeps.
    pub(crate) clock: Option<Clock>,
}

/// A whole game's review takes this long where no limit is given.
const REVIEW_TIME: Duration = Duration::from_secs(10);

fn tightest<T: Ord>(first: Option<T>, second: Option<T>) -> Option<T> {
    first.into_iter().chain(second).min()
}

impl Limits {
    /// A longer time counts as this one, which keeps the clock's arithmetic from overflowing.
    pub(crate) const LONGEST_TIME: Duration = Duration::from_secs(366 * 24 * 3600);

    /// Looks this many moves ahead and no further, but at least one. Passes do not count.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies.clamp(1, 64)), ..Self::default() }
    }

    /// Visits about this many positions for each move. It replaces a level's own limits on time,
    /// so on one thread the moves do not depend on the machine.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Takes at most this time for each move.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time.min(Self::LONGEST_TIME)), ..Self::default() }
    }

    /// Takes at most this time for all its moves in a game, or for a whole review. The engine
    /// keeps the clock itself.
    pub fn game_time(time: Duration) -> Self {
        Self { game_time: Some(time.min(Self::LONGEST_TIME)), ..Self::default() }
    }

    /// Plays on a clock that the caller keeps, which has `remaining` now and gains `increment`
    /// after each move. Hints and reviews ignore it.
    pub fn clock(remaining: Duration, increment: Duration) -> Self {
        let [remaining, increment] =
            [remaining, increment].map(|time| time.min(Self::LONGEST_TIME));
        Self { clock: Some(Clock { remaining, increment, moves_to_go: None }), ..Self::default() }
    }

    /// Both limits at once. Of two clocks, the one with less time remains.
    pub fn and(self, other: Self) -> Self {
        Self {
            depth: tightest(self.depth, other.depth),
            midgame_depth: tightest(self.midgame_depth, other.midgame_depth),
            nodes: tightest(self.nodes, other.nodes),
            move_time: tightest(self.move_time, other.move_time),
            game_time: tightest(self.game_time, other.game_time),
            increment: self.increment.max(other.increment),
            clock: self.clock.into_iter().chain(other.clock).min_by_key(|clock| clock.remaining),
        }
    }

    pub(super) fn limits_each_move(self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.move_time.is_some()
    }

    pub(super) fn has_clock(self) -> bool {
        self.clock.is_some() || self.game_time.is_some()
    }

    /// Whether a match's referee has a time to enforce.
    #[cfg(feature = "cli")]
    pub(crate) fn is_timed(self) -> bool {
        self.move_time.is_some() || self.game_time.is_some()
    }

    /// What the mover's clock shows, or zero without one.
    pub(super) fn time_left(self) -> Duration {
        self.clock.map(|clock| clock.remaining).or(self.game_time).unwrap_or_default()
    }

    /// Shares out the time for a whole game that is searched from its end. The function gives the
    /// limits for the position after so many moves and passes.
    pub(crate) fn over_game(self) -> impl Fn(usize) -> Self {
        let is_unlimited = !self.limits_each_move() && self.midgame_depth.is_none();
        let (total, start) =
            (self.game_time.or(is_unlimited.then_some(REVIEW_TIME)), Instant::now());
        move |index| {
            // Later moves get more than an even share, for the chance of an exact score. The played
            // move's search takes up to half as long again.
            let left = total.map(|total| total.saturating_sub(start.elapsed()));
            let share = left.map(|left| left * 2 / (index as u32 + 4));
            Self { move_time: tightest(share, self.move_time), game_time: None, ..self }
        }
    }

    /// The last iteration that the depths allow.
    pub(super) fn goal(self, board: Board) -> Horizon {
        let empties = board.empties().len();
        let by_gui = self.midgame_depth.map(|depth| goal_of_midgame_depth(depth, empties));
        let by_depth = self.depth.map(|depth| Horizon::of_depth(depth, board));
        tightest(by_gui, by_depth).unwrap_or(Horizon::Exact)
    }

    pub(super) fn budget(self, empties: u32, timing: &Timing) -> Option<Budget> {
        let own_clock =
            self.game_time.map(|total| Clock::sudden_death(total.saturating_sub(timing.spent)));
        let by_clock =
            self.clock.into_iter().chain(own_clock).map(|clock| clock.allot(empties, timing)).min();
        // Stopping and answering take a moment too.
        let by_move = self.move_time.map(|time| time - (time / 20).min(Duration::from_millis(5)));
        let limit = by_clock.map(|(_, limit)| limit).into_iter().chain(by_move).min()?;
        let target = by_clock.map(|(target, _)| target);
        Some(Budget { target, ..Budget::from_now(limit) })
    }

    /// Whether the clock is filled again after this move, so that what it leaves is lost.
    pub(super) fn ends_period(self) -> bool {
        self.clock.and_then(|clock| clock.moves_to_go).is_some_and(|moves| moves <= 1)
    }
}

/// An endgame is solved from the point where that costs about as much as the midgame depth.
fn goal_of_midgame_depth(depth: u32, empties: u32) -> Horizon {
    let exact_from = (2 * depth + 2).min(10 + 2 * depth / 3).max(depth);
    match empties.saturating_sub(exact_from) {
        0 => Horizon::Exact,
        // At depth 12 that is 20 empty squares, as in NTest.
        1..=2 if depth >= 6 => Horizon::Outcome,
        1..=4 if depth >= 10 => Horizon::Selective(Selectivity::MOST_SELECTIVE),
        _ => Horizon::Plies(depth),
    }
}
