//! Seeded boards and games for tests.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Board, Game};

/// The game of a list such as `f5d6`, with passes left out.
pub fn game(moves: &str) -> Game {
    let mut game = Game::default();
    for start in (0..moves.len()).step_by(2) {
        game.play_with_implied_pass(moves[start..start + 2].parse().unwrap()).unwrap();
    }
    game
}

/// A board reached by random play. The mover may have to pass, and the game may be over.
pub fn played_board(rng: &mut Rng, empties: u32) -> Board {
    let mut board = Board::START;
    while board.empties().len() > empties {
        board = match board.moves().pick(rng) {
            Some(square) => board.played(square),
            None if board.is_over() => Board::START,
            None => board.passed(),
        };
    }
    board
}

/// Discs scattered at random, often lopsided, so that passes and early ends are common.
pub fn scattered_board(rng: &mut Rng, empties: u32) -> Board {
    let mut filled = u64::MAX;
    while filled.count_zeros() < empties {
        filled &= !(1 << rng.u32(..64));
    }
    let thinned = (0..rng.u32(1..5)).fold(filled, |discs, _| discs & rng.u64(..));
    let board = Board::from_bits(thinned, filled ^ thinned);
    if rng.bool() { board } else { board.passed() }
}

/// Repeats the same cases in every run. `PROPTEST_CASES` asks for more of them.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// One of `seeds` with a few stretches of it replaced, for fuzzing a parser.
pub fn mangled(seeds: impl IntoIterator<Item: Into<Vec<u8>>>) -> impl Strategy<Value = Vec<u8>> {
    let patch = prop_oneof![
        r#"[\[\](){};:"\\/|#*\n .01X-]{0,3}"#.prop_map(String::into_bytes),
        "\\PC|1e308|18446744073709551615|NaN".prop_map(String::into_bytes),
        prop::collection::vec(any::<u8>(), 0..3),
    ];
    let edits = prop::collection::vec((any::<Index>(), select(&[0, 1, 1, 2, 3, 100]), patch), 1..5);
    let seeds: Vec<Vec<u8>> = seeds.into_iter().map(Into::into).collect();
    (select(seeds), edits).prop_map(|(mut bytes, edits)| {
        for (place, length, patch) in edits {
            let from = place.index(bytes.len() + 1);
            bytes.splice(from..bytes.len().min(from + length), patch);
        }
        bytes
    })
}
