//! Judging the moves of a game.

use std::time::{Duration, Instant};

use super::clock::Timing;
use super::limits::Approach;
use super::{Executor, Limits, Request};
use crate::board::{Color, Move, Position, SquareSet};
use crate::eval::Score;
use crate::search::{Budget, Control, Plan, Reach};

/// For a whole game, where no limit is given.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Scores are for the side that made the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The move's place in the game, from 0, passes included.
    pub index: usize,
    pub mover: Color,
    pub played: Move,
    pub score: Score,
    pub best: Move,
    pub best_score: Score,
    /// The lesser of those behind the two scores.
    pub reach: Reach,
}

impl Verdict {
    pub fn loss(&self) -> Score {
        Score(self.best_score.0 - self.score.0)
    }
}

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
        control: &Control,
        on_verdict: &mut dyn FnMut(Verdict),
    ) {
        let (game, limits) = (&request.game, GameLimits::new(request.limits));
        for (index, &played) in game.moves().iter().enumerate().rev() {
            let position = game.positions()[index];
            let approach = limits.at(index).approach(
                request.level.analyst(),
                position.board,
                &Timing::default(),
            );
            let verdict = self.judge(index, position, played, approach, control);
            if control.is_stopped() {
                return;
            }
            on_verdict(verdict);
        }
    }

    fn judge(
        &mut self,
        index: usize,
        position: Position,
        played: Move,
        approach: Approach,
        control: &Control,
    ) -> Verdict {
        let Position { board, turn: mover } = position;
        let report = self.search(board, approach, control, &mut |_| {});
        let (best, best_score) = (report.best().first_move(), report.best().score);
        let verdict = Verdict {
            index,
            mover,
            played,
            score: best_score,
            best,
            best_score,
            reach: report.reach,
        };
        let (Move::Place(square), false) = (played, played == best) else { return verdict };

        // Scores compare only at equal reach.
        let restarted = |budget| Budget { start: Instant::now(), target: None, ..budget };
        let budget = approach.plan.budget.map(restarted);
        let plan =
            Plan { goal: report.reach, among: SquareSet::of(square), budget, ..approach.plan };
        let own = self.search(board, Approach { plan, ..approach }, control, &mut |_| {});
        let (score, reach) = (own.best().score, own.reach.min(report.reach));
        if score >= best_score {
            let score = if report.is_exact() { best_score } else { score };
            Verdict { score, best: played, best_score: score, reach, ..verdict }
        } else {
            Verdict { score, reach, ..verdict }
        }
    }
}
