//! Tables, as spreadsheets and scripts save them.

use super::*;
use crate::board::Color::{Black, White};
use Outcome::{Margin, Win};

fn outcomes(text: &str) -> Vec<Option<Outcome>> {
    read(text).into_iter().map(|game| game.unwrap().outcome()).collect()
}

#[test]
fn every_way_to_save_a_table_gives_the_same_game() {
    let plain = "id,event,black,white,blackScore,transcript\n1,Town Open,Ann Lee,k2,64,f5d6c3";
    let wanted = record(plain);
    assert_eq!(
        (&*wanted.name(Black), &*wanted.name(White), wanted.event(), wanted.outcome()),
        ("Ann Lee", "k2", Some("Town Open"), Some(Margin(64.0)))
    );
    assert_eq!(warnings(plain), "line 1 names columns that are not used: \"id\"");
    for text in [
        plain.replace(',', ";"),
        plain.replace(',', "\t"),
        plain.replace(',', " , "),
        plain.replace("\n1", "\n#1").replace("id", "#"),
        plain.replace("id", "").replace("\n1", "\n").replace(',', "\t"),
        plain.replace('\n', ",\n,,,,,\n") + ",\n,,,,,,\n",
        plain.replace("transcript", "Zugfolge"),
        format!("\"{}\"", plain.replace(',', "\",\"").replace('\n', "\"\n\"")),
        format!("sep=,\nGroup A1, games 1-10,,,,\n,,,,,\n{plain}\n# The end"),
        format!("```\n|{}|\n```", plain.replace(',', "|").replace('\n', "|\n|-|-|-|-|-|-|\n|")),
        "MOVES,Result,White Player,Player (Black),Tournament\n\"1. f5 d6\n2. c3\",64-0,k2,Ann Lee,Town Open".to_owned(),
        "moves,event,black_name,white_name,white_discs,move list\n3,Town Open,Ann Lee,k2,0.0,f5 d6 c3".to_owned(),
    ] {
        assert_eq!(record(&text), wanted, "{text}");
    }
}

#[test]
fn results_stay_in_their_rows() {
    let sides = [Win(Black), Win(White), Margin(0.0)].map(Some);
    assert_eq!(outcomes("game_id,winner,game_moves\n5,1,f5d6c3\n6,-1,f5\n7,0,f5"), sides);
    assert_eq!(outcomes("black,white,winner,moves\nA,B,A,f5\nA,B,B,f5\nA,B,tie,f5"), sides);
    assert_eq!(outcomes("moves,result\nf5f6e6,\n,64-0"), [None, Some(Margin(64.0))]);
    assert_eq!(outcomes("moves,winner,margin\nf5,White,4\nf5,,-4"), [Some(Margin(-4.0)); 2]);
    assert_eq!(outcomes("moves,result\nf5,40\nf5,n/a\nf5,-4"), [None, None, Some(Margin(-4.0))]);
    check_warning("moves,result\nf5f6e6,\n,64-0", "game 2 (line 3): the row has no moves");
    assert_eq!(summary("black,black score,moves\nAnn,60,f5\nTotal,92,"), "f5");
    check_warning("moves,result\nf5,40", "call its column black_score, margin or winner");
    check_warning("moves,black score\nf5,#DIV/0!", "\"#DIV/0!\" is not understood");
    check(&[("moves,winner,result\nf5,white,40-24", "line 2: the game has two results...")]);
}

#[test]
fn a_bad_row_is_named_and_spares_the_others() {
    for (row, error) in [
        ("Lee, Ann,Bob,f5", "the header has 3 cells, but the row has 4; a cell with ','..."),
        ("Ann,f5", "the header has 3 cells, but the row has 2"),
        ("Ann,Bob,f5a1", "move 2: a1..."),
        ("Ann,Bob,lost", "\"lost\" has no moves"),
        ("\"Ann,Bob,f5d6", "a quote is never closed"),
    ] {
        for last in ["Cy,Di,d3", "\"Cy\",Di,d3"] {
            check(&[(
                &format!("black,white,moves\nA,B,f5\n{row}\n{last}"),
                &format!("f5 | line 3: {error} | d3"),
            )]);
        }
    }
}

