//! The Go Text Protocol, version 2, as Othello programs use it.

mod clock;
mod command;

use std::sync::atomic::Ordering;

use anyhow::{Result, anyhow, bail, ensure};

pub use command::is_command;

use super::session::Session;
use super::{Handler, Input};
use crate::board::{Color, Game, Move, Position, Square};
use crate::engine::{Event, Limits, Outcome, Request, Task, Update};
use clock::SideClock;
use command::Command;

#[derive(Default)]
pub struct Gtp {
    game: Game,
    /// The length of the game before each command that moved, as one may also imply a pass.
    undo_lengths: Vec<usize>,
    clocks: [SideClock; 2],
    awaited: Option<AwaitedMove>,
}

struct AwaitedMove {
    id: String,
    color: Color,
    /// False for `reg_genmove`.
    plays: bool,
}

impl Handler for Gtp {
    fn take_line(&mut self, line: Input, session: &mut Session) {
        let Some((id, command)) = command::parse(&line) else { return };
        match command.and_then(|command| self.obey(&id, command, session)) {
            Ok(Some(text)) => session.write(&format!("={id} {text}\n")),
            Ok(None) => {}
            Err(error) => session.write(&format!("?{id} {error:#}\n")),
        }
    }

    fn take_update(&mut self, update: Update, session: &mut Session) {
        let Event::Finished(Outcome::Analysis(answer)) = update.event else { return };
        let Some(AwaitedMove { id, color, plays }) = self.awaited.take() else { return };
        let chosen = answer.report.best().first_move();
        if plays {
            self.clocks[color.index()].charge(answer.time);
            self.play(color, chosen).expect("the engine's move is legal");
        }
        let spelled = if chosen == Move::Pass {
            chosen.to_string()
        } else {
            chosen.to_string().to_uppercase()
        };
        session.write(&format!("={id} {spelled}\n"));
    }

    /// A command may depend on the move that is being searched.
    fn reads_ahead(&self, backlog: usize) -> bool {
        backlog == 0
    }

    /// A closed stdin may mean a script that waits, or a GUI that has gone. On Windows only a write
    /// can tell, and the answer's first character is all that GTP allows.
    fn heartbeat(&mut self, session: &mut Session) {
        if self.awaited.is_some() && session.stdin_closed.load(Ordering::SeqCst) {
            session.write_ahead("=");
        }
    }
}

impl Gtp {
    /// The answer, or `None` if it will come from the engine.
    fn obey(
        &mut self,
        id: &str,
        command: Command,
        session: &mut Session,
    ) -> Result<Option<String>> {
        let position = self.game.position();
        let mut answer = String::new();
        match command {
            Command::Settled(text) => answer = text,
            Command::Name => answer = format!("Montano {}", session.level),
            Command::Level(None) => answer = session.level.to_string(),
            Command::Level(Some(level)) => session.level = level,
            Command::Quit => session.input_ended = true,
            Command::NewGame => {
                *self = Self { clocks: self.clocks.map(SideClock::restarted), ..Self::default() };
                session.engine.new_game();
            }
            Command::Play(color, played) => self.play(color, played).map_err(|cause| {
                // GTP prescribes the exact words, so the cause can only go to the log.
                log::warn!("{cause}");
                anyhow!("illegal move")
            })?,
            Command::Genmove { color, plays } => {
                return self.generate(AwaitedMove { id: id.to_owned(), color, plays }, session);
            }
            Command::Undo => {
                let Some(length) = self.undo_lengths.pop() else { bail!("cannot undo") };
                self.game.truncate(length);
            }
            Command::TimeSettings { main, period, stones } => {
                self.clocks = [SideClock::new(main, period, stones); 2]
            }
            Command::TimeLeft { color, time, stones } => {
                self.clocks[color.index()].report(time, stones)
            }
            Command::ShowBoard => answer = diagram(position),
            Command::FinalScore => {
                ensure!(self.game.is_over(), "cannot score");
                answer = final_score(position);
            }
            Command::FinalResult if self.game.is_over() => answer = final_score(position),
            Command::FinalResult => "The game is not over.".clone_into(&mut answer),
            Command::RulesBoard => {
                answer = (0..8).rev().map(|row| cells(position, row)).collect::<Vec<_>>().join("\n")
            }
            Command::LegalMoves if position.must_pass() => answer = Move::Pass.to_string(),
            Command::LegalMoves => {
                answer = position
                    .board
                    .moves()
                    .into_iter()
                    .map(|square| square.to_string().to_uppercase())
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            Command::SideToMove => answer = position.turn.to_string().to_lowercase(),
        }
        Ok(Some(answer))
    }

    /// The game with `color` to move, after the other side's forced pass if that takes one.
    fn turned_to(&self, color: Color) -> Result<Game> {
        let mut game = self.game.clone();
        let turn = game.position().turn;
        if turn != color && !game.is_over() && game.play(Move::Pass).is_err() {
            bail!("illegal move: it is {turn}'s turn");
        }
        Ok(game)
    }

    fn play(&mut self, color: Color, played: Move) -> Result<()> {
        let mut game = self.turned_to(color)?;
        // Referees that follow Go's habits end a game with two passes, and may undo them.
        if played != Move::Pass || !game.is_over() {
            game.play(played)?;
        }
        self.undo_lengths.push(self.game.moves().len());
        self.game = game;
        Ok(())
    }

    fn generate(&mut self, awaited: AwaitedMove, session: &mut Session) -> Result<Option<String>> {
        let position = self.game.position();
        let board =
            if position.turn == awaited.color { position.board } else { position.board.passed() };
        if board.moves().is_empty() {
            if awaited.plays && position.turn == awaited.color {
                self.play(awaited.color, Move::Pass)?;
            } else if awaited.plays {
                // A pass out of turn changes nothing, but is a move for `undo`.
                self.undo_lengths.push(self.game.moves().len());
            }
            return Ok(Some(Move::Pass.to_string()));
        }
        let limits =
            Limits { clock: self.clocks[awaited.color.index()].for_next_move(), ..session.limits };
        session.engine.send(Request::new(
            Task::Play,
            self.turned_to(awaited.color)?,
            session.level,
            limits,
        ));
        self.awaited = Some(awaited);
        Ok(None)
    }
}

fn final_score(position: Position) -> String {
    match position.black_score() {
        0 => "0".to_owned(),
        margin if margin > 0 => format!("B+{margin}"),
        margin => format!("W+{}", -margin),
    }
}

fn cells(position: Position, row: usize) -> String {
    let symbol = |square| position.cell(square).map_or(".", |color| ["X", "O"][color.index()]);
    (0..8).filter_map(|column| Square::at(column, row)).map(symbol).collect::<Vec<_>>().join(" ")
}

fn diagram(position: Position) -> String {
    let rows: String =
        (0..8).map(|row| format!("{} {}\n", row + 1, cells(position, row))).collect();
    let [black, white] = Color::BOTH.map(|color| position.discs(color).len());
    let state = if position.board.is_over() {
        "the game is over".to_owned()
    } else {
        format!("{} to move", position.turn)
    };
    format!("\n  A B C D E F G H\n{rows}Black (X) {black}, White (O) {white}; {state}")
}
