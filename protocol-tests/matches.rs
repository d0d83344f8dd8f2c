//! `montano match` between levels: fairness, results and the log.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::*;

/// The totals, without the times, which differ from run to run.
pub fn totals(run: Run) -> Value {
    let mut totals = run.last_json();
    totals["players"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|player| player["seconds"] = 0.into());
    totals
}

pub fn tag<'a>(game: &'a str, name: &str) -> &'a str {
    game.split_once(&format!("]{name}[")).unwrap().1.split(']').next().unwrap()
}

/// With passes left out.
pub fn moves_of(game: &str) -> String {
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
fn a_sequential_test_claims_only_what_it_shows_and_takes_its_error_rates() {
    let report = run("match hard easy --sprt 0,100").text();
    assert!(report.contains("H1 accepted (logistic Elo 100 is likelier than 0)"), "{report}");
    let options = "--sprt 0,50 --alpha 0.01 --beta 0.2 --elo-model normalized";
    let report = run(&format!("match easy hard {options}")).text();
    assert!(report.contains("H0 accepted (normalised Elo 0 is likelier than 50)"), "{report}");
    assert!(report.contains("bounds -1.60 and 4.38"), "{report}");
    run("match easy hard --sprt 0,5 --alpha 0.5").fails(2, "--alpha");
    run("match easy hard --beta 0.1").fails(2, "--sprt");
}

#[test]
fn a_short_sweep_is_no_surer_in_one_figure_than_in_another() {
    let command = "match expert easy --depth 5 --games 6";
    let report = run(command).text();
    assert!(
        report.contains("Elo at least -43 (97.5%), likelihood of superiority 95.8%"),
        "{report}"
    );
    let totals = run(&format!("{command} --json")).last_json();
    let [elo, rating] = [&totals["elo"], &totals["players"][1]["rating"]].map(Value::as_f64);
    assert!((elo.unwrap() + rating.unwrap()).abs() < 1e-6);
}

#[test]
fn a_node_limit_binds_every_level_and_repeats_its_games() {
    let play = |concurrency: u32| {
        let players = "master hard expert reve reve-1 skill-20 --neighbours 1 --games 2";
        let options = format!("--nodes 5000 --hash 4 --notes --json --concurrency {concurrency}");
        let mut objects = run(&format!("match {players} {options}")).json();
        objects.pop();
        objects
    };
    let objects = play(1);
    let mut totals = std::collections::HashMap::new();
    for note in objects.iter().filter(|object| object["move"].is_string()) {
        let total = note["total_nodes"].as_u64().unwrap();
        let before = totals.insert(format!("{} {}", note["game"], note["player"]), total);
        // A solution of the last dozen empty squares is never interrupted.
        assert!(note["depth"] == "100%" || total - before.unwrap_or(0) < 25_000, "{note}");
    }
    assert!(totals.len() == 20 && totals.values().all(|&total| total > 25_000));
    assert_eq!(play(3), objects);
}

#[test]
fn games_that_repeat_are_pointed_out() {
    assert!(
        run("match hard easy --games 20 --opening-moves 0").err.contains("90% of the games repeat")
    );
    assert_eq!(run("match hard easy --games 20 --game-time 1h").err, "");
}

#[test]
fn the_last_shard_of_a_huge_match_skips_nothing_one_by_one() {
    let command = "match hard easy --games 1000000000 --shard 250000000/250000000 --json";
    assert_eq!(run(command).last_json()["games"], 4);
}
