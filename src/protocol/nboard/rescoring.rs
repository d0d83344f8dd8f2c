//! Combining the lines of two searches of one position.

use crate::board::Move;
use crate::eval::Score;
use crate::search::{Line, Report};

/// A proof of the outcome bounds a score, but says nothing of its size. So each move keeps its
/// score and line from the iteration before, as far as the proof allows.
pub fn proof_with_estimates(proof: &Report, estimates: &Report) -> Report {
    rescored(proof, estimates, |line, estimate| {
        let sign = line.score.0.signum();
        // Final scores are even, so a win is one by at least two discs.
        let bound = Score(sign * line.score.0.abs().max(2 * Score::DISC));
        match sign != 0 && sign * estimate.score.0 >= sign * bound.0 {
            true => estimate.clone(),
            false => Line { score: bound, ..line.clone() },
        }
    })
}

/// Changes each line that has one with the same first move in `others`, and sorts them again.
pub fn rescored(report: &Report, others: &Report, change: impl Fn(&Line, &Line) -> Line) -> Report {
    let other_for = |first: Move| others.lines.iter().find(|other| other.first_move() == first);
    let changed = |line: &Line| {
        other_for(line.first_move()).map_or_else(|| line.clone(), |other| change(line, other))
    };
    let mut lines: Vec<Line> = report.lines.iter().map(changed).collect();
    lines.sort_by_key(|line| -line.score);
    Report { lines, ..*report }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Horizon;

    fn report(discs: &[(&str, i32)]) -> Report {
        let line = |&(square, discs): &(&str, i32)| {
            Line::new(Score::from_discs(discs), vec![square.parse().unwrap()])
        };
        Report { lines: discs.iter().map(line).collect(), horizon: Horizon::Outcome, nodes: 0 }
    }

    #[test]
    fn an_estimate_stands_only_where_the_proof_agrees() {
        let proof = report(&[("a1", 4), ("b1", 2), ("c1", 2), ("d1", 0), ("e1", -2), ("f1", -6)]);
        let estimates = report(&[("c1", 18), ("d1", 6), ("a1", 2), ("f1", 2), ("e1", -30)]);
        let merged =
            report(&[("c1", 18), ("a1", 4), ("b1", 2), ("d1", 0), ("f1", -6), ("e1", -30)]);
        assert_eq!(proof_with_estimates(&proof, &estimates), merged);
    }
}
