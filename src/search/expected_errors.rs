//! How sure the score of a search is.

use super::{Horizon, Report};
use crate::eval::Score;
use crate::eval::learned::{Accuracy, Comparison};

/// The mean absolute errors to be expected of the searches of one board.
#[derive(Clone, Copy)]
pub struct ExpectedErrors {
    pub(super) accuracy: Accuracy,
    pub(super) empties: u32,
    /// The network expects this error of the board's evaluation.
    pub(super) of_evaluation: Score,
}

impl ExpectedErrors {
    /// The error of a score from a search to this horizon. It is zero only for a proof.
    fn of(self, score: Score, horizon: Horizon) -> Option<Score> {
        let (empties, share) = match horizon {
            Horizon::Outcome | Horizon::Exact => return Some(Score::ZERO),
            // Only a proof gives a wipe-out.
            _ if score.abs() == Score::WIPE_OUT => return Some(Score::ZERO),
            Horizon::Plies(_) => (self.empties, 1.0),
            // Its cuts rest on evaluations far from the end.
            Horizon::Selective(selectivity) => {
                (2 * self.empties, selectivity.share_of_error(self.empties))
            }
        };
        let (shallow, expected_error) = (horizon.depth(self.empties), self.of_evaluation.discs());
        let comparison = Comparison { empties, deep: empties, shallow, expected_error };
        let units = share * self.accuracy.error(comparison)? * f64::from(Score::DISC);
        Some(Score(units as i32).clamp(Score::UNIT, Score::WIPE_OUT))
    }

    pub fn added_to(self, mut report: Report) -> Report {
        for line in &mut report.lines {
            line.error = self.of(line.score, report.horizon);
        }
        report
    }
}
