//! A last step of the evaluation, which moves the score away from a draw.
//!
//! Weights of version 4 were fitted with a leaning toward a draw, and their gain makes up for a part
//! of it. It fades toward a wipe-out. Training makes no gain, as its fit has no such leaning.

use crate::eval::Score;

/// The integer that stands for a gain of 1.
const UNIT: i32 = 256;

/// The share by which a score near a draw grows, in 256ths. Being below 1, it reorders no scores.
#[derive(Clone, Copy, Debug)]
pub struct Gain(pub(super) u8);

impl Gain {
    pub const NONE: Self = Self(0);

    /// The score must be at most a wipe-out.
    #[inline(always)]
    pub(super) fn applied_to(self, score: Score) -> Score {
        let room = score.0 * (Score::WIPE_OUT - score.abs()).0 / Score::WIPE_OUT.0;
        score + Score(room * i32::from(self.0) / UNIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_fades_toward_a_wipe_out() {
        let scores = [0, 400, -3200, 6000].map(|score| Gain(64).applied_to(Score(score)).0);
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
