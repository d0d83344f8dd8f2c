//! Black's score after each move, as a picture in text or SVG.

use std::fmt::Write;

use super::Review;
use super::summary::{deciding_move, worst_mistakes};
use crate::search::Reach;

/// Rows of text above the zero line, and below it.
const HALF_HEIGHT: i32 = 4;

/// The scores in discs, and a round number that none of them exceeds.
fn series(review: &Review) -> (Vec<f64>, f64) {
    let scores: Vec<f64> = review
        .verdicts
        .iter()
        .map(|verdict| verdict.score.discs() * f64::from(verdict.mover.sign()))
        .collect();
    let greatest = scores.iter().fold(1.0, |greatest: f64, score| greatest.max(score.abs()));
    (scores, (greatest / 8.0).ceil() * 8.0)
}

/// One column for each move, in half-row steps.
pub fn text(review: &Review) -> String {
    let (scores, range) = series(review);
    let mut picture = String::new();
    for row in (-HALF_HEIGHT..=HALF_HEIGHT).rev() {
        let cell = |score: &f64| match (score / range * f64::from(2 * HALF_HEIGHT * row.signum()))
            .round() as i32
            - 2 * row.abs()
        {
            _ if row == 0 => '─',
            0.. => '█',
            -1 if row > 0 => '▄',
            -1 => '▀',
            _ => ' ',
        };
        let label = match row {
            HALF_HEIGHT => format!("Black +{range}"),
            0 => "0".to_owned(),
            _ if row == -HALF_HEIGHT => format!("White +{range}"),
            _ => String::new(),
        };
        _ = writeln!(
            picture,
            "{label:>9} │{}",
            scores.iter().map(cell).collect::<String>().trim_end()
        );
    }
    let numbers: String =
        (1..=scores.len() / 10).map(|tens| format!("{:>10}", tens * 10)).collect();
    format!("{picture}{:>9}  {numbers}\n", "move")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn svg(review: &Review) -> String {
    const LEFT: f64 = 90.0;
    const RIGHT: f64 = 780.0;
    const MIDDLE: f64 = 200.0;
    const HALF: f64 = 140.0;
    let (scores, range) = series(review);
    let x = |number: usize| LEFT + (RIGHT - LEFT) * number as f64 / scores.len().max(1) as f64;
    let y = |score: f64| MIDDLE - HALF * score / range;
    let label = |x: f64, y: f64, anchor: &str, text: &str| {
        format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>\n",
            escaped(text)
        )
    };

    let mut picture = String::from(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 820 400\" font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"820\" height=\"400\" fill=\"#fff\"/>\n",
    );
    if let Some(first) = review.verdicts.iter().position(|verdict| verdict.reach == Reach::Exact) {
        let proven_to_end = review
            .verdicts
            .iter()
            .rposition(|verdict| verdict.reach != Reach::Exact)
            .map_or(first, |last| last + 1);
        let start = x((proven_to_end + 1).min(scores.len()));
        _ = writeln!(
            picture,
            "<rect x=\"{start:.1}\" y=\"{}\" width=\"{:.1}\" height=\"{}\" fill=\"#e8f3ea\"/>",
            MIDDLE - HALF,
            RIGHT - start,
            2.0 * HALF
        );
        picture += &label(RIGHT, MIDDLE - HALF - 6.0, "end", "shaded: exact");
    }
    picture +=
        &format!("<g font-size=\"16\">{}</g>\n", label(LEFT, 30.0, "start", &review.title()));
    for (share, side) in [(1.0, "Black +"), (0.5, "+"), (0.0, ""), (-0.5, "+"), (-1.0, "White +")] {
        let (height, stroke) = (y(share * range), if share == 0.0 { "#666" } else { "#ddd" });
        _ = writeln!(picture, "<path d=\"M{LEFT} {height}H{RIGHT}\" stroke=\"{stroke}\"/>");
        picture +=
            &label(LEFT - 8.0, height + 4.0, "end", &format!("{side}{}", (share * range).abs()));
    }
    for number in (10..=scores.len()).step_by(10) {
        picture += &label(x(number), MIDDLE + HALF + 20.0, "middle", &number.to_string());
    }
    picture += &label(
        (LEFT + RIGHT) / 2.0,
        385.0,
        "middle",
        "Score in discs after each move; red: worst mistakes, ringed: the deciding move",
    );

    let points: Vec<String> = (1..)
        .zip(&scores)
        .map(|(number, &score)| format!("{:.1},{:.1}", x(number), y(score)))
        .collect();
    _ = writeln!(
        picture,
        "<polyline points=\"{}\" fill=\"none\" stroke=\"#1f4e8c\" stroke-width=\"2\" stroke-linejoin=\"round\"/>",
        points.join(" ")
    );
    let circle = |place: usize, style: &str| {
        format!("<circle cx=\"{:.1}\" cy=\"{:.1}\" {style}/>\n", x(place + 1), y(scores[place]))
    };
    for place in worst_mistakes(&review.verdicts) {
        let verdict = review.verdicts[place];
        // A mistake makes a peak or a trough, and its name goes on the open side.
        let offset = if verdict.mover.sign() > 0 { 22.0 } else { -13.0 };
        picture += &circle(place, "r=\"4\" fill=\"#c62828\"");
        picture += &label(
            x(place + 1),
            y(scores[place]) + offset,
            "middle",
            &format!("{}. {}", place + 1, verdict.played),
        );
    }
    picture.extend(
        deciding_move(&review.verdicts)
            .map(|place| circle(place, "r=\"8\" fill=\"none\" stroke=\"#000\"")),
    );
    picture + "</svg>\n"
}
