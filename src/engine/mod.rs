//! The engine behind every protocol and subcommand: levels, limits, clocks and the book.

pub mod book;
mod clock;
mod executor;
mod facade;
mod gui;
mod level;
mod limits;
mod request;
mod review;
mod skill;
mod solving_speed;

pub use clock::Clock;
pub use executor::{Executor, Setup};
pub use facade::{Engine, Update};
pub use level::Level;
pub use limits::Limits;
pub use request::{Answer, Event, Outcome, Request, Task};
pub use review::Verdict;
