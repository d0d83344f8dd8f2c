//! The one place where a level and the given limits become the plan of a search.

use std::time::Duration;

use super::clock::Timing;
use super::skill::Skill;
use super::{Level, Limits};
use crate::board::Board;
use crate::eval::Classic;
use crate::human::MoveScores;
use crate::search::{Budget, Horizon, Plan, SOLO_PLIES};

/// A forced move or a pass needs only a rough score, which takes well under a millisecond.
const FORCED_MOVE_NODES: u64 = 4000;
/// From this many empty squares on, Expert counts discs at the end of the game.
const EXPERT_ENDGAME: u32 = 12;

impl Level {
    /// The limits that hold in a position with this many empty squares. The tightest then wins.
    fn resolve(self, mut given: Limits, empties: u32) -> Limits {
        let (none, depth) = (Limits::default(), Limits::depth);
        let millis = |time| Limits::move_time(Duration::from_millis(time));
        let minutes = |time: u8| Limits::game_time(Duration::from_secs(60 * u64::from(time)));
        // A level's own limits either hold always, or are a default.
        let (mut always, mut default) = match self {
            Self::Easy | Self::ReveInstant => (depth(1), none),
            Self::Hard => (none, depth(4)),
            Self::Expert if empties <= EXPERT_ENDGAME => (none, depth(empties).and(millis(333))),
            Self::Expert => (none, depth(7).and(millis(333))),
            Self::ReveMinutes(time) => (minutes(time), none),
            Self::Skill(n) => (depth(Skill::numbered(n).depth(empties)).and(millis(900)), none),
            Self::Human(_) => (depth(MoveScores::depth(empties)), none),
            Self::Reve | Self::Master | Self::Ladder(_) => {
                match (given.has_clock(), given.midgame_depth) {
                    (true, _) => (none, none),
                    // A GUI offers depths that no search would finish, and does not always cancel one.
                    (false, Some(_)) => (none, millis(120_000)),
                    (false, None) => (none, millis(1000)),
                }
            }
        };
        if !self.follows_gui_depth() {
            given.midgame_depth = None;
        }
        if given.limits_each_move() {
            default = none;
        }
        if given.nodes.is_some() {
            (always.move_time, always.game_time) = (None, None);
        }
        given.and(always).and(default)
    }

    fn plan(self, given: Limits, board: Board, timing: &Timing) -> Plan {
        let empties = board.empties().len();
        let limits = self.resolve(given, empties);
        let (goal, budget) = (limits.goal(board), limits.budget(empties, timing));
        let solves = goal == Horizon::Exact;
        let classic = match self {
            Self::Easy | Self::Hard => Some(Classic::DiscCount),
            Self::Expert if solves && (limits.depth.is_some() || empties <= EXPERT_ENDGAME) => {
                Some(Classic::DiscCount)
            }
            Self::Expert => Some(Classic::SquareTable),
            Self::ReveInstant | Self::ReveMinutes(_) | Self::Reve => {
                let can_solve = solves && reve_can_solve(empties, budget, limits.nodes, timing);
                (!can_solve).then_some(Classic::Iago)
            }
            Self::Skill(_) | Self::Human(_) | Self::Master | Self::Ladder(_) => None,
        };
        // Only Master's search can be selective or prove an outcome. The others keep to the
        // midgame depth instead.
        let goal = match (classic, goal, limits.midgame_depth) {
            (Some(_), Horizon::Selective(_) | Horizon::Outcome, Some(depth)) => {
                Horizon::Plies(depth)
            }
            _ => goal,
        };
        Plan { classic, budget, node_limit: limits.nodes, ..Plan::as_asked(goal) }
    }

    /// The plan for a move that is played, which has to leave time for the rest of the game.
    pub(super) fn plan_move(self, given: Limits, board: Board, timing: &Timing) -> Plan {
        let (level, given) = self.for_play(given);
        let mut plan = level.plan(given, board, timing);
        if let Some(budget) = &mut plan.budget {
            budget.saves_time = level == Self::Master && !given.ends_period();
            if board.moves().len() <= 1 && plan.goal > Horizon::Plies(SOLO_PLIES) {
                plan.node_limit = Some(FORCED_MOVE_NODES);
            }
        }
        plan
    }

    /// The plan for hints and reviews, which run on the user's time and not on the game's clock.
    pub(crate) fn plan_analysis(self, given: Limits, board: Board) -> Plan {
        let given = self.limits_for_analysis(given);
        self.analyst().plan(Limits { clock: None, ..given }, board, &Timing::default())
    }

