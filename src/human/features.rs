//! The description of each legal move, as a list of small facts.
//!
//! A model file refers to these by number, so changing any of them needs a new version of it.

use super::popularity::{PopularMoves, Popularity};
use super::situation::{MoveScores, SOLVED_EMPTIES, Situation};
use crate::board::{Board, Square, SquareSet, Symmetry};

pub const FEATURES: usize = 36;
/// A feature's value has this many bits. Its key has the feature's number above them.
pub const VALUE_BITS: u32 = 20;

/// One key for each feature.
pub type Keys = [u32; FEATURES];

/// The steps along a row, a column and the two diagonals, as columns and rows.
const LINES: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
/// Around a1: the corner's block of nine, and the top and left edges with the X-square.
const CORNER: SquareSet = SquareSet(0x07_0707);
const TOP_EDGE: SquareSet = SquareSet(0x02ff);
const LEFT_EDGE: SquareSet = SquareSet(0x0101_0101_0101_0301);
const EDGES: SquareSet = SquareSet(0xff81_8181_8181_81ff);
const QUADRANT: SquareSet = SquareSet(0x0f0f_0f0f);

/// Describes each legal move, from a1 to h8. `scores` are in that order too.
pub fn describe(situation: &Situation, scores: &[MoveScores], popular: &PopularMoves) -> Vec<Keys> {
    let board = situation.board;
    let popularities: Vec<Popularity> =
        board.moves().into_iter().map(|square| popular.find(board, square)).collect();
    let games = [0, 1].map(|span| {
        popularities.iter().map(|popularity| Popularity::games(popularity.levels[span])).sum()
    });
    let keys = |(place, square)| {
        let values = (shape(situation, square).into_iter())
            .chain(merit(board, scores, place))
            .chain(fashion(popularities[place], games));
        let mut keys = [0; FEATURES];
        for (feature, value) in values.enumerate() {
            debug_assert!(value >> VALUE_BITS == 0);
            keys[feature] = (feature as u32) << VALUE_BITS | value;
        }
        keys
    };
    board.moves().into_iter().enumerate().map(keys).collect()
}

/// The squares as the digits of a number: 1 for the mover's disc, and 2 for the opponent's.
fn pattern(board: Board, squares: SquareSet) -> u32 {
    let digit =
        |at| u32::from(board.mover.contains(at)) + 2 * u32::from(board.opponent.contains(at));
    squares.into_iter().fold(0, |number, square| 3 * number + digit(square))
}

fn step(square: Square, columns: i32, rows: i32) -> Option<Square> {
    let (column, row) = (square.column() as i32 + columns, square.row() as i32 + rows);
    Square::at(column.try_into().ok()?, row.try_into().ok()?)
}

/// The empty squares that are connected with this one.
fn region(empties: SquareSet, square: Square) -> SquareSet {
    let mut region = SquareSet::of(square);
    while !(region.neighbours() & empties & !region).is_empty() {
        region = region | region.neighbours() & empties;
    }
    region
}

