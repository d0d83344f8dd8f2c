//! The ways to write how a game ended.

use super::*;
use crate::board::Color::{Black, White};
use Outcome::{Margin, Resignation, Timeout, Win};

/// Black takes every disc.
const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

fn outcomes(text: &str) -> Vec<Option<Outcome>> {
    read(text).into_iter().map(|game| game.unwrap().outcome()).collect()
}

#[track_caller]
fn check_outcomes(cases: &[(&str, Outcome)]) {
    for &(text, outcome) in cases {
        assert_eq!(outcomes(text), [Some(outcome)], "{text}");
    }
}

#[test]
fn a_result_in_figures_is_kept() {
    check_outcomes(&[
        ("f5d6 33-31", Margin(2.0)),
        ("20-44 f5d6", Margin(-24.0)),
        ("f5d6 1-0", Win(Black)),
        ("f5d6 1/2-1/2", Margin(0.0)),
        ("f5d6 B+2", Margin(2.0)),
        ("f5d6 W+R", Resignation(White)),
        ("(;GM[2]RE[W+F];B[fe])", Win(White)),
        ("[Result \"30-34\"]\n1. f5 d6 0-1", Margin(-4.0)),
        ("[Result \"0-1\"]\n1. f5 d6 30-34", Margin(-4.0)),
        ("[Result \"0-1\"]\n1. f5 d6", Win(White)),
    ]);
    assert_eq!(outcomes("1. f5 4-1\n2. d6"), [None]);
}

#[test]
fn the_last_board_gives_the_result_unless_the_game_was_lost_off_it() {
    check_outcomes(&[
        (&format!("{WIPE_OUT} 13-0"), Margin(64.0)),
        (&format!("{WIPE_OUT} 1-0"), Margin(64.0)),
        (&format!("{WIPE_OUT} 0-1"), Margin(64.0)),
        (&format!("{WIPE_OUT} 20-44"), Margin(64.0)),
        (&format!("{WIPE_OUT} W+T"), Timeout(White)),
        (&format!("[Termination \"time\"] {WIPE_OUT} 0-1"), Timeout(White)),
    ]);
}

#[test]
fn a_result_in_words_is_kept() {
    check_outcomes(&[
        ("f5 d6 Black wins 33-31", Margin(2.0)),
        ("f5 d6 White wins 44-20", Margin(-24.0)),
        ("f5 d6 White wins W+6", Margin(-6.0)),
        ("f5 d6 White wins 1-0", Win(White)),
        ("f5 d6 White lost", Win(Black)),
        ("f5 d6 White resigns", Resignation(Black)),
    ]);
}

#[test]
fn othello_quest_tells_the_result_of_the_side_to_move() {
    let ended = |moves: &str, status: &str| {
        let squares = moves.as_bytes().chunks(2).map(String::from_utf8_lossy);
        let turns = squares.map(|square| serde_json::json!({ "m": square }));
        let turns = Vec::from_iter(turns.chain([serde_json::json!({ "s": status })]));
        serde_json::json!({ "position": { "moves": turns } }).to_string()
    };
    check_outcomes(&[
        (&ended("f5", "LOSE:RESIGN"), Resignation(Black)),
        (&ended("f5", "WIN:TIMEUP"), Timeout(White)),
        (&ended("f5", "LOSE:DISCONNECT"), Win(Black)),
        (&ended(WIPE_OUT, "WIN:SCORE"), Margin(64.0)),
    ]);
}

#[test]
fn a_result_above_its_game_is_kept() {
    let margins = [2.0, -24.0].map(|margin| Some(Margin(margin)));
    assert_eq!(outcomes("Result: 33-31\nf5 d6\nc3\n\nResult: 20-44\nBlack: Cy\nf5f6"), margins);
    assert_eq!(outcomes("33-31\nAnn against Bob\nf5d6"), margins[..1]);
    assert_eq!(outcomes("33-31\n(;GM[Othello]B[F5];)\nf5d6"), [None, None]);
    assert_eq!(outcomes("33-31\nf5f6\n20-44\ne6f4"), margins);
    assert_eq!(outcomes("f5 d6 Black wins 33-31\nf5 f6 White wins 44-20"), margins);
}

