//! An outside engine's process, which never outlives its owner.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};

use super::adapter::{Cancel, Fault, LastOutput};
use super::process_group::ProcessGroup;
use crate::formats::{BoundedLines, decode, plain_text};

/// Of each process's stderr, only this many lines go to the log.
const LOGGED_STDERR_LINES: usize = 1000;
/// How much of an engine's output is kept to explain a failure.
const KEPT_LINES: usize = 10;
const KEPT_CHARACTERS: usize = 200;
/// How long a process that has closed its output gets to exit, and a dead one's stderr to end.
const EXIT_TIME: Duration = Duration::from_millis(250);

#[derive(Clone, Debug)]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<String>,
    pub directory: Option<PathBuf>,
    /// Whether the engine reads fractions of a second in a clock.
    pub fractional_clock: bool,
}

pub struct Process {
    /// The name and process id, for the log.
    label: String,
    child: Child,
    /// Dropping it kills the engine with all its children.
    group: Option<ProcessGroup>,
    input: ChildStdin,
    output: Receiver<String>,
    last_stdout: Tail,
    /// Arrives when stderr closes.
    last_stderr: Receiver<Tail>,
    has_closed_a_pipe: bool,
    cancel: Cancel,
}

/// The last lines of a stream that are not blank, safe to print.
#[derive(Default)]
struct Tail(VecDeque<String>);

impl Tail {
    fn push(&mut self, line: &str) {
        let line = plain_text(&line.chars().take(KEPT_CHARACTERS).collect::<String>());
        self.0.extend(Some(line).filter(|line| !line.is_empty()));
        if self.0.len() > KEPT_LINES {
            self.0.pop_front();
        }
    }
}

impl Process {
    pub fn start(name: &str, launch: &Launch, cancel: &Cancel) -> Result<Self, Fault> {
        let not_run = |what: &str, error: io::Error| Fault::NotRun(format!("{what}: {error}"));
        let mut command = Command::new(&launch.command[0]);
        command.args(&launch.command[1..]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(directory) = &launch.directory {
            if !directory.is_dir() {
                return Err(Fault::NotRun(format!("{} is not a folder", directory.display())));
            }
            command.current_dir(directory);
        }
        let group =
            ProcessGroup::new().map_err(|error| not_run("the guard over engines", error))?;
        let mut child =
            group.spawn(&mut command).map_err(|error| not_run(&launch.command[0], error))?;

        let label = format!("{name} ({})", child.id());
        let (sink, output) = bounded(256);
        let stdout = lines_of(child.stdout.take().expect("it is piped"));
        std::thread::spawn(move || stdout.map(|line| sink.send(line)).find(Result::is_err));
        let (sink, last_stderr) = bounded(1);
        let (stderr, own_label) = (child.stderr.take().expect("it is piped"), label.clone());
        std::thread::spawn(move || sink.send(drain_stderr(stderr, &own_label)));
        Ok(Self {
            label,
            input: child.stdin.take().expect("it is piped"),
            child,
            group: Some(group),
            output,
            last_stdout: Tail::default(),
            last_stderr,
            has_closed_a_pipe: false,
            cancel: cancel.clone(),
        })
    }

    pub fn send(&mut self, line: &str) -> Result<(), Fault> {
        log::info!("{} < {line}", self.label);
        self.has_closed_a_pipe |= self.input.write_all(format!("{line}\n").as_bytes()).is_err();
        if self.has_closed_a_pipe { Err(Fault::Exited) } else { Ok(()) }
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<String, Fault> {
        // The deadline goes before the output, or endless chatter would keep it from being seen.
        while Instant::now() < deadline && !self.cancel.is_set() {
            match self.output.recv_deadline(deadline.min(Instant::now() + Cancel::POLL_INTERVAL)) {
                Ok(line) => {
                    log::info!("{} > {line}", self.label);
                    self.last_stdout.push(&line);
                    return Ok(line);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    self.has_closed_a_pipe = true;
                    return Err(Fault::Exited);
                }
            }
        }
        Err(Fault::Silent)
    }

    pub fn shut_down(mut self) -> LastOutput {
        let exit_status = self.own_exit_status().map(|status| status.to_string());
        self.kill();
        let stderr = self.last_stderr.recv_timeout(EXIT_TIME).unwrap_or_default();
        for line in self.output.try_iter().take(256) {
            self.last_stdout.push(&line);
        }
        let stdout = std::mem::take(&mut self.last_stdout);
        LastOutput { exit_status, stderr: stderr.0.into(), stdout: stdout.0.into() }
    }

    /// A program's pipes close a moment before it has exited.
    fn own_exit_status(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + EXIT_TIME;
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || !self.has_closed_a_pipe || Instant::now() > deadline {
                return status;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn kill(&mut self) {
        // These fail only if the process is gone already.
        _ = self.child.kill();
        self.group = None;
        _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn drain_stderr(stderr: impl Read, label: &str) -> Tail {
    let mut tail = Tail::default();
    for (count, line) in lines_of(stderr).enumerate() {
        if count < LOGGED_STDERR_LINES {
            log::info!("{label} ! {line}");
        }
        tail.push(&line);
    }
    tail
}

fn lines_of(pipe: impl Read) -> impl Iterator<Item = String> {
    BoundedLines(BufReader::new(pipe)).map_while(Result::ok).flatten().map(decode)
}
