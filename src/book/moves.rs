//! A book's moves and lines, and the choice among them.

use fastrand::Rng;

use super::entry::{Entry, Source, after};
use super::store::Store;
use super::view::Book;
use crate::board::{Board, Move, Position, Square};
use crate::eval::Score;
use crate::search::{Horizon, Line, Report};
use crate::storage::FileError;

/// Moves within this much of the best are played equally often.
const VARIETY: Score = Score(Score::DISC / 2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub square: Square,
    pub score: Score,
    /// The horizon of the search behind the entry that it leads to, or behind the move itself if none.
    pub horizon: Horizon,
    pub games: u32,
    /// The entry that it leads to; `None` for the move that leaves the book.
    pub next: Option<Entry>,
    /// Who made that search.
    source: Source,
}

/// A book move, followed by the book's best play for both sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookLine {
    pub(crate) known: BookMove,
    /// The line, from the book move to the move that leaves the book, with any passes.
    pub moves: Vec<Move>,
    source: Source,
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

    /// Whence the score at the end of the line comes: `embedded` for the embedded book, `own` for
    /// the user's searches, or `edax` or `egaroucid` for a book in that program's format.
    pub fn source(&self) -> &'static str {
        match self.source {
            Source::Embedded => "embedded",
            Source::OverEmbedded | Source::Own => "own",
            Source::Edax => "edax",
            Source::Egaroucid => "egaroucid",
        }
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

impl Book {
    /// The book's moves for any image of a board, best first. `draw` is what a proven draw is
    /// worth to the mover.
    pub fn moves(&self, board: Board, draw: Score) -> Result<Vec<BookMove>, FileError> {
        self.ask_own(Store::check_length)?;
        let Some(entry) = self.entry(board.canonical())? else { return Ok(Vec::new()) };
        let leaf = entry.leaf.map(|leaf| (after(entry.board, leaf.square).0, leaf.score()));
        // Only a score at the end of a line can be proven, not one that is backed up.
        let unproven = |entry: Entry| Horizon::Plies(entry.horizon().depth(board.empties().len()));
        let mut moves = Vec::new();
        for square in board.moves() {
            let (target, sign) = after(board, square);
            if let Some(next @ Entry { value: Some(value), games, source, .. }) =
                self.entry(target)?
            {
                let (score, horizon) = (value.times(sign).at(draw), unproven(next));
                moves.push(BookMove { square, score, horizon, games, next: Some(next), source });
            } else if let Some((_, found)) = leaf.filter(|leaf| leaf.0 == target) {
                let (score, source) = (entry.value_of(found).at(draw), entry.source);
                let horizon = if score == found { entry.horizon() } else { unproven(entry) };
                moves.push(BookMove { square, score, horizon, games: 0, next: None, source });
            }
        }
        moves.sort_by_key(|known| -known.score);
        Ok(moves)
    }

    /// The book's moves with their lines, best first. `contempt` is what a proven draw is worth to
    /// Black.
    pub fn lines(&self, position: Position, contempt: Score) -> Result<Vec<BookLine>, FileError> {
        let moves = self.moves(position.board, contempt.times(position.turn.sign()))?;
        moves.into_iter().map(|known| self.line(position, known, contempt)).collect()
    }

    /// The line of one of the position's moves.
    pub fn line(
        &self,
        mut position: Position,
        known: BookMove,
        contempt: Score,
    ) -> Result<BookLine, FileError> {
        let mut line = BookLine { known, moves: Vec::new(), source: known.source };
        let mut next = Some(known);
        while let Some(step) = next {
            line.moves.push(Move::Place(step.square));
            line.source = step.source;
            let Some(value) = step.next.and_then(|entry| entry.value) else { break };
            position = position.play(Move::Place(step.square)).expect("a book move is legal");
            if let Ok(passed) = position.play(Move::Pass) {
                line.moves.push(Move::Pass);
                position = passed;
            }
            let draw = contempt.times(position.turn.sign());
            // The line ends at a stale entry whose score no move explains.
            let best = self.moves(position.board, draw)?.first().copied();
            next = best.filter(|best| best.score == value.at(draw));
        }
        Ok(line)
    }

    /// One of the best moves, unless a search to `goal` would know more about the very best.
    pub fn choose(
        &self,
        position: Position,
        contempt: Score,
        goal: Horizon,
        rng: &mut Rng,
    ) -> Result<Option<BookMove>, FileError> {
        let draw = contempt.times(position.turn.sign());
        let mut moves = self.moves(position.board, draw)?;
        let Some(&best) = moves.first().filter(|best| best.is_as_good_as(goal)) else {
            return Ok(None);
        };
        // A stale entry may have a better score than any of its moves.
        let value = self.top_entry(position.board.canonical())?.and_then(|entry| entry.value);
        if value.is_some_and(|value| value.at(draw) > best.score + VARIETY) {
            return Ok(None);
        }
        moves.retain(|known| known.is_as_good_as(goal) && known.score >= best.score - VARIETY);
        Ok(Some(moves[rng.u32(..moves.len() as u32) as usize]))
    }
}
