//! `montano explore`, the names of openings, and positions inside a game.

use serde_json::{Value, json};

use crate::support::*;

/// Four games reach the Tiger: as it is written, in two other orientations, and by another order
/// of moves. The fifth does not.
fn library() -> Folder {
    let folder = Folder::new();
    let game = |moves: &str, black: &str, white: &str, year: u16, result: i32| {
        json!({ "moves": moves, "black": black, "white": white, "date": year.to_string(), "result": result }).to_string() + "\n"
    };
    std::fs::create_dir_all(folder.path("games/old")).unwrap();
    folder.write(
        "games/old/a.jsonl",
        game("f5d6c3d3c4f4", "Ren\u{e9} Abel", "Bo", 1999, 10)
            + &game("c4e3f6e6f5c5", "Bo", "Abel Rene", 2005, -4),
    );
    folder.write(
        "games/b.jsonl",
        game("f5d6c4d3c3f4", "Cy", "Zed (Cy)", 2010, 0)
            + &game("d3c5f6f5e6f7", "Cy", "Bo", 2020, 2)
            + &game("f5f6", "Cy", "Bo", 2020, 2),
    );
    folder
}

fn counts(rows: &[Value]) -> Vec<(&str, u64)> {
    rows.iter().map(|row| (row["move"].as_str().unwrap(), row["games"].as_u64().unwrap())).collect()
}

#[test]
fn moves_are_counted_across_symmetries_and_transpositions_in_the_users_orientation() {
    let folder = library();
    let explore = |position: &str| {
        folder.run(&format!("explore {position} --games games --depth 3 --json")).json()
    };
    let rows = explore("tiger");
    assert_eq!(counts(&rows), [("f4", 3), ("b3", 1)]);
    assert_eq!(
        ["wins", "draws", "losses", "mean_disc_lead"].map(|field| rows[0][field].as_f64().unwrap()),
        [1.0, 1.0, 1.0, -2.0]
    );
    assert!(rows[0]["score"].as_f64() > rows[1]["score"].as_f64());
    assert_eq!(counts(&explore("c4e3f6e6f5")), [("c5", 3), ("g6", 1)]);
    assert_eq!(counts(&explore("games/b.jsonl --game 2 --at 5")), [("e3", 3), ("f7", 1)]);
    assert_eq!(counts(&explore("''")), [("f5", 5)]);
    assert!(explore("f5f4").is_empty());
}

#[test]
fn a_wthor_file_gives_the_same_answers_although_it_is_only_skimmed() {
    let folder = library();
    folder.run("convert games/b.jsonl --out b.wtb").fails(0, "year");
    for position in ["''", "tiger", "c4e3f6e6f5", "f5f6", "f5f4"] {
        let [whole, skimmed] = ["games/b.jsonl", "b.wtb"].map(|file| {
            let explore = format!("explore {position} --games {file} --depth 1 --json");
            let listed = folder.run(&format!("{explore} --list")).json();
            let moves = Vec::from_iter(listed.iter().map(|game| game["moves"].clone()));
            (folder.run(&explore).json(), moves)
        });
        assert_eq!(whole, skimmed, "{position}");
    }
}

#[test]
fn filters_choose_the_games_and_a_list_names_them() {
    let folder = library();
    let years = |options: &str| {
        let games =
            folder.run(&format!("explore tiger --games games --list --json {options}")).json();
        let mut years = Vec::from_iter(games.iter().map(|game| game["year"].as_u64().unwrap()));
        years.sort();
        years
    };
    assert_eq!(years("--player 'rene ABEL'"), [1999, 2005]);
    assert_eq!(years("--player abel --to-move"), [2005]);
    assert_eq!(years("--years 2005-2010"), [2005, 2010]);
    assert_eq!(years("--years 2006- --no-programs"), [2020]);
    folder.run("explore --games games --player bo --player di").fails(0, "has the player di");
    folder.run("explore --games games tiger").fails(2, "before --games");
    let exchanged = "------------------OX------OOO------XOO-----X-------------------- X";
    let own = format!("explore '{exchanged}' --games games --list --json --player abel --to-move");
    assert_eq!(folder.run(&own).last_json()["year"], 2005);
    folder.run("explore --games games --years 99").fails(2, "--years");
    folder.run("explore --games missing").fails(1, "missing");
}

#[test]
fn openings_are_named_and_can_be_typed() {
    let folder = Folder::new();
    assert!(folder.run("hint c4e3f6e6f5 --depth 1").text().starts_with("White to move (Tiger)\n"));
    assert_eq!(folder.run("hint 'rose bill' --depth 1 --json").last_json()["opening"], "Rose-Bill");
    assert!(folder.run("analyze d3c5f6f5e6e3 --depth 1").text().contains("Opening: Tiger"));
    assert!(folder.run("play --load Buffalo").text().contains("Opening: Buffalo"));
    let names = folder.run("explore --names --json").json();
    assert!(
        names.len() >= 70 && folder.run("explore tiger --names --json").json().len() < names.len()
    );
    folder.run("hint tigger").fails(1, "tigger");
}

#[test]
fn at_picks_the_position_after_a_move_without_counting_passes() {
    let folder = Folder::new();
    folder.write("games", format!("f5d6\n\n{PASS}e3d2\n"));
    let hint = |source: &str| folder.run(&format!("hint {source} -n 3 --depth 3")).text();
    assert_eq!(hint("games --game 2 --at 9"), hint(&format!("{PASS}e3")));
    assert_eq!(hint("games --at 0"), hint("''"));
    assert_eq!(folder.run("convert games --to moves --at 1").text(), "f5\n1. d3\n");
    assert_eq!(folder.run(&format!("solve {END}b2 --at 52 --json")).last_json()["score"], 2);
    assert_eq!(folder.run("analyze games --game 2 --at 4 --depth 1 --json").json().len(), 4);
    folder.run("hint games --at 3").fails(1, "the game has only 2");
}

#[test]
fn the_board_has_each_score_on_its_square() {
    let output = run(&format!("hint {END} --board")).text();
    let row = |number: &str| Vec::from_iter(after(number, &output)[0].split_whitespace().take(3));
    assert_eq!([row("1 "), row("3 ")], [[".", "-4", "-2"], ["+0", "+2", "O"]]);
}
