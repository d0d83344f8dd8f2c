//! The searches that give training positions their labels.

use fastrand::Rng;

use crate::board::{Board, Square};
use crate::eval::Score;
use crate::search::{Horizon, Line, Plan, Searcher, Selectivity};

pub struct Labeller {
    pub searcher: Searcher,
    /// Plies searched for a label.
    pub depth: u32,
    /// Empty squares from which labels are exact.
    pub solve: u32,
    /// Empty squares from which labels come from a selective search to the end, until they are exact.
    pub selective: u32,
}

impl Labeller {
    /// Whether the board's label comes from a search to the end of the game.
    pub fn solves(&self, board: Board) -> bool {
        board.empties().len() <= self.solve.max(self.selective)
    }

    /// The best move, with the score that labels the board.
    pub fn judge(&mut self, board: Board) -> Line {
        let goal = if board.empties().len() <= self.solve {
            Horizon::Exact
        } else if self.solves(board) {
            Horizon::Selective(Selectivity::MOST_SELECTIVE)
        } else {
            Horizon::of_depth(self.depth, board)
        };
        self.search(board, goal)
    }

    pub fn search(&mut self, board: Board, goal: Horizon) -> Line {
        self.searcher.run(board, &Plan::best_move(goal)).lines.swap_remove(0)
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
