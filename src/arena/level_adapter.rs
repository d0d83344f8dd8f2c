//! Drives one of Montano's own levels.

use std::time::Instant;

use super::adapter::{Adapter, Fault, Reply, Terms, Turn};
use crate::engine::{Clock, Executor, Level, Limits, Request, Task};
use crate::search::Control;

/// Thinks on the referee's own thread: a hand-over would cost more than a fast level's move.
pub struct LevelAdapter {
    pub level: Level,
    pub executor: Executor,
}

impl Adapter for LevelAdapter {
    fn begin_game(&mut self, _terms: Terms, seed: u64, _deadline: Instant) -> Result<(), Fault> {
        self.executor.new_game(seed);
        Ok(())
    }

    fn choose(&mut self, turn: &Turn, _deadline: Instant) -> Result<Reply, Fault> {
        let Terms { depth, nodes, move_time, increment, .. } = turn.terms;
        let clock =
            turn.remaining.map(|remaining| Clock { increment, ..Clock::sudden_death(remaining) });
        let limits = Limits { depth, nodes, move_time, clock, ..Limits::default() };
        let request = Request::new(Task::Play, turn.game.clone(), self.level, limits);
        let answer = self.executor.play(&request, &Control::default(), &mut |_| {});
        let best = answer.report.best();
        Ok(Reply {
            played: best.first_move(),
            score: Some(best.score.discs()),
            depth: Some(answer.depth_label()),
            nodes: Some(answer.report.nodes),
        })
    }
}
