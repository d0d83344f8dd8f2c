//! Draws the board. Blue is Black, who moves first, and red is White.

use console::{StyledObject, colors_enabled, style};

use crate::board::{Color, Game, Move, Square};

pub const COMMANDS: &str = "Type a square such as f5, or: rules, hint, undo, redo, resign, new, swap,\n\
                            level NAME, depth N, notes, save [FILE], quit";

pub fn color_name(color: Color) -> &'static str {
    ["Blue", "Red"][color.index()]
}

/// The shapes alone tell the sides apart, so that a copy of the board can be read.
pub fn disc(color: Color) -> StyledObject<&'static str> {
    let shapes = if colors_enabled() { ["●", "○"] } else { ["X", "O"] };
    let symbol = style(shapes[color.index()]).bright();
    if color == Color::Black { symbol.blue() } else { symbol.red() }
}

/// The board has a dot on each legal move if `show_moves`, and brackets around the last disc placed.
pub fn board(game: &Game, show_moves: bool) -> String {
    let position = game.position();
    let last = game.moves().iter().rfind(|&&played| played != Move::Pass);
    let cell = |square: Square| match position.cell(square) {
        Some(color) if last == Some(&Move::Place(square)) => format!("[{}]", disc(color)),
        Some(color) => format!(" {} ", disc(color)),
        None if show_moves && position.board.moves().contains(square) => {
            format!(" {} ", style("·").dim())
        }
        None => "   ".to_owned(),
    };
    let rule = |left: &str, joint: &str, right: &str| {
        format!("  {}\n", style(format!("{left}{}{right}", ["───"; 8].join(joint))).dim())
    };
    let wall = style("│").dim().to_string();
    let row = |row: usize| {
        let cells: Vec<String> =
            (0..8).filter_map(|column| Square::at(column, row)).map(cell).collect();
        format!("{} {wall}{}{wall}\n", row + 1, cells.join(&wall))
    };
    let rows: Vec<String> = (0..8).map(row).collect();
    format!(
        "    a   b   c   d   e   f   g   h\n{}{}{}",
        rule("┌", "┬", "┐"),
        rows.join(&rule("├", "┼", "┤")),
        rule("└", "┴", "┘")
    )
}
