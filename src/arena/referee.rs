//! Plays one game: checks every move and keeps the clocks.

use std::time::{Duration, Instant};

use super::player::{Fault, Player, Reply, Seat, Turn};
use crate::board::{Color, Game, Move};
use crate::formats::{MoveNote, Record, TimeControl};

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// For starting up, and for every reply that no clock limits.
    pub timeout: Duration,
    /// By how much a player may overstep its time.
    pub margin: Duration,
}

pub struct PlayedGame {
    pub record: Record,
    /// Each move that a player chose, with its number.
    pub replies: Vec<(usize, Color, Reply)>,
    pub forfeit: Option<(Color, Fault)>,
}

pub struct Side<'a> {
    pub player: &'a Player,
    pub seat: &'a mut dyn Seat,
    pub seed: u64,
}

/// Plays on from `opening` until the game ends, a side forfeits, or `cancelled` says so.
pub fn play(
    opening: Game,
    mut sides: [Side; 2],
    rules: Rules,
    cancelled: &dyn Fn() -> bool,
) -> PlayedGame {
    let mut game = PlayedGame { record: opening.into(), replies: Vec::new(), forfeit: None };
    for (color, side) in Color::BOTH.into_iter().zip(&sides) {
        game.record.set_name(color, &side.player.name);
        // In whole seconds, as NBoard takes a dot in a clock for a count of days.
        let [main, increment] =
            [side.player.terms.game_time.unwrap_or_default(), side.player.terms.increment]
                .map(|time| Duration::from_secs_f64(time.as_secs_f64().ceil()));
        game.record.set_time_control(color, TimeControl { main, increment, grace: Duration::ZERO });
    }
    game.forfeit = conduct(&mut game, &mut sides, rules, cancelled).err();
    game
}

fn conduct(
    game: &mut PlayedGame,
    sides: &mut [Side; 2],
    rules: Rules,
    cancelled: &dyn Fn() -> bool,
) -> Result<(), (Color, Fault)> {
    for (color, side) in Color::BOTH.into_iter().zip(&mut *sides) {
        side.seat
            .begin_game(side.player.terms, side.seed, Instant::now() + rules.timeout)
            .map_err(|fault| (color, fault))?;
    }
    let mut clocks = sides.each_ref().map(|side| side.player.terms.game_time);
    while !game.record.game().is_over() && !cancelled() {
        let (position, number) = (game.record.game().position(), game.record.game().move_number());
        let color = position.turn;
        let (played, note) = if position.must_pass() {
            (Move::Pass, MoveNote::default())
        } else {
            let (reply, time) = take_turn(
                game.record.game(),
                &mut sides[color.index()],
                &mut clocks[color.index()],
                rules,
            )
            .map_err(|fault| (color, fault))?;
            let noted = (reply.played, MoveNote { score: reply.score, time: Some(time) });
            game.replies.push((number, color, reply));
            noted
        };
        game.record
            .play(played, note)
            .map_err(|_| (color, Fault::Illegal(format!("{played} at move {number}"))))?;
    }
    Ok(())
}

fn take_turn(
    game: &Game,
    side: &mut Side,
    clock: &mut Option<Duration>,
    rules: Rules,
) -> Result<(Reply, Duration), Fault> {
    let terms = side.player.terms;
    let turn = Turn { game, terms, remaining: *clock };
    side.seat.prepare(&turn, Instant::now() + rules.timeout)?;

    let allowed =
        clock.iter().copied().chain(terms.move_time).min().map(|time| time + rules.margin);
    let start = Instant::now();
    let reply = side.seat.choose(&turn, start + allowed.unwrap_or(rules.timeout));
    // To the microsecond, as the log has it.
    let time = Duration::from_micros(start.elapsed().as_micros() as u64);
    if allowed.is_some_and(|allowed| time > allowed || matches!(reply, Err(Fault::Silent))) {
        return Err(Fault::Overstepped);
    }
    *clock = clock.map(|left| left.saturating_sub(time) + terms.increment);
    Ok((reply?, time))
}
