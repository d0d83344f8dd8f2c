//! The searches that give training positions their labels.

use fastrand::Rng;

use crate::board::{Board, Square};
use crate::eval::Score;
use crate::search::{Horizon, Line, Plan, Searcher};

pub struct Labeller {
    pub searcher: Searcher,
    /// Plies searched for a label.
    pub depth: u32,
    /// Empty squares from which labels are exact.
    pub solve: u32,
}

impl Labeller {
    pub fn solves(&self, board: Board) -> bool {
        board.empties().len() <= self.solve
    }

    /// The best move, with the score that labels the board.
    pub fn judge(&mut self, board: Board) -> Line {
        self.search(board, if self.solves(board) { self.solve } else { self.depth })
    }

    pub fn search(&mut self, board: Board, depth: u32) -> Line {
        let plan = Plan::best_move(Horizon::of_depth(depth, board));
        self.searcher.run(board, &plan).lines.swap_remove(0)
    }

    pub fn evaluate(&self, board: Board) -> Score {
        self.searcher.estimate(board).score
    }

    /// The move with the best evaluation, once its `bonus` in discs is added.
    pub fn choose(&self, board: Board, mut bonus: impl FnMut(Square) -> f64) -> Option<Square> {
        let appeal = |square| (bonus(square) - self.evaluate(board.played(square)).discs(), square);
        let appeals = board.moves().into_iter().map(appeal);
        appeals.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, square)| square)
    }

    /// A random board from inside the last search.
    pub fn visited_board(&mut self, rng: &mut Rng) -> Option<Board> {
        self.searcher.stored_board(rng.u32(..) as usize)
    }
}
