//! Running totals of a match, in memory that does not grow with its games.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::GameResult;
use super::statistics::Pairs;

/// From one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// By either side.
    pub forfeits: u64,
    pub pairs: Pairs,
    /// Summed over the games that were played out.
    pub disc_lead: i64,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub fn percent(&self) -> f64 {
        100.0 * self.points() / self.games().max(1) as f64
    }

    pub fn mean_disc_lead(&self) -> f64 {
        self.disc_lead as f64 / (self.games() - self.forfeits).max(1) as f64
    }

    fn plus(self, other: &Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
            forfeits: self.forfeits + other.forfeits,
            pairs: std::array::from_fn(|kind| self.pairs[kind] + other.pairs[kind]),
            disc_lead: self.disc_lead + other.disc_lead,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub name: String,
    pub time: Duration,
    pub forfeits: u64,
}

#[derive(Debug, Default)]
pub struct Standings {
    /// By place in the match's list of players.
    pub entrants: BTreeMap<usize, Entrant>,
    /// By player and opponent.
    pub(super) tallies: BTreeMap<[usize; 2], Tally>,
    /// By pair, the half-points that White made in the game of it that came first.
    half_pairs: HashMap<u64, usize>,
}

impl Standings {
    pub fn between(names: impl Iterator<Item = String>) -> Self {
        Self {
            entrants: names
                .map(|name| Entrant { name, ..Entrant::default() })
                .enumerate()
                .collect(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, game: &GameResult) {
        let half_points = |margin: i32| (1 + margin.signum()) as usize;
        let earlier = self.half_pairs.remove(&(game.number / 2));
        if earlier.is_none() {
            self.half_pairs.insert(game.number / 2, half_points(-game.margin));
        }
        // The earlier game's White is this game's Black.
        let pair = earlier.map(|earlier| earlier + half_points(game.margin));
        for (side, margin, pair) in
            [(0, game.margin, pair), (1, -game.margin, pair.map(|points| 4 - points))]
        {
            let entrant = self.entrants.entry(game.players[side]).or_insert_with(|| Entrant {
                name: game.names[side].clone(),
                ..Entrant::default()
            });
            entrant.time = entrant.time.saturating_add(game.times[side]);
            entrant.forfeits += u64::from(game.forfeit.is_some() && margin < 0);

            let tally =
                self.tallies.entry([game.players[side], game.players[1 - side]]).or_default();
            *[&mut tally.losses, &mut tally.draws, &mut tally.wins][half_points(margin)] += 1;
            if game.forfeit.is_some() {
                tally.forfeits += 1
            } else {
                tally.disc_lead += i64::from(margin)
            }
            if let Some(points) = pair {
                tally.pairs[points] += 1;
            }
        }
    }

    /// Against all opponents together.
    pub fn tally_of(&self, player: usize) -> Tally {
        self.tallies
            .range([player, 0]..=[player, usize::MAX])
            .map(|(_, tally)| tally)
            .fold(Tally::default(), Tally::plus)
    }

    /// Between all players.
    pub fn games(&self) -> u64 {
        self.tallies.values().map(Tally::games).sum::<u64>() / 2
    }
}
