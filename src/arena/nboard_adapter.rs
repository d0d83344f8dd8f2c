//! Drives an engine that speaks the NBoard protocol.
//!
//! Nothing is sent between `go` and the move, as NTest abandons its search on any input.

use std::time::{Duration, Instant};

use super::adapter::{
    Adapter, Caveat, Fault, Introduction, LastOutput, Reply, Turn, seconds_down, seconds_up,
};
use super::process::Process;
use crate::board::Color;
use crate::engine::Limits;
use crate::formats::{Record, TimeControl, excerpt, ggf, plain_text};

/// The protocol requires a depth. Where time is the limit, this one never binds.
pub const TIMED_DEPTH: u32 = 60;
const UNTIMED_DEPTH: u32 = 12;

pub struct NBoardAdapter {
    process: Process,
    /// NBoard and NTest take a dot in a clock for the end of a count of days.
    fractional_clock: bool,
    /// As the engine last gave it.
    name: String,
    depth: Option<u32>,
    pings: u64,
}

impl NBoardAdapter {
    pub fn new(process: Process, fractional_clock: bool) -> Self {
        Self { process, fractional_clock, name: String::new(), depth: None, pings: 0 }
    }

    /// Waits until the engine has dealt with all that was sent.
    fn synchronise(&mut self, deadline: Instant) -> Result<(), Fault> {
        // Engines read the number into 32 bits.
        self.pings = self.pings % i32::MAX as u64 + 1;
        let number = self.pings.to_string();
        self.process.send(&format!("ping {number}"))?;
        loop {
            match self.process.receive(deadline)?.split_whitespace().collect::<Vec<_>>()[..] {
                ["pong", answered] if answered == number => return Ok(()),
                ["set", "myname", ref name @ ..] => self.name = name.join(" "),
                _ => {}
            }
        }
    }

    fn tell_depth(&mut self, depth: Option<u32>) -> Result<(), Fault> {
        match depth {
            Some(plies) if self.depth.replace(plies) != depth => {
                self.process.send(&format!("set depth {plies}"))
            }
            _ => Ok(()),
        }
    }
}

impl Adapter for NBoardAdapter {
    fn greet(&mut self, asked: Limits, deadline: Instant) -> Result<Introduction, Fault> {
        self.process.send("nboard 2")?;
        self.tell_depth(self.terms_for(asked).0.depth)?;
        self.synchronise(deadline)?;
        let introduction = Introduction { name: self.name.clone(), version: String::new() };
        self.fractional_clock |= introduction.is_montano();
        Ok(introduction)
    }

    fn terms_for(&self, asked: Limits) -> (Limits, Vec<Caveat>) {
        let is_unreadable = |time: Duration| !self.fractional_clock && time.subsec_nanos() > 0;
        let caveats = [
            asked.nodes.and(Some(Caveat::NoNodeLimit)),
            is_unreadable(asked.increment).then_some(Caveat::IncrementUnannounced),
            asked.move_time.is_some_and(is_unreadable).then_some(Caveat::MoveTimeAsClock),
        ];
        let depth =
            asked.depth.unwrap_or(if asked.is_timed() { TIMED_DEPTH } else { UNTIMED_DEPTH });
        (
            Limits { depth: Some(depth), nodes: None, ..asked },
            caveats.into_iter().flatten().collect(),
        )
    }

    fn begin_game(&mut self, terms: Limits, _seed: u64, deadline: Instant) -> Result<(), Fault> {
        self.tell_depth(terms.depth)?;
        self.process.send("clear")?;
        self.synchronise(deadline)
    }

    fn prepare(&mut self, turn: &Turn, deadline: Instant) -> Result<Duration, Fault> {
        let (record, told) = record_with_clock(turn, self.fractional_clock);
        self.process.send(&format!("set game {}", ggf::write(&record)))?;
        self.synchronise(deadline)?;
        Ok(turn.allowed.max(told))
    }

    fn choose(&mut self, _turn: &Turn, deadline: Instant) -> Result<Reply, Fault> {
        self.process.send("go")?;
        let (mut depth, mut nodes) = (None, None);
        loop {
            let line = self.process.receive(deadline)?;
            let mut words = line.split_whitespace();
            match words.next() {
                Some("search") => depth = words.nth(3).map(plain_text),
                Some("nodestats") => nodes = words.next().and_then(|count| count.parse().ok()),
                Some("===") => {
                    let text = words.collect::<Vec<_>>().join(" ");
                    let (played, note) =
                        ggf::parse_move(&text).map_err(|_| Fault::Illegal(excerpt(&text)))?;
                    return Ok(Reply { played, score: note.score, depth, nodes });
                }
                _ => {}
            }
        }
    }

    fn shut_down(self: Box<Self>) -> LastOutput {
        self.process.shut_down()
    }
}

/// The game to send, and the time that the engine will find on its clock by replaying it.
///
/// The record starts from the time that is left now, and each move in it takes just its
/// increment. Any engine reads fractions in a move's time. So a clock of whole seconds starts
/// from the next one, and the mover's last move takes the difference.
fn record_with_clock(turn: &Turn, fractional_clock: bool) -> (Record, Duration) {
    let in_milliseconds = |time: Duration| Duration::from_millis(time.as_millis() as u64);
    let left = in_milliseconds(turn.allowed).max(Duration::from_millis(1));
    // A time for each move is a clock that its increment fills again.
    let on_game_clock = turn.remaining == Some(turn.allowed);
    let increment =
        if on_game_clock { in_milliseconds(turn.terms.increment).min(left) } else { left };

    let (game, mover) = (turn.game, turn.game.position().turn);
    let last_own_move =
        game.positions()[..game.moves().len()].iter().rposition(|before| before.turn == mover);
    let (main, increment) = match (fractional_clock, last_own_move) {
        (true, _) => (left, increment),
        (false, Some(_)) => (seconds_up(left), seconds_down(increment)),
        // A clock of zero would be read as none.
        (false, None) => (seconds_down(left).max(Duration::from_secs(1)), seconds_down(increment)),
    };

    let mut record = Record::from(game.clone());
    record.set_tag("TI", TimeControl { main, increment, grace: Duration::ZERO });
    Color::BOTH.into_iter().for_each(|color| record.set_name(color, &color.to_string()));
    for (index, note) in record.notes_mut().iter_mut().enumerate() {
        let excess = if Some(index) == last_own_move { main - left } else { Duration::ZERO };
        note.time = Some(increment + excess).filter(|time| !time.is_zero());
    }
    (record, if last_own_move.is_some() { left } else { main })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn any_clock_replays_to_what_is_granted_and_has_a_dot_only_where_that_is_read() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let game =
                sample::game(&"d3c3b3b2f5a3a1c1e3"[..2 * rng.choice([0, 1, 2, 5, 9]).unwrap()]);
            let [left, per_move, increment] =
                [1, 1, 0].map(|least| Duration::from_millis(rng.u64(least..3000)));
            let terms = Limits { increment, ..Limits::default() };
            let allowed = left.min(per_move);
            let turn = Turn { game: &game, terms, remaining: Some(left), allowed };
            let fractional_clock = rng.bool();
            let (sent, told) = record_with_clock(&turn, fractional_clock);

            let read = ggf::parse(&ggf::write(&sent)).unwrap();
            let mover = game.position().turn;
            assert_eq!(read.time_control(mover).unwrap().remaining(read.times(mover)), told);
            assert!(fractional_clock || !read.tag("TI").unwrap().contains('.'));
            assert!(told == allowed || !fractional_clock && game.moves().len() < 2);
        }
    }
}
