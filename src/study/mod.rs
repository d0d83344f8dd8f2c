//! Learning from games: reviews, verdicts and traps, a player's record and habits, and the explorer.

mod candidates;
mod decision;
mod explorer;
mod game_review;
mod habits;
mod judging;
mod memory;
mod moves;
mod peers;
mod people;
mod player_name;
mod player_record;
mod roster;

pub use decision::Decision;
pub use explorer::{Explorer, MoveTally, Visit};
pub use game_review::GameReview;
pub use habits::Habit;
#[cfg(feature = "cli")]
pub use habits::Habits;
#[cfg(feature = "cli")]
pub use memory::Memory;
pub use moves::MoveReview;
#[cfg(feature = "cli")]
pub use peers::PeerLosses;
pub use people::{PeoplesView, Trap, Verdict};
pub use player_name::{EmptyName, PlayerName};
pub use player_record::{DecisionLosses, DiscsLost, PlayerRecord};
pub use roster::{Roster, UnclearName};
