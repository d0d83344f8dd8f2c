//! The NBoard protocol, versions 1 and 2.
//!
//! Commands take effect in order. Only `ping` interrupts, and its `pong` follows all output of
//! the requests that it stopped.

mod command;
mod reply;

use std::time::{Duration, Instant};

use anyhow::Result;

pub use command::is_command;

use super::session::Session;
use super::{Handler, Input};
use crate::engine::{Clock, Event, Limits, Outcome, Request, Task, Update};
use crate::eval::Score;
use crate::formats::Record;
use crate::search::Report;
use command::Command;

/// With this many commands unanswered, further input waits in the pipe.
const MAX_BACKLOG: usize = 4096;

#[derive(Default)]
pub struct NBoard {
    record: Record,
    /// The status line for a game that was refused. The GUI shows that game all the same, so
    /// until another is accepted this is the only answer that can be given about the board.
    refusal: Option<String>,
    contempt: Score,
    /// As the GUI was last told it.
    name: Option<String>,
    running: Running,
}

/// What is known of the request that the engine is working on.
#[derive(Default)]
struct Running {
    /// `None` until a request begins.
    since: Option<Instant>,
    last_iteration: Option<Report>,
    /// The latest status line of a request that goes through a whole game.
    progress: Option<String>,
}

impl Handler for NBoard {
    fn take_line(&mut self, line: Input, session: &mut Session) {
        let outcome = command::parse(line)
            .and_then(|command| command.map_or(Ok(()), |command| self.obey(command, session)));
        if let Err(error) = outcome {
            session.reply(reply::error(&error));
        }
    }

    fn take_update(&mut self, Update { event, task, nodes }: Update, session: &mut Session) {
        match event {
            Event::Book(lines) => lines.iter().for_each(|line| session.write(&reply::book(line))),
            Event::Iteration(report) => {
                if matches!(task, Task::Hint(_)) {
                    reply::hints(&report).for_each(|hint| session.write(&hint));
                }
                self.running.last_iteration = Some(report);
            }
            Event::Progress { done, total } => {
                let doing = if matches!(task, Task::Learn) { "learning" } else { "analyzing" };
                let status = format!("status {doing}: {} of {total}", done + 1);
                session.write(self.running.progress.insert(status));
            }
            Event::Evaluation { index, for_black, horizon } => {
                session.write(&reply::analysis(index, for_black, horizon));
            }
            Event::Finished(outcome) => {
                let since = (session.engine.backlog() > 0).then(Instant::now);
                std::mem::replace(&mut self.running, Running { since, ..Running::default() })
                    .finish(task, outcome, nodes, session);
            }
            Event::Reviewed(_) => unreachable!("no command asks for a review"),
        }
    }

    fn reads_ahead(&self, backlog: usize) -> bool {
        backlog < MAX_BACKLOG
    }

    fn heartbeat(&mut self, session: &mut Session) {
        let Running { last_iteration, progress, .. } = &self.running;
        session
            .write(&progress.clone().unwrap_or_else(|| reply::thinking(last_iteration.as_ref())));
        session.write(&reply::nodestats(session.engine.nodes(), self.running.time()));
    }
}

impl NBoard {
    fn obey(&mut self, command: Command, session: &mut Session) -> Result<()> {
        use Command::{Analyze, Go, Hint, Learn, Move};
        if let (Some(refusal), Move(..) | Go | Hint(_) | Analyze | Learn) =
            (&self.refusal, &command)
        {
            if matches!(command, Learn) {
                session.reply("learned".to_owned());
            }
            session.reply(refusal.clone());
            return Ok(());
        }
        match command {
            Command::Greet => self.announce_name(session),
            Command::SetLevel(level) => {
                session.level = level;
                self.announce_name(session);
            }
            Command::SetGame(Ok(record)) => (self.record, self.refusal) = (*record, None),
            Command::SetGame(Err(error)) => {
                session.reply(self.refusal.insert(reply::error(&error)).clone());
            }
            Command::SetDepth(depth) => {
                session.limits.midgame_depth = Some(depth);
                if self.name.as_ref().is_some_and(|told| *told != name(session)) {
                    self.announce_name(session);
                }
            }
            Command::SetContempt(contempt) => self.contempt = contempt,
            Move(played, note) => self.record.play(played, note)?,
            Go => self.send(Task::Play, session),
            Hint(_) if self.record.game().is_over() => {
                session.reply("status the game is over".to_owned())
            }
            Hint(lines) => self.send(Task::Hint(lines), session),
            Analyze => self.send(Task::Evaluate, session),
            Learn => self.send(Task::Learn, session),
            Command::Clear => session.engine.new_game(),
            Command::Ping(number) => {
                session.engine.stop_all();
                session.reply(format!("pong {number}"));
            }
            Command::Quit => session.input_ended = true,
        }
        Ok(())
    }

    fn announce_name(&mut self, session: &mut Session) {
        session.reply(format!("set myname {}", self.name.insert(name(session))));
    }

    fn send(&mut self, task: Task, session: &mut Session) {
        let game = self.record.game().clone();
        let mover = game.position().turn;
        let clock = self.record.time_control(mover).map(|control| Clock {
            increment: control.increment,
            ..Clock::sudden_death(control.remaining(self.record.times(mover)))
        });
        let request = Request::new(task, game, session.level, Limits { clock, ..session.limits });
        if session.engine.backlog() == 0 {
            self.running.since = Some(Instant::now());
        }
        session.engine.send(Request { contempt: self.contempt, for_gui: true, ..request });
    }
}

impl Running {
    fn time(&self) -> Duration {
        self.since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn finish(self, task: Task, outcome: Outcome, nodes: u64, session: &mut Session) {
        match (task, outcome) {
            (Task::Play, Outcome::Analysis(answer)) => {
                session.write(&reply::nodestats(nodes, answer.time));
                session.write(&reply::chosen_move(&answer));
            }
            (_, Outcome::Analysis(answer)) => {
                if self.last_iteration.is_none() && !answer.from_book {
                    reply::hints(&answer.report).for_each(|hint| session.write(&hint));
                }
                session.write(&reply::nodestats(nodes, answer.time));
                session.write("status");
            }
            (_, Outcome::Learned(result)) => {
                if self.progress.is_some() || result.is_ok() {
                    session.write(&reply::nodestats(nodes, self.time()));
                }
                // `learned` clears the status line, so a reason has to follow it.
                session.write("learned");
                if let Err(reason) = result {
                    session.write(&format!("status error: {reason}"));
                }
            }
            (_, Outcome::NoBookFile) => {
                session.write("learned\nstatus error: learn needs --book FILE");
            }
            (Task::Evaluate, _) => {
                session.write(&reply::nodestats(nodes, self.time()));
                session.write("status");
            }
            _ => {}
        }
    }
}

/// One word, as the GUI shows no more. NBoard starts an opponent at depth 1, so the name of a
/// level that follows the GUI's depth shows it.
fn name(session: &Session) -> String {
    match (session.level, session.limits.midgame_depth) {
        (level, Some(depth)) if level.follows_gui_depth() => {
            format!("Montano-{level}-depth{}", depth.min(session.limits.depth.unwrap_or(depth)))
        }
        (level, _) => format!("Montano-{level}"),
    }
}
