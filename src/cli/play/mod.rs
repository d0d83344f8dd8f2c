//! `montano play`: a game in the terminal.

mod commands;
mod drill;
mod practice;
mod remote;
mod saves;
mod screen;
mod session;
mod turns;

use std::io;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::Usage;
use super::coach::{Coach, Players, games_of_player};
use super::input::{Pick, Source, ends_input, no_game};
use super::options::{EngineOptions, LimitOptions};
use super::output::tell;
use crate::board::{Color, Game, Move};
use crate::engine::Level;
use crate::formats::Record;
use drill::Drill;
use practice::{Course, Practice};
use remote::{Link, lines_of};
use session::{Opponent, Session};

/// Of the engine's options, these choose the opponent. `-h` leaves the others to `--help`.
const OPPONENT_OPTIONS: [&str; 3] = ["level", "depth", "move_time"];

#[derive(Args, Debug)]
#[command(mut_args(|option| {
    let is_for_authors = option.get_help_heading() == Some("Engine options")
        && !OPPONENT_OPTIONS.contains(&option.get_id().as_str());
    option.hide_short_help(is_for_authors)
}))]
#[command(mut_arg("player", |player| player.requires("mistakes").help(
    "Only this player's mistakes. Add or give black or white for one colour"
)))]
pub struct Play {
    /// The opponent, such as easy; `montano levels` lists them
    #[arg(value_name = "LEVEL", conflicts_with = "level")]
    opponent: Option<Level>,
    /// Take White, and move second
    #[arg(long, conflicts_with = "connect")]
    swap: bool,
    /// The side to take [default: the side to move]
    #[arg(long, conflicts_with_all = ["swap", "connect", "mistakes"], ignore_case = true)]
    side: Option<Side>,
    /// Show the score, depth and running node total of the computer's moves
    #[arg(long)]
    notes: bool,
    /// Two people play at this terminal
    #[arg(long, group = "people")]
    two_players: bool,
    /// Wait for another person to connect, on an address or a loopback port
    #[arg(long, group = "people", value_name = "ADDRESS")]
    #[arg(num_args = 0..=1, default_missing_value = remote::DEFAULT_PORT)]
    listen: Option<String>,
    /// Play the person who listens on this address or loopback port
    #[arg(long, group = "people", value_name = "ADDRESS")]
    #[arg(num_args = 0..=1, default_missing_value = remote::DEFAULT_PORT)]
    connect: Option<String>,
    /// Go on from a game or position, a file with one, or an opening's name
    #[arg(long, value_name = "GAME|FILE", conflicts_with = "connect", allow_hyphen_values = true)]
    load: Option<String>,
    /// Hear what each move loses, and try again. Start from an opening, a game, a file of problems,
    /// or `xot` for a random even position
    #[arg(long, alias = "practise", value_name = "START", conflicts_with = "people")]
    #[arg(num_args = 0..=1, default_missing_value = "")]
    practice: Option<String>,
    /// Practise the mistakes of these games, the habits first
    #[arg(long, value_name = "GAME|FILE", conflicts_with_all = ["people", "load", "practice", "swap"])]
    mistakes: Option<String>,
    #[command(flatten)]
    players: Players,
    /// The first N moves of those games were given, and are nobody's mistakes; 8 in XOT
    #[arg(long, value_name = "N", requires = "mistakes")]
    given: Option<usize>,
    #[command(flatten)]
    pick: Pick,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Side {
    Black,
    White,
}

impl Play {
    pub fn run(mut self) -> Result<()> {
        let sources = [&self.practice, &self.mistakes];
        ensure!(
            sources.iter().all(|source| source.as_deref() != Some("-")),
            "a game cannot come from stdin, where your moves do; save it with `montano convert - --out FILE`"
        );
        self.engine.level = self.opponent.or(self.engine.level);
        let (engine, practice) = (self.engine.start()?, self.practice()?);
        let mut game = match &practice {
            Some(practice) => practice.start().clone(),
            None => self.pick.one_game(self.load.as_deref())?.game().clone(),
        };
        let mut own = self.own_side(&game);
        let typed = lines_of(io::stdin());
        let opponent = match (&self.listen, &self.connect) {
            (Some(address), _) => {
                Opponent::Remote(Link::host(address, &game, own.other(), &typed)?)
            }
            (_, Some(address)) => {
                let link;
                (link, game, own) = Link::join(address)?;
                Opponent::Remote(link)
            }
            _ if self.two_players => Opponent::SameTerminal,
            _ => Opponent::Computer,
        };
        let mut session = Session::new(engine, opponent, practice, game, own, self.notes);
        session.keeps_side = self.chosen_side().is_some();
        session.run(&typed)
    }

