//! GTP's commands, parsed.

use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::clock::SideClock;
use super::describe;
use crate::board::{Color, Move, Position};
use crate::engine::Level;
use crate::formats::{LineTooLong, excerpt};
use crate::protocol::Input;

const NAMES: &str = "protocol_version name version known_command list_commands quit list_games \
    set_game boardsize clear_board komi play genmove reg_genmove undo showboard final_score \
    time_settings time_left gogui-rules_game_id gogui-rules_board gogui-rules_board_size \
    gogui-rules_legal_moves gogui-rules_side_to_move gogui-rules_final_result montano-level";

pub enum Command {
    /// The answer is known as soon as the command is parsed.
    Settled(String),
    /// The answer follows from the position alone.
    Describe(fn(Position) -> Result<String>),
    Name,
    Quit,
    NewGame,
    Play(Color, Move),
    Genmove {
        color: Color,
        plays: bool,
    },
    Undo,
    TimeSettings(SideClock),
    /// A side has this time left for so many moves.
    TimeLeft(Color, Duration, u32),
    /// Without a name, it asks for the level.
    Level(Option<Level>),
}

fn is_known(word: &str) -> bool {
    NAMES.split(' ').any(|name| name == word)
}

fn is_id(word: &str) -> bool {
    word.len() <= 20 && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a line that starts with this word is GTP's.
pub fn is_command(word: &str) -> bool {
    is_id(word) || is_known(word)
}

/// The id, which may be empty, and the command. `None` for a blank line or a comment.
pub fn parse(line: &Input) -> Option<(String, Result<Command>)> {
    let (Ok(bytes) | Err(LineTooLong(bytes))) = line;
    let bytes = bytes.split(|&byte| byte == b'#').next().unwrap_or_default();
    let text = String::from_utf8_lossy(bytes).replace(|c: char| c.is_control() && c != '\t', "");
    let mut words = text.split_whitespace().peekable();
    let id = words.next_if(|word| is_id(word)).unwrap_or_default().to_owned();
    let command = match (line, words.next()) {
        (Err(too_long), _) => Err(too_long.clone().into()),
        _ if str::from_utf8(bytes).is_err() => Err(anyhow::anyhow!("the line is not valid UTF-8")),
        (_, None) if id.is_empty() => return None,
        (_, name) => Arguments(words).command(name.unwrap_or_default()),
    };
    Some((id, command))
}

struct Arguments<'a>(Peekable<SplitWhitespace<'a>>);

impl Arguments<'_> {
    fn command(mut self, name: &str) -> Result<Command> {
        let settled = |text: &str| Command::Settled(text.to_owned());
        let command = match name {
            "protocol_version" => settled("2"),
            "name" => Command::Name,
            "version" => settled(env!("CARGO_PKG_VERSION")),
            "known_command" => settled(&is_known(&self.next::<String>("a command")?).to_string()),
            "list_commands" => settled(&NAMES.replace(' ', "\n")),
            "quit" => Command::Quit,
            "list_games" | "gogui-rules_game_id" => settled("Othello"),
            "set_game" => {
                let game = self.next::<String>("a game")?.to_lowercase();
                ensure!(game == "othello" || game == "reversi", "unsupported game");
                Command::NewGame
            }
            "boardsize" => {
                ensure!(self.next::<i64>("a size")? == 8, "unacceptable size");
                Command::NewGame
            }
            "clear_board" => Command::NewGame,
            "komi" => self.next::<f64>("a number").map(|_| settled(""))?,
            "play" => Command::Play(self.color()?, self.next("a square from a1 to h8, or pass")?),
            "genmove" | "reg_genmove" => {
                Command::Genmove { color: self.color()?, plays: name == "genmove" }
            }
            "undo" => Command::Undo,
            "showboard" => Command::Describe(|position| Ok(describe::diagram(position))),
            "final_score" => Command::Describe(describe::final_score),
            "time_settings" => Command::TimeSettings(SideClock::new(
                self.seconds()?,
                self.seconds()?,
                self.stones()?,
            )),
            "time_left" => Command::TimeLeft(self.color()?, self.seconds()?, self.stones()?),
            "gogui-rules_board" => {
                Command::Describe(|position| Ok(describe::gogui_board(position)))
            }
            "gogui-rules_board_size" => settled("8"),
            "gogui-rules_legal_moves" => {
                Command::Describe(|position| Ok(describe::legal_moves(position)))
            }
            "gogui-rules_side_to_move" => {
                Command::Describe(|position| Ok(position.turn.to_string().to_lowercase()))
            }
            "gogui-rules_final_result" => Command::Describe(|position| {
                describe::final_score(position).or(Ok("The game is not over.".to_owned()))
            }),
            "montano-level" => Command::Level(self.0.next().map(str::parse).transpose()?),
            _ => bail!("unknown command"),
        };
        self.0.next().map_or(Ok(command), |extra| {
            bail!("syntax error: {} is one argument too many", excerpt(extra))
        })
    }

    fn next<T: FromStr>(&mut self, wanted: &str) -> Result<T> {
        let word = self.0.next().with_context(|| format!("syntax error: expected {wanted}"))?;
        word.parse()
            .ok()
            .with_context(|| format!("syntax error: expected {wanted}, not {}", excerpt(word)))
    }

    fn stones(&mut self) -> Result<u32> {
        self.next("a count of stones")
    }

    fn color(&mut self) -> Result<Color> {
        match self.next::<String>("a colour")?.to_lowercase().as_str() {
            "b" | "black" => Ok(Color::Black),
            "w" | "white" => Ok(Color::White),
            other => bail!("syntax error: expected black or white, not {}", excerpt(other)),
        }
    }

    /// The time is capped at a year, which no search will tell from more.
    fn seconds(&mut self) -> Result<Duration> {
        let seconds: f64 = self.next("seconds")?;
        ensure!(seconds >= 0.0, "syntax error: {seconds} is not a time");
        Ok(Duration::from_secs_f64(seconds.min(3.2e7)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn every_listed_command_is_known() {
        for name in NAMES.split(' ') {
            let (_, command) = parse(&Ok(name.into())).unwrap();
            assert!(
                command.err().is_none_or(|error| error.to_string().starts_with("syntax error")),
                "{name}"
            );
        }
    }

    const LINES: [&str; 6] = [
        "7 play black F5 # note",
        "time_settings 60 1 0",
        "time_left w 15 1",
        "boardsize 8",
        "montano-level hard",
        "komi 0.5",
    ];

    proptest::proptest! {
        #![proptest_config(sample::seeded())]

        #[test]
        fn mangled_lines_give_a_numeric_id_and_errors_of_one_line(line in sample::mangled(LINES)) {
            if let Some((id, command)) = parse(&Ok(line)) {
                assert!(id.chars().all(|digit| digit.is_ascii_digit()));
                assert!(command.err().is_none_or(|error| !error.to_string().contains('\n')));
            }
        }
    }
}
