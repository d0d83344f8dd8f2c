//! Drives an engine that speaks the NBoard protocol.
//!
//! Nothing is sent between `go` and the move, as NTest abandons its search on any input.

use std::time::{Duration, Instant};

use super::player::{Fault, Reply, Seat, Terms, Turn};
use super::process::Process;
use crate::board::Color;
use crate::formats::{Record, TimeControl, excerpt, ggf, plain_text};

/// The protocol requires a depth. Where time is the limit, this one never binds.
const TIMED_DEPTH: u32 = 60;
const UNTIMED_DEPTH: u32 = 12;
/// Stands for no clock.
const A_DAY: Duration = Duration::from_secs(24 * 3600);

pub struct NBoardSeat {
    process: Process,
    pings: u32,
}

impl NBoardSeat {
    pub fn new(process: Process) -> Self {
        Self { process, pings: 0 }
    }

    /// Waits until the engine has dealt with all that was sent.
    fn synchronise(&mut self, deadline: Instant) -> Result<(), Fault> {
        self.pings += 1;
        self.process.send(&format!("ping {}", self.pings))?;
        while !self
            .process
            .receive(deadline)?
            .split_whitespace()
            .eq(["pong", &self.pings.to_string()])
        {}
        Ok(())
    }
}

impl Seat for NBoardSeat {
    fn begin_game(&mut self, terms: Terms, _seed: u64, deadline: Instant) -> Result<(), Fault> {
        if self.pings == 0 {
            let timed = terms.move_time.or(terms.game_time).is_some();
            self.process.send("nboard 2")?;
            self.process.send(&format!(
                "set depth {}",
                terms.depth.unwrap_or(if timed { TIMED_DEPTH } else { UNTIMED_DEPTH })
            ))?;
        }
        self.process.send("clear")?;
        self.synchronise(deadline)
    }

    /// An engine finds its clock by replaying the record. So the record starts from the time
    /// that is left now, and each move in it takes just its increment.
    fn prepare(&mut self, turn: &Turn, deadline: Instant) -> Result<(), Fault> {
        let (main, increment) = match (turn.terms.move_time, turn.remaining) {
            (Some(per_move), remaining) if remaining.is_none_or(|left| left > per_move) => {
                (per_move, per_move)
            }
            (_, Some(left)) => (left.max(Duration::from_millis(1)), turn.terms.increment.min(left)),
            _ => (A_DAY, Duration::ZERO),
        };
        let increment = Duration::from_millis(increment.as_millis() as u64);
        let mut record = Record::from(turn.game.clone());
        record.set_tag("TI", TimeControl { main, increment, grace: Duration::ZERO });
        record
            .notes_mut()
            .iter_mut()
            .for_each(|note| note.time = Some(increment).filter(|time| !time.is_zero()));
        Color::BOTH.into_iter().for_each(|color| record.set_name(color, &color.to_string()));
        self.process.send(&format!("set game {}", ggf::write(&record)))?;
        self.synchronise(deadline)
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
}
