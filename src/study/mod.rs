//! Learning from games: reviews, verdicts and traps, a player's record, and the explorer.

mod explorer;
mod game_review;
mod moves;
mod people;
mod player_name;
mod player_record;

pub use explorer::{Explorer, MoveTally, Visit};
pub use game_review::GameReview;
pub use moves::MoveReview;
pub use people::{PeoplesView, Trap, Verdict};
pub use player_name::{EmptyName, PlayerName};
pub use player_record::{DiscsLost, PlayerRecord};
