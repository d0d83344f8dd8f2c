//! The book as an engine uses it: the user's own over the embedded one.

use std::path::PathBuf;
use std::sync::OnceLock;

use fastrand::Rng;

use super::{Book, BookLine, BookMove, Tree};
use crate::board::Position;
use crate::eval::Score;
use crate::search::Horizon;
use crate::storage::{FileError, FileProblem};

/// Moves within this much of the best are played equally often.
const VARIETY: i32 = Score::DISC / 2;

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

pub struct LayeredBook {
    pub(super) choice: BookChoice,
    /// The user's book over the embedded one. It is empty for the other choices.
    pub(super) own: Tree,
}

impl LayeredBook {
    pub fn open(choice: &BookChoice) -> Result<Self, FileError> {
        let own = match choice {
            BookChoice::File(path) => Tree::new(over_embedded(Book::load(path)?)),
            BookChoice::None | BookChoice::Embedded => Tree::default(),
        };
        Ok(Self { choice: choice.clone(), own })
    }

    /// Starts decoding the embedded book on a thread of its own, if that book is in use.
    #[cfg(feature = "cli")]
    pub fn decode_in_background(&self) {
        let book = Self { choice: self.choice.clone(), own: Tree::default() };
        // Without the thread, the first use decodes it.
        _ = std::thread::Builder::new().spawn(move || _ = book.tree());
    }

    /// The embedded book is decoded when it is first needed.
    pub(super) fn tree(&self) -> &Tree {
        static EMBEDDED: OnceLock<Tree> = OnceLock::new();
        match self.choice {
            BookChoice::Embedded => EMBEDDED.get_or_init(|| Tree::new(Book::embedded())),
            _ => &self.own,
        }
    }

    /// The book's moves, the best first. `contempt` is what a proven draw is worth to Black.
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
}

/// Each book's entries name the best way out of that book alone. So the user's cannot simply win:
/// one whose way out leads into the embedded book would hide that book's own way out.
pub(super) fn over_embedded(mut own: Book) -> Book {
    own.merge(&Book::embedded());
    own
}
