//! The boards of the opening, which are few enough to be listed.

use std::collections::BTreeSet;

use super::selfplay::with_a_move;
use crate::board::{Board, SquareSet};

#[derive(Clone, Copy, Debug)]
pub struct FirstPlies {
    pub plies: u32,
    /// Also list the games in which one side is given corners. Each corner counts as a ply.
    pub handicaps: bool,
}

impl FirstPlies {
    /// Each board with a move to make, once up to symmetry, from the emptiest on.
    pub fn boards(self) -> Vec<Board> {
        let (mut boards, mut layer) = (Vec::new(), BTreeSet::new());
        for ply in 0..=self.plies {
            let mut next: Vec<Board> = layer.into_iter().flat_map(children).collect();
            if ply == 0 || self.handicaps {
                next.extend(starts_with_corners(ply));
            }
            layer = next.into_iter().map(Board::canonical).collect();
            boards.extend(&layer);
        }
        boards
    }
}

fn children(board: Board) -> impl Iterator<Item = Board> {
    board.moves().into_iter().filter_map(move |square| with_a_move(board.played(square)))
}

/// The standard start with any `count` corners for one side, and with either side to move.
fn starts_with_corners(count: u32) -> impl Iterator<Item = Board> {
    let mut choices = vec![SquareSet::EMPTY];
    for corner in SquareSet::CORNERS {
        choices.extend(choices.clone().into_iter().map(|others| others | SquareSet::of(corner)));
    }
    choices.into_iter().filter(move |corners| corners.len() == count).flat_map(|corners| {
        let board = Board { mover: Board::START.mover | corners, ..Board::START };
        [board, board.passed()]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_plies_are_listed_once_each() {
        let boards = FirstPlies { plies: 5, handicaps: false }.boards();
        assert_eq!(boards.len(), 1 + 1 + 3 + 14 + 60 + 322);
    }

    #[test]
    fn a_corner_lies_on_either_diagonal_and_either_side_moves() {
        let boards = FirstPlies { plies: 1, handicaps: true }.boards();
        assert_eq!(boards.len(), 1 + 1 + 2 * 2);
    }
}
