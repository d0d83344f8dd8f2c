//! Matches between any engines: players, referee, schedule, game log and statistics.

mod game_log;
mod gtp_seat;
mod nboard_seat;
mod openings;
mod player;
mod process;
mod ratings;
mod referee;
mod runner;
mod schedule;
mod standings;
mod statistics;

pub use game_log::{GameLog, GameResult, merge_logs};
pub use openings::Openings;
pub use player::{Kind, Launch, Player, Terms};
pub use ratings::ratings;
pub use referee::{PlayedGame, Rules};
pub use runner::{Ending, Logged, Match};
pub use schedule::Schedule;
pub use standings::{Standings, Tally};
pub use statistics::{Decision, Elo, Sprt};
