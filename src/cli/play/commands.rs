//! What the user can type during a game.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::practice::{Practice, Ruling};
use super::remote::Message;
use super::screen::{COMMANDS, DRILL_COMMANDS};
use super::session::{Opponent, Session};
use crate::board::{Game, IllegalMove, Move};
use crate::cli::output::{counted, spell_score};
use crate::engine::Level;
use crate::formats::{escaped, excerpt};

impl Session {
    pub fn take_line(&mut self, line: &str) {
        let (word, argument) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        if let Err(error) = self.obey(&word.to_lowercase(), argument.trim()) {
            self.news.push(format!("{error:#}"));
        }
    }

    fn obey(&mut self, word: &str, argument: &str) -> Result<()> {
        let commands = if self.takes_one_move() { DRILL_COMMANDS } else { COMMANDS };
        match word {
            "" | "help" | "?" => self.news.push(commands.to_owned()),
            "rules" => self.news.push(include_str!("rules.txt").trim_end().to_owned()),
            "quit" | "exit" | "q" => self.quitting = true,
            "undo" | "u" => self.undo()?,
            "redo" | "r" => {
                (self.game, self.resigned) =
                    (self.undone.pop().context("There is no move to redo.")?, None)
            }
            "resign" => {
                self.give_up()?;
                self.practice.iter_mut().for_each(Practice::give_up);
            }
            "swap" => self.swap()?,
            "new" => self.new_game()?,
            "next" => self.skip()?,
            "hint" | "h" => self.hint()?,
            "level" => {
                if !argument.is_empty() {
                    self.engine.set_level(argument.parse()?);
                }
                self.news.push(format!("The level is {}.", self.engine.level()));
            }
            "depth" => self.set_depth(argument)?,
            "notes" => {
                self.shows_notes = match &*argument.to_lowercase() {
                    "" => !self.shows_notes,
                    "on" => true,
                    "off" => false,
                    _ => bail!("Type notes, notes on or notes off."),
                };
                self.news
                    .push(format!("Notes are {}.", if self.shows_notes { "on" } else { "off" }));
            }
            "save" => {
                let (path, losses) = self.saves.write(argument, &self.record())?;
                self.news.push(format!("Saved as {}.", escaped(path.display())));
                self.news.extend(losses.map(|losses| format!("Note: {losses}.")));
            }
            _ => {
                let unknown =
                    |_| anyhow!("{} is neither a square nor a command. {commands}", excerpt(word));
                self.play(word.parse().map_err(unknown)?)?;
            }
        }
        Ok(())
    }

    fn is_remote(&self) -> bool {
        matches!(self.opponent, Opponent::Remote(_))
    }

    pub fn takes_one_move(&self) -> bool {
        self.practice.as_ref().is_some_and(Practice::takes_one_move)
    }

    fn play(&mut self, played: Move) -> Result<()> {
        ensure!(self.resigned.is_none(), IllegalMove::GameOver(played));
        let mut after = self.game.clone();
        after.play(played)?;
        if let (Some(practice), Move::Place(square)) = (&mut self.practice, played) {
            let (ruling, reason) = practice.rule(&self.game, square);
            self.news.push(reason);
            match ruling {
                Ruling::Play => {}
                Ruling::TryAgain => return Ok(()),
                Ruling::Solved => return self.next_game(),
            }
        }
        self.game = after;
        self.undone.clear();
        self.tell_remote(&Message::Move(played));
        Ok(())
    }

    /// A problem that is played out starts again, and anything else is left for the next.
    fn new_game(&mut self) -> Result<()> {
        match &self.practice {
            Some(practice) if practice.drill().is_some() && !practice.takes_one_move() => {
                self.begin_game(practice.start().clone());
                Ok(())
            }
            _ => self.skip(),
        }
    }

    fn skip(&mut self) -> Result<()> {
        self.news.extend(self.practice.as_ref().and_then(Practice::answer));
        self.next_game()
    }

    fn next_game(&mut self) -> Result<()> {
        ensure!(!self.is_remote() || self.is_over(), "A remote game has to be finished first.");
        let Some(practice) = &mut self.practice else {
            self.begin_game(Game::default());
            self.tell_remote(&Message::NewGame);
            return Ok(());
        };
        if !practice.advance() {
            self.news.push("That was the last position.".to_owned());
            self.quitting = true;
            return Ok(());
        }
        self.news.extend(practice.introduction());
        let (start, is_drill) = (practice.start().clone(), practice.drill().is_some());
        self.begin_game(start);
        if is_drill && !self.keeps_side {
            self.own = self.game.position().turn;
        }
        Ok(())
    }

    fn swap(&mut self) -> Result<()> {
        ensure!(
            matches!(self.opponent, Opponent::Computer),
            "Sides can only be swapped with the computer."
        );
        ensure!(!self.takes_one_move(), "This position is yours to solve; type next to skip it.");
        if self.is_over() {
            self.new_game()?;
        }
        self.own = self.own.other();
        self.practice.iter_mut().for_each(Practice::give_up);
        self.news.push(format!("You are {} now.", self.own));
        Ok(())
    }

    fn give_up(&mut self) -> Result<()> {
        ensure!(!self.is_over(), "The game is over already.");
        ensure!(!self.takes_one_move(), "This position is yours to solve; type next to skip it.");
        let is_shared = matches!(self.opponent, Opponent::SameTerminal);
        self.resign(if is_shared { self.game.position().turn } else { self.own });
        self.tell_remote(&Message::Resign);
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        ensure!(
            !self.is_over() && !self.is_opponents_turn(),
            "There is no move of yours to hint at."
        );
        let hint = match &mut self.practice {
            Some(practice) => practice.hint(&self.game),
            None => {
                // A ladder gives Master's hints itself, at a depth that is not its rung.
                let opponent = self.engine.level;
                if opponent.analyst() != Level::Master {
                    self.engine.level = Level::Master;
                }
                let answer = self.engine.hints(&self.game, 1);
                self.engine.level = opponent;
                let score = spell_score(answer.score(), answer.is_exact());
                format!("{} ({score})", answer.lines()[0].first_move())
            }
        };
        self.news.push(format!("Hint: {hint}"));
        Ok(())
    }

    fn set_depth(&mut self, argument: &str) -> Result<()> {
        let depth = match &*argument.to_lowercase() {
            "" => self.engine.limits().depth,
            "off" => None,
            plies => {
                let plies = plies.parse().ok().filter(|plies| (1..=64).contains(plies));
                Some(plies.context("Type a depth from 1 to 64, or depth off.")?)
            }
        };
        self.engine.limits.depth = depth;
        self.news.push(match depth {
            Some(plies) => {
                format!("The computer looks at most {} ahead.", counted(plies as usize, "move"))
            }
            None => "The computer looks as far ahead as its level does.".to_owned(),
        });
        Ok(())
    }

    /// Goes back to the last position in which a person at this terminal chose a move, or resigned.
    fn undo(&mut self) -> Result<()> {
        ensure!(!self.is_remote(), "There is no undo in a remote game.");
        if self.resigned.take().is_some() {
            return Ok(());
        }
        let shared = matches!(self.opponent, Opponent::SameTerminal);
        let start_length =
            self.practice.as_ref().map_or(0, |practice| practice.start().moves().len());
        let turns = self.game.positions().iter().zip(self.game.moves());
        let chosen = turns.enumerate().skip(start_length).rfind(|&(_, (before, &played))| {
            played != Move::Pass && (shared || before.turn == self.own)
        });
        let (length, _) = chosen.context("There is no move to take back.")?;
        self.undone.push(self.game.clone());
        self.game.truncate(length);
        Ok(())
    }
}
