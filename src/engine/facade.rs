//! The search thread, behind calls that never block.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender, unbounded};

use super::{Answer, Event, Outcome, Request, Setup, Task, Thinker};
use crate::search::{Control, STACK_SIZE};

struct Job {
    request: Request,
    control: Arc<Control>,
    /// Stops the pondering that may follow the job. The next request does that.
    ponder: Arc<Control>,
}

/// Requests are worked through in order. Dropping the engine stops them all.
pub struct Engine {
    jobs: Sender<Job>,
    events: Receiver<Event>,
    /// Of the requests whose end has not been taken yet, oldest first.
    open: VecDeque<(Task, Arc<Control>)>,
    ponder: Arc<Control>,
}

impl Engine {
    /// Fails if the memory, the book or a thread cannot be had.
    pub fn start(setup: &Setup) -> Result<Self> {
        let mut thinker = Thinker::new(setup)?;
        let ponders = setup.ponder;
        let (jobs, job_queue) = unbounded::<Job>();
        let (event_sink, events) = unbounded();
        let serve = move || {
            for job in job_queue {
                let outcome = thinker
                    .handle(&job.request, &job.control, &mut |event| _ = event_sink.send(event));
                _ = event_sink.send(Event::Finished(outcome.clone()));
                if let (true, Task::Play, Outcome::Answer(answer)) =
                    (ponders, job.request.task, outcome)
                {
                    thinker.ponder(&job.request, answer.report.best().first_move(), &job.ponder);
                }
            }
        };
        let thread = std::thread::Builder::new().name("search".to_owned()).stack_size(STACK_SIZE);
        thread.spawn(serve).context("cannot start the search thread")?;
        Ok(Self { jobs, events, open: VecDeque::new(), ponder: Arc::default() })
    }

    pub fn send(&mut self, request: Request) {
        std::mem::take(&mut self.ponder).stop();
        let control = Arc::<Control>::default();
        self.open.push_back((request.task, Arc::clone(&control)));
        let job = Job { request, control, ponder: Arc::clone(&self.ponder) };
        self.jobs.send(job).expect("the search thread outlives the engine");
    }

    /// Stops the running request and those queued behind it. Each still finishes, at once.
    pub fn stop_all(&self) {
        self.ponder.stop();
        self.open.iter().for_each(|(_, control)| control.stop());
    }

    /// To select on. Pass each event taken from it to [`Engine::acknowledge`].
    pub fn events(&self) -> Receiver<Event> {
        self.events.clone()
    }

    /// Returns the task that the event belongs to.
    pub fn acknowledge(&mut self, event: &Event) -> Task {
        let task = self.open[0].0;
        if matches!(event, Event::Finished(_)) {
            self.open.pop_front();
        }
        task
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
            self.acknowledge(&event);
            match event {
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
    }
}
