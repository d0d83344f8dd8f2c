//! What differs from one system to the next: paths, line ends, and child processes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::time::Duration;

use crate::support::*;

const FOLDER: &str = "Mes parties \u{e9}t\u{e9} \u{9ed2}\u{767d}";

/// Whether the pipe's writers all end. Only a hang takes a minute.
fn ends(mut pipe: impl Read + Send + 'static) -> bool {
    let (sink, ended) = crossbeam_channel::bounded(1);
    std::thread::spawn(move || sink.send(std::io::copy(&mut pipe, &mut std::io::sink())));
    ended.recv_timeout(Duration::from_secs(60)).is_ok()
}

#[test]
fn a_path_may_have_spaces_and_any_letters() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path(FOLDER)).unwrap();
    folder.write(&format!("{FOLDER}/a game.txt"), "f5 d6\r\nc3 d3\r\n");
    folder.run(&format!("convert '{FOLDER}/a game.txt' --out '{FOLDER}/\u{fc}.ggf'")).text();
    assert!(folder.read(&format!("{FOLDER}/\u{fc}.ggf")).contains("B[F5]W[D6]B[C3]W[D3]"));

    let book = format!("'{FOLDER}/my book'");
    folder.run(&format!("book {book} --add '{FOLDER}/a game.txt' --depth 2")).text();
    let learned =
        folder.feed(&format!("--book {book} --depth 2"), "move F5\r\nmove F6\r\nlearn\r\n").text();
    assert!(learned.ends_with("learned\n"), "{learned}");
    assert_eq!(
        folder.run(&format!("book {book} --positions 1 --json")).last_json()["positions"],
        6
    );
}

#[test]
fn an_outside_engine_may_live_under_such_a_path() {
    let (folder, name) = (Folder::new(), format!("an engine{}", std::env::consts::EXE_SUFFIX));
    std::fs::create_dir(folder.path(FOLDER)).unwrap();
    let engine = folder.path(FOLDER).join(name);
    std::fs::hard_link(MONTANO, &engine)
        .or_else(|_| std::fs::copy(MONTANO, &engine).map(drop))
        .unwrap();
    for protocol in ["gtp", "nboard"] {
        let mut command = folder.command("match hard --games 2 --json");
        command.arg(format!("{protocol}:\"{}\" --level easy", engine.display()));
        let totals = finish(command, b"").last_json();
        assert!(totals["games"] == 2 && totals["forfeits"] == 0, "{totals}");
    }
}

#[test]
fn typed_lines_may_end_in_crlf_and_piped_output_has_no_colour() {
    let output = feed("play --level easy", "f5\r\nquit\r\n").text();
    assert!(output.contains("White plays f4.") && !output.contains(['\u{1b}', '\r']));
}

/// Its stderr stays open for as long as it lives.
#[test]
fn an_engine_whose_gui_has_gone_ends_in_mid_search() {
    for (greeting, search) in [("ping 1", "go"), ("name", "genmove black")] {
        let folder = Folder::new();
        let mut command = folder.command("--no-book --move-time 1h --threads 1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut engine = command.spawn().unwrap();
        let (mut input, output) = (engine.stdin.take().unwrap(), engine.stdout.take().unwrap());
        writeln!(input, "{greeting}").unwrap();
        BufReader::new(output).read_line(&mut String::new()).unwrap();
        writeln!(input, "{search}").unwrap();
        drop(input);
        let has_ended = ends(engine.stderr.take().unwrap());
        _ = engine.kill();
        engine.wait().unwrap();
        assert!(has_ended, "{search}");
    }
}

/// The engine here is `play --listen`, which ignores its stdin until a guest comes. It is gone
/// once its port is free again.
#[test]
fn a_killed_match_leaves_no_engine_behind() {
    let folder = Folder::new();
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = folder.command("match easy --timeout 10m");
    command.arg(format!("gtp:\"{MONTANO}\" play --listen {address}"));
    let runner = Pipes::new(command);
    let connect = |_| {
        std::thread::sleep(Duration::from_millis(20));
        std::net::TcpStream::connect(address).ok()
    };
    let guest = (0..3000).find_map(connect).unwrap();
    BufReader::new(&guest).read_line(&mut String::new()).unwrap();
    drop(runner);
    assert!(ends(guest));
    assert!((0..3000).any(|tries| connect(tries).is_none()));
}
