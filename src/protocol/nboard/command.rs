//! NBoard's commands, parsed.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use crate::board::Move;
use crate::engine::Level;
use crate::eval::Score;
use crate::formats::{MoveNote, Record, decode, excerpt, ggf};

#[derive(Debug)]
pub enum Command {
    /// `nboard VERSION`. Version 1 differs only in sending bare moves.
    Greet,
    SetGame(Box<Record>),
    SetDepth(u32),
    SetContempt(Score),
    SetLevel(Level),
    Move(Move, MoveNote),
    Go,
    Hint(usize),
    Ping(i64),
    Learn,
    Analyze,
    /// Sent before each game by novello's match client.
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

fn number<T: FromStr>(command: &str, text: &str) -> Result<T> {
    text.parse()
        .ok()
        .with_context(|| format!("{command} needs a whole number, not {}", excerpt(text)))
}

/// Capped at 64, as neither a game nor a list of moves is longer.
fn count(command: &str, text: &str) -> Result<u32> {
    let count: i64 = number(command, text)?;
    ensure!(count >= 1, "{command} needs a number of at least 1, not {count}");
    Ok(count.min(64) as u32)
}

/// `None` for a line that is to be ignored, as the protocol asks for unknown commands.
pub fn parse(bytes: Vec<u8>) -> Result<Option<Command>> {
    let is_utf8 = str::from_utf8(&bytes).is_ok();
    let line = decode(bytes);
    let (word, rest) = split_word(&line);
    let (setting, value) = split_word(rest);
    // Players' names come in the GUI's own encoding.
    ensure!(is_utf8 || (word, setting) == ("set", "game"), "the line is not valid UTF-8");
    Ok(Some(match (word, setting) {
        ("nboard", _) => Command::Greet,
        ("set", "game") => Command::SetGame(Box::new(ggf::parse(value).context("set game")?)),
        ("set", "depth") => Command::SetDepth(count("set depth", value)?),
        ("set", "contempt") => Command::SetContempt(Score::from_discs(
            number::<i32>("set contempt", value)?.clamp(-64, 64),
        )),
        ("set", "level") => Command::SetLevel(value.parse()?),
        ("move", _) => ggf::parse_move(rest).map(|(played, note)| Command::Move(played, note))?,
        ("go", _) => Command::Go,
        ("hint", _) => Command::Hint(count("hint", rest)? as usize),
        ("ping", "") => Command::Ping(0),
        ("ping", _) => Command::Ping(number("ping", rest)?),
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
    use super::*;
    use crate::board::sample;

    #[test]
    fn mangled_lines_give_commands_within_their_limits() {
        let seeds = [
            "set depth 12",
            "set contempt -100",
            "hint 4",
            "ping 7",
            "move F5/1,5/5.0E-4",
            "set level skill-3",
            "set game (;GM[Othello]TI[5:00]TY[8]B[F5//1];)",
        ];
        for line in sample::mangled(seeds.map(Vec::from).to_vec()) {
            match parse(line) {
                Ok(Some(Command::SetDepth(depth))) => assert!((1..=64).contains(&depth)),
                Ok(Some(Command::Hint(lines))) => assert!((1..=64).contains(&lines)),
                Err(error) => assert!(!format!("{error:#}").contains('\n')),
                _ => {}
            }
        }
    }
}
