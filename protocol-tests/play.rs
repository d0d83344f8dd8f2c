//! `montano play`. Remote games run on loopback only.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use crate::support::*;

fn typed(moves: &str) -> String {
    squares(moves).map(|square| format!("{square}\n")).collect()
}

/// A host, and the address that it names.
fn host(folder: &Folder) -> (Pipes, String) {
    let mut host = folder.start("play --listen 0");
    let address = host.expect("Listening on 127.0.0.1:").rsplit(' ').next().unwrap().to_owned();
    (host, address)
}

#[test]
fn the_computer_answers_with_notes_and_undo_takes_both_moves_back() {
    let output = feed("play --level easy --notes --depth 2", "f5\nhint\na1\nundo\nquit\n").text();
    let boards: Vec<&str> = output.split("    a   b").skip(1).collect();
    assert_eq!(boards[0].matches('\u{b7}').count(), 4);
    assert!(boards[2].contains("[O]") && boards[2].contains("X Black 3    O White 3"));
    assert!(boards[2].contains("White plays f4.") && boards[2].contains("depth    1  nodes"));
    assert!(boards[3].contains("Hint: ") && boards[4].contains("a1"));
    assert!(boards[5].contains("X Black 2    O White 2") && !output.contains('\u{1b}'));
    assert!(feed("play --level easy --swap", "").text().contains("Black plays d3."));
}

#[test]
fn passes_are_announced_and_only_wins_are_tallied() {
    let draw = run(&format!("hint {END}a3 --json")).last_json()["line"].clone();
    let draw: String =
        draw.as_array().unwrap().iter().map(|square| square.as_str().unwrap()).collect();
    let games =
        [PASS, WIPE, &format!("{END}a3{}", draw.replace("pass", ""))].map(typed).join("new\n");
    let output = feed("play --two-players", games + "new\n").text();
    assert!(output.contains("Black has no move and must pass."));
    assert!(output.contains("Black wins.") && output.contains("The game is a draw."));
    assert_eq!(after("  Games won: ", &output).last().unwrap(), &"Black 1, White 0");
}

#[test]
fn a_saved_game_goes_on_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("other", "precious");
    let output =
        folder.feed("play --two-players", "f5\nsave other\nsave missing/x\nsave mine\n").text();
    assert!(output.contains("Cannot save as other") && output.contains("Cannot save as missing/x"));
    assert_eq!(folder.read("other"), "precious");
    assert!(folder.run("play --two-players --load mine").text().contains("X Black 4    O White 1"));
}

#[test]
fn two_people_play_remotely_and_a_dropped_game_is_saved() {
    let (hosts_folder, guests_folder) = (Folder::new(), Folder::new());
    let (mut host, address) = host(&hosts_folder);
    let mut guest = guests_folder.start(&format!("play --connect {address}"));
    host.send("f5");
    guest.expect("Black plays f5.");
    guest.send("d6");
    host.expect("White plays d6.");
    drop(guest);
    host.expect("The game is saved");
    assert!(host.close().1.contains("the connection was dropped"));
    assert!(hosts_folder.read("montano-1.ggf").contains("B[F5]W[D6]"));
}

#[test]
fn an_illegal_remote_move_is_refused() {
    let folder = Folder::new();
    let (mut host, address) = host(&folder);
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(b"montano-play 2\n").unwrap();
    host.send("f5");
    BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap() == "move f5");
    stream.write_all(b"move a1\n").unwrap();
    host.expect("error: the other side broke the rules");
    assert!(folder.read("montano-1.ggf").ends_with("B[F5];)\n"));
}

#[test]
fn rules_redo_resign_depth_and_notes_work_during_a_game() {
    let typed = "rules\nredo\ndepth 1\nnotes\nf5\nundo\nredo\nresign\nsave over.ggf\n";
    let folder = Folder::new();
    let output = folder.feed("play --level hard", typed).text();
    for part in [
        "Corners:",
        "There is no move to redo.",
        "depth    1  nodes",
        "Black resigns.",
        "White wins.",
    ] {
        assert!(output.contains(part), "{part}: {output}");
    }
    let saved = folder.run("convert over.ggf --to json").last_json();
    assert!(saved["ending"] == "resignation" && saved["winner"] == "white", "{saved}");
    assert!(folder.read("over.ggf").contains("B[F5]W["));
}

#[test]
fn a_loaded_game_gives_the_person_the_move() {
    let output = run("play --load f5 --level easy").text();
    assert!(output.ends_with("White to move>\n\n") && !output.contains("plays"), "{output}");
    assert!(run("play --load f5 --level easy --side black").text().contains("White plays"));
}

#[test]
fn an_error_quotes_a_file_name_as_it_was_typed() {
    assert!(feed("play", "save missing/Black.ggf\n").text().contains("missing/Black.ggf"));
}

#[test]
fn the_other_person_can_resign_and_leave() {
    let (hosts_folder, guests_folder) = (Folder::new(), Folder::new());
    let (mut host, address) = host(&hosts_folder);
    let mut guest = guests_folder.start(&format!("play --connect {address}"));
    host.send("f5");
    guest.expect("Black plays f5.");
    guest.send("resign");
    host.expect("White resigns.");
    guest.send("quit");
    host.expect("The other player has left.");
    assert_eq!(host.close().0, 0);
}

#[test]
fn a_guest_of_another_release_is_turned_away() {
    let folder = Folder::new();
    let (mut host, address) = host(&folder);
    TcpStream::connect(address).unwrap().write_all(b"montano-play 1\n").unwrap();
    host.expect("Turned a connection away");
}

#[test]
fn a_silent_connection_delays_no_guest() {
    let folder = Folder::new();
    let (mut host, address) = host(&folder);
    let silent = TcpStream::connect(&address).unwrap();
    let mut guest = folder.start(&format!("play --connect {address}"));
    host.send("f5");
    guest.expect("Black plays f5.");
    drop((silent, guest));
    assert!(!host.close().1.contains("Turned a connection away"));
}

#[test]
fn the_short_help_leaves_out_the_options_for_engine_authors() {
    let [short, long] = ["-h", "--help"].map(|flag| run(&format!("play {flag}")).text());
    assert!(short.contains("--level") && short.contains("--practice"));
    for option in ["--threads", "--hash", "--weights", "--book", "--no-book", "--seed"] {
        assert!(!short.contains(option) && long.contains(option), "{option}");
    }
}

#[test]
fn every_screen_fits_80_by_24() {
    let typed = "rules\nnonsense\nlevel grand\nnotes\nb2\nb2\nresign\nf5\n";
    let output = feed(&format!("play --practice {END} --level easy"), typed).text();
    assert!(output.lines().all(|line| line.chars().count() < 80), "{output}");
    for screen in output.trim_end().split("    a   b").skip(1) {
        assert!(screen.lines().count() <= 24 && screen.contains("\n8 \u{2502}"), "{screen}");
    }
    assert!(output.contains("Rules: ") && output.contains("The end: "));
}

#[test]
fn a_level_needs_no_option() {
    assert!(run("play easy").text().contains("Montano easy"));
    run("play eezy").fails(2, "unknown level");
    run("play easy --level hard").fails(2, "--level");
}
