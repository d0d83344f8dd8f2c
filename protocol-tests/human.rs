//! The human levels, their probabilities, and what `analyze` makes of them.

use std::collections::HashSet;

use fastrand::Rng;
use serde_json::Value;

use crate::support::*;

const LEVELS: [u8; 6] = [10, 30, 50, 70, 90, 99];

fn chance(row: &Value) -> f64 {
    row["probability"].as_f64().unwrap()
}

fn chances(moves: &str, percentile: u8) -> Vec<Value> {
    run(&format!("hint '{moves}' --level human-{percentile} --depth 4 --json")).json()
}

/// A model that was trained with other weights than the embedded ones fails here.
#[test]
fn the_usual_openings_get_their_usual_replies() {
    for (moves, reply) in [("f5f6e6", "f4"), ("f5d6c3", "d3"), ("f5d6c3d3c4", "f4")] {
        let likeliest = &chances(moves, 50)[0];
        assert!(likeliest["move"] == reply && chance(likeliest) > 0.8, "{moves}: {likeliest}");
    }
}

#[test]
fn a_hint_has_each_move_with_its_chance_and_masters_score() {
    let rows = chances("f5d6c3", 50);
    let listed: HashSet<String> =
        rows.iter().map(|row| row["move"].as_str().unwrap().into()).collect();
    assert_eq!(listed, Grid::after("f5d6c3").moves().into_iter().collect());
    assert!((rows.iter().map(chance).sum::<f64>() - 1.0).abs() < 1e-4);
    assert!(rows.is_sorted_by(|first, second| chance(first) >= chance(second)));
    assert!(rows[0]["move"] == "d3" && chance(&rows[0]) > 0.7);

    for by_master in run("hint f5d6c3 -n 64 --depth 4 --json").json() {
        let row = rows.iter().find(|row| row["move"] == by_master["move"]).unwrap();
        assert!(row["score"] == by_master["score"] && by_master["probability"].is_null());
    }
    assert_eq!(chance(&chances(PASS, 10)[0]), 1.0);
}

#[test]
fn stronger_players_expect_to_lose_fewer_discs() {
    let expected_loss = |percentile| -> f64 {
        let of_position = |length: usize| {
            let rows = chances(&END[..2 * length], percentile);
            let scores = || rows.iter().map(|row| row["score"].as_f64().unwrap());
            let best = scores().fold(f64::MIN, f64::max);
            rows.iter().zip(scores()).map(|(row, score)| chance(row) * (best - score)).sum::<f64>()
        };
        (10..50).step_by(5).map(of_position).sum()
    };
    let [weak, middle, strong] = [10, 50, 99].map(expected_loss);
    assert!(weak > middle && middle > strong, "{weak} {middle} {strong}");
}

#[test]
fn games_vary_and_repeat_under_a_seed() {
    let game = |seed: u32| {
        let turns = "genmove black\ngenmove white\n".repeat(12);
        feed(&format!("--level human-70 --seed {seed}"), turns).text()
    };
    assert_eq!(game(1), game(1));
    assert_eq!((1..=4).map(game).collect::<HashSet<_>>().len(), 4);
}

#[test]
fn every_level_beats_hard_from_starts_that_no_person_has_played() {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(1));
    folder.write(
        "starts",
        (0..15).map(|_| Grid::random_moves(&mut rng, 14) + "\n").collect::<String>(),
    );
    for level in LEVELS {
        let games = format!("match human-{level} hard --openings starts --games 30 --json");
        assert!(folder.run(&games).last_json()["wins"].as_u64() >= Some(21), "{level}");
    }
}

#[test]
fn an_unknown_percentile_lists_the_levels() {
    run("hint --level human-0")
        .fails(2, "human-10, human-30, human-50, human-70, human-90, human-99");
    assert!(feed("", "montano-level human-0\n").text().contains("human-99"));
    assert_eq!(
        feed("", "nboard 2\nset level human-30\n").text().lines().last(),
        Some("set myname Montano-human-30")
    );
}

