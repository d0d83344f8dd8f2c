//! The engine behind every protocol and subcommand: levels, limits, clocks and the book.

pub mod book;
mod clock;
mod facade;
mod level;
mod limits;
mod request;
mod review;
mod skill;
mod thinker;

pub use clock::Clock;
pub use facade::Engine;
pub use level::Level;
pub use limits::Limits;
pub use request::{Answer, Event, Outcome, Request, Task};
pub use review::Verdict;
pub use thinker::{Setup, Thinker};
