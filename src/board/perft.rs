//! Counts the leaves of the game tree, to check and time the kernels.

use super::Board;
use super::kernel::{Backend, Kernel, with_kernel};

/// The leaves at `depth` plies, where a pass is a ply and a finished game is a leaf.
pub fn perft(backend: Backend, board: Board, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ => with_kernel!(backend, |kernel| leaves(kernel, board, depth)),
    }
}

#[inline(always)]
fn leaves<K: Kernel>(kernel: K, board: Board, depth: u32) -> u64 {
    kernel.enter(
        #[inline(always)]
        move || {
            let moves = kernel.moves(board);
            if depth == 1 {
                return moves.len().max(1).into();
            }
            if moves.is_empty() {
                let over = kernel.moves(board.passed()).is_empty();
                return if over { 1 } else { leaves(kernel, board.passed(), depth - 1) };
            }
            let mut total = 0;
            for square in moves {
                let child = kernel.play(board, square);
                total += match depth {
                    2 => kernel.moves(child).len().max(1).into(),
                    _ => leaves(kernel, child, depth - 1),
                };
            }
            total
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_gives_the_known_counts() {
        for backend in Backend::available() {
            let counts = [0, 1, 2, 6, 9].map(|depth| perft(backend, Board::START, depth));
            assert_eq!(counts, [1, 4, 12, 8200, 3_005_288]);
        }
    }

    #[test]
    fn a_pass_is_a_ply() {
        let must_pass = crate::board::sample::game("d3c3b3b2f5a3a1c1").position().board;
        let count = |board, depth| perft(Backend::best(), board, depth);
        assert_eq!(count(must_pass, 4), count(must_pass.passed(), 3));
    }
}
