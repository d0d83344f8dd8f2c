//! Who plays whom in each numbered game.

use super::history::History;

/// A rating chooses the opponents of this many pairs at a time, from the games before them. So
/// they depend neither on the concurrency nor on interruptions.
const PAIRS_PER_BATCH: u64 = 4;

/// Games 2k and 2k + 1 are a pair: one opening, with the colours swapped. A game's number never
/// depends on how many follow.
#[derive(Clone, Debug)]
pub enum Schedule {
    /// A round is one pair of every pairing, all on the same opening.
    Pairings(Vec<[usize; 2]>),
    /// The first player meets those of the [`OPPONENTS`](super::OPPONENTS), which follow it in the
    /// list, that are near its rating so far.
    Rating {
        /// Whether it ends as soon as the player is placed.
        ends_early: bool,
    },
}

impl Schedule {
    /// Each player meets those up to `reach` places away in the list.
    pub fn round_robin(players: usize, reach: usize) -> Self {
        let opponents =
            |first: usize| (first + 1..players).take(reach).map(move |second| [first, second]);
        Self::Pairings((0..players).flat_map(opponents).collect())
    }

    /// The first player meets each of the others.
    pub fn gauntlet(players: usize) -> Self {
        Self::Pairings((1..players).map(|second| [0, second]).collect())
    }

    /// Those that are known in advance.
    pub fn pairings(&self) -> &[[usize; 2]] {
        if let Self::Pairings(pairings) = self { pairings } else { &[] }
    }

    pub fn pairs_per_round(&self) -> u64 {
        self.pairings().len().max(1) as u64
    }

    pub fn round_of(&self, game: u64) -> u64 {
        game / 2 / self.pairs_per_round()
    }

    /// The games before this number must be over before this game can be paired.
    pub fn depends_on_games_before(&self, game: u64) -> u64 {
        if let Self::Rating { .. } = self { game - game % (2 * PAIRS_PER_BATCH) } else { 0 }
    }

    /// Black and White, as places in the list of players; `None` if the match is over.
    pub fn players_of(&self, game: u64, history: &History) -> Option<[usize; 2]> {
        let [first, second] = match self {
            Self::Pairings(pairings) => pairings[(game / 2 % self.pairs_per_round()) as usize],
            &Self::Rating { ends_early } => {
                let results = history.results_before(self.depends_on_games_before(game));
                if ends_early && results.suffice() {
                    return None;
                }
                let share = ((game / 2 % PAIRS_PER_BATCH) as f64 + 0.5) / PAIRS_PER_BATCH as f64;
                [0, history.opponent_in(game ^ 1).unwrap_or_else(|| 1 + results.opponent_at(share))]
            }
        };
        Some(if game.is_multiple_of(2) { [first, second] } else { [second, first] })
    }
}
