//! The thread that works through requests, behind calls that do not block.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Select, Sender, unbounded};

use super::executor::Executor;
use super::request::{Event, Outcome, Request, Task};
use super::setup::{EngineError, Setup};
use crate::search::{Control, STACK_SIZE};

enum Job {
    Request {
        request: Box<Request>,
        control: Arc<Control>,
        /// Stops the pondering that may follow the request. The next job does that.
        ponder: Arc<Control>,
    },
    NewGame,
}

/// An event, with what is known of the request that it belongs to.
pub struct Update {
    pub event: Event,
    pub task: Task,
    /// The positions that the request has visited so far.
    pub nodes: u64,
}

/// Requests are worked through in order. Dropping this stops them all, and ends the thread.
pub struct SearchThread {
    /// The thread and its queue; `None` only while this is dropped.
    thread: Option<(Sender<Job>, JoinHandle<()>)>,
    events: Receiver<Event>,
    /// Of the requests whose end has not been taken yet, oldest first.
    open: VecDeque<(Task, Arc<Control>)>,
    ponder: Arc<Control>,
}

fn serve(mut executor: Executor, ponders: bool, jobs: &Receiver<Job>, events: &Sender<Event>) {
    for job in jobs {
        let Job::Request { request, control, ponder } = job else {
            executor.next_game();
            continue;
        };
        let outcome = executor.handle(&request, &control, &mut |event| _ = events.send(event));
        _ = events.send(Event::Finished(outcome.clone()));
        if let (true, Task::Play, Outcome::Analysis(analysis)) = (ponders, request.task, outcome) {
            executor.ponder(&request, analysis.report.best().first_move(), &ponder);
        }
    }
}

impl SearchThread {
    pub fn start(setup: &Setup) -> Result<Self, EngineError> {
        let (executor, ponders) = (Executor::new(setup)?, setup.ponder);
        let (jobs, job_queue) = unbounded();
        let (event_sink, events) = unbounded();
        let thread = std::thread::Builder::new()
            .name("search".to_owned())
            .stack_size(STACK_SIZE)
            .spawn(move || serve(executor, ponders, &job_queue, &event_sink))
            .map_err(|cause| EngineError::Threads { cause })?;
        Ok(Self {
            thread: Some((jobs, thread)),
            events,
            open: VecDeque::new(),
            ponder: Arc::default(),
        })
    }

    pub fn send(&mut self, request: Request) {
        self.send_with(request, Arc::default());
    }

    /// Sends a request that this `control` can stop too.
    pub(super) fn send_with(&mut self, request: Request, control: Arc<Control>) {
        self.open.push_back((request.task, Arc::clone(&control)));
        self.queue(|ponder| Job::Request { request: Box::new(request), control, ponder });
    }

    /// After the requests so far, forgets their searches and restarts the engine's own clock.
    pub fn new_game(&mut self) {
        self.queue(|_| Job::NewGame);
    }

    fn queue(&mut self, job: impl FnOnce(Arc<Control>) -> Job) {
        std::mem::take(&mut self.ponder).stop();
        let (jobs, _) = self.thread.as_ref().expect("this is not being dropped");
        jobs.send(job(Arc::clone(&self.ponder))).expect("the search thread has not panicked");
    }

    /// Stops the running request and those queued behind it. Each still finishes, at once.
    pub fn stop_all(&self) {
        self.ponder.stop();
        self.open.iter().for_each(|(_, control)| control.stop());
    }

    /// Makes `select` wake up when [`SearchThread::poll`] has something.
    pub fn watch<'a>(&'a self, select: &mut Select<'a>) {
        select.recv(&self.events);
    }

    /// The next event, if there is one yet.
    pub fn poll(&mut self) -> Option<Update> {
        self.events.try_recv().ok().map(|event| self.update(event))
    }

    /// The next event, if it comes within this time.
    pub(super) fn wait(&mut self, timeout: Duration) -> Option<Update> {
        match self.events.recv_timeout(timeout) {
            Err(RecvTimeoutError::Disconnected) => panic!("the search thread has panicked"),
            event => event.ok().map(|event| self.update(event)),
        }
    }

    fn update(&mut self, event: Event) -> Update {
        let (task, nodes) = (self.open[0].0, self.nodes());
        if matches!(event, Event::Finished(_)) {
            self.open.pop_front();
        }
        Update { event, task, nodes }
    }

    /// How many requests have not finished.
    pub fn backlog(&self) -> usize {
        self.open.len()
    }

    /// The positions that the oldest unfinished request has visited.
    pub fn nodes(&self) -> u64 {
        self.open.front().map_or(0, |(_, control)| control.nodes())
    }
}

impl Drop for SearchThread {
    fn drop(&mut self) {
        self.stop_all();
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}
