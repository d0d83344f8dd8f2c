//! The exchanges of the NBoard GUI and of novello's match client.

use crate::support::*;

/// The hints of the last round, as move, score and depth.
pub fn last_hints(output: &str) -> Vec<(String, String, String)> {
    let hints = after("search ", output).into_iter().map(|line| {
        let fields: Vec<&str> = line.split(' ').collect();
        (move_of(fields[0]), fields[1].to_owned(), fields[3].to_owned())
    });
    let mut hints: Vec<_> = hints.collect();
    let last_depth = hints.last().unwrap().2.clone();
    hints.retain(|hint| hint.2 == last_depth);
    hints
}

pub fn script(options: &str, lines: &str) -> String {
    let run = feed(options, format!("nboard 2\n{lines}\n"));
    assert!(run.err.is_empty() && run.out.is_ascii(), "{run:?}");
    run.text()
}

#[test]
fn a_whole_game_with_hints_analysis_and_echoed_moves() {
    let mut engine = start("--level expert --depth 3");
    engine.send(&format!("nboard 2\nset game {}\nset depth 4", ggf("5:00", "", "")));
    assert_eq!(engine.line(), "set myname Montano-expert");
    let (mut grid, mut plies) = (Grid::start(), 0);
    while !grid.is_over() {
        plies += 1;
        let users_turn = grid.mover_letter() == "B";
        engine.send(&format!("ping {plies}\n{}", if users_turn { "hint 4" } else { "go" }));
        assert_eq!(engine.line(), format!("pong {plies}"));
        let reply = if users_turn {
            let hints = last_hints(&engine.until("status"));
            format!("{}//1.054", hints[0].0.to_uppercase())
        } else {
            engine.expect("=== ")[4..].to_owned()
        };
        grid = grid.played(&reply[..2]);
        engine.send(&format!("move {reply}"));
    }
    engine.send("analyze");
    let output = engine.until("status");
    let scores = after("analysis ", &output);
    assert_eq!(scores.len(), plies + 1);
    assert_eq!(scores[0], format!("{plies} {}", grid.black_score()));
    assert_eq!(engine.close(), (0, String::new()));
}

#[test]
fn novello_starts_with_a_ping_and_spaces_its_rows() {
    let rows = "-------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";
    let game =
        format!("(;GM[Othello]PC[x]PB[a]PW[b]RE[?]TI[24:00:00]TY[8r4]BO[8 {rows}]B[F5//0.1];)");
    let output =
        feed("", format!("ping 1\nclear\nping 2\nset game {game}\nset depth 2\ngo\n")).text();
    assert!(output.starts_with("pong 1\npong 2\n"));
    Grid::after("f5").played(&move_of(after("=== ", &output)[0]));
}

#[test]
fn moves_come_bare_with_decimal_commas_or_with_broken_suffixes() {
    let output =
        feed("--level easy", "nboard 1\nF5\nmove D6/-2,50/5.0E-4\nmove c3/x/y\ngo\n").text();
    assert!(!output.contains("error"));
    Grid::after("f5d6c3").played(&move_of(after("=== ", &output)[0]));
}

#[test]
fn go_leaves_the_board_alone() {
    let output = script("--level hard", "go\ngo");
    let replies = after("=== ", &output);
    assert_eq!((replies.len(), move_of(replies[0])), (2, move_of(replies[1])));
}

#[test]
fn a_pass_that_ends_the_record_counts() {
    let go = |tail| {
        let output = script("--depth 3", &format!("set game {}\ngo", ggf("5:00", PASS, tail)));
        move_of(after("=== ", &output)[0])
    };
    assert_eq!(go(""), "pa");
    assert!(["e3", "f6"].contains(&go("B[PA//3.1]").as_str()));
}

#[test]
fn any_start_position_is_taken() {
    let white_first = Grid::after("f5d6c3");
    let output =
        script("--depth 2 --no-book", &format!("set game {}\nhint 64", white_first.set_up()));
    let mut hinted: Vec<String> = last_hints(&output).into_iter().map(|hint| hint.0).collect();
    hinted.sort_by_key(|square| square.chars().rev().collect::<String>());
    assert_eq!(hinted, white_first.moves());
}

#[test]
fn a_finished_game_gets_no_hints() {
    let output = script("", &format!("set game {}\nhint 4\ngo\nping 1", ggf("5:00", WIPE, "")));
    assert!(output.ends_with("pong 1\n") && !output.contains("search"));
    assert!(after("=== ", &output)[0].starts_with("PA/-64"));
}

