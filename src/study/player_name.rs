//! Finding a player in a game, by a name as people type it.

use std::fmt;
use std::str::FromStr;

use deunicode::deunicode;

use crate::board::Color;
use crate::formats::{Record, plain_text};

/// A player to look for in games: whole words of a name in any order, case or accents, or else
/// `black` or `white`. It parses from that text.
#[derive(Clone, Debug)]
pub struct PlayerName {
    typed: String,
    words: Vec<String>,
}

/// The error for a [`PlayerName`] that could match nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a name needs a letter or a digit")]
#[non_exhaustive]
pub struct EmptyName;

fn plain_words(name: &str) -> Vec<String> {
    let plain = deunicode(name).to_lowercase();
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

impl PlayerName {
    /// Whether the player had this side in a game.
    pub fn plays(&self, record: &Record, color: Color) -> bool {
        if let Some(named) =
            Color::BOTH.into_iter().find(|side| self.typed.eq_ignore_ascii_case(&side.to_string()))
        {
            return named == color;
        }
        let words = plain_words(&record.name(color));
        self.words.iter().all(|word| words.contains(word))
    }

    /// The sides that the player had in a game.
    pub fn sides(&self, record: &Record) -> Vec<Color> {
        Color::BOTH.into_iter().filter(|&color| self.plays(record, color)).collect()
    }
}

impl FromStr for PlayerName {
    type Err = EmptyName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = Self { typed: plain_text(text), words: plain_words(text) };
        if name.words.is_empty() { Err(EmptyName) } else { Ok(name) }
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.typed)
    }
}
