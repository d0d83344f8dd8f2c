//! Books in the formats of Edax and Egaroucid, laid out as those programs write them.

use crate::book::{shown, size, sorted_scores};
use crate::support::*;

const PASS_MOVE: u8 = 64;
const NO_LEAF: (i8, u8) = (-127, 65);

fn index(square: &str) -> u8 {
    square.as_bytes()[0] - b'a' + 8 * (square.as_bytes()[1] - b'1')
}

/// The discs of the mover and of the opponent, with a1 as the lowest bit.
fn discs(grid: Grid) -> [u64; 2] {
    let text = grid.board_string();
    let sides = if grid.mover_letter() == "B" { [b'X', b'O'] } else { [b'O', b'X'] };
    sides.map(|side| (0..64).map(|bit| u64::from(text.as_bytes()[bit] == side) << bit).sum())
}

/// The last of the `moves` is the leaf.
fn edax_position(grid: Grid, value: i16, moves: &[(i8, u8)]) -> Vec<u8> {
    let mut bytes = discs(grid).map(u64::to_le_bytes).concat();
    bytes.extend([0; 16].into_iter().chain([value.to_le_bytes(); 3].concat()));
    bytes.extend([moves.len() as u8 - 1, 9]);
    bytes.extend(moves.iter().flat_map(|&(score, square)| [score as u8, square]));
    bytes
}

fn edax_book(positions: &[Vec<u8>]) -> Vec<u8> {
    let count = (positions.len() as u32).to_le_bytes();
    [&b"XADEKOOB\x04\x04"[..], &[0; 28], &count, &positions.concat()].concat()
}

