//! GGF, SGF, PGN and JSON, each as its writers spell it.

use std::time::Duration;

use super::*;
use crate::board::Color::{self, Black, White};

fn names(record: &Record) -> [String; 2] {
    Color::BOTH.map(|color| record.name(color))
}

#[test]
fn ggf_problems_name_their_cause() {
    let board = format!("BO[8 {START} X]");
    check(&[
        ("(;GM[Othello]W[F5];)", "line 1: move 1: f5 is illegal for White: it is Black's turn"),
        ("(;GM[Othello]TY[s10r5];)", "line 1: board size 10 is not supported..."),
        ("(;TY[8]TY[8a];)", "line 1: the anti variant..."),
        ("(;GM[Othello]GM[Go];)", "line 1: ...Go"),
        (&format!("(;{board}{board};)"), "line 1: ...more than one board"),
        ("(;GM[Othello]B[F5]PW[a]b];)", "f5"),
        ("(;GM[Othello]CO[C:\\]B[F5];)\n(;GM[Othello]B[D3];)", "f5 | d3"),
        ("(;PB[a]\n(;GM[Othello]B[D3];)", "line 1: ...cut short | d3"),
        (
            "1 (;GM[Othello]B[F5]\n1 (;GM[Othello]B[D3];)",
            "line 1: the GGF game is cut short... | d3",
        ),
        ("(;GM[Othello]CO[a\\];)\n(;GM[Othello]B[D3];)", " | d3"),
        ("(;GM[Othello]PB[a]b)]B[F5];)", "f5"),
        (
            "(;GM[Othello]B[D3]W[C3]B[B3]W[D2]B[E1]W[D6]B[D7]W[E3]B[F4]W[PA]B[PA];)",
            "d3c3b3d2e1d6d7e3f4",
        ),
        ("f5d6 (;GM[Othello]B[D3];)", "f5d6 | d3"),
        ("set game (;GM[Othello]PB[a\\]B[F5];) 2 (;B[D3];)", "f5 | d3"),
    ]);
}

#[test]
fn sgf_is_read_as_quarry_gogui_and_edax_write_it() {
    check_all(
        &[
            "(;GM[2]FF[4]SZ[8]AB[ed][de]AW[dd][ee]PL[B];B[ef];W[fd])",
            "(\n;GM[2]\nSZ[8]\n;B[ef]BL[59.1]\n\n;W[fd]C[a (remark\n# on \\] two lines])",
            "(;GaMe[2]SiZe[8];Black[ef];White[fd])",
            "(;B[ef];W[fd])",
            "(;GM[2];B[ef];TR[ef];XY[1];W[fd]XY[aa])",
            "(;GM[2]AP[GoGui:1.5.1];B[ef];W[fd])",
            "(;GM[2];B[ef]\n(;W[fd])\n(;W[ff];B[fe]))",
            "(;GM[2]AB[dd:ee]AW[dd][ee];B[ef];W[fd])",
            "(;FF[4]CA[UTF-8]AP[GoGui:1.5.1]SZ[8]\nKM[6.5]DT[2024-01-05]\n;B[ec];W[fe])",
            "(;FF[4]GM[2]AP[edax:4.6]\nSZ[8]AB[e4][d5]AW[d4][e5]PL[B]\nRE[Void]\nB[e6];W[f4];\n)",
        ],
        "e6f4",
    );
    check(&[
        ("(;GM[2];B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1];B[PA];W[e3];)", PASS),
        ("(;GM[2];B[dc];W[cc];B[bc];W[bb];B[fe];W[ac];B[aa];W[ca];B[];W[ec])", PASS),
        ("(;GM[2];B[dc];W[cc];B[bc];W[bb];B[fe];W[ac];B[aa];W[ca];B[@@@@];W[ec])", PASS),
        ("(;GM[2];B[fe])(;GM[2];B[dc])", "f5 | d3"),
        ("(;GM[2]AB[aa]AW[ba];B[ca])", "board:c1"),
        ("(;GM[1]SZ[19];B[pd])", "line 1: the SGF game type \"1\" is not supported..."),
        ("(;FF[4]AP[GoGui:1.5.1];B[ec])", "line 1: board size 19..."),
        ("(;GM[2];B[fe];W[zz])", "line 1: move 2: \"zz\"..."),
        ("(;GM[2];B[fe];[df])", "line 1: ...is not an SGF property"),
        ("(;GM[2];B[fe];W;W[df])", "line 1: ...is not an SGF property"),
        ("(;GM[2];B[fe]df)", "line 1: ...is not an SGF property"),
        ("(;SZ[8]\nB[fe]", "line 1: the SGF game is cut short..."),
        ("(;GM[2];B[fe];Wdf)", "line 1: ...is not an SGF property"),
        ("(;GM[2];B[fe];W[df];AE[df])", "line 1: ...in mid-game"),
        ("(;GM[2];B[fd])", "line 1: ...mirrored"),
    ]);
    let game = record("(;GM[2]PB[A \\] \\\\ b]PW[C\\\nD\nE]RE[W+R]DT[2024-01-05];B[fe])");
    assert_eq!(names(&game), ["A ] \\ b", "CD E"]);
    assert_eq!(game.outcome(), Some(Outcome::Resignation(White)));
}