#[test]
fn a_table_ends_at_another_header_or_format_and_a_scoresheet_is_none() {
    check(&[
        ("black,moves\nA,f5\n\u{feff}moves;white\nd3;B\n(;B[C4];)", "f5 | d3 | c4"),
        ("black,moves\nA,f5\nf5 d6\nc3", "f5 | f5d6c3"),
        ("Moves,Black,White\n1,f5,d6\n2,c3,d3", "f5d6c3d3"),
        ("Black\tWhite\nf5\td6\nc3\td3", "f5d6c3d3"),
        ("Openings, moves, and more\nf5 d6\nc3", "f5d6c3"),
        (&format!("start,moves\n{START} O,e3"), "board:e3"),
    ]);
}

#[test]
fn a_name_that_a_spreadsheet_would_change_stays_text_and_comes_back() {
    for (name, cell) in [
        ("=1+1", "'=1+1"),
        ("@a", "'@a"),
        ("-", "'-"),
        ("'=1", "''=1"),
        ("007", "'007"),
        ("'t Hart", "'t Hart"),
        ("a,\"b\"", "\"a,\"\"b\"\"\""),
        ("a;=1", "\"a;=1\""),
    ] {
        let mut game = Record::from(sample::game("f5"));
        game.set_name(Black, name);
        let text = String::from_utf8(written(&[game.clone()], Format::Csv).0).unwrap();
        assert!(text.contains(&format!(",{cell},")), "{text}");
        assert_eq!((record(&text), warnings(&text)), (game, String::new()));
    }
}

const GAME: &str = "f5d6c3d3c4f4";

/// Each game's players and moves.
fn pairings(text: &str) -> Vec<String> {
    let describe = |game: Record| {
        format!("{} {} {}", game.name(Black), game.name(White), transcript(game.game()))
    };
    let games = read(text.replace('G', GAME)).into_iter();
    games.map(|game| describe(game.unwrap()).replace(GAME, "G")).collect()
}

#[test]
fn a_scoresheet_whose_header_says_moves_is_one_game() {
    check(&[
        ("| # | Moves |\n|---|---|\n| 1 | f5 f6 |\n| 2 | e6 f4 |", "f5f6e6f4"),
        ("No\tMoves\n1\tf5 d6\n2\tc3 d3\n3\tc4 f4", GAME),
        ("Moves\tScore\nf5\t+0\nd6\t-2\nc3\t+1", "f5d6c3"),
        ("Turn\tMove\tScore\n1.\tf5 d6\t+0\n2.\tc3 d3\t+2", "f5d6c3d3"),
        ("Moves, with comments\nf5, d6, c3, d3", "f5d6c3d3"),
        ("Moves,Black,White\n1),f5,d6\n2),c3,d3", "f5d6c3d3"),
        ("No,Black,White,Other\n1,f5,d6,\n2,c3,d3,(c4 g5)", "f5d6c3d3"),
        ("opening,moves\nf5d6,f5d6c3\nf5f6,f5f6e6", "f5d6c3 | f5f6e6"),
    ]);
}

#[test]
fn a_lone_figure_that_may_be_points_is_no_count_of_discs() {
    for figure in ["1", "0.5", "0"] {
        let text = format!("black,white,black_points,moves\nAnn,Bob,{figure},{GAME}");
        assert_eq!(outcomes(&text), [None]);
        check_warning(text, "could count discs or points");
    }
    assert_eq!(outcomes("black_points,white_points,moves\n1,0,f5"), [Some(Win(Black))]);
    assert_eq!(outcomes("black_discs,black_points,moves\n1,0,f5"), [Some(Margin(-62.0))]);
    let finished = "black_points,moves\n1,d3c3b3d2e1d6d7e3f4";
    assert_eq!((outcomes(finished), &*warnings(finished)), (vec![Some(Margin(64.0))], ""));
}

