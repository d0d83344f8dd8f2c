//! Running totals of a match, in memory that does not grow with its games.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use super::game_result::GameResult;
use super::statistics::Pairs;

/// Only this many games are compared with each other, which bounds the memory.
const COMPARED_GAMES: u64 = 50_000;

/// Results from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The forfeits of both sides.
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
    /// Among the forfeits, those that were resignations after at least one move.
    pub resignations: u64,
    /// Whether a depth or a count of nodes limits its searches.
    pub has_search_limit: bool,
    /// The time used and the time allowed, in the games that were played out on a clock.
    on_clock: (Duration, Duration),
}

impl Entrant {
    /// `None` without a clock that the player is meant to use.
    pub fn share_of_time_used(&self) -> Option<f64> {
        let (used, allowed) = self.on_clock;
        (!allowed.is_zero()).then(|| used.div_duration_f64(allowed))
    }

    /// `side` is the entrant's colour in the game, as an index.
    fn add(&mut self, game: &GameResult, side: usize, has_lost: bool) {
        self.time = self.time.saturating_add(game.times[side]);
        if game.forfeit.is_some() {
            self.forfeits += u64::from(has_lost);
            self.resignations += u64::from(has_lost && !game.has_fault());
        } else if let Some(conditions) = game.conditions.as_ref().map(|both| &both[side])
            && let Some(allowed) = conditions.time_for(game.moves[side])
        {
            self.on_clock.0 = self.on_clock.0.saturating_add(game.times[side]);
            self.on_clock.1 = self.on_clock.1.saturating_add(allowed);
            let depth = conditions.get("depth").and_then(|depth| depth.parse::<u32>().ok());
            // No game has more than 60 moves, so such a depth is no limit.
            self.has_search_limit =
                depth.is_some_and(|depth| depth < 60) || conditions.get("nodes").is_some();
        }
    }
}

#[derive(Debug, Default)]
pub struct Standings {
    /// The players, by place in the match's list of players.
    pub entrants: BTreeMap<usize, Entrant>,
    /// The results of each player against each opponent.
    pub(super) tallies: BTreeMap<[usize; 2], Tally>,
    /// By pair, the half-points that White made in the game of it that came first.
    half_pairs: HashMap<u64, usize>,
    /// How many games that were played out have been compared, and their distinct fingerprints.
    compared: (u64, HashSet<u64>),
}

impl Standings {
    /// Lists the players, in order, whether or not they have played.
    pub fn enter(&mut self, names: impl Iterator<Item = String>) {
        for (place, name) in names.enumerate() {
            self.entrants.entry(place).or_default().name = name;
        }
    }

    /// The share of the games that are an earlier one over again.
    pub fn share_of_repeats(&self) -> f64 {
        let (games, distinct) = &self.compared;
        (games - distinct.len() as u64) as f64 / (*games).max(1) as f64
    }

    pub fn add(&mut self, game: &GameResult) {
        if game.forfeit.is_none() && self.compared.0 < COMPARED_GAMES {
            self.compared.0 += 1;
            self.compared.1.insert(game.fingerprint);
        }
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
            entrant.add(game, side, margin < 0);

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

    /// A player's results against all opponents together.
    pub fn tally_of(&self, player: usize) -> Tally {
        self.tallies
            .range([player, 0]..=[player, usize::MAX])
            .map(|(_, tally)| tally)
            .fold(Tally::default(), Tally::plus)
    }

    /// The count of games between all players.
    pub fn games(&self) -> u64 {
        self.tallies.values().map(Tally::games).sum::<u64>() / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Fault;
    use crate::arena::conditions::Conditions;

    /// Each side makes 30 moves in 1 s, on a clock of 4 s.
    fn game(number: u64, players: [usize; 2], margin: i32) -> GameResult {
        GameResult {
            match_id: 0,
            is_rating: false,
            number,
            players,
            names: players.map(|place| format!("player {place}")),
            conditions: Some(["game-time:4s,depth:60"; 2].map(Conditions::from_log)),
            margin,
            forfeit: None,
            times: [Duration::from_secs(1); 2],
            moves: [30; 2],
            opening: Default::default(),
            fingerprint: number,
        }
    }

    fn forfeited(game: GameResult, fault: Fault) -> GameResult {
        GameResult { forfeit: Some(fault.to_string()), ..game }
    }

    fn standings(games: &[GameResult]) -> Standings {
        let mut standings = Standings::default();
        games.iter().for_each(|game| standings.add(game));
        standings
    }

    #[test]
    fn games_add_up_in_pairs_in_any_order() {
        let mut games = [
            game(0, [0, 1], 10),
            game(1, [1, 0], 0),
            game(2, [0, 2], -4),
            forfeited(game(3, [2, 0], -64), Fault::Overstepped),
            game(4, [0, 1], 2),
            game(5, [1, 0], -6),
            game(6, [0, 2], 0),
        ];
        let first = Tally {
            wins: 4,
            draws: 2,
            losses: 1,
            forfeits: 1,
            pairs: [0, 0, 1, 1, 1],
            disc_lead: 14,
        };
        for seed in 0..10 {
            fastrand::Rng::with_seed(seed).shuffle(&mut games);
            let standings = standings(&games);
            assert_eq!((standings.tally_of(0), standings.games()), (first, 7));
            assert_eq!(standings.entrants[&2].name, "player 2");
            assert_eq!(standings.tally_of(1).pairs, [1, 1, 0, 0, 0]);
        }
        assert_eq!((first.percent(), first.mean_disc_lead()), (500.0 / 7.0, 14.0 / 6.0));
    }

    #[test]
    fn a_forfeit_is_the_losers_and_a_resignation_needs_a_move_before_it() {
        let standings = standings(&[
            forfeited(game(0, [0, 1], -64), Fault::Resigned),
            forfeited(game(1, [1, 0], 64), Fault::Overstepped),
            forfeited(game(3, [1, 0], 64), Fault::Resigned),
            forfeited(GameResult { moves: [0; 2], ..game(2, [0, 1], -64) }, Fault::Resigned),
        ]);
        let counts =
            |place| (standings.entrants[&place].forfeits, standings.entrants[&place].resignations);
        assert_eq!([0, 1].map(counts), [(4, 2), (0, 0)]);
    }

    #[test]
    fn time_and_repeats_count_only_games_that_were_played_out() {
        let lost = GameResult { times: [Duration::from_secs(5); 2], ..game(0, [0, 1], -64) };
        let mut games = vec![forfeited(lost, Fault::Overstepped)];
        assert_eq!(standings(&games).entrants[&0].share_of_time_used(), None);
        games.extend([1, 2, 2, 2].map(|number| game(number, [0, 1], 2)));
        let standings = standings(&games);
        assert_eq!(standings.entrants[&0].share_of_time_used(), Some(0.25));
        assert_eq!(standings.share_of_repeats(), 0.5);
    }

    #[test]
    fn a_depth_below_60_or_a_count_of_nodes_limits_the_search() {
        let is_limited = |limit: &str| {
            let terms = Conditions::from_log(&format!("game-time:4s,{limit}"));
            let game =
                GameResult { conditions: Some([terms.clone(), terms]), ..game(0, [0, 1], 2) };
            standings(&[game]).entrants[&0].has_search_limit
        };
        assert_eq!(["depth:59", "nodes:9", "depth:60"].map(is_limited), [true, true, false]);
    }
}
