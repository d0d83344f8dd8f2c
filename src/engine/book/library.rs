//! The book as an engine uses it: playing from it, and learning games into the user's file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;

use super::tree::Page;
use super::{Book, BookLine, BookMove, Valuer};
use crate::board::{Board, Move, Position};
use crate::engine::Request;
use crate::eval::Score;
use crate::search::{Control, Reach, Searcher};

/// Moves within this much of the best are played equally often.
const VARIETY: i32 = Score::DISC / 2;
/// A learned game ends in an exact score once this few squares are empty.
const LEARN_EXACT: u32 = 18;
/// The plies for learning: the GUI's depth, but within this range.
const LEARN_DEPTHS: (u32, u32) = (12, 20);
/// The plies for what is left of a game when learning is stopped.
const HURRIED_DEPTH: u32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BookChoice {
    None,
    Embedded,
    /// The user's own, over the embedded one.
    File(PathBuf),
}

pub struct Library {
    book: Book,
    path: Option<PathBuf>,
}

impl Library {
    pub fn open(choice: &BookChoice) -> Result<Self> {
        Ok(match choice {
            BookChoice::None => Self { book: Book::default(), path: None },
            BookChoice::Embedded => Self { book: Book::embedded(), path: None },
            BookChoice::File(path) => {
                Self { book: over_embedded(Book::load(path)?), path: Some(path.clone()) }
            }
        })
    }

    /// Tells one book's contents from another's.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.book.body())
    }

    /// Best first. `contempt` is what a proven draw is worth to Black.
    pub fn moves(&self, position: Position, contempt: Score) -> Vec<BookMove> {
        Valuer::new(&self.book).moves(position.board, Score(contempt.0 * position.turn.sign()))
    }

    /// The line of each of these moves, up to the move that leaves the book.
    pub fn lines(&self, position: Position, contempt: Score, moves: &[BookMove]) -> Vec<BookLine> {
        let mut valuer = Valuer::new(&self.book);
        let mut line_of = |&known: &BookMove| {
            let (mut position, mut moves, mut next) = (position, Vec::new(), Some(known));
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
                let draw = Score(contempt.0 * position.turn.sign());
                next = valuer.moves(position.board, draw).first().copied();
            }
            BookLine { known, moves }
        };
        moves.iter().map(&mut line_of).collect()
    }

    /// One of the best moves, unless a search to `goal` would know more about the very best.
    pub fn choose(
        &self,
        position: Position,
        contempt: Score,
        goal: Reach,
        rng: &mut Rng,
    ) -> Option<BookMove> {
        let mut moves = self.moves(position, contempt);
        let best = *moves.first().filter(|best| best.is_as_good_as(goal))?;
        moves.retain(|known| known.is_as_good_as(goal) && known.score.0 >= best.score.0 - VARIETY);
        Some(moves[rng.u32(..moves.len() as u32) as usize])
    }

    /// The user's file.
    pub fn path(&self) -> Option<PathBuf> {
        self.path.clone()
    }

    /// Adds a game to the user's file. If stopped, it hurries, but still saves the whole game.
    /// Before each position it calls `on_position` with the count of those done, and of all.
    pub fn learn(
        &mut self,
        path: &Path,
        request: &Request,
        searcher: &mut Searcher,
        control: &Control,
        on_position: &mut dyn FnMut(usize, usize),
    ) -> Result<()> {
        let limits = request.limits;
        let depth = limits
            .depth
            .unwrap_or(limits.midgame_depth.unwrap_or(0).clamp(LEARN_DEPTHS.0, LEARN_DEPTHS.1));
        let boards = request.game.positions().iter().map(|position| position.board.canonical());
        let boards: Vec<Board> = boards
            .filter(|board| !board.moves().is_empty() && board.empties().len() >= LEARN_EXACT)
            .collect();

        // From the end, so that each position's search leaves out the move that was played.
        let mut book = over_embedded(Book::load(path)?);
        for (done, &board) in boards.iter().rev().enumerate() {
            on_position(done, boards.len());
            let mut goal = if board.empties().len() == LEARN_EXACT {
                Reach::Exact
            } else {
                Reach::of_depth(depth, board)
            };
            // A page keeps its depth, unless the user has forbidden so deep a search.
            let before = book.pages.get(&board).map(|page| page.reach);
            if limits.depth.is_none() {
                goal = goal.max(before.unwrap_or(goal));
            }
            if book.needs_search(board) || before < Some(goal) {
                book.search_page(board, goal, searcher, control);
            }
            // Only a search that was stopped leaves the page wanting.
            if book.needs_search(board) {
                book.search_page(board, Reach::Plies(HURRIED_DEPTH), searcher, &Control::default());
            }
        }

        let own = Book::update(path, |own| {
            for board in boards {
                let games = own.pages.get(&board).map_or(0, |page| page.games).saturating_add(1);
                own.pages.insert(board, Page { games, ..book.pages[&board] });
            }
        })?;
        self.book = over_embedded(own);
        Ok(())
    }
}

fn over_embedded(own: Book) -> Book {
    let mut book = Book::embedded();
    book.pages.extend(own.pages);
    book
}
