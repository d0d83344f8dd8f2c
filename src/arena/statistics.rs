//! Elo, its interval and the likelihood of superiority, all from counts of game pairs.
//!
//! One test is behind every figure. A true score `s` lies `z = (mean - s) / sqrt(variance / pairs)`
//! deviations from the mean score. The interval holds each `s` with `|z| < 1.96`, and the likelihood
//! of superiority is the normal distribution at the `z` of `s = 1/2`.
//!
//! The variance is the observed one, as in fastchess. Where the results are so few or so uniform
//! that this would give no interval within 0 and 1, it is `s (1 - s)`, the most that a score can
//! have. That is Wilson's interval.

use std::f64::consts::{LN_10, SQRT_2};

/// Pairs in which the first player scored 0, 1/2, 1, 3/2 and 2 points.
pub type Pairs = [u64; 5];

pub const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The standard deviations that hold 95% of a normal distribution.
pub const Z_95: f64 = 1.959_964;
/// The normalised Elo of a mean score that lies one deviation of a pair's score above 1/2.
pub const NORMALIZED_ELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elo {
    /// Logistic Elo. A clean sweep counts as if one more game had been drawn.
    pub difference: f64,
    /// Half the width of the 95% interval; after a sweep, the distance to its one end.
    pub error: f64,
    /// The interval's ends; `None` where the games set no bound.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub likelihood_of_superiority: f64,
    /// Normalised Elo and its error, where the observed variance can be trusted.
    pub normalized: Option<(f64, f64)>,
    /// The score behind `difference`, and its standard error.
    pub(super) score: (f64, f64),
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The mean and the standard deviation of a pair's score.
pub fn moments(weights: [f64; 5]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let expected = |value: &dyn Fn(f64) -> f64| {
        weights.iter().zip(PAIR_SCORES).map(|(weight, score)| weight * value(score)).sum::<f64>()
            / total
    };
    let mean = expected(&|score| score);
    (mean, expected(&|score| (score - mean).powi(2)).sqrt())
}

impl Elo {
    /// `None` without a pair. Every figure is finite.
    pub fn of(pairs: Pairs) -> Option<Self> {
        let total = pairs.iter().sum::<u64>() as f64;
        if total == 0.0 {
            return None;
        }
        let (mean, observed) = moments(pairs.map(|count| count as f64));
        let reach = Z_95 * observed / total.sqrt();
        let is_trusted = reach > 0.0 && mean - reach > 0.0 && mean + reach < 1.0;
        let ([low, high], deviation_at_even) = if is_trusted {
            ([mean - reach, mean + reach], observed)
        } else {
            let pull = Z_95 * Z_95 / total;
            let reach = Z_95 * (mean * (1.0 - mean) / total + pull / (4.0 * total)).sqrt();
            ([-reach, reach].map(|reach| (mean + pull / 2.0 + reach) / (1.0 + pull)), 0.5)
        };
        let lead = (mean - 0.5) / deviation_at_even;

        let is_sweep = mean == 0.0 || mean == 1.0;
        let score = if is_sweep { (mean * total + 0.25) / (total + 0.5) } else { mean };
        let difference = elo_of(score);
        let ends = ((mean > 0.0).then(|| elo_of(low)), (mean < 1.0).then(|| elo_of(high)));
        let error = match ends {
            (Some(low), Some(high)) => (high - low) / 2.0,
            (low, high) => (difference - low.or(high).unwrap_or(difference)).abs(),
        };
        let unit = NORMALIZED_ELO_PER_DEVIATION;
        Some(Self {
            difference,
            error,
            low: ends.0,
            high: ends.1,
            likelihood_of_superiority: 0.5 * libm::erfc(-lead * total.sqrt() / SQRT_2),
            normalized: is_trusted.then(|| (unit * lead, unit * Z_95 / total.sqrt())),
            score: (score, (high - low) / (2.0 * Z_95)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(value: f64) -> f64 {
        (value * 100.0).round() / 100.0
    }

    /// The figures are those of fastchess's tests.
    #[test]
    fn published_values_are_reproduced() {
        let figures = |pairs| {
            let elo = Elo::of(pairs).unwrap();
            let (normalized, its_error) = elo.normalized.unwrap();
            let superiority = 100.0 * elo.likelihood_of_superiority;
            [elo.difference, elo.error, normalized, its_error, superiority].map(rounded)
        };
        assert_eq!(figures([34, 54, 63, 64, 75]), [55.58, 27.65, 57.94, 28.28, 100.0]);
        assert_eq!(figures([332, 433, 498, 333, 334]), [-8.64, 10.33, -9.17, 10.96, 5.05]);
        assert_eq!(figures([7895, 8757, 5685, 568, 9999])[..4], [-21.04, 2.95, -19.01, 2.65]);
    }

    #[test]
    fn a_sweep_has_one_bound_and_twins_are_level() {
        assert_eq!(Elo::of([0; 5]), None);
        let sweep = Elo::of([20, 0, 0, 0, 0]).unwrap();
        assert_eq!((sweep.low, sweep.high.map(f64::round)), (None, Some(-287.0)));
        assert!(sweep.difference < -287.0 && sweep.likelihood_of_superiority < 0.001);
        assert_eq!(sweep.error, sweep.high.unwrap() - sweep.difference);
        let twins = Elo::of([0, 0, 20, 0, 0]).unwrap();
        assert_eq!((twins.difference, twins.likelihood_of_superiority), (0.0, 0.5));
        assert!(twins.error > 0.0);
    }

    #[test]
    fn the_interval_and_the_likelihood_agree_on_every_small_result() {
        for code in 1..8_u64.pow(5) {
            let pairs = std::array::from_fn(|kind| code >> (3 * kind) & 7);
            let elo = Elo::of(pairs).unwrap();
            let (low, high) = (elo.low.unwrap_or(f64::MIN), elo.high.unwrap_or(f64::MAX));
            assert!(low < elo.difference && elo.difference < high && elo.error.is_finite());
            assert_eq!(low > 0.0, elo.likelihood_of_superiority > 0.975, "{pairs:?}");
            assert_eq!(high < 0.0, elo.likelihood_of_superiority < 0.025, "{pairs:?}");
        }
    }
}