#[test]
fn pgn_is_read_by_its_grammar() {
    let game =
        record("[Black \"A \\\"B\\\"\"] [White \"\"C\" (;D\"] [Result \"0-1\"] 1. f5 d6 0-1");
    assert_eq!(names(&game), ["A \"B\"", "\"C\" (;D"]);
    assert_eq!(game.outcome(), Some(Outcome::Win(White)));
    let edax = "[Date \"2026.??.??\"]\n[Date \"0.0.0\"]\n[Black \"?\"]\n\
                [FEN \"8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1\"]\n\n 1. d6 c3\n{? wins -31-95} *\n";
    let game = record(edax);
    assert_eq!(game.game().position(), sample::game("f5d6c3").position());
    assert_eq!((game.tag("DT"), game.tag("PB")), (Some("2026.??.??"), None));
    check(&[
        ("[Black \"a\"] 1. f5 f6 * [Black \"b\"] 1. e6 f4 *", "f5f6 | e6f4"),
        ("[Black \"a\"]\n1. f5 f6\n[Black \"b\"]\n1. e6 f4", "f5f6 | e6f4"),
        ("[Black \"a\"]\n\n[Black \"b\"]\n\n1. f5", " | f5"),
        ("[Black \"a\"]\nf5 f6 ; or d6\n\ne6 f4", "f5f6e6f4"),
        ("[Black “a”]\n1. f5", "f5"),
        ("[Black \"a\n[White \"b\"]\n1. f5 *", "line 1: the tag...is not closed"),
        ("[Black \"a\"]\n1. f5 {d6\n[Black \"b\"]\n1. d3", "line 2: ...never closed | d3"),
        ("[Size \"10\"]\n1. f5 *", "line 1: board size 10..."),
        ("[Variant \"Anti\"]\n1. f5 *", "line 1: the variant \"Anti\"..."),
        ("[Variant \"XOT\"]\n1. f5 *", "f5"),
        ("[FEN \"8/8/3pP3/8 b\"]\n*", "line 1: the FEN has not 8 rows..."),
    ]);
}

