//! The engine on stdin and stdout: one loop over input lines and engine events.

mod gtp;
mod nboard;
mod session;

use std::io;
use std::time::Duration;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, bounded, never, select, tick};

use crate::engine::{Engine, Event, Level, Limits, Task};
use crate::formats::{BoundedLines, LineTooLong};
use session::Session;

pub use session::ascii;

/// A GUI hears from a search this often, and a GUI that has gone is noticed.
const HEARTBEAT: Duration = Duration::from_millis(800);

type Input = Result<Vec<u8>, LineTooLong>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    Nboard,
    Gtp,
}

/// One protocol's half of the conversation.
trait Dialect {
    fn take_line(&mut self, line: Input, session: &mut Session);
    fn take_event(&mut self, task: Task, event: Event, session: &mut Session);
    /// Whether the next line can be taken while requests are open.
    fn reads_ahead(&self, backlog: usize) -> bool;
    fn heartbeat(&mut self, _session: &mut Session) {}
}

impl Protocol {
    fn dialect(self) -> Box<dyn Dialect> {
        match self {
            Self::Nboard => Box::<nboard::NBoard>::default(),
            Self::Gtp => Box::<gtp::Gtp>::default(),
        }
    }

    /// The protocol that a line belongs to, if it tells.
    fn of(line: &Input) -> Option<Self> {
        let (Ok(bytes) | Err(LineTooLong(bytes))) = line;
        let text = String::from_utf8_lossy(bytes);
        let first_word = text.split_whitespace().next()?;
        if nboard::is_command(first_word) {
            Some(Self::Nboard)
        } else {
            gtp::is_command(first_word).then_some(Self::Gtp)
        }
    }
}

/// Serves until the input has ended and every request is answered, or until stdout closes.
pub fn serve(
    engine: Engine,
    level: Level,
    limits: Limits,
    mut protocol: Option<Protocol>,
) -> Result<()> {
    let (lines, events) = (read_lines()?, engine.events());
    let mut session = Session::new(engine, level, limits);
    // Until a line tells, GTP answers: its "unknown command" means nothing to NBoard.
    let mut dialect = protocol.unwrap_or(Protocol::Gtp).dialect();
    let (no_lines, mut pulse) = (never(), None);
    while !session.is_over() {
        let backlog = session.engine.backlog();
        let wants_line = !session.input_ended && dialect.reads_ahead(backlog);
        // An idle engine has no timer to wake it.
        pulse = (backlog > 0).then(|| pulse.unwrap_or_else(|| tick(HEARTBEAT)));
        select! {
            recv(if wants_line { &lines } else { &no_lines }) -> line => match line {
                Ok(line) => {
                    if protocol.is_none() && let Some(found) = Protocol::of(&line) {
                        (protocol, dialect) = (Some(found), found.dialect());
                    }
                    dialect.take_line(line, &mut session);
                }
                Err(_) => session.input_ended = true,
            },
            recv(events) -> event => {
                let event = event.context("the search thread has ended")?;
                match session.engine.acknowledge(&event) {
                    Task::Mark => session.release_reply(),
                    task => dialect.take_event(task, event, &mut session),
                }
            }
            recv(pulse.as_ref().unwrap_or(&never())) -> _ => {
                dialect.heartbeat(&mut session);
                session.check_output();
            }
        }
    }
    Ok(())
}

/// The channel closes at the end of input, and also if stdin fails.
fn read_lines() -> Result<Receiver<Input>> {
    let (sink, lines) = bounded(16);
    let read = move || {
        for mut line in BoundedLines(io::stdin().lock()).map_while(Result::ok) {
            if let Ok(bytes) = &mut line {
                // Windows shells put a byte-order mark before what they pipe.
                if bytes.starts_with("\u{feff}".as_bytes()) {
                    bytes.drain(..3);
                }
                log::info!("< {}", String::from_utf8_lossy(bytes));
            }
            if sink.send(line).is_err() {
                break;
            }
        }
    };
    std::thread::Builder::new()
        .name("reader".to_owned())
        .spawn(read)
        .context("cannot start the reader thread")?;
    Ok(lines)
}
