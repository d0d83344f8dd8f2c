//! Training the model of people on their games, and measuring it on later ones.

mod choices;
mod fit;
mod ratings;
mod report;

pub use choices::PeoplesGame;
pub use fit::fit;
pub use report::{Mean, Report, report};
