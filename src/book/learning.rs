//! Adding to a book: searching its entries, and learning a game into the user's file.

use std::path::{Path, PathBuf};

use super::layered::over_embedded;
use super::{Book, BookChoice, Entry, LayeredBook, Tree};
use crate::board::{Board, Game, Move, SquareSet};
use crate::search::{Control, Horizon, Plan, Searcher};
use crate::storage::FileError;

/// A learned game ends in an exact score once this few squares are empty.
const LEARN_EXACT: u32 = 18;
/// The plies for learning: the GUI's depth, but within this range.
const LEARN_DEPTHS: (u32, u32) = (12, 20);
/// The plies for what is left of a game when learning is stopped.
const HURRIED_DEPTH: u32 = 4;

/// The plies to which the positions of a learned game are searched.
#[derive(Clone, Copy)]
pub enum LearningDepth {
    Fixed(u32),
    /// The plies are kept within `LEARN_DEPTHS`, and are no fewer than the book had.
    Near(u32),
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
}

impl LayeredBook {
    /// Tells one book's contents from another's.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.tree().book().body())
    }

    /// The user's file.
    pub fn path(&self) -> Option<PathBuf> {
        if let BookChoice::File(path) = &self.choice { Some(path.clone()) } else { None }
    }

    /// Adds a game to the user's file. If stopped, it hurries, but still saves the whole game.
    /// Before each position it calls `on_position` with the count of those done, and of all.
    pub fn learn(
        &mut self,
        path: &Path,
        game: &Game,
        depth: LearningDepth,
        searcher: &mut Searcher,
        control: &Control,
        on_position: &mut dyn FnMut(usize, usize),
    ) -> Result<(), FileError> {
        let plies = match depth {
            LearningDepth::Fixed(plies) => plies,
            LearningDepth::Near(plies) => plies.clamp(LEARN_DEPTHS.0, LEARN_DEPTHS.1),
        };
        let boards = game.positions().iter().map(|position| position.board.canonical());
        let boards: Vec<Board> = boards
            .filter(|board| !board.moves().is_empty() && board.empties().len() >= LEARN_EXACT)
            .collect();

        // From the end, so that each position's search leaves out the move that was played.
        let mut book = over_embedded(Book::load(path)?);
        for (done, &board) in boards.iter().rev().enumerate() {
            on_position(done, boards.len());
            let mut goal = if board.empties().len() == LEARN_EXACT {
                Horizon::Exact
            } else {
                Horizon::of_depth(plies, board)
            };
            // An entry keeps its depth, unless the user has forbidden so deep a search.
            let before = book.entries.get(&board).map(|entry| entry.horizon);
            if matches!(depth, LearningDepth::Near(_)) {
                goal = goal.max(before.unwrap_or(goal));
            }
            if book.needs_search(board) || before < Some(goal) {
                book.search_entry(board, goal, searcher, control);
            }
            // Only a search that was stopped leaves the entry wanting.
            if book.needs_search(board) {
                book.search_entry(
                    board,
                    Horizon::Plies(HURRIED_DEPTH),
                    searcher,
                    &Control::default(),
                );
            }
        }

        let own = Book::update(path, |own| {
            for board in boards {
                let games =
                    own.entries.get(&board).map_or(0, |entry| entry.games).saturating_add(1);
                own.entries.insert(board, Entry { games, ..book.entries[&board] });
            }
        })?;
        self.own = Tree::new(over_embedded(own));
        Ok(())
    }
}
