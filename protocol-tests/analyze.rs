//! `montano analyze`.

use crate::support::*;

#[test]
fn exact_verdicts_equal_fresh_solves() {
    let game = format!("{END}b2");
    let verdicts = run(&format!("analyze {game} --depth 10 --json")).json();
    let last = verdicts.last().unwrap();
    assert_eq!(verdicts.len(), 53);
    assert!(
        last["move"] == "b2" && last["score"] == -6 && last["best"] == "b3" && last["loss"] == 8
    );
    for (place, verdict) in verdicts.iter().enumerate() {
        assert!(verdict["exact"] == (place >= 50) || (37..50).contains(&place));
        assert!(verdict["exact"] == true || verdict["mistake"] == false || place < 37);
        assert!(verdict["loss"].as_f64() >= Some(0.0));
        if verdict["exact"] == true {
            let board = Grid::after(&game[..2 * place]).movable().board_string();
            assert_eq!(verdict["best_score"], feed("solve - --json", board).last_json()["score"]);
        }
    }
}

#[test]
fn the_report_closes_with_what_mattered() {
    let report = run(&format!("analyze {WIPE} --depth 4")).text();
    for part in
        ["Black +64 \u{2502}", "Total loss of White", "Mistake: 8. e3 by White", "Deciding move"]
    {
        assert!(report.contains(part), "{part}: {report}");
    }
}

#[test]
fn names_stay_plain_text_and_scores_go_back_into_ggf() {
    let folder = Folder::new();
    folder.write("in.pgn", "[Black \"<b>A&B]\u{1b}[31m\"]\n\n1. f5 d6 2. c3 *\n");
    let report = folder.run("analyze in.pgn --depth 2 --svg out.svg --out out.ggf").text();
    assert!(report.contains("<b>A&B") && !report.contains('\u{1b}'));
    assert!(folder.read("out.svg").contains("&lt;b&gt;A&amp;B"));
    assert!(folder.read("out.ggf").contains("W[D6/"));
    assert_eq!(folder.run("analyze out.ggf --depth 2 --json").json().len(), 3);
}

#[test]
fn other_variants_are_skipped_and_bad_games_named() {
    let small = "(;GM[Othello]TY[4]BO[4 ---- -O*- -*O- ---- *]B[B1];)";
    let file = format!("{small}\n{}\n{}\n", ggf("0", "f5", "W[A1]"), ggf("0", "f5d6", ""));
    let all = feed("analyze - --depth 1 --json", &file);
    all.fails(1, "warning: skipping -: game 1");
    all.fails(1, "game 2 (line 2): move 2");
    assert_eq!(all.out.lines().count(), 2);
    assert_eq!(feed("analyze - --depth 1 --json --game 3", &file).last_json()["move"], "d6");
}

#[test]
fn a_wthor_file_is_read() {
    let mut file = vec![20, 24, 1, 1, 1, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0];
    file.extend([0, 0, 1, 0, 2, 0, 32, 32, 56, 64, 33]);
    file.resize(16 + 68, 0);
    let verdicts = feed("analyze - --depth 1 --json", file).json();
    assert_eq!(
        verdicts.iter().map(|verdict| &verdict["move"]).collect::<Vec<_>>(),
        ["f5", "d6", "c3"]
    );
}

#[test]
fn nothing_is_lost_to_a_bad_output_path() {
    let folder = Folder::new();
    folder.write("game", "f5d6");
    folder.run("analyze game --out game").fails(2, "is the input");
    folder.run("analyze game --svg missing/graph.svg").fails(1, "missing/graph.svg");
    assert_eq!(folder.read("game"), "f5d6");
}

#[test]
fn a_dash_gives_stdout_to_that_output_alone() {
    let folder = Folder::new();
    let analyze = |options: &str| folder.run(&format!("analyze {WIPE} --depth 2 {options}"));
    for (option, file) in [
        ("--html", "game.html"),
        ("--player white --html", "player.html"),
        ("--svg", "graph.svg"),
        ("--out", "scored.ggf"),
    ] {
        analyze(&format!("{option} {file}")).text();
        assert_eq!(analyze(&format!("{option} -")).text(), folder.read(file), "{option}");
    }
    analyze("--html - --json").fails(2, "--html - and --json cannot both write to stdout");
    analyze("--out - --svg -").fails(2, "--svg - and --out - cannot both");
    assert!(folder.feed("play easy", "save -\n").text().contains("A game is saved to a file"));
    assert!(!folder.path("-").exists());
}

#[test]
fn a_game_that_stops_early_shows_its_result() {
    let report = feed("analyze - --depth 1", "[Result \"0-1\"]\n1. f5 d6 0-1").text();
    assert!(report.contains("Black against White, Black resigned or lost on time"), "{report}");
}

#[test]
fn master_judges_unless_a_level_is_typed_and_says_what_is_exact() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("analyze {} --depth 8", &END[..40]));
    command.env("MONTANO_LEVEL", "easy");
    assert!(finish(command, b"").text().contains("Judged by master. All scores are estimates."));
    let analyze = |options: &str| folder.run(&format!("analyze {END}b2 --depth 10 {options}"));
    let last = analyze("--json").json().into_iter().rfind(|judged| judged["exact"] == false);
    let note = format!("estimates up to move {}, and exact after it.", last.unwrap()["number"]);
    assert!(analyze("").text().contains(&note));
    assert!(folder.run("analyze f5d6 --level hard --depth 2").text().contains("Judged by hard."));
}
