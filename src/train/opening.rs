//! How a training game begins, so that no two are alike and their leads spread as in real games.

use fastrand::Rng;

use super::labeller::Labeller;
use crate::board::{Board, Square, SquareSet};

/// The share of games that set out from a given board, where there are any.
const GIVEN_STARTS: f64 = 0.6;
/// The share of the others in which one side has a handicap of corners. No other game has a corner
/// so early, and the network would take it for worthless.
const HANDICAPS: f64 = 0.05;
/// The share of the rest that set out from a middle game of random moves.
const RANDOM_STARTS: f64 = 0.2;

/// The first moves of a game: some at random, and then some by a blurred evaluation.
pub struct Opening {
    pub start: Board,
    random_moves: u32,
    careless_moves: u32,
    /// The blur of a careless move's evaluation is at most this many discs.
    carelessness: f64,
}

impl Opening {
    /// The game has only best moves.
    pub fn none(start: Board) -> Self {
        Self { start, random_moves: 0, careless_moves: 0, carelessness: 0.0 }
    }

    pub fn draw(starts: &[Board], rng: &mut Rng) -> Self {
        let (start, random_moves, careless_moves) =
            if !starts.is_empty() && rng.f64() < GIVEN_STARTS {
                (starts[rng.u32(..starts.len() as u32) as usize], rng.u32(0..=1), rng.u32(2..=6))
            } else if rng.f64() < HANDICAPS {
                (with_handicap(rng), rng.u32(0..=4), rng.u32(5..=10))
            } else if rng.f64() < RANDOM_STARTS {
                (after_random_moves(Board::START, rng.u32(12..=40), rng), 0, rng.u32(0..=4))
            } else {
                (Board::START, rng.u32(1..=8), rng.u32(5..=12))
            };
        Self { start, random_moves, careless_moves, carelessness: 4.0 + 12.0 * rng.f64() }
    }

    /// The opening's move on this board, or `None` once the opening is over.
    pub fn next_move(
        &mut self,
        labeller: &Labeller,
        board: Board,
        rng: &mut Rng,
    ) -> Option<Square> {
        if self.random_moves > 0 {
            self.random_moves -= 1;
            return board.moves().pick(rng);
        }
        self.careless_moves = self.careless_moves.checked_sub(1)?;
        labeller.choose(board, |_| self.carelessness * rng.f64())
    }
}

/// The standard start with some corners for one side, and with either side to move.
fn with_handicap(rng: &mut Rng) -> Board {
    let corners = (0..rng.u32(1..=5)).filter_map(|_| SquareSet::CORNERS.pick(rng)).collect();
    let board = Board { mover: Board::START.mover | corners, ..Board::START };
    if rng.bool() { board } else { board.passed() }
}

pub fn after_random_moves(start: Board, count: u32, rng: &mut Rng) -> Board {
    let next = |board, _| after_random_move(board, !SquareSet::EMPTY, rng).unwrap_or(board);
    (0..count).fold(start, next)
}

/// The next board with a move to make, after one of the `allowed` moves.
pub fn after_random_move(board: Board, allowed: SquareSet, rng: &mut Rng) -> Option<Board> {
    board.played((board.moves() & allowed).pick(rng)?).with_a_move()
}
