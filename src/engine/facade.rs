//! The search thread, behind calls that never block.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Select, Sender, unbounded};

use super::{Answer, Event, Executor, Outcome, Request, Setup, Task};
use crate::search::{Control, STACK_SIZE};

struct Job {
    request: Request,
    control: Arc<Control>,
    /// Stops the pondering that may follow the job. The next request does that.
    ponder: Arc<Control>,
}

/// An event, with what is known of the request that it belongs to.
pub struct Update {
    pub event: Event,
    pub task: Task,
    /// The positions that the request has visited so far.
    pub nodes: u64,
}

/// Requests are worked through in order. Dropping the engine stops them all, and ends its thread.
pub struct Engine {
    /// The search thread and its queue; `None` only while the engine is dropped.
    thread: Option<(Sender<Job>, JoinHandle<()>)>,
    events: Receiver<Event>,
    /// Of the requests whose end has not been taken yet, oldest first.
    open: VecDeque<(Task, Arc<Control>)>,
    ponder: Arc<Control>,
}

impl Engine {
    /// Fails if the memory, the book or a thread cannot be had.
    pub fn start(setup: &Setup) -> Result<Self> {
        let mut executor = Executor::new(setup)?;
        let ponders = setup.ponder;
        let (jobs, job_queue) = unbounded::<Job>();
        let (event_sink, events) = unbounded();
        let serve = move || {
            for job in job_queue {
                let outcome = executor
                    .handle(&job.request, &job.control, &mut |event| _ = event_sink.send(event));
                _ = event_sink.send(Event::Finished(outcome.clone()));
                if let (true, Task::Play, Outcome::Answer(answer)) =
                    (ponders, job.request.task, outcome)
                {
                    executor.ponder(&job.request, answer.report.best().first_move(), &job.ponder);
                }
            }
        };
        let thread = std::thread::Builder::new().name("search".to_owned()).stack_size(STACK_SIZE);
        let thread = thread.spawn(serve).context("cannot start the search thread")?;
        Ok(Self {
            thread: Some((jobs, thread)),
            events,
            open: VecDeque::new(),
            ponder: Arc::default(),
        })
    }

    pub fn send(&mut self, request: Request) {
        std::mem::take(&mut self.ponder).stop();
        let control = Arc::<Control>::default();
        self.open.push_back((request.task, Arc::clone(&control)));
        let job = Job { request, control, ponder: Arc::clone(&self.ponder) };
        let (jobs, _) = self.thread.as_ref().expect("the engine is not being dropped");
        jobs.send(job).expect("the search thread outlives the engine");
    }

    /// Stops the running request and those queued behind it. Each still finishes, at once.
    pub fn stop_all(&self) {
        self.ponder.stop();
        self.open.iter().for_each(|(_, control)| control.stop());
    }

    /// Makes `select` wake up when [`Engine::poll`] has something.
    pub fn watch<'a>(&'a self, select: &mut Select<'a>) {
        select.recv(&self.events);
    }

    /// The next event, if there is one yet.
    pub fn poll(&mut self) -> Option<Update> {
        self.events.try_recv().ok().map(|event| self.update(event))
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

    /// Sends a request to an idle engine and waits for its end.
    pub fn ask(&mut self, request: Request, mut on_event: impl FnMut(Event)) -> Outcome {
        self.send(request);
        loop {
            let event = self.events.recv().expect("the search thread outlives the engine");
            match self.update(event).event {
                Event::Finished(outcome) => return outcome,
                event => on_event(event),
            }
        }
    }

    /// Like [`Engine::ask`], for a task that searches one position.
    pub fn answer(&mut self, request: Request, on_event: impl FnMut(Event)) -> Answer {
        match self.ask(request, on_event) {
            Outcome::Answer(answer) => answer,
            other => unreachable!("a search ended in {other:?}"),
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop_all();
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}
