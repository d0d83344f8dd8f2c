//! Tests that drive the built binary through pipes, as a GUI or a script does.

mod analyze;
mod bad_input;
mod book;
mod book_trade;
mod command_line;
mod convert;
mod desktop;
mod explore;
mod gtp;
mod hint;
mod human;
mod ladders;
mod layers;
mod levels;
mod library;
#[cfg(unix)]
mod manual;
mod master;
mod match_logs;
mod matches;
mod nboard;
mod nboard_display;
#[cfg(unix)]
mod outside_engines;
#[cfg(unix)]
mod overwriting;
mod play;
mod players;
mod practice;
mod reading;
mod scores;
mod solve;
mod stress;
mod support;
mod tables;
mod train;
mod training_loop;
mod verdicts;
