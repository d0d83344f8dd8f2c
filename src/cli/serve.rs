//! `montano` with no subcommand: the engine behind a GUI or a script.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::logging;
use super::options::EngineOptions;
use super::output::tell;
use crate::engine::Level;
use crate::protocol::{self, Protocol};

#[derive(Args, Debug)]
pub struct Serve {
    #[command(flatten)]
    engine: EngineOptions,
    /// Let Master think on the opponent's time
    #[arg(long)]
    ponder: bool,
    /// The protocol to speak; also `-gtp` or `-nboard`, as for Edax [default: told from the first command]
    #[arg(long)]
    protocol: Option<Protocol>,
    /// Append the traffic to a file
    #[arg(long, value_name = "FILE")]
    log_file: Option<PathBuf>,
}

/// The program's arguments, with Edax's `-gtp` and `-nboard` spelled as `--protocol`.
pub fn with_edax_flags(mut arguments: Vec<OsString>) -> Vec<OsString> {
    // A subcommand would come first.
    if arguments.get(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"-")) {
        for argument in &mut arguments[1..] {
            if let Some(flag @ ("-gtp" | "--gtp" | "-nboard" | "--nboard")) = argument.to_str() {
                *argument = format!("--protocol={}", flag.trim_start_matches('-')).into();
            }
        }
    }
    arguments
}

impl Serve {
    pub fn run(self) -> Result<()> {
        super::overwrite::check_log(self.log_file.as_deref(), ["-"])?;
        logging::start(self.log_file.as_deref())?;
        let mut engine = self.engine.start_learner()?;
        // A search that had to fault in a large table would be slow to stop. Reve would wait even
        // for the default table, as it fills all of it on one thread.
        if self.engine.search.hash.is_some()
            || matches!(engine.level, Level::Reve | Level::ReveMinutes(_))
        {
            engine.searcher.claim_memory();
        }
        if io::stdin().is_terminal() {
            tell(format_args!(
                "Montano {} ({}) is waiting for NBoard or GTP commands; `quit` ends it.\n\
                 For a game, run `montano play`; for everything else, `montano --help`.",
                env!("CARGO_PKG_VERSION"),
                engine.level
            ));
        }
        protocol::serve(engine, self.protocol, self.ponder)
    }
}
