//! What the referee needs of a running player, whatever kind it is.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use crate::board::{Game, Move};
use crate::engine::Limits;

/// A way in which an outside engine cannot be given the terms that were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    NoDepth,
    NoNodeLimit,
    /// It gets the next whole second.
    RoundedUp {
        asked: Duration,
        given: Duration,
    },
    /// It sees its increment, or the fraction of it, only as a rise of its clock.
    IncrementUnannounced,
    /// The fraction of its time for a move looks to it like the end of its clock.
    MoveTimeAsClock,
    /// It refuses the commands that tell the time.
    NoClock,
}

/// What an outside engine says about itself. Either part may be empty.
#[derive(Clone, Debug, Default)]
pub struct Introduction {
    pub name: String,
    pub version: String,
}

impl Introduction {
    /// Every release of Montano reads fractions of a second in both protocols.
    pub fn is_montano(&self) -> bool {
        self.name.starts_with("Montano")
    }
}

/// A move to make. The mover has one: the referee makes forced passes itself.
pub struct Turn<'a> {
    pub game: &'a Game,
    pub terms: Limits,
    /// The time on the mover's game clock.
    pub remaining: Option<Duration>,
    /// After this long the move is forfeited: by the clocks, or else by the timeout.
    pub allowed: Duration,
}

/// A move, with whatever the player tells about its search.
#[derive(Clone, Debug)]
pub struct Reply {
    pub played: Move,
    /// The score in discs, for the mover.
    pub score: Option<f64>,
    pub depth: Option<String>,
    pub nodes: Option<u64>,
}

/// Why a player forfeits a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("could not be run: {0}")]
    NotRun(String),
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

/// What an engine leaves behind when it is shut down.
#[derive(Clone, Debug, Default)]
pub struct LastOutput {
    /// How it ended, if it did so by itself.
    pub exit_status: Option<String>,
    pub stderr: Vec<String>,
    pub stdout: Vec<String>,
}

/// Ends all waiting, when the user interrupts or the match is over.
#[derive(Clone, Default)]
pub struct Cancel {
    interrupted: Arc<AtomicBool>,
    over: Arc<AtomicBool>,
}

impl Cancel {
    /// How often a waiting thread looks.
    pub const POLL_INTERVAL: Duration = Duration::from_millis(25);

    pub fn on(interrupted: &Arc<AtomicBool>) -> Self {
        Self { interrupted: Arc::clone(interrupted), over: Arc::default() }
    }

    pub fn set(&self) {
        self.over.store(true, SeqCst);
    }

    pub fn is_set(&self) -> bool {
        self.interrupted.load(SeqCst) || self.over.load(SeqCst)
    }
}

/// A running player. Only `choose` is on its clock.
pub trait Adapter: Send {
    /// Comes once, before everything else.
    fn greet(&mut self, _asked: Limits, _deadline: Instant) -> Result<Introduction, Fault> {
        Ok(Introduction::default())
    }

    /// The nearest terms that the player can be told, which are then the ones enforced.
    fn terms_for(&self, asked: Limits) -> (Limits, Vec<Caveat>) {
        (asked, Vec::new())
    }

    fn begin_game(&mut self, terms: Limits, seed: u64, deadline: Instant) -> Result<(), Fault>;

    /// Brings the player up to date with the game. Returns the time that the player is granted
    /// for the move, which is `turn.allowed` unless it had to be told more.
    fn prepare(&mut self, turn: &Turn, _deadline: Instant) -> Result<Duration, Fault> {
        Ok(turn.allowed)
    }

    fn choose(&mut self, turn: &Turn, deadline: Instant) -> Result<Reply, Fault>;

    fn shut_down(self: Box<Self>) -> LastOutput {
        LastOutput::default()
    }
}

pub fn seconds_down(time: Duration) -> Duration {
    Duration::from_secs(time.as_secs())
}

pub fn seconds_up(time: Duration) -> Duration {
    Duration::from_secs(time.as_secs() + u64::from(time.subsec_nanos() > 0))
}
