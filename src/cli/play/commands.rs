//! What the user can type during a game.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::practice::{Ruling, as_master, coach_limits};
use super::remote::Message;
use super::screen::{COMMANDS, color_name};
use super::session::{Opponent, Session};
use crate::board::{Color, Game, IllegalMove, Move};
use crate::cli::output::{counted, spell_score};
use crate::formats::{escaped, excerpt};

impl Session {
    pub fn take_line(&mut self, line: &str) {
        let (word, argument) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        if let Err(error) = self.obey(&word.to_lowercase(), argument.trim()) {
            let mut message = format!("{error:#}");
            // The rules name the sides Black and White. Other messages quote what was typed.
            if error.is::<IllegalMove>() {
                for color in Color::BOTH {
                    message = message.replace(&color.to_string(), color_name(color));
                }
            }
            self.news.push(message);
        }
    }

    fn obey(&mut self, word: &str, argument: &str) -> Result<()> {
        match word {
            "" | "help" | "?" => self.news.push(COMMANDS.to_owned()),
            "rules" => self.news.extend(include_str!("rules.txt").lines().map(str::to_owned)),
            "quit" | "exit" | "q" => self.quitting = true,
            "undo" | "u" => self.undo()?,
            "redo" | "r" => {
                (self.game, self.resigned) =
                    (self.undone.pop().context("There is no move to redo.")?, None)
            }
            "resign" => self.give_up()?,
            "swap" => self.swap()?,
            "new" | "next" => self.next_game()?,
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
                    |_| anyhow!("{} is neither a square nor a command. {COMMANDS}", excerpt(word));
                self.play(word.parse().map_err(unknown)?)?;
            }
        }
        Ok(())
    }

    fn is_remote(&self) -> bool {
        matches!(self.opponent, Opponent::Remote(_))
    }

    fn is_drill(&self) -> bool {
        self.practice.as_ref().is_some_and(|practice| practice.is_drill())
    }

    fn play(&mut self, played: Move) -> Result<()> {
        ensure!(self.resigned.is_none(), IllegalMove::GameOver(played));
        let mut after = self.game.clone();
        after.play(played)?;
        if let Some(practice) = &mut self.practice {
            let (ruling, reason) = practice.rule(&mut self.engine, &after);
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

    fn next_game(&mut self) -> Result<()> {
        ensure!(!self.is_remote() || self.is_over(), "A remote game has to be finished first.");
        let Some(practice) = &mut self.practice else {
            self.begin_game(Game::default());
            self.tell_remote(&Message::NewGame);
            return Ok(());
        };
        let Some(start) = practice.next_start(&mut self.engine) else {
            self.news.push("That was the last mistake.".to_owned());
            self.quitting = true;
            return Ok(());
        };
        self.news.push(practice.introduction.clone());
        self.begin_game(start);
        if self.is_drill() {
            self.own = self.game.position().turn;
        }
        Ok(())
    }

    fn swap(&mut self) -> Result<()> {
        ensure!(
            matches!(self.opponent, Opponent::Computer),
            "Sides can only be swapped with the computer."
        );
        ensure!(!self.is_drill(), "This position is yours to solve; type next to skip it.");
        if self.is_over() {
            self.next_game()?;
        }
        self.own = self.own.other();
        self.news.push(format!("You are {} now.", color_name(self.own)));
        Ok(())
    }

    fn give_up(&mut self) -> Result<()> {
        ensure!(!self.is_over(), "The game is over already.");
        ensure!(!self.is_drill(), "This position is yours to solve; type next to skip it.");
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
        let mut limits = self.engine.limits;
        if let Some(practice) = &mut self.practice {
            practice.was_helped = true;
            limits = coach_limits(self.game.position());
        }
        let answer = as_master(&mut self.engine, limits, |master| master.hints(&self.game, 1));
        let (best, score) =
            (answer.lines()[0].first_move(), spell_score(answer.score(), answer.is_exact()));
        self.news.push(format!("Hint: {best} ({score})"));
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
        let start_length = self.practice.as_ref().map_or(0, |practice| practice.start_length);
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
