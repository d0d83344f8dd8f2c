//! Plays one game: checks every move and keeps the clocks.

use std::time::{Duration, Instant};

use super::adapter::{Adapter, Cancel, Fault, LastOutput, Reply, Turn};
use crate::board::{Color, Game, Move};
use crate::engine::Limits;
use crate::formats::{MoveNote, Record, TimeControl};

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The time for starting up, and for every reply that no clock limits.
    pub timeout: Duration,
    /// By how much a player may overstep the time for a move, or its clock in a whole game.
    pub margin: Duration,
}

/// A player's clock for the game, as the referee keeps it.
#[derive(Clone, Copy, Debug)]
pub struct GameClock {
    left: Duration,
    /// What is left of the margin. An empty clock must not earn a new one with every move.
    margin: Duration,
}

impl GameClock {
    pub fn start(terms: Limits, rules: Rules) -> Option<Self> {
        terms.game_time.map(|left| Self { left, margin: rules.margin })
    }

    /// The margin for a move that is granted `time`, which is less than the clock shows if the
    /// time for a move is the tighter limit.
    fn margin_for(self, time: Duration, rules: Rules) -> Duration {
        rules.margin.min(self.left.saturating_sub(time) + self.margin)
    }

    /// Takes off a move for which the player was `granted` some time. One that had to be told of
    /// more than it has loses only the same share of its true clock.
    fn charge(&mut self, time: Duration, granted: Duration, increment: Duration) {
        let within = time.min(granted);
        let share = if granted > self.left { self.left.div_duration_f64(granted) } else { 1.0 };
        let time = within.mul_f64(share) + (time - within);
        self.margin = self.margin.saturating_sub(time.saturating_sub(self.left));
        self.left = self.left.saturating_sub(time) + increment;
    }
}

pub struct PlayedGame {
    pub record: Record,
    /// Each move that a player chose, with its number.
    pub replies: Vec<(usize, Color, Reply)>,
    pub forfeit: Option<(Color, Fault)>,
    /// The last output of the engine that forfeited.
    pub last_output: LastOutput,
}

pub struct Side<'a> {
    pub name: &'a str,
    pub terms: Limits,
    pub adapter: &'a mut dyn Adapter,
    pub seed: u64,
}

/// Plays on from `opening` until the game ends, a side forfeits, or `cancel` is set.
pub fn play(opening: Game, mut sides: [Side; 2], rules: Rules, cancel: &Cancel) -> PlayedGame {
    let mut game = PlayedGame {
        record: opening.into(),
        replies: Vec::new(),
        forfeit: None,
        last_output: LastOutput::default(),
    };
    for (color, side) in Color::BOTH.into_iter().zip(&sides) {
        game.record.set_name(color, side.name);
        let (main, increment) = (side.terms.game_time.unwrap_or_default(), side.terms.increment);
        game.record.set_time_control(color, TimeControl { main, increment, grace: Duration::ZERO });
    }
    game.forfeit = conduct(&mut game, &mut sides, rules, cancel).err();
    game
}

fn conduct(
    game: &mut PlayedGame,
    sides: &mut [Side; 2],
    rules: Rules,
    cancel: &Cancel,
) -> Result<(), (Color, Fault)> {
    for (color, side) in Color::BOTH.into_iter().zip(&mut *sides) {
        side.adapter
            .begin_game(side.terms, side.seed, Instant::now() + rules.timeout)
            .map_err(|fault| (color, fault))?;
    }
    let mut clocks = sides.each_ref().map(|side| GameClock::start(side.terms, rules));
    while !game.record.game().is_over() && !cancel.is_set() {
        let (position, number) = (game.record.game().position(), game.record.game().move_number());
        let color = position.turn;
        let (played, note) = if position.must_pass() {
            (Move::Pass, MoveNote::default())
        } else {
            let (side, clock) = (&mut sides[color.index()], &mut clocks[color.index()]);
            let (reply, time) =
                take_turn(game.record.game(), side.adapter, side.terms, clock, rules)
                    .map_err(|fault| (color, fault))?;
            let noted = (reply.played, MoveNote { score: reply.score, time: Some(time) });
            game.replies.push((number, color, reply));
            noted
        };
        game.record.play(played, note).expect("the move has been checked");
    }
    Ok(())
}

