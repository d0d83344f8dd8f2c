//! The exchanges of Quarry, match-runner and GoGui.

use crate::support::*;

fn play_all(engine: &mut Pipes, moves: &str) {
    let mut grid = Grid::start();
    for square in squares(moves) {
        grid = grid.movable();
        assert_eq!(engine.ask(&format!("play {} {square}", grid.mover_letter())), "=");
        grid = grid.played(square);
    }
}

/// The engine plays both colours and is never told of a pass. `told` is each `time_left`.
fn whole_game(engine: &mut Pipes, told: Option<&str>) {
    let mut grid = Grid::start();
    while !grid.is_over() {
        grid = grid.movable();
        let color = if grid.mover_letter() == "B" { "black" } else { "white" };
        if let Some(told) = told {
            assert_eq!(engine.ask(&format!("time_left {color} {told}")), "=");
        }
        grid = grid.played(&engine.ask(&format!("genmove {color}"))[2..]);
    }
    let expected = match grid.black_score() {
        0 => "= 0".to_owned(),
        margin => format!("= {}+{}", if margin > 0 { "B" } else { "W" }, margin.abs()),
    };
    assert_eq!(engine.ask("final_score"), expected);
}

#[test]
fn quarry_registers_it_as_an_othello_engine() {
    let greeting = "protocol_version\nname\nversion\nlist_commands\nlist_games\nquit\n";
    let output = feed("--level expert", greeting).text();
    let responses: Vec<&str> = output.split_terminator("\n\n").collect();
    assert_eq!(responses[..2], ["= 2", "= Montano expert"]);
    assert_eq!(responses[4..], ["= Othello", "= "]);
    let commands: Vec<&str> = responses[3][2..].lines().collect();
    assert!(commands.contains(&"list_games") && commands.contains(&"set_game"));
    assert!(commands.iter().all(|name| !name.is_empty() && !name.contains(' ')));
}

#[test]
fn games_are_played_under_every_clock_of_both_clients() {
    let mut engine = start("--depth 3");
    assert_eq!(engine.ask("name"), "= Montano master");
    let clocks = [
        ("0 1 0", None),
        ("600 0 0", Some("600 0")),
        ("0 15 1", Some("15 1")),
        ("0 300 10", Some("300 10")),
        ("60 1 0", Some("61 0")),
        ("0 2 0", Some("2 0")),
        ("1 0 0", Some("0 0")),
    ];
    for (settings, told) in clocks {
        for command in ["set_game Othello", "boardsize 8", "clear_board"] {
            assert_eq!(engine.ask(command), "=");
        }
        assert_eq!(engine.ask(&format!("time_settings {settings}")), "=");
        whole_game(&mut engine, told);
    }
    assert_eq!(engine.close(), (0, String::new()));
}

#[test]
fn ids_are_echoed_and_comments_dropped() {
    let input = "# hello\n\n7 name # why\n8\tknown_command undo\r\n9 fly\nknown_command fly\n";
    let expected = "=7 Montano easy\n\n=8 true\n\n?9 unknown command\n\n= false\n\n";
    assert_eq!(feed("--level easy", input).text(), expected);
}

#[test]
fn a_pass_is_taken_only_from_the_side_that_must_pass() {
    let mut engine = start("--level hard");
    play_all(&mut engine, PASS);
    assert_eq!(engine.ask("gogui-rules_legal_moves"), "= pass");
    assert_eq!(engine.ask("play w pass"), "? illegal move");
    assert!(engine.ask("play purple pass").starts_with("? syntax error"));
    assert_eq!(engine.ask("play b PASS"), "=");
    assert_eq!(engine.ask("gogui-rules_legal_moves"), "= E3 F6");
    assert_eq!(engine.ask("undo"), "=");
    assert_eq!(engine.ask("genmove black"), "= pass");
}

#[test]
fn undo_takes_back_an_implied_pass_with_its_move() {
    let mut engine = start("--level hard");
    assert_eq!(engine.ask("undo"), "? cannot undo");
    play_all(&mut engine, PASS);
    let before = engine.ask("showboard");
    assert!(["= E3", "= F6"].contains(&engine.ask("reg_genmove white").as_str()));
    assert_eq!(engine.ask("showboard"), before);
    assert_eq!(engine.ask("play WHITE f6"), "=");
    assert_eq!(engine.ask("undo"), "=");
    assert_eq!(engine.ask("showboard"), before);
}

#[test]
fn a_finished_game_is_scored_and_a_new_one_starts_with_black() {
    let mut engine = start("");
    assert_eq!(engine.ask("final_score"), "? cannot score");
    play_all(&mut engine, WIPE);
    assert_eq!(engine.ask("final_score"), "= B+64");
    assert_eq!(engine.ask("gogui-rules_final_result"), "= B+64");
    assert_eq!(engine.ask("gogui-rules_legal_moves"), "=");
    assert_eq!(engine.ask("genmove white"), "= pass");
    engine.ask("clear_board");
    assert_eq!(engine.ask("gogui-rules_side_to_move"), "= black");
    assert_eq!(engine.ask("genmove white"), "? illegal move: it is Black's turn");
}

#[test]
fn gogui_gets_row_8_first() {
    let mut engine = start("");
    play_all(&mut engine, WIPE);
    let cells: String = engine.ask("gogui-rules_board").matches(['X', 'O', '.']).collect();
    assert_eq!((&cells[..16], &cells[56..]), ("...........X....", "....X..."));
}

#[test]
fn the_level_changes_in_the_middle_of_a_game() {
    let mut engine = start("");
    play_all(&mut engine, "f5");
    assert_eq!(engine.ask("montano-level easy"), "=");
    assert!(engine.ask("montano-level none").starts_with("? unknown level"));
    assert_eq!(engine.ask("name"), "= Montano easy");
    assert_eq!(engine.ask("genmove w"), "= F4");
}

#[test]
fn every_illegal_move_gets_the_words_that_gtp_prescribes() {
    let mut engine = start("");
    for command in ["play b a1", "play b d4", "play w e3", "play b pass"] {
        assert_eq!(engine.ask(command), "? illegal move");
    }
    play_all(&mut engine, WIPE);
    assert_eq!(engine.ask("play w a1"), "? illegal move");
}

#[test]
fn undo_takes_back_passes_after_the_end_before_the_last_disc() {
    let mut engine = start("");
    play_all(&mut engine, WIPE);
    for command in ["play w pass", "play b pass", "genmove w", "genmove b"] {
        assert!(engine.ask(command).starts_with('='));
    }
    for _ in 0..4 {
        assert_eq!(engine.ask("undo"), "=");
        assert_eq!(engine.ask("final_score"), "= B+64");
    }
    assert_eq!(engine.ask("undo"), "=");
    assert_eq!(engine.ask("final_score"), "? cannot score");
}

#[test]
fn edaxs_flags_choose_the_protocol() {
    assert_eq!(feed("-gtp --level easy", "ping 1\n").text(), "? unknown command\n\n");
    assert_eq!(feed("--level easy -nboard", "name\nping 1\n").text(), "pong 1\n");
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let folder = Folder::new();
    let run = |arguments, level| {
        let mut command = folder.command(arguments);
        command.env("MONTANO_LEVEL", level).env("MONTANO_LOG", "");
        finish(command, b"name\n")
    };
    assert_eq!(run("--log-file log", "").text(), "= Montano master\n\n");
    assert!(folder.read("log").contains("< name"));
    assert!(run("perft 2", "").text().contains("12"));
    run("--level ''", "").fails(2, "unknown level");
    run("", "grand").fails(2, "MONTANO_LEVEL");
}
