//! Who plays, and how each kind of player is started.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::adapter::{Adapter, Cancel, Fault, Introduction, LastOutput};
use super::gtp_adapter::GtpAdapter;
use super::nboard_adapter::NBoardAdapter;
use super::process::{Launch, Process};
use crate::book::BookChoice;
use crate::engine::{Engine, Level, Limits, Setup};
use crate::search::Parameters;

/// A player as the user has described it.
pub struct Player {
    pub name: String,
    /// Whether the user chose the name. If not, an outside engine's own replaces it.
    pub is_named: bool,
    pub kind: Kind,
    pub terms: Limits,
}

pub enum Kind {
    /// Runs in this process.
    Level(Level, Box<Setup>),
    NBoard(Launch),
    Gtp(Launch),
}

/// A player that does not work, so that its games would say nothing about its strength.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{name} {}: it {fault}", match .forfeits {
    0 => "did not start".to_owned(),
    1 => "forfeited its only game".to_owned(),
    games => format!("forfeited {games} games in a row"),
})]
pub struct PlayerFailure {
    /// The place in the list of players.
    pub player: usize,
    pub name: String,
    /// The latest fault.
    pub fault: Fault,
    /// The count of forfeits in a row; 0 if the player did not start.
    pub forfeits: usize,
    pub last_output: LastOutput,
}

impl Player {
    /// Starts and greets the player, which is at `place` in the list. If an outside engine does
    /// not answer, the error is a [`PlayerFailure`].
    pub(super) fn start(
        &self,
        place: usize,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<(Box<dyn Adapter>, Introduction)> {
        let failure = |fault, last_output| PlayerFailure {
            player: place,
            name: self.name.clone(),
            fault,
            forfeits: 0,
            last_output,
        };
        let run = |launch| {
            Process::start(&self.name, launch, cancel)
                .map_err(|fault| anyhow::Error::new(failure(fault, LastOutput::default())))
        };
        let mut adapter: Box<dyn Adapter> = match &self.kind {
            Kind::Level(level, setup) => Box::new(Engine::start(setup, *level, self.terms)?),
            Kind::NBoard(launch) => {
                Box::new(NBoardAdapter::new(run(launch)?, launch.fractional_clock))
            }
            Kind::Gtp(launch) => Box::new(GtpAdapter::new(run(launch)?, launch.fractional_clock)),
        };
        match adapter.greet(self.terms, Instant::now() + timeout) {
            Ok(introduction) => Ok((adapter, introduction)),
            Err(fault) => Err(failure(fault, adapter.shut_down()).into()),
        }
    }

    /// The player's part in the id of a match. Older logs resume only while this text stays as it
    /// is for them, so a new setting belongs in the player's `Conditions`, or is appended here
    /// only when it is used.
    pub(super) fn identity(&self) -> String {
        let kind = match &self.kind {
            Kind::Level(level, setup) => format!(
                "{level} {} {} {}{}",
                setup.threads,
                setup.hash_megabytes,
                setup.book != BookChoice::None,
                Some(setup.parameters)
                    .filter(|&parameters| parameters != Parameters::DEFAULT)
                    .map_or(String::new(), |parameters| format!(" {parameters}"))
            ),
            Kind::NBoard(launch) => format!("nboard {}", launch.command.join(" ")),
            Kind::Gtp(launch) => format!("gtp {}", launch.command.join(" ")),
        };
        let Limits { depth, nodes, move_time, game_time, increment, .. } = self.terms;
        let [move_time, game_time] =
            [move_time, game_time].map(|time| time.unwrap_or_default().as_micros());
        format!(
            "{} {kind} {} {move_time} {game_time} {}{}",
            self.name,
            depth.unwrap_or(0),
            increment.as_micros(),
            nodes.map(|nodes| format!(" {nodes}")).unwrap_or_default()
        )
    }
}
