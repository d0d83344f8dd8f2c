//! Every kernel against a square-by-square reference.

use fastrand::Rng;

use super::stability::stable_discs;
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
fn held_boards_play_and_find_stable_discs_as_plain_ones_do() {
    fn check<B: LoadedBoard>(loaded: B, board: Board) {
        assert_eq!((loaded.board(), loaded.passed().board()), (board, board.passed()));
        assert_eq!((loaded.moves(), loaded.stable_discs()), (board.moves(), stable_discs(board)));
        for square in board.empties() {
            let flips = plain_flips(board, square);
            let expected = (!flips.is_empty()).then(|| board.with_flips(square, flips));
            assert_eq!(loaded.played_if_legal(B::square_ref(square)).map(B::board), expected);
            assert!(
                expected.is_none_or(|child| loaded.played(B::square_ref(square)).board() == child)
            );
        }
    }
    let mut rng = Rng::with_seed(3);
    for round in 0..1000 {
        let empties = 1 + round % 20;
        let boards = [sample::scattered_board, sample::played_board];
        for board in boards.map(|sample| sample(&mut rng, empties)) {
            for backend in Backend::available() {
                with_kernel!(backend, |kernel| check(kernel.load(board), board));
            }
        }
    }
}

#[test]
fn listed_children_match_the_reference() {
    let mut rng = Rng::with_seed(4);
    for round in 0..3000 {
        let board = sample::scattered_board(&mut rng, 1 + round % MOST_CHILDREN as u32);
        let (moves, mut children) = (board.moves(), Children::filled_with(SquareSet::EMPTY));
        let played = moves.into_iter().map(|at| board.with_flips(at, plain_flips(board, at)));
        let expected: Vec<_> = played.map(|child| (child, child.moves())).enumerate().collect();
        for backend in Backend::available().filter(|_| !moves.is_empty()) {
            let mut handed = Vec::new();
            let note = |place, child, replies| handed.push((place, (child, replies)));
            with_kernel!(backend, |kernel| kernel.list_children(
                (board, moves),
                &mut children,
                note
            ));
            assert_eq!(handed[..expected.len()], expected, "{backend:?} {board:?}");
            for (place, listed) in handed {
                assert_eq!((children.board(place), children.replies(place)), listed);
                assert!(expected.iter().any(|child| child.1 == listed));
            }
        }
    }
}

#[test]
fn the_last_flip_count_matches_the_reference() {
    fn count<B: LoadedBoard>(loaded: B, square: Square) -> i32 {
        loaded.last_flip_count(B::square_ref(square))
    }
    let mut rng = Rng::with_seed(2);
    for _ in 0..10_000 {
        let board = sample::scattered_board(&mut rng, 1);
        let square = board.empties().take_first();
        for backend in Backend::available() {
            let counted = with_kernel!(backend, |kernel| count(kernel.load(board), square));
            assert_eq!(counted, plain_flips(board, square).len() as i32, "{backend:?} {board:?}");
        }
    }
}

/// Without this, the tests of every kernel would pass if none were found.
#[test]
fn the_kernels_of_this_processor_are_found() {
    let names = Vec::from_iter(Backend::available().map(Backend::name));
    assert_eq!(names.last(), Some(&"portable"));
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        assert!(names.contains(&"avx2"));
        let has_all =
            is_x86_feature_detected!("avx512vpopcntdq") && is_x86_feature_detected!("avx512vbmi2");
        assert_eq!(names.contains(&"avx512"), has_all);
    }
}
