//! An outside engine's process, which never outlives its owner.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, at, bounded, select_biased};

use super::player::{Fault, Launch};
use crate::formats::{BoundedLines, decode};

/// Of each process's stderr, only this many lines go to the log.
const LOGGED_STDERR_LINES: usize = 1000;

pub struct Process {
    /// The name and process id, for the log.
    label: String,
    child: Child,
    watchdog: Option<Child>,
    input: ChildStdin,
    output: Receiver<String>,
    cancelled: Receiver<()>,
}

impl Process {
    pub fn start(name: &str, launch: &Launch, cancelled: &Receiver<()>) -> Result<Self> {
        let mut command = Command::new(&launch.command[0]);
        let stderr =
            if log::log_enabled!(log::Level::Info) { Stdio::piped() } else { Stdio::null() };
        command
            .args(&launch.command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr);
        if let Some(directory) = &launch.directory {
            anyhow::ensure!(directory.is_dir(), "{name}: {} is not a folder", directory.display());
            command.current_dir(directory);
        }
        let watchdog =
            start_watchdog(&mut command).context("cannot start sh, which watches over engines")?;
        let mut child = command
            .spawn()
            .with_context(|| format!("{name}: cannot start {}", launch.command[0]))?;

        let label = format!("{name} ({})", child.id());
        let (sink, output) = bounded(256);
        let stdout = lines_of(child.stdout.take().expect("it is piped"));
        std::thread::spawn(move || stdout.map(|line| sink.send(line)).find(Result::is_err));
        if let Some(stderr) = child.stderr.take() {
            let label = label.clone();
            let note = move |(count, line)| {
                if count < LOGGED_STDERR_LINES {
                    log::info!("{label} ! {line}")
                }
            };
            std::thread::spawn(move || lines_of(stderr).enumerate().for_each(note));
        }
        let input = child.stdin.take().expect("it is piped");
        Ok(Self { label, child, watchdog, input, output, cancelled: cancelled.clone() })
    }

    pub fn send(&mut self, line: &str) -> Result<(), Fault> {
        log::info!("{} < {line}", self.label);
        self.input.write_all(format!("{line}\n").as_bytes()).map_err(|_| Fault::Exited)
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<String, Fault> {
        // The deadline goes before the output, or endless chatter would keep it from being seen.
        let line = select_biased! {
            recv(self.cancelled) -> _ => Err(Fault::Silent),
            recv(at(deadline)) -> _ => Err(Fault::Silent),
            recv(self.output) -> line => line.map_err(|_| Fault::Exited),
        }?;
        log::info!("{} > {line}", self.label);
        Ok(line)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if the process is gone already. Waiting closes the watchdog's stdin.
        _ = self.child.kill();
        _ = self.watchdog.as_mut().map(Child::wait);
        _ = self.child.wait();
    }
}

fn lines_of(pipe: impl Read) -> impl Iterator<Item = String> {
    BoundedLines(BufReader::new(pipe)).map_while(Result::ok).flatten().map(decode)
}

/// Starts a shell that leads the engine's process group, and kills the whole group when its
/// stdin closes. That happens however this process ends, even by `kill -9`.
#[cfg(unix)]
fn start_watchdog(engine: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).process_group(0);
    let watchdog =
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    engine.process_group(watchdog.id() as i32);
    Ok(Some(watchdog))
}

/// Elsewhere, an engine whose runner was killed is left to notice the end of its input.
#[cfg(not(unix))]
fn start_watchdog(_engine: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}
