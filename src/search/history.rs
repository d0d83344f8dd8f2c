//! How often each square has lately been the solver's cutoff, as in Schaeffer's history heuristic.

use super::endgame::Target;
use crate::board::{Square, SquareSet};

/// A share follows about this many of the latest cutoffs.
const MEMORY: i32 = 16;

/// By side and square. Within a proof, one side needs more than half of the discs.
pub struct History([[i32; 64]; 2]);

impl Default for History {
    fn default() -> Self {
        Self([[0; 64]; 2])
    }
}

impl History {
    /// The share of a square that has cut off whenever it was legal.
    pub const ALL: i32 = 4096;

    #[inline(always)]
    pub fn share(&self, Target(needed): Target, square: Square) -> i32 {
        self.0[usize::from(needed > 32)][square.index()]
    }

    #[inline(always)]
    pub fn note(&mut self, Target(needed): Target, moves: SquareSet, cutoff: Square) {
        let shares = &mut self.0[usize::from(needed > 32)];
        for square in moves {
            shares[square.index()] -= shares[square.index()] / MEMORY;
        }
        shares[cutoff.index()] += Self::ALL / MEMORY;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    #[test]
    fn a_share_follows_the_latest_cutoffs_of_its_own_side() {
        let (mut history, moves) = (History::default(), Board::START.moves());
        let squares = Vec::from_iter(moves);
        for cutoff in [[squares[0]; 200], [squares[1]; 200]].concat() {
            history.note(Target(33), moves, cutoff);
        }
        let [former, latest] = [0, 1].map(|place| history.share(Target(40), squares[place]));
        assert!(former < History::ALL / 100 && (latest - History::ALL).abs() <= MEMORY);
        assert_eq!(history.share(Target(32), squares[1]), 0);
    }
}
