//! Positions reduced by symmetry, with values backed up by negamax.
//!
//! An entry stores only the best move that leaves the book. Links and values follow from which
//! entries exist, so books can be merged entry by entry.

use std::collections::{BTreeMap, HashMap};

use crate::board::{Board, Move, Square, SquareSet};
use crate::eval::Score;
use crate::search::{Control, Horizon, Line, Plan, Report, Searcher};

/// What the book knows about one canonical board, on which the mover has a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The best move that leads to no entry; `None` if every move leads to one.
    pub leaf: Option<(Square, Score)>,
    /// Of the search behind `leaf`: a count of plies, or exact.
    pub horizon: Horizon,
    /// Learned games that passed through here.
    pub games: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    pub(super) entries: BTreeMap<Board, Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub square: Square,
    pub score: Score,
    /// Of the search behind the entry that it leads to, or behind the move itself if none.
    pub horizon: Horizon,
    pub games: u32,
    /// The entry that it leads to; `None` for the move that leaves the book.
    pub next: Option<Board>,
}

/// A book move, followed by the book's best play for both sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookLine {
    pub known: BookMove,
    pub moves: Vec<Move>,
}

impl BookMove {
    /// Whether a search to `goal` would know no more about the move. One that stays in the book
    /// has the searches of all later entries behind it.
    pub fn is_as_good_as(self, goal: Horizon) -> bool {
        self.next.is_some() || self.horizon >= goal
    }

    pub fn report(self) -> Report {
        Report {
            lines: vec![Line { score: self.score, moves: vec![Move::Place(self.square)] }],
            horizon: self.horizon,
            nodes: 0,
        }
    }
}

impl Book {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn boards_with_empties(&self, empties: u32) -> Vec<Board> {
        self.entries.keys().copied().filter(|board| board.empties().len() == empties).collect()
    }

    /// The board whose entry follows a move, and the sign that makes its score the mover's.
    pub fn after(board: Board, square: Square) -> (Board, i32) {
        let next = board.played(square);
        if next.moves().is_empty() {
            (next.passed().canonical(), 1)
        } else {
            (next.canonical(), -1)
        }
    }

    fn leaves(&self, board: Board) -> SquareSet {
        board
            .moves()
            .into_iter()
            .filter(|&square| !self.entries.contains_key(&Self::after(board, square).0))
            .collect()
    }

    /// Whether the entry is missing, or names as its leaf a move that now leads to an entry.
    pub fn needs_search(&self, board: Board) -> bool {
        self.entries.get(&board).is_none_or(|entry| {
            entry.leaf.is_some_and(|(square, _)| !self.leaves(board).contains(square))
        })
    }

    /// Makes or renews the entry of a canonical board. Returns false if the search was stopped.
    pub fn search_entry(
        &mut self,
        board: Board,
        goal: Horizon,
        searcher: &mut Searcher,
        control: &Control,
    ) -> bool {
        let among = self.leaves(board);
        let mut entry = Entry {
            leaf: None,
            horizon: goal,
            games: self.entries.get(&board).map_or(0, |entry| entry.games),
        };
        if !among.is_empty() {
            let report = searcher.search(
                board,
                &Plan { among, ..Plan::best_move(goal) },
                control,
                &mut |_| {},
            );
            let (Move::Place(square), true) = (report.best().first_move(), report.horizon == goal)
            else {
                return false;
            };
            entry.leaf = Some((square, report.best().score));
        }
        self.entries.insert(board, entry);
        true
    }
}

/// Works out values, remembering those it has.
pub struct Negamax<'a> {
    book: &'a Book,
    /// By canonical board and the mover's value of a proven draw.
    known: HashMap<(Board, i32), Option<Score>>,
}

impl<'a> Negamax<'a> {
    pub fn new(book: &'a Book) -> Self {
        Self { book, known: HashMap::new() }
    }

    /// The book's moves for any image of a board, best first. `draw` is what a proven draw is
    /// worth to the mover.
    pub fn moves(&mut self, board: Board, draw: Score) -> Vec<BookMove> {
        let canonical = board.canonical();
        let Some(&entry) = self.book.entries.get(&canonical) else { return Vec::new() };
        let leaf = entry.leaf.map(|(square, score)| (Book::after(canonical, square).0, score));
        // Only a score at the end of a line can be proven, not one that is backed up.
        let unproven = |entry: Entry| Horizon::Plies(entry.horizon.depth(board.empties().len()));
        let mut moves = Vec::new();
        for square in board.moves() {
            let (next, sign) = Book::after(board, square);
            if let Some(value) = self.value(next, sign * draw.0) {
                let next_entry = self.book.entries[&next];
                moves.push(BookMove {
                    square,
                    score: Score(sign * value.0),
                    horizon: unproven(next_entry),
                    games: next_entry.games,
                    next: Some(next),
                });
            } else if let Some((_, score)) = leaf.filter(|&(target, _)| target == next) {
                let (score, horizon) =
                    if entry.horizon == Horizon::Exact && score.0 == 0 && draw.0 != 0 {
                        (draw, unproven(entry))
                    } else {
                        (score, entry.horizon)
                    };
                moves.push(BookMove { square, score, horizon, games: 0, next: None });
            }
        }
        moves.sort_by_key(|known| -known.score);
        moves
    }

    fn value(&mut self, board: Board, draw: i32) -> Option<Score> {
        self.book.entries.get(&board)?;
        if let Some(&value) = self.known.get(&(board, draw)) {
            return value;
        }
        let value = self.moves(board, Score(draw)).first().map(|best| best.score);
        self.known.insert((board, draw), value);
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    /// Gives the position after `moves` an entry whose leaf is the move `leaf`.
    fn add(book: &mut Book, moves: &str, leaf: &str, score: i32, horizon: Horizon) {
        let board = sample::game(moves).position().board;
        let target = Book::after(board, leaf.parse().unwrap()).0;
        let canonical = board.canonical();
        let square = canonical
            .moves()
            .into_iter()
            .find(|&square| Book::after(canonical, square).0 == target);
        book.entries.insert(
            canonical,
            Entry { leaf: Some((square.unwrap(), Score(score))), horizon, games: 0 },
        );
    }

    fn scores(book: &Book, moves: &str, draw: i32) -> Vec<(String, i32)> {
        let known = Negamax::new(book).moves(sample::game(moves).position().board, Score(draw));
        known.iter().map(|known| (known.square.to_string(), known.score.0)).collect()
    }

    #[test]
    fn values_are_backed_up_for_every_image() {
        let mut book = Book::default();
        add(&mut book, "f5", "f4", -500, Horizon::Plies(8));
        add(&mut book, "f5d6", "c3", 40, Horizon::Plies(8));
        add(&mut book, "f5f6", "e6", 90, Horizon::Plies(8));
        assert_eq!(
            scores(&book, "f5", 0),
            [("d6".into(), -40), ("f6".into(), -90), ("f4".into(), -500)]
        );
        assert_eq!(
            scores(&book, "d3", 0),
            [("c5".into(), -40), ("c3".into(), -90), ("e3".into(), -500)]
        );
        assert_eq!(scores(&book, "f5f4", 0), []);
    }

    #[test]
    fn contempt_values_only_proven_draws() {
        let mut book = Book::default();
        add(&mut book, "f5", "f4", 0, Horizon::Plies(8));
        add(&mut book, "f5d6", "c3", 0, Horizon::Exact);
        assert_eq!(scores(&book, "f5", 100), [("d6".into(), 100), ("f4".into(), 0)]);
        assert_eq!(scores(&book, "f5", -100), [("f4".into(), 0), ("d6".into(), -100)]);
    }
}