    /// The plan for the opponent's time, if the level's next move could build on such a search. It
    /// ends within five minutes, so that an engine whose user has left goes idle.
    #[cfg(feature = "cli")]
    pub(crate) fn plan_pondering(self, given: Limits, board: Board) -> Option<Plan> {
        let (level, given) = self.for_play(given);
        let (plan, limit) =
            (level.plan(given, board, &Timing::default()), Duration::from_secs(300));
        let budget = Budget { target: Some(limit), ..Budget::from_now(limit) };
        (level == Self::Master && super::calls::builds_on_table(&plan))
            .then_some(Plan { budget: Some(budget), ..plan })
    }

    /// The level that gives this one's hints and reviews. Skill and human levels and the
    /// ladders weaken only their play.
    pub(crate) fn analyst(self) -> Self {
        if matches!(self, Self::Skill(_) | Self::Human(_) | Self::Ladder(_)) {
            Self::Master
        } else {
            self
        }
    }

    /// The percentile of tournament players whose moves this level predicts.
    pub(crate) fn percentile(self) -> u8 {
        if let Self::Human(percentile) = self { percentile } else { 50 }
    }

    /// Whether it searches as deep as a GUI says. The others are fixed opponents.
    pub(crate) fn follows_gui_depth(self) -> bool {
        matches!(self, Self::Reve | Self::Master)
    }
}

/// Reve solves a position if that should take no more than a quarter of the move's allowance.
fn reve_can_solve(
    empties: u32,
    budget: Option<Budget>,
    nodes: Option<u64>,
    timing: &Timing,
) -> bool {
    let by_nodes = nodes.map(|nodes| timing.speed.time_for(nodes));
    let time = budget.map(|budget| budget.limit).into_iter().chain(by_nodes).min();
    time.is_none_or(|time| f64::from(empties) <= timing.speed.solvable_in(time / 4))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;
    use crate::engine::clock::Clock;

    fn planned(
        level: &str,
        limits: Limits,
        empties: u32,
    ) -> (Option<Classic>, Horizon, Option<u128>) {
        let board = sample::played_board(&mut fastrand::Rng::with_seed(1), empties);
        let plan = level.parse::<Level>().unwrap().plan(limits, board, &Timing::default());
        (plan.classic, plan.goal, plan.budget.map(|budget| budget.limit.as_millis()))
    }

    #[test]
    fn fixed_levels_ignore_the_guis_depth_but_not_the_command_lines() {
        let gui = Limits { midgame_depth: Some(12), ..Limits::default() };
        let (discs, table) = (Some(Classic::DiscCount), Some(Classic::SquareTable));
        assert_eq!(planned("hard", gui, 40), (discs, Horizon::Plies(4), None));
        assert_eq!(planned("expert", gui, 13), (table, Horizon::Plies(7), Some(328)));
        assert_eq!(planned("expert", gui, 12), (discs, Horizon::Exact, Some(328)));
        assert_eq!(
            planned("expert", Limits { depth: Some(9), ..gui }, 12),
            (table, Horizon::Plies(9), None)
        );
        assert_eq!(planned("reve-instant", gui, 5).1, Horizon::Plies(1));
    }

    #[test]
    fn a_node_limit_leaves_no_level_a_limit_on_time() {
        let limits = Limits { nodes: Some(1000), ..Limits::default() };
        for level in Level::all() {
            assert_eq!(planned(&level.to_string(), limits, 40).2, None, "{level}");
        }
        assert_eq!(planned("reve", limits, 40).0, Some(Classic::Iago));
    }

    #[test]
    fn time_is_saved_only_by_master_and_only_where_a_later_move_gains_it() {
        let timing = Timing::default();
        let limits = |moves_to_go| {
            let clock = Clock { moves_to_go, ..Clock::sudden_death(Duration::from_secs(10)) };
            Limits { clock: Some(clock), ..Limits::default() }
        };
        let saves_time = |plan: Plan| plan.budget.unwrap().saves_time;
        let plays = |level: Level, moves_to_go| {
            saves_time(level.plan_move(limits(moves_to_go), Board::START, &timing))
        };
        assert!(plays(Level::Master, None) && plays(Level::Master, Some(2)));
        assert!(!plays(Level::Master, Some(1)));
        assert!(!plays(Level::Reve, None) && !plays(Level::Skill(20), None));
        assert!(!saves_time(Level::Master.plan(limits(None), Board::START, &timing)));
    }

    #[test]
    fn only_a_midgame_depth_extends_to_the_end() {
        let gui = Limits { midgame_depth: Some(12), ..Limits::default() };
        assert_eq!(planned("master", gui, 18).1, Horizon::Exact);
        assert_eq!(planned("master", gui, 20).1, Horizon::Outcome);
        assert_eq!(planned("reve", gui, 18).0, None);
        assert_eq!(planned("reve", gui, 20).1, Horizon::Plies(12));
        assert_eq!(
            planned("master", Limits { depth: Some(12), ..gui }, 18),
            (None, Horizon::Plies(12), None)
        );
        assert_eq!(planned("master", Limits::default(), 40).2, Some(995));
    }
}
