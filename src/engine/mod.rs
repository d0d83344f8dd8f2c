//! The engine behind the library, the protocols and the subcommands: levels, limits and clocks.

mod analysis;
mod builder;
mod clock;
mod executor;
mod facade;
mod gui;
mod imitation;
mod level;
mod limits;
mod move_review;
mod peoples_view;
mod policy;
mod request;
mod review;
mod search_thread;
mod setup;
mod skill;
mod solving_speed;

pub use analysis::Analysis;
pub use builder::EngineBuilder;
pub use clock::Clock;
pub use executor::Executor;
pub use facade::{Engine, Progress, Stopper};
pub use level::{Level, UnknownLevel};
pub use limits::Limits;
pub use move_review::MoveReview;
pub use peoples_view::{PeoplesView, Trap, Verdict};
pub use request::{Event, Outcome, Request, Task};
pub use search_thread::{SearchThread, Update};
pub use setup::{EngineError, Setup, all_cores, default_hash_megabytes};
