//! The strength of each player in each year, from the results alone.
//!
//! A game's margin is taken to be the difference of its players' ratings, in discs, plus noise.
//! A rating drifts slowly from year to year. The fit is least squares, by Gauss-Seidel iteration.

use std::collections::BTreeMap;

use super::choices::PeoplesGame;

/// A wider margin says little more about the players.
const GREATEST_MARGIN: f32 = 40.0;
/// How many games' worth ties a rating to the same player's rating one year later.
const CONTINUITY: f32 = 60.0;
/// How many games' worth pulls a player's first rating toward zero.
const PRIOR: f32 = 3.0;
const ITERATIONS: usize = 400;
/// The discs of rating in one unit of strength.
const UNIT: f32 = 12.0;
/// The games from which a player counts among the tournament players.
const REGULAR_GAMES: u32 = 20;

pub struct Ratings {
    /// The strengths of Black and of White in each game. The median player has 0.
    pub of_games: Vec<[f32; 2]>,
    /// Of the players with enough games, from the first percentile to the 99th.
    pub percentiles: [f32; 99],
}

#[derive(Default)]
struct Season {
    player: u32,
    year: u16,
    /// Each opponent's season, and the margin against it.
    results: Vec<(usize, f32)>,
}

/// Only the first `counted` games decide who is a tournament player. There must be at least one.
pub fn rate(games: &[PeoplesGame], counted: usize) -> Ratings {
    let keys = games.iter().flat_map(|game| game.players.map(|player| ((player, game.year), 0)));
    let mut places: BTreeMap<(u32, u16), usize> = keys.collect();
    let mut seasons = Vec::new();
    for (&(player, year), place) in &mut places {
        *place = seasons.len();
        seasons.push(Season { player, year, ..Season::default() });
    }
    let seasons_of = |game: &PeoplesGame| game.players.map(|player| places[&(player, game.year)]);
    for game in games {
        let ([black, white], margin) =
            (seasons_of(game), game.margin.clamp(-GREATEST_MARGIN, GREATEST_MARGIN));
        seasons[black].results.push((white, margin));
        seasons[white].results.push((black, -margin));
    }
    let ratings = solve(&seasons);

    let mut careers: BTreeMap<u32, (f32, u32)> = BTreeMap::new();
    for game in &games[..counted] {
        for (player, season) in game.players.into_iter().zip(seasons_of(game)) {
            let (sum, count) = careers.entry(player).or_default();
            (*sum, *count) = (*sum + ratings[season], *count + 1);
        }
    }
    let enough = careers.values().map(|&(_, count)| count).max().unwrap_or(0).min(REGULAR_GAMES);
    let regulars = careers.values().filter(|&&(_, count)| count >= enough);
    let mut means: Vec<f32> = regulars.map(|&(sum, count)| sum / count as f32).collect();
    means.sort_by(f32::total_cmp);
    let strength = |rating: f32| (rating - means[means.len() / 2]) / UNIT;
    Ratings {
        of_games: games
            .iter()
            .map(|game| seasons_of(game).map(|season| strength(ratings[season])))
            .collect(),
        percentiles: std::array::from_fn(|place| strength(means[means.len() * (place + 1) / 100])),
    }
}

/// The seasons are sorted by player, and then by year.
fn solve(seasons: &[Season]) -> Vec<f32> {
    let mut ratings = vec![0.0; seasons.len()];
    for _ in 0..ITERATIONS {
        for (place, season) in seasons.iter().enumerate() {
            let mut sum: f32 =
                season.results.iter().map(|&(other, margin)| ratings[other] + margin).sum();
            let is_own = |&other: &usize| {
                seasons.get(other).is_some_and(|other| other.player == season.player)
            };
            let [earlier, later] =
                [place.wrapping_sub(1), place + 1].map(|other| Some(other).filter(is_own));
            let mut weight =
                season.results.len() as f32 + if earlier.is_none() { PRIOR } else { 0.0 };
            for other in earlier.into_iter().chain(later) {
                let tie = CONTINUITY / f32::from(season.year.abs_diff(seasons[other].year));
                (sum, weight) = (sum + tie * ratings[other], weight + tie);
            }
            ratings[place] = sum / weight;
        }
    }
    ratings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Game;

    #[test]
    fn noisy_margins_give_back_the_players_strengths() {
        let mut rng = fastrand::Rng::with_seed(1);
        let game = |_| {
            let players = [(); 2].map(|()| rng.u32(..21));
            let margin = players[0] as f32 - players[1] as f32 + 20.0 * rng.f32() - 10.0;
            PeoplesGame { game: Game::default(), players, year: rng.u16(2000..2004), margin }
        };
        let games: Vec<PeoplesGame> = (0..4000).map(game).collect();
        let ratings = rate(&games, games.len());
        for (game, [black, _]) in games.iter().zip(ratings.of_games) {
            assert!((black * UNIT - (game.players[0] as f32 - 10.0)).abs() < 2.0);
        }
        assert!((ratings.percentiles[89] * UNIT - 8.0).abs() < 1.0);
    }
}
