//! What may end a search, and what that comes to for each level.

use std::time::{Duration, Instant};

use super::clock::Timing;
use super::{Clock, Level};
use crate::board::Board;
use crate::eval::Classic;
use crate::search::{Budget, Plan, Reach, SOLO_PLIES, Selectivity};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
const EXPERT_MOVE_TIME: Duration = Duration::from_millis(333);
const SKILL_MOVE_TIME: Duration = Duration::from_millis(900);
/// Well under a millisecond.
const FORCED_MOVE_NODES: u64 = 4000;
/// From this many empty squares on, Expert counts discs at the end of the game.
const EXPERT_ENDING: u32 = 12;
/// A GUI offers depths that no search would finish, and does not always cancel one.
const GUI_PATIENCE: Duration = Duration::from_secs(120);

/// Where several apply, the tightest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// This many plies and no further, at every stage of the game.
    pub depth: Option<u32>,
    /// A GUI's depth: endings are solved from a point that costs about as much.
    pub midgame_depth: Option<u32>,
    /// For each move. It replaces a level's own limits on time, which would not be repeatable.
    pub nodes: Option<u64>,
    pub move_time: Option<Duration>,
    /// A clock for the whole game, which the engine keeps itself.
    pub game_time: Option<Duration>,
    /// A clock that the GUI or referee keeps.
    pub clock: Option<Clock>,
}

/// How a position is to be searched.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    pub method: Method,
    pub plan: Plan,
}

impl Approach {
    /// For a move that is forced, or a pass: a long search is cut down to a rough score.
    pub fn at_once(mut self) -> Self {
        if self.plan.budget.is_some() && self.plan.goal > Reach::Plies(SOLO_PLIES) {
            self.plan.node_limit = Some(FORCED_MOVE_NODES);
        }
        self
    }

