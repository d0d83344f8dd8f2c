//! Growing an opening book along its best lines.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::board::Board;
use crate::book::{Book, Negamax};
use crate::eval::Score;
use crate::search::{Control, Horizon, Searcher};

/// What each ply adds to a line's cost, in score units. Without it, one line would run to the
/// end before any other began.
const COST_PER_PLY: i32 = 25;

/// Adds one position: the one behind the cheapest way out of the book. A line costs the discs
/// that its moves give away. Returns false if there is none left.
pub fn grow(book: &mut Book, searcher: &mut Searcher, depth: u32) -> bool {
    let mut search = |book: &mut Book, board: Board| {
        if book.needs_search(board) {
            book.search_entry(
                board,
                Horizon::of_depth(depth, board),
                searcher,
                &Control::default(),
            );
        }
    };
    let next = if book.len() == 0 { Some(Board::START.canonical()) } else { cheapest_leaf(book) };
    let Some(board) = next else { return false };
    search(book, board);
    // Every entry that led out of the book to this board now needs another way out.
    for parent in book.boards_with_empties(board.empties().len() + 1) {
        search(book, parent);
    }
    true
}

fn cheapest_leaf(book: &Book) -> Option<Board> {
    let mut negamax = Negamax::new(book);
    let mut reached = HashSet::new();
    let mut frontier = BinaryHeap::from([Reverse((0, Board::START.canonical()))]);
    while let Some(Reverse((cost, board))) = frontier.pop() {
        if !reached.insert(board) || board.is_over() {
            continue;
        }
        let moves = negamax.moves(board, Score(0));
        let Some(best) = moves.first() else { return Some(board) };
        for known in &moves {
            let next = Book::after(board, known.square).0;
            frontier.push(Reverse((cost + COST_PER_PLY + best.score.0 - known.score.0, next)));
        }
    }
    None
}
