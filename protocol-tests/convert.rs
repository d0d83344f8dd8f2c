//! `montano convert`, and the other places where games are saved.

use serde_json::json;

use crate::support::*;

#[test]
fn the_extension_chooses_the_format_and_games_keep_their_details() {
    let folder = Folder::new();
    let game = json!({
        "black": "Zo\u{e9} \"Z\" (1)", "white": "B; #2", "event": "Open", "date": "2024",
        "moves": squares(WIPE).collect::<Vec<_>>(), "result": 64, "winner": "black",
    });
    folder.write("in", format!("{game}\n{game}\n"));
    let starts =
        [("ggf", "(;GM[O"), ("SGF", "(;GM[2"), ("pgn", "[Event"), ("wtb", "\x14"), ("jsonl", "{")];
    for (extension, start) in starts {
        let run = folder.run(&format!("convert in --out out.{extension}"));
        assert_eq!((run.status, &*run.err), (0, ""));
        assert!(folder.bytes(&format!("out.{extension}")).starts_with(start.as_bytes()));
        assert_eq!(
            folder.run(&format!("convert out.{extension} --json")).json(),
            [game.clone(), game.clone()]
        );
    }
    folder.run("convert in -o out.txt").text();
    assert_eq!(folder.read("out.txt"), format!("{WIPE}\n{WIPE}\n"));
    folder.run("convert in -o out.dat").fails(2, "--to");
    folder.run("convert in new.sgf").fails(1, "--out new.sgf");
    folder.run("convert in --game 2 -o out.dat --to OBF").text();
    assert_eq!(folder.read("out.dat"), Grid::after(WIPE).board_string() + ";\n");
}

#[test]
fn what_is_left_out_gets_one_warning() {
    let run = feed("convert -", "[Black \"A\"] [Date \"2024.01.05\"] 1. f5 d6 1-0\n".repeat(3));
    assert_eq!(run.err, "warning: a move list does not keep names, dates, results\n");
    assert_eq!(run.text(), "f5d6\n".repeat(3));
}

#[test]
fn a_bad_game_is_named_and_keeps_the_old_file() {
    let folder = Folder::new();
    folder.write("in", "f5d6\nf5a1\nf5f6\n");
    folder.write("out.txt", "old");
    folder.run("convert in -o out.txt").fails(1, "in: game 2 (line 2): move 2");
    assert_eq!(folder.read("out.txt"), "old");
    folder.run("convert in -o out.txt --skip-bad").fails(0, "warning: skipping in: game 2");
    assert_eq!(folder.read("out.txt"), "f5d6\nf5f6\n");
}

#[test]
fn lists_of_names_only_grow() {
    let folder = Folder::new();
    let game = |name: &str| json!({ "black": name, "moves": "f5", "result": 2 }).to_string();
    folder.feed("convert - -o WTHOR.wtb", game("Ann")).text();
    folder.write("old.wtb", folder.bytes("WTHOR.wtb"));
    folder.feed("convert - -o WTHOR.wtb", game("Bob")).text();
    let shared = folder.bytes("WTHOR.JOU");
    folder
        .feed("convert - -o long.wtb", game("\u{8a9e} and twenty more letters"))
        .fails(0, "names in full");
    let games = folder.run("convert old.wtb WTHOR.wtb long.wtb --json").json();
    let names: Vec<_> = games.iter().map(|game| &game["black"]).collect();
    assert_eq!(names, ["Ann", "Bob", "? and twenty more l"]);
    assert_eq!(folder.bytes("WTHOR.JOU"), shared);
}

#[test]
fn games_are_passed_on_as_they_come() {
    let mut convert = start("convert -");
    convert.send(&ggf("0", "f5d6", ""));
    convert.expect("f5d6");
}

#[test]
fn play_and_analyze_save_by_extension_too() {
    let folder = Folder::new();
    let typed = "f5\nsave a.sgf\nsave a.pgn\nsave missing/Black.ggf\n";
    assert!(folder.feed("play --two-players", typed).text().contains("missing/Black.ggf"));
    assert!(
        folder.read("a.sgf").ends_with(";B[fe])\n") && folder.read("a.pgn").contains("1. f5 *")
    );
    folder.run("analyze a.sgf --depth 1 --out b.sgf").text();
    assert!(folder.read("b.sgf").contains(";B[fe]V["));
    folder.run("analyze a.pgn --depth 1 --out b.txt").text();
    assert!(folder.read("b.txt").contains("B[F5/"));
}

#[test]
fn a_match_log_stays_ggf_and_says_so() {
    let folder = Folder::new();
    folder.run("match easy easy --games 2 --out log.pgn").fails(0, "log.pgn will hold GGF");
    assert!(folder.read("log.pgn").starts_with("(;GM[Othello]"));
}

#[test]
fn a_last_result_under_results_that_lead_gets_a_warning() {
    let run = Folder::new().feed("convert - --json", "33-31\nf5d6\nNotes\nf5f6\n20-44\n");
    run.fails(0, "line 5 has a result that no game follows");
}
