//! Ctrl-C, hang-ups and kills. A named pipe tells when the engine has reached a stage.

use std::fs::File;
use std::process::Command;
use std::time::Duration;

use super::{with_rogue, write_mock};
use crate::support::*;

fn make_pipe(folder: &Folder) {
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
}

fn signal(runner: &Pipes, name: &str) {
    let command = format!("kill -s {name} {}", runner.child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

#[test]
fn no_child_outlives_a_killed_runner() {
    // The engine's grandchild holds the pipe open, so its end shows as the pipe's.
    let folder = with_rogue("sleep 600 >pipe");
    make_pipe(&folder);
    let runner = folder.start("match easy 'gtp:sh mock.sh' --timeout 10m");
    let mut alive = File::open(folder.path("pipe")).unwrap();
    drop(runner);
    let (sink, ended) = crossbeam_channel::bounded(1);
    std::thread::spawn(move || sink.send(std::io::copy(&mut alive, &mut std::io::sink())));
    assert!(ended.recv_timeout(Duration::from_secs(60)).is_ok());
}

#[test]
fn an_interrupt_ends_the_start_up_or_a_game_and_counts_as_no_forfeit() {
    for (stage, name) in [("name", "INT"), ("genmove*", "INT"), ("genmove*", "TERM")] {
        let folder = Folder::new();
        write_mock(&folder, &format!("case $line in {stage}) sleep 600 >pipe ;; esac"));
        make_pipe(&folder);
        let runner = folder.start("match easy 'gtp:sh mock.sh' --timeout 10m --out log");
        let _reached = File::open(folder.path("pipe")).unwrap();
        signal(&runner, name);
        let (status, output) = runner.close();
        assert!(status == 1 && output.contains("error: interrupted"), "{output}");
        assert_eq!(folder.read("log"), "");
    }
}

#[test]
fn an_interrupt_ends_the_reading_of_a_file_that_never_ends() {
    let folder = Folder::new();
    make_pipe(&folder);
    let runner = folder.start("match hard easy --openings pipe");
    let _reached = File::create(folder.path("pipe")).unwrap();
    signal(&runner, "INT");
    assert_eq!(runner.close(), (1, "error: interrupted\n".to_owned()));
}

#[test]
fn under_nohup_a_match_outlasts_a_hang_up() {
    let folder = with_rogue("cat pipe");
    make_pipe(&folder);
    let mut command = Command::new("nohup");
    command.args([MONTANO, "match", "easy", "gtp:sh mock.sh", "--games", "4"]);
    command.current_dir(folder.path(""));
    let runner = Pipes::new(command);
    let reached = File::create(folder.path("pipe")).unwrap();
    signal(&runner, "HUP");
    drop(reached);
    let (status, output) = runner.close();
    assert!(status == 0 && output.contains(": 4 games"), "{output}");
}
