//! The opening book: an embedded one, the user's own that lies over it, and the openings' names.
//! `train::book` grows one.

#[cfg(feature = "cli")]
mod agenda;
mod backing;
mod entry;
#[cfg(feature = "cli")]
mod learning;
mod moves;
pub mod names;
#[cfg(feature = "cli")]
mod parents;
mod record;
#[cfg(feature = "cli")]
mod saving;
mod store;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
pub mod trade;
mod view;

#[cfg(feature = "cli")]
pub use agenda::{Agenda, Depth, Task};
#[cfg(feature = "cli")]
pub use entry::{Entry, after};
pub use moves::BookLine;
#[cfg(feature = "cli")]
pub use moves::BookMove;
pub use view::{Book, BookChoice};
