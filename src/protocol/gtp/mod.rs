//! The Go Text Protocol, version 2, as Othello programs use it.

mod clock;
mod command;
mod describe;

use std::sync::atomic::Ordering::SeqCst;

use anyhow::{Context, Result, anyhow, bail};

pub use command::{Command, is_command, parse};

use super::Next;
use super::inbox::STDIN_HAS_ENDED;
use super::output::{keep_in_touch, write, write_ahead};
use crate::board::{Color, Game, Move};
use crate::engine::Engine;
use clock::SideClock;

#[derive(Default)]
pub struct Gtp {
    game: Game,
    /// The length of the game before each command that moved, as one may also imply a pass.
    undo_lengths: Vec<usize>,
    clocks: [SideClock; 2],
}

impl Gtp {
    pub fn take(&mut self, id: &str, command: Result<Command>, engine: &mut Engine) -> Next {
        let (answer, next) = match command.and_then(|command| self.obey(command, engine)) {
            Ok((text, next)) => (format!("={id} {text}\n"), next),
            Err(error) => (format!("?{id} {error:#}\n"), Next::Continue),
        };
        write(&answer);
        next
    }

    fn obey(&mut self, command: Command, engine: &mut Engine) -> Result<(String, Next)> {
        let (mut answer, mut next) = (String::new(), Next::Continue);
        match command {
            Command::Settled(text) => answer = text,
            Command::Describe(describe) => answer = describe(self.game.position())?,
            Command::Name => answer = format!("Montano {}", engine.playing_level()),
            Command::Level(None) => answer = engine.level.to_string(),
            Command::Level(Some(level)) => engine.level = level,
            Command::Quit => next = Next::Quit,
            Command::NewGame => {
                *self = Self { clocks: self.clocks.map(SideClock::restarted), ..Self::default() };
                engine.new_game();
                next = Next::Idle;
            }
            Command::Play(color, played) => self.play(color, played).map_err(|cause| {
                // GTP prescribes the exact words, so the cause can only go to the log.
                log::warn!("{cause}");
                anyhow!("illegal move")
            })?,
            Command::Genmove { color, plays } => return self.generate(color, plays, engine),
            Command::Undo => self.game.truncate(self.undo_lengths.pop().context("cannot undo")?),
            Command::TimeSettings(clock) => self.clocks = [clock; 2],
            Command::TimeLeft(color, time, stones) => {
                self.clocks[color.index()].report(time, stones)
            }
        }
        Ok((answer, next))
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

    /// Chooses a move for `color`, and makes it if the command `plays`.
    fn generate(
        &mut self,
        color: Color,
        plays: bool,
        engine: &mut Engine,
    ) -> Result<(String, Next)> {
        let position = self.game.position();
        let board = if position.turn == color { position.board } else { position.board.passed() };
        if board.moves().is_empty() {
            if plays && position.turn == color {
                self.play(color, Move::Pass)?;
            } else if plays {
                // A pass out of turn changes nothing, but is a move for `undo`.
                self.undo_lengths.push(self.game.moves().len());
            }
            return Ok((Move::Pass.to_string(), Next::Continue));
        }
        let game = self.turned_to(color)?;
        // A closed stdin may mean a script that waits, or a GUI that has gone. On Windows only a
        // write can tell, and the answer's first character is all that GTP allows.
        keep_in_touch(engine, |_| {
            if STDIN_HAS_ENDED.load(SeqCst) {
                write_ahead();
            }
        });
        engine.limits.clock = self.clocks[color.index()].for_next_move();
        let chosen = engine.best_move(&game).expect("the mover has a move");
        engine.check_book()?;
        if plays {
            self.clocks[color.index()].charge(engine.elapsed());
            self.play(color, chosen).expect("the engine's move is legal");
        }
        Ok((chosen.to_string().to_uppercase(), Next::Ponder(game, chosen)))
    }
}
