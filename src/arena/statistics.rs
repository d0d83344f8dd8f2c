//! Elo, the likelihood of superiority and the sequential test, all from counts of game pairs.

/// Pairs in which the first player scored 0, 1/2, 1, 3/2 and 2 points.
pub type Pairs = [u64; 5];

const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The standard deviations that hold 95% of a normal distribution.
pub const Z_95: f64 = 1.959_964;
/// The test's rates of both kinds of error.
const ERROR_RATE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elo {
    pub difference: f64,
    /// Half the width of the 95% interval.
    pub error: f64,
    /// The interval's ends; `None` where the games set no bound.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub likelihood_of_superiority: f64,
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The mean score and its standard error.
fn moments(counts: [f64; 5]) -> (f64, f64) {
    let total: f64 = counts.iter().sum();
    let expected = |value: &dyn Fn(f64) -> f64| {
        counts.iter().zip(PAIR_SCORES).map(|(count, score)| count * value(score)).sum::<f64>()
            / total
    };
    let mean = expected(&|score| score);
    (mean, (expected(&|score| (score - mean).powi(2)) / total).sqrt())
}

impl Elo {
    /// `None` without a pair. Every figure is finite.
    pub fn of(pairs: Pairs) -> Option<Self> {
        let total = pairs.iter().sum::<u64>() as f64;
        if total == 0.0 {
            return None;
        }
        let mut counts = pairs.map(|count| count as f64);
        let (mean, deviation) = moments(counts);
        let (mut low, mut high) = (mean - Z_95 * deviation, mean + Z_95 * deviation);
        let usable = deviation > 0.0 && low > 0.0 && high < 1.0;
        if !usable {
            // So few or such uniform results that the normal interval says nothing. Wilson's
            // takes the greatest variance that a score can have, and stays within 0 and 1.
            let pull = Z_95 * Z_95 / total;
            let reach = Z_95 * (mean * (1.0 - mean) / total + pull / (4.0 * total)).sqrt();
            [low, high] = [-reach, reach].map(|reach| (mean + pull / 2.0 + reach) / (1.0 + pull));
            counts[0] += 0.25;
            counts[4] += 0.25;
        }
        let (eased_mean, eased_deviation) = moments(counts);
        let difference = elo_of(if mean == 0.0 || mean == 1.0 { eased_mean } else { mean });
        let (low, high) = ((mean > 0.0).then(|| elo_of(low)), (mean < 1.0).then(|| elo_of(high)));
        let error = match (low, high) {
            (Some(low), Some(high)) => (high - low) / 2.0,
            _ => (difference - low.or(high).unwrap_or(difference)).abs(),
        };
        let likelihood_of_superiority =
            0.5 * libm::erfc((0.5 - eased_mean) / eased_deviation / std::f64::consts::SQRT_2);
        Some(Self { difference, error, low, high, likelihood_of_superiority })
    }
}

/// The generalised sequential probability ratio test of two Elo differences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Decision {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratio at which H1 is accepted; H0 is at its negative.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    pub fn log_likelihood_ratio(self, pairs: Pairs) -> f64 {
        let counts = pairs.map(|count| if count == 0 { 0.001 } else { count as f64 });
        log_likelihood(counts, self.elo1) - log_likelihood(counts, self.elo0)
    }

    pub fn decision(self, pairs: Pairs) -> Option<Decision> {
        let ratio = self.log_likelihood_ratio(pairs);
        (ratio.abs() >= Self::bound()).then_some(if ratio > 0.0 {
            Decision::H1
        } else {
            Decision::H0
        })
    }
}

/// Under the likeliest distribution of pairs whose mean is that of `elo`, up to a constant.
fn log_likelihood(counts: [f64; 5], elo: f64) -> f64 {
    let excess = PAIR_SCORES.map(|score| score - 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
    let sum = |term: &dyn Fn(f64) -> f64| {
        counts.iter().zip(excess).map(|(count, excess)| count * term(excess)).sum::<f64>()
    };
    let (mut low, mut high) = (-1.0 / excess[4], -1.0 / excess[0]);
    for _ in 0..60 {
        let tilt = (low + high) / 2.0;
        if sum(&|excess| excess / (1.0 + tilt * excess)) > 0.0 { low = tilt } else { high = tilt }
    }
    -sum(&|excess| (1.0 + (low + high) / 2.0 * excess).ln())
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
        let elo = Elo::of([34, 54, 63, 64, 75]).unwrap();
        assert_eq!([elo.difference, elo.error].map(rounded), [55.58, 27.65]);
        let elo = Elo::of([332, 433, 498, 333, 334]).unwrap();
        assert_eq!(
            [elo.difference, elo.error, 100.0 * elo.likelihood_of_superiority].map(rounded),
            [-8.64, 10.33, 5.05]
        );
        let ratio = |elo0, elo1, pairs| rounded(Sprt { elo0, elo1 }.log_likelihood_ratio(pairs));
        assert_eq!(ratio(0.5, 2.5, [223, 9863, 21279, 10037, 246]), -3.07);
        assert_eq!(ratio(0.0, 2.0, [871, 26175, 55983, 26678, 821]), -4.98);
    }

    #[test]
    fn a_sweep_has_one_bound_and_twins_are_level() {
        assert_eq!(Elo::of([0; 5]), None);
        let sweep = Elo::of([20, 0, 0, 0, 0]).unwrap();
        assert_eq!((sweep.low, sweep.high.map(f64::round)), (None, Some(-287.0)));
        assert!(sweep.difference < -287.0 && sweep.likelihood_of_superiority < 0.001);
        let twins = Elo::of([0, 0, 20, 0, 0]).unwrap();
        assert_eq!((twins.difference, twins.likelihood_of_superiority), (0.0, 0.5));
        assert!(twins.error > 0.0);
    }

    #[test]
    fn every_small_result_is_finite_and_the_test_always_ends() {
        let test = Sprt { elo0: 0.0, elo1: 10.0 };
        for code in 1..4_u64.pow(5) {
            let pairs = std::array::from_fn(|kind| code >> (2 * kind) & 3);
            let elo = Elo::of(pairs).unwrap();
            let figures = [
                elo.difference,
                elo.error,
                elo.likelihood_of_superiority,
                test.log_likelihood_ratio(pairs),
            ];
            assert!(figures.iter().all(|figure| figure.is_finite()), "{pairs:?}");
        }
        assert_eq!(test.decision([0; 5]), None);
        assert_eq!(test.decision([0, 0, 0, 0, 200]), Some(Decision::H1));
        assert_eq!(test.decision([0, 0, 200, 0, 0]), Some(Decision::H0));
    }
}
