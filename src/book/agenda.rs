//! The searches that adding positions to a book takes, in an order that may end anywhere.
//!
//! Each board is searched after those that it leads to have been saved. So no saved entry has left
//! out a move whose position the book lacks.

use std::collections::BTreeMap;

use super::entry::{Entry, Leaf, Source, after, key};
use super::parents::parents;
use super::view::Book;
use crate::board::{Board, Move, SquareSet};
use crate::eval::Score;
use crate::search::{Control, Horizon, Plan, Searcher};
use crate::storage::FileError;

/// How deep the positions are searched.
#[derive(Clone, Copy)]
pub struct Depth {
    pub plies: u32,
    /// With this many empty squares or fewer, a position is solved.
    pub solved_from: u32,
    /// An entry that had a greater depth, up to this one, is renewed at that depth.
    pub kept_up_to: u32,
}

impl Depth {
    /// The horizon to which a board with this entry is searched.
    pub fn goal(self, board: Board, before: Option<Entry>) -> Horizon {
        let empties = board.empties().len();
        let own = Horizon::of_depth(
            if empties <= self.solved_from { empties } else { self.plies },
            board,
        );
        let kept =
            before.map(|entry| entry.horizon()).filter(|had| had.depth(empties) <= self.kept_up_to);
        own.max(kept.unwrap_or(own))
    }

    /// Whether the entry has a score from another program that is too deep to be replaced.
    pub fn spares(self, entry: Entry) -> bool {
        entry.stated.is_some() && entry.horizon() > self.goal(entry.board, Some(entry))
    }
}

pub struct Agenda {
    /// Each board is either asked for, or only looked at in case its leaf now leads into the book.
    is_asked: BTreeMap<(u32, Board), bool>,
    depth: Depth,
}

/// The search for the leaf of one entry.
pub struct Task {
    /// The entry without its leaf.
    entry: Entry,
    exits: SquareSet,
    /// A deeper search has found that no way out scores more.
    most: Score,
    /// Whether it adds to the count of the book's positions.
    pub is_new: bool,
}

impl Agenda {
    /// Takes canonical boards on which the mover has a move.
    pub fn new(book: &Book, asked: &[Board], depth: Depth) -> Result<Self, FileError> {
        let is_asked = asked.iter().map(|&board| (key(board), true)).collect();
        let mut agenda = Self { is_asked, depth };
        for parent in asked.iter().flat_map(|&board| parents(board)) {
            if book.top_entry(parent)?.is_some() {
                agenda.revisit(parent);
            }
        }
        Ok(agenda)
    }

    /// Has the board searched if its leaf leads into the book by then.
    pub fn revisit(&mut self, board: Board) {
        self.is_asked.entry(key(board)).or_insert(false);
    }

    /// The searches for the next count of empty squares, which depend on none of each other. Save
    /// their results before asking for more.
    pub fn next_layer(&mut self, book: &Book) -> Result<Option<Vec<Task>>, FileError> {
        let Some((&(empties, _), _)) = self.is_asked.first_key_value() else { return Ok(None) };
        let mut tasks = Vec::new();
        while let Some(next) = self.is_asked.first_entry().filter(|next| next.key().0 == empties) {
            let ((_, board), is_asked) = next.remove_entry();
            tasks.extend(self.task(book, board, is_asked)?);
        }
        Ok(Some(tasks))
    }

    fn task(&self, book: &Book, board: Board, is_asked: bool) -> Result<Option<Task>, FileError> {
        let (before, links) = (book.entry(board)?, book.links(board)?);
        let (goal, mut most) = (self.depth.goal(board, before), Score::WIPE_OUT);
        if let Some(before) = before {
            let has_lost_leaf = before.leaf.is_some_and(|leaf| links.squares.contains(leaf.square));
            let is_due = match is_asked {
                true => before.is_stale(links) || before.horizon() < goal,
                false => before.is_stale(links) && has_lost_leaf,
            };
            if !is_due || self.depth.spares(before) {
                return Ok(None);
            } else if before.horizon() > goal {
                most = before.leaf.map_or(most, Leaf::score);
            }
        }
        let source = if book.is_layered() { Source::OverEmbedded } else { Source::Own };
        Ok(Some(Task {
            entry: Entry { counts: is_asked, ..Entry::new(board, None, goal, source) },
            exits: board.moves() ^ links.squares,
            most,
            is_new: is_asked && before.is_none_or(|before| !before.counts),
        }))
    }
}

impl Task {
    /// `None` if the search was stopped.
    pub fn run(&self, searcher: &mut Searcher, control: &Control) -> Option<Entry> {
        if self.exits.is_empty() {
            return Some(self.entry);
        }
        let plan = Plan { among: self.exits, ..Plan::best_move(self.entry.horizon()) };
        let report = searcher.search(self.entry.board, &plan, control, &mut |_| {});
        let Move::Place(square) = report.best().first_move() else { return None };
        let leaf = Some(Leaf::new(square, report.best().score.min(self.most)));
        (report.horizon == plan.goal).then_some(Entry { leaf, ..self.entry })
    }
}

impl Book {
    /// The boards whose leaf leads to a position that the user has searched. Work that is
    /// interrupted leaves such boards, and so does a merge.
    pub fn overtaken_boards(&self) -> Result<Vec<Board>, FileError> {
        let is_imported = |entry: &Entry| matches!(entry.source, Source::Edax | Source::Egaroucid);
        let mut boards = Vec::new();
        for entry in self.entries()?.iter().filter(|entry| !is_imported(entry)) {
            let Some(leaf) = entry.leaf else { continue };
            let next = self.own_entry(after(entry.board, leaf.square).0)?;
            boards.extend(next.filter(|next| !is_imported(next)).map(|_| entry.board));
        }
        Ok(boards)
    }
}
