//! The opponents that the engine can be.

use std::fmt;
use std::str::FromStr;

use super::Ladder;
use super::skill::Skill;
use crate::human::PERCENTILES;

/// The minutes per game of Reve's timed levels.
const REVE_MINUTES: [u8; 6] = [1, 3, 5, 10, 30, 60];

/// An opponent that the engine can be. It displays as its name, and parses from it.
///
/// ```
/// use montano::Level;
///
/// assert_eq!("Expert".parse(), Ok(Level::Expert));
/// assert_eq!("skill-8".parse().ok(), Level::skill(8));
/// assert_eq!(Level::skill(21), None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Flips the most discs that it can.
    Easy,
    /// Counts discs four moves ahead.
    Hard,
    /// Weighs squares and mobility, up to seven moves ahead.
    Expert,
    /// The judgement of the program Reve, one move ahead.
    ReveInstant,
    /// `reve-1` to `reve-60`: Reve, with that many minutes for the game.
    #[non_exhaustive]
    ReveMinutes(u8),
    /// Reve, within the limits that are set.
    Reve,
    /// `skill-1` to `skill-20`, a ladder from beginner to champion. See [`Level::skill`].
    #[non_exhaustive]
    Skill(u8),
    /// `human-10` to `human-99`: plays like that percentile of tournament players. See
    /// [`Level::human`].
    #[non_exhaustive]
    Human(u8),
    /// Full strength, within the limits that are set.
    #[default]
    Master,
    /// `classic`, `skill` or `human`: the level of that ladder which the depth chooses.
    Ladder(Ladder),
}

impl Level {
    /// The skill level with this number, from 1 to 20.
    pub fn skill(number: u8) -> Option<Self> {
        (1..=Skill::COUNT).contains(&number).then_some(Self::Skill(number))
    }

    /// The level that imitates this percentile of tournament players: 10, 30, 50, 70, 90 or 99.
    pub fn human(percentile: u8) -> Option<Self> {
        PERCENTILES.contains(&percentile).then_some(Self::Human(percentile))
    }

    /// Every level, without the ladders.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Easy, Self::Hard, Self::Expert, Self::ReveInstant]
            .into_iter()
            .chain(REVE_MINUTES.map(Self::ReveMinutes))
            .chain([Self::Reve])
            .chain((1..=Skill::COUNT).map(Self::Skill))
            .chain(PERCENTILES.map(Self::Human))
            .chain([Self::Master])
    }

    /// How it plays, in a few words.
    pub fn description(self) -> String {
        match self {
            Self::Easy => "Flips the most discs it can".to_owned(),
            Self::Hard => "Counts discs 4 plies ahead".to_owned(),
            Self::Expert => "Square values and mobility, up to 7 plies ahead".to_owned(),
            Self::ReveInstant => "Reve's Iago-style judgement, 1 ply ahead".to_owned(),
            Self::ReveMinutes(minutes) => format!("Reve, with {minutes} min for the game"),
            Self::Reve => "Reve, at the depth or time that you set".to_owned(),
            Self::Skill(number) => Skill::numbered(number).description(),
            Self::Human(percentile) => {
                format!(
                    "Plays like a person who is stronger than {percentile}% of tournament players"
                )
            }
            Self::Master => "Full strength, at the depth or time that you set".to_owned(),
            Self::Ladder(ladder) => format!("The {ladder} level that the depth chooses"),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Easy => "easy".to_owned(),
            Self::Hard => "hard".to_owned(),
            Self::Expert => "expert".to_owned(),
            Self::ReveInstant => "reve-instant".to_owned(),
            Self::ReveMinutes(minutes) => format!("reve-{minutes}"),
            Self::Reve => "reve".to_owned(),
            Self::Skill(number) => format!("skill-{number}"),
            Self::Human(percentile) => format!("human-{percentile}"),
            Self::Master => "master".to_owned(),
            Self::Ladder(ladder) => ladder.to_string(),
        })
    }
}

/// The error for a name that no level has. It lists those that there are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown level {0:?}: choose easy, hard, expert, reve-instant, reve-1, reve-3, reve-5, \
     reve-10, reve-30, reve-60, reve, skill-1 to skill-20, human-10, human-30, human-50, \
     human-70, human-90, human-99, master, or one of the ladders classic, skill and human"
)]
pub struct UnknownLevel(String);

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, UnknownLevel> {
        let named = |level: &Self| level.to_string().eq_ignore_ascii_case(name.trim());
        Self::all()
            .chain(Ladder::all().map(Self::Ladder))
            .find(named)
            .ok_or_else(|| UnknownLevel(name.chars().take(24).collect()))
    }
}
