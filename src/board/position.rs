//! A board with colours, and checked play on it.

use std::fmt;

use super::{Board, Move, Square, SquareSet};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// The opponent of this side.
    pub const fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// 0 for Black and 1 for White, for per-colour arrays.
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// The factor that turns this side's score into Black's, and back.
    pub(crate) const fn sign(self) -> i32 {
        match self {
            Self::Black => 1,
            Self::White => -1,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "Black",
            Self::White => "White",
        })
    }
}

/// Why a move was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// Neither side can place a disc.
    #[error("{0} is illegal: the game is over")]
    GameOver(Move),
    /// The square has a disc.
    #[error("{0} is illegal: the square is taken")]
    Taken(Square),
    /// A disc of this colour on this square would flip none.
    #[error("{0} is illegal for {1}: it flips nothing")]
    NoFlips(Square, Color),
    /// This side can place a disc, and so may not pass.
    #[error("pass is illegal: {0} has a move")]
    NeedlessPass(Color),
}

/// The error for a position in which these squares would hold two discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("both sides have a disc on {:?}", Vec::from_iter(*.0))]
pub struct OverlappingDiscs(SquareSet);

/// The board with any arrangement of discs, reachable in a game or not, and the side to move.
///
/// It displays as 64 cells and the side to move, as in an OBF file. It parses from any text that
/// a [`Game`](crate::Game) parses from, and is then that game's last position.
///
/// ```
/// use montano::{Color, Position};
///
/// let position = Position::START.play("f5".parse()?)?;
/// assert_eq!(position.turn(), Color::White);
/// assert_eq!(position.discs(Color::Black).len(), 4);
/// assert_eq!(position.to_string().parse::<Position>()?, position);
/// assert!(position.play("a1".parse()?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) turn: Color,
}

impl Position {
    /// The standard start: Black on d5 and e4, White on d4 and e5, and Black to move.
    pub const START: Self = Self { board: Board::START, turn: Color::Black };

    /// A set-up position. It fails if a square is in both sets.
    pub fn new(black: SquareSet, white: SquareSet, turn: Color) -> Result<Self, OverlappingDiscs> {
        if !(black & white).is_empty() {
            return Err(OverlappingDiscs(black & white));
        }
        let board = Board { mover: black, opponent: white };
        Ok(Self { board: if turn == Color::Black { board } else { board.passed() }, turn })
    }

    /// A position from the cells of a1, b1 ... h8.
    pub(crate) fn from_cells(cells: &[Option<Color>; 64], turn: Color) -> Self {
        let discs = |color| Square::all().filter(|at| cells[at.index()] == Some(color)).collect();
        Self { board: Board { mover: discs(turn), opponent: discs(turn.other()) }, turn }
    }

    /// The side to move.
    pub fn turn(self) -> Color {
        self.turn
    }

    /// Where the side to move can place a disc. There is no such square if it
    /// [must pass](Self::must_pass), or if the game [is over](Self::is_over).
    pub fn legal_moves(self) -> SquareSet {
        self.board.moves()
    }

    /// Whether neither side can place a disc.
    pub fn is_over(self) -> bool {
        self.board.is_over()
    }

    /// The squares without a disc.
    pub fn empties(self) -> SquareSet {
        self.board.empties()
    }

    /// The squares with a disc of this colour.
    pub fn discs(self, color: Color) -> SquareSet {
        if color == self.turn { self.board.mover } else { self.board.opponent }
    }

    /// The colour of the disc on a square, if it has one.
    pub fn cell(self, square: Square) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.discs(color).contains(square))
    }

    /// Whether the side to move has no move while the other side has one.
    pub fn must_pass(self) -> bool {
        self.board.moves().is_empty() && !self.board.is_over()
    }

    /// Black's margin if the game ends here. Empty squares go to the winner.
    pub fn black_score(self) -> i32 {
        self.board.final_score() * self.turn.sign()
    }

    /// The position after a move, or the reason why the move is illegal.
    pub fn play(self, played: Move) -> Result<Self, IllegalMove> {
        let moves = self.board.moves();
        let board = match played {
            Move::Place(square) if moves.contains(square) => self.board.played(square),
            _ if self.board.is_over() => return Err(IllegalMove::GameOver(played)),
            Move::Place(square) if self.cell(square).is_some() => {
                return Err(IllegalMove::Taken(square));
            }
            Move::Place(square) => return Err(IllegalMove::NoFlips(square, self.turn)),
            Move::Pass if moves.is_empty() => self.board.passed(),
            Move::Pass => return Err(IllegalMove::NeedlessPass(self.turn)),
        };
        Ok(Self { board, turn: self.turn.other() })
    }

    /// Whether two moves lead to mirror images of one board, as the four first moves do.
    pub(crate) fn are_alike(self, first: Move, second: Move) -> bool {
        let after = |played| self.play(played).ok().map(|after| after.board.canonical());
        after(first) == after(second)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn a_position_is_set_up_only_from_separate_discs() {
        let after_f5 = sample::game("f5").position();
        let [black, white] = Color::BOTH.map(|color| after_f5.discs(color));
        assert_eq!(Position::new(black, white, Color::White), Ok(after_f5));
        assert_eq!(Position::new(black, white, Color::Black).unwrap().discs(Color::Black), black);
        let overlap = Position::new(black, black & !Position::START.empties(), Color::Black);
        assert_eq!(overlap.unwrap_err().to_string(), "both sides have a disc on [e4, d5, e5]");
    }

    #[test]
    fn only_the_first_moves_are_alike_and_only_a_blocked_board_is_over() {
        let [d3, f5, f4, d6] = ["d3", "f5", "f4", "d6"].map(|name| name.parse().unwrap());
        assert!(
            Position::START.are_alike(d3, f5) && !sample::game("f5").position().are_alike(f4, d6)
        );
        let is_over = |moves| sample::game(moves).position().is_over();
        assert_eq!(["d3c3b3b2f5a3a1c1", "d3c3b3d2e1d6d7e3f4"].map(is_over), [false, true]);
    }

    #[test]
    fn each_illegal_move_gets_its_own_reason() {
        let reason = |moves, played: &str| {
            sample::game(moves).position().play(played.parse().unwrap()).unwrap_err().to_string()
        };
        assert_eq!(reason("f5", "f5"), "f5 is illegal: the square is taken");
        assert_eq!(reason("f5", "a1"), "a1 is illegal for White: it flips nothing");
        assert_eq!(reason("f5", "pass"), "pass is illegal: White has a move");
        assert_eq!(reason("d3c3b3d2e1d6d7e3f4", "a1"), "a1 is illegal: the game is over");
    }
}
