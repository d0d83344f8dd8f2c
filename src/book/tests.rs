//! Books that are changed step by step, rebuilt, damaged and traded, against plain references.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;

use super::backing::rebuilt;
use super::entry::{Entry, Leaf, Source, after};
use super::record::RECORD_BYTES;
use super::store::{Contents, HEADER_BYTES, Store};
use super::{Book, BookChoice, trade};
use crate::board::{Board, Position, sample};
use crate::eval::Score;
use crate::search::Horizon;

/// Entries with random leaves along random lines.
fn random_entries(rng: &mut Rng, start: Board, lines: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    for _ in 0..lines {
        let mut board = start.canonical();
        while let Some(square) = board.moves().pick(rng).filter(|_| rng.u8(..8) > 0) {
            let score = Score(200 * rng.i32(-2..3));
            let leaf = board.moves().pick(rng).map(|leaf| Leaf::new(leaf, score));
            let horizon = if rng.bool() { Horizon::Exact } else { Horizon::Plies(2) };
            entries.push(Entry::new(board, leaf, horizon, Source::Own));
            board = after(board, square).0;
        }
    }
    entries
}

fn alone(entries: Vec<Entry>) -> Book {
    Book::of(Path::new("book"), Some(Contents::Current(Store::new(&rebuilt(entries, true), true))))
}

fn open(path: &Path) -> Book {
    Book::open(&BookChoice::File(path.to_owned())).unwrap()
}

/// The position after `moves` with the move `leaf` as its leaf.
fn entry(moves: &str, leaf: &str, score: i32, horizon: Horizon) -> Entry {
    let board = sample::game(moves).position().board;
    let square = board.symmetry_to_canonical().square(leaf.parse().unwrap());
    Entry::new(board.canonical(), Some(Leaf::new(square, Score(score))), horizon, Source::Own)
}

fn scores(book: &Book, moves: &str, draw: i32) -> Vec<(String, i32)> {
    let known = book.moves(sample::game(moves).position().board, Score(draw)).unwrap();
    known.iter().map(|known| (known.square.to_string(), known.score.0)).collect()
}

#[test]
fn values_are_backed_up_for_every_image() {
    let leaves = [("f5", "f4", -500), ("f5d6", "c3", 40), ("f5f6", "e6", 90)];
    let book = alone(
        leaves.map(|(moves, leaf, score)| entry(moves, leaf, score, Horizon::Plies(8))).into(),
    );
    assert_eq!(
        scores(&book, "f5", 0),
        [("d6".into(), -40), ("f6".into(), -90), ("f4".into(), -500)]
    );
    assert_eq!(
        scores(&book, "d3", 0),
        [("c5".into(), -40), ("c3".into(), -90), ("e3".into(), -500)]
    );
    assert_eq!(scores(&book, "f5f4", 0), []);
}

#[test]
fn contempt_values_only_proven_draws() {
    let book = alone(vec![
        entry("f5", "f4", 0, Horizon::Plies(8)),
        entry("f5d6", "c3", 0, Horizon::Exact),
    ]);
    assert_eq!(scores(&book, "f5", 100), [("d6".into(), 100), ("f4".into(), 0)]);
    assert_eq!(scores(&book, "f5", -100), [("f4".into(), 0), ("d6".into(), -100)]);
}

#[test]
fn a_stale_entry_keeps_its_score_and_has_its_move_searched() {
    let after_f5 = sample::game("f5").position();
    let choice = |leaf_score| {
        let leaves = [("f5", "d6", leaf_score), ("f5d6", "c3", 900)];
        let book = alone(
            leaves.map(|(moves, leaf, score)| entry(moves, leaf, score, Horizon::Plies(8))).into(),
        );
        assert_eq!(
            book.entry(after_f5.board.canonical()).unwrap().unwrap().score(),
            Some(Score(leaf_score))
        );
        book.choose(after_f5, Score::ZERO, Horizon::Plies(8), &mut Rng::with_seed(1)).unwrap()
    };
    assert!(choice(0).is_none() && choice(-900).is_some());
}

