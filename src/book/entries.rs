//! What a book stores: one entry for each position, reduced by symmetry.
//!
//! An entry has only the best move that leaves the book, its leaf. Links and values follow from
//! which entries exist, so books can be merged entry by entry.

use std::collections::BTreeMap;

use crate::board::{Board, Move, Square, SquareSet};
use crate::eval::Score;
use crate::search::{Control, Horizon, Plan, Searcher};

/// What the book knows about one canonical board, on which the mover has a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The best move that leads to no entry; `None` if every move leads to one.
    pub leaf: Option<(Square, Score)>,
    /// Of the search behind `leaf`: a count of plies, or exact.
    pub horizon: Horizon,
    /// Learned and added games that passed through here.
    pub games: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    pub entries: BTreeMap<Board, Entry>,
}

impl Entry {
    /// Searches for the best of the moves `among`. `None` if the search was stopped.
    pub fn search(
        board: Board,
        among: SquareSet,
        goal: Horizon,
        searcher: &mut Searcher,
        control: &Control,
    ) -> Option<Self> {
        let mut entry = Self { leaf: None, horizon: goal, games: 0 };
        if !among.is_empty() {
            let report = searcher.search(
                board,
                &Plan { among, ..Plan::best_move(goal) },
                control,
                &mut |_| {},
            );
            let (Move::Place(square), true) = (report.best().first_move(), report.horizon == goal)
            else {
                return None;
            };
            entry.leaf = Some((square, report.best().score));
        }
        Some(entry)
    }
}

impl Book {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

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

    /// Whether the entry is missing or stale.
    pub fn needs_search(&self, board: Board) -> bool {
        self.entries
            .get(&board)
            .is_none_or(|&entry| Self::is_stale(board, entry, |next| self.contains(next)))
    }

    /// Makes or replaces an entry, but keeps its count of games.
    pub fn renew(&mut self, board: Board, entry: Entry) {
        let own = self.entries.entry(board).or_insert(entry);
        *own = Entry { games: own.games, ..entry };
    }

    /// Makes or renews the entry of a canonical board, unless the search is stopped.
    pub fn search_entry(
        &mut self,
        board: Board,
        goal: Horizon,
        searcher: &mut Searcher,
        control: &Control,
    ) {
        let among = Self::exits(board, |next| self.contains(next));
        if let Some(entry) = Entry::search(board, among, goal, searcher, control) {
            self.renew(board, entry);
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
