//! Finding a player in a game, by a name as people type it.

use std::fmt;
use std::str::FromStr;

use deunicode::deunicode;

use crate::board::Color;
use crate::formats::{Record, plain_text};

/// Whole words of a name in any order, case or accents; or a colour.
#[derive(Clone, Debug)]
pub struct PlayerName {
    typed: String,
    words: Vec<String>,
}

fn plain_words(name: &str) -> Vec<String> {
    let plain = deunicode(name).to_lowercase();
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

impl PlayerName {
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

    /// The error for an input in which nobody has the name.
    pub fn not_found(&self) -> anyhow::Error {
        anyhow::anyhow!(
            "no game has the player {self}; give whole words of the name, or black or white"
        )
    }
}

impl FromStr for PlayerName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = Self { typed: plain_text(text), words: plain_words(text) };
        if name.words.is_empty() { Err("a name needs a letter or a digit") } else { Ok(name) }
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.typed)
    }
}
