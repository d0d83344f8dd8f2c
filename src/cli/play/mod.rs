//! `montano play`: a game in the terminal.

mod commands;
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
use super::input::Pick;
use super::options::EngineOptions;
use crate::board::{Color, Game, Move};
use crate::study::PlayerName;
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
pub struct Play {
    /// Take red, and move second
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
    /// Hear what each move loses, and try again. Start from an opening, a game, or `xot` for a
    /// random even position
    #[arg(long, alias = "practise", value_name = "START", conflicts_with = "people")]
    #[arg(num_args = 0..=1, default_missing_value = "")]
    practice: Option<String>,
    /// Practise each mistake of these games
    #[arg(long, value_name = "GAME|FILE", conflicts_with_all = ["people", "load", "practice", "swap"])]
    mistakes: Option<String>,
    /// Only this player's mistakes; or black or white
    #[arg(long, value_name = "NAME", requires = "mistakes")]
    player: Option<PlayerName>,
    #[command(flatten)]
    pick: Pick,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Side {
    #[value(alias = "blue")]
    Black,
    #[value(alias = "red")]
    White,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let sources = [&self.practice, &self.mistakes];
        ensure!(
            sources.iter().all(|source| source.as_deref() != Some("-")),
            "a game cannot come from stdin, where your moves do; save it with `montano convert - --out FILE`"
        );
        let mut engine = self.engine.start()?;
        let mut practice = self.course()?.map(Practice::new);
        let mut game = match &mut practice {
            Some(practice) => practice.first_start(&mut engine)?,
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
        Session::new(engine, opponent, practice, game, own, self.notes).run(&typed)
    }

    fn course(&self) -> Result<Option<Course>> {
        let seed = self.engine.seed.unwrap_or_else(|| fastrand::u64(..));
        let start = match (&self.mistakes, self.practice.as_deref(), &self.load) {
            (Some(games), ..) => {
                return Course::of_mistakes(games, self.pick, self.player.as_ref()).map(Some);
            }
            (None, None, _) => return Ok(None),
            (None, Some(""), load) => load.as_deref(),
            (None, Some(start), load) => {
                ensure!(
                    load.is_none(),
                    Usage("give the start to --practice or to --load, not to both".to_owned())
                );
                if start.eq_ignore_ascii_case("xot") {
                    ensure!(!self.pick.is_given(), Usage("xot has no --game or --at".to_owned()));
                    return Ok(Some(Course::even_starts(seed)));
                }
                Some(start)
            }
        };
        Ok(Some(Course::From(self.pick.one_game(start)?.game().clone())))
    }

    fn own_side(&self, game: &Game) -> Color {
        let position = game.position();
        match self.side {
            Some(Side::Black) => Color::Black,
            Some(Side::White) => Color::White,
            None if self.swap => Color::White,
            // Two people who take up a saved game keep their colours.
            None if self.listen.is_some() || self.two_players || game.is_over() => Color::Black,
            None => position.play(Move::Pass).unwrap_or(position).turn,
        }
    }
}
