//! The command line.

mod analyze;
mod bench;
mod book;
mod coach;
mod convert;
mod explore;
mod hint;
mod input;
mod levels;
mod logging;
mod matches;
mod options;
mod output;
mod overwrite;
mod play;
mod serve;
mod signals;
mod solve;
mod train;

use std::ffi::OsString;
use std::io;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::engine::EngineError;
use crate::formats::escaped;
use output::{say, tell};

/// An Othello engine. With no subcommand it speaks the NBoard protocol or GTP on stdin and stdout.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play a game in the terminal, or practise
    Play(play::Play),
    /// Show the best moves of a position
    Hint(hint::Hint),
    /// Judge every move of a game
    Analyze(analyze::Analyze),
    /// Show what people have played in a position, or list the named openings
    Explore(explore::Explore),
    /// Find the exact scores of the positions in a file
    Solve(solve::Solve),
    /// Write games in another format
    Convert(convert::Convert),
    /// Play engine against engine
    Match(Box<matches::Match>),
    /// List the levels, with their measured ratings
    Levels(levels::Levels),
    /// Measure speed, and print a node count that is the same on every machine
    Bench(bench::Bench),
    /// Count the leaves of the game tree
    Perft(bench::Perft),
    /// Train Master's weights, or the model of people
    Train(Box<train::Train>),
    /// Show, grow, merge, import or export an opening book
    Book(book::Book),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// A mistake in the arguments that only shows once they are looked at together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// Runs the command with these arguments, the program's name first. Returns the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    exit_on_panic();
    let Err(error) = run(parse(&serve::with_edax_flags(arguments))) else { return 0 };
    // The output's reader has closed the pipe on purpose, as `head` does.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return 0;
    }
    let remedy = match error.downcast_ref() {
        Some(EngineError::OutOfMemory { .. }) => "; give a smaller --hash",
        Some(EngineError::Threads { .. }) => "; give fewer --threads",
        _ => "",
    };
    tell(format_args!("error: {error:#}{remedy}"));
    if error.is::<Usage>() { 2 } else { 1 }
}

/// Ends the process on wrong usage. The message quotes the arguments as text, which cannot command
/// the terminal.
fn parse(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|error| {
        let texts = Vec::from_iter(arguments.iter().map(|argument| escaped(argument.display())));
        let is_plain = texts.iter().zip(arguments).all(|(text, argument)| **text == *argument);
        if is_plain || !error.use_stderr() {
            error.exit()
        }
        Cli::try_parse_from(texts).err().unwrap_or(clap::Error::new(error.kind())).exit()
    })
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        None => cli.serve.run(),
        Some(Command::Play(command)) => command.run(),
        Some(Command::Analyze(command)) => command.run(),
        Some(Command::Match(command)) => command.run(),
        Some(Command::Levels(command)) => command.run(),
        Some(Command::Hint(command)) => command.run(),
        Some(Command::Explore(command)) => command.run(),
        Some(Command::Solve(command)) => command.run(),
        Some(Command::Convert(command)) => command.run(),
        Some(Command::Bench(command)) => command.run(),
        Some(Command::Perft(command)) => command.run(),
        Some(Command::Train(step)) => step.run(),
        Some(Command::Book(command)) => command.run(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "montano", &mut script);
            say!("{}", String::from_utf8_lossy(&script).trim_end())
        }
    }
}

/// A panic on any thread ends the process, so a GUI never waits on an engine that cannot answer.
/// NBoard reads stderr too, and shows the line as the engine's status.
fn exit_on_panic() {
    std::panic::set_hook(Box::new(|panic| {
        let thread = std::thread::current().name().unwrap_or("unnamed").to_owned();
        let message = crate::protocol::ascii(&panic.to_string().replace('\n', " "));
        log::error!("{message}");
        tell(format_args!("status error: internal error in the {thread} thread: {message}"));
        std::process::exit(1);
    }));
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    /// Runs itself again as the process that panics.
    #[test]
    fn a_panic_in_another_thread_is_reported_and_ends_the_process() {
        if std::env::var_os("MONTANO_TEST_PANIC").is_some() {
            super::exit_on_panic();
            let search = std::thread::Builder::new().name("search".to_owned());
            _ = search.spawn(|| panic!("two\nlines")).unwrap().join();
            return;
        }
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.arg("a_panic_in_another_thread").env("MONTANO_TEST_PANIC", "1");
        let output = child.output().unwrap();
        let report = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), report.lines().count()), (Some(1), 1));
        assert!(report.starts_with("status error: internal error in the search thread"));
    }
}