    /// The level and the limits are the opponent's alone.
    fn coach(&self) -> Result<Coach> {
        let mut options = self.engine.clone();
        (options.level, options.limits) = (None, LimitOptions::default());
        Coach::start(options)
    }

    fn practice(&self) -> Result<Option<Practice>> {
        if let Some(source) = &self.mistakes {
            let (mut games, mut player) = (self.games(source)?, self.players.joined());
            if let Some(typed) = player {
                let (found, own) = games_of_player(games.into_iter().map(Ok), typed)?;
                (games, player) = (own.into_iter().flatten().collect(), Some(found));
            }
            let coach = self.coach()?;
            let drill = Drill::of_mistakes(games, player, self.given, &coach)?;
            return Ok(Some(Practice::new(coach, Course::Drill(drill))));
        }
        let Some(start) = self.practice.as_deref() else { return Ok(None) };
        ensure!(
            start.is_empty() || self.load.is_none(),
            Usage("give the start to --practice or to --load, not to both".to_owned())
        );
        let course = self.course(self.load.as_deref().unwrap_or(start))?;
        Ok(Some(Practice::new(self.coach()?, course)))
    }

    fn course(&self, start: &str) -> Result<Course> {
        if start.eq_ignore_ascii_case("xot") {
            ensure!(!self.pick.is_given(), Usage("xot has no --game or --at".to_owned()));
            return Ok(Course::even_starts(self.engine.seed.unwrap_or_else(|| fastrand::u64(..))));
        }
        let games = match start.trim() {
            "" => vec![(1, self.pick.one_game(None)?)],
            _ => self.games(start)?,
        };
        match &games[..] {
            [(_, record)] if record.solutions.is_empty() => {
                ensure!(
                    !record.game().is_over(),
                    "that game is over; --at N starts from the position after move N"
                );
                Ok(Course::From(record.game().clone()))
            }
            _ => Drill::of_problems(&games).map(Course::Drill),
        }
    }

    fn games(&self, source: &str) -> Result<Vec<(usize, Record)>> {
        let (mut games, mut faults) = (Vec::new(), Vec::new());
        for game in Source::open(source)?.games(self.pick) {
            match game {
                Err(error) if ends_input(&error) => return Err(error),
                Err(error) => faults.push(error),
                Ok(game) => games.push(game),
            }
        }
        if games.is_empty() && !faults.is_empty() {
            return Err(faults.remove(0));
        }
        faults
            .iter()
            .for_each(|fault| tell(format_args!("warning: {fault:#}; that game is left out")));
        ensure!(!games.is_empty(), no_game(source, self.pick.game));
        Ok(games)
    }

    fn chosen_side(&self) -> Option<Color> {
        match self.side {
            Some(Side::Black) => Some(Color::Black),
            Some(Side::White) => Some(Color::White),
            None => self.swap.then_some(Color::White),
        }
    }

    fn own_side(&self, game: &Game) -> Color {
        let position = game.position();
        match self.chosen_side() {
            Some(side) => side,
            // Two people who take up a saved game keep their colours.
            None if self.listen.is_some() || self.two_players || game.is_over() => Color::Black,
            None => position.play(Move::Pass).unwrap_or(position).turn,
        }
    }
}
