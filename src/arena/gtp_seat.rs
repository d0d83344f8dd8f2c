//! Drives an engine that speaks GTP.
//!
//! Passes are never sent: gtp-rhino refuses them, and every engine takes a colour twice in a row.

use std::time::{Duration, Instant};

use super::player::{Fault, Reply, Seat, Terms, Turn};
use super::process::Process;
use crate::board::Move;
use crate::formats::excerpt;

pub struct GtpSeat {
    process: Process,
    /// How many moves of the game the engine has, passes included.
    known_moves: usize,
}

impl GtpSeat {
    pub fn new(process: Process) -> Self {
        Self { process, known_moves: 0 }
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

    /// For the commands that an engine need not know.
    fn offer(&mut self, command: &str, deadline: Instant) -> Result<(), Fault> {
        match self.ask(command, deadline) {
            Ok(_) | Err(Fault::Refused(_)) => Ok(()),
            Err(fault) => Err(fault),
        }
    }
}

/// GTP has only whole seconds, and 0 would mean no limit.
fn rounded_up(time: Duration) -> f64 {
    time.as_secs_f64().ceil()
}

impl Seat for GtpSeat {
    fn begin_game(&mut self, terms: Terms, _seed: u64, deadline: Instant) -> Result<(), Fault> {
        self.known_moves = 0;
        self.offer("set_game Othello", deadline)?;
        self.offer("boardsize 8", deadline)?;
        self.ask("clear_board", deadline)?;
        match (terms.move_time, terms.game_time) {
            (Some(per_move), _) => {
                self.offer(&format!("time_settings 0 {} 1", rounded_up(per_move)), deadline)
            }
            (_, Some(total)) => {
                self.offer(&format!("time_settings {} 0 0", rounded_up(total)), deadline)
            }
            _ => Ok(()),
        }
    }

    fn prepare(&mut self, turn: &Turn, deadline: Instant) -> Result<(), Fault> {
        for (before, played) in
            turn.game.positions().iter().zip(turn.game.moves()).skip(self.known_moves)
        {
            if let Move::Place(square) = played {
                self.ask(&format!("play {} {square}", before.turn).to_lowercase(), deadline)?;
            }
        }
        self.known_moves = turn.game.moves().len() + 1;
        let color = turn.game.position().turn.to_string().to_lowercase();
        match (turn.terms.move_time, turn.remaining) {
            (Some(per_move), left) => {
                let seconds =
                    left.map_or(f64::MAX, |left| left.as_secs() as f64).min(rounded_up(per_move));
                self.offer(&format!("time_left {color} {seconds} 1"), deadline)
            }
            (_, Some(left)) => {
                self.offer(&format!("time_left {color} {} 0", left.as_secs()), deadline)
            }
            _ => Ok(()),
        }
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
}
