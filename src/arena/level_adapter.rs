//! Drives one of Montano's own levels, on the referee's thread.

use std::time::Instant;

use super::adapter::{Adapter, Fault, Reply, Turn};
use crate::engine::{Clock, Engine, Limits};

impl Adapter for Engine {
    fn begin_game(&mut self, _terms: Limits, seed: u64, _deadline: Instant) -> Result<(), Fault> {
        self.new_seeded_game(seed);
        Ok(())
    }

    fn choose(&mut self, turn: &Turn, _deadline: Instant) -> Result<Reply, Fault> {
        // The referee keeps the clock.
        let increment = turn.terms.increment;
        let clock = turn.remaining.map(|left| Clock { increment, ..Clock::sudden_death(left) });
        self.set_limits(Limits { game_time: None, clock, ..turn.terms });
        let choice = self.choose_move(turn.game);
        self.check_book().map_err(|damage| Fault::NotRun(damage.to_string()))?;
        Ok(Reply {
            played: choice.lines()[0].first_move(),
            score: Some(choice.score().discs()),
            depth: Some(choice.depth_label()),
            nodes: Some(choice.nodes()),
        })
    }
}
