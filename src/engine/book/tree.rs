//! Positions reduced by symmetry, with values backed up by negamax.
//!
//! A page stores only the best move that leaves the book. Links and values follow from which
//! pages exist, so books can be merged page by page.

use std::collections::{BTreeMap, HashMap};

use crate::board::{Board, Move, Square, SquareSet};
use crate::eval::Score;
use crate::search::{Control, Line, Plan, Reach, Report, Searcher};

/// What the book knows about one canonical board, on which the mover has a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// The best move that leads to no page; `None` if every move leads to one.
    pub exit: Option<(Square, Score)>,
    /// Of the search behind `exit`: a count of plies, or exact.
    pub reach: Reach,
    /// Learned games that passed through here.
    pub games: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    pub(super) pages: BTreeMap<Board, Page>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub square: Square,
    pub score: Score,
    /// Of the search behind the page that it leads to, or behind the move itself if none.
    pub reach: Reach,
    pub games: u32,
    /// The page that it leads to; `None` for the move that leaves the book.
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
    /// has the searches of all later pages behind it.
    pub fn is_as_good_as(self, goal: Reach) -> bool {
        self.next.is_some() || self.reach >= goal
    }

    pub fn report(self) -> Report {
        Report {
            lines: vec![Line { score: self.score, moves: vec![Move::Place(self.square)] }],
            reach: self.reach,
            nodes: 0,
        }
    }
}

impl Book {
    pub fn len(&self) -> usize {
        self.pages.len()
    }

    pub fn boards_with_empties(&self, empties: u32) -> Vec<Board> {
        self.pages.keys().copied().filter(|board| board.empties().len() == empties).collect()
    }

    /// The board whose page follows a move, and the sign that makes its score the mover's.
    pub fn after(board: Board, square: Square) -> (Board, i32) {
        let next = board.played(square);
        if next.moves().is_empty() {
            (next.passed().canonical(), 1)
        } else {
            (next.canonical(), -1)
        }
    }

    fn exits(&self, board: Board) -> SquareSet {
        board
            .moves()
            .into_iter()
            .filter(|&square| !self.pages.contains_key(&Self::after(board, square).0))
            .collect()
    }

    /// Whether the page is missing, or names as its exit a move that now leads to a page.
    pub fn needs_search(&self, board: Board) -> bool {
        self.pages.get(&board).is_none_or(|page| {
            page.exit.is_some_and(|(square, _)| !self.exits(board).contains(square))
        })
    }

    /// Makes or renews the page of a canonical board. Returns false if the search was stopped.
    pub fn search_page(
        &mut self,
        board: Board,
        goal: Reach,
        searcher: &mut Searcher,
        control: &Control,
    ) -> bool {
        let among = self.exits(board);
        let mut page = Page {
            exit: None,
            reach: goal,
            games: self.pages.get(&board).map_or(0, |page| page.games),
        };
        if !among.is_empty() {
            let report = searcher.search(
                board,
                &Plan { among, ..Plan::best_move(goal) },
                control,
                &mut |_| {},
            );
            let (Move::Place(square), true) = (report.best().first_move(), report.reach == goal)
            else {
                return false;
            };
            page.exit = Some((square, report.best().score));
        }
        self.pages.insert(board, page);
        true
    }
}

/// Works out values, remembering those it has.
pub struct Valuer<'a> {
    book: &'a Book,
    /// By canonical board and the mover's value of a proven draw.
    known: HashMap<(Board, i32), Option<Score>>,
}

impl<'a> Valuer<'a> {
    pub fn new(book: &'a Book) -> Self {
        Self { book, known: HashMap::new() }
    }

    /// The book's moves for any image of a board, best first. `draw` is what a proven draw is
    /// worth to the mover.
    pub fn moves(&mut self, board: Board, draw: Score) -> Vec<BookMove> {
        let canonical = board.canonical();
        let Some(&page) = self.book.pages.get(&canonical) else { return Vec::new() };
        let exit = page.exit.map(|(square, score)| (Book::after(canonical, square).0, score));
        // Only a score at the end of a line can be proven, not one that is backed up.
        let unproven = |page: Page| Reach::Plies(page.reach.depth(board.empties().len()));
        let mut moves = Vec::new();
        for square in board.moves() {
            let (next, sign) = Book::after(board, square);
            if let Some(value) = self.value(next, sign * draw.0) {
                let next_page = self.book.pages[&next];
                moves.push(BookMove {
                    square,
                    score: Score(sign * value.0),
                    reach: unproven(next_page),
                    games: next_page.games,
                    next: Some(next),
                });
            } else if let Some((_, score)) = exit.filter(|&(target, _)| target == next) {
                let (score, reach) = if page.reach == Reach::Exact && score.0 == 0 && draw.0 != 0 {
                    (draw, unproven(page))
                } else {
                    (score, page.reach)
                };
                moves.push(BookMove { square, score, reach, games: 0, next: None });
            }
        }
        moves.sort_by_key(|known| -known.score);
        moves
    }

    fn value(&mut self, board: Board, draw: i32) -> Option<Score> {
        self.book.pages.get(&board)?;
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

    /// Gives the position after `moves` a page whose exit is the move `exit`.
    fn add(book: &mut Book, moves: &str, exit: &str, score: i32, reach: Reach) {
        let board = sample::game(moves).position().board;
        let target = Book::after(board, exit.parse().unwrap()).0;
        let canonical = board.canonical();
        let square = canonical
            .moves()
            .into_iter()
            .find(|&square| Book::after(canonical, square).0 == target);
        book.pages.insert(
            canonical,
            Page { exit: Some((square.unwrap(), Score(score))), reach, games: 0 },
        );
    }

    fn scores(book: &Book, moves: &str, draw: i32) -> Vec<(String, i32)> {
        let known = Valuer::new(book).moves(sample::game(moves).position().board, Score(draw));
        known.iter().map(|known| (known.square.to_string(), known.score.0)).collect()
    }

    #[test]
    fn values_are_backed_up_for_every_image() {
        let mut book = Book::default();
        add(&mut book, "f5", "f4", -500, Reach::Plies(8));
        add(&mut book, "f5d6", "c3", 40, Reach::Plies(8));
        add(&mut book, "f5f6", "e6", 90, Reach::Plies(8));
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
        add(&mut book, "f5", "f4", 0, Reach::Plies(8));
        add(&mut book, "f5d6", "c3", 0, Reach::Exact);
        assert_eq!(scores(&book, "f5", 100), [("d6".into(), 100), ("f4".into(), 0)]);
        assert_eq!(scores(&book, "f5", -100), [("f4".into(), 0), ("d6".into(), -100)]);
    }
}
