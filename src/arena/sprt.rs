//! The generalised sequential probability ratio test of two Elo differences, on game pairs.
//!
//! Each hypothesis is represented by the likeliest distribution of pair scores that satisfies it.

use super::statistics::{NORMALIZED_ELO_PER_DEVIATION, PAIR_SCORES, Pairs, moments};

/// Stands in for a count of zero, so that every result stays possible.
const LEAST_COUNT: f64 = 0.001;

/// What the Elo of a hypothesis measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// The mean score
    Logistic,
    /// The mean score in units of its deviation; the length of a test then hardly depends on draws
    #[value(alias = "normalised")]
    Normalized,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
    pub model: EloModel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Decision {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    pub fn log_likelihood_ratio(self, pairs: Pairs) -> f64 {
        if pairs == [0; 5] {
            return 0.0;
        }
        let counts = pairs.map(|count| (count as f64).max(LEAST_COUNT));
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            EloModel::Logistic => {
                let mean = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
                likeliest(counts, PAIR_SCORES.map(|score| score - mean))
            }
            EloModel::Normalized => likeliest_with_lead(counts, elo / NORMALIZED_ELO_PER_DEVIATION),
        });
        (0..5).map(|kind| counts[kind] * (alternative[kind] / null[kind]).ln()).sum()
    }

    pub fn decision(self, pairs: Pairs) -> Option<Decision> {
        let (ratio, (lower, upper)) = (self.log_likelihood_ratio(pairs), self.bounds());
        (ratio <= lower).then_some(Decision::H0).or((ratio >= upper).then_some(Decision::H1))
    }
}

/// The likeliest distribution under which `excess` has the mean 0. It must have both signs.
///
/// The result is `count / (1 + multiplier * excess)`, and bisection finds that Lagrange multiplier.
fn likeliest(counts: [f64; 5], excess: [f64; 5]) -> [f64; 5] {
    let total: f64 = counts.iter().sum();
    let distribution = |multiplier: f64| -> [f64; 5] {
        std::array::from_fn(|kind| counts[kind] / total / (1.0 + multiplier * excess[kind]))
    };
    let mut low = -1.0 / excess.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / excess.into_iter().fold(f64::MAX, f64::min);
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        let mean: f64 = distribution(middle).iter().zip(excess).map(|(p, excess)| p * excess).sum();
        if mean > 0.0 { low = middle } else { high = middle }
    }
    distribution((low + high) / 2.0)
}

/// The likeliest distribution whose mean lies `lead` of its own deviations above 1/2.
///
/// That condition is not linear. Each round solves its tangent at the last round's distribution.
fn likeliest_with_lead(counts: [f64; 5], lead: f64) -> [f64; 5] {
    // This start satisfies the condition, and gives the first tangent both signs.
    let mut deviation = (0.25 / lead.abs()).min(0.35);
    let mut mean = 0.5 + lead * deviation;
    let mut distribution = [0.2; 5];
    for _ in 0..100 {
        let excess = PAIR_SCORES.map(|score| {
            score - 0.5 - lead * (deviation + (score - mean).powi(2) / deviation) / 2.0
        });
        distribution = likeliest(counts, excess);
        let before = deviation;
        (mean, deviation) = moments(distribution);
        if (deviation - before).abs() < 1e-12 {
            break;
        }
    }
    distribution
}

#[cfg(test)]
mod tests {
    use super::*;
    use EloModel::{Logistic, Normalized};

    fn test(model: EloModel, elo0: f64, elo1: f64) -> Sprt {
        Sprt { elo0, elo1, alpha: 0.05, beta: 0.05, model }
    }

    /// The figures are those of fastchess's tests.
    #[test]
    fn published_values_are_reproduced() {
        let cases = [
            (test(Logistic, 0.5, 2.5), [223, 9863, 21279, 10037, 246], -3.07),
            (test(Logistic, 0.0, 2.0), [871, 26175, 55983, 26678, 821], -4.98),
            (test(Normalized, 0.0, 2.0), [365, 16618, 36229, 16974, 390], 2.25),
            (test(Normalized, -1.75, 0.25), [127, 4883, 10712, 5150, 104], 3.01),
        ];
        for (test, pairs, published) in cases {
            assert_eq!((100.0 * test.log_likelihood_ratio(pairs)).round() / 100.0, published);
        }
    }

    #[test]
    fn unequal_error_rates_move_the_bounds() {
        let (lower, upper) = Sprt { beta: 0.1, ..test(Logistic, 0.0, 5.0) }.bounds();
        assert_eq!(format!("{lower:.2} {upper:.2}"), "-2.25 2.89");
    }

    #[test]
    fn every_hypothesis_is_met_on_every_small_result() {
        for code in 1..3_u64.pow(5) {
            let pairs: Pairs =
                std::array::from_fn(|kind| (code / 3_u64.pow(kind as u32) % 3).pow(6));
            for elo in [-1000.0, -30.0, 0.0, 5.0, 300.0, 1000.0] {
                let lead = elo / NORMALIZED_ELO_PER_DEVIATION;
                let counts = pairs.map(|count| (count as f64).max(LEAST_COUNT));
                let (mean, deviation) = moments(likeliest_with_lead(counts, lead));
                assert!(((mean - 0.5) / deviation - lead).abs() < 1e-3, "{pairs:?} {elo}");
                assert!(test(Logistic, -1000.0, elo).log_likelihood_ratio(pairs).is_finite());
            }
        }
    }

    #[test]
    fn sweeps_and_twins_end_the_test() {
        for model in [Logistic, Normalized] {
            let test = test(model, 0.0, 10.0);
            assert_eq!(test.decision([0; 5]), None);
            assert_eq!(test.decision([0, 0, 0, 0, 200]), Some(Decision::H1));
            assert_eq!(test.decision([200, 0, 0, 0, 0]), Some(Decision::H0));
            assert_eq!(test.decision([0, 0, 2000, 0, 0]), Some(Decision::H0));
        }
    }

    /// Plays 400 tests between equal players. At 5%, 20 wrong verdicts are expected.
    #[test]
    fn the_error_rate_is_about_alpha() {
        let (test, mut rng) = (test(Logistic, 0.0, 50.0), fastrand::Rng::with_seed(1));
        let mut verdict = || {
            let mut pairs = [0; 5];
            loop {
                pairs[rng.usize(..3) + rng.usize(..3)] += 1;
                if let Some(decision) = test.decision(pairs) {
                    return decision;
                }
            }
        };
        let wrong = (0..400).filter(|_| verdict() == Decision::H1).count();
        assert!((8..=32).contains(&wrong), "{wrong}");
    }
}
