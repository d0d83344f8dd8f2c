//! The connection between two people's terminals. docs/formats.md has its protocol.

use std::io::{BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crossbeam_channel::{Receiver, bounded};

use crate::board::{Color, Game, Move};
use crate::cli::output::say;
use crate::formats::{BoundedLines, decode, excerpt, ggf};

pub const DEFAULT_PORT: &str = "7654";
const GREETING: &str = "montano-play 2";
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);

pub enum Message {
    Move(Move),
    /// This is allowed only after a game has ended.
    NewGame,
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
            _ => bail!("{} is not part of the protocol", excerpt(line)),
        }
    }
}

pub struct Link {
    stream: TcpStream,
    pub lines: Receiver<String>,
}

/// The channel closes when the input ends or fails. Of an overlong line, only the start comes.
pub fn lines_of(input: impl Read + Send + 'static) -> Receiver<String> {
    let (sink, lines) = bounded(1);
    let read = BoundedLines(BufReader::new(input))
        .map_while(Result::ok)
        .map(|line| decode(line.unwrap_or_else(|too_long| too_long.0)));
    std::thread::spawn(move || read.map(|line| sink.send(line)).find(Result::is_err));
    lines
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
                    let color = guest.to_string().to_lowercase();
                    link.write(&format!("{color} {}", ggf::write(&game.clone().into())))?;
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
            let link = Self::greet(TcpStream::connect(&address)?)?;
            let line =
                link.lines.recv_timeout(GREETING_TIMEOUT).context("the host sent no game")?;
            let (own, game) = match line.split_once(' ') {
                Some(("black", game)) => (Color::Black, game),
                Some(("white", game)) => (Color::White, game),
                _ => bail!("the host sent no game"),
            };
            Ok((link, ggf::parse(game)?.game().clone(), own))
        };
        join().with_context(|| format!("cannot join the game at {address}"))
    }

    fn greet(stream: TcpStream) -> Result<Self> {
        let mut link = Self { lines: lines_of(stream.try_clone()?), stream };
        link.write(GREETING)?;
        ensure!(
            link.lines.recv_timeout(GREETING_TIMEOUT).is_ok_and(|line| line == GREETING),
            "the other side is not `montano play`, or is of another release"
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
