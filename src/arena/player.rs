//! Who plays, and what the referee needs of a player.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::Receiver;

use super::gtp_seat::GtpSeat;
use super::nboard_seat::NBoardSeat;
use super::process::Process;
use crate::board::{Game, Move};
use crate::engine::book::BookChoice;
use crate::engine::{Clock, Level, Limits, Request, Setup, Task, Thinker};
use crate::search::Control;

pub struct Player {
    pub name: String,
    pub kind: Kind,
    pub terms: Terms,
}

pub enum Kind {
    /// Runs in this process.
    Level(Level, Setup),
    NBoard(Launch),
    Gtp(Launch),
}

#[derive(Clone, Debug)]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<String>,
    pub directory: Option<PathBuf>,
}

/// The limits under which one player plays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    pub depth: Option<u32>,
    pub move_time: Option<Duration>,
    pub game_time: Option<Duration>,
    pub increment: Duration,
}

/// A move to make. The mover has one: the referee makes forced passes itself.
pub struct Turn<'a> {
    pub game: &'a Game,
    pub terms: Terms,
    /// On the mover's game clock.
    pub remaining: Option<Duration>,
}

/// A move, with whatever the player tells about its search.
#[derive(Clone, Debug)]
pub struct Reply {
    pub played: Move,
    /// In discs, for the mover.
    pub score: Option<f64>,
    pub depth: Option<String>,
    pub nodes: Option<u64>,
}

/// Why a player forfeits a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("exited")]
    Exited,
    #[error("fell silent")]
    Silent,
    #[error("overstepped its time")]
    Overstepped,
    #[error("resigned")]
    Resigned,
    #[error("played an illegal move: {0}")]
    Illegal(String),
    #[error("refused {0}")]
    Refused(String),
}

/// A running player. Only `choose` is on its clock.
pub trait Seat {
    fn begin_game(&mut self, terms: Terms, seed: u64, deadline: Instant) -> Result<(), Fault>;

    /// Brings the player up to date with the game.
    fn prepare(&mut self, _turn: &Turn, _deadline: Instant) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(&mut self, turn: &Turn, deadline: Instant) -> Result<Reply, Fault>;
}

impl Player {
    /// Starts the player. Waiting for an outside engine ends when `cancelled` closes.
    pub(super) fn seat(&self, cancelled: &Receiver<()>) -> Result<Box<dyn Seat>> {
        Ok(match &self.kind {
            Kind::Level(level, setup) => {
                Box::new(OwnSeat { level: *level, thinker: Thinker::new(setup)? })
            }
            Kind::NBoard(launch) => {
                Box::new(NBoardSeat::new(Process::start(&self.name, launch, cancelled)?))
            }
            Kind::Gtp(launch) => {
                Box::new(GtpSeat::new(Process::start(&self.name, launch, cancelled)?))
            }
        })
    }

    /// Everything about the player that can change a result.
    pub(super) fn identity(&self) -> String {
        let kind = match &self.kind {
            Kind::Level(level, setup) => format!(
                "{level} {} {} {}",
                setup.threads,
                setup.hash_megabytes,
                setup.book != BookChoice::None
            ),
            Kind::NBoard(launch) => format!("nboard {}", launch.command.join(" ")),
            Kind::Gtp(launch) => format!("gtp {}", launch.command.join(" ")),
        };
        let Terms { depth, move_time, game_time, increment } = self.terms;
        let [move_time, game_time] =
            [move_time, game_time].map(|time| time.unwrap_or_default().as_micros());
        format!(
            "{} {kind} {} {move_time} {game_time} {}",
            self.name,
            depth.unwrap_or(0),
            increment.as_micros()
        )
    }
}

/// Thinks on the referee's own thread: a hand-over would cost more than a fast level's move.
struct OwnSeat {
    level: Level,
    thinker: Thinker,
}

impl Seat for OwnSeat {
    fn begin_game(&mut self, _terms: Terms, seed: u64, _deadline: Instant) -> Result<(), Fault> {
        self.thinker.new_game(seed);
        Ok(())
    }

    fn choose(&mut self, turn: &Turn, _deadline: Instant) -> Result<Reply, Fault> {
        let Terms { depth, move_time, increment, .. } = turn.terms;
        let clock =
            turn.remaining.map(|remaining| Clock { remaining, increment, moves_to_go: None });
        let request = Request::new(
            Task::Play,
            turn.game.clone(),
            self.level,
            Limits { depth, move_time, clock, ..Limits::default() },
        );
        let answer = self.thinker.play(&request, &Control::default(), &mut |_| {});
        let best = answer.report.best();
        Ok(Reply {
            played: best.first_move(),
            score: Some(best.score.discs()),
            depth: Some(answer.depth_label()),
            nodes: Some(answer.report.nodes),
        })
    }
}
