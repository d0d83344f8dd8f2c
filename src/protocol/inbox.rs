//! The reader thread, its queue of commands, and how a command interrupts a search.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender, bounded};

use super::{Input, Protocol, gtp, nboard};
use crate::engine::Stopper;
use crate::formats::{BoundedLines, LineTooLong};

/// With this many commands unanswered, further input waits in the pipe.
const LONGEST_QUEUE: usize = 4096;

/// Whether stdin has ended, even if commands still wait in the queue.
pub static STDIN_HAS_ENDED: AtomicBool = AtomicBool::new(false);

pub enum Command {
    NBoard(Result<nboard::Command>),
    /// GTP's command comes with its id, which may be empty.
    Gtp(String, Result<gtp::Command>),
}

impl Command {
    fn is_ping(&self) -> bool {
        matches!(self, Self::NBoard(Ok(nboard::Command::Ping(_))))
    }
}

/// What the reader thread needs to stop a search.
#[derive(Default)]
struct Alarm {
    /// The pings in the queue. Each stops every command before it.
    pings: usize,
    stopper: Option<Stopper>,
    /// Whether any command stops the running call, as it only ponders.
    is_pondering: bool,
}

impl Alarm {
    fn check(&self, has_input: bool) {
        if self.pings > 0 || self.is_pondering && has_input {
            self.stopper.iter().for_each(Stopper::stop);
        }
    }
}

fn lock(alarm: &Mutex<Alarm>) -> MutexGuard<'_, Alarm> {
    alarm.lock().expect("a panic ends the process")
}

pub struct Inbox {
    commands: Receiver<Command>,
    alarm: Arc<Mutex<Alarm>>,
}

impl Inbox {
    pub fn open(protocol: Option<Protocol>) -> Result<Self> {
        let ((sink, commands), alarm) = (bounded(LONGEST_QUEUE), Arc::default());
        let (reader, shared) =
            (std::thread::Builder::new().name("reader".into()), Arc::clone(&alarm));
        reader
            .spawn(move || read(protocol, &sink, &shared))
            .context("cannot start the reader thread")?;
        Ok(Self { commands, alarm })
    }

    /// Waits for a command, whose call the `stopper` ends as soon as a ping follows it. `None`
    /// once the input has ended.
    pub fn next(&self, stopper: Stopper) -> Option<Command> {
        let command = self.commands.recv().ok()?;
        let mut alarm = lock(&self.alarm);
        let pings = alarm.pings - usize::from(command.is_ping());
        *alarm = Alarm { pings, stopper: Some(stopper), is_pondering: false };
        alarm.check(false);
        Some(command)
    }

    /// Makes any command, or the end of the input, use the `stopper`.
    pub fn stop_at_next_command(&self, stopper: Stopper) {
        let mut alarm = lock(&self.alarm);
        (alarm.stopper, alarm.is_pondering) = (Some(stopper), true);
        alarm.check(!self.commands.is_empty() || STDIN_HAS_ENDED.load(SeqCst));
    }
}

/// Reads until stdin ends or fails.
fn read(mut protocol: Option<Protocol>, sink: &Sender<Command>, alarm: &Mutex<Alarm>) {
    for mut line in BoundedLines(io::stdin().lock()).map_while(Result::ok) {
        if let Ok(bytes) = &mut line {
            // Windows shells put a byte-order mark before what they pipe.
            if bytes.starts_with("\u{feff}".as_bytes()) {
                bytes.drain(..3);
            }
            log::info!("< {}", String::from_utf8_lossy(bytes));
        }
        protocol = protocol.or_else(|| protocol_of(&line));
        let command = match protocol {
            Some(Protocol::Nboard) => nboard::parse(line).transpose().map(Command::NBoard),
            // Until a line tells, GTP answers: its "unknown command" means nothing to NBoard.
            _ => gtp::parse(&line).map(|(id, command)| Command::Gtp(id, command)),
        };
        let Some(command) = command else { continue };
        if command.is_ping() {
            let mut alarm = lock(alarm);
            alarm.pings += 1;
            alarm.check(true);
        }
        if sink.send(command).is_err() {
            return;
        }
        // The search thread may have answered that command already, and begun to ponder.
        lock(alarm).check(!sink.is_empty());
    }
    STDIN_HAS_ENDED.store(true, SeqCst);
    lock(alarm).check(true);
}

/// The protocol that a line belongs to, if it tells.
fn protocol_of(line: &Input) -> Option<Protocol> {
    let (Ok(bytes) | Err(LineTooLong(bytes))) = line;
    match String::from_utf8_lossy(bytes).split_whitespace().next()? {
        word if nboard::is_command(word) => Some(Protocol::Nboard),
        word => gtp::is_command(word).then_some(Protocol::Gtp),
    }
}
