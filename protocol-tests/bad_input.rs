//! Bad input gets a clear error and leaves the game as it was.

use std::io::Write;
use std::process::Stdio;

use crate::support::*;

/// The status lines of errors. NBoard's label shows about 30 characters, which must hold `cause`.
#[track_caller]
fn errors_naming(cause: &str, output: &str) -> usize {
    let errors: Vec<&str> =
        after("status ", output).into_iter().filter(|text| text.starts_with("error: ")).collect();
    let fits = |text: &&str| text.len() <= 36 && text[..text.len().min(31)].contains(cause);
    assert!(errors.iter().all(fits), "{cause}: {output}");
    errors.len()
}

#[test]
fn nboard_names_each_fault_and_keeps_its_game() {
    let faults: [(Vec<u8>, &str); 8] = [
        ("move A1".into(), "a1"),
        ("move Z9".into(), "Z9"),
        ("move PA".into(), "pass"),
        ("set depth 0".into(), "at least 1"),
        ("set level grand".into(), "unknown level"),
        ("hint x".into(), "whole number"),
        (b"move \xff\xfe".into(), "UTF-8"),
        (format!("move {}", "x".repeat(1 << 20)).into(), "1 MB"),
    ];
    for (line, cause) in faults {
        let input = [b"nboard 2\nmove F5\nfly away\n", &line[..], b"\ngo\n"].concat();
        let output = feed("--level easy", input).text();
        assert_eq!(errors_naming(cause, &output), 1);
        assert_eq!(move_of(after("=== ", &output)[0]), "f4");
    }
}

#[test]
fn after_a_refused_game_nboard_gets_only_its_error_until_a_game_is_accepted() {
    let cells = |count: usize| format!("(;GM[Othello]TY[8]BO[8 {} *];)", "-".repeat(count));
    let sound = ggf("0", "f5", "");
    let games = [
        (cells(63), "63"),
        (cells(65), "65"),
        (ggf("0", "f5", "W[F5]"), "f5"),
        (sound.replace("TY[8]", "TY[10]"), "size 10"),
        (sound.replace("TY[8]", "TY[8a]"), "anti"),
        (sound[..60].to_owned(), "cut"),
        (sound.replace("one", &"x".repeat(1 << 20)), "1 MB"),
    ];
    for (game, cause) in games {
        let mut engine = start("--level easy");
        engine.send(&format!(
            "move F5\nset game {game}\nhint 1\nmove F4\nanalyze\nlearn\ngo\nping 1"
        ));
        let output = engine.until("pong 1");
        assert_eq!(errors_naming(cause, &output), 6);
        assert!(output.lines().count() == 7 && !output.ends_with("learned\n"), "{output}");
        engine.send(&format!("set game {sound}\ngo"));
        assert_eq!(move_of(&engine.expect("=== ")), "f4");
    }
}

#[test]
fn gtp_names_each_fault_and_keeps_its_game() {
    let faults: [(Vec<u8>, &str); 8] = [
        ("boardsize 10".into(), "unacceptable size"),
        ("set_game Go".into(), "unsupported game"),
        ("play w a1".into(), "illegal move"),
        ("play b d3".into(), "illegal move"),
        ("play w".into(), "expected a square"),
        ("time_left w -1 0".into(), "not a time"),
        (b"play w \xff".into(), "UTF-8"),
        (format!("play {}", "x".repeat(1 << 20)).into(), "1 MB"),
    ];
    for (line, cause) in faults {
        let input = [b"play b f5\n", &line[..], b"\ngenmove w\n"].concat();
        let output = feed("--level easy", input).text();
        assert!(after("? ", &output)[0].contains(cause), "{cause}: {output}");
        assert!(output.ends_with("= F4\n\n"));
    }
}

#[test]
fn a_name_in_latin_1_does_not_spoil_a_game() {
    let game = format!("set game {}\ngo\n", ggf("0", "f5", "").replace("one", "Ren\u{e9}"));
    let output = feed("--level easy", game.chars().map(|c| c as u8).collect::<Vec<u8>>()).text();
    assert_eq!(move_of(after("=== ", &output)[0]), "f4");
}

#[test]
fn an_endless_line_is_not_held_in_memory() {
    let mut engine = start("--level easy --protocol nboard");
    let megabyte = vec![b'x'; 1 << 20];
    for _ in 0..200 {
        engine.child.stdin.as_mut().unwrap().write_all(&megabyte).unwrap();
    }
    engine.send("\nping 1");
    assert!(engine.until("pong 1").contains("1 MB"));
    assert!(engine.peak_megabytes().is_none_or(|peak| peak < 100));
}

#[test]
fn odd_boards_have_defined_results() {
    let many_moves = "---------OOOOOO--OXXXXO--OX--XO--OX--XO--OXXXXO--OOOOOO---------";
    let two_discs = format!("XO{}", "-".repeat(62));
    let full = "XO".repeat(32);
    for level in ["master", "expert", "reve", "skill-3"] {
        let hint =
            |cells: &str| run(&format!("hint '{cells} X' -n 64 --depth 3 --level {level} --json"));
        assert_eq!(hint(many_moves).json().len(), 28);
        assert_eq!(hint(&two_discs).last_json()["move"], "c1");
        assert_eq!(hint(&full).last_json()["score"], 0);
    }
    let more_than_32 = "--O----XXO--OOX--XXXXXO--OX--X----XO-XO--OXXXX---OO-OXO-------X-";
    assert_eq!(run(&format!("hint -n 64 --depth 3 --json -- '{more_than_32} X'")).json().len(), 33);
}

#[test]
fn a_closed_stdout_ends_the_engine_quietly_in_mid_search() {
    let silent_search = cfg!(unix).then_some("genmove black\n");
    for input in ["go\n"].into_iter().chain(silent_search) {
        let folder = Folder::new();
        let mut command = folder.command("--no-book --depth 60");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn input_may_be_empty_or_end_in_mid_line() {
    assert_eq!(feed("", "").text(), "");
    assert_eq!(feed("", "ping 3").text(), "pong 3\n");
}
