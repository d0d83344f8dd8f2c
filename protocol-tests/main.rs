//! Tests that drive the built binary through pipes, as a GUI or a script does.

mod analyze;
mod bad_input;
mod book;
mod command_line;
mod gtp;
mod hint;
mod levels;
#[cfg(unix)]
mod manual;
mod matches;
mod nboard;
#[cfg(unix)]
mod outside_engines;
mod play;
mod solve;
mod stress;
mod support;
mod train;