/// Plain negamax over the entries in use, which reads no stored value.
fn reference(book: &Book, board: Board, draw: i32) -> Option<i32> {
    let entry = book.entry(board).unwrap()?;
    let link = |square| {
        let (next, sign) = after(board, square);
        Some(sign * reference(book, next, sign * draw)?)
    };
    let links: Vec<Option<i32>> = board.moves().into_iter().map(link).collect();
    let leaf = entry.leaf.filter(|_| links.contains(&None)).map(|leaf| match leaf.score {
        0 if entry.horizon() == Horizon::Exact => draw,
        score => score.into(),
    });
    links.into_iter().flatten().chain(leaf).max()
}

#[test]
fn values_equal_plain_negamax_at_any_contempt() {
    let mut rng = Rng::with_seed(1);
    let start = sample::played_board(&mut rng, 9).canonical();
    for _ in 0..20 {
        let book = alone(random_entries(&mut rng, start, 12));
        for draw in [-500, -100, 0, 300] {
            let value = book.entry(start).unwrap().and_then(|entry| entry.value);
            let best = value.map(|value| value.at(Score(draw)).0);
            assert_eq!(best, reference(&book, start, draw));
        }
    }
}

#[test]
fn saving_step_by_step_gives_the_values_of_a_rebuild() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(2));
    let ending = sample::played_board(&mut rng, 8);
    for (name, start, is_alone) in [("opening", Board::START, false), ("ending", ending, true)] {
        let path = folder.path().join(name);
        let mut book = Book::rewrite(&path, Vec::new(), Some(is_alone)).unwrap();
        let mut entries = random_entries(&mut rng, start, 30);
        rng.shuffle(&mut entries);
        entries.chunks(3).for_each(|some| book.save(some, &[]).unwrap());
        assert!(book.own.as_ref().unwrap().header.runs.len() <= 6);
        let (stepwise, positions) = (open(&path).entries().unwrap(), book.positions());
        let book = Book::rewrite(&path, Vec::new(), None).unwrap();
        let rebuilt = book.entries().unwrap();
        assert!(stepwise.len() == rebuilt.len() && positions == book.positions());
        for (stepwise, rebuilt) in stepwise.iter().zip(&rebuilt) {
            assert_eq!((stepwise.value, stepwise.leaf), (rebuilt.value, rebuilt.leaf));
        }
    }
}

#[test]
fn a_save_that_was_cut_off_leaves_the_book_as_it_was() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(3));
    let path = folder.path().join("book");
    let mut book =
        Book::rewrite(&path, random_entries(&mut rng, Board::START, 9), Some(true)).unwrap();
    let (before, entries) = (std::fs::read(&path).unwrap(), book.entries().unwrap());
    let more = random_entries(&mut rng, Board::START, 2);
    book.save(&more, &[]).unwrap();
    let (after, saved) = (std::fs::read(&path).unwrap(), book.entries().unwrap());
    drop(book);
    for cut in [before.len() + 1, after.len() - 1, after.len()] {
        std::fs::write(&path, [&before[..HEADER_BYTES], &after[HEADER_BYTES..cut]].concat())
            .unwrap();
        let mut book = open(&path);
        assert_eq!(book.entries().unwrap(), entries);
        book.save(&more, &[]).unwrap();
        assert_eq!(book.entries().unwrap(), saved);
    }
}

#[test]
fn damage_anywhere_gives_an_error_or_the_right_answer() {
    let mut rng = Rng::with_seed(4);
    let entries = rebuilt(random_entries(&mut rng, Board::START, 20), true);
    let mut sound = Vec::new();
    super::store::write(&entries, true, &mut sound).unwrap();
    for _ in 0..200 {
        let (mut bytes, place) = (sound.clone(), rng.usize(..sound.len() - 2 * RECORD_BYTES));
        match rng.u8(..3) {
            0 => bytes[place] ^= 1 << rng.u8(..8),
            1 => bytes[place..][..2 * RECORD_BYTES].fill(0xff),
            _ => bytes.copy_within(place + RECORD_BYTES..place + 2 * RECORD_BYTES, place),
        }
        let Ok(Contents::Current(store)) = Contents::of(Arc::new(bytes.clone()), None) else {
            continue;
        };
        let answers = entries.iter().map(|&entry| Ok(store.find(entry.board)? == Some(entry)));
        let answers: Vec<Result<bool, crate::storage::FileProblem>> = answers.collect();
        assert!(answers.iter().flatten().all(|&is_right| is_right));
        assert_eq!(answers.iter().any(Result::is_err), bytes != sound);
    }
}

