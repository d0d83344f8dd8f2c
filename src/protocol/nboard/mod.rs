//! The NBoard protocol, versions 1 and 2.
//!
//! Commands take effect in order. Only `ping` interrupts, and its `pong` follows all output of
//! the requests that it stopped.

mod command;

use std::time::Instant;

use anyhow::Result;

pub use command::is_command;

use super::session::Session;
use super::{Dialect, Input};
use crate::board::{Game, Move};
use crate::engine::book::BookMove;
use crate::engine::{Answer, Clock, Event, Limits, Outcome, Request, Task};
use crate::eval::Score;
use crate::formats::{Record, ggf};
use crate::search::{Reach, Report};
use command::Command;

/// With this many requests open, further input waits in the pipe.
const MAX_BACKLOG: usize = 4096;

#[derive(Default)]
pub struct NBoard {
    record: Record,
    contempt: Score,
    running: Running,
}

/// What is known of the request that the engine is working on.
#[derive(Default)]
struct Running {
    /// `None` until a request begins.
    since: Option<Instant>,
    last_round: Option<Report>,
    book: Vec<BookMove>,
}

impl Dialect for NBoard {
    fn take_line(&mut self, line: Input, session: &mut Session) {
        let outcome = line
            .map_err(Into::into)
            .and_then(command::parse)
            .and_then(|command| command.map_or(Ok(()), |command| self.obey(command, session)));
        if let Err(error) = outcome {
            session.reply(format!("status error: {error:#}"));
        }
    }

    fn take_event(&mut self, task: Task, event: Event, session: &mut Session) {
        match event {
            Event::Book(moves) => {
                write_book(&moves, session);
                self.running.book = moves;
            }
            Event::Round(report) => {
                if matches!(task, Task::Hint(_)) {
                    write_hints(&report, session);
                }
                self.running.last_round = Some(report);
            }
            Event::Verdict(verdict) => {
                let for_black = Score(verdict.best_score.0 * verdict.mover.sign());
                session.write(&format!(
                    "analysis {} {}",
                    verdict.index,
                    eval(for_black, verdict.reach)
                ));
            }
            Event::Finished(outcome) => {
                let since = (session.engine.backlog() > 0).then(Instant::now);
                std::mem::replace(&mut self.running, Running { since, ..Running::default() })
                    .finish(task, outcome, session);
            }
        }
    }

    fn reads_ahead(&self, backlog: usize) -> bool {
        backlog < MAX_BACKLOG
    }

    fn heartbeat(&mut self, session: &mut Session) {
        let seconds = self.running.since.map_or(0.0, |since| since.elapsed().as_secs_f64());
        let best = self.running.last_round.as_ref().map(|report| {
            format!(
                ": {} {} at depth {}",
                ggf::spell(report.best().first_move()),
                report.best().score,
                report.reach
            )
        });
        session.write(&format!("status thinking{}", best.unwrap_or_default()));
        session.write(&format!("nodestats {} {seconds:.3}", session.engine.nodes()));
    }
}

impl NBoard {
    fn obey(&mut self, command: Command, session: &mut Session) -> Result<()> {
        let game = self.record.game();
        match command {
            Command::Greet => announce_name(session),
            Command::SetLevel(level) => {
                session.level = level;
                announce_name(session);
            }
            Command::SetGame(record) => self.record = *record,
            Command::SetDepth(depth) => session.limits.midgame_depth = Some(depth),
            Command::SetContempt(contempt) => self.contempt = contempt,
            Command::Move(played, note) => self.record.play(played, note)?,
            Command::Go => self.send(Task::Play, session),
            Command::Hint(_) if game.is_over() => {
                session.reply("status the game is over".to_owned())
            }
            Command::Hint(lines) => self.send(Task::Hint(lines), session),
            Command::Analyze => {
                if game.is_over() {
                    session.reply(format!(
                        "analysis {} {}",
                        game.moves().len(),
                        game.position().black_score()
                    ));
                }
                self.send(Task::Review, session);
            }
            Command::Learn => self.send(Task::Learn, session),
            Command::Clear => session.engine.send(Request::plain(Task::NewGame, Game::default())),
            Command::Ping(number) => {
                session.engine.stop_all();
                session.reply(format!("pong {number}"));
            }
            Command::Quit => session.input_ended = true,
        }
        Ok(())
    }

    fn send(&mut self, task: Task, session: &mut Session) {
        let game = self.record.game().clone();
        let mover = game.position().turn;
        let clock = self.record.time_control(mover).map(|control| Clock {
            remaining: control.remaining(self.record.times(mover)),
            increment: control.increment,
            moves_to_go: None,
        });
        let limits = Limits { clock, ..session.limits };
        if session.engine.backlog() == 0 {
            self.running.since = Some(Instant::now());
        }
        session.engine.send(Request {
            task,
            game,
            level: session.level,
            limits,
            contempt: self.contempt,
        });
    }
}

impl Running {
    fn finish(self, task: Task, outcome: Outcome, session: &mut Session) {
        match (task, outcome) {
            (Task::Play, Outcome::Answer(answer)) => {
                let best = answer.report.best();
                write_nodestats(&answer, session);
                session.write(&format!(
                    "=== {}/{}/{:.3}",
                    ggf::spell(best.first_move()),
                    eval(best.score, answer.report.reach),
                    answer.time.as_secs_f64()
                ));
            }
            (_, Outcome::Answer(answer)) => {
                if self.last_round.is_none() {
                    write_hints(&answer.report, session);
                }
                // The GUI keeps the last value of each move, and the book's look further.
                write_book(&self.book, session);
                write_nodestats(&answer, session);
                session.write("status");
            }
            (_, Outcome::Learned(result)) => {
                // `learned` clears the status line, so a reason has to follow it.
                session.write("learned");
                if let Err(reason) = result {
                    session.write(&format!("status error: {reason}"));
                }
            }
            (Task::Review, _) => session.write("status"),
            _ => {}
        }
    }
}

/// The GUI shows only the first word.
fn announce_name(session: &mut Session) {
    session.reply(format!("set myname Montano-{}", session.level));
}

fn eval(score: Score, reach: Reach) -> String {
    format!("{:.*}", if reach == Reach::Exact { 0 } else { 2 }, score.discs())
}

fn write_hints(report: &Report, session: &mut Session) {
    for line in &report.lines {
        let moves: Vec<String> = line.moves.iter().copied().map(ggf::spell).collect();
        session.write(&format!(
            "search {} {} 0 {}",
            moves.join("-"),
            eval(line.score, report.reach),
            report.reach
        ));
    }
}

fn write_book(moves: &[BookMove], session: &mut Session) {
    for known in moves {
        let games = known.games.min(i32::MAX as u32);
        session.write(&format!(
            "book {} {} {games} {}",
            ggf::spell(Move::Place(known.square)),
            eval(known.score, known.reach),
            known.reach
        ));
    }
}

fn write_nodestats(answer: &Answer, session: &mut Session) {
    session.write(&format!("nodestats {} {:.3}", answer.report.nodes, answer.time.as_secs_f64()));
}
