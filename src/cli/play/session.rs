//! The state of a run of games at the terminal: whose turn it is, what the screen shows, and the tally.

use std::io::{self, Write};

use anyhow::Result;
use console::Term;

use super::practice::Practice;
use super::remote::{Link, Message};
use super::saves::Saves;
use super::screen::{self, COMMANDS, disc};
use crate::board::{Color, Game};
use crate::book::names::opening_name;
use crate::cli::output::say;
use crate::engine::Engine;
use crate::formats::{Outcome, Record};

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
    /// Whether that colour stays from one problem to the next.
    pub keeps_side: bool,
    /// Games won by the user and the opponent, or by Black and White; the present game apart.
    earlier_wins: [u32; 2],
    pub shows_notes: bool,
    /// The positions that the computer has searched in this game.
    pub nodes: u64,
    /// The lines to show under the next board.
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
        let mut news = Vec::from_iter(practice.iter().flat_map(Practice::introduction));
        if practice.as_ref().and_then(Practice::drill).is_none() {
            news.insert(0, COMMANDS.to_owned());
        }
        Self {
            engine,
            own: if matches!(opponent, Opponent::SameTerminal) { Color::Black } else { own },
            keeps_side: false,
            opponent,
            practice,
            game,
            resigned: None,
            undone: Vec::new(),
            earlier_wins: [0; 2],
            shows_notes,
            nodes: 0,
            news,
            saves: Saves::default(),
            quitting: false,
        }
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
            Opponent::SameTerminal => color.to_string(),
            _ if color == self.own => "You".to_owned(),
            Opponent::Computer => format!("Montano {}", self.engine.playing_level()),
            Opponent::Remote(_) => "Opponent".to_owned(),
        }
    }

    /// A finished game counts at once, and stops counting if it is undone.
    fn wins(&self) -> [u32; 2] {
        let has_won = |color| u32::from(self.winner() == Some(color));
        [self.earlier_wins[0] + has_won(self.own), self.earlier_wins[1] + has_won(self.own.other())]
    }

    pub fn draw(&mut self) -> Result<()> {
        let (position, terminal) = (self.game.position(), Term::stdout());
        if terminal.is_term() {
            terminal.clear_screen()?;
        }
        let count = |color| format!("{} {color} {}", disc(color), position.discs(color).len());
        let [own_wins, other_wins] = self.wins();
        let [own, other] = [self.own, self.own.other()].map(|side| self.name_of(side));
        let wins = format!("  Games won: {own} {own_wins}, {other} {other_wins}");
        let status = format!(
            "  {}    {}{}\n{}",
            count(Color::Black),
            count(Color::White),
            opening_name(&self.game).map(|name| format!("    Opening: {name}")).unwrap_or_default(),
            if self.takes_one_move() { "" } else { &wins }
        );
        let show_moves = !self.is_opponents_turn() && !self.is_over();
        say!("{}", screen::page(&self.game, show_moves, &status, &self.news))?;
        if !terminal.is_term() {
            self.news.clear();
        }
        let is_drill = self.practice.as_ref().and_then(Practice::drill).is_some();
        let ways_on = if is_drill { "Type next, new or quit>" } else { "Type new or quit>" };
        let prompt = match self.winner() {
            _ if self.is_opponents_turn() => {
                format!("{} is thinking...", self.name_of(position.turn))
            }
            _ if !self.is_over() => format!("{} to move>", position.turn),
            None => format!("The game is a draw. {ways_on}"),
            Some(winner) => format!("{winner} wins. {ways_on}"),
        };
        write!(io::stdout(), "{prompt}{}", if terminal.is_term() { " " } else { "\n" })?;
        Ok(io::stdout().flush()?)
    }

    pub fn tell_remote(&mut self, message: &Message) {
        if let Opponent::Remote(link) = &mut self.opponent {
            link.send(message);
        }
    }

    pub fn resign(&mut self, loser: Color) {
        self.resigned = Some(loser);
        self.news.push(format!("{loser} resigns."));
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
        record.set_given_moves(self.practice.as_ref().map_or(0, Practice::given_moves));
        if let Some(loser) = self.resigned {
            record.set_outcome(Outcome::Resignation(loser.other()));
        }
        record
    }
}
