//! The reader, on each format as it is really spelled.

use std::time::Duration;

use super::*;
use crate::board::{Color, Game, Move, Position, sample};

const PASS: &str = "d3c3b3b2f5a3a1c1e3";
const START: &str = "---------------------------OX------XO---------------------------";

fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<Record, Problem>> {
    GameReader::new(bytes.as_ref()).unwrap().entries().map(|entry| entry.unwrap().record).collect()
}

fn games(bytes: impl AsRef<[u8]>) -> Vec<Game> {
    read(bytes).into_iter().map(|record| record.unwrap().game().clone()).collect()
}

fn problem(text: &str) -> String {
    read(text).remove(0).unwrap_err().to_string()
}

fn spellings() -> Vec<String> {
    let board = START.replace('X', "*");
    vec![
        PASS.to_owned(),
        "D3C3B3B2F5A3A1C1PAE3".to_owned(),
        "D3c3B3b2F5a3A1c1e3   Parallel (t3)".to_owned(),
        "d3, c3, b3, b2, f5, a3, a1, c1, pass, e3".to_owned(),
        "d3 c3\nb3 b2\nf5 a3\na1 c1\n--\ne3".to_owned(),
        "1. d3 c3 2. b3 b2\n3. f5 a3 4. a1 c1\n5. -- e3\n9-4".to_owned(),
        "+d3-c3+b3-b2+f5-a3+a1-c1-e3: -04 10".to_owned(),
        format!("{START} X {PASS}"),
        "[Black \"Zoé\"]\n[Result \"*\"]\n\n1. d3 {a1\nis bad} c3 (1... c5) 2. b3 b2 $1\n3. f5 a3 4. a1 c1 5. e3 *".to_owned(),
        format!("1 (;GM[Othello]PB[Zoé :;)]PW[a]b]TY[s8r20]BO[8 {board} *]B[d3//0.01]W[C3/1,50/5.0E-4]\nB[b3/x]W[b2]B[f5]W[a3]B[a1]W[c1]B[pass]W[e3];)"),
    ]
}

#[test]
fn every_spelling_and_encoding_gives_the_same_game() {
    for text in spellings() {
        let utf16 =
            |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        let variants = [
            text.clone().into_bytes(),
            format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!(
                "My games of 2024\n--------\n# a1 is a corner\n\n{}\n\n% end",
                text.replace('\n', "\n\n")
            )
            .into_bytes(),
            utf16(&format!("\u{feff}{text}")),
            utf16(&text),
            text.chars().map(|c| c as u8).collect(),
        ];
        for bytes in variants {
            assert_eq!(games(&bytes), [sample::game(PASS)], "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn formats_may_follow_one_another() {
    assert_eq!(games(spellings().join("\n")), vec![sample::game(PASS); spellings().len()]);
    assert_eq!(games("f5d6\nf5f6\nc4e3"), ["f5d6", "f5f6", "c4e3"].map(sample::game));
}

#[test]
fn positions_are_read_with_their_scores() {
    let rows: Vec<String> = (0..8).map(|row| START[row * 8..][..8].replace('X', "*")).collect();
    for text in [
        format!("{START} X"),
        format!("{START}X;"),
        format!("{START} Black"),
        rows.join("\n") + "\n*",
    ] {
        assert_eq!(games(text), [Game::new(Position::START)]);
    }
    for scores in ["; D3:+2; c4:-10;", "; D3:+2; C4:-10; --:-127;", " D3:+2 C4:-10 "] {
        let record = read(format!("{START} X{scores}")).remove(0).unwrap();
        assert_eq!(record.solutions, [("d3".parse().unwrap(), 2), ("c4".parse().unwrap(), -10)]);
    }
}

#[test]
fn problems_name_their_cause() {
    assert_eq!(problem("f5d6a1"), "move 3: a1 is illegal for Black: it flips nothing");
    assert_eq!(problem("f5 d6 j4 c3"), "move 3: \"j4\" is not a square from a1 to h8");
    assert_eq!(problem("f5 oops d6"), "move 2: \"oops\" is not a square from a1 to h8");
    assert_eq!(problem("f5pa"), "move 2: pass is illegal: White has a move");
    assert_eq!(problem(&format!("{} X", &START[1..])), "the board has 63 cells, not 64");
    assert_eq!(problem(&format!("{START}- X")), "the board has 65 cells, not 64");
    assert_eq!(problem(START), "the board lacks the side to move, X or O");
    assert_eq!(
        problem("(;GM[Othello]W[F5];)"),
        "move 1: f5 is illegal for White: it is Black's turn"
    );
    assert!(problem("(;GM[Othello]TY[s10r5];)").starts_with("board size 10 is not supported"));
    assert!(problem("(;GM[Othello]TY[8a];)").starts_with("the anti variant"));
    assert!(problem(&"f".repeat(2 << 20)).contains("longer than 1 MB"));
}

#[test]
fn a_bad_game_does_not_hide_the_next() {
    for bad in
        ["(;GM[Othello]B[F5", "(;TY[4];)", "f5f5", "1. f5 a1\n2. c3 d3", "[Size \"10\"]\n1. e4 *"]
    {
        let records = read(format!("{bad}\n(;B[F5];)"));
        assert!(
            matches!(&records[..], [Err(_), Ok(good)] if *good.game() == sample::game("f5")),
            "{bad}"
        );
    }
}

fn wthor_file() -> Vec<u8> {
    let mut file =
        vec![20, 24, 1, 2, 1, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0, 0, 0, 5, 0, 6, 0, 40, 40];
    file.extend([34, 33, 32, 22, 56, 31, 11, 13, 35]);
    file.resize(84, 0);
    file
}

#[test]
fn wthor_leaves_out_passes_and_may_be_cut_short() {
    assert_eq!(games(wthor_file()), [sample::game(PASS)]);
    assert!(read(&wthor_file()[..50])[0].as_ref().unwrap_err().to_string().contains("cut short"));
}

#[test]
fn written_ggf_is_read_back_whatever_the_names() {
    let mut record = Record::from(sample::game(PASS));
    record.set_name(Color::Black, "x]B[A1];)\n\u{1b}[2J");
    record.notes_mut()[0] = MoveNote { score: Some(-1.5), time: Some(Duration::from_millis(250)) };
    let copy = ggf::parse(&ggf::write(&record)).unwrap();
    assert_eq!((copy.game(), copy.notes()), (record.game(), record.notes()));
    assert_eq!(copy.name(Color::Black), "x)B(A1),)  (2J");
    assert_eq!(copy.game().moves()[8], Move::Pass);
}

#[test]
fn a_repeated_tag_cannot_hide_another_game() {
    let board = format!("BO[8 {START} X]");
    for (tags, cause) in [
        ("TY[8]TY[8a]", "anti"),
        ("GM[Othello]GM[Go]", "Go"),
        (&board.repeat(2), "more than one board"),
    ] {
        assert!(ggf::parse(&format!("(;{tags};)")).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn mangled_files_give_only_games_that_can_be_written_and_read_again() {
    let mut seeds: Vec<Vec<u8>> = spellings().into_iter().map(String::into_bytes).collect();
    seeds.extend([
        wthor_file(),
        format!("{START} X; D3:+2; --:-127;").into_bytes(),
        b"--------\n".repeat(8),
    ]);
    for bytes in sample::mangled(seeds) {
        for record in read(&bytes).into_iter().flatten() {
            assert_eq!(ggf::parse(&ggf::write(&record)).unwrap().game(), record.game());
            Color::BOTH.iter().for_each(|&color| {
                _ = record.time_control(color).map(|control| control.remaining(record.times(color)))
            });
        }
    }
}
