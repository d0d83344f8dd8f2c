//! What a book stores: one entry for each position, reduced by symmetry.
//!
//! An entry has only the best move that leaves the book, its leaf. Links and values follow from
//! which entries exist, so books can be merged entry by entry.

use std::collections::BTreeMap;

use crate::board::{Board, Square, SquareSet};
use crate::eval::Score;
use crate::search::Horizon;

/// What the book knows about one canonical board, on which the mover has a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The best move that leads to no entry; `None` if every move leads to one.
    pub leaf: Option<(Square, Score)>,
    /// The horizon of the search behind `leaf`: a count of plies, or exact.
    pub horizon: Horizon,
    /// Learned and added games that passed through here.
    pub games: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    pub entries: BTreeMap<Board, Entry>,
}

impl Book {
    pub fn contains(&self, board: Board) -> bool {
        self.entries.contains_key(&board)
    }

    /// The board whose entry follows a move, and the sign that makes its score the mover's.
    #[inline]
    pub fn after(board: Board, square: Square) -> (Board, i32) {
        let next = board.played(square);
        if next.moves().is_empty() {
            (next.passed().canonical(), 1)
        } else {
            (next.canonical(), -1)
        }
    }

    /// The moves that lead to no board that `is_known`.
    pub fn exits(board: Board, is_known: impl Fn(Board) -> bool) -> SquareSet {
        board
            .moves()
            .into_iter()
            .filter(|&square| !is_known(Self::after(board, square).0))
            .collect()
    }

    /// Whether an entry no longer names its best way out, once the boards that `is_known` are in
    /// the book.
    pub fn is_stale(board: Board, entry: Entry, is_known: impl Fn(Board) -> bool) -> bool {
        match entry.leaf {
            Some((square, _)) => is_known(Self::after(board, square).0),
            None => !Self::exits(board, is_known).is_empty(),
        }
    }

    /// Adds the other book's positions. Where both have one, an entry that is not stale wins, then
    /// the deeper one, and then the other book's. The greater count of games stays, so merging a
    /// book twice changes nothing.
    pub fn merge(&mut self, other: &Self) {
        let mut contested = Vec::new();
        for (&board, &entry) in &other.entries {
            if *self.entries.entry(board).or_insert(entry) != entry {
                contested.push((board, entry));
            }
        }
        for (board, entry) in contested {
            let own = self.entries[&board];
            let merit = |entry: Entry| {
                (!Self::is_stale(board, entry, |next| self.contains(next)), entry.horizon)
            };
            let winner = if merit(own) > merit(entry) { own } else { entry };
            self.entries.insert(board, Entry { games: own.games.max(entry.games), ..winner });
        }
    }
}
