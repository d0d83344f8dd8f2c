//! Black's score after each move, as a picture in text.

use crate::study::{GameReview, MoveReview};

/// Rows of text above the zero line, and below it.
const HALF_HEIGHT: i32 = 4;

/// The scores in discs, and a round number that none of them exceeds.
pub fn series(review: &GameReview) -> (Vec<f64>, f64) {
    let for_black =
        |reviewed: &MoveReview| reviewed.score.discs() * f64::from(reviewed.mover.sign());
    let scores = Vec::from_iter(review.moves.iter().map(for_black));
    let greatest = scores.iter().fold(1.0, |greatest: f64, score| greatest.max(score.abs()));
    (scores, (greatest / 8.0).ceil() * 8.0)
}

/// One column for each move, in half-row steps.
pub fn text(review: &GameReview) -> String {
    let (scores, range) = series(review);
    let mut picture = String::new();
    for row in (-HALF_HEIGHT..=HALF_HEIGHT).rev() {
        let cell = |score: &f64| {
            let half_rows = score / range * f64::from(2 * HALF_HEIGHT * row.signum());
            match half_rows.round() as i32 - 2 * row.abs() {
                _ if row == 0 => '─',
                0.. => '█',
                -1 if row > 0 => '▄',
                -1 => '▀',
                _ => ' ',
            }
        };
        let label = match row {
            HALF_HEIGHT => format!("Black +{range}"),
            0 => "0".to_owned(),
            _ if row == -HALF_HEIGHT => format!("White +{range}"),
            _ => String::new(),
        };
        let cells: String = scores.iter().map(cell).collect();
        picture += &format!("{label:>9} │{}\n", cells.trim_end());
    }
    let numbers: String =
        (1..=scores.len() / 10).map(|tens| format!("{:>10}", tens * 10)).collect();
    format!("{picture}{:>9}  {numbers}\n", "move")
}
