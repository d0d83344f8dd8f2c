//! `montano play`: a game in the terminal.

mod remote;
mod saves;
mod screen;
mod session;

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use crossbeam_channel::{Receiver, bounded};

use super::input::first_game_of;
use super::options::EngineOptions;
use crate::board::{Color, Game};
use crate::formats::{BoundedLines, decode};
use remote::Link;
use session::{Opponent, Session};

#[derive(Args, Debug)]
pub struct Play {
    /// Take red, and move second
    #[arg(long, conflicts_with = "connect")]
    swap: bool,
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
    /// Go on with the first game of this file
    #[arg(long, value_name = "FILE", conflicts_with = "connect")]
    load: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let engine = self.engine.start()?;
        let mut game = self.loaded_game()?;
        let mut own = if self.swap { Color::White } else { Color::Black };
        let opponent = match (&self.listen, &self.connect) {
            (Some(address), _) => Opponent::Remote(Link::host(address, &game, own.other())?),
            (_, Some(address)) => {
                let link;
                (link, game, own) = Link::join(address)?;
                Opponent::Remote(link)
            }
            _ if self.two_players => Opponent::SameTerminal,
            _ => Opponent::Computer,
        };
        Session::new(engine, &self.engine, opponent, game, own, self.notes)
            .run(&lines_of(io::stdin()))
    }

    fn loaded_game(&self) -> Result<Game> {
        let Some(path) = &self.load else { return Ok(Game::default()) };
        Ok(first_game_of(path)?.game().clone())
    }
}

/// The channel closes when the input ends or fails. Of an overlong line, only the start comes.
fn lines_of(input: impl io::Read + Send + 'static) -> Receiver<String> {
    let (sink, lines) = bounded(1);
    let read = BoundedLines(io::BufReader::new(input))
        .map_while(Result::ok)
        .map(|line| decode(line.unwrap_or_else(|too_long| too_long.0)));
    std::thread::spawn(move || read.map(|line| sink.send(line)).find(Result::is_err));
    lines
}
