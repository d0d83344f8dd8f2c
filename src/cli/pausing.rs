//! Telling when a script has stopped writing and waits for an answer.

use std::io::{self, Cursor, Read};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};

/// How long a pipe may be silent before its writer is taken to wait for an answer.
const FIRST_PATIENCE: Duration = Duration::from_millis(200);
/// The same, once the writer is known to wait.
const LATER_PATIENCE: Duration = Duration::from_millis(1);

/// A stream that reports `WouldBlock` once whenever its writer falls silent.
pub struct Pausing {
    chunks: Receiver<io::Result<Vec<u8>>>,
    unread: Cursor<Vec<u8>>,
    patience: Duration,
    paused: bool,
}

impl Pausing {
    pub fn new(mut input: impl Read + Send + 'static) -> Self {
        let (sink, chunks) = bounded(4);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let chunk = input.read(&mut buffer).map(|length| buffer[..length].to_vec());
                if chunk.as_ref().is_ok_and(Vec::is_empty) || sink.send(chunk).is_err() {
                    break;
                }
            }
        });
        Self { chunks, unread: Cursor::default(), patience: FIRST_PATIENCE, paused: true }
    }
}

impl Read for Pausing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let patience = if self.paused { Duration::MAX } else { self.patience };
            match self.chunks.recv_timeout(patience) {
                Ok(chunk) => (self.unread, self.paused) = (Cursor::new(chunk?), false),
                Err(RecvTimeoutError::Disconnected) => {}
                Err(RecvTimeoutError::Timeout) => {
                    (self.paused, self.patience) = (true, LATER_PATIENCE);
                    return Err(io::ErrorKind::WouldBlock.into());
                }
            }
        }
        self.unread.read(buffer)
    }
}