/// A legal move within the mover's time, and how long it took. That time comes off `clock`.
pub fn take_turn(
    game: &Game,
    adapter: &mut dyn Adapter,
    terms: Limits,
    clock: &mut Option<GameClock>,
    rules: Rules,
) -> Result<(Reply, Duration), Fault> {
    let remaining = clock.map(|clock| clock.left);
    let by_clocks = remaining.into_iter().chain(terms.move_time).min();
    let turn = Turn { game, terms, remaining, allowed: by_clocks.unwrap_or(rules.timeout) };
    let granted = adapter.prepare(&turn, Instant::now() + rules.timeout)?;
    let allowed = granted + clock.map_or(rules.margin, |clock| clock.margin_for(granted, rules));

    let start = Instant::now();
    let reply = adapter.choose(&turn, start + allowed);
    // To the microsecond, as the log has it.
    let time = Duration::from_micros(start.elapsed().as_micros() as u64);
    if by_clocks.is_some() && (time > allowed || matches!(reply, Err(Fault::Silent))) {
        return Err(Fault::Overstepped);
    }
    if let Some(clock) = clock {
        clock.charge(time, granted, terms.increment);
    }
    let reply = reply?;
    match game.position().play(reply.played) {
        Ok(_) => Ok((reply, time)),
        Err(_) => Err(Fault::Illegal(format!("{} at move {}", reply.played, game.move_number()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A player whose deadline has passed without an answer.
    struct Mute;

    impl Adapter for Mute {
        fn begin_game(&mut self, _: Limits, _: u64, _: Instant) -> Result<(), Fault> {
            Ok(())
        }

        fn choose(&mut self, _: &Turn, _: Instant) -> Result<Reply, Fault> {
            Err(Fault::Silent)
        }
    }

    #[test]
    fn silence_is_an_overstep_only_on_a_clock() {
        let hour = Duration::from_secs(3600);
        let rules = Rules { timeout: hour, margin: Duration::ZERO };
        let fault = |terms| {
            let mut clock = GameClock::start(terms, rules);
            take_turn(&Game::default(), &mut Mute, terms, &mut clock, rules).unwrap_err()
        };
        assert_eq!(fault(Limits::depth(4)), Fault::Silent);
        assert_eq!(fault(Limits::game_time(hour)), Fault::Overstepped);
        assert_eq!(fault(Limits::move_time(hour)), Fault::Overstepped);
    }

    #[test]
    fn a_game_clock_has_one_margin_for_all_its_moves() {
        let millis = Duration::from_millis;
        let rules = Rules { timeout: Duration::MAX, margin: millis(100) };
        let terms = Limits { game_time: Some(millis(1000)), ..Limits::default() };
        let mut clock = GameClock::start(terms, rules).unwrap();
        let margins = [900, 130, 50].map(|time| {
            clock.charge(millis(time), clock.left, Duration::ZERO);
            clock.margin_for(clock.left, rules).as_millis()
        });
        assert_eq!(margins, [100, 70, 20]);

        // The increment fills the clock again. A move time that is tighter has its own margin.
        clock.charge(Duration::ZERO, clock.left, millis(500));
        let margins = [500, 450, 300].map(|time| clock.margin_for(millis(time), rules));
        assert_eq!(margins, [20, 70, 100].map(millis));
    }

    #[test]
    fn a_player_that_was_told_of_more_time_keeps_the_share_that_it_left() {
        let millis = Duration::from_millis;
        let mut clock = GameClock { left: millis(250), margin: millis(100) };
        clock.charge(millis(800), millis(1000), Duration::ZERO);
        assert_eq!((clock.left, clock.margin), (millis(50), millis(100)));
        clock.charge(millis(1030), millis(1000), Duration::ZERO);
        assert_eq!((clock.left, clock.margin), (Duration::ZERO, millis(70)));
    }
}