#[test]
fn only_proven_scores_are_marked_exact() {
    let output = script("", &format!("set game {}\nset depth 12\nhint 5", ggf("0", END, "")));
    let expected = [("b3", "2"), ("a3", "0"), ("c1", "-2"), ("b1", "-4"), ("b2", "-6")];
    let expected = expected.map(|(square, score)| (square.into(), score.into(), "100%".into()));
    assert_eq!(last_hints(&output), expected);

    let output =
        script("", &format!("set game {}\nset depth 10\nhint 2", ggf("0", &END[..60], "")));
    assert!(output.contains("search") && !output.contains("100%"));
}

#[test]
fn hints_come_at_each_depth_with_legal_lines() {
    let output = script("--no-book", "move F5\nmove F6\nset depth 6\nhint 2");
    let hints = after("search ", &output);
    let depths: String = hints.iter().map(|hint| hint.rsplit(' ').next().unwrap()).collect();
    assert_eq!(depths, "112233445566");
    for hint in &hints {
        hint.split(' ').next().unwrap().split('-').fold(Grid::after("f5f6"), Grid::played);
    }
    assert_eq!(hints[11].split(' ').next().unwrap().split('-').count(), 6);
}

#[test]
fn earlier_searches_change_no_exact_result() {
    let [before, later] = [&END[..92], &END[..94]].map(|moves| ggf("0", moves, ""));
    let last = |lines: String| {
        let output = script("", &format!("set depth 20\n{lines}set game {before}\nhint 64"));
        let mut hints = last_hints(output.rsplit("status\n").nth(1).unwrap());
        hints.sort();
        hints
    };
    let history = format!("set game {before}\nhint 1\nset game {later}\nhint 3\n");
    assert_eq!(last(history), last(String::new()));
}

#[test]
fn play_agrees_with_hints() {
    for level in ["master", "reve", "hard"] {
        let lines = format!("set game {}\nset depth 7\nhint 1\ngo", ggf("5:00", &END[..40], ""));
        let output = script(&format!("--no-book --level {level}"), &lines);
        let (square, score, _) = &last_hints(&output)[0];
        assert!(
            after("=== ", &output)[0].to_lowercase().starts_with(&format!("{square}/{score}/"))
        );
    }
}

#[test]
fn an_endless_search_reports_and_a_burst_ends_it() {
    let mut engine = start("--no-book");
    engine.send("nboard 2\nmove F5\nset depth 60\nping 1\nhint 4");
    engine.expect("status thinking");
    engine.expect("nodestats");
    engine.send(&format!("set game {}\nping 7\ngo", ggf("0:02", PASS, "B[PA]")));
    engine.until("pong 7");
    assert!(["e3", "f6"].contains(&move_of(&engine.expect("=== ")).as_str()));
}

#[test]
fn the_clock_is_rebuilt_from_the_record() {
    // An hour's clock at depth 60 would outlast the test, were the recorded times ignored.
    let mut engine = start("--no-book");
    let game = ggf("60:00/0/0", "f5", "W[F6//3000]B[E6]");
    engine.send(&format!("nboard 2\nset depth 60\nset game {game}\nmove F4//599.9\nmove E3\ngo"));
    Grid::after("f5f6e6f4e3").played(&move_of(&engine.expect("=== ")));
}

#[test]
fn pondering_answers_as_usual_and_ends_with_the_input() {
    let mut engine = start("--ponder --no-book --move-time 30ms");
    let mut grid = Grid::start();
    for _ in 0..6 {
        engine.send("go");
        let square = move_of(&engine.expect("=== "));
        grid = grid.played(&square);
        engine.send(&format!("move {square}"));
    }
    assert_eq!(engine.close().0, 0);
}

#[test]
fn any_command_is_answered_while_the_engine_ponders() {
    let mut engine = start("--ponder --no-book --move-time 20ms");
    engine.send("genmove black");
    engine.expect("= ");
    for _ in 0..20 {
        engine.send("name");
        assert_eq!(engine.expect("= "), "= Montano master");
    }
    assert_eq!(engine.close().0, 0);
}

#[test]
fn the_level_changes_in_the_middle_of_a_game() {
    let output =
        script("--level hard", "move F5\nset level Reve-Instant\nset level x\ngo\nquit\ngo");
    assert_eq!(after("set myname ", &output), ["Montano-hard", "Montano-reve-instant"]);
    assert!(output.contains("status error: unknown level \"x\""));
    assert_eq!(after("=== ", &output).len(), 1);
}

#[test]
fn no_log_line_can_be_taken_for_a_reply() {
    let mut command = Folder::new().command("");
    command.current_dir(std::env::temp_dir()).env("MONTANO_LOG", "trace");
    let run = finish(command, "nboard 2\nbook \u{2192} x\nping 1\n".as_bytes());
    assert!(run.err.contains("< ping 1") && run.err.is_ascii());
    assert!(run.err.lines().all(|line| line.starts_with('[')));
}
