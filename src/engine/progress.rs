//! Watching and stopping one call of an engine.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::{Analysis, Engine};
use crate::board::Board;
use crate::search::{Control, Report};

/// A search that has nothing new to tell still reports after this long.
const INTERVAL: Duration = Duration::from_millis(40);

/// How far a call has come, for [`Engine::on_progress`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The positions visited so far.
    pub nodes: u64,
    /// The time since the call began.
    pub time: Duration,
    /// The result of the deepest search that is complete. A review has none.
    pub latest: Option<Analysis>,
    /// In a review, the count of moves that have been judged.
    pub reviewed_moves: usize,
}

/// Stops one call of an [`Engine`], from any thread. See [`Engine::stopper`].
#[derive(Clone, Debug)]
pub struct Stopper(pub(crate) Arc<Control>);

impl Stopper {
    /// Makes the call return within milliseconds, with what it has found so far.
    pub fn stop(&self) {
        self.0.stop();
    }
}

/// The callback, and what it was last told.
#[derive(Clone, Default)]
pub struct Watcher(Arc<Mutex<Watched>>);

type Callback = Box<dyn FnMut(&Progress) + Send>;

#[derive(Default)]
struct Watched {
    callback: Option<Callback>,
    progress: Progress,
    /// The callback's panic, which waits until the search has called its helpers back.
    panic: Option<Box<dyn Any + Send>>,
}

impl Watcher {
    fn lock(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the callback of a `change` in a call that has run for this `time`.
    pub fn tell(&self, control: &Control, time: Duration, change: impl FnOnce(&mut Progress)) {
        let Watched { callback: Some(callback), progress, panic: panic @ None } = &mut *self.lock()
        else {
            return;
        };
        (progress.nodes, progress.time) = (control.nodes(), time);
        change(progress);
        *panic = catch_unwind(AssertUnwindSafe(|| callback(progress))).err();
        if panic.is_some() {
            control.stop();
        }
    }
}

impl Engine {
    /// Sets the function that hears of every call's progress: after each completed depth or
    /// reviewed move, and at least twenty times a second. It runs on the calling thread, and the
    /// search waits for it.
    pub fn on_progress(&mut self, callback: impl FnMut(&Progress) + Send + 'static) {
        self.watcher.lock().callback = Some(Box::new(callback));
    }

    /// A handle that stops the engine's next call, and no other.
    ///
    /// So it does not matter whether the stop comes before, during or after that call.
    ///
    /// ```
    /// use montano::{Engine, Game, Level};
    ///
    /// let mut engine = Engine::new(Level::Master)?;
    /// let stopper = engine.stopper();
    /// std::thread::spawn(move || {
    ///     std::thread::sleep(std::time::Duration::from_millis(20));
    ///     stopper.stop();
    /// });
    /// let analysis = engine.solve(&Game::default());
    /// assert!(!analysis.is_exact() && analysis.best_move().is_some());
    /// # Ok::<(), montano::EngineError>(())
    /// ```
    pub fn stopper(&self) -> Stopper {
        Stopper(Arc::clone(&self.control))
    }

    /// Does the `work` as one call, with one stopper, one count of nodes and one time. A call
    /// within it is a part of it.
    pub(crate) fn call<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.began.is_some() {
            return work(self);
        }
        let (began, watcher) = (*self.began.insert(Instant::now()), self.watcher.clone());
        watcher.lock().progress = Progress::default();
        self.control.listen(move |control, pulse| {
            if pulse.thread == 0 && began.elapsed() >= watcher.lock().progress.time + INTERVAL {
                watcher.tell(control, began.elapsed(), |_| {});
            }
        });
        let result = with_enough_stack(|| work(self));
        (self.began, self.control) = (None, Arc::default());
        let panic = self.watcher.lock().panic.take();
        panic.map_or(result, |panic| resume_unwind(panic))
    }

    /// The time since the running call began.
    pub(crate) fn elapsed(&self) -> Duration {
        self.began.map_or(Duration::ZERO, |began| began.elapsed())
    }

    /// Runs a `search` of `board` as a call whose iterations go to the callback.
    pub(super) fn watched(
        &mut self,
        board: Board,
        search: impl FnOnce(&mut Self, &mut dyn FnMut(&Report)) -> Report,
    ) -> Analysis {
        self.call(|engine| {
            let (watcher, control) = (engine.watcher.clone(), Arc::clone(&engine.control));
            let began = engine.began.expect("a call is running");
            let report = search(engine, &mut |iteration| {
                watcher.tell(&control, began.elapsed(), |progress| {
                    progress.latest = Some(Analysis::new(iteration.clone(), board, progress.time));
                });
            });
            Analysis::new(report, board, began.elapsed())
        })
    }
}

/// An unoptimised search has frames of over 100 KB, which would overflow the caller's stack. So a
/// debug build switches to a larger one, on the same thread.
fn with_enough_stack<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(all(debug_assertions, any(target_arch = "x86_64", all(target_arch = "aarch64", unix))))]
    if let Ok(stack) = corosensei::stack::DefaultStack::new(32 << 20) {
        return corosensei::on_stack(stack, work);
    }
    work()
}
