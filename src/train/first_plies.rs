//! The boards of the opening, which are few enough to be listed.

use std::collections::BTreeSet;

use crate::board::Board;

/// Each board of the first `plies` that has a move to make, once up to symmetry, from the emptiest on.
pub fn boards(plies: u32) -> Vec<Board> {
    let children = |board: &Board| {
        let board = *board;
        board.moves().into_iter().filter_map(move |square| board.played(square).with_a_move())
    };
    let next = |layer: &BTreeSet<Board>| {
        Some(layer.iter().flat_map(children).map(Board::canonical).collect())
    };
    let layers = std::iter::successors(Some(BTreeSet::from([Board::START.canonical()])), next);
    layers.take(plies as usize + 1).flatten().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_plies_are_listed_once_each() {
        assert_eq!(super::boards(5).len(), 1 + 1 + 3 + 14 + 60 + 322);
    }
}
