//! Rebuilding what Master ships with: self-play, fitting, calibration, tuning and the book.

pub mod book;
pub mod calibrate;
mod checkpoint;
mod dataset;
pub mod fit;
mod gradient;
mod hunt;
mod labeller;
mod optimiser;
mod parameters;
mod samples;
pub mod selfplay;
pub mod tune;
