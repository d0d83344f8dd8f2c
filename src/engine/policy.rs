//! What each level does: its own limits, its evaluation, its book, and how it picks a move.

use std::time::Duration;

use super::clock::Timing;
use super::level::Level;
use super::limits::Limits;
use super::skill::Skill;
use crate::board::Board;
use crate::eval::Classic;
use crate::human::MoveScores;
use crate::search::{Budget, Horizon, Plan, SOLO_PLIES};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
const EXPERT_MOVE_TIME: Duration = Duration::from_millis(333);
const SKILL_MOVE_TIME: Duration = Duration::from_millis(900);
/// A GUI offers depths that no search would finish, and does not always cancel one.
const GUI_MOVE_TIME: Duration = Duration::from_secs(120);
/// Well under a millisecond.
const FORCED_MOVE_NODES: u64 = 4000;
/// From this many empty squares on, Expert counts discs at the end of the game.
const EXPERT_ENDGAME: u32 = 12;

/// How a level searches one position.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub method: Method,
    pub plan: Plan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Classic(Classic),
    /// Master's search, which is also the solver.
    Learned,
}

/// How a level picks its move.
#[derive(Clone, Copy)]
pub enum Choice {
    /// The best that its search finds.
    Best,
    /// The one that looks best once errors are added to the scores.
    Blurred(Skill),
    /// One that this percentile of tournament players might choose.
    Imitated(u8),
}

impl Policy {
    pub fn with_lines(self, lines: usize) -> Self {
        Self { plan: Plan { lines, ..self.plan }, ..self }
    }
}

impl Level {
    /// The level that gives this one's hints and reviews. Skill and human levels weaken only
    /// their play.
    pub(crate) fn analyst(self) -> Self {
        if matches!(self.choice(), Choice::Best) { self } else { Self::Master }
    }

    pub(super) fn choice(self) -> Choice {
        match self {
            Self::Skill(number) => Choice::Blurred(Skill::numbered(number)),
            Self::Human(percentile) => Choice::Imitated(percentile),
            _ => Choice::Best,
        }
    }

    /// The percentile of tournament players whose moves this level predicts.
    pub(crate) fn percentile(self) -> u8 {
        if let Self::Human(percentile) = self { percentile } else { 50 }
    }

    pub(super) fn uses_book(self) -> bool {
        self == Self::Master
    }

    pub(super) fn ponders(self) -> bool {
        self == Self::Master
    }

    /// Whether it searches as deep as a GUI says. The others are fixed opponents.
    pub(crate) fn follows_gui_depth(self) -> bool {
        matches!(self, Self::Reve | Self::Master)
    }

    pub(super) fn policy(self, limits: Limits, board: Board, timing: &Timing) -> Policy {
        let empties = board.empties().len();
        let limits = self.with_own_limits(limits, empties);
        let (goal, budget) = (limits.goal(board), limits.budget(empties, timing));
        let solves = goal == Horizon::Exact;
        let method = match self {
            Self::Easy | Self::Hard => Method::Classic(Classic::DiscCount),
            Self::Expert if solves && (limits.depth.is_some() || empties <= EXPERT_ENDGAME) => {
                Method::Classic(Classic::DiscCount)
            }
            Self::Expert => Method::Classic(Classic::SquareTable),
            Self::ReveInstant | Self::ReveMinutes(_) | Self::Reve => {
                match solves && reve_can_solve(empties, budget, limits.nodes, timing) {
                    true => Method::Learned,
                    false => Method::Classic(Classic::Iago),
                }
            }
            Self::Skill(_) | Self::Human(_) | Self::Master => Method::Learned,
        };
        // Only Master's search can be selective or prove an outcome. The others keep to the
        // midgame depth instead.
        let goal = match (method, goal, limits.midgame_depth) {
            (Method::Classic(_), Horizon::Selective(_) | Horizon::Outcome, Some(depth)) => {
                Horizon::Plies(depth)
            }
            _ => goal,
        };
        Policy { method, plan: Plan { budget, node_limit: limits.nodes, ..Plan::as_asked(goal) } }
    }

    /// The same for a move that is played, which has to leave time for the rest of the game.
    pub(super) fn playing_policy(self, limits: Limits, board: Board, timing: &Timing) -> Policy {
        let mut policy = self.policy(limits, board, timing);
        let Plan { budget: Some(budget), goal, node_limit, .. } = &mut policy.plan else {
            return policy;
        };
        budget.saves_time = self == Self::Master && !limits.ends_period();
        // A forced move or a pass needs only a rough score.
        if board.moves().len() <= 1 && *goal > Horizon::Plies(SOLO_PLIES) {
            *node_limit = Some(FORCED_MOVE_NODES);
        }
        policy
    }

