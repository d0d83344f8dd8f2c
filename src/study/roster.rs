//! Telling which of the players of some games a typed name means.

use std::collections::{BTreeMap, BTreeSet};

use super::PlayerName;
use super::player_name::{Fit, TypedName, plain_words};
use crate::board::Color;
use crate::formats::Record;

/// An error suggests this many names, and lists this many people at most.
const NEAREST: usize = 3;
const MOST_LISTED: usize = 30;

/// The names of the players of some games.
///
/// ```
/// use montano::{Color, Record, Roster};
///
/// let (mut record, mut roster) = (Record::default(), Roster::default());
/// record.set_name(Color::Black, "Ann Lee");
/// record.set_name(Color::White, "Bo Lee");
/// roster.add(&record);
/// assert_eq!(roster.identify(&"bo".parse()?)?.sides(&record), [Color::White]);
/// assert!(roster.identify(&"lee".parse()?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Roster {
    names: BTreeSet<String>,
    /// The names that have played against one with the same words, which is another person's.
    namesakes: BTreeSet<String>,
}

/// The error for a name that does not fit exactly one person.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UnclearName {
    /// The name fits nobody.
    #[error("no game has the player {typed}; {}", suggestion(nearest))]
    #[non_exhaustive]
    Unknown {
        /// The name as it was typed.
        typed: String,
        /// The names that are most like it, the nearest first.
        nearest: Vec<String>,
    },
    /// The name fits several people.
    #[error("{typed} fits {} people; give more of the name: {}", people.len(), listed(people))]
    #[non_exhaustive]
    Ambiguous {
        /// The name as it was typed.
        typed: String,
        /// The names that it fits.
        people: Vec<String>,
    },
}

fn suggestion(nearest: &[String]) -> String {
    match nearest {
        [] => "the games have no names, so give black or white".to_owned(),
        _ => format!("the nearest names are: {}", listed(nearest)),
    }
}

/// A name may have a comma of its own.
fn listed(names: &[String]) -> String {
    let more = if names.len() > MOST_LISTED { "; ..." } else { "" };
    names[..names.len().min(MOST_LISTED)].join("; ") + more
}

impl Roster {
    /// Adds both players of a game.
    pub fn add(&mut self, record: &Record) {
        let names = Color::BOTH.map(|color| record.name(color));
        let [black, white] = names.each_ref().map(|name| plain_words(name));
        if black != white && BTreeSet::from_iter(&black) == BTreeSet::from_iter(&white) {
            self.namesakes.extend(names.clone());
        }
        self.names.extend(names.into_iter().filter(|name| !name.is_empty()));
    }

    /// The player, with each name held to one person: the one whose whole name it is, or else the
    /// only one that it fits. Names with the same words belong to one person, unless they have met.
    pub fn identify(&self, player: &PlayerName) -> Result<PlayerName, UnclearName> {
        let (found, unknown) = self.identify_some(player)?;
        unknown.into_iter().next().map_or(Ok(found), Err)
    }

    /// Like [`identify`](Self::identify), but returns the errors for unknown names beside the
    /// player, as long as any name is known.
    pub(crate) fn identify_some(
        &self,
        player: &PlayerName,
    ) -> Result<(PlayerName, Vec<UnclearName>), UnclearName> {
        let (mut spellings, mut unknown) = (BTreeSet::new(), Vec::new());
        for typed in &player.names {
            match self.spellings(typed) {
                Ok(found) => spellings.extend(found),
                Err(error @ UnclearName::Unknown { .. }) => unknown.push(error),
                Err(error) => return Err(error),
            }
        }
        if spellings.is_empty() && !unknown.is_empty() {
            return Err(unknown.remove(0));
        }
        let mut found = player.clone();
        found.spellings = Some(spellings);
        Ok((found, unknown))
    }

    fn spellings(&self, name: &TypedName) -> Result<Vec<String>, UnclearName> {
        let typed = name.text.clone();
        let Some(best) = self.names.iter().filter_map(|own| name.fit(own)).max() else {
            return Err(UnclearName::Unknown { typed, nearest: self.nearest(name) });
        };
        let mut fitting =
            Vec::from_iter(self.names.iter().filter(|own| name.fit(own) == Some(best)).cloned());
        let keeps_order = fitting.iter().any(|own| self.namesakes.contains(own));
        if keeps_order && fitting.iter().any(|own| plain_words(own) == name.words) {
            fitting.retain(|own| plain_words(own) == name.words);
        }
        let by_words = |own: &String| {
            let mut words = plain_words(own);
            if !keeps_order {
                words.sort();
            }
            (words, own.clone())
        };
        let people = BTreeMap::from_iter(fitting.iter().map(by_words));
        if best == Fit::Part && people.len() > 1 {
            return Err(UnclearName::Ambiguous { typed, people: people.into_values().collect() });
        }
        Ok(fitting)
    }

    fn nearest(&self, name: &TypedName) -> Vec<String> {
        let likeness = |own: &str| -> f64 {
            let words = plain_words(own);
            let best = |typed: &String| {
                words.iter().map(|word| strsim::jaro_winkler(typed, word)).fold(0.0, f64::max)
            };
            name.words.iter().map(best).sum()
        };
        let mut names = Vec::from_iter(self.names.iter().map(|own| (likeness(own), own)));
        names.sort_by(|first, second| second.0.total_cmp(&first.0));
        names.into_iter().take(NEAREST).map(|(_, own)| own.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_name_is_not_summed_with_a_shorter_one_or_with_its_opponents() {
        for names in [["Alexander Petersen Jr", "Alexander Petersen"], ["Li Yang", "Yang Li"]] {
            let (mut record, mut roster) = (Record::default(), Roster::default());
            Color::BOTH.into_iter().zip(names).for_each(|(side, name)| record.set_name(side, name));
            roster.add(&record);
            let found = roster.identify(&names[0].parse().unwrap()).unwrap();
            assert_eq!(found.sides(&record), [Color::Black]);
        }
    }
}
