//! A book's moves and lines, with values backed up by negamax.

use rustc_hash::FxHashMap;

use super::{Book, Entry};
use crate::board::{Board, Move, Position, Square};
use crate::eval::Score;
use crate::search::{Horizon, Line, Report};

/// Backing up this many entries is worth a thread.
const ENTRIES_PER_THREAD: usize = 8192;

/// A book that no longer changes, with the value of each entry.
#[derive(Default)]
pub struct Tree {
    book: Book,
    /// For each count of empty squares. An entry with no move at all has no value.
    values: Vec<FxHashMap<Board, Value>>,
}

/// A position's score for any contempt: the worth of a proven draw, held within these bounds.
#[derive(Clone, Copy)]
struct Value {
    least: Score,
    most: Score,
}

impl Value {
    fn of_leaf(score: Score, horizon: Horizon) -> Self {
        match (score, horizon) {
            (Score::ZERO, Horizon::Exact) => {
                Self { least: -Score::INFINITY, most: Score::INFINITY }
            }
            _ => Self { least: score, most: score },
        }
    }

    fn times(self, sign: i32) -> Self {
        if sign > 0 { self } else { Self { least: -self.most, most: -self.least } }
    }

    fn max(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    fn at(self, draw: Score) -> Score {
        draw.clamp(self.least, self.most)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub square: Square,
    pub score: Score,
    /// The horizon of the search behind the entry that it leads to, or behind the move itself if none.
    pub horizon: Horizon,
    pub games: u32,
    /// The entry that it leads to; `None` for the move that leaves the book.
    pub next: Option<Board>,
}

/// A book move, followed by the book's best play for both sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookLine {
    pub(crate) known: BookMove,
    /// The line, from the book move to the move that leaves the book, with any passes.
    pub moves: Vec<Move>,
}

impl BookLine {
    /// The score for the side to move, backed up from the end of the line.
    pub fn score(&self) -> Score {
        self.known.score
    }

    /// How many of the games that were added or learned have this move.
    pub fn games(&self) -> u32 {
        self.known.games
    }

    /// Whether the position after the first move is outside the book.
    pub fn leaves_book(&self) -> bool {
        self.known.next.is_none()
    }
}

impl BookMove {
    /// Whether a search to `goal` would know no more about the move. One that stays in the book
    /// has the searches of all later entries behind it.
    pub fn is_as_good_as(self, goal: Horizon) -> bool {
        self.next.is_some() || self.horizon >= goal
    }

    pub fn report(self) -> Report {
        Report {
            lines: vec![Line::new(self.score, vec![Move::Place(self.square)])],
            horizon: self.horizon,
            nodes: 0,
        }
    }
}

impl Tree {
    /// Backs up all values, from the fullest boards to the emptiest.
    pub fn new(book: Book) -> Self {
        let mut layers = vec![Vec::new(); 65];
        for (board, entry) in &book.entries {
            layers[board.empties().len() as usize].push((*board, entry));
        }
        let mut values = vec![FxHashMap::default()];
        for layer in &layers[1..] {
            values.push(back_up_layer(layer, &values[values.len() - 1]));
        }
        Self { book, values }
    }

    #[cfg(feature = "cli")]
    pub fn book(&self) -> &Book {
        &self.book
    }

    #[cfg(feature = "cli")]
    pub fn into_book(self) -> Book {
        self.book
    }

    /// The book's moves for any image of a board, best first. `draw` is what a proven draw is
    /// worth to the mover.
    pub fn moves(&self, board: Board, draw: Score) -> Vec<BookMove> {
        let (canonical, empties) = (board.canonical(), board.empties().len());
        let Some(&entry) = self.book.entries.get(&canonical) else { return Vec::new() };
        let leaf = entry.leaf.map(|(square, score)| (Book::after(canonical, square).0, score));
        // Only a score at the end of a line can be proven, not one that is backed up.
        let unproven = |entry: Entry| Horizon::Plies(entry.horizon.depth(empties));
        let mut moves = Vec::new();
        for square in board.moves() {
            let (next, sign) = Book::after(board, square);
            if let Some(value) = self.values[empties as usize - 1].get(&next) {
                let next_entry = self.book.entries[&next];
                moves.push(BookMove {
                    square,
                    score: value.times(sign).at(draw),
                    horizon: unproven(next_entry),
                    games: next_entry.games,
                    next: Some(next),
                });
            } else if let Some((_, found)) = leaf.filter(|&(target, _)| target == next) {
                let score = Value::of_leaf(found, entry.horizon).at(draw);
                let horizon = if score == found { entry.horizon } else { unproven(entry) };
                moves.push(BookMove { square, score, horizon, games: 0, next: None });
            }
        }
        moves.sort_by_key(|known| -known.score);
        moves
    }

