//! The kinds of decision in which discs are lost.

use std::fmt;

use crate::board::{Move, Position, Square};

/// The last moves are those with at most this many empty squares.
const LAST_EMPTIES: u32 = 12;

/// What a choice between a move and the best one is about: the first of these that fits either
/// move. It displays in words, as in `X-squares`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Decision {
    /// At most 12 squares are empty.
    LastMoves,
    /// A corner is taken or left.
    Corners,
    /// The square lies diagonally beside an empty corner.
    XSquares,
    /// The square lies on an edge, beside an empty corner.
    CSquares,
    /// Any other square of an edge.
    Edges,
    /// Both moves stay off the edges.
    InnerSquares,
}

impl Decision {
    pub(super) const ALL: [Self; 6] = [
        Self::LastMoves,
        Self::Corners,
        Self::XSquares,
        Self::CSquares,
        Self::Edges,
        Self::InnerSquares,
    ];

    pub(super) fn between(position: Position, played: Move, best: Move) -> Self {
        let of_move = |played| match played {
            _ if position.empties().len() <= LAST_EMPTIES => Self::LastMoves,
            Move::Place(square) => Self::of_square(position, square),
            Move::Pass => Self::InnerSquares,
        };
        of_move(played).min(of_move(best))
    }

    fn of_square(position: Position, square: Square) -> Self {
        let (column, row) = (square.column(), square.row());
        let corner = Square::at(column / 4 * 7, row / 4 * 7);
        let is_open = corner.is_some_and(|corner| position.empties().contains(corner));
        match (column.min(7 - column), row.min(7 - row)) {
            (0, 0) => Self::Corners,
            (1, 1) if is_open => Self::XSquares,
            (0, 1) | (1, 0) if is_open => Self::CSquares,
            (0, _) | (_, 0) => Self::Edges,
            _ => Self::InnerSquares,
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::LastMoves => "last moves",
            Self::Corners => "corners",
            Self::XSquares => "X-squares",
            Self::CSquares => "C-squares",
            Self::Edges => "edges",
            Self::InnerSquares => "inner squares",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Decision::*;
    use super::*;
    use crate::board::sample;

    #[test]
    fn the_weightier_of_the_two_squares_names_the_decision() {
        // Only the corner a1 is taken.
        let position = sample::game("d3c3b3b2f5a3a1").position();
        let pairs = ["g7 h8", "c4 g2", "b7 a7", "g8 d1", "b1 c4", "b2 c4"].map(|pair| {
            Decision::between(position, pair[..2].parse().unwrap(), pair[3..].parse().unwrap())
        });
        assert_eq!(pairs, [Corners, XSquares, XSquares, CSquares, Edges, InnerSquares]);
    }
}
