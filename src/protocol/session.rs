//! What both protocols share: the engine, its settings, and the only writer of stdout.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::engine::{Level, Limits, SearchThread};

pub struct Session {
    pub engine: SearchThread,
    pub level: Level,
    pub limits: Limits,
    /// By `quit`, or because stdin has closed.
    pub input_ended: bool,
    /// Set at once, even while lines wait to be read.
    pub stdin_closed: Arc<AtomicBool>,
    output_closed: bool,
    /// The start of the next line, if it has been written ahead.
    written_ahead: &'static str,
    finished_requests: u64,
    /// Each with the count of finished requests that it waits for.
    held_replies: VecDeque<(u64, String)>,
}

impl Session {
    pub fn new(engine: SearchThread, level: Level, limits: Limits) -> Self {
        Self {
            engine,
            level,
            limits,
            input_ended: false,
            stdin_closed: Arc::default(),
            output_closed: false,
            written_ahead: "",
            finished_requests: 0,
            held_replies: VecDeque::new(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.output_closed || self.input_ended && self.engine.backlog() == 0
    }

    /// How many commands have been read and not yet answered.
    pub fn backlog(&self) -> usize {
        self.engine.backlog() + self.held_replies.len()
    }

    /// Writes a line now.
    pub fn write(&mut self, text: &str) {
        let lines: Vec<String> = text.split('\n').map(ascii).collect();
        lines.iter().for_each(|line| log::info!("> {line}"));
        let text = lines.join("\n") + "\n";
        let written = std::mem::take(&mut self.written_ahead);
        self.send(text.strip_prefix(written).unwrap_or(&text));
    }

    fn send(&mut self, text: &str) {
        let mut stdout = io::stdout().lock();
        self.output_closed |=
            stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).is_err();
    }

    /// Writes the start of the next line now, once. That shows whether anybody still reads.
    pub fn write_ahead(&mut self, start: &'static str) {
        if self.written_ahead.is_empty() {
            self.written_ahead = start;
            self.send(start);
        }
    }

    /// Notices a GUI that has gone without writing to it, which GTP forbids during a search.
    pub fn check_output(&mut self) {
        #[cfg(unix)]
        {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let stdout = io::stdout();
            let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
            self.output_closed |= poll(&mut watched, Some(&Timespec::default())).is_ok()
                && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP);
        }
    }

    /// Writes a line after all output of the requests sent so far.
    pub fn reply(&mut self, text: String) {
        match self.engine.backlog() {
            0 => self.write(&text),
            open => self.held_replies.push_back((self.finished_requests + open as u64, text)),
        }
    }

    /// Writes the replies that waited for the request whose output has just ended.
    pub fn finish_request(&mut self) {
        self.finished_requests += 1;
        let is_due = |&&(awaited, _): &&(u64, String)| awaited == self.finished_requests;
        let due = self.held_replies.iter().take_while(is_due).count();
        for (_, text) in self.held_replies.drain(..due).collect::<Vec<_>>() {
            self.write(&text);
        }
    }
}

/// Printable ASCII, with `?` for all else. One character beyond Latin-1 kills NBoard's reader.
pub fn ascii(text: &str) -> String {
    text.replace(|c| !matches!(c, ' '..='~'), "?")
}
