//! `montano match` between levels: fairness, results and the log.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::*;

/// The totals, without the times, which differ from run to run.
fn totals(run: Run) -> Value {
    let mut totals = run.last_json();
    totals["players"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|player| player["seconds"] = 0.into());
    totals
}

fn tag<'a>(game: &'a str, name: &str) -> &'a str {
    game.split_once(&format!("]{name}[")).unwrap().1.split(']').next().unwrap()
}

/// With passes left out.
fn moves_of(game: &str) -> String {
    let tags = game.split(']').filter_map(|tag| tag.strip_prefix("B[").or(tag.strip_prefix("W[")));
    tags.map(move_of).filter(|square| square != "pa").collect()
}

#[test]
fn two_levels_need_nothing_else() {
    let report = run("match hard easy").text();
    for part in ["100 games", "Elo", "superiority", "disc lead"] {
        assert!(report.contains(part), "{part}: {report}");
    }
}

#[test]
fn the_log_replays_to_the_totals_and_each_opening_has_both_colours() {
    let folder = Folder::new();
    let totals = folder.run("match 'hard --name a]b' easy --games 40 --out log --json").last_json();
    let (log, mut wins, mut openings) = (folder.read("log"), 0, Vec::new());
    for (number, game) in log.lines().enumerate() {
        let margin: i32 = tag(game, "RE").parse().unwrap();
        let end = Grid::after(&moves_of(game));
        assert!(end.is_over() && end.black_score() == margin);
        assert_eq!(tag(game, ["PW", "PB"][number % 2]), "easy");
        wins += u32::from(margin.signum() == [1, -1][number % 2]);
        openings.push(moves_of(game)[..16].to_owned());
    }
    assert!(openings.chunks(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(openings.iter().collect::<HashSet<_>>().len(), 20);
    assert!(totals["games"] == 40 && totals["wins"] == wins && totals["forfeits"] == 0);
    assert!(totals["elo"].as_f64() > Some(100.0) && totals["elo_error"].as_f64() > Some(10.0));
}

#[test]
fn results_depend_on_the_seed_and_not_on_concurrency() {
    let play = |options| {
        let (folder, command) = (Folder::new(), "match skill-9 master --depth 2 --games 20");
        let totals = totals(folder.run(&format!("{command} --json --out log {options}")));
        (totals, folder.read("log").lines().map(moves_of).collect::<HashSet<_>>())
    };
    assert_eq!(play("--concurrency 4"), play(""));
    assert!(play("--seed 2").1.is_disjoint(&play("").1));
}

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
fn a_sequential_test_stops_when_it_has_decided() {
    for (players, accepted) in [("hard easy", "H1"), ("easy hard", "H0")] {
        let totals = run(&format!("match {players} --sprt 0,50 --json")).last_json();
        assert!(
            totals["sprt"]["accepted"] == accepted && totals["games"].as_u64() < Some(200),
            "{totals}"
        );
    }
}

#[test]
fn listed_openings_are_played_and_notes_list_every_move() {
    let folder = Folder::new();
    folder.write("openings", format!("{PASS}\n"));
    let notes =
        folder.run("match hard easy --games 2 --openings openings --notes --out log").text();
    let played: usize = folder
        .read("log")
        .lines()
        .map(|game| moves_of(game).strip_prefix(PASS).unwrap().len() / 2)
        .sum();
    assert_eq!(notes.matches("nodes").count(), played);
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
