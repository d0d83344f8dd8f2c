//! The last step of an evaluation, which moves its score away from a draw.
//!
//! A fit leans toward a draw wherever the network is unsure. A search clears up much of that doubt
//! but keeps the leaning, so its scores would be too small. The nearer a score is to a wipe-out,
//! the less room it has to grow.

use crate::eval::Score;

/// The integer that stands for a gain of 1.
const UNIT: i32 = 256;

/// The share by which a score near a draw grows, in 256ths. Being below 1, it reorders no scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gain(pub(super) u8);

impl Gain {
    pub const NONE: Self = Self(0);

    /// The nearest one to this share.
    pub fn new(share: f64) -> Self {
        Self((share * f64::from(UNIT)).round() as u8)
    }

    pub fn share(self) -> f64 {
        f64::from(self.0) / f64::from(UNIT)
    }

    /// What a gain of 1 adds to a score of at most a wipe-out.
    #[inline(always)]
    pub fn room(score: Score) -> Score {
        Score(score.0 * (Score::WIPE_OUT - score.abs()).0 / Score::WIPE_OUT.0)
    }

    #[inline(always)]
    pub(super) fn applied_to(self, score: Score) -> Score {
        score + Score(Self::room(score).0 * i32::from(self.0) / UNIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_fades_toward_a_wipe_out() {
        let scores = [0, 400, -3200, 6000].map(|score| Gain::new(0.25).applied_to(Score(score)).0);
        assert_eq!(scores, [0, 493, -3600, 6093]);
    }

    #[test]
    fn every_gain_keeps_the_order_of_scores_and_stops_short_of_a_wipe_out() {
        for gain in (0..=u8::MAX).map(Gain) {
            let scores: Vec<Score> =
                (-6399..=6399).map(|score| gain.applied_to(Score(score))).collect();
            assert!(scores.is_sorted(), "{gain:?}");
            assert_eq!((scores[0], scores[12_798]), (Score(-6399), Score(6399)));
        }
    }
}