#[test]
fn results_keep_to_their_games_whatever_the_first_one_is_like() {
    let [first, second] = [2.0, -24.0].map(|margin| Some(Margin(margin)));
    for (text, wanted) in [
        ("Result: *\nf5d6\n\nResult: 20-44\nf5f6", [None, second]),
        ("Result: 33-31\nf5d6\n\nResult: *\nf5f6", [first, None]),
        ("*\nf5d6\n33-31\nf5f6\n20-44", [first, second]),
        ("33-31\nf5d6 33-31\n20-44\nf5f6 20-44", [first, second]),
        (&format!("33-31\n{START} X f5d6\n20-44\nf5f6"), [first, second]),
        ("f5d6\nBlack wins 33-31\nf5f6\nResult: White won 44-20", [first, second]),
        ("Black wins 33-31\nf5d6\nWhite wins 44-20\nf5f6", [first, second]),
        ("f5d6\nBlack wins the corner\nf5f6", [None, None]),
    ] {
        assert_eq!(outcomes(text), wanted, "{text}");
    }
}

#[test]
fn a_result_that_no_game_follows_is_reported() {
    check_warning("33-31\nf5d6\n20-44\nThe end", "line 3 has a result that no game follows");
    check_warning("33-31\nf5d6\n20-44\n30-34\nf5f6", "line 3 has a result that no game follows");
    assert_eq!(warnings("33-31\nf5d6\n20-44\nf5f6"), "");
}

#[test]
fn no_result_replaces_another() {
    check_all(
        &[
            "f5d6c3 40-24\n30-34",
            "f5d6c3 40-24 0-1",
            "20-44 f5d6 33-31",
            "33-31\nf5d6 40-24",
            "f5d6\nWhite resigns\nWhite wins",
            "[Result \"40-24\"]\n1. f5 30-34",
            "[Result \"40-24\"]\n[Result \"0-1\"]\n1. f5 *",
            "(;GM[2]RE[B+2]RE[W+2];B[fe])",
            "(;GM[Othello]RE[+2]RE[-2]B[F5];)",
            r#"{"moves":"f5","result":-2,"winner":"black"}"#,
        ],
        "line ...the game has two results",
    );
    check(&[("f5 d6 40-24\nc3", "line 2: a move follows the result \"40-24\"")]);
    check_outcomes(&[("f5d6 40-24\n40-24", Margin(16.0)), ("f5d6 1-0\nB+16", Margin(16.0))]);
    assert_eq!(outcomes("1. f5 4-1\n2. d6 3-3"), [None]);
}

#[test]
fn a_result_is_read_in_any_spelling_in_any_tag() {
    for (text, outcome) in [
        ("40:24", Margin(16.0)),
        ("40 – 24", Margin(16.0)),
        ("White wins", Win(White)),
        ("w+4", Margin(-4.0)),
        ("Draw", Margin(0.0)),
    ] {
        check_outcomes(&[
            (&format!("[Result \"{text}\"] 1. f5 *"), outcome),
            (&format!("(;GM[2]RE[{text}];B[fe])"), outcome),
            (&format!("(;GM[Othello]RE[{text}]B[F5];)"), outcome),
            (&format!(r#"{{"result":"{text}","moves":"f5"}}"#), outcome),
            (&format!("result,moves\n{text},f5"), outcome),
        ]);
    }
    check_outcomes(&[("f5 d6 draw", Margin(0.0))]);
}

#[test]
fn edaxs_mark_of_an_unfinished_game_is_no_result() {
    for text in ["(;GM[Othello]RE[-127.000]B[F5];)", "(;GM[2]RE[W+127];B[fe])"] {
        assert_eq!((outcomes(text), warnings(text)), (vec![None], String::new()));
    }
}

#[test]
fn a_result_that_is_left_out_or_contradicted_gets_a_warning() {
    check_warning(format!("{WIPE_OUT} 20-44"), "end +64 for Black, so the stated result, -24");
    check_warning(format!("{WIPE_OUT} 0-1"), "the stated result, a win for White, is left out");
    check_warning("[Result \"adjourned\"] 1. f5 *", "\"adjourned\" is not understood");
    check_warning("(;GM[Othello]RE[+99]B[F5];)", "+99 for Black is not understood");
    for text in [
        "Ann 40-24 Bob\nf5d6",
        "Ann 40-24 Bob: f5d6",
        "f5 d6 resigned",
        "f5d6 33:31",
        "f5d6 (33-31)",
        "f5d6 Black 36 White 28",
    ] {
        check_warning(text, "line 1 has a result among other words");
    }
    assert_eq!(warnings(format!("{WIPE_OUT} 13-0\n{WIPE_OUT} 64-0\n{WIPE_OUT} 1-0")), "");
}
