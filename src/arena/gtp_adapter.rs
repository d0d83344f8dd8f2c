//! Drives an engine that speaks GTP.
//!
//! Passes are never sent: gtp-rhino refuses them, and every engine takes a colour twice in a row.

use std::time::{Duration, Instant};

use super::adapter::{
    Adapter, Caveat, Fault, Introduction, LastOutput, Reply, Turn, seconds_down, seconds_up,
};
use super::process::Process;
use crate::board::Move;
use crate::engine::Limits;
use crate::formats::excerpt;

pub struct GtpAdapter {
    process: Process,
    /// GTP itself has only whole seconds.
    fractional_clock: bool,
    refuses_clock: bool,
    /// How many moves of the game the engine has, passes included.
    known_moves: usize,
}

impl GtpAdapter {
    pub fn new(process: Process, fractional_clock: bool) -> Self {
        Self { process, fractional_clock, refuses_clock: false, known_moves: 0 }
    }

    /// The first line of the response. Banners, further lines and blank ones are passed over.
    fn ask(&mut self, command: &str, deadline: Instant) -> Result<String, Fault> {
        self.process.send(command)?;
        loop {
            let line = self.process.receive(deadline)?;
            match line.trim_start().split_at_checked(1) {
                Some(("=", text)) if !text.starts_with('=') => return Ok(text.trim().to_owned()),
                Some(("?", text)) => {
                    return Err(Fault::Refused(format!("{command}: {}", excerpt(text.trim()))));
                }
                _ => {}
            }
        }
    }

    /// Sends a command that an engine need not know. `None` if it refuses.
    fn offer(&mut self, command: &str, deadline: Instant) -> Result<Option<String>, Fault> {
        match self.ask(command, deadline) {
            Err(Fault::Refused(_)) => Ok(None),
            other => other.map(Some),
        }
    }

    fn tell_time_control(&mut self, terms: Limits, deadline: Instant) -> Result<(), Fault> {
        let command = match (terms.move_time, terms.game_time) {
            (Some(per_move), _) => format!("time_settings 0 {} 1", per_move.as_secs_f64()),
            (_, Some(total)) => format!("time_settings {} 0 0", total.as_secs_f64()),
            _ => return Ok(()),
        };
        self.refuses_clock = self.offer(&command, deadline)?.is_none();
        Ok(())
    }
}

impl Adapter for GtpAdapter {
    fn greet(&mut self, asked: Limits, deadline: Instant) -> Result<Introduction, Fault> {
        let introduction = Introduction {
            name: self.offer("name", deadline)?.unwrap_or_default(),
            version: self.offer("version", deadline)?.unwrap_or_default(),
        };
        self.fractional_clock |= introduction.is_montano();
        self.tell_time_control(self.terms_for(asked).0, deadline)?;
        Ok(introduction)
    }

    fn terms_for(&self, asked: Limits) -> (Limits, Vec<Caveat>) {
        let mut caveats = Vec::new();
        let [move_time, game_time] = [asked.move_time, asked.game_time].map(|time| {
            let asked = time?;
            let given = if self.fractional_clock { asked } else { seconds_up(asked) };
            caveats.extend((given != asked).then_some(Caveat::RoundedUp { asked, given }));
            Some(given)
        });
        caveats.extend(asked.depth.and(Some(Caveat::NoDepth)));
        caveats.extend(asked.nodes.and(Some(Caveat::NoNodeLimit)));
        caveats.extend((!asked.increment.is_zero()).then_some(Caveat::IncrementUnannounced));
        caveats.extend((asked.is_timed() && self.refuses_clock).then_some(Caveat::NoClock));
        (Limits { depth: None, nodes: None, move_time, game_time, ..asked }, caveats)
    }

    fn begin_game(&mut self, terms: Limits, _seed: u64, deadline: Instant) -> Result<(), Fault> {
        self.known_moves = 0;
        self.offer("set_game Othello", deadline)?;
        self.offer("boardsize 8", deadline)?;
        self.ask("clear_board", deadline)?;
        self.tell_time_control(terms, deadline)
    }

    fn prepare(&mut self, turn: &Turn, deadline: Instant) -> Result<Duration, Fault> {
        for (before, played) in
            turn.game.positions().iter().zip(turn.game.moves()).skip(self.known_moves)
        {
            if let Move::Place(square) = played {
                self.ask(&format!("play {} {square}", before.turn).to_lowercase(), deadline)?;
            }
        }
        self.known_moves = turn.game.moves().len() + 1;
        if turn.terms.is_timed() {
            let color = turn.game.position().turn.to_string().to_lowercase();
            let left =
                if self.fractional_clock { turn.allowed } else { seconds_down(turn.allowed) };
            let seconds = left.as_millis() as f64 / 1000.0;
            let stones = u8::from(turn.terms.move_time.is_some());
            self.offer(&format!("time_left {color} {seconds} {stones}"), deadline)?;
        }
        Ok(turn.allowed)
    }

    fn choose(&mut self, turn: &Turn, deadline: Instant) -> Result<Reply, Fault> {
        let text =
            self.ask(&format!("genmove {}", turn.game.position().turn).to_lowercase(), deadline)?;
        if text.eq_ignore_ascii_case("resign") {
            return Err(Fault::Resigned);
        }
        let played = text.parse().map_err(|_| Fault::Illegal(excerpt(&text)))?;
        Ok(Reply { played, score: None, depth: None, nodes: None })
    }

    fn shut_down(self: Box<Self>) -> LastOutput {
        self.process.shut_down()
    }
}
