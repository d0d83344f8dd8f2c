//! GTP's answers about a position.

use anyhow::{Result, ensure};

use crate::board::{Color, Move, Position, Square};

pub fn final_score(position: Position) -> Result<String> {
    ensure!(position.is_over(), "cannot score");
    Ok(match position.black_score() {
        0 => "0".to_owned(),
        margin => format!("{}+{}", if margin > 0 { "B" } else { "W" }, margin.abs()),
    })
}

pub fn legal_moves(position: Position) -> String {
    let squares =
        position.legal_moves().into_iter().map(|square| square.to_string().to_uppercase());
    Vec::from_iter(squares.chain(position.must_pass().then(|| Move::Pass.to_string()))).join(" ")
}

fn cells(position: Position, row: usize) -> String {
    let symbol = |square| position.cell(square).map_or(".", |color| ["X", "O"][color.index()]);
    Vec::from_iter((0..8).filter_map(|column| Square::at(column, row)).map(symbol)).join(" ")
}

/// GoGui counts its rows from the bottom.
pub fn gogui_board(position: Position) -> String {
    Vec::from_iter((0..8).rev().map(|row| cells(position, row))).join("\n")
}

pub fn diagram(position: Position) -> String {
    let rows: String =
        (0..8).map(|row| format!("{} {}\n", row + 1, cells(position, row))).collect();
    let [black, white] = Color::BOTH.map(|color| position.discs(color).len());
    let to_move = format!("{} to move", position.turn);
    let state = if position.is_over() { "the game is over" } else { &to_move };
    format!("\n  A B C D E F G H\n{rows}Black (X) {black}, White (O) {white}; {state}")
}
