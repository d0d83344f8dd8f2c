//! The connection between two people's terminals. docs/formats.md has its protocol.

use std::io::{BufReader, Read, Write};
use std::net::{IpAddr, TcpListener, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crossbeam_channel::{Receiver, RecvTimeoutError, TryRecvError, bounded, unbounded};

use crate::board::{Color, Game, Move};
use crate::cli::output::say;
use crate::formats::{BoundedLines, decode, excerpt, ggf};

pub const DEFAULT_PORT: &str = "7654";
const GREETING: &str = "montano-play 2";
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
/// The host looks for new connections this often.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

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
    pub fn host(
        address: &str,
        game: &Game,
        guest: Color,
        typed: &Receiver<String>,
    ) -> Result<Self> {
        let address = completed(address);
        let listener =
            TcpListener::bind(&address).with_context(|| format!("cannot listen on {address}"))?;
        say!("Listening on {0}; to join: montano play --connect {0}", listener.local_addr()?)?;
        let mut link = Self::seat(&listener, typed, |peer| !peer.to_canonical().is_loopback())?;
        let color = guest.to_string().to_lowercase();
        link.write(&format!("{color} {}", ggf::write(&game.clone().into())))?;
        Ok(link)
    }

    /// Returns the first guest that needs no consent or gets it. Each connection is greeted on a
    /// thread of its own, so a silent one delays nobody.
    fn seat(
        listener: &TcpListener,
        typed: &Receiver<String>,
        needs_consent: impl Fn(IpAddr) -> bool,
    ) -> Result<Self> {
        listener.set_nonblocking(true)?;
        let ((sink, arrivals), mut waiting) = (unbounded(), None::<Self>);
        loop {
            if let Ok((stream, peer)) = listener.accept() {
                let sink = sink.clone();
                _ = std::thread::Builder::new()
                    .spawn(move || _ = sink.send((peer.ip(), Self::greet(stream))));
            } else if let Some(guest) = waiting.take() {
                match typed
                    .recv_timeout(POLL_INTERVAL)
                    .map(|answer| answer.trim().to_lowercase())
                    .as_deref()
                {
                    _ if guest.has_left() => say!("That guest has left.")?,
                    Ok("y" | "yes") => return Ok(guest),
                    Ok("n" | "no") => say!("Turned that guest away.")?,
                    Err(RecvTimeoutError::Disconnected) => {
                        bail!("the input ended before you accepted a guest")
                    }
                    answer => {
                        answer.iter().try_for_each(|_| say!("Type yes or no."))?;
                        waiting = Some(guest);
                    }
                }
            } else {
                match arrivals.recv_timeout(POLL_INTERVAL) {
                    Ok((peer, Ok(guest))) if needs_consent(peer) => {
                        say!("A guest at {peer} wants to play. Accept? Type yes or no.")?;
                        waiting = Some(guest);
                    }
                    Ok((_, Ok(guest))) => return Ok(guest),
                    Ok((_, Err(error))) => say!("Turned a connection away: {error}")?,
                    Err(_) => {}
                }
            }
        }
    }

    /// A guest says nothing before it has the game, so any line ends its wait too.
    fn has_left(&self) -> bool {
        self.lines.try_recv() != Err(TryRecvError::Empty)
    }

    /// Returns the host's game and the colour to play.
    pub fn join(address: &str) -> Result<(Self, Game, Color)> {
        let address = completed(address);
        let join = || {
            let link = Self::greet(TcpStream::connect(&address)?)?;
            say!("Connected; waiting for the host.")?;
            let line = link.lines.recv().ok().context("the host did not accept you")?;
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
        stream.set_nonblocking(false)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Guests on loopback stand in for those of other computers.
    #[test]
    fn a_guest_who_needs_consent_gets_the_seat_only_with_it() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, (answers, typed)) = (listener.local_addr().unwrap(), bounded(0));
        let host = std::thread::spawn(move || {
            Link::seat(&listener, &typed, |_| true)?.write("seated").map_err(anyhow::Error::from)
        });
        for (lines, reply) in [(["f5", "no"], None), (["", "Yes"], Some("seated"))] {
            let guest = Link::greet(TcpStream::connect(address).unwrap()).unwrap();
            lines.into_iter().for_each(|line| answers.send(line.to_owned()).unwrap());
            assert_eq!(guest.lines.recv().ok().as_deref(), reply);
        }
        host.join().unwrap().unwrap();
    }
}