    fn with_own_limits(self, mut given: Limits, empties: u32) -> Limits {
        given.midgame_depth = given.midgame_depth.filter(|_| self.follows_gui_depth());
        // A limit on each move replaces some levels' own, and a node limit replaces those on time.
        let limits_moves =
            given.depth.is_some() || given.nodes.is_some() || given.move_time.is_some();
        let on_time = |own| if given.nodes.is_none() { own } else { Limits::default() };
        given.and(match self {
            Self::Easy | Self::ReveInstant => Limits::depth(1),
            Self::ReveMinutes(minutes) => {
                on_time(Limits::game_time(Duration::from_secs(60 * u64::from(minutes))))
            }
            Self::Skill(number) => Limits::depth(Skill::numbered(number).depth(empties))
                .and(on_time(Limits::move_time(SKILL_MOVE_TIME))),
            Self::Human(_) => Limits::depth(MoveScores::depth(empties)),
            _ if limits_moves => Limits::default(),
            Self::Hard => Limits::depth(4),
            Self::Expert => Limits::depth(if empties <= EXPERT_ENDGAME { empties } else { 7 })
                .and(Limits::move_time(EXPERT_MOVE_TIME)),
            _ if given.game_time.is_some() || given.clock.is_some() => Limits::default(),
            _ if given.midgame_depth.is_some() => Limits::move_time(GUI_MOVE_TIME),
            Self::Reve | Self::Master => Limits::move_time(DEFAULT_MOVE_TIME),
        })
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
    use crate::engine::Clock;

    fn policy(level: &str, limits: Limits, empties: u32) -> (Method, Horizon, Option<u128>) {
        let board = sample::played_board(&mut fastrand::Rng::with_seed(1), empties);
        let Policy { method, plan } =
            level.parse::<Level>().unwrap().policy(limits, board, &Timing::default());
        (method, plan.goal, plan.budget.map(|budget| budget.limit.as_millis()))
    }

    #[test]
    fn fixed_levels_ignore_the_guis_depth_but_not_the_command_lines() {
        let gui = Limits { midgame_depth: Some(12), ..Limits::default() };
        let (discs, table) =
            (Method::Classic(Classic::DiscCount), Method::Classic(Classic::SquareTable));
        assert_eq!(policy("hard", gui, 40), (discs, Horizon::Plies(4), None));
        assert_eq!(policy("expert", gui, 13), (table, Horizon::Plies(7), Some(328)));
        assert_eq!(policy("expert", gui, 12), (discs, Horizon::Exact, Some(328)));
        assert_eq!(
            policy("expert", Limits { depth: Some(9), ..gui }, 12),
            (table, Horizon::Plies(9), None)
        );
        assert_eq!(policy("reve-instant", gui, 5).1, Horizon::Plies(1));
    }

    #[test]
    fn a_node_limit_leaves_no_level_a_limit_on_time() {
        let limits = Limits { nodes: Some(1000), ..Limits::default() };
        for level in Level::all() {
            assert_eq!(policy(&level.to_string(), limits, 40).2, None, "{level}");
        }
        assert_eq!(policy("reve", limits, 40).0, Method::Classic(Classic::Iago));
    }

    #[test]
    fn time_is_saved_only_by_master_and_only_where_a_later_move_gains_it() {
        let timing = Timing::default();
        let limits = |moves_to_go| {
            let clock = Clock { moves_to_go, ..Clock::sudden_death(Duration::from_secs(10)) };
            Limits { clock: Some(clock), ..Limits::default() }
        };
        let saves_time = |policy: Policy| policy.plan.budget.unwrap().saves_time;
        let plays = |level: Level, moves_to_go| {
            saves_time(level.playing_policy(limits(moves_to_go), Board::START, &timing))
        };
        assert!(plays(Level::Master, None) && plays(Level::Master, Some(2)));
        assert!(!plays(Level::Master, Some(1)));
        assert!(!plays(Level::Reve, None) && !plays(Level::Skill(20), None));
        assert!(!saves_time(Level::Master.policy(limits(None), Board::START, &timing)));
    }

    #[test]
    fn only_a_midgame_depth_extends_to_the_end() {
        let gui = Limits { midgame_depth: Some(12), ..Limits::default() };
        assert_eq!(policy("master", gui, 18).1, Horizon::Exact);
        assert_eq!(policy("master", gui, 20).1, Horizon::Outcome);
        assert_eq!(policy("reve", gui, 18).0, Method::Learned);
        assert_eq!(policy("reve", gui, 20).1, Horizon::Plies(12));
        assert_eq!(
            policy("master", Limits { depth: Some(12), ..gui }, 18),
            (Method::Learned, Horizon::Plies(12), None)
        );
        assert_eq!(policy("master", Limits::default(), 40).2, Some(995));
    }
}
