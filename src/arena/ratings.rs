//! One scale for many players: the Bradley-Terry model, fitted by Newton's method.
//!
//! Each pairing enters with the score and the standard error that [`Elo`] finds in its pairs.

use super::standings::Standings;
use super::statistics::{Elo, Z_95};
use crate::train::matrix::inverse;

const ELO_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;
/// A faint pull towards zero, which gives a player without games a huge but finite error.
const PRIOR: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub player: usize,
    /// Above the first player.
    pub elo: f64,
    /// Half the 95% interval of that difference.
    pub error: f64,
    /// The interval's ends; `None` where sweeps leave it open.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// The games of two players, from the side of the first.
struct Pairing {
    /// Places among the rated players.
    sides: [usize; 2],
    pairs: f64,
    elo: Elo,
}

/// The ratings, in the order of the players.
pub fn ratings(standings: &Standings) -> Vec<Rating> {
    let players: Vec<usize> = standings.entrants.keys().copied().collect();
    let pairings = standings.tallies.iter().filter(|([own, other], _)| own > other);
    let pairings: Vec<Pairing> = pairings
        .filter_map(|(pairing, tally)| {
            Some(Pairing {
                sides: pairing.map(|player| players.partition_point(|&listed| listed < player)),
                pairs: tally.pairs.iter().sum::<u64>() as f64,
                elo: Elo::of(tally.pairs)?,
            })
        })
        .collect();
    let (strengths, response) = fit(players.len(), &pairings);

    let [is_bounded_above, is_bounded_below] =
        [0, 1].map(|side| scored_on(side, players.len(), &pairings));

    let rating = |(place, &player): (usize, &usize)| {
        let own: Vec<_> =
            pairings.iter().filter(|pairing| pairing.sides.contains(&place)).collect();
        match own[..] {
            _ if place == 0 => {
                Rating { player, elo: 0.0, error: 0.0, low: Some(0.0), high: Some(0.0) }
            }
            // A single pairing with the first player needs no fit, and no straight-line approximation.
            [&Pairing { sides: [_, 0], elo: Elo { difference, error, low, high, .. }, .. }] => {
                Rating { player, elo: difference, error, low, high }
            }
            _ => {
                let row = &response[place];
                let from_games =
                    pairings.iter().map(|Pairing { sides: [own, other], pairs, elo }| {
                        ((row[*own] - row[*other]) * pairs * standard_error(elo)).powi(2)
                    });
                let variance: f64 = from_games.chain(row.iter().map(|x| PRIOR * x * x)).sum();
                let [elo, error] =
                    [strengths[place], Z_95 * variance.sqrt()].map(|units| ELO_PER_UNIT * units);
                let low = is_bounded_below[place].then_some(elo - error);
                Rating {
                    player,
                    elo,
                    error,
                    low,
                    high: is_bounded_above[place].then_some(elo + error),
                }
            }
        }
    };
    players.iter().enumerate().map(rating).collect()
}

/// The standard error of a score. That of a sweep is the one which gives its bound.
fn standard_error(elo: &Elo) -> f64 {
    let (score, error) = elo.score;
    let is_sweep = elo.low.and(elo.high).is_none();
    if is_sweep { elo.error / ELO_PER_UNIT / Z_95 * score * (1.0 - score) } else { error }
}

/// The players that the first one has scored against, directly or through others. With `side` 1,
/// those that have scored against it.
fn scored_on(side: usize, players: usize, pairings: &[Pairing]) -> Vec<bool> {
    let mut is_reached: Vec<bool> = (0..players).map(|place| place == 0).collect();
    for Pairing { sides, elo, .. } in pairings.iter().cycle().take(players * pairings.len()) {
        for (scorer, end) in [elo.low, elo.high].into_iter().enumerate() {
            is_reached[sides[1 - (scorer ^ side)]] |=
                end.is_some() && is_reached[sides[scorer ^ side]];
        }
    }
    is_reached
}

/// The strengths in natural units, and by how much each one moves with each player's points.
fn fit(players: usize, pairings: &[Pairing]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let (mut strengths, mut response) = (vec![0.0_f64; players], Vec::new());
    for _ in 0..100 {
        let mut gradient = vec![0.0; players];
        let mut curvature = vec![vec![0.0; players]; players];
        for &Pairing { sides: [first, second], pairs, elo } in pairings {
            let expected = 1.0 / (1.0 + (strengths[second] - strengths[first]).exp());
            for (own, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                gradient[own] += sign * pairs * (elo.score.0 - expected);
                curvature[own][own] += pairs * expected * (1.0 - expected);
                curvature[own][other] -= pairs * expected * (1.0 - expected);
            }
        }
        // The first player is pinned at zero.
        for (own, row) in curvature.iter_mut().enumerate() {
            row[own] += if own == 0 { 1e12 } else { PRIOR };
        }
        response = inverse(curvature);
        for (strength, row) in strengths.iter_mut().zip(&response).skip(1) {
            *strength +=
                row.iter().zip(&gradient).map(|(factor, slope)| factor * slope).sum::<f64>();
        }
    }
    (strengths, response)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Tally;

    /// Each result is that of a player against the one before it.
    fn chain(results: &[[u64; 5]]) -> Vec<Rating> {
        let mut standings = Standings::default();
        standings.enter((0..=results.len()).map(|place| place.to_string()));
        for (place, &pairs) in results.iter().enumerate() {
            standings.tallies.insert([place + 1, place], Tally { pairs, ..Tally::default() });
        }
        ratings(&standings)
    }

    #[test]
    fn differences_and_their_variances_add_up_along_a_chain() {
        let (pairs, sweep) = ([340, 540, 630, 640, 750], [0, 0, 0, 0, 50]);
        let (step, ratings) = (Elo::of(pairs).unwrap(), chain(&[pairs, pairs, sweep, [0; 5]]));
        for (place, rating) in ratings[..3].iter().enumerate() {
            assert!((rating.elo - step.difference * place as f64).abs() < 0.01);
            assert!((rating.error - step.error * (place as f64).sqrt()).abs() < 0.01);
        }
        assert!((ratings[3].elo - ratings[2].elo - Elo::of(sweep).unwrap().difference).abs() < 0.1);
        assert!(ratings[2].high.is_some() && ratings[3].high.is_none());
        assert!(ratings[3].low.unwrap() > ratings[2].elo);
        assert_eq!((ratings[4].low, ratings[4].high), (None, None));
    }

    /// Each of three players beats the one before, and the first the last, by the same score.
    #[test]
    fn a_circle_of_wins_is_level() {
        let (mut standings, won) = (Standings::default(), [1, 2, 3, 4, 5]);
        standings.enter((0..3).map(|place| place.to_string()));
        for (pairing, pairs) in [([1, 0], won), ([2, 1], won), ([2, 0], [5, 4, 3, 2, 1])] {
            standings.tallies.insert(pairing, Tally { pairs, ..Tally::default() });
        }
        for rating in &ratings(&standings)[1..] {
            assert!(rating.elo.abs() < 0.01 && rating.error < Elo::of(won).unwrap().error);
        }
    }

    #[test]
    fn two_players_are_rated_as_their_match_is() {
        for pairs in [[1, 2, 3, 4, 5], [0, 0, 0, 0, 3], [0, 0, 9, 0, 0]] {
            let (elo, rating) = (Elo::of(pairs).unwrap(), chain(&[pairs])[1]);
            assert_eq!((rating.elo, rating.error), (elo.difference, elo.error));
        }
    }
}
