//! The fixed searches of `montano bench`.

use std::io;

use super::{Horizon, Plan, Searcher};
use crate::board::kernel::Backend;
use crate::board::{Board, Move};
use crate::eval::learned::Weights;

/// Each of these many games gives a few midgame positions and an endgame.
const BENCH_GAMES: u64 = 6;
const MIDGAME_EMPTIES: [u32; 3] = [48, 39, 30];
const MIDGAME_DEPTH: u32 = 14;
const ENDGAME_EMPTIES: u32 = 20;

/// Returns the count of nodes, which is the same on every kernel.
pub fn bench(backend: Backend) -> io::Result<u64> {
    let mut searcher = Searcher::new(backend, Weights::embedded(), 16)?;
    Ok((0..BENCH_GAMES).map(|seed| bench_game(&mut searcher, seed)).sum())
}

/// Plays a game from a random opening, searching deeply at a few points on the way.
fn bench_game(searcher: &mut Searcher, seed: u64) -> u64 {
    let (mut board, mut nodes) = (Board::START, 0);
    while board.empties().len() >= ENDGAME_EMPTIES && !board.is_over() {
        let goal = match board.empties().len() {
            ENDGAME_EMPTIES => Horizon::Exact,
            empties if MIDGAME_EMPTIES.contains(&empties) => Horizon::Plies(MIDGAME_DEPTH),
            _ => Horizon::Plies(2),
        };
        searcher.clear();
        let report = searcher.run(board, &Plan::best_move(goal));
        nodes += report.nodes;
        // The hash, unlike a crate's generator, will pick the same moves in every release.
        let whim =
            (board.hash_key() >> (8 * seed)) as u8 as usize % (board.moves().len() as usize).max(1);
        let opening_move =
            board.moves().into_iter().nth(whim).filter(|_| board.empties().len() > 54);
        board = match opening_move.map_or(report.best().first_move(), Move::Place) {
            Move::Place(square) => board.played(square),
            Move::Pass => board.passed(),
        };
    }
    nodes
}