    /// The line of one of the position's moves, up to the move that leaves the book. `contempt` is
    /// what a proven draw is worth to Black.
    pub fn line(&self, mut position: Position, known: BookMove, contempt: Score) -> BookLine {
        let (mut moves, mut next) = (Vec::new(), Some(known));
        while let Some(step) = next {
            moves.push(Move::Place(step.square));
            position = position.play(Move::Place(step.square)).expect("a book move is legal");
            if step.next.is_none() {
                break;
            }
            if let Ok(passed) = position.play(Move::Pass) {
                moves.push(Move::Pass);
                position = passed;
            }
            next =
                self.moves(position.board, contempt.times(position.turn.sign())).first().copied();
        }
        BookLine { known, moves }
    }
}

/// `later` has the values of the boards with one more disc.
fn back_up_layer(
    layer: &[(Board, &Entry)],
    later: &FxHashMap<Board, Value>,
) -> FxHashMap<Board, Value> {
    let back_up = |&(board, entry): &(Board, &Entry)| {
        let value_of = |square| {
            let (next, sign) = Book::after(board, square);
            let leaf = || entry.leaf.filter(|leaf| leaf.0 == square);
            (later.get(&next).map(|value| value.times(sign)))
                .or_else(|| leaf().map(|(_, score)| Value::of_leaf(score, entry.horizon)))
        };
        Some((board, board.moves().into_iter().filter_map(value_of).reduce(Value::max)?))
    };
    let mut values = FxHashMap::with_capacity_and_hasher(layer.len(), Default::default());
    if layer.len() < 2 * ENTRIES_PER_THREAD {
        values.extend(layer.iter().filter_map(back_up));
        return values;
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let parts = layer.chunks(layer.len().div_ceil(cores).max(ENTRIES_PER_THREAD));
        let spawn =
            |part| scope.spawn(move || Vec::from_iter(<[_]>::iter(part).filter_map(back_up)));
        for thread in Vec::from_iter(parts.map(spawn)) {
            values.extend(thread.join().expect("backing up does not panic"));
        }
    });
    values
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
        let known =
            Tree::new(book.clone()).moves(sample::game(moves).position().board, Score(draw));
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

    /// Plain negamax, with nothing remembered.
    fn reference(book: &Book, board: Board, draw: i32) -> Option<i32> {
        let entry = book.entries.get(&board)?;
        let score = |square| {
            let (next, sign) = Book::after(board, square);
            let (_, leaf) = match reference(book, next, sign * draw) {
                Some(value) => return Some(sign * value),
                None => entry.leaf.filter(|leaf| leaf.0 == square)?,
            };
            Some(if entry.horizon == Horizon::Exact && leaf.0 == 0 { draw } else { leaf.0 })
        };
        board.moves().into_iter().filter_map(score).max()
    }

    #[test]
    fn values_equal_plain_negamax_at_any_contempt() {
        let mut rng = fastrand::Rng::with_seed(1);
        let start = sample::played_board(&mut rng, 9).canonical();
        for _ in 0..100 {
            let mut book = Book::default();
            for _ in 0..12 {
                let mut board = start;
                while let Some(square) = board.moves().pick(&mut rng).filter(|_| rng.u8(..8) > 0) {
                    let leaf = board
                        .moves()
                        .pick(&mut rng)
                        .map(|leaf| (leaf, Score(200 * rng.i32(-2..3))));
                    let horizon = if rng.bool() { Horizon::Exact } else { Horizon::Plies(2) };
                    book.entries.insert(board, Entry { leaf, horizon, games: 0 });
                    board = Book::after(board, square).0;
                }
            }
            let tree = Tree::new(book);
            for draw in [-500, -100, 0, 300] {
                let best = tree.moves(start, Score(draw)).first().map(|best| best.score.0);
                assert_eq!(best, reference(tree.book(), start, draw));
            }
        }
    }
}
