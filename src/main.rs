//! The `montano` command. docs/architecture.md is the map of the code.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(montano::run_command_line(std::env::args_os().collect()))
}
