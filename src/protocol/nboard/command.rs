//! NBoard's commands, parsed.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::board::Move;
use crate::engine::Level;
use crate::eval::Score;
use crate::formats::{LineTooLong, MoveNote, Record, decode, excerpt, ggf};
use crate::protocol::Input;

#[derive(Debug)]
pub enum Command {
    /// `nboard VERSION`. Version 1 differs only in sending bare moves.
    Greet,
    /// Even a game that cannot be read takes the place of the one before.
    SetGame(Result<Box<Record>>),
    SetDepth(u32),
    SetContempt(Score),
    SetLevel(Level),
    Move(Move, MoveNote),
    Go,
    Hint(usize),
    Ping(i64),
    Learn,
    Analyze,
    /// novello's match client sends this before each game.
    Clear,
    Quit,
}

/// Whether a line that starts with this word can only be NBoard's.
pub fn is_command(word: &str) -> bool {
    ["nboard", "set", "move", "go", "hint", "ping", "learn", "analyze", "clear"].contains(&word)
        || ggf::parse_move(word).is_ok()
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn number<T: FromStr>(text: &str) -> Result<T> {
    text.parse().ok().with_context(|| format!("{} is no whole number", excerpt(text)))
}

/// The count is capped at 64, as neither a game nor a list of moves is longer.
fn count(name: &str, text: &str) -> Result<u32> {
    let count: i64 = number(text)?;
    ensure!(count >= 1, "{name} needs at least 1");
    Ok(count.min(64) as u32)
}

/// `None` for a line that is to be ignored, as the protocol asks for unknown commands.
pub fn parse(line: Input) -> Result<Option<Command>> {
    let is_whole = line.is_ok();
    let (Ok(bytes) | Err(LineTooLong(bytes))) = line;
    let is_utf8 = str::from_utf8(&bytes).is_ok();
    let line = decode(bytes);
    let (word, rest) = split_word(&line);
    let (setting, value) = split_word(rest);
    let too_long = || anyhow!("the line is over 1 MB");
    Ok(Some(match (word, setting) {
        ("set", "game") if !is_whole => Command::SetGame(Err(too_long())),
        // Players' names come in the GUI's own encoding.
        ("set", "game") => Command::SetGame(ggf::parse(value).map(Box::new).map_err(Into::into)),
        _ if !is_whole => return Err(too_long()),
        _ if !is_utf8 => bail!("the line is not UTF-8"),
        ("nboard", _) => Command::Greet,
        ("set", "depth") => Command::SetDepth(count("depth", value)?),
        ("set", "contempt") => {
            Command::SetContempt(Score::from_discs(number::<i32>(value)?.clamp(-64, 64)))
        }
        ("set", "level") => Command::SetLevel(value.parse()?),
        ("move", _) => ggf::parse_move(rest).map(|(played, note)| Command::Move(played, note))?,
        ("go", _) => Command::Go,
        ("hint", _) => Command::Hint(count("hint", rest)? as usize),
        ("ping", "") => Command::Ping(0),
        ("ping", _) => Command::Ping(number(rest)?),
        ("learn", _) => Command::Learn,
        ("analyze", _) => Command::Analyze,
        ("clear", _) => Command::Clear,
        ("quit", _) => Command::Quit,
        _ => {
            return Ok(ggf::parse_move(word)
                .ok()
                .map(|(played, note)| Command::Move(played, note)));
        }
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::sample::{mangled, seeded};

    const LINES: [&str; 7] = [
        "set depth 12",
        "set contempt -100",
        "hint 4",
        "ping 7",
        "move F5/1,5/5.0E-4",
        "set level skill-3",
        "set game (;GM[Othello]TI[5:00]TY[8]B[F5//1];)",
    ];

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn mangled_lines_give_commands_within_their_limits(line in mangled(LINES)) {
            match parse(Ok(line)) {
                Ok(Some(Command::SetDepth(depth))) => assert!((1..=64).contains(&depth)),
                Ok(Some(Command::Hint(lines))) => assert!((1..=64).contains(&lines)),
                Err(error) => assert!(!format!("{error:#}").contains('\n')),
                _ => {}
            }
        }
    }
}
