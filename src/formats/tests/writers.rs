//! What each writer puts out, and what it owns up to losing.

use std::time::Duration;

use super::*;
use crate::board::Color::{Black, White};
use crate::board::Square;

fn text(record: &Record, format: Format) -> String {
    String::from_utf8(written(std::slice::from_ref(record), format).0).unwrap()
}

fn losses(record: &Record, format: Format) -> Vec<Loss> {
    written(std::slice::from_ref(record), format).1
}

fn tagged(tags: &[(&str, &str)]) -> Record {
    let mut record = Record::from(sample::game("f5d6c3"));
    tags.iter().for_each(|(name, value)| record.set_tag(name, value));
    record
}

/// White's name looks like a date, and must stay as it is.
fn tournament_game() -> Record {
    let mut record = tagged(&[
        ("PB", "Ann"),
        ("PW", "2001.1"),
        ("EV", "Open"),
        ("PC", "Oslo"),
        ("DT", "2024.3.9"),
        ("RE", "-12"),
    ]);
    record.notes_mut()[1] = MoveNote { score: Some(1.5), time: Some(Duration::from_millis(250)) };
    record
}

#[test]
fn each_format_has_its_own_spelling() {
    let game = tournament_game();
    let board = START.replace('X', "*");
    assert_eq!(
        text(&game, Format::Ggf),
        format!(
            "(;GM[Othello]PC[Open]DT[2024.3.9]PB[Ann]PW[2001.1]RE[-12]TI[0]TY[8]BO[8 {board} *]\
             B[F5]W[D6/1.50/0.25]B[C3];)\n"
        )
    );
    assert_eq!(
        text(&game, Format::Sgf).split_once("SZ[8]").unwrap().1,
        "PB[Ann]PW[2001.1]EV[Open]PC[Oslo]DT[2024-03-09]RE[W+12]AB[ed][de]AW[dd][ee]PL[B]\
         ;B[fe];W[df]V[-1.50];B[cc])\n"
    );
    assert_eq!(
        text(&game, Format::Pgn),
        "[Event \"Open\"]\n[Site \"Oslo\"]\n[Date \"2024.03.09\"]\n[Round \"?\"]\n[Black \"Ann\"]\n\
         [White \"2001.1\"]\n[Result \"26-38\"]\n\n1. f5 d6 {+1.50} 2. c3 26-38\n\n"
    );
    assert_eq!(
        text(&game, Format::Json).parse::<serde_json::Value>().unwrap(),
        serde_json::json!({
            "black": "Ann", "white": "2001.1", "event": "Open", "place": "Oslo",
            "date": "2024-03-09", "winner": "white", "result": -12,
            "moves": ["f5", "d6", "c3"], "scores": [null, 1.5, null], "times": [null, 0.25, null],
        })
    );
    assert_eq!(record(&text(&game, Format::Sgf)).notes()[1].score, Some(1.5));
}

#[test]
fn ggf_has_one_clock_or_one_for_each_side() {
    let clocks = |tags| {
        let text = text(&tagged(tags), Format::Ggf);
        text[text.find("RE[?]").unwrap() + 5..text.find("TY").unwrap()].to_owned()
    };
    assert_eq!(clocks(&[("TI", "5:00")]), "TI[5:00]");
    assert_eq!(clocks(&[("TB", "1:00"), ("TW", "2:00")]), "TB[1:00]TW[2:00]");
    assert_eq!(clocks(&[("TB", "1:00")]), "TI[0]TB[1:00]");
}

#[test]
fn pgn_lines_are_filled_up_to_79_columns() {
    let mut game = Game::default();
    while !game.is_over() {
        let first = game.position().legal_moves().into_iter().next();
        game.play(first.map_or(Move::Pass, Move::Place)).unwrap();
    }
    let text = text(&game.into(), Format::Pgn);
    let lines: Vec<&str> = text.split("\n\n").nth(1).unwrap().lines().collect();
    let (last, full) = lines.split_last().unwrap();
    assert!(full.len() >= 3 && last.len() < 80, "{text}");
    assert!(full.iter().all(|line| (73..80).contains(&line.len())), "{text}");
}

#[test]
fn a_last_pass_and_listed_scores_survive() {
    let mut passed = sample::game(&PASS[..16]);
    passed.play(Move::Pass).unwrap();
    for format in [Format::Ggf, Format::Sgf, Format::Pgn, Format::Moves, Format::Json] {
        assert_eq!(*record(&text(&passed.clone().into(), format)).game(), passed, "{format}");
    }
    let solved = record(&format!("{START} X; F5:-64; D3:+2;"));
    assert_eq!(solved.solutions[0], (Square::at(5, 4).unwrap().into(), -64));
    for format in [Format::Obf, Format::Json] {
        assert_eq!(record(&text(&solved, format)).solutions, solved.solutions);
    }
}

