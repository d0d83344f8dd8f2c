//! `montano` with no subcommand: the engine behind a GUI or a script.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::logging;
use super::options::EngineOptions;
use super::output::tell;
use crate::protocol::{self, Protocol};

#[derive(Args, Debug)]
pub struct Serve {
    #[command(flatten)]
    engine: EngineOptions,
    /// Let Master think on the opponent's time
    #[arg(long)]
    ponder: bool,
    /// The protocol to speak [default: told from the first command]
    #[arg(long)]
    protocol: Option<Protocol>,
    /// Append the traffic to a file
    #[arg(long, value_name = "FILE")]
    log_file: Option<PathBuf>,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        super::overwrite::check_log(self.log_file.as_deref(), ["-"])?;
        logging::start(self.log_file.as_deref())?;
        let engine = self.engine.start(self.ponder)?;
        if io::stdin().is_terminal() {
            tell(format_args!(
                "Montano {} ({}) is waiting for NBoard or GTP commands; `quit` ends it.\n\
                 For a game, run `montano play`; for everything else, `montano --help`.",
                env!("CARGO_PKG_VERSION"),
                self.engine.level
            ));
        }
        protocol::serve(engine, self.engine.level, self.engine.limits.limits(), self.protocol)
    }
}