#[test]
fn a_winner_is_first_a_name_and_a_result_first_a_result() {
    assert_eq!(outcomes("black,white,winner,moves\n7,1,1,f5"), [Some(Win(White))]);
    assert_eq!(outcomes("black,white,result,moves\nAnn,Bob,Bob,f5"), [Some(Win(White))]);
    for text in ["[Black \"Draw\"] f5d6 1/2-1/2", "[Black \"White\"] f5d6 0-1"] {
        let game = record(text);
        for format in [Format::Csv, Format::Json] {
            let bytes = written(std::slice::from_ref(&game), format).0;
            assert_eq!(outcomes(&String::from_utf8(bytes).unwrap()), [game.outcome()]);
        }
    }
}

#[test]
fn a_margin_is_the_lead_of_a_winner_that_any_column_names() {
    let text = "white,result,margin,moves\nBob,White wins,4,f5\nBob,0-1,4,f5\nBob,Bob,4,f5\nBob,30-34,4,f5";
    assert_eq!(outcomes(text), [Some(Margin(-4.0)); 4]);
    check(&[("result,margin,moves\n1-0,-4,f5", "line 2: the game has two results...")]);
}

#[test]
fn a_year_completes_a_date() {
    assert_eq!(record("year,date,moves\n2024,9 March,f5").date(), Some("9 March 2024"));
    assert_eq!(record("year,date,moves\n2024,2024-03-09,f5").date(), Some("2024-03-09"));
    check_warning("year,date,moves\n2023,2024-03-09,f5", "the year \"2023\" is left out");
}

#[test]
fn a_second_header_needs_no_known_name_for_its_moves() {
    let both = ["Ann Bob G", "Di Cy G"];
    assert_eq!(pairings("black,white,game\nAnn,Bob,G\nwhite,black,game\nCy,Di,G"), both);
    assert_eq!(pairings("black,white,game\nAnn,Bob,G\nrecord;white;black\nG;Cy;Di"), both);
    assert_eq!(
        pairings("black,white,moves\nBlack,White,f5\nBlack,White,\nAnn,Bob,G"),
        ["Black White f5", "Black White ", "Ann Bob G"]
    );
}

#[test]
fn the_first_row_alone_does_not_decide_the_columns() {
    for text in [
        "black,white,result,game\nAnn,Bob,1-0,\nCy,Di,0-1,G",
        "black,white,opening,record\nAnn,Bob,f5d6c3,\nCy,Di,f5d6,G",
        "black,white,moves,transcript\nAnn,Bob,,\nCy,Di,6,G",
    ] {
        assert_eq!(pairings(text), ["Ann Bob ", "Cy Di G"], "{text}");
    }
    assert_eq!(pairings("black,white,opening,game\nAnn,Bob,f5d6c3,G"), ["Ann Bob G"]);
    let numbered = "board,black,white,moves\n,Ann,Bob,G\n2,Cy,Di,G";
    assert_eq!(pairings(numbered), ["Ann Bob G", "Cy Di G"]);
    check_warning(numbered.replace('G', GAME), "not used: \"board\"");
    check(&[
        (&format!("start,moves\n10:30,f5\n{START} O,e3"), "f5 | board:e3"),
        (&format!("start,moves\n{} O,f5", &START[9..]), "line 2: ..."),
        ("black,first,second\nAnn,f5d6,f5f6", "line 2: the columns \"first\", \"second\" all..."),
    ]);
}

#[test]
fn a_name_that_looks_like_another_format_stays_in_its_table() {
    for name in ["[Team \"A\"]", "(;-)", "[\"A\"]"] {
        assert_eq!(
            pairings(&format!("black,white,result,moves\n{name},Di,0-1,G\nEd,Fy,0-1,G")),
            [format!("{name} Di G"), "Ed Fy G".to_owned()]
        );
    }
    for game in [
        r#"{"black":"Cy","white":"Di","moves":"G"}"#,
        r#"[Black "Cy"] [White "Di"] [Event "a,b,c"] G"#,
    ] {
        assert_eq!(
            pairings(&format!("black,white,moves\nAnn,Bob,G\n{game}")),
            ["Ann Bob G", "Cy Di G"]
        );
    }
}
