//! Splitting numbered work among machines, with results that do not depend on the split.

use std::fmt;
use std::str::FromStr;

/// Part `I` of `N`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub fn owns(self, number: u64) -> bool {
        number % self.count == self.index - 1
    }

    /// Those that it owns, without visiting the others.
    pub fn numbers_below(self, end: u64) -> impl Iterator<Item = u64> {
        (self.index - 1..end).step_by(self.count.try_into().unwrap_or(usize::MAX))
    }

    /// Every part of the same split, from the first.
    pub fn siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.count).map(move |index| Self { index, ..self })
    }

    pub fn is_first(self) -> bool {
        self.index == 1
    }

    pub fn is_whole(self) -> bool {
        self.count == 1
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        parsed
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, as in 2/4")
    }
}

/// A seed of its own for each numbered piece of a seeded run.
pub fn seed_of(run_seed: u64, number: u64) -> u64 {
    let mut rng = fastrand::Rng::with_seed(run_seed);
    fastrand::Rng::with_seed(rng.u64(..) ^ number.wrapping_mul(0x9e37_79b9_7f4a_7c15)).u64(..)
}
