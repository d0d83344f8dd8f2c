//! Tables of games, read and written.

use serde_json::json;

use crate::support::*;

#[test]
fn a_table_gives_names_events_and_results_and_names_its_unused_columns() {
    let table =
        "id,event,black,white,blackScore,table,transcript\n1,Town Open,Ann Lee,k2,64,3,f5d6\n";
    let run = feed("convert - --json", table);
    assert_eq!(run.err, "warning: -: line 1 names columns that are not used: \"id\", \"table\"\n");
    let game = json!({
        "event": "Town Open", "black": "Ann Lee", "white": "k2", "moves": ["f5", "d6"],
        "result": 64, "winner": "black",
    });
    assert_eq!(run.json(), [game]);
}

#[test]
fn games_come_back_from_a_table_unchanged() {
    let folder = Folder::new();
    let games = [
        json!({
            "black": "=1+1", "white": "Zo\u{e9}, \"Z\"", "event": "Open", "place": "Oslo", "round": "3",
            "date": "2024-03-09", "black_rating": "2100", "comment": "-", "moves": ["f5"],
            "result": -40, "winner": "white",
        }),
        json!({ "start": Grid::after("f5").board_string(), "moves": ["d6"], "winner": "black", "ending": "timeout" }),
        json!({ "moves": [], "result": 0, "winner": null }),
    ];
    let run = folder.feed("convert - --out games.csv", json!(games).to_string());
    assert_eq!((run.status, &*run.err), (0, ""));
    let row = "\n2024-03-09,Open,Oslo,3,'=1+1,\"Zo\u{e9}, \"\"Z\"\"\",2100,,W+40,'-,f5\n";
    assert!(folder.read("games.csv").contains(row), "{}", folder.read("games.csv"));
    let run = folder.run("convert games.csv --json");
    assert_eq!((run.err.clone(), run.json()), (String::new(), games.to_vec()));
}

#[test]
fn rows_are_passed_on_as_they_come() {
    let mut convert = start("convert -");
    convert.send("black,moves\nAnn,f5d6");
    convert.expect("f5d6");
}
