//! Judging the moves of a game.

use std::time::{Duration, Instant};

use super::clock::Timing;
use super::executor::Executor;
use super::limits::Limits;
use super::move_review::MoveReview;
use super::policy::Policy;
use super::request::Request;
use crate::board::{Move, Position, SquareSet};
use crate::search::{Budget, Control, Plan};

/// For a whole game, where no limit is given.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Shares out the time for a whole game, which is searched from its end.
pub(super) struct GameLimits {
    limits: Limits,
    total: Option<Duration>,
    start: Instant,
}

impl GameLimits {
    pub fn new(limits: Limits) -> Self {
        let Limits { depth, midgame_depth, nodes, move_time, game_time, .. } = limits;
        let unlimited = depth.or(midgame_depth).is_none() && nodes.is_none() && move_time.is_none();
        Self {
            limits,
            total: game_time.or(unlimited.then_some(DEFAULT_TIME)),
            start: Instant::now(),
        }
    }

    /// For the position after `index` moves.
    pub fn at(&self, index: usize) -> Limits {
        // Later moves get more than an even share, for the chance of an exact score. The played
        // move's search takes up to half as long again.
        let left = self.total.map(|total| total.saturating_sub(self.start.elapsed()));
        let share = left.map(|left| left * 2 / (index as u32 + 4));
        let move_time = share.into_iter().chain(self.limits.move_time).min();
        Limits { move_time, game_time: None, clock: None, ..self.limits }
    }
}

impl Executor {
    /// Works back from the end, so that each search finds the later ones in the table and the
    /// quick endings leave their time to the rest.
    pub(super) fn review(
        &mut self,
        request: &Request,
        from: usize,
        control: &Control,
        on_move: &mut dyn FnMut(MoveReview),
    ) {
        let (game, limits) = (&request.game, GameLimits::new(request.limits));
        for (index, &played) in game.moves().iter().enumerate().skip(from).rev() {
            let position = game.positions()[index];
            let policy = request.level.analyst().policy(
                limits.at(index),
                position.board,
                &Timing::default(),
            );
            let reviewed = self.judge(index, position, played, policy, control);
            if control.is_stopped() {
                return;
            }
            if played != Move::Pass {
                on_move(reviewed);
            }
        }
    }

    fn judge(
        &mut self,
        index: usize,
        position: Position,
        played: Move,
        policy: Policy,
        control: &Control,
    ) -> MoveReview {
        let Position { board, turn: mover } = position;
        let report = self.search(board, policy, control, &mut |_| {});
        let (best, best_score) = (report.best().first_move(), report.best().score);
        let best = if position.are_alike(best, played) { played } else { best };
        let reviewed = MoveReview {
            index,
            mover,
            played,
            score: best_score,
            best,
            best_score,
            horizon: report.horizon,
        };
        let (Move::Place(square), false) = (played, played == best) else { return reviewed };

        // Scores compare only at equal depth.
        let restarted = |budget| Budget { start: Instant::now(), target: None, ..budget };
        let budget = policy.plan.budget.map(restarted);
        let plan =
            Plan { goal: report.horizon, among: SquareSet::of(square), budget, ..policy.plan };
        let own = self.search(board, Policy { plan, ..policy }, control, &mut |_| {});
        let (score, horizon) = (own.best().score, own.horizon.min(report.horizon));
        if score >= best_score {
            let score = if report.is_exact() { best_score } else { score };
            MoveReview { score, best: played, best_score: score, horizon, ..reviewed }
        } else {
            MoveReview { score, horizon, ..reviewed }
        }
    }
}
