//! One scale for many players: the Bradley-Terry model, fitted by Newton's method.

use super::Standings;
use super::statistics::Z_95;
use crate::train::inverse;

const ELO_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Drawn games imagined in each pairing, which keep a clean sweep finite.
const IMAGINED_DRAWS: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub player: usize,
    /// Above the first player.
    pub elo: f64,
    /// Half the 95% interval of that difference.
    pub error: f64,
}

/// In the order of the players.
pub fn ratings(standings: &Standings) -> Vec<Rating> {
    let players: Vec<usize> = standings.entrants.keys().copied().collect();
    let mut strengths = vec![0.0_f64; players.len()];
    let mut covariance = Vec::new();
    for _ in 0..100 {
        let mut gradient = vec![0.0; players.len()];
        let mut curvature = vec![vec![0.0; players.len()]; players.len()];
        for (pairing, tally) in &standings.tallies {
            let [own, other] =
                pairing.map(|player| players.partition_point(|&listed| listed < player));
            let expected = 1.0 / (1.0 + (strengths[other] - strengths[own]).exp());
            let games = tally.games() as f64 + IMAGINED_DRAWS;
            gradient[own] += tally.points() + IMAGINED_DRAWS / 2.0 - games * expected;
            curvature[own][own] += games * expected * (1.0 - expected);
            curvature[own][other] -= games * expected * (1.0 - expected);
        }
        // The first player is pinned at zero, and one without games only very loosely.
        curvature
            .iter_mut()
            .enumerate()
            .for_each(|(own, row)| row[own] += if own == 0 { 1e12 } else { 1e-6 });
        covariance = inverse(curvature);
        for (strength, row) in strengths.iter_mut().zip(&covariance).skip(1) {
            *strength +=
                row.iter().zip(&gradient).map(|(factor, slope)| factor * slope).sum::<f64>();
        }
    }
    let rating = |(place, &player): (usize, &usize)| Rating {
        player,
        elo: ELO_PER_UNIT * strengths[place],
        error: if place == 0 {
            0.0
        } else {
            ELO_PER_UNIT * Z_95 * f64::sqrt(covariance[place][place])
        },
    };
    players.iter().enumerate().map(rating).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Tally;

    #[test]
    fn differences_and_their_variances_add_up_along_a_chain() {
        let mut standings = Standings::between(["a", "b", "c", "d"].map(String::from).into_iter());
        for (weaker, wins, losses) in [(0, 2500, 7500), (1, 2500, 7500), (2, 0, 100)] {
            standings
                .tallies
                .insert([weaker, weaker + 1], Tally { wins, losses, ..Tally::default() });
            standings.tallies.insert(
                [weaker + 1, weaker],
                Tally { wins: losses, losses: wins, ..Tally::default() },
            );
        }
        let rounded: Vec<_> = ratings(&standings)
            .iter()
            .map(|rating| (rating.elo.round(), rating.error.round()))
            .collect();
        assert_eq!(rounded[..3], [(0.0, 0.0), (191.0, 8.0), (382.0, 11.0)]);
        assert!((1000.0..2000.0).contains(&rounded[3].0));
    }
}
