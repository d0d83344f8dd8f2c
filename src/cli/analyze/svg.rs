//! Black's score after each move, as an SVG picture.

use super::graph::series;
use super::summary::title;
use crate::study::{GameReview, MoveReview};

/// The plot's edges and its zero line, in pixels.
const LEFT: f64 = 90.0;
const RIGHT: f64 = 780.0;
const TOP: f64 = 60.0;
const MIDDLE: f64 = 200.0;
const BOTTOM: f64 = 340.0;

const HEAD: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 400"
font-family="sans-serif" font-size="13">
<rect width="820" height="400" fill="#fff"/>"##;
const LEGEND: &str =
    "Score in discs after each move; red: worst mistakes, ringed: the deciding move, shaded: exact";

pub fn draw(review: &GameReview) -> String {
    let (scores, range) = series(review);
    let mut plot = Plot { scores, range, elements: vec![HEAD.to_owned()] };
    plot.label(LEFT, 30.0, r#"font-size="16""#, &title(&review.record));
    plot.shade_exact_part(&review.moves);
    plot.axes();
    plot.curve();
    plot.mark_mistakes(review);
    plot.elements.join("\n") + "\n</svg>\n"
}

struct Plot {
    scores: Vec<f64>,
    range: f64,
    elements: Vec<String>,
}

const CENTRED: &str = r#"text-anchor="middle""#;
const RIGHT_ALIGNED: &str = r#"text-anchor="end""#;

impl Plot {
    fn x(&self, move_number: usize) -> f64 {
        LEFT + (RIGHT - LEFT) * move_number as f64 / self.scores.len().max(1) as f64
    }

    fn y(&self, score: f64) -> f64 {
        MIDDLE - (MIDDLE - TOP) * score / self.range
    }

    fn point(&self, number: usize) -> (f64, f64) {
        (self.x(number), self.y(self.scores[number - 1]))
    }

    fn label(&mut self, x: f64, y: f64, style: &str, text: &str) {
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.elements.push(format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{text}</text>"#));
    }

    fn circle(&mut self, number: usize, style: &str) {
        let (x, y) = self.point(number);
        self.elements.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" {style}/>"#));
    }

    fn shade_exact_part(&mut self, moves: &[MoveReview]) {
        let exact = moves.iter().rev().take_while(|reviewed| reviewed.is_exact()).count();
        if exact > 0 {
            let start = self.x(moves.len() - exact + 1);
            let outline = format!("M{start:.1} {TOP}H{RIGHT}V{BOTTOM}H{start:.1}");
            self.elements.push(format!(r##"<path d="{outline}" fill="#e8f3ea"/>"##));
        }
    }

    fn axes(&mut self) {
        let lines = [(1.0, "Black +"), (0.5, "+"), (0.0, ""), (-0.5, "+"), (-1.0, "White +")];
        for (share, side) in lines {
            let (score, stroke) = (share * self.range, if share == 0.0 { "#666" } else { "#ddd" });
            let y = self.y(score);
            self.elements.push(format!(r#"<path d="M{LEFT} {y}H{RIGHT}" stroke="{stroke}"/>"#));
            self.label(LEFT - 8.0, y + 4.0, RIGHT_ALIGNED, &format!("{side}{}", score.abs()));
        }
        for number in (10..=self.scores.len()).step_by(10) {
            self.label(self.x(number), BOTTOM + 20.0, CENTRED, &number.to_string());
        }
        self.label((LEFT + RIGHT) / 2.0, BOTTOM + 45.0, CENTRED, LEGEND);
    }

    fn curve(&mut self) {
        let points = (1..=self.scores.len()).map(|number| self.point(number));
        let points: Vec<String> = points.map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let style = r##"fill="none" stroke="#1f4e8c" stroke-width="2" stroke-linejoin="round""##;
        self.elements.push(format!(r#"<polyline points="{}" {style}/>"#, points.join(" ")));
    }

    fn mark_mistakes(&mut self, review: &GameReview) {
        for MoveReview { number, mover, played, .. } in review.worst_moves() {
            let (x, y) = self.point(number);
            // A mistake makes a peak or a trough, and its name goes on the open side.
            let offset = if mover.sign() > 0 { 22.0 } else { -13.0 };
            self.circle(number, r##"r="4" fill="#c62828""##);
            self.label(x, y + offset, CENTRED, &format!("{number}. {played}"));
        }
        if let Some(MoveReview { number, .. }) = review.deciding_move() {
            self.circle(number, r##"r="8" fill="none" stroke="#000""##);
        }
    }
}
