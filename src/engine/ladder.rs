//! One registration for many levels, among which the depth chooses.

use std::fmt;

use super::skill::Skill;
use super::{Level, Limits};
use crate::human::PERCENTILES;

/// A ladder's hints are searched at least this deep, however low its rung.
const LEAST_HINT_DEPTH: u32 = 12;

/// A series of levels. A GUI's depth, or else [`Limits::depth`], chooses the rung that plays, and
/// without either it is the first. Beyond the last rung, Master plays at that depth. Hints and
/// reviews are Master's, at that depth but at least 12.
///
/// ```
/// use montano::{Engine, Ladder, Level, Limits};
///
/// let builder = Engine::builder().level(Level::Ladder(Ladder::Classic));
/// assert_eq!(builder.limits(Limits::depth(2)).build()?.playing_level(), Level::Hard);
/// # Ok::<(), montano::EngineError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ladder {
    /// Easy, Hard and Expert.
    Classic,
    /// `skill-1` to `skill-20`.
    Skill,
    /// `human-10` to `human-99`.
    Human,
}

impl Ladder {
    /// Every ladder.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Classic, Self::Skill, Self::Human].into_iter()
    }

    /// Its levels, from that of depth 1 on.
    pub fn rungs(self) -> Vec<Level> {
        match self {
            Self::Classic => vec![Level::Easy, Level::Hard, Level::Expert],
            Self::Skill => (1..=Skill::COUNT).map(Level::Skill).collect(),
            Self::Human => PERCENTILES.map(Level::Human).into(),
        }
    }
}

impl fmt::Display for Ladder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Classic => "classic",
            Self::Skill => "skill",
            Self::Human => "human",
        })
    }
}

impl Limits {
    fn rung(self) -> u32 {
        self.midgame_depth.or(self.depth).unwrap_or(1)
    }
}

impl Level {
    /// The level that plays within these limits, and the limits that are left for it.
    pub(crate) fn for_play(self, given: Limits) -> (Self, Limits) {
        let Self::Ladder(ladder) = self else { return (self, given) };
        match ladder.rungs().get(given.rung().saturating_sub(1) as usize) {
            Some(&rung) => (rung, Limits { depth: None, midgame_depth: None, ..given }),
            None if given.midgame_depth.is_some() => {
                (Self::Master, Limits { depth: None, ..given })
            }
            None => (Self::Master, given),
        }
    }

    /// The limits for hints, reviews and learning.
    pub(crate) fn limits_for_analysis(self, given: Limits) -> Limits {
        let Self::Ladder(_) = self else { return given };
        Limits { depth: None, midgame_depth: Some(given.rung().max(LEAST_HINT_DEPTH)), ..given }
    }
}
