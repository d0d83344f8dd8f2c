//! The loop of a session, which gives each turn to the keyboard, the computer or the other person.

use anyhow::{Context, Result, anyhow, ensure};
use crossbeam_channel::{Receiver, never, select_biased};

use super::practice::Practice;
use super::remote::Message;
use super::screen::wrapped;
use super::session::{Opponent, Session};
use crate::board::{Color, Game, Move};
use crate::cli::output::{note_line, say};
use crate::formats::ggf;

impl Session {
    pub fn run(mut self, keyboard: &Receiver<String>) -> Result<()> {
        let link =
            if let Opponent::Remote(link) = &self.opponent { link.lines.clone() } else { never() };
        // A move typed during the other side's turn waits for its own.
        let (mut typed_ahead, silence) = (None::<String>, never());
        while !self.quitting {
            self.make_forced_pass();
            if self.game.is_over() {
                self.practice.iter_mut().for_each(Practice::played_out);
            }
            self.draw()?;
            let waiting = self.is_opponents_turn();
            if waiting && matches!(self.opponent, Opponent::Computer) {
                self.computer_moves();
                continue;
            }
            self.news.clear();
            if let Some(line) = typed_ahead.take_if(|_| !waiting) {
                self.take_line(&line);
                continue;
            }
            let keyboard = if typed_ahead.is_some() { &silence } else { keyboard };
            let is_move = |line: &str| line.trim().parse::<Move>().is_ok();
            select_biased! {
                recv(link) -> line => {
                    let line = line.map_err(|_| anyhow!("the connection was dropped"));
                    if let Err(error) = line.and_then(|line| self.take_message(&line)) {
                        return self.part(Some(error));
                    }
                }
                recv(keyboard) -> line => match line {
                    Ok(line) if waiting && is_move(&line) => typed_ahead = Some(line),
                    Ok(line) => self.take_line(&line),
                    Err(_) => self.quitting = true,
                },
            }
        }
        self.tell_remote(&Message::Quit);
        self.part(None)
    }

    /// A remote game cannot be taken up again unless it is saved, so it always is.
    fn part(mut self, trouble: Option<anyhow::Error>) -> Result<()> {
        say!("")?;
        let tally = self.practice.take().and_then(Practice::tally);
        self.news
            .iter()
            .chain(&tally)
            .flat_map(|text| wrapped(text))
            .try_for_each(|line| say!("{line}"))?;
        if matches!(self.opponent, Opponent::Remote(_)) && !self.game.moves().is_empty() {
            let (path, _) = self.saves.write("", &self.record()).with_context(|| {
                format!("the game could not be saved: {}", ggf::write(&self.record()))
            })?;
            let side = if self.own == Color::White { " --swap" } else { "" };
            say!(
                "The game is saved; to go on with it:\nmontano play --listen{side} --load {}",
                path.display()
            )?;
        }
        trouble.filter(|_| !self.is_over()).map_or(Ok(()), Err)
    }

    fn make_forced_pass(&mut self) {
        let passer = self.game.position().turn;
        if self.game.play(Move::Pass).is_ok() {
            self.news.push(format!("{passer} has no move and must pass."));
        }
    }

    fn computer_moves(&mut self) {
        let answer = self.engine.choose_move(&self.game);
        self.news.extend(self.engine.check_book().err().map(|damage| format!("error: {damage}")));
        let (played, score) = (answer.report.best().first_move(), answer.score().discs());
        self.nodes += answer.nodes();
        self.news.push(format!("{} plays {played}.", self.own.other()));
        if self.shows_notes {
            let (number, depth) = (self.game.move_number(), answer.depth_label());
            self.news.push(note_line(number, played, Some(score), Some(&depth), Some(self.nodes)));
        }
        self.game.play(played).expect("the engine's move is legal");
        self.undone.clear();
    }

    fn take_message(&mut self, line: &str) -> Result<()> {
        match Message::parse(line).context("the other side broke the rules")? {
            // It crossed with a resignation.
            Message::Move(_) if self.resigned.is_some() => {}
            Message::Move(played) => {
                ensure!(self.is_opponents_turn(), "the other side moved out of turn");
                self.game.play(played).context("the other side broke the rules")?;
                self.news.push(format!("{} plays {played}.", self.own.other()));
            }
            Message::Resign if self.is_over() => {}
            Message::Resign => self.resign(self.own.other()),
            Message::Quit => {
                self.news.push("The other player has left.".to_owned());
                self.quitting = true;
            }
            Message::NewGame if self.is_over() => self.begin_game(Game::default()),
            // Both sides asked at the same time.
            Message::NewGame => {
                ensure!(self.game.moves().len() <= 1, "the other side abandoned the game")
            }
        }
        Ok(())
    }
}
