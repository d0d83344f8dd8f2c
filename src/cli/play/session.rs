//! A run of games at the terminal: whose turn it is, what the commands do, and the tally.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, ensure};
use console::Term;
use crossbeam_channel::{Receiver, never, select};

use super::remote::{Link, Message};
use super::saves::Saves;
use super::screen::{self, color_name, disc};
use crate::board::{Color, Game, IllegalMove, Move};
use crate::cli::options::EngineOptions;
use crate::cli::output::{note_line, say, spell_score};
use crate::engine::{Analysis, Engine, Level, Task};
use crate::formats::{Record, excerpt, ggf};

const COMMANDS: &str =
    "Type a square such as f5, or: hint, undo, new, swap, level NAME, save [FILE], quit";

pub enum Opponent {
    Computer,
    SameTerminal,
    Remote(Link),
}

pub struct Session {
    engine: Engine,
    level: Level,
    opponent: Opponent,
    game: Game,
    /// The user's colour, unless two people share the terminal.
    own: Color,
    /// Games won by the user and the opponent, or by Blue and Red; the present game apart.
    earlier_wins: [u32; 2],
    /// The computer's nodes in this game, if notes are wanted.
    noted_nodes: Option<u64>,
    /// To show under the next board.
    news: Vec<String>,
    saves: Saves,
    quitting: bool,
}

impl Session {
    pub fn new(
        engine: Engine,
        options: &EngineOptions,
        opponent: Opponent,
        game: Game,
        own: Color,
        notes: bool,
    ) -> Self {
        Self {
            engine,
            level: options.level,
            own: if matches!(opponent, Opponent::SameTerminal) { Color::Black } else { own },
            opponent,
            game,
            earlier_wins: [0; 2],
            noted_nodes: notes.then_some(0),
            news: vec![COMMANDS.to_owned()],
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
            select! {
                recv(keyboard) -> line => match line {
                    Ok(line) if waiting && is_move(&line) => typed_ahead = Some(line),
                    Ok(line) => self.take_line(&line),
                    Err(_) => self.quitting = true,
                },
                recv(link) -> line => {
                    let line = line.map_err(|_| anyhow!("the connection was dropped"));
                    if let Err(error) = line.and_then(|line| self.take_message(&line)) {
                        return self.part(Some(error));
                    }
                }
            }
        }
        self.part(None)
    }

    /// A remote game cannot be taken up again unless it is saved, so it always is.
    fn part(mut self, trouble: Option<anyhow::Error>) -> Result<()> {
        say!("")?;
        if matches!(self.opponent, Opponent::Remote(_)) && !self.game.moves().is_empty() {
            let (path, _) = self.saves.write("", &self.record()).with_context(|| {
                format!("the game could not be saved: {}", ggf::write(&self.record()))
            })?;
            say!(
                "The game is saved; to go on with it: montano play --listen --load {}",
                path.display()
            )?;
        }
        trouble.filter(|_| !self.game.is_over()).map_or(Ok(()), Err)
    }

    fn is_opponents_turn(&self) -> bool {
        !matches!(self.opponent, Opponent::SameTerminal)
            && !self.game.is_over()
            && self.game.position().turn != self.own
    }

    fn name_of(&self, color: Color) -> String {
        match self.opponent {
            Opponent::SameTerminal => color_name(color).to_owned(),
            _ if color == self.own => "You".to_owned(),
            Opponent::Computer => format!("Montano {}", self.level),
            Opponent::Remote(_) => "Opponent".to_owned(),
        }
    }