#[test]
fn a_move_list_marks_a_game_only_if_it_could_continue_the_one_above() {
    let list = |games: &[&str]| {
        let records: Vec<Record> = games.iter().map(|game| sample::game(game).into()).collect();
        String::from_utf8(written(&records, Format::Moves).0).unwrap()
    };
    assert_eq!(list(&["f5d6", "f5f6", PASS]), format!("f5d6\nf5f6\n{PASS}\n"));
    assert_eq!(list(&["f5d6c3", PASS]), format!("f5d6c3\n{PASS}\n"));
    assert_eq!(list(&["f5f6", "e6f4", "e6"]), "f5f6\n1. e6f4\n1. e6\n");
    assert_eq!(list(&["f5f6", "e6f4e3d6c5"]), "f5f6\n1. e6f4e3d6c5\n");
}

#[test]
fn a_loss_is_reported_by_just_the_formats_that_suffer_it() {
    use Format::*;
    type Tags<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Tags, Loss, &[Format]); _] = [
        (&[("PB", "Ann")], Loss::Names, &[Wthor, Moves, Obf]),
        (&[("EV", "Open"), ("PC", "Oslo")], Loss::Places, &[Ggf, Wthor]),
        (&[("PC", "Oslo")], Loss::Places, &[]),
        (&[("DT", "last May")], Loss::Dates, &[Wthor, Moves, Obf]),
        (&[("DT", "2024")], Loss::Days, &[]),
        (&[("DT", "2024-03")], Loss::Days, &[Wthor]),
        (&[("DT", "2024-03-09")], Loss::TimesOfDay, &[]),
        (&[("DT", "2024-03-09 10:00")], Loss::TimesOfDay, &[Sgf, Pgn, Wthor, Json, Csv]),
        (&[("RE", "+4")], Loss::ResultDetails, &[]),
        (&[("RE", "+3")], Loss::ResultDetails, &[Wthor]),
        (&[("RE", "+3.5")], Loss::ResultDetails, &[Pgn, Wthor]),
        (&[("RE", "+64:?")], Loss::ResultDetails, &[Ggf, Wthor]),
        (&[("TI", "0")], Loss::Clocks, &[]),
        (&[("TI", "5:00")], Loss::Clocks, &[Sgf, Pgn, Wthor, Moves, Obf, Json, Csv]),
        (&[("TW", "5:00")], Loss::Clocks, &[Sgf, Pgn, Wthor, Moves, Obf, Json, Csv]),
        (&[], Loss::Moves, &[Obf]),
    ];
    for (tags, loss, wanted) in cases {
        let suffers = |&format: &Format| losses(&tagged(tags), format).contains(&loss);
        assert_eq!(Vec::from_iter(Format::ALL.into_iter().filter(suffers)), wanted, "{tags:?}");
    }
    let is_annotated = |text| losses(&record(text), Json).contains(&Loss::Annotations);
    let annotated = ["f5 {good}\nd6", "(;GM[2];B[fe]C[good])", "(;GM[2];B[fe](;W[df])(;W[ff]))"];
    assert_eq!(annotated.map(is_annotated), [true; 3]);
    assert_eq!(["f5\nd6", "(;GM[2];B[fe])"].map(is_annotated), [false; 2]);
}

#[test]
fn a_result_that_a_format_cannot_hold_keeps_its_winner() {
    let through = |result, format| record(&text(&tagged(&[("RE", result)]), format)).outcome();
    assert_eq!(through("-3.5", Format::Json), Some(Outcome::Margin(-3.5)));
    assert_eq!(through("-3.5", Format::Pgn), Some(Outcome::Win(White)));
    assert_eq!(through("+64:?", Format::Sgf), Some(Outcome::Win(Black)));
    assert_eq!(through("+64:?", Format::Ggf), Some(Outcome::Resignation(Black)));
}

#[test]
fn a_name_cannot_end_its_tag() {
    let mut game = Record::from(sample::game(PASS));
    game.set_name(Black, "x]B[A1];)\n\u{1b}[2J");
    game.notes_mut()[0] = MoveNote { score: Some(-1.5), time: Some(Duration::from_millis(250)) };
    let losses = |format| losses(&game, format);
    assert_eq!(losses(Format::Json), []);
    assert_eq!(losses(Format::Ggf), [Loss::NameSpellings]);
    assert_eq!(losses(Format::Sgf), [Loss::NameSpellings, Loss::MoveTimes]);
    assert_eq!(losses(Format::Moves), [Loss::Names, Loss::MoveScores, Loss::MoveTimes]);
    assert!(losses(Format::Wthor).contains(&Loss::UnknownResults));
    assert!(losses(Format::Obf).contains(&Loss::Moves));

    let copy = ggf::parse(&ggf::write(&game)).unwrap();
    assert_eq!((copy.game(), copy.notes()), (game.game(), game.notes()));
    assert_eq!(copy.name(Black), "x)B(A1),)  (2J");
}