/// What a player sees of a move, with the board turned so that the move lies between a1, d1 and d4.
fn shape(situation: &Situation, square: Square) -> [u32; 25] {
    let image = |symmetry: Symmetry| (symmetry.square(square), symmetry.board(situation.board));
    let symmetry = Symmetry::ALL.into_iter().min_by_key(|&symmetry| image(symmetry));
    let symmetry = symmetry.expect("there are eight");
    let (square, board) = image(symmetry);
    // Ten places remain: four in the first row, three in the second, and so on.
    let place = (square.column() + [0, 3, 5, 6][square.row()]) as u32;
    let at_place = |value: u32| 10 * value + place;
    let phase = board.empties().len() / 8;

    let (flips, after) = (board.flips(square), board.played(square).passed());
    let (moves, replies) = (after.moves(), after.passed().moves());
    let (old_replies, frontier) = (board.passed().moves(), after.empties().neighbours());
    let line = |(columns, rows): (i32, i32)| {
        let squares = (-4..=5)
            .filter(|&far| far != 0)
            .filter_map(|far| step(square, far * columns, far * rows));
        at_place(pattern(board, squares.collect()))
    };
    let around = SquareSet::of(square).neighbours();
    let directions =
        around.into_iter().fold(0, |bits, at| 2 * bits + u32::from(flips.contains(at)));
    let offset = |last: Option<Square>| {
        last.map(|last| symmetry.square(last)).map_or(0, |last| {
            (1 + 15 * (last.row() + 7 - square.row()) + last.column() + 7 - square.column()) as u32
        })
    };
    let last_square = situation.last_moves[0].map(|last| symmetry.square(last));
    let last_disc = last_square.map_or(SquareSet::EMPTY, SquareSet::of);
    let few = |squares: SquareSet, most: u32| squares.len().min(most);
    let region = region(board.empties(), square);
    let flags = |facts: &[bool]| facts.iter().fold(0, |bits, &fact| 2 * bits + u32::from(fact));
    let novelty = flags(&[
        symmetry.set(situation.old_moves).contains(square),
        !(flips & last_disc).is_empty(),
        !(flips & symmetry.set(situation.last_flips)).is_empty(),
        old_replies.contains(square),
    ]);
    [
        at_place(phase),
        at_place(pattern(board, around)),
        line(LINES[0]),
        line(LINES[1]),
        line(LINES[2]),
        line(LINES[3]),
        at_place(directions),
        pattern(after, CORNER) * 2 + u32::from(CORNER.contains(square)),
        // An edge is a feature only of the moves on it or beside it.
        if square.row() < 2 { 1 + pattern(after, TOP_EDGE) } else { 0 },
        if square.column() < 2 { 1 + pattern(after, LEFT_EDGE) } else { 0 },
        offset(situation.last_moves[0]),
        offset(situation.last_moves[1]),
        at_place(last_square.map_or(64, |last| last.index() as u32)),
        16 * phase + novelty,
        16 * phase + few(flips, 15),
        8 * (8 * few(flips & frontier, 7) + few(flips & !frontier, 7))
            + few(around & after.empties(), 7),
        16 * phase + few(replies, 15),
        16 * phase + few(moves, 15),
        8 * few(replies & !old_replies, 7) + few(old_replies & !replies, 7),
        8 * few(moves & !board.moves(), 7) + few(board.moves() & !moves, 7),
        8 * few(moves & !replies, 7) + few(replies & !moves, 7),
        at_place(flags(
            &[replies, old_replies, moves, board.moves()]
                .map(|set| !(set & SquareSet::CORNERS).is_empty()),
        )),
        4 * (4 * at_place(few(region, 9)) + few(replies & region, 3)) + few(moves & region, 3),
        4 * (2 * phase + (board.empties() & QUADRANT).len() % 2) + few(flips & EDGES, 3),
        16 * few(board.moves(), 15)
            + few(flips.neighbours() & after.empties() & !board.mover.neighbours(), 15),
    ]
}

/// A difference of scores in 32 steps, which are finest near zero.
fn gap(hundredths: i32) -> u32 {
    ((hundredths.max(0) as u32 / 4).isqrt()).min(31)
}

/// How the move at `place` compares with the others, in each search.
fn merit(board: Board, scores: &[MoveScores], place: usize) -> [u32; 7] {
    let score = |search: usize, place: usize| i32::from(scores[place].0[search]);
    let others = |search| {
        (0..scores.len())
            .filter(move |&other| other != place)
            .map(move |other| score(search, other))
    };
    // Even values say by how much the move trails, and odd ones by how much it leads.
    let standing = |search: usize| match score(search, place) - others(search).max().unwrap_or(0) {
        lead @ 1.. => 2 * (gap(lead) / 2) + 1,
        lead => 2 * gap(-lead),
    };
    let rank =
        |search| others(search).filter(|&other| other > score(search, place)).count().min(5) as u32;
    let empties = board.empties().len();
    let phase = if empties <= SOLVED_EMPTIES { empties / 4 } else { 2 + empties / 8 };
    let level = |score: i32| (16 + score.signum() * (1 + gap(score.abs()) as i32 / 3)) as u32;
    [
        64 * phase + standing(0),
        64 * phase + standing(1),
        64 * phase + standing(2),
        6 * (6 * rank(0) + rank(1)) + rank(2),
        32 * phase + level(score(2, place)),
        32 * level(others(2).max().unwrap_or(0)) + level(score(2, place)),
        empties,
    ]
}

/// How often people have played the move, out of the `games` that reached the position.
fn fashion(popularity: Popularity, games: [f32; 2]) -> [u32; 4] {
    let [share_ever, share_lately] = [0, 1].map(|span| {
        let (own, all) = (popularity.levels[span], Popularity::level(games[span]));
        let rarity = if own == 0 { 31 } else { u32::from(all.saturating_sub(own) / 3).min(30) };
        32 * u32::from(all / 24) + rarity
    });
    let strength =
        if popularity.levels[0] == 0 { 0 } else { 17 + i32::from(popularity.strength) / 8 };
    let count = u32::from(popularity.levels[1] / 6);
    [share_ever, share_lately, 8 * strength as u32 + (count / 4).min(7), count]
}
