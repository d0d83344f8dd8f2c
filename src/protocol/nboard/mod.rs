//! The NBoard protocol, versions 1 and 2.
//!
//! Commands take effect in order. Only `ping` interrupts, and its `pong` follows all output of
//! the commands that it stopped.

mod command;
mod display;
mod reply;
mod rescoring;

use std::sync::{Arc, Mutex};

use anyhow::Result;

pub use command::{Command, is_command, parse};

use super::Next;
use super::output::{keep_in_touch, write};
use crate::board::Game;
use crate::book::Depth;
use crate::engine::{Clock, Engine, Level};
use crate::formats::Record;
use display::Hints;

#[derive(Default)]
pub struct NBoard {
    record: Record,
    /// The status line for a game that was refused. The GUI shows that game all the same, so
    /// until another is accepted this is the only answer that can be given about the board.
    refusal: Option<String>,
    /// The engine's name as the GUI was last told it.
    name: Option<String>,
    /// The name of the rung that a ladder last played. A GUI that also asks it for hints sends
    /// another depth with those, and the name must not follow that.
    last_rung: Option<String>,
}

impl NBoard {
    pub fn take(&mut self, command: Result<Command>, engine: &mut Engine) -> Next {
        let next = command.and_then(|command| self.obey(command, engine));
        // The GUI waits for its answer, so a search has stood in for a damaged book.
        if let Err(damage) = engine.check_book() {
            write(&format!("status error: {damage}"));
        }
        next.unwrap_or_else(|error| {
            write(&reply::error(&error));
            Next::Continue
        })
    }

    fn obey(&mut self, command: Command, engine: &mut Engine) -> Result<Next> {
        use Command::{Analyze, Go, Hint, Learn, Move};
        if let (Level::Ladder(ladder), Go | Hint(_) | Analyze) = (engine.level, &command) {
            if let Go = command {
                self.last_rung = Some(name(engine));
            }
            self.rename(self.last_rung.clone().unwrap_or(format!("Montano-{ladder}")));
        }
        let game = self.record.game();
        match (command, &self.refusal) {
            (Learn, Some(refusal)) => write(&format!("learned\n{refusal}")),
            (Move(..) | Go | Hint(_) | Analyze, Some(refusal)) => write(refusal),
            (Command::Greet, _) => self.announce_name(engine),
            (Command::SetLevel(level), _) => {
                (engine.level, self.last_rung) = (level, None);
                self.announce_name(engine);
            }
            (Command::SetGame(Ok(record)), _) => (self.record, self.refusal) = (*record, None),
            (Command::SetGame(Err(error)), _) => write(self.refusal.insert(reply::error(&error))),
            (Command::SetDepth(depth), _) => {
                engine.limits.midgame_depth = Some(depth);
                self.rename(name(engine));
            }
            (Command::SetContempt(contempt), _) => engine.contempt = contempt,
            (Move(played, note), _) => self.record.play(played, note)?,
            (Go, _) => return Ok(go(engine, &self.record)),
            (Hint(_), _) if game.is_over() => write("status the game is over"),
            (Hint(lines), _) => return Ok(hint(engine, game, lines)),
            (Analyze, _) => return Ok(analyze(engine, game)),
            (Learn, _) => return Ok(learn(engine, game)),
            (Command::Clear, _) => {
                engine.new_game();
                return Ok(Next::Idle);
            }
            (Command::Ping(number), _) => {
                write(&format!("pong {number}"));
                return Ok(Next::Idle);
            }
            (Command::Quit, _) => return Ok(Next::Quit),
        }
        Ok(Next::Continue)
    }

    /// Tells a GUI that has another name for the engine.
    fn rename(&mut self, name: String) {
        if self.name.as_ref().is_some_and(|told| *told != name) {
            write(&format!("set myname {}", self.name.insert(name)));
        }
    }

    fn announce_name(&mut self, engine: &Engine) {
        write(&format!("set myname {}", self.name.insert(name(engine))));
    }
}

