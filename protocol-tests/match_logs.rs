//! The log of a match: resuming, merging, and what it records.

use std::collections::HashSet;

use crate::matches::{moves_of, tag, totals};
use crate::support::*;

#[test]
fn a_killed_match_with_a_cut_log_resumes_to_the_same_totals() {
    let (folder, command) =
        (Folder::new(), "match hard skill-3 --games 300 --json --concurrency 2");
    let mut killed = folder.start(&format!("{command} --out log"));
    (0..10).for_each(|_| drop(killed.line()));
    drop(killed);
    let log = folder.bytes("log");
    folder.write("log", &log[..log.len() - 100]);
    let resumed = totals(folder.run(&format!("{command} --out log --resume")));
    assert_eq!(resumed, totals(folder.run(command)));
    let log = folder.read("log");
    let numbered: HashSet<&str> = log.lines().map(|game| tag(game, "CO")).collect();
    assert_eq!((log.lines().count(), numbered.len()), (300, 300));
}

#[test]
fn no_log_is_overwritten_or_mixed_with_another_match() {
    let folder = Folder::new();
    folder.run("match hard easy --games 2 --out log").text();
    let log = folder.read("log");
    folder.run("match hard easy --games 2 --out log").fails(1, "exists already");
    folder.run("match hard easy --seed 9 --out log --resume").fails(1, "different match");
    folder.run("match hard easy --out missing/log").fails(1, "missing/log");
    assert_eq!(folder.read("log"), log);
}

#[test]
fn shards_merge_to_the_whole() {
    let (folder, command) = (Folder::new(), "match hard easy skill-2 --games 10 --json");
    for part in 1..=3 {
        folder.run(&format!("{command} --shard {part}/3 --out log{part}")).text();
    }
    let merged = totals(folder.run("match --report log3 log1 log2 log1 --json"));
    assert_eq!(merged, totals(folder.run(command)));
    assert!(merged["games"] == 20 && merged["players"][2]["games"] == 20);
    assert_eq!(run(&format!("{command} --gauntlet")).last_json()["players"][2]["games"], 10);
}

#[test]
fn a_version_1_log_resumes_and_its_half_finished_pair_keeps_its_opening() {
    let (folder, old) = (Folder::new(), include_str!("samples/match-log-1.ggf"));
    folder.write("log", old);
    let totals = folder.run("match hard easy --games 6 --out log --resume --json").last_json();
    let log = folder.read("log");
    assert!(log.starts_with(old) && totals["games"] == 6, "{totals}");
    let openings: Vec<String> = log.lines().map(|game| moves_of(game)[..16].to_owned()).collect();
    assert!(openings.len() == 6 && openings.chunks(2).all(|pair| pair[0] == pair[1]));
}

#[test]
fn a_log_that_an_editor_has_saved_keeps_every_game() {
    let folder = Folder::new();
    folder.run("match hard easy --games 4 --out log").text();
    let (log, whole) = (folder.read("log"), totals(folder.run("match hard easy --games 6 --json")));
    let saved = [
        log.trim_end().to_owned(),
        format!("\u{feff}{log}"),
        log.replace('\n', "\r\n"),
        log.replace('\n', "\r"),
        format!("\n{}", log.replace('\n', "\n  \n")),
    ];
    for text in saved {
        folder.write("log", &text);
        assert_eq!(folder.run("match --report log --json").last_json()["games"], 4);
        let resumed = folder.run("match hard easy --games 6 --out log --resume --json");
        assert_eq!(resumed.out.lines().count(), 3);
        assert_eq!(totals(resumed), whole);
        let log = folder.read("log");
        assert!(log.starts_with(&text) && !log.contains(";)(;"));
    }
    let utf_16 =
        format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(folder.feed("match --report - --json", &utf_16).last_json()["games"], 4);
    folder.write("log", utf_16);
    folder.run("match hard easy --out log --resume").fails(1, "save the log as UTF-8");
}

#[test]
fn the_log_has_the_true_terms_and_other_ones_are_refused() {
    let folder = Folder::new();
    let command = "match hard easy --games 2 --game-time 100.5s --out log --resume";
    folder.run(&format!("{command} --increment 100ms")).text();
    let log = folder.read("log");
    assert_eq!(tag(&log, "TB"), "100.5/0.1/0:00");
    assert!(tag(&log, "CO").contains("game-time:100500ms,increment:100ms,margin:100ms"));
    folder.run(&format!("{command} --increment 1s")).fails(1, "increment 100ms, not 1s");
    folder
        .run(&format!("{command} --increment 100ms --margin 2s"))
        .fails(1, "margin 100ms, not 2s");
    assert_eq!(folder.read("log"), log);
}

#[test]
fn another_book_is_refused_when_resuming_and_when_merging() {
    let folder = Folder::new();
    let command = "match 'master --book mine' easy --depth 1 --games 4 --resume";
    folder.run(command.trim_end_matches("--resume")).fails(1, "cannot read the book mine");
    folder.run("book mine --positions 1 --depth 1").text();
    folder.run(&format!("{command} --shard 1/2 --out first")).text();
    folder
        .feed("--book mine --depth 1", format!("set game {}\nlearn\n", ggf("0", PASS, "")))
        .text();
    folder.run(&format!("{command} --out first")).fails(1, "played with book");
    folder.run(&format!("{command} --shard 2/2 --out second")).text();
    folder.run("match --report first second").fails(1, "played with book");
}

#[test]
fn other_weights_under_the_same_name_are_refused() {
    let folder = Folder::new();
    let mut weights = include_bytes!("../src/eval/learned/master.bin").to_vec();
    folder.write("net", &weights);
    let command = "match 'master --weights net' easy --depth 1 --out log --resume";
    folder.run(&format!("{command} --games 2")).text();
    folder.run(&format!("{command} --games 4")).text();

    // The file ends in the checksum of all before it.
    let end = weights.len() - 4;
    weights[end / 2] ^= 1;
    let checksum = crc32fast::hash(&weights[..end]);
    weights[end..].copy_from_slice(&checksum.to_le_bytes());
    folder.write("net", &weights);
    folder.run(&format!("{command} --games 6")).fails(1, "played with weights");
}
