//! One player's losses over many games.

use std::collections::{BTreeMap, BTreeSet};

use super::{GameReview, PlayerName};
use crate::book::names::opening_name;

/// The discs that were lost in a count of moves or of games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DiscsLost {
    /// The count of moves or of games.
    pub count: usize,
    /// The discs that they lost together.
    pub discs: f64,
}

impl DiscsLost {
    fn add(&mut self, discs: f64) {
        *self = Self { count: self.count + 1, discs: self.discs + discs };
    }

    /// The discs lost in each, or zero if there is none.
    pub fn mean(self) -> f64 {
        self.discs / self.count.max(1) as f64
    }
}

/// Where one player loses discs, summed over reviewed games.
#[derive(Clone, Debug)]
pub struct PlayerRecord {
    /// The player that it looks for.
    pub player: PlayerName,
    /// The names as the games spell them. A short name may fit several people.
    pub names: BTreeSet<String>,
    /// The count of the player's games.
    pub games: usize,
    /// The losses for each move in moves 1 to 20, 21 to 40, and 41 to 60.
    pub phases: [DiscsLost; 3],
    openings: BTreeMap<Option<&'static str>, DiscsLost>,
}

impl PlayerRecord {
    /// A record without games.
    pub fn new(player: PlayerName) -> Self {
        let (names, phases, openings) = Default::default();
        Self { player, names, games: 0, phases, openings }
    }

    /// Adds a game, and returns the discs that the player lost in it. A game between other
    /// players is left out, and gives `None`.
    pub fn add(&mut self, review: &GameReview) -> Option<f64> {
        let (game, sides) = (review.record.game(), self.player.sides(&review.record));
        if sides.is_empty() {
            return None;
        }
        let mut lost = [0.0; 3];
        for reviewed in review.chosen().filter(|reviewed| sides.contains(&reviewed.mover)) {
            let empties = game.positions()[reviewed.index].empties().len() as usize;
            let phase = 60_usize.saturating_sub(empties) / 20;
            self.phases[phase].add(reviewed.loss().discs());
            lost[phase] += reviewed.loss().discs();
        }
        self.games += 1;
        let names = sides.iter().map(|&side| review.record.name(side));
        self.names.extend(names.filter(|name| !name.is_empty()));
        let was_dealt = review.moves.get(1).is_some_and(|second| second.is_given);
        self.openings.entry(opening_name(game).filter(|_| !was_dealt)).or_default().add(lost[0]);
        Some(lost.iter().sum())
    }

    /// The losses for each game in moves 1 to 20, by opening, the costliest first. An opening that
    /// has no name or was given is `None`.
    pub fn openings(&self) -> Vec<(Option<&'static str>, DiscsLost)> {
        let mut openings = Vec::from_iter(self.openings.clone());
        openings.sort_by(|first, second| second.1.discs.total_cmp(&first.1.discs));
        openings
    }
}
