//! Logs: off unless asked for, and never mistakable for a protocol's reply.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use env_logger::{Builder, Target};

use crate::protocol::ascii;

/// Appends the traffic to `file`. Without one, `MONTANO_LOG=info` sends it to stderr.
pub fn start(file: Option<&Path>) -> Result<()> {
    let filter = std::env::var("MONTANO_LOG").ok().filter(|filter| !filter.trim().is_empty());
    let mut builder = Builder::new();
    builder.parse_filters(filter.as_deref().unwrap_or(if file.is_some() { "info" } else { "off" }));
    // One line of ASCII that starts with a bracket, as NBoard parses stderr too.
    builder.format(|line, record| {
        writeln!(line, "[{}] {}", line.timestamp_millis(), ascii(&record.args().to_string()))
    });
    if let Some(path) = file {
        let file = OpenOptions::new().create(true).append(true).open(path);
        builder.target(Target::Pipe(Box::new(
            file.with_context(|| format!("--log-file: cannot open {}", path.display()))?,
        )));
    }
    Ok(builder.try_init()?)
}
