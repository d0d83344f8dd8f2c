//! How unlikely a line is to matter. Each move that was tried late at its node makes the line
//! less likely to be best play, so a wrong cut there costs less, and the pruning margins narrow.

use super::Parameters;
use crate::eval::Score;

/// The integer that stands for a whole margin.
const WHOLE: i32 = 256;
/// A line this late has the margins that the parameters state. An earlier one has wider ones.
const USUAL: i32 = 40;
/// By the count of the moves that were tried before: 16 log2(1 + count).
const RANKS: [i32; 8] = [0, 16, 25, 32, 37, 41, 45, 48];

/// In 256ths of a margin. The principal variation has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lateness(u8);

impl Lateness {
    /// That of a move which follows `tried` others at this line's end.
    #[inline(always)]
    pub fn after(self, tried: u32, parameters: &Parameters) -> Self {
        let kept = i32::from(self.0) * parameters.lateness_kept / 64;
        let added = RANKS[(tried as usize).min(RANKS.len() - 1)] * parameters.lateness_step / 16;
        Self((kept + added).min(parameters.most_lateness) as u8)
    }

    #[inline(always)]
    pub fn scale(self, margin: Score) -> Score {
        Score(margin.0 * (WHOLE + USUAL - i32::from(self.0)) / WHOLE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_moves_narrow_a_margin_down_to_a_limit_and_first_moves_widen_it_again() {
        let margin = |line: &[u32]| {
            let after = |late: Lateness, &tried| late.after(tried, &Parameters::DEFAULT);
            line.iter().fold(Lateness::default(), after).scale(Score(1000))
        };
        let widest_first = [&[0, 0][..], &[1, 0, 0], &[1], &[5], &[5, 5], &[30; 60]].map(margin);
        assert!(widest_first.is_sorted_by(|wider, next| wider > next), "{widest_first:?}");
        assert!(margin(&[0]) == margin(&[]) && margin(&[30; 60]) > Score(400));
    }
}
