//! Seeded boards and games for tests.

use fastrand::Rng;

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

/// Damaged copies of `seeds`, for fuzzing a parser: 3,000 of them, or as many as fit into
/// `MONTANO_FUZZ_SECONDS` if that is set.
pub fn mangled(seeds: Vec<Vec<u8>>) -> impl Iterator<Item = Vec<u8>> {
    const SPLINTERS: [&str; 12] =
        ["\n", " ", "-", "]", "[", "/", ":", "é", "0", "1e308", "18446744073709551615", "NaN"];
    let seconds: Option<u64> =
        std::env::var("MONTANO_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let (start, mut rng) = (std::time::Instant::now(), Rng::with_seed(seconds.unwrap_or(0)));
    let wanted = move |&count: &u64| {
        seconds.map_or(count < 3000, |seconds| start.elapsed().as_secs() < seconds)
    };
    (0..).take_while(wanted).map(move |_| {
        let mut bytes = seeds[rng.usize(..seeds.len())].clone();
        for _ in 0..rng.u32(1..5) {
            let from = rng.usize(..=bytes.len());
            let to = bytes.len().min(from + rng.choice([0, 1, 1, 1, 4, 100]).unwrap());
            let other = &seeds[rng.usize(..seeds.len())];
            let patch = match rng.u32(..4) {
                0 => vec![rng.u8(..)],
                1 => rng.choice(SPLINTERS).unwrap().into(),
                2 => other[rng.usize(..=other.len())..]
                    .iter()
                    .copied()
                    .take(rng.usize(..40))
                    .collect(),
                _ => Vec::new(),
            };
            bytes.splice(from..to, patch);
        }
        bytes
    })
}
