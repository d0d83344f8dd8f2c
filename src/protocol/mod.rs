//! The engine on stdin and stdout: one loop over input lines and engine events.

mod gtp;
mod nboard;
mod session;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Select, TryRecvError, bounded};

use crate::engine::{Event, Level, Limits, SearchThread, Update};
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
trait Handler {
    fn take_line(&mut self, line: Input, session: &mut Session);
    fn take_update(&mut self, update: Update, session: &mut Session);
    /// Whether the next line can be taken while this many commands are unanswered.
    fn reads_ahead(&self, backlog: usize) -> bool;
    fn heartbeat(&mut self, session: &mut Session);
}

impl Protocol {
    fn handler(self) -> Box<dyn Handler> {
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
    engine: SearchThread,
    level: Level,
    limits: Limits,
    mut protocol: Option<Protocol>,
) -> Result<()> {
    let mut session = Session::new(engine, level, limits);
    let lines = read_lines(Arc::clone(&session.stdin_closed))?;
    // Until a line tells, GTP answers: its "unknown command" means nothing to NBoard.
    let mut handler = protocol.unwrap_or(Protocol::Gtp).handler();
    let mut next_beat = None;
    while !session.is_over() {
        let wants_line = !session.input_ended && handler.reads_ahead(session.backlog());
        // An idle engine has no timer to wake it.
        next_beat =
            (session.backlog() > 0).then(|| next_beat.unwrap_or(Instant::now() + HEARTBEAT));
        wait(wants_line.then_some(&lines), &session.engine, next_beat);

        if next_beat.take_if(|due| *due <= Instant::now()).is_some() {
            handler.heartbeat(&mut session);
            session.check_output();
        }
        // Events go first, so that those of a fast search never pile up.
        if let Some(update) = session.engine.poll() {
            let ends_request = matches!(update.event, Event::Finished(_));
            handler.take_update(update, &mut session);
            if ends_request {
                session.finish_request();
            }
        } else if wants_line {
            match lines.try_recv() {
                Ok(line) => {
                    if protocol.is_none()
                        && let Some(found) = Protocol::of(&line)
                    {
                        (protocol, handler) = (Some(found), found.handler());
                    }
                    handler.take_line(line, &mut session);
                }
                Err(TryRecvError::Disconnected) => session.input_ended = true,
                Err(TryRecvError::Empty) => {}
            }
        }
    }
    Ok(())
}

/// Until there is a line or an event, or the deadline has come.
fn wait(lines: Option<&Receiver<Input>>, engine: &SearchThread, deadline: Option<Instant>) {
    let mut select = Select::new();
    engine.watch(&mut select);
    if let Some(lines) = lines {
        select.recv(lines);
    }
    match deadline {
        Some(deadline) => _ = select.ready_deadline(deadline),
        None => _ = select.ready(),
    }
}

/// The channel closes at the end of input, and also if stdin fails.
fn read_lines(has_closed: Arc<AtomicBool>) -> Result<Receiver<Input>> {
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
        has_closed.store(true, Ordering::SeqCst);
    };
    std::thread::Builder::new()
        .name("reader".to_owned())
        .spawn(read)
        .context("cannot start the reader thread")?;
    Ok(lines)
}
