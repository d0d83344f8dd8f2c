//! The levels' listed ratings, and where a player's results place it among them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::statistics::Z_95;
use crate::engine::Level;

/// scripts/rate-levels.sh writes each line: a name, its Elo above Easy, and half the 95% interval.
const RATINGS: &str = include_str!("ratings.txt");
/// A player is placed once its 95% interval reaches no further than this, in Elo.
const PRECISION: f64 = 75.0;
/// A player beyond an end of the scale gets this many games for its bound.
const GAMES_FOR_A_BOUND: u64 = 64;
/// A rating is looked for up to this far beyond the ends of the scale, in Elo.
const REACH: i32 = 1500;

/// The rating and its error, in Elo. The timed Reve levels have none of their own.
pub fn listed_rating(level: Level) -> Option<(i32, i32)> {
    let figures = RATINGS.lines().find_map(|line| line.strip_prefix(&format!("{level} ")))?;
    let (elo, error) = figures.split_once(' ')?;
    Some((elo.parse().ok()?, error.parse().ok()?))
}

/// The levels of a fixed depth, each with its rating, from the weakest on.
pub static OPPONENTS: LazyLock<Vec<(Level, i32)>> = LazyLock::new(|| {
    let fixed = Level::all().filter(|level| !level.follows_gui_depth());
    let mut rated: Vec<_> =
        fixed.filter_map(|level| Some((level, listed_rating(level)?.0))).collect();
    rated.sort_by_key(|&(_, elo)| elo);
    rated
});

/// A player's losses, draws and wins against each of the [`OPPONENTS`], by place.
#[derive(Clone, Debug, Default)]
pub struct Results(pub BTreeMap<usize, [u64; 3]>);

/// The likeliest rating, and the ends of its 95% interval where the games set them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub elo: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Placement {
    /// The distance to the farther end.
    pub fn error(self) -> Option<f64> {
        Some((self.elo - self.low?).max(self.high? - self.elo))
    }

    /// Whether only one end of the interval says anything, as no opponent is near the player.
    pub fn is_bound(self) -> bool {
        let is_outside = self.elo < ends()[0].into() || self.elo > ends()[1].into();
        self.error().is_none_or(|error| is_outside && error > PRECISION)
    }
}

fn ends() -> [i32; 2] {
    [OPPONENTS[0].1, OPPONENTS[OPPONENTS.len() - 1].1]
}

impl Results {
    pub fn games(&self) -> u64 {
        self.0.values().flatten().sum()
    }

    fn log_likelihood(&self, elo: i32) -> f64 {
        let against = |(&place, &[losses, draws, wins]): (&usize, &[u64; 3])| {
            let odds = libm::pow(10.0, f64::from(elo - OPPONENTS[place].1) / 400.0);
            let (points, games) = (wins as f64 + draws as f64 / 2.0, losses + draws + wins);
            points * libm::log(odds) - games as f64 * libm::log1p(odds)
        };
        self.0.iter().map(against).sum()
    }

    /// The interval holds each rating that a likelihood-ratio test does not reject. Without games
    /// it has no end.
    pub fn placement(&self) -> Placement {
        let range = ends()[0] - REACH..=ends()[1] + REACH;
        let curve: Vec<_> = range.clone().map(|elo| (elo, self.log_likelihood(elo))).collect();
        let likeliest = curve.iter().max_by(|first, second| first.1.total_cmp(&second.1));
        let &(elo, most) = likeliest.expect("the range is not empty");
        let mut plausible = curve.iter().filter(|point| 2.0 * (most - point.1) <= Z_95 * Z_95);
        let (low, high) = (plausible.clone().next(), plausible.next_back());
        let unless_at = |end: i32, point: Option<&(i32, f64)>| {
            point.filter(|point| point.0 != end).map(|point| f64::from(point.0))
        };
        Placement {
            elo: elo.into(),
            low: unless_at(*range.start(), low),
            high: unless_at(*range.end(), high),
        }
    }

    /// Whether more games would say little.
    pub fn suffice(&self) -> bool {
        let (placement, [weakest, strongest]) = (self.placement(), ends().map(f64::from));
        let is_beyond =
            placement.low > Some(strongest) || placement.high.is_some_and(|high| high < weakest);
        placement.error().is_some_and(|error| error <= PRECISION)
            || is_beyond && self.games() >= GAMES_FOR_A_BOUND
    }

    /// The opponent nearest to the point at this share of the way through the player's interval.
    pub fn opponent_at(&self, share: f64) -> usize {
        let (placement, [weakest, strongest]) = (self.placement(), ends().map(f64::from));
        let (low, high) = (placement.low.unwrap_or(weakest), placement.high.unwrap_or(strongest));
        let (low, high) = (low.clamp(weakest, strongest), high.clamp(weakest, strongest));
        let aim = (low + share * (high - low)) as i32;
        let places = 0..OPPONENTS.len();
        places.min_by_key(|&place| OPPONENTS[place].1.abs_diff(aim)).expect("there are opponents")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays as the schedule does, with results drawn for a player of this rating.
    fn simulated(elo: i32, rng: &mut fastrand::Rng) -> Results {
        let mut results = Results::default();
        while !results.suffice() {
            for place in [0.125, 0.375, 0.625, 0.875].map(|share| results.opponent_at(share)) {
                let chance = 1.0 / (1.0 + 10_f64.powf(f64::from(OPPONENTS[place].1 - elo) / 400.0));
                for _ in 0..2 {
                    results.0.entry(place).or_default()[2 * usize::from(rng.f64() < chance)] += 1;
                }
            }
        }
        results
    }

    #[test]
    fn the_interval_covers_the_true_rating_within_a_few_games() {
        let mut rng = fastrand::Rng::with_seed(1);
        let is_covered = |&elo: &i32| {
            let results = simulated(elo, &mut rng);
            let placement = results.placement();
            assert!(results.games() <= 160 && !placement.is_bound());
            (placement.elo - f64::from(elo)).abs() <= placement.error().unwrap()
        };
        assert!((0..20).map(|step| 100 + 110 * step).filter(is_covered).count() >= 17);
    }

    #[test]
    fn a_player_beyond_either_end_gets_a_bound() {
        let (mut rng, [weakest, strongest]) = (fastrand::Rng::with_seed(1), ends());
        let [below, above] =
            [weakest - 900, strongest + 900].map(|elo| simulated(elo, &mut rng).placement());
        assert!(below.is_bound() && below.high.unwrap() < weakest.into());
        assert!(above.is_bound() && above.low.unwrap() > strongest.into());
    }

    #[test]
    fn an_even_score_gives_the_opponents_rating_and_the_binomial_error() {
        let placement = Results([(9, [200, 0, 200])].into()).placement();
        assert_eq!((placement.elo, placement.error()), (OPPONENTS[9].1.into(), Some(34.0)));
    }
}
