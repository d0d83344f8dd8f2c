//! Finding a player in a game, by a name as people type it.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use deunicode::deunicode_char;

use crate::board::Color;
use crate::formats::{Record, plain_text};

/// WTHOR keeps this many letters of a name, and the cut stays when its games are converted.
const WTHOR_LETTERS: usize = 19;
/// What is left of a cut word counts by itself if it has this many letters.
const TELLING_STUMP: usize = 4;
const CHINESE_CHARACTERS: RangeInclusive<char> = '\u{3400}'..='\u{9fff}';

/// A player to look for in games: whole words of a name in any order, case or accents, or else
/// `black` or `white`. It parses from that text, and also fits a name that WTHOR has cut short.
///
/// Such words may fit several people. A [`Roster`](crate::Roster) makes sure that they do not.
#[derive(Clone, Debug)]
pub struct PlayerName {
    /// Any one of these names will do. Without names, anybody does.
    pub(super) names: Vec<TypedName>,
    /// The player has one of these colours. Without colours, either does.
    colors: Vec<Color>,
    /// The names of the games that a roster has found to be meant.
    pub(super) spellings: Option<BTreeSet<String>>,
}

#[derive(Clone, Debug)]
pub(super) struct TypedName {
    pub text: String,
    pub words: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// The name has other words too.
    Part,
    /// The name lacks words that a cut may have taken.
    Cut,
    Whole,
}

/// The error for a [`PlayerName`] that could match nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a name needs a letter or a digit")]
#[non_exhaustive]
pub struct EmptyName;

pub(super) fn plain_words(name: &str) -> Vec<String> {
    let mut plain = String::new();
    for letter in name.chars() {
        // Different Chinese characters share one spelling in Latin letters.
        match deunicode_char(letter).filter(|_| !CHINESE_CHARACTERS.contains(&letter)) {
            Some(latin) => plain += &latin.to_lowercase(),
            None => plain.push(letter),
        }
    }
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

impl TypedName {
    /// How it fits a `name` from a game, if it does.
    pub fn fit(&self, name: &str) -> Option<Fit> {
        let (mut untyped, mut unknown) = (plain_words(name), Vec::new());
        let (last, letters) = (untyped.last()?.clone(), name.chars().count());
        for word in &self.words {
            match untyped.iter().position(|own| own == word) {
                Some(place) => _ = untyped.remove(place),
                None => unknown.push(word),
            }
        }
        if letters == WTHOR_LETTERS
            && (unknown.len() < self.words.len() || last.len() >= TELLING_STUMP)
            && untyped.last() == Some(&last)
            && let Some(place) = unknown.iter().position(|word| word.starts_with(&last))
        {
            unknown.remove(place);
            untyped.pop();
        }
        // A cut may take whole words too, and one that falls after a blank leaves a letter less.
        let may_be_cut = (WTHOR_LETTERS - 1..=WTHOR_LETTERS).contains(&letters);
        match (untyped.is_empty(), unknown.is_empty()) {
            (true, true) => Some(Fit::Whole),
            (true, false) if may_be_cut => Some(Fit::Cut),
            (false, true) => Some(Fit::Part),
            _ => None,
        }
    }
}

impl PlayerName {
    /// Both at once. A name and a colour narrow each other, and of two names either will do.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.names.extend(other.names);
        self.colors.extend(other.colors);
        Self { spellings: None, ..self }
    }

    /// Whether it is more than a colour.
    #[cfg(feature = "cli")]
    pub(crate) fn is_named(&self) -> bool {
        !self.names.is_empty()
    }

    /// Whether the player had this side in a game.
    pub fn plays(&self, record: &Record, color: Color) -> bool {
        let has_name = |name: String| match &self.spellings {
            Some(spellings) => spellings.contains(&name),
            None => self.names.iter().any(|typed| typed.fit(&name).is_some()),
        };
        (self.colors.is_empty() || self.colors.contains(&color))
            && (self.names.is_empty() || has_name(record.name(color)))
    }

    /// The sides that the player had in a game.
    pub fn sides(&self, record: &Record) -> Vec<Color> {
        Color::BOTH.into_iter().filter(|&color| self.plays(record, color)).collect()
    }
}

impl FromStr for PlayerName {
    type Err = EmptyName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = TypedName { text: plain_text(text), words: plain_words(text) };
        let is_named = |color: &Color| text.trim().eq_ignore_ascii_case(&color.to_string());
        match Color::BOTH.into_iter().find(is_named) {
            Some(color) => Ok(Self { names: Vec::new(), colors: vec![color], spellings: None }),
            None if name.words.is_empty() => Err(EmptyName),
            None => Ok(Self { names: vec![name], colors: Vec::new(), spellings: None }),
        }
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.names.iter().map(|name| &*name.text)).join(" or ");
        let colors = Vec::from_iter(self.colors.iter().map(Color::to_string)).join(" or ");
        let joint = if names.is_empty() || colors.is_empty() { "" } else { " as " };
        write!(f, "{names}{joint}{}", colors.to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::Fit::*;
    use super::*;

    #[test]
    fn only_a_name_as_long_as_wthors_may_have_been_cut() {
        for (typed, name, fit) in [
            ("Alessandro Di Mattei", "Di Mattei Alessandr", Some(Whole)),
            ("Alessandro Mattei", "Di Mattei Alessandr", Some(Part)),
            ("Alessandro", "Di Mattei Alessandr", Some(Part)),
            ("Mark", "Rosengarten Ann Mar", None),
            ("Andrea Di Mattei", "Di Mattei Alessandr", None),
            ("Ann Marie Rosengarten", "Rosengarten Ann Mar", Some(Whole)),
            ("Ann Marie Rosengartens", "Rosengartens Marie", Some(Cut)),
            ("王伟", "王伟", Some(Whole)),
            ("王伟", "王薇", None),
            ("Anna Lee", "Lee Ann", None),
            ("Ann Marie Lee", "Lee Ann", None),
            ("Wang Wang", "Wang Li", None),
            ("Ann", "", None),
        ] {
            let player: PlayerName = typed.parse().unwrap();
            assert_eq!(player.names[0].fit(name), fit, "{typed}: {name}");
        }
    }
}
