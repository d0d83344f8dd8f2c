//! The evaluations of the classic levels, each in its own units.

use super::{Score, iago};
use crate::board::kernel::Kernel;
use crate::board::{Board, SquareSet};

/// A finished game scores this much beyond its margin, which outranks every estimate.
const DECIDED: i32 = 20_000;

/// Expert's square values for one quadrant, from the corner.
const QUADRANT: [[i32; 4]; 4] =
    [[100, -20, 10, 5], [-20, -50, -2, -2], [10, -2, -1, -1], [5, -2, -1, -1]];

/// Each distinct value of [`QUADRANT`], with all the squares that have it.
const SQUARES_BY_VALUE: [(i32, SquareSet); 7] = {
    let mut classes = [(100, 0), (10, 0), (5, 0), (-1, 0), (-2, 0), (-20, 0), (-50, 0)];
    let mut sets = [(0, SquareSet::EMPTY); 7];
    let mut entry = 0;
    while entry < 7 * 64 {
        let (class, row, column) = (entry / 64, entry / 8 % 8, entry % 8);
        let value = QUADRANT[if row < 4 { row } else { 7 - row }]
            [if column < 4 { column } else { 7 - column }];
        if value == classes[class].0 {
            classes[class].1 |= 1 << (entry % 64);
        }
        sets[class] = (classes[class].0, SquareSet(classes[class].1));
        entry += 1;
    }
    sets
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classic {
    /// Own discs minus the opponent's, also at a finished game.
    DiscCount,
    /// Square values plus mobility.
    SquareTable,
    /// Iago (Rosenbloom, "A World-Championship-Level Othello Program", 1982), with the coefficients of Reve.
    Iago,
}

impl Classic {
    /// The mover's score at the horizon.
    #[inline(always)]
    pub fn evaluate<K: Kernel>(self, kernel: K, board: Board) -> i32 {
        // It needs no moves, and so is quicker this way.
        if self == Self::DiscCount {
            return board.disc_lead();
        }
        let (moves, replies) =
            (kernel.moves(board).len() as i32, kernel.moves(board.passed()).len() as i32);
        if moves + replies == 0 {
            return self.finished(board);
        }
        let squares_worth = |(value, squares): (i32, SquareSet)| {
            value * ((board.mover & squares).len() as i32 - (board.opponent & squares).len() as i32)
        };
        match self {
            Self::DiscCount => board.disc_lead(),
            Self::SquareTable => {
                moves - replies + SQUARES_BY_VALUE.map(squares_worth).iter().sum::<i32>()
            }
            Self::Iago => iago::evaluate(board, moves, replies),
        }
    }

    /// The mover's score when the game is over.
    #[inline(always)]
    pub fn finished(self, board: Board) -> i32 {
        match self {
            Self::DiscCount => board.disc_lead(),
            _ => board.final_score() + board.final_score().signum() * DECIDED,
        }
    }

    pub fn in_discs(self, score: i32) -> Score {
        let units_per_disc = match self {
            _ if score.abs() > DECIDED => {
                return Score::from_discs(score - score.signum() * DECIDED);
            }
            Self::DiscCount => 1,
            Self::SquareTable | Self::Iago => 5,
        };
        Score(score * Score::DISC / units_per_disc).clamp(-Score::WIPE_OUT, Score::WIPE_OUT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Portable;
    use crate::board::{Square, sample};

    #[test]
    fn the_square_table_matches_its_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        let value =
            |at: Square| QUADRANT[at.row().min(7 - at.row())][at.column().min(7 - at.column())];
        let side = |board: Board| {
            board.mover.into_iter().map(value).sum::<i32>() + board.moves().len() as i32
        };
        for empties in 5..60 {
            let board = sample::played_board(&mut rng, empties);
            assert_eq!(
                Classic::SquareTable.evaluate(Portable, board),
                side(board) - side(board.passed())
            );
        }
    }

    #[test]
    fn a_finished_game_outranks_estimates_and_converts_to_its_margin() {
        let lost = sample::game("d3c3b3d2e1d6d7e3f4").position().board;
        for classic in [Classic::SquareTable, Classic::Iago] {
            assert!(classic.evaluate(Portable, lost) < -DECIDED);
            assert_eq!(classic.in_discs(classic.evaluate(Portable, lost)), Score::from_discs(-64));
        }
        assert_eq!(Classic::DiscCount.evaluate(Portable, lost), -13);
    }
}
