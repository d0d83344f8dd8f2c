//! The connection between two people's terminals. docs/formats.md has its protocol.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crossbeam_channel::{Receiver, Select};

use super::lines_of;
use crate::board::{Color, Game, Move};
use crate::cli::output::say;
use crate::formats::{excerpt, ggf};

pub const DEFAULT_PORT: &str = "7654";
const GREETING: &str = "montano-play 1";
/// Version 2 adds `resign` and `quit`. The host offers it by this tag in its game, which a guest of
/// version 1 ignores, and the guest accepts with this line.
const OFFER: &str = "MP[2]";
const ACCEPTANCE: &str = "version 2";
/// How long the host holds the game back for that line. One that comes later counts too.
const ACCEPTANCE_TIMEOUT: Duration = Duration::from_millis(300);
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);

pub enum Message {
    Move(Move),
    /// Only after a game has ended.
    NewGame,
    Version,
    Resign,
    Quit,
}

impl Message {
    pub fn parse(line: &str) -> Result<Self> {
        match line.split_once(' ') {
            Some(("move", square)) => Ok(Self::Move(square.parse()?)),
            None if line == "new" => Ok(Self::NewGame),
            None if line == "resign" => Ok(Self::Resign),
            None if line == "quit" => Ok(Self::Quit),
            _ if line == ACCEPTANCE => Ok(Self::Version),
            _ => bail!("{} is not part of the protocol", excerpt(line)),
        }
    }
}

pub struct Link {
    stream: TcpStream,
    pub lines: Receiver<String>,
    pub speaks_version_2: bool,
}

/// A bare port means loopback, and a bare host the default port.
fn completed(address: &str) -> String {
    match address.parse::<u16>() {
        Ok(port) => format!("127.0.0.1:{port}"),
        Err(_) if address.contains(':') => address.to_owned(),
        Err(_) => format!("{address}:{DEFAULT_PORT}"),
    }
}

impl Link {
    /// Waits for a guest, and gives it the game and its colour.
    pub fn host(address: &str, game: &Game, guest: Color) -> Result<Self> {
        let address = completed(address);
        let listener =
            TcpListener::bind(&address).with_context(|| format!("cannot listen on {address}"))?;
        say!(
            "Listening on {0}; the other player runs: montano play --connect {0}",
            listener.local_addr()?
        )?;
        loop {
            match Self::greet(listener.accept()?.0) {
                Ok(mut link) => {
                    link.write(&format!(
                        "{} {}",
                        guest.to_string().to_lowercase(),
                        ggf::write(&game.clone().into()).replacen("BO[", &format!("{OFFER}BO["), 1)
                    ))?;
                    let mut first_line = Select::new();
                    first_line.recv(&link.lines);
                    _ = first_line.ready_timeout(ACCEPTANCE_TIMEOUT);
                    return Ok(link);
                }
                Err(error) => say!("Turned a connection away: {error}")?,
            }
        }
    }

    /// Returns the host's game and the colour to play.
    pub fn join(address: &str) -> Result<(Self, Game, Color)> {
        let address = completed(address);
        let join = || {
            let mut link = Self::greet(TcpStream::connect(&address)?)?;
            let line =
                link.lines.recv_timeout(GREETING_TIMEOUT).context("the host sent no game")?;
            let (own, game) = match line.split_once(' ') {
                Some(("black", game)) => (Color::Black, game),
                Some(("white", game)) => (Color::White, game),
                _ => bail!("the host sent no game"),
            };
            if game.contains(OFFER) {
                link.speaks_version_2 = true;
                link.send(&Message::Version);
            }
            Ok((link, ggf::parse(game)?.game().clone(), own))
        };
        join().with_context(|| format!("cannot join the game at {address}"))
    }

    fn greet(stream: TcpStream) -> Result<Self> {
        let mut link =
            Self { lines: lines_of(stream.try_clone()?), stream, speaks_version_2: false };
        link.write(GREETING)?;
        ensure!(
            link.lines.recv_timeout(GREETING_TIMEOUT).is_ok_and(|line| line == GREETING),
            "the other side is not `montano play`"
        );
        Ok(link)
    }

    fn write(&mut self, line: &str) -> std::io::Result<()> {
        self.stream.write_all(format!("{line}\n").as_bytes())
    }

    /// A failure shows soon after, as the end of `lines`.
    pub fn send(&mut self, message: &Message) {
        _ = match message {
            Message::Move(played) => self.write(&format!("move {played}")),
            Message::NewGame => self.write("new"),
            Message::Version => self.write(ACCEPTANCE),
            Message::Resign | Message::Quit if !self.speaks_version_2 => Ok(()),
            Message::Resign => self.write("resign"),
            Message::Quit => self.write("quit"),
        };
    }
}

impl Drop for Link {
    /// The reading thread has a handle of its own, which would keep the connection open.
    fn drop(&mut self) {
        _ = self.stream.shutdown(std::net::Shutdown::Both);
    }
}
