//! The opponents that the engine can be.

use std::fmt;
use std::str::FromStr;

use super::skill::Skill;

/// The minutes per game of Reve's timed levels.
const REVE_MINUTES: [u8; 6] = [1, 3, 5, 10, 30, 60];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    Easy,
    Hard,
    Expert,
    ReveInstant,
    ReveMinutes(u8),
    Reve,
    Skill(Skill),
    #[default]
    Master,
}

impl Level {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Easy, Self::Hard, Self::Expert, Self::ReveInstant]
            .into_iter()
            .chain(REVE_MINUTES.map(Self::ReveMinutes))
            .chain([Self::Reve])
            .chain(Skill::all().map(Self::Skill))
            .chain([Self::Master])
    }

    /// The level that gives this one's hints and analysis. A skill level weakens only its play.
    pub(super) fn analyst(self) -> Self {
        if matches!(self, Self::Skill(_)) { Self::Master } else { self }
    }

    pub fn description(self) -> String {
        match self {
            Self::Easy => "Flips the most discs it can".to_owned(),
            Self::Hard => "Counts discs 4 plies ahead".to_owned(),
            Self::Expert => "Square values and mobility, up to 7 plies ahead".to_owned(),
            Self::ReveInstant => "Reve's Iago-style judgement, 1 ply ahead".to_owned(),
            Self::ReveMinutes(minutes) => format!("Reve, with {minutes} min for the game"),
            Self::Reve => "Reve, at the depth or time that you set".to_owned(),
            Self::Skill(skill) => skill.description(),
            Self::Master => "Full strength, at the depth or time that you set".to_owned(),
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
            Self::Skill(skill) => format!("skill-{}", skill.number()),
            Self::Master => "master".to_owned(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown level {0:?}: choose easy, hard, expert, reve-instant, reve-1, reve-3, reve-5, \
     reve-10, reve-30, reve-60, reve, skill-1 to skill-20, or master"
)]
pub struct UnknownLevel(String);

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, UnknownLevel> {
        let named = |level: &Self| level.to_string().eq_ignore_ascii_case(name.trim());
        Self::all().find(named).ok_or_else(|| UnknownLevel(name.chars().take(24).collect()))
    }
}
