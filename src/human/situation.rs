//! What is known of a choice before the model looks at it.

use crate::board::{Board, Game, Move, Square, SquareSet};
use crate::eval::Score;
use crate::search::{Control, Horizon, Plan, Report, Searcher};

/// The plies of the deepest search of each move.
const DEPTH: u32 = 4;
/// From this many empty squares on, that search goes to the end of the game.
pub const SOLVED_EMPTIES: u32 = 10;

/// A board on which the mover has a move, and how it came about.
#[derive(Clone, Copy)]
pub struct Situation {
    pub board: Board,
    /// The opponent's last move, and the mover's move before that.
    pub last_moves: [Option<Square>; 2],
    /// The discs that the opponent's last move turned.
    pub last_flips: SquareSet,
    /// Where the mover could have played before the opponent's last move.
    pub old_moves: SquareSet,
}

impl Situation {
    /// The situation after `index` moves and passes.
    pub fn of(game: &Game, index: usize) -> Self {
        let placed = |back: usize| match game.moves()[index.checked_sub(back)?] {
            Move::Place(square) => Some(square),
            Move::Pass => None,
        };
        let board = game.positions()[index].board;
        let before =
            index.checked_sub(1).map_or(board, |last| game.positions()[last].board.passed());
        Self {
            board,
            last_moves: [placed(1), placed(2)],
            last_flips: before.mover & board.opponent,
            old_moves: before.moves(),
        }
    }
}

/// A move's scores in searches of one ply, of two, and of [`DEPTH`] plies or to the end.
#[derive(Clone, Copy, Default)]
pub struct MoveScores(pub [i16; 3]);

impl MoveScores {
    /// The scores of each legal move, from a1 to h8. It takes a fraction of a millisecond.
    pub fn of_moves(searcher: &mut Searcher, board: Board, control: &Control) -> Vec<Self> {
        let squares: Vec<Square> = board.moves().into_iter().collect();
        let mut scores = vec![Self::default(); squares.len()];
        let mut note = |report: &Report| {
            let first = match report.horizon {
                Horizon::Plies(plies @ (1 | 2)) => plies as usize - 1,
                _ => 2,
            };
            for line in &report.lines {
                let place =
                    squares.partition_point(|&square| Move::Place(square) < line.first_move());
                scores[place].0[first..].fill(line.score.0 as i16);
            }
        };
        let goals =
            [2, Self::depth(board.empties().len())].map(|plies| Horizon::of_depth(plies, board));
        searcher.clear();
        for (goal, every_depth) in goals.into_iter().zip([true, false]) {
            let plan = Plan { lines: 64, every_depth, ..Plan::best_move(goal) };
            let report = searcher.search(board, &plan, control, &mut |report| {
                if every_depth {
                    note(report);
                }
            });
            note(&report);
        }
        scores
    }

    /// The plies of the deepest search, on a board with this many empty squares.
    pub fn depth(empties: u32) -> u32 {
        if empties <= SOLVED_EMPTIES { empties.max(1) } else { DEPTH }
    }

    pub fn deepest(self) -> Score {
        Score(self.0[2].into())
    }
}
