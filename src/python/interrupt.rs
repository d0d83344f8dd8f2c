//! Searching and reading without the GIL, in a way that Ctrl-C can end.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::Engine;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const LOCK_INTERVAL: Duration = Duration::from_millis(1);

/// Set once a signal handler has raised an exception.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn is_set(&self) -> bool {
        self.0.load(SeqCst)
    }

    /// Waits for another thread's call to end, unless an interruption comes first.
    pub fn lock<'a>(&self, engine: &'a Mutex<Engine>) -> PyResult<MutexGuard<'a, Engine>> {
        while !self.is_set() {
            match engine.try_lock() {
                Ok(guard) => return Ok(guard),
                Err(TryLockError::Poisoned(error)) => return Ok(error.into_inner()),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_INTERVAL),
            }
        }
        Err(PyRuntimeError::new_err("interrupted"))
    }

    /// Makes the engine's next call end soon after an interruption.
    pub fn watch<'a>(&self, engine: &'a mut Engine) -> &'a mut Engine {
        let (interrupt, stopper) = (self.clone(), engine.stopper());
        engine.on_progress(move |_| {
            if interrupt.is_set() {
                stopper.stop();
            }
        });
        engine
    }
}

/// Does the `work` on another thread, while this one runs Python's signal handlers.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Interrupt) -> PyResult<T> + Send,
) -> PyResult<T> {
    let (interrupt, (sink, result)) = (&Interrupt::default(), bounded(1));
    py.detach(|| {
        std::thread::scope(|scope| {
            std::thread::Builder::new()
                .spawn_scoped(scope, move || sink.send(work(interrupt)).is_ok())?;
            wait(&result, interrupt)
        })
    })
}

/// Is like [`interruptibly`], for work that may block in the system, as opening a pipe does. Ctrl-C
/// does not wait for its thread, which ends when the system lets it.
pub fn abandonably<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Interrupt) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (interrupt, (sink, result)) = (Interrupt::default(), bounded(1));
    let shared = interrupt.clone();
    std::thread::Builder::new().spawn(move || sink.send(work(&shared)).is_ok())?;
    py.detach(|| wait(&result, &interrupt))
}

fn wait<T>(result: &Receiver<PyResult<T>>, interrupt: &Interrupt) -> PyResult<T> {
    loop {
        match result.recv_timeout(SIGNAL_INTERVAL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the call has failed"));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        // Once the interpreter shuts down, nobody waits for the answer.
        let handled = Python::try_attach(|py| py.check_signals());
        if !matches!(handled, Some(Ok(()))) {
            interrupt.0.store(true, SeqCst);
        }
        handled.transpose()?;
    }
}
