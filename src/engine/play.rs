//! Choosing the move that a level plays, and keeping its clock.

use std::time::Duration;

use super::clock::Timing;
use super::skill::Skill;
use super::solving_speed::SolvingSpeed;
use super::{Analysis, Engine, Level};
use crate::board::{Game, Move, Position};
use crate::search::{Plan, Report};

/// A shorter clock cannot spare the milliseconds that measuring the solving speed takes.
const CLOCK_TO_MEASURE_ON: Duration = Duration::from_millis(100);

impl Engine {
    /// The move that this level plays: [`Move::Pass`] if it must pass, and `None` if the game is
    /// over. It is legal even if the call is stopped.
    pub fn best_move(&mut self, game: &Game) -> Option<Move> {
        self.choose_move(game).best_move()
    }

    /// Like [`Engine::best_move`], with the move's score and the play that the level expects.
    ///
    /// ```
    /// use montano::{Engine, Limits};
    ///
    /// let mut engine = Engine::builder().limits(Limits::depth(4)).no_book().build()?;
    /// let choice = engine.choose_move(&"d3c3b3d2e1d6d7e3".parse()?);
    /// assert_eq!(choice.lines()[0].moves, ["f4".parse()?]);
    /// assert_eq!(choice.score().discs(), 64.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choose_move(&mut self, game: &Game) -> Analysis {
        let mut is_from_book = false;
        let mut choice = self.watched(game.position().board, |engine, on_iteration| {
            let plan = engine.plan_move(game.position());
            let report;
            (report, is_from_book) = engine.play(game, plan, on_iteration);
            report
        });
        choice.is_from_book = is_from_book;
        choice
    }

    /// The search that the level and the limits give to this move.
    pub(crate) fn plan_move(&mut self, position: Position) -> Plan {
        if self.speed.is_none() && self.limits.time_left() >= CLOCK_TO_MEASURE_ON {
            self.speed = Some(SolvingSpeed::measure(&mut self.searcher));
        }
        let log = &self.time_log;
        let timing = Timing {
            spent: log.spent(position),
            full_clock: log.full_clock(position),
            lag: self.limits.clock.map_or(Duration::ZERO, |clock| log.lag(position, clock)),
            speed: self.speed.unwrap_or(SolvingSpeed::NOMINAL),
            parameters: *self.searcher.parameters(),
        };
        self.level.plan_move(self.limits, position.board, &timing)
    }

    /// Chooses a move, and charges the running call's time to the mover's clock. It also returns
    /// whether the move is the book's.
    pub(crate) fn play(
        &mut self,
        game: &Game,
        plan: Plan,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> (Report, bool) {
        let (position, board) = (game.position(), game.position().board);
        let (level, mut rng) = (self.playing_level(), self.rng.clone());
        let known = (level == Level::Master)
            .then(|| {
                self.ask_book(|book| book.choose(position, self.contempt, plan.goal, &mut rng))
            })
            .flatten();
        self.rng = rng;
        let report = match (known, level) {
            (Some(known), _) => self.searcher.expected_errors(board).added_to(known.report()),
            (_, Level::Skill(number)) => {
                let skill = Skill::numbered(number);
                let plan = Plan { lines: skill.moves_considered(), ..plan };
                let judged = self.search(board, plan, &mut |_| {});
                skill.choose(board, judged, &mut self.rng)
            }
            (_, Level::Human(percentile)) if board.moves().len() > 1 => {
                self.imitate(game, percentile)
            }
            _ => self.search(board, plan, on_iteration),
        };
        let time = self.elapsed();
        self.time_log.charge(position, time, self.limits.time_left());
        if let (Some(speed), None) = (&mut self.speed, plan.classic) {
            speed.note(&report, time);
        }
        (report, known.is_some())
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::board::sample;
    use crate::engine::Limits;

    #[test]
    fn pondering_shortens_the_next_search() {
        let board = sample::played_board(&mut fastrand::Rng::with_seed(1), 17);
        let nodes_after = |ponders: bool| {
            let mut engine =
                Engine::builder().limits(Limits::depth(60)).threads(1).build().unwrap();
            let plan = Level::Master.plan_pondering(engine.limits, board).unwrap();
            if ponders {
                engine.call(|engine| engine.search(board, plan, &mut |_| {}));
            }
            engine.choose_move(&Game::new(Position { board, ..Position::START })).nodes()
        };
        assert!(2 * nodes_after(true) < nodes_after(false));
    }
}
