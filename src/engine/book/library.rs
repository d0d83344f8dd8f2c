//! The book as an engine uses it: playing from it, and learning games into the user's file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use fastrand::Rng;

use super::tree::Page;
use super::{Book, BookMove, Valuer};
use crate::board::{Board, Position};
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

    /// One of the best moves, unless the very best leaves the book: a search knows more then.
    pub fn choose(&self, position: Position, contempt: Score, rng: &mut Rng) -> Option<BookMove> {
        let mut moves = self.moves(position, contempt);
        let best = *moves.first().filter(|best| best.next.is_some())?;
        moves.retain(|known| known.next.is_some() && known.score.0 >= best.score.0 - VARIETY);
        Some(moves[rng.u32(..moves.len() as u32) as usize])
    }

    /// Adds a game to the user's file. If stopped, it hurries, but still saves the whole game.
    pub fn learn(
        &mut self,
        request: &Request,
        searcher: &mut Searcher,
        control: &Control,
    ) -> Result<()> {
        let path =
            self.path.as_deref().context("learning is off: start the engine with --book FILE")?;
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
        for &board in boards.iter().rev() {
            let goal = if board.empties().len() == LEARN_EXACT {
                Reach::Exact
            } else {
                Reach::of_depth(depth, board)
            };
            if book.needs_search(board) && !book.search_page(board, goal, searcher, control) {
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