    pub fn with_lines(self, lines: usize) -> Self {
        Self { plan: Plan { lines, ..self.plan }, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Classic(Classic),
    /// Master's search, which is also the solver.
    Learned,
}

impl Limits {
    pub(super) fn approach(mut self, level: Level, board: Board, timing: &Timing) -> Approach {
        let empties = board.empties().len();
        self.add_those_of(level, empties);
        let by_gui = self.midgame_depth.map(|depth| goal_of_midgame_depth(depth, empties));
        let by_depth = self.depth.map(|depth| Reach::of_depth(depth, board));
        let goal = by_gui.into_iter().chain(by_depth).min().unwrap_or(Reach::Exact);
        let budget = self.budget(empties, timing);

        let method = match level {
            Level::Easy | Level::Hard => Method::Classic(Classic::DiscCount),
            Level::Expert
                if goal == Reach::Exact && (self.depth.is_some() || empties <= EXPERT_ENDING) =>
            {
                Method::Classic(Classic::DiscCount)
            }
            Level::Expert => Method::Classic(Classic::SquareTable),
            Level::Skill(_) | Level::Master => Method::Learned,
            Level::ReveInstant | Level::ReveMinutes(_) | Level::Reve => {
                let speed = timing.speed;
                let by_nodes = self.nodes.map(|nodes| speed.time_for(nodes));
                let time = budget.map(|budget| budget.limit).into_iter().chain(by_nodes).min();
                let affordable =
                    time.is_none_or(|time| f64::from(empties) <= speed.solvable_in(time / 4));
                if goal == Reach::Exact && affordable {
                    Method::Learned
                } else {
                    Method::Classic(Classic::Iago)
                }
            }
        };
        // Only Master's search can be selective or prove an outcome; the others keep to the midgame depth.
        let goal = match (method, goal, self.midgame_depth) {
            (Method::Classic(_), Reach::Selective(_) | Reach::Outcome, Some(depth)) => {
                Reach::Plies(depth)
            }
            _ => goal,
        };
        Approach { method, plan: Plan { budget, node_limit: self.nodes, ..Plan::as_asked(goal) } }
    }

    fn add_those_of(&mut self, level: Level, empties: u32) {
        if !matches!(level, Level::Reve | Level::Master) {
            self.midgame_depth = None;
        }
        let replaced = self.depth.is_some() || self.nodes.is_some() || self.move_time.is_some();
        match level {
            Level::Easy | Level::ReveInstant => self.depth = Some(1),
            Level::Hard if !replaced => self.depth = Some(4),
            Level::Expert if !replaced => {
                self.depth = Some(if empties <= EXPERT_ENDING { empties } else { 7 });
                self.move_time = Some(EXPERT_MOVE_TIME);
            }
            Level::Hard | Level::Expert => {}
            Level::ReveMinutes(_) if self.nodes.is_some() => {}
            Level::ReveMinutes(minutes) => {
                let own = Duration::from_secs(60 * u64::from(minutes));
                self.game_time = Some(self.game_time.map_or(own, |given| given.min(own)));
            }
            Level::Skill(skill) => {
                let own = skill.depth(empties);
                self.depth = Some(self.depth.map_or(own, |given| given.min(own)));
                let own = self.nodes.is_none().then_some(SKILL_MOVE_TIME);
                self.move_time = self.move_time.into_iter().chain(own).min();
            }
            Level::Reve | Level::Master
                if !replaced && self.game_time.is_none() && self.clock.is_none() =>
            {
                self.move_time = Some(if self.midgame_depth.is_some() {
                    GUI_PATIENCE
                } else {
                    DEFAULT_MOVE_TIME
                });
            }
            Level::Reve | Level::Master => {}
        }
    }

    fn budget(self, empties: u32, timing: &Timing) -> Option<Budget> {
        let own_clock =
            self.game_time.map(|total| Clock::sudden_death(total.saturating_sub(timing.spent)));
        let by_clock =
            self.clock.into_iter().chain(own_clock).map(|clock| clock.allot(empties, timing)).min();
        // Stopping and answering take a moment too.
        let by_move = self.move_time.map(|time| time - (time / 20).min(Duration::from_millis(5)));
        let limit = by_clock.map(|(_, limit)| limit).into_iter().chain(by_move).min()?;
        Some(Budget { start: Instant::now(), target: by_clock.map(|(target, _)| target), limit })
    }
}

fn goal_of_midgame_depth(depth: u32, empties: u32) -> Reach {
    let exact_from = (2 * depth + 2).min(10 + 2 * depth / 3).max(depth);
    match empties.saturating_sub(exact_from) {
        0 => Reach::Exact,
        // At depth 12 that is 20 empty squares, as in NTest.
        1..=2 if depth >= 6 => Reach::Outcome,
        1..=4 if depth >= 10 => Reach::Selective(Selectivity::BOLDEST),
        _ => Reach::Plies(depth),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    fn approach(level: &str, limits: Limits, empties: u32) -> (Method, Reach, Option<u128>) {
        let board = sample::played_board(&mut fastrand::Rng::with_seed(1), empties);
        let Approach { method, plan } =
            limits.approach(level.parse().unwrap(), board, &Timing::default());
        (method, plan.goal, plan.budget.map(|budget| budget.limit.as_millis()))
    }

    #[test]
    fn fixed_levels_ignore_the_guis_depth_but_not_the_command_lines() {
        let gui = Limits { midgame_depth: Some(12), ..Limits::default() };
        let (discs, table) =
            (Method::Classic(Classic::DiscCount), Method::Classic(Classic::SquareTable));
        assert_eq!(approach("hard", gui, 40), (discs, Reach::Plies(4), None));
        assert_eq!(approach("expert", gui, 13), (table, Reach::Plies(7), Some(328)));
        assert_eq!(approach("expert", gui, 12), (discs, Reach::Exact, Some(328)));
        assert_eq!(
            approach("expert", Limits { depth: Some(9), ..gui }, 12),
            (table, Reach::Plies(9), None)
        );
        assert_eq!(approach("reve-instant", gui, 5).1, Reach::Plies(1));
    }

    #[test]
    fn a_node_limit_leaves_no_level_a_limit_on_time() {
        let limits = Limits { nodes: Some(1000), ..Limits::default() };
        for level in Level::all() {
            assert_eq!(approach(&level.to_string(), limits, 40).2, None, "{level}");
        }
        assert_eq!(approach("reve", limits, 40).0, Method::Classic(Classic::Iago));
    }

    #[test]
    fn only_a_midgame_depth_extends_to_the_end() {
        let gui = Limits { midgame_depth: Some(12), ..Limits::default() };
        assert_eq!(approach("master", gui, 18).1, Reach::Exact);
        assert_eq!(approach("master", gui, 20).1, Reach::Outcome);
        assert_eq!(approach("reve", gui, 18).0, Method::Learned);
        assert_eq!(approach("reve", gui, 20).1, Reach::Plies(12));
        assert_eq!(
            approach("master", Limits { depth: Some(12), ..gui }, 18),
            (Method::Learned, Reach::Plies(12), None)
        );
        assert_eq!(approach("master", Limits::default(), 40).2, Some(995));
    }
}