#[test]
fn a_json_array_may_be_longer_than_a_line() {
    let name = "語".repeat(200);
    let objects = vec![format!(r#"{{"black": "{name}", "moves": ["f5", "d6"]}}"#); 4000].join(", ");
    let texts = vec![format!("\"f5 {}d6\"", " ".repeat(600)); 4000].join(",");
    for text in [
        format!("[{objects}]"),
        format!(r#"{{"games": [{objects}], "a": [1]}}"#),
        format!("[{texts}]"),
    ] {
        assert_eq!(summary(format!("{text}\nd3")), "f5d6 | ".repeat(4000) + "d3");
        assert!(
            read(&text)
                .iter()
                .flatten()
                .all(|game| game.tag("PB").is_none_or(|found| found == name))
        );
    }
    check(&[(
        r#"[{"moves":"f5"},null,{"moves":"d3"}"#,
        "f5 | line 1: ... | d3 | line 1: ...cut short",
    )]);
}

#[test]
fn json_has_the_names_of_a_tables_columns() {
    let game = record(r#"{"blackPlayer":"A","year":2024,"blackScore":40,"transcript":"f5"}"#);
    assert_eq!(
        (&*game.name(Black), game.year(), game.outcome()),
        ("A", Some(2024), Some(Outcome::Margin(16.0)))
    );
}

#[test]
fn json_is_read_as_othello_quest_and_scripts_write_it() {
    let quest = r#"{"position":{"moves":[{"t":900,"m":"f5"},{"t":700,"m":"D6"}]}}"#;
    let pretty = serde_json::to_string_pretty(&serde_json::json!([{ "moves": ["f5", "d6"] }]));
    check_all(
        &[
            quest,
            &format!(r#"{{"args":[{quest}]}}"#),
            &format!(r#"5:::{{"name":"a","args":[{quest}]}}"#),
            &pretty.unwrap(),
            r#"["f5","d6"]"#,
            "[\n  \"f5\",\n  \"d6\"\n]",
            r#"{"moves":"f5 d6"}"#,
        ],
        "f5d6",
    );
    let passing: Vec<_> =
        "d3 c3 b3 b2 f5 a3 a1 c1 - e3".split(' ').map(|m| serde_json::json!({ "m": m })).collect();
    check(&[
        (&serde_json::json!({ "position": { "moves": passing } }).to_string(), PASS),
        (&format!("[{quest},{quest}]"), "f5d6 | f5d6"),
        ("{\"moves\":\"f5\"},{\"moves\":\"d3\"}", "f5 | d3"),
        ("{\"games\":[\n {\"moves\":\"f5\"}", "f5 | line 1: the JSON is cut short..."),
        (r#"{"games":[{"moves":"f5"},{"moves":"d3"}]}"#, "f5 | d3"),
        (&format!(r#"{{"board":"{START} O"}}"#), "board:"),
        (&format!(r#"{{"board":"{START} O","position":1,"moves":[{{}}]}}"#), "board:"),
        (
            &format!(r#"{{"board":"{START} X","moves":"f5"}}"#),
            "line 1: ...call the board \"start\"...",
        ),
        (r#"{"position":{"moves":[{"m":"f5"},{"t":1}]}}"#, "f5"),
        (r#"{"position":{"moves":[{"t":1},{"m":"f5"}]}}"#, "line 1: move 1: ..."),
        (r#"[["f5","f6"],["e6","f4"]]"#, "f5f6 | e6f4"),
        (r#"["f5f6","e6f4"]"#, "f5f6 | e6f4"),
        (r#"["f5","d6","3c"]"#, "line 1: move 3: \"3c\"..."),
        (r#"{"position":{"moves":[{"m":"f5"},{"t":1},{"m":"c3"}]}}"#, "line 1: move 2: ..."),
        (r#"{"error":"Game not found"}"#, "line 1: the JSON has no \"moves\"..."),
        (r#"{"gtype":"go9","position":{"moves":[]}}"#, "line 1: the game \"go9\"..."),
        ("{\"moves\":\n[\"f5\" \"d6\"]}", "line 2: this is not JSON..."),
    ]);
    let game = record(
        r#"{"players":[{"name":"A"},{"name":"B"}],"created":"2024-01-05T10:00:00.000Z",
            "position":{"moves":[{"t":900,"m":"f5"},{"t":70,"s":"LOSE:TIMEUP"}]}}"#,
    );
    assert_eq!(
        (names(&game), game.outcome()),
        (["A", "B"].map(String::from), Some(Outcome::Timeout(Black)))
    );
    assert_eq!(game.notes()[0].time, Some(Duration::from_millis(900)));
}

#[test]
fn a_bare_number_in_json_is_a_lead_only_as_montano_writes_it() {
    let game = |keys: &str| format!(r#"{{"moves":"f5d6",{keys}}}"#);
    for keys in [r#""result":0.5"#, r#""Result":20"#, r#""outcome":1"#] {
        assert_eq!(record(&game(keys)).outcome(), None);
        check_warning(game(keys), "could count discs or a lead");
    }
    for (keys, lead) in [(r#""result":20"#, 20.0), (r#""result":0.5,"winner":"black""#, 0.5)] {
        assert_eq!(record(&game(keys)).outcome(), Some(Outcome::Margin(lead)));
    }
}

#[test]
fn json_keys_that_are_not_read_are_named() {
    for (text, keys) in [
        (r#"{"black":"Ann","moves":"f5d6","games":[{"moves":"f5f6"}]}"#, r#""black", "moves""#),
        (r#"{"event":"Open","games":["f5d6"],"data":[{"moves":"f5f6"}]}"#, r#""data", "event""#),
        (r#"[{"event":"Open","games":["f5d6"]}]"#, r#""event""#),
        (r#"{"black":{"name":"Ann"},"moves":"f5d6"}"#, r#""black""#),
        (r#"[{"result":[40,24],"moves":"f5"},{"result":[4,60],"moves":"f5"}]"#, r#""result""#),
        (r#"{"event":"A","tournament":"B","id":7,"moves":"f5"}"#, r#""id", "tournament""#),
    ] {
        assert_eq!(warnings(text), format!("line 1 has JSON keys that are not read: {keys}"));
    }
    for own in [
        r#"{"file":"a","game":1,"black":"A","year":null,"result":2,"move":"d6","moves":"f5d6"}"#,
        r#"{"moves":["f5"],"winner":"black","ending":"timeout","scores":[1],"times":[2]}"#,
        &format!(
            r#"{{"board":"{START} X","position":1,"input_line":1,"move":"f5","score":0,"depth":1,
                "exact":false,"line":["f5"],"nodes":9,"seconds":0.1,"moves":[{{}}]}}"#
        ),
    ] {
        assert_eq!((read(own)[0].is_ok(), &*warnings(own)), (true, ""));
    }
}
