//! Every kernel against a square-by-square reference.

use fastrand::Rng;

use super::*;
use crate::board::sample;

fn plain_flips(board: Board, square: Square) -> SquareSet {
    let mut flips = SquareSet::EMPTY;
    for (right, down) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
        let ray: Vec<Square> = (1..8)
            .map_while(|steps: isize| {
                let column = square.column().checked_add_signed(right * steps)?;
                Square::at(column, square.row().checked_add_signed(down * steps)?)
            })
            .collect();
        let run = ray.iter().take_while(|&&at| board.opponent.contains(at)).count();
        if ray.get(run).is_some_and(|&end| board.mover.contains(end)) {
            flips = flips | ray[..run].iter().copied().collect();
        }
    }
    flips
}

#[test]
fn moves_and_flips_match_the_reference() {
    let mut rng = Rng::with_seed(1);
    for round in 0..3000 {
        let board = sample::scattered_board(&mut rng, round % 64);
        for backend in Backend::available() {
            let moves = with_kernel!(backend, |kernel| kernel.moves(board));
            assert_eq!(moves & board.empties(), moves);
            for square in board.empties() {
                let expected = plain_flips(board, square);
                let flips = with_kernel!(backend, |kernel| kernel.flips(board, square));
                assert_eq!(flips, expected, "{backend:?} {board:?} {square}");
                assert_eq!(moves.contains(square), !expected.is_empty());
            }
        }
    }
}

#[test]
fn the_last_flip_count_matches_the_reference() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..10_000 {
        let board = sample::scattered_board(&mut rng, 1);
        let square = board.empties().take_first();
        assert_eq!(last_flip_count(board.mover, square), plain_flips(board, square).len() as i32);
    }
}
