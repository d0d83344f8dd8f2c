//! Proves short forced wipe-outs at the root, by a full-width search that prunes nothing.
//!
//! A wipe-out turns a good score into -64 within a few plies, so no margin is safe against it.
//! Asking only whether one can be forced is cheap, as nearly any reply refutes an attempt.

use crate::board::kernel::Kernel;
use crate::board::{Board, Move, Square, SquareSet};

/// For each square, those on a line with it.
static LINES: [SquareSet; 64] = {
    let mut lines = [SquareSet::EMPTY; 64];
    let mut pair: usize = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (across, down) = ((from % 8).abs_diff(to % 8), (from / 8).abs_diff(to / 8));
        if across == 0 || down == 0 || across == down {
            lines[from].0 |= 1 << to;
        }
        pair += 1;
    }
    lines
};

/// A forced wipe-out after some move.
#[derive(Debug, PartialEq, Eq)]
pub struct WipeOut {
    /// Whether the side that made the move takes all discs.
    pub wins: bool,
    /// The quickest win against the longest defence, from that move on.
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy)]
pub struct Prover<K>(pub K);

impl<K: Kernel> Prover<K> {
    /// The wipe-out that either side can force within `plies`, starting with the move on
    /// `square`. A pass costs no ply.
    pub fn after(self, board: Board, square: Square, plies: u32) -> Option<WipeOut> {
        let (mut board, left) = (board.played(square), plies.checked_sub(1)?);
        let wins = self.is_doomed(board, left);
        if !wins && !self.can_wipe_out(board, left) {
            return None;
        }
        let (mut moves, mut attacking) = (vec![Move::Place(square)], !wins);
        while !board.is_over() {
            let distance = |&square: &Square| {
                let child = board.played(square);
                let is_forced = |&plies: &u32| match attacking {
                    true => self.is_doomed(child, plies),
                    false => self.can_wipe_out(child, plies),
                };
                (0..left).find(is_forced).unwrap_or(left)
            };
            let squares = board.moves().into_iter();
            let next =
                if attacking { squares.min_by_key(distance) } else { squares.max_by_key(distance) };
            moves.push(next.map_or(Move::Pass, Move::Place));
            (board, attacking) =
                (next.map_or(board.passed(), |square| board.played(square)), !attacking);
        }
        Some(WipeOut { wins, moves })
    }

    /// Whether the mover can take all the opponent's discs within `plies`.
    fn can_wipe_out(self, board: Board, plies: u32) -> bool {
        let kernel = self.0;
        kernel.enter(
            #[inline(always)]
            move || {
                if plies == 0 || !(board.opponent & SquareSet::CORNERS).is_empty() {
                    return false;
                }
                if plies == 1 {
                    // One move flips only discs that lie on its lines.
                    let mut squares = board.empties();
                    for disc in board.opponent {
                        squares = squares & LINES[disc.index()];
                        if squares.is_empty() {
                            break;
                        }
                    }
                    for square in squares {
                        if kernel.flips(board, square) == board.opponent {
                            return true;
                        }
                    }
                    // Nor can the opponent lose its last disc by a move of its own.
                    return false;
                }
                let moves = kernel.moves(board);
                if moves.is_empty() {
                    return !kernel.moves(board.passed()).is_empty()
                        && self.is_doomed(board.passed(), plies);
                }
                for square in moves {
                    if self.is_doomed(kernel.play(board, square), plies - 1) {
                        return true;
                    }
                }
                false
            },
        )
    }

    /// Whether the mover has no discs, or will lose them all within `plies` whatever it does.
    fn is_doomed(self, board: Board, plies: u32) -> bool {
        let kernel = self.0;
        kernel.enter(
            #[inline(always)]
            move || {
                if board.mover.is_empty() || plies == 0 {
                    return board.mover.is_empty();
                }
                let moves = kernel.moves(board);
                if moves.is_empty() {
                    return self.can_wipe_out(board.passed(), plies);
                }
                for square in moves {
                    if !self.can_wipe_out(kernel.play(board, square), plies - 1) {
                        return false;
                    }
                }
                true
            },
        )
    }
}
