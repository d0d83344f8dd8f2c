//! A board with colours, and checked play on it.

use std::fmt;

use super::{Board, Move, Square, SquareSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    Black,
    White,
}

impl Color {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    pub const fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// 0 for Black and 1 for White, for per-colour arrays.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The factor that turns this side's score into Black's, and back.
    pub const fn sign(self) -> i32 {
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
pub enum IllegalMove {
    #[error("{0} is illegal: the game is over")]
    GameOver(Move),
    #[error("{0} is illegal: the square is taken")]
    Taken(Square),
    #[error("{0} is illegal for {1}: it flips nothing")]
    NoFlips(Square, Color),
    #[error("pass is illegal: {0} has a move")]
    NeedlessPass(Color),
}

/// Any arrangement of discs, reachable or not, with the colour to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub board: Board,
    pub turn: Color,
}

impl Position {
    pub const START: Self = Self { board: Board::START, turn: Color::Black };

    /// A position from the cells of a1, b1 ... h8.
    pub fn from_cells(cells: &[Option<Color>; 64], turn: Color) -> Self {
        let discs = |color| Square::all().filter(|at| cells[at.index()] == Some(color)).collect();
        Self { board: Board { mover: discs(turn), opponent: discs(turn.other()) }, turn }
    }

    pub fn discs(self, color: Color) -> SquareSet {
        if color == self.turn { self.board.mover } else { self.board.opponent }
    }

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

    /// The position after a move, which is checked.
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
}
