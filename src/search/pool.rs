//! The helper threads, which last from one search to the next and sleep in between.

use std::io;
use std::thread::JoinHandle;

use rayon_core::{Scope, ThreadPool, ThreadPoolBuilder};

/// A thread that waits for its helpers nests other searches on its stack.
pub const STACK_SIZE: usize = 8 << 20;

/// Dropping it ends the threads, and waits for that.
pub struct Pool {
    /// `None` only while it is dropped.
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    /// There must be at least one helper.
    pub fn new(helpers: usize) -> io::Result<Self> {
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(helpers).spawn_handler(|helper| {
            let thread = std::thread::Builder::new().name("helper".to_owned());
            threads.push(thread.stack_size(STACK_SIZE).spawn(|| helper.run())?);
            Ok(())
        });
        let pool = builder.build().map_err(io::Error::other)?;
        Ok(Self { pool: Some(pool), threads })
    }

    /// Runs `lead` on this thread, and then waits for the jobs that it has given to the helpers.
    pub fn scope<'a, R>(&self, lead: impl FnOnce(&Scope<'a>) -> R) -> R {
        self.pool.as_ref().expect("it is not being dropped").in_place_scope(lead)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.pool = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
