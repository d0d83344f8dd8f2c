//! A game's last position as SVG, for notebooks.

use std::fmt::Write;

use crate::{Color, Game, Move, Square};

/// The side of a square, and the margin for the coordinates, in pixels.
const CELL: usize = 36;
const MARGIN: usize = 20;

/// Draws the board with a dot on each legal move, and a red one on the last disc placed.
pub fn draw(game: &Game) -> String {
    let (position, size) = (game.position(), MARGIN + 8 * CELL + 1);
    let centre = |line: usize| MARGIN + line * CELL + CELL / 2;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}" viewBox="0 0 {size} {size}" font-family="sans-serif" font-size="12" text-anchor="middle" fill="gray">"#
    );
    for (line, letter) in ('a'..='h').enumerate() {
        let (middle, baseline) = (centre(line), centre(line) + 4);
        _ = write!(
            svg,
            r#"<text x="{middle}" y="14">{letter}</text><text x="10" y="{baseline}">{}</text>"#,
            line + 1
        );
    }
    let last = game.moves().iter().rfind(|&&played| played != Move::Pass);
    for square in Square::all() {
        let (x, y) = (centre(square.column()), centre(square.row()));
        let (left, top) = (x - CELL / 2, y - CELL / 2);
        _ = write!(
            svg,
            r#"<rect x="{left}" y="{top}" width="{CELL}" height="{CELL}" fill="seagreen" stroke="darkgreen"/>"#
        );
        let mut circle = |radius: usize, fill: &str| {
            _ = write!(svg, r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#)
        };
        match position.cell(square) {
            Some(Color::Black) => circle(15, "black"),
            Some(Color::White) => circle(15, "white"),
            None if position.legal_moves().contains(square) => circle(3, "darkgreen"),
            None => {}
        }
        if last == Some(&Move::Place(square)) {
            circle(3, "red");
        }
    }
    svg + "</svg>"
}
