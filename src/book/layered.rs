//! The book as an engine uses it: playing from it, and learning games into the user's file.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fastrand::Rng;

use super::{Book, BookLine, BookMove, Entry, Tree};
use crate::board::{Board, Game, Position};
use crate::eval::Score;
use crate::search::{Control, Horizon, Searcher};
use crate::storage::{FileError, FileProblem};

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

impl BookChoice {
    /// Where nothing can be learned, a file that does not exist is a mistyped name.
    pub fn require_file(&self) -> Result<(), FileError> {
        let Self::File(path) = self else { return Ok(()) };
        path.metadata()
            .map(drop)
            .map_err(|error| FileProblem::Io(error).during("read the book", path))
    }
}

/// The plies to which the positions of a learned game are searched.
#[derive(Clone, Copy)]
pub enum LearningDepth {
    Fixed(u32),
    /// Within `LEARN_DEPTHS`, and no fewer than the book had.
    Near(u32),
}

pub struct LayeredBook {
    /// `None` for the embedded book alone, which is decoded when it is first needed.
    own: Option<Tree>,
    path: Option<PathBuf>,
}

impl LayeredBook {
    pub fn open(choice: &BookChoice) -> Result<Self, FileError> {
        Ok(match choice {
            BookChoice::None => Self { own: Some(Tree::default()), path: None },
            BookChoice::Embedded => Self { own: None, path: None },
            BookChoice::File(path) => Self {
                own: Some(Tree::new(over_embedded(Book::load(path)?))),
                path: Some(path.clone()),
            },
        })
    }

    fn tree(&self) -> &Tree {
        static EMBEDDED: OnceLock<Tree> = OnceLock::new();
        self.own.as_ref().unwrap_or_else(|| EMBEDDED.get_or_init(|| Tree::new(Book::embedded())))
    }

    /// Tells one book's contents from another's.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.tree().book().body())
    }

    /// Best first. `contempt` is what a proven draw is worth to Black.
    pub fn moves(&self, position: Position, contempt: Score) -> Vec<BookMove> {
        self.tree().moves(position.board, contempt.times(position.turn.sign()))
    }

    /// The line of each of these moves, up to the move that leaves the book.
    pub fn lines(&self, position: Position, contempt: Score, moves: &[BookMove]) -> Vec<BookLine> {
        moves.iter().map(|&known| self.tree().line(position, known, contempt)).collect()
    }

    /// One of the best moves, unless a search to `goal` would know more about the very best.
    pub fn choose(
        &self,
        position: Position,
        contempt: Score,
        goal: Horizon,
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
        self.own = Some(Tree::new(over_embedded(own)));
        Ok(())
    }
}

/// Each book's entries name the best way out of that book alone. So the user's cannot simply win:
/// one whose way out leads into the embedded book would hide that book's own way out.
fn over_embedded(mut own: Book) -> Book {
    own.merge(&Book::embedded());
    own
}