/// One word, as the GUI shows no more. NBoard starts an opponent at depth 1, so the name of a
/// level that follows the GUI's depth shows it.
fn name(engine: &Engine) -> String {
    let (level, limits) = engine.level.for_play(engine.limits);
    match limits.midgame_depth.filter(|_| level.follows_gui_depth()) {
        Some(depth) => format!("Montano-{level}-depth{}", depth.min(limits.depth.unwrap_or(depth))),
        None => format!("Montano-{level}"),
    }
}

/// Sends a status line and `nodestats` at each heartbeat. The function that it returns replaces
/// that line.
fn show_status(engine: &mut Engine) -> impl Fn(String) + use<> {
    let status = Arc::new(Mutex::new("status thinking".to_owned()));
    let shown = Arc::clone(&status);
    keep_in_touch(engine, move |progress| {
        write(&shown.lock().expect("a panic ends the process"));
        write(&reply::nodestats(progress.nodes, progress.time));
    });
    move |line| *status.lock().expect("a panic ends the process") = line
}

/// Like [`show_status`], for work on a whole game. The function takes the count of positions that
/// are done and of all, and also sends that status at once.
fn show_count(engine: &mut Engine, doing: &'static str) -> impl Fn(usize, usize) + use<> {
    let set_status = show_status(engine);
    move |done, total| {
        let status = format!("status {doing}: {} of {total}", done + 1);
        write(&status);
        set_status(status);
    }
}

fn write_nodestats(engine: &Engine) {
    write(&reply::nodestats(engine.control.nodes(), engine.elapsed()));
}

fn go(engine: &mut Engine, record: &Record) -> Next {
    let (game, set_status) = (record.game(), show_status(engine));
    let mover = game.position().turn;
    engine.limits.clock = record.time_control(mover).map(|control| Clock {
        increment: control.increment,
        ..Clock::sudden_death(control.remaining(record.times(mover)))
    });
    let report = display::chosen_move(engine, game, &mut |best| set_status(reply::thinking(best)));
    write_nodestats(engine);
    write(&reply::chosen_move(&report, engine.elapsed()));
    Next::Ponder(game.clone(), report.best().first_move())
}

fn hint(engine: &mut Engine, game: &Game, lines: usize) -> Next {
    let (set_status, mut is_shown) = (show_status(engine), false);
    let hints = Hints::new(engine, game.position(), engine.limits, lines);
    hints.book_lines(engine).iter().for_each(|line| write(&reply::book(line)));
    let searched = hints.search(engine, &mut |iteration| {
        write(&reply::hints(iteration));
        set_status(reply::thinking(iteration));
        is_shown = true;
    });
    searched.filter(|_| !is_shown).inspect(|report| write(&reply::hints(report)));
    write_nodestats(engine);
    write("status");
    Next::Idle
}

/// Gives each position the score of its best hint, from the last position to the first.
fn analyze(engine: &mut Engine, game: &Game) -> Next {
    let (show_count, limits_at) = (show_count(engine, "analyzing"), engine.limits.over_game());
    let total = game.positions().len();
    for (index, &position) in game.positions().iter().enumerate().rev() {
        show_count(total - 1 - index, total);
        let best = Hints::new(engine, position, limits_at(index), 1).best(engine);
        if engine.control.is_stopped() && !position.is_over() {
            break;
        }
        write(&reply::analysis(index, best.best().score.times(position.turn.sign()), best.horizon));
    }
    write_nodestats(engine);
    write("status");
    Next::Idle
}

fn learn(engine: &mut Engine, game: &Game) -> Next {
    if engine.book.path().is_none() {
        write("learned\nstatus error: learn needs --book FILE");
        return Next::Idle;
    }
    let limits = engine.level.limits_for_analysis(engine.limits);
    let depth = Depth::for_learning(limits.depth, limits.midgame_depth);
    let mut show_count = show_count(engine, "learning");
    let Engine { book, searcher, control, .. } = engine;
    let learned = book.learn(game, depth, searcher, control, &mut show_count);
    write_nodestats(engine);
    // `learned` clears the status line, so a reason has to follow it.
    write("learned");
    if let Err(reason) = learned {
        write(&format!("status error: {reason}"));
    }
    Next::Idle
}