/// A leaf is a score and a square.
type Leaf = Option<(i8, &'static str)>;

/// Egaroucid counts the squares from h8.
fn egaroucid_book(positions: &[(Grid, i8, Leaf)]) -> Vec<u8> {
    let mut bytes = [&b"DICUORAGE\x03"[..], &(positions.len() as u32).to_le_bytes()].concat();
    for &(grid, value, leaf) in positions {
        let (score, square) = leaf.map_or((-126, 125), |(score, name)| (score, 63 - index(name)));
        bytes.extend(discs(grid).map(|discs| discs.reverse_bits().to_le_bytes()).concat());
        bytes.extend([value as u8, 9, 1, 0, 0, 0, score as u8, square, 9]);
    }
    bytes
}

/// Imports the book alone, and gives the moves after `position` as in `d6 -2, f4 -5`.
fn moves_in(book: &[u8], position: &str) -> String {
    let folder = Folder::new();
    folder.write("theirs", book);
    size(&folder, "mine --alone --import theirs");
    size(&folder, "mine --export again.dat");
    let moves = sorted_scores(shown(&folder, "mine", position), "score");
    assert_eq!(sorted_scores(shown(&folder, "again.dat", position), "score"), moves);
    Vec::from_iter(moves.iter().map(|(square, score)| format!("{square} {score}"))).join(", ")
}

#[test]
fn a_link_that_is_not_yet_scored_gets_the_score_of_its_position() {
    for mark in [127, -127] {
        let book = edax_book(&[
            edax_position(
                Grid::after("f5"),
                mark.into(),
                &[(mark, index("d6")), (-5, index("f4"))],
            ),
            edax_position(Grid::after("f5d6"), 2, &[(2, index("c3"))]),
        ]);
        assert_eq!(moves_in(&book, "f5"), "d6 -2, f4 -5");
    }
}

#[test]
fn a_stored_value_counts_where_the_moves_do_not_explain_it() {
    for stored in [6, -3] {
        let book = edax_book(&[
            edax_position(
                Grid::after("f5"),
                -stored,
                &[(-stored as i8, index("d6")), (-9, index("f4"))],
            ),
            edax_position(Grid::after("f5d6"), stored, &[(1, index("c3"))]),
        ]);
        assert_eq!(moves_in(&book, "f5"), format!("d6 {}, f4 -9", -stored));
    }
}

#[test]
fn a_link_to_a_position_that_was_pruned_is_a_way_out() {
    let moves = [(3, index("d6")), (-5, index("f4"))];
    assert_eq!(moves_in(&edax_book(&[edax_position(Grid::after("f5"), 3, &moves)]), "f5"), "d6 3");
}

#[test]
fn a_position_whose_only_move_is_a_pass_is_kept() {
    let before = &PASS[..14];
    let parent = edax_position(Grid::after(before), 7, &[(7, index("c1")), (1, index("e3"))]);
    for moves in [&[(-7, PASS_MOVE)][..], &[(-7, PASS_MOVE), NO_LEAF]] {
        let book = edax_book(&[parent.clone(), edax_position(Grid::after(PASS), -7, moves)]);
        assert_eq!(moves_in(&book, before), "c1 7, e3 1");
    }
}

#[test]
fn egaroucids_book_is_imported_with_its_values_and_leaves() {
    let book = egaroucid_book(&[
        (Grid::after("f5"), 0, Some((-6, "f4"))),
        (Grid::after("f5d6"), 0, Some((-1, "c5"))),
        (Grid::after("f5f6"), 2, None),
        (Grid::after("f5d6c3"), 0, None),
    ]);
    assert_eq!(moves_in(&book, "f5"), "d6 0, f4 -6, f6 -2");
    assert_eq!(moves_in(&book, "d3c5"), "d6 -1, f6 0");
    let folder = Folder::new();
    folder.write("book.egbk3", &book);
    assert_eq!(shown(&folder, "book.egbk3", "f5")[0]["source"], "egaroucid");
    folder.write("cut", &book[..book.len() - 1]);
    folder.run("book mine --import cut").fails(1, "this Egaroucid book is cut short");
    assert!(!folder.path("mine").exists());
}

#[test]
fn only_a_search_as_deep_replaces_a_stated_score() {
    let folder = Folder::new();
    folder.write(
        "theirs",
        egaroucid_book(&[(Grid::after("f5"), -20, None), (Grid::after("f5d6"), 20, None)]),
    );
    size(&folder, "mine --alone --import theirs");
    size(&folder, "shallow --alone --add f5d6");
    for change in ["--merge shallow", "--add f5d6", "--positions 9"] {
        size(&folder, &format!("mine {change}"));
        assert_eq!(sorted_scores(shown(&folder, "mine", "f5"), "score")[0], ("d6".into(), -20.0));
    }
    folder.run("book mine --add f5d6 --depth 9").text();
    assert!(shown(&folder, "mine", "f5")[0]["score"].as_f64().unwrap().abs() < 5.0);
    folder.run("book mine --export mine.egbk3").fails(2, "Edax's format");
}

#[test]
fn a_book_that_is_not_read_is_named_for_what_it_is() {
    let folder = Folder::new();
    let edax_text = format!("{},21,C4,-1\n", Grid::start().board_string());
    for (name, bytes, cause) in [
        ("old.egbk2", &b"DICUORAGE\x02\0\0\0\0"[..], "an Egaroucid book of format 2"),
        ("old.egbk", &[1, 0, 0, 0, 0, 0], "an Egaroucid book of format 1"),
        ("book.bin", &[0x9e, 0x0a, 0x02, 0x0b, 1, 0, 0, 0], "a Zebra book"),
        ("book.txt", edax_text.as_bytes(), "Edax's `book export`"),
        ("book.7z", b"7z\xbc\xaf\x27\x1c\0", "a compressed archive"),
    ] {
        folder.write(name, bytes);
        folder.run(&format!("book mine --import {name}")).fails(1, cause);
    }
    folder.write("book.egbk3", egaroucid_book(&[]));
    folder.run("hint --book book.egbk3").fails(1, "Egaroucid's format; merge it");
}

#[test]
fn a_book_comes_back_from_edaxs_format_in_whole_discs() {
    let folder = Folder::new();
    size(&folder, "mine --alone --positions 40");
    size(&folder, "mine --export book.dat");
    assert_eq!(size(&folder, "back --alone --import book.dat"), 40);
    let own = sorted_scores(shown(&folder, "mine", "f5"), "score");
    let rounded = Vec::from_iter(own.into_iter().map(|(square, score)| (square, score.round())));
    assert_eq!(sorted_scores(shown(&folder, "back", "f5"), "score"), rounded);

    let before = folder.bytes("back");
    folder.write("cut.dat", &folder.bytes("book.dat")[..500]);
    folder.run("book back --import cut.dat").fails(1, "cut short");
    for taken in ["back", "book.dat"] {
        folder.run(&format!("book mine --export {taken}")).fails(2, "exists already");
    }
    assert_eq!(size(&folder, "typed --add f5d6c3 --at 2"), 3);
    folder.run("book book.dat --positions 50").fails(1, "Edax's format");
    assert_eq!(folder.bytes("back"), before);
}
