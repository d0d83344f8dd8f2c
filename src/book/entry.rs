//! What a book stores for one position, reduced by symmetry.
//!
//! An entry has only the best move that leaves the book, its leaf. Its links, the moves that stay in
//! the book, follow from which entries exist. So books can be merged entry by entry.

use crate::board::{Board, Square, SquareSet};
use crate::eval::Score;
use crate::search::Horizon;

/// Who has searched an entry. A file stores the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Embedded = 0,
    /// The user's own search, which left out the moves into the embedded book.
    OverEmbedded = 1,
    Own = 2,
    Edax = 3,
    Egaroucid = 4,
}

impl Source {
    pub const ALL: [Self; 5] =
        [Self::Embedded, Self::OverEmbedded, Self::Own, Self::Edax, Self::Egaroucid];
}

/// What a book knows about one canonical board, on which the mover has a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub board: Board,
    /// The best move that leads to no entry; `None` if there is none, or it is not known.
    pub(super) leaf: Option<Leaf>,
    /// The plies of the search behind the leaf, or [`Entry::EXACT`].
    pub(super) depth: u8,
    /// A score in discs that another program gave, and that the moves do not explain. It stands
    /// until the position is searched as deep.
    pub(super) stated: Option<i8>,
    pub(super) source: Source,
    /// Whether it is one of the user's positions. The other entries in a user's file are positions
    /// of the embedded book, whose value or leaf the user's positions have changed.
    pub counts: bool,
    /// Learned and added games that passed through here.
    pub(super) games: u32,
    /// The score that is backed up from the moves; `None` if no move has one.
    pub(super) value: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub square: Square,
    /// The score in its own units, in 16 bits so that large books fit in memory.
    pub score: i16,
}

impl Leaf {
    pub fn new(square: Square, score: Score) -> Self {
        Self { square, score: score.0 as i16 }
    }

    pub fn score(self) -> Score {
        Score(self.score.into())
    }
}

/// A position's score for any contempt: the worth of a proven draw, held within these bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub least: i16,
    pub most: i16,
}

impl Value {
    const PROVEN_DRAW: Self = Self { least: -i16::MAX, most: i16::MAX };

    pub fn times(self, sign: i32) -> Self {
        if sign > 0 { self } else { Self { least: -self.most, most: -self.least } }
    }

    fn max(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    pub fn at(self, draw: Score) -> Score {
        draw.max(Score(self.least.into())).min(Score(self.most.into()))
    }
}

/// The moves of a board that stay in the book.
#[derive(Clone, Copy)]
pub struct Links {
    pub squares: SquareSet,
    best: Option<Value>,
}

impl Links {
    /// `value_of` gives the value of a board that is in the book.
    pub fn of<E>(
        board: Board,
        value_of: impl Fn(Board) -> Result<Option<Value>, E>,
    ) -> Result<Self, E> {
        let mut links = Self { squares: SquareSet::EMPTY, best: None };
        for square in board.moves() {
            let (next, sign) = after(board, square);
            if let Some(value) = value_of(next)?.map(|value| value.times(sign)) {
                links.squares = links.squares | SquareSet::of(square);
                links.best = Some(links.best.map_or(value, |best| best.max(value)));
            }
        }
        Ok(links)
    }
}

/// The board whose entry follows a move, and the sign that makes its score the mover's.
#[inline]
pub fn after(board: Board, square: Square) -> (Board, i32) {
    let next = board.played(square);
    if next.moves().is_empty() { (next.passed().canonical(), 1) } else { (next.canonical(), -1) }
}

/// The order of a book, in which each board comes after those that it leads to.
#[inline]
pub fn key(board: Board) -> (u32, Board) {
    (board.empties().len(), board)
}

impl Entry {
    pub(super) const EXACT: u8 = 255;

    /// One of the user's positions, whose value is yet to be backed up.
    pub(super) fn new(board: Board, leaf: Option<Leaf>, horizon: Horizon, source: Source) -> Self {
        let depth = if let Horizon::Plies(plies) = horizon { plies as u8 } else { Self::EXACT };
        Self { board, leaf, depth, stated: None, source, counts: true, games: 0, value: None }
    }

    /// An entry of the embedded book's file, as other books see it.
    pub(super) fn as_embedded(&self) -> Self {
        Self { source: Source::Embedded, counts: false, ..*self }
    }

    pub fn horizon(&self) -> Horizon {
        if self.depth == Self::EXACT { Horizon::Exact } else { Horizon::Plies(self.depth.into()) }
    }

    /// The backed-up score, without contempt.
    #[cfg(feature = "cli")]
    pub fn score(&self) -> Option<Score> {
        self.value.map(|value| value.at(Score::ZERO))
    }

    /// The value of a score that this entry's search has found.
    pub(super) fn value_of(&self, score: Score) -> Value {
        match (score, self.depth) {
            (Score::ZERO, Self::EXACT) => Value::PROVEN_DRAW,
            _ => Value { least: score.0 as i16, most: score.0 as i16 },
        }
    }

    pub(super) fn stated_score(&self) -> Option<Score> {
        self.stated.map(|discs| Score::from_discs(discs.into()))
    }

    /// The best value of the links and the leaf. A leaf that has become a link still counts while
    /// other ways out remain, as it is all that is known of them.
    pub(super) fn best_of_moves(&self, links: Links) -> Option<Value> {
        let leaf = self.leaf.filter(|_| links.squares != self.board.moves());
        leaf.map(|leaf| self.value_of(leaf.score()))
            .into_iter()
            .chain(links.best)
            .reduce(Value::max)
    }

    pub(super) fn backed_up(&self, links: Links) -> Option<Value> {
        self.stated_score().map(|score| self.value_of(score)).or(self.best_of_moves(links))
    }

    /// Whether it fails to name its best way out of the book.
    pub(super) fn is_stale(&self, links: Links) -> bool {
        let has_exits = links.squares != self.board.moves();
        self.stated.is_some()
            || has_exits && self.leaf.is_none_or(|leaf| links.squares.contains(leaf.square))
    }

    /// Of two entries for one board, one that is not stale or states its score wins, then the deeper
    /// one, and then the other. The greater count of games stays, so merging a book twice changes nothing.
    pub(super) fn merged(self, other: Self, links: Links) -> Self {
        let merit = |entry: Self| (entry.stated.is_some() || !entry.is_stale(links), entry.depth);
        Self {
            games: self.games.max(other.games),
            counts: self.counts || other.counts,
            value: self.value,
            ..if merit(self) > merit(other) { self } else { other }
        }
    }
}
