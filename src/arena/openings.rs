//! The opening of each round of a match.
//!
//! The default openings use neither Master's weights nor its search, so a seed gives the same
//! ones in every release. A round's opening costs the same however many rounds come before it.

use std::borrow::Cow;
use std::collections::HashSet;

use arrayvec::ArrayVec;
use fastrand::Rng;

use crate::board::{Board, Game, Move, Position, Square, SquareSet};
use crate::train::seed_of;

/// One bit for each line of [`distinct_lines`], least significant first. It is set if Montano
/// 0.1.0 scored the position within 5 discs at depth 4, and within 2 discs at depth 12. The table
/// must never change, or matches could not be repeated.
const IS_EVEN: &[u8] = include_bytes!("even_openings.bin");
/// The moves of the longest lines in that table.
const TABLE_MOVES: usize = 8;
/// The moves that are added to the table's lines once all of them have been played.
const ADDED_MOVES: usize = 4;
/// The plies that are searched after each candidate for a move beyond the table.
const JUDGING_DEPTH: u32 = 2;

/// Moves from the standard start, without a pass.
type Line = ArrayVec<Square, TABLE_MOVES>;

#[derive(Clone)]
pub enum Openings {
    /// Used in turn, and again from the first if they run out.
    Listed(Vec<Game>),
    /// Even positions from the table, with further moves where it has too few or too short ones.
    Default { lines: Vec<Line>, moves: usize, seed: u64 },
}

impl Openings {
    /// The openings come in an order drawn from `seed`, as lists tend to be sorted.
    pub fn listed(mut games: Vec<Game>, seed: u64) -> Self {
        Rng::with_seed(seed).shuffle(&mut games);
        Self::Listed(games)
    }

    /// Roughly even openings of `moves` moves, and then longer ones when those are used up.
    pub fn made(moves: usize, seed: u64) -> Self {
        if moves == 0 {
            return Self::Listed(vec![Game::default()]);
        }
        let is_wanted = |(index, line): &(usize, Line)| {
            IS_EVEN[index / 8] >> (index % 8) & 1 == 1 && line.len() >= moves.min(TABLE_MOVES)
        };
        let numbered = distinct_lines().into_iter().enumerate();
        let mut lines: Vec<Line> = numbered.filter(is_wanted).map(|(_, line)| line).collect();
        Rng::with_seed(seed).shuffle(&mut lines);
        lines.sort_by_key(Line::len);
        Self::Default { lines, moves, seed }
    }

    /// Less the default openings that lead to these canonical boards, unless that is all of them.
    pub(super) fn without(&self, boards: &HashSet<Board>) -> Cow<'_, Self> {
        let Self::Default { lines, moves, seed } = self else { return Cow::Borrowed(self) };
        let is_new = |line: &&Line| {
            let board = line.iter().fold(Board::START, |board, &square| board.played(square));
            !boards.contains(&board.canonical())
        };
        match lines.iter().filter(is_new).cloned().collect::<Vec<_>>() {
            lines if lines.is_empty() => Cow::Borrowed(self),
            lines => Cow::Owned(Self::Default { lines, moves: *moves, seed: *seed }),
        }
    }

    pub fn all_from_standard_start(&self) -> bool {
        match self {
            Self::Listed(games) => games.iter().all(|game| game.start() == Position::START),
            Self::Default { .. } => true,
        }
    }

    /// Tells these openings from others. Logs depend on the exact value.
    pub(super) fn identity(&self) -> u64 {
        match self {
            Self::Listed(games) => {
                games.iter().fold(0, |key, game| seed_of(key, logged_key(game.position().board)))
            }
            Self::Default { moves, .. } => *moves as u64,
        }
    }

    pub fn of_round(&self, round: u64) -> Game {
        let (lines, moves, seed) = match self {
            Self::Listed(games) => return games[(round % games.len() as u64) as usize].clone(),
            Self::Default { lines, moves, seed } => (lines, *moves, *seed),
        };
        let (lap, place) = (round / lines.len() as u64, round % lines.len() as u64);
        let mut game = Game::default();
        for &square in &lines[place as usize] {
            game.play(Move::Place(square)).expect("the line is legal");
        }
        // Each lap goes on from the line in another way, so later laps need more moves.
        let shortest =
            lap.checked_ilog2().map_or(0, |log| TABLE_MOVES + ADDED_MOVES + log as usize);
        let mut rng = Rng::with_seed(seed_of(seed, place));
        loop {
            if let Some(game) = lengthened(game.clone(), moves.max(shortest), rng.u64(..) ^ lap) {
                return game;
            }
        }
    }
}

/// A hash of the board that, unlike the search's own, is fixed for good.
fn logged_key(board: Board) -> u64 {
    let product = u128::from(board.mover.0 ^ 0x9e37_79b9_7f4a_7c15)
        * u128::from(board.opponent.0 ^ 0xd6e8_feb8_6659_fd93);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x2545_f491_4f6c_dd1d)
}

