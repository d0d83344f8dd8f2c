//! A run of games at the terminal: whose turn it is, what the screen shows, and the tally.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, ensure};
use console::Term;
use crossbeam_channel::{Receiver, never, select_biased};

use super::commands::COMMANDS;
use super::practice::Practice;
use super::remote::{Link, Message};
use super::saves::Saves;
use super::screen::{self, color_name, disc};
use crate::board::{Color, Game, Move};
use crate::book::names::opening_name;
use crate::cli::output::{note_line, say};
use crate::engine::{Engine, Task};
use crate::formats::{Outcome, Record, ggf};

pub enum Opponent {
    Computer,
    SameTerminal,
    Remote(Link),
}

pub struct Session {
    pub engine: Engine,
    pub opponent: Opponent,
    pub practice: Option<Practice>,
    pub game: Game,
    pub resigned: Option<Color>,
    /// The game before each `undo` since the last move.
    pub undone: Vec<Game>,
    /// The user's colour, unless two people share the terminal.
    pub own: Color,
    /// Games won by the user and the opponent, or by Blue and Red; the present game apart.
    earlier_wins: [u32; 2],
    pub shows_notes: bool,
    /// The computer's in this game.
    nodes: u64,
    /// To show under the next board.
    pub news: Vec<String>,
    pub saves: Saves,
    pub quitting: bool,
}

impl Session {
    pub fn new(
        engine: Engine,
        opponent: Opponent,
        practice: Option<Practice>,
        game: Game,
        own: Color,
        shows_notes: bool,
    ) -> Self {
        let introduction = practice.as_ref().map(|practice| practice.introduction.clone());
        Self {
            engine,
            own: if matches!(opponent, Opponent::SameTerminal) { Color::Black } else { own },
            opponent,
            practice,
            game,
            resigned: None,
            undone: Vec::new(),
            earlier_wins: [0; 2],
            shows_notes,
            nodes: 0,
            news: [COMMANDS.to_owned()].into_iter().chain(introduction).collect(),
            saves: Saves::default(),
            quitting: false,
        }
    }

    pub fn run(mut self, keyboard: &Receiver<String>) -> Result<()> {
        let link =
            if let Opponent::Remote(link) = &self.opponent { link.lines.clone() } else { never() };
        // A move typed during the other side's turn waits for its own.
        let (mut typed_ahead, silence) = (None::<String>, never());
        while !self.quitting {
            self.make_forced_pass();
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
        let tally = self.practice.as_ref().and_then(Practice::tally);
        self.news.iter().chain(&tally).try_for_each(|line| say!("{line}"))?;
        if matches!(self.opponent, Opponent::Remote(_)) && !self.game.moves().is_empty() {
            let (path, _) = self.saves.write("", &self.record()).with_context(|| {
                format!("the game could not be saved: {}", ggf::write(&self.record()))
            })?;
            let side = if self.own == Color::White { " --swap" } else { "" };
            say!(
                "The game is saved; to go on with it: montano play --listen{side} --load {}",
                path.display()
            )?;
        }
        trouble.filter(|_| !self.is_over()).map_or(Ok(()), Err)
    }

    pub fn is_over(&self) -> bool {
        self.game.is_over() || self.resigned.is_some()
    }

    fn winner(&self) -> Option<Color> {
        self.record().outcome()?.winner()
    }

    pub fn is_opponents_turn(&self) -> bool {
        !matches!(self.opponent, Opponent::SameTerminal)
            && !self.is_over()
            && self.game.position().turn != self.own
    }

    fn name_of(&self, color: Color) -> String {
        match self.opponent {
            Opponent::SameTerminal => color_name(color).to_owned(),
            _ if color == self.own => "You".to_owned(),
            Opponent::Computer => format!("Montano {}", self.engine.level()),
            Opponent::Remote(_) => "Opponent".to_owned(),
        }
    }

    /// A finished game counts at once, and stops counting if it is undone.
    fn wins(&self) -> [u32; 2] {
        let has_won = |color| u32::from(self.winner() == Some(color));
        [self.earlier_wins[0] + has_won(self.own), self.earlier_wins[1] + has_won(self.own.other())]
    }

    fn draw(&mut self) -> Result<()> {
        let (position, terminal) = (self.game.position(), Term::stdout());
        if terminal.is_term() {
            terminal.clear_screen()?;
        }
        let count = |color| {
            format!("{} {} {}", disc(color), color_name(color), position.discs(color).len())
        };
        let [own_wins, other_wins] = self.wins();
        say!(
            "{}  {}    {}{}",
            screen::board(&self.game, !self.is_opponents_turn() && !self.is_over()),
            count(Color::Black),
            count(Color::White),
            opening_name(&self.game).map(|name| format!("    Opening: {name}")).unwrap_or_default()
        )?;
        say!(
            "  Games won: {} {own_wins}, {} {other_wins}",
            self.name_of(self.own),
            self.name_of(self.own.other())
        )?;
        self.news.iter().try_for_each(|line| say!("{line}"))?;
        if !terminal.is_term() {
            self.news.clear();
        }
        let prompt = match self.winner() {
            _ if self.is_opponents_turn() => {
                format!("{} is thinking...", self.name_of(position.turn))
            }
            _ if !self.is_over() => format!("{} to move>", color_name(position.turn)),
            None => "The game is a draw. Type new or quit>".to_owned(),
            Some(winner) => format!("{} wins. Type new or quit>", color_name(winner)),
        };
        write!(io::stdout(), "{prompt}{}", if terminal.is_term() { " " } else { "\n" })?;
        Ok(io::stdout().flush()?)
    }

    fn make_forced_pass(&mut self) {
        let passer = self.game.position().turn;
        if self.game.play(Move::Pass).is_ok() {
            self.news.push(format!("{} has no move and must pass.", color_name(passer)));
        }
    }

    fn computer_moves(&mut self) {
        let answer = self.engine.search(Task::Play, &self.game);
        let (played, score) = (answer.report.best().first_move(), answer.score().discs());
        self.nodes += answer.nodes();
        self.news.push(format!("{} plays {played}.", color_name(self.own.other())));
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
                self.news.push(format!("{} plays {played}.", color_name(self.own.other())));
            }
            Message::Version => {
                if let Opponent::Remote(link) = &mut self.opponent {
                    link.speaks_version_2 = true;
                }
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

    pub fn tell_remote(&mut self, message: &Message) {
        if let Opponent::Remote(link) = &mut self.opponent {
            link.send(message);
        }
    }

    pub fn resign(&mut self, loser: Color) {
        self.resigned = Some(loser);
        self.news.push(format!("{} resigns.", color_name(loser)));
    }

    pub fn begin_game(&mut self, start: Game) {
        (self.earlier_wins, self.game) = (self.wins(), start);
        (self.resigned, self.nodes) = (None, 0);
        self.undone.clear();
        self.engine.new_game();
    }

    pub fn record(&self) -> Record {
        let mut record = Record::from(self.game.clone());
        Color::BOTH.into_iter().for_each(|color| record.set_name(color, &self.name_of(color)));
        if let Some(loser) = self.resigned {
            record.set_outcome(Outcome::Resignation(loser.other()));
        }
        record
    }
}
