//! Stdout, which only the search thread writes, and noticing a GUI that has gone.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::engine::{Engine, Progress};

/// A GUI hears from a search this often.
const HEARTBEAT: Duration = Duration::from_millis(800);

static HAS_FAILED: AtomicBool = AtomicBool::new(false);
/// Whether the `=` of the next line has been written ahead.
static IS_AHEAD: AtomicBool = AtomicBool::new(false);

/// Writes one or more lines.
pub fn write(text: &str) {
    let lines = Vec::from_iter(text.split('\n').map(ascii));
    lines.iter().for_each(|line| log::info!("> {line}"));
    send(&(lines.join("\n") + "\n")[IS_AHEAD.swap(false, Relaxed).into()..]);
}

/// Writes the `=` with which the next line will start, once. That shows whether anybody reads.
pub fn write_ahead() {
    if !IS_AHEAD.swap(true, Relaxed) {
        send("=");
    }
}

fn send(text: &str) {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    HAS_FAILED.fetch_or(written.is_err(), Relaxed);
}

/// On Unix this notices a closed pipe without writing to it, which GTP forbids during a search.
pub fn is_closed() -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
        _ = poll(&mut watched, Some(&Timespec::default()));
        let has_hung_up = watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP);
        HAS_FAILED.fetch_or(has_hung_up, Relaxed);
    }
    HAS_FAILED.load(Relaxed)
}

/// Calls `beat` at each heartbeat of the running call, and stops the call if the GUI has gone.
pub fn keep_in_touch(engine: &mut Engine, beat: impl Fn(&Progress) + Send + 'static) {
    let (stopper, mut due) = (engine.stopper(), HEARTBEAT);
    engine.on_progress(move |progress| {
        if progress.time >= due {
            due = progress.time + HEARTBEAT;
            beat(progress);
            if is_closed() {
                stopper.stop();
            }
        }
    });
}

/// Printable ASCII, with `?` for all else. One character beyond Latin-1 kills NBoard's reader.
pub fn ascii(text: &str) -> String {
    text.replace(|c| !matches!(c, ' '..='~'), "?")
}
