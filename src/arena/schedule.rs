//! Who plays whom in each numbered game.

/// Games 2k and 2k + 1 are a pair: one opening, with the colours swapped. A round is one pair of
/// every pairing, all on the same opening. So a game's number never depends on how many follow.
#[derive(Clone, Debug)]
pub struct Schedule {
    pairings: Vec<[usize; 2]>,
}

impl Schedule {
    /// Each player meets those up to `reach` places away in the list.
    pub fn round_robin(players: usize, reach: usize) -> Self {
        let opponents =
            |first: usize| (first + 1..players).take(reach).map(move |second| [first, second]);
        Self { pairings: (0..players).flat_map(opponents).collect() }
    }

    /// The first player meets each of the others.
    pub fn gauntlet(players: usize) -> Self {
        Self { pairings: (1..players).map(|second| [0, second]).collect() }
    }

    pub fn pairings(&self) -> &[[usize; 2]] {
        &self.pairings
    }

    pub fn round_of(&self, game: u64) -> u64 {
        game / 2 / self.pairings.len() as u64
    }

    /// Black and White, as places in the list of players.
    pub fn players_of(&self, game: u64) -> [usize; 2] {
        let [first, second] = self.pairings[(game / 2 % self.pairings.len() as u64) as usize];
        if game.is_multiple_of(2) { [first, second] } else { [second, first] }
    }
}
