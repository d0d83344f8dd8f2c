//! A running binary to talk to, line by line.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crossbeam_channel::{Receiver, unbounded};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Stderr is merged into stdout, as NBoard does it. Dropping this kills the process.
pub struct Pipes {
    pub child: Child,
    lines: Receiver<String>,
}

impl Pipes {
    pub fn new(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command.stdin(Stdio::piped()).stderr(writer.try_clone().unwrap()).stdout(writer);
        let (sink, lines) = unbounded();
        let read = BufReader::new(reader).lines().map(Result::unwrap);
        std::thread::spawn(move || read.for_each(|line| _ = sink.send(line)));
        Self { child: command.spawn().unwrap(), lines }
    }

    pub fn send(&mut self, lines: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{lines}\n").as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the process has ended or hangs")
    }

    /// Skips to the next line that starts with `prefix`.
    #[track_caller]
    pub fn expect(&mut self, prefix: &str) -> String {
        loop {
            let line = self.line();
            if line.starts_with(prefix) {
                return line;
            }
        }
    }

    /// The text before the next line that equals `end`.
    #[track_caller]
    pub fn until(&mut self, end: &str) -> String {
        let mut text = String::new();
        loop {
            let line = self.line();
            if line == end {
                return text;
            }
            text += &(line + "\n");
        }
    }

    /// One GTP exchange, without the response's closing blank line.
    #[track_caller]
    pub fn ask(&mut self, command: &str) -> String {
        self.send(command);
        self.until("").trim_end().to_owned()
    }

    /// Closes stdin. Returns the exit status and the rest of the output.
    pub fn close(mut self) -> (i32, String) {
        drop(self.child.stdin.take());
        let rest = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        let rest = rest.map(|line| line + "\n").collect();
        (self.child.wait().unwrap().code().unwrap(), rest)
    }

    /// The most memory that the process has held, in MB, where the system tells.
    pub fn peak_megabytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kilobytes = super::after("VmHWM:", &status)[0].trim_end_matches("kB").trim();
        Some(kilobytes.parse::<u64>().unwrap() / 1024)
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