/// The first line to each position after f5, up to symmetry: by length, then from a1 to h8.
fn distinct_lines() -> Vec<Line> {
    let f5: Square = "f5".parse().expect("it is a square");
    let mut lines = vec![(Line::from_iter([f5]), Board::START.played(f5))];
    let (mut seen, mut next) = (HashSet::new(), 0);
    while !lines[next].0.is_full() {
        let (line, board) = lines[next].clone();
        for square in board.moves() {
            if seen.insert(board.played(square).canonical()) {
                lines.push((line.iter().copied().chain([square]).collect(), board.played(square)));
            }
        }
        next += 1;
    }
    lines.into_iter().map(|(line, _)| line).collect()
}

/// Plays on until the game has `moves` moves. Each bit of `choices` picks the most even move or
/// the second most even. `None` if a side is left without a move.
fn lengthened(mut game: Game, moves: usize, mut choices: u64) -> Option<Game> {
    while game.moves().len() < moves {
        let board = game.position().board;
        let mut squares: Vec<Square> = board.moves().into_iter().collect();
        squares.sort_by_cached_key(|&square| {
            rough_score(board.played(square), JUDGING_DEPTH, i32::MAX).abs()
        });
        let square = squares.get(choices as usize & 1).or(squares.first())?;
        game.play(Move::Place(*square)).ok()?;
        choices >>= 1;
    }
    (!game.is_over()).then_some(game)
}

/// The mover's score in tenths of a disc, or a lower bound once it reaches `beta`.
fn rough_score(board: Board, depth: u32, beta: i32) -> i32 {
    if depth == 0 || board.moves().is_empty() {
        return assets(board) - assets(board.passed());
    }
    let mut best = -i32::MAX;
    for square in board.moves() {
        best = best.max(-rough_score(board.played(square), depth - 1, -best));
        if best >= beta {
            break;
        }
    }
    best
}

/// What the mover has, in tenths of a disc. The factors are a least-squares fit to the scores of
/// Montano 0.1.0 at moves 10 to 30. Like the table, they must never change.
fn assets(board: Board) -> i32 {
    const MIDDLE_OF_EDGES: SquareSet = SquareSet(0x3c00_8181_8181_003c);
    let (own, empties) = (board.mover, board.empties());
    let beside_open_corner = (SquareSet::CORNERS & empties).neighbours();
    let features = [
        (6, board.moves() & !beside_open_corner),
        (6, board.opponent.neighbours() & empties),
        (-16, own & empties.neighbours()),
        (206, own & SquareSet::CORNERS),
        (-153, own & beside_open_corner & SquareSet::X_SQUARES),
        (-65, own & beside_open_corner & !SquareSet::X_SQUARES),
        (10, own & MIDDLE_OF_EDGES),
    ];
    features.into_iter().map(|(factor, squares)| factor * squares.len() as i32).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(game: &Game) -> String {
        game.moves().iter().map(Move::to_string).collect()
    }

    #[test]
    fn the_table_has_a_bit_for_every_distinct_position() {
        let lines = distinct_lines();
        let of_length = |moves| lines.iter().filter(|line| line.len() == moves).count();
        assert_eq!(Vec::from_iter((1..=8).map(of_length)), [1, 3, 14, 60, 322, 1773, 10649, 67245]);
        assert_eq!(IS_EVEN.len(), lines.len().div_ceil(8));
    }

    #[test]
    fn a_seed_gives_the_same_openings_in_every_release() {
        let openings = Openings::made(8, 1);
        let some = [0, 1, 499_999_999].map(|round| spelled(&openings.of_round(round)));
        let last = "f5f4c3c6e3d3c2d2e1f3e2f1g4d1c4b5c1b4g1e6d6g6e7c5b3a3g5";
        assert_eq!(some, ["f5f6d3g5e6d7g6e3", "f5d6c5f6d3g5h5c3", last]);
    }

    #[test]
    fn openings_have_their_length_and_seldom_repeat() {
        for (moves, rounds, repeats) in
            [(1, 300, 0), (8, 10_617, 0), (8, 23_000, 230), (40, 100, 0)]
        {
            let openings = Openings::made(moves, 7);
            let games: Vec<Game> = (0..rounds).map(|round| openings.of_round(round)).collect();
            assert_eq!(games[0].moves().len(), moves);
            assert!(games.iter().all(|game| game.moves().len() >= moves && !game.is_over()));
            let distinct: HashSet<Board> =
                games.iter().map(|game| game.position().board.canonical()).collect();
            assert!(games.len() - distinct.len() <= repeats, "{moves}: {}", distinct.len());
        }
    }
}