#[test]
fn a_review_tells_common_mistakes_from_rare_ones_and_finds_traps() {
    // Random games have mistakes and traps of every kind, whatever the weights. They stop before
    // the endgame, where each mistake would be proven.
    let mut rng = Rng::with_seed(1);
    let games = Vec::from_iter((0..6).map(|_| {
        let game = Grid::random_moves(&mut rng, 36);
        run(&format!("analyze {game} --depth 4 --level human-10 --json")).json()
    }));
    let with = |verdict: &str| {
        Vec::from_iter(games.iter().flatten().filter(|judged| judged["verdict"] == verdict))
    };
    let (common, rare) = (with("common mistake"), with("rare mistake"));
    assert!(!common.is_empty() && !rare.is_empty());
    assert!(common.iter().chain(&rare).all(|judged| judged["loss"].as_f64() >= Some(2.0)));
    assert!(rare.iter().all(|judged| chance(judged) <= 0.25));

    let traps = Vec::from_iter(
        games.iter().flatten().flat_map(|judged| judged["traps"].as_array().unwrap()),
    );
    assert!(!traps.is_empty());
    for trap in traps {
        let [cost, loss] = ["cost", "reply_loss"].map(|field| trap[field].as_f64().unwrap());
        assert!(cost <= 2.0 && loss >= 4.0 && chance(trap) >= 0.5, "{trap}");
    }
    for pair in games.iter().flat_map(|moves| moves.windows(2)) {
        let traps = pair[0]["traps"].as_array().unwrap();
        let mut sprung = traps.iter().filter(|trap| trap["move"] == pair[0]["move"]);
        assert!(sprung.all(|trap| trap["best_reply"] == pair[1]["best"]), "{pair:?}");
    }
    let first = run("analyze c4 --depth 4 --json").last_json();
    assert!(first["loss"] == 0 && chance(&first) > 0.999, "{first}");
    let game = &END[..42];
    let moves = run(&format!("analyze {game} --depth 8 --level human-90 --json")).json();
    let by_champions = run(&format!("analyze {game} --depth 8 --level human-99 --json")).json();
    assert!(
        by_champions[20]["loss"] == moves[20]["loss"]
            && chance(&by_champions[20]) != chance(&moves[20])
    );
}

/// The players of these games always turn as few discs as they can.
#[test]
fn a_model_learns_its_players_habit_and_a_damaged_one_is_refused() {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(1));
    let game = |number: usize| {
        let mut moves = Grid::random_moves(&mut rng, 4);
        for _ in 0..12 {
            let grid = Grid::after(&moves).movable();
            moves += grid
                .moves()
                .iter()
                .min_by_key(|square| -grid.played(square).disc_lead())
                .map_or("", |square| square);
        }
        let (black, white, year) = (number % 5, 5 + number % 3, 2000 + number / 250);
        format!(
            r#"{{"moves":"{moves}","black":"Ada{black}","white":"Ada{white}","date":"{year}","result":{black}}}"#
        ) + "\n"
    };
    folder.write("games.jsonl", (0..300).map(game).collect::<String>());
    let report = folder
        .run("train human games.jsonl --last-year 2000 --epochs 6 --out model --json")
        .last_json();
    assert!(report["games"] == 50 && report["accuracy"]["mean"].as_f64() > Some(0.5), "{report}");
    assert_eq!(
        folder.run("train human games.jsonl --last-year 2000 --measure model --json").last_json(),
        report
    );

    let mut model = folder.bytes("model");
    assert!(!model.windows(3).any(|bytes| bytes == b"Ada"));
    folder.run("hint --level human-50 --human-model model --depth 1").text();
    model[100] ^= 1;
    folder.write("model", model);
    folder.run("hint --level human-50 --human-model model").fails(1, "the human model model");
}