    /// A finished game counts at once, and stops counting if it is undone.
    fn wins(&self) -> [u32; 2] {
        let lead = if self.game.is_over() {
            self.game.position().black_score() * self.own.sign()
        } else {
            0
        };
        [self.earlier_wins[0] + u32::from(lead > 0), self.earlier_wins[1] + u32::from(lead < 0)]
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
            "{}  {}    {}",
            screen::board(&self.game, !self.is_opponents_turn()),
            count(Color::Black),
            count(Color::White)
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
        let prompt = match position.black_score().signum() {
            _ if self.is_opponents_turn() => {
                format!("{} is thinking...", self.name_of(position.turn))
            }
            _ if !self.game.is_over() => format!("{} to move>", color_name(position.turn)),
            0 => "The game is a draw. Type new or quit>".to_owned(),
            sign => format!(
                "{} wins. Type new or quit>",
                color_name(if sign > 0 { Color::Black } else { Color::White })
            ),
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

    fn ask(&mut self, task: Task, level: Level) -> Analysis {
        self.engine.set_level(level);
        self.engine.search(task, &self.game)
    }

    fn computer_moves(&mut self) {
        let answer = self.ask(Task::Play, self.level);
        let best = answer.report.best();
        self.noted_nodes = self.noted_nodes.map(|nodes| nodes + answer.report.nodes);
        self.news.push(format!("{} plays {}.", color_name(self.own.other()), best.first_move()));
        if self.noted_nodes.is_some() {
            self.news.push(note_line(
                self.game.move_number(),
                best.first_move(),
                Some(best.score.discs()),
                Some(&answer.depth_label()),
                self.noted_nodes,
            ));
        }
        self.game.play(best.first_move()).expect("the engine's move is legal");
    }

    fn take_message(&mut self, line: &str) -> Result<()> {
        match Message::parse(line).context("the other side broke the rules")? {
            Message::Move(played) => {
                ensure!(self.is_opponents_turn(), "the other side moved out of turn");
                self.game.play(played).context("the other side broke the rules")?;
                self.news.push(format!("{} plays {played}.", color_name(self.own.other())));
            }
            Message::NewGame if self.game.is_over() => self.begin_game(),
            // Both sides asked at the same time.
            Message::NewGame => {
                ensure!(self.game.moves().len() <= 1, "the other side abandoned the game")
            }
        }
        Ok(())
    }

    fn take_line(&mut self, line: &str) {
        let (word, argument) = line
            .trim()
            .split_once(' ')
            .map_or((line.trim(), ""), |(word, rest)| (word, rest.trim()));
        if let Err(error) = self.obey(&word.to_lowercase(), argument) {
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
        let remote = matches!(self.opponent, Opponent::Remote(_));
        match word {
            "" | "help" | "?" => self.news.push(COMMANDS.to_owned()),
            "quit" | "exit" | "q" => self.quitting = true,
            "undo" | "u" => self.undo()?,
            "swap" => {
                ensure!(
                    matches!(self.opponent, Opponent::Computer),
                    "Sides can only be swapped with the computer."
                );
                if self.game.is_over() {
                    self.begin_game();
                }
                self.own = self.own.other();
                self.news.push(format!("You are {} now.", color_name(self.own)));
            }
            "new" => {
                ensure!(!remote || self.game.is_over(), "A remote game has to be finished first.");
                self.begin_game();
                self.tell_remote(&Message::NewGame);
            }
            "hint" | "h" => {
                ensure!(
                    !self.game.is_over() && !self.is_opponents_turn(),
                    "There is no move of yours to hint at."
                );
                let report = self.ask(Task::Hint(1), Level::Master).report;
                self.news.push(format!(
                    "Hint: {} ({})",
                    report.best().first_move(),
                    spell_score(report.best().score, report.is_exact())
                ));
            }
            "level" => self.level = argument.parse()?,
            "save" => {
                let (path, losses) = self.saves.write(argument, &self.record())?;
                self.news.push(format!("Saved as {}.", path.display()));
                self.news.extend(losses.map(|losses| format!("Note: {losses}.")));
            }
            _ => {
                let played = word.parse().map_err(|_| {
                    anyhow!("{} is neither a square nor a command. {COMMANDS}", excerpt(word))
                })?;
                self.game.play(played)?;
                self.tell_remote(&Message::Move(played));
            }
        }
        Ok(())
    }

    fn tell_remote(&mut self, message: &Message) {
        if let Opponent::Remote(link) = &mut self.opponent {
            link.send(message);
        }
    }

    fn begin_game(&mut self) {
        (self.earlier_wins, self.game) = (self.wins(), Game::default());
        self.noted_nodes = self.noted_nodes.map(|_| 0);
        self.engine.new_game();
    }

    /// Back to the last position in which a person at this terminal chose a move.
    fn undo(&mut self) -> Result<()> {
        ensure!(
            !matches!(self.opponent, Opponent::Remote(_)),
            "There is no undo in a remote game."
        );
        let shared = matches!(self.opponent, Opponent::SameTerminal);
        let turns = self.game.positions().iter().zip(self.game.moves());
        let chosen = turns.enumerate().rfind(|&(_, (before, &played))| {
            played != Move::Pass && (shared || before.turn == self.own)
        });
        let (length, _) = chosen.context("There is no move to take back.")?;
        self.game.truncate(length);
        Ok(())
    }

    fn record(&self) -> Record {
        let mut record = Record::from(self.game.clone());
        Color::BOTH.into_iter().for_each(|color| record.set_name(color, &self.name_of(color)));
        record
    }
}
