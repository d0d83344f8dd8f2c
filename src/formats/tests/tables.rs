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