#[test]
fn a_book_over_another_embedded_book_gets_its_values_anew() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book");
    let own = entry("f5d6c3d3c4b3", "d7", 700, Horizon::Plies(30));
    let book = Book::rewrite(&path, vec![own], None).unwrap();
    let (current, mut header) =
        (std::fs::read(&path).unwrap(), book.own.as_ref().unwrap().header.clone());
    let lines = book.lines(Position::START, Score::ZERO).unwrap();
    drop(book);
    let (mut outdated, unscored) = (Vec::new(), [Entry { value: None, ..own }]);
    super::store::write(&unscored, false, &mut outdated).unwrap();
    (header.beneath, header.runs) =
        (header.beneath.map(|checksum| !checksum), Vec::from_iter(Some(0..1)));
    outdated[..HEADER_BYTES].copy_from_slice(&header.encode());
    std::fs::write(&path, &outdated).unwrap();
    assert_eq!(open(&path).lines(Position::START, Score::ZERO).unwrap(), lines);
    assert_eq!(std::fs::read(&path).unwrap(), outdated);
    Book::open_to_learn(&BookChoice::File(path.clone())).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), current);
}

#[test]
fn the_embedded_book_is_sound_and_has_no_stale_entry() {
    let (entries, book) =
        (Store::embedded().entries().unwrap(), Book::open(&BookChoice::Embedded).unwrap());
    assert!(rebuilt(entries.clone(), true) == entries);
    assert!(entries.iter().all(|entry| !book.is_stale(entry).unwrap()));
}

fn exported(book: &Book) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.dat");
    book.export(&path, &mut |board| board.moves().take_first()).unwrap();
    std::fs::read(path).unwrap()
}

fn imported(bytes: &[u8]) -> Option<Book> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    trade::import(file.path()).ok().map(alone)
}

fn book_with_a_pass() -> Book {
    let (game, mut rng) = (sample::game("d3c3b3b2f5a3a1c1e3"), Rng::with_seed(5));
    let boards = game.positions().iter().map(|position| position.board.canonical());
    let entries = boards.filter_map(|board| {
        let leaf = Leaf::new(board.moves().pick(&mut rng)?, Score::from_discs(rng.i32(-9..9)));
        Some(Entry::new(board, Some(leaf), Horizon::Plies(2), Source::Own))
    });
    alone(entries.collect())
}

#[test]
fn a_book_comes_back_from_edaxs_format_with_its_moves_and_a_pass_gets_a_position() {
    let book = book_with_a_pass();
    let bytes = exported(&book);
    assert_eq!(usize::from(bytes[38]), book.positions() + 1);
    let back = imported(&bytes).unwrap();
    for Entry { board, .. } in book.entries().unwrap() {
        let [before, after] = [&book, &back].map(|book| {
            Vec::from_iter(
                book.moves(board, Score::ZERO)
                    .unwrap()
                    .iter()
                    .map(|known| (known.square, known.score)),
            )
        });
        assert!(!before.is_empty() && before == after);
    }
}

/// A book of Egaroucid's with the start, where the leaf is d3.
fn egaroucids_book() -> Vec<u8> {
    let board = [Board::START.mover.0, Board::START.opponent.0].map(u64::to_le_bytes);
    [b"DICUORAGE\x03\x01\0\0\0", board.as_flattened(), &[0, 9, 1, 0, 0, 0, 0, 19, 9]].concat()
}

proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { cases: 64, ..sample::seeded() })]

    #[test]
    fn a_mangled_foreign_book_is_refused_or_gives_legal_moves(
        bytes in sample::mangled([exported(&book_with_a_pass()), egaroucids_book()])
    ) {
        let book = imported(&bytes).unwrap_or_default();
        for Entry { board, .. } in book.entries().unwrap() {
            let moves = book.moves(board, Score::ZERO).unwrap();
            assert!(moves.iter().all(|known| board.moves().contains(known.square)));
        }
    }
}
