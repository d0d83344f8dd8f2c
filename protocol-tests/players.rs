//! Finding a player, and summing up their games: losses, habits and the web page.

use serde_json::{Value, json};

use crate::support::*;

/// `WIPE` in another orientation, and so with the same blunder at move 8.
const WIPE_TURNED: &str = "e6f6g6e7d8e3e2d6c5";

fn games(games: &[[&str; 3]]) -> Folder {
    let line = |[black, white, moves]: &[&str; 3]| {
        json!({ "black": black, "white": white, "moves": moves }).to_string() + "\n"
    };
    let folder = Folder::new();
    folder.write("games.jsonl", String::from_iter(games.iter().map(line)));
    folder
}

fn sum(rows: &Value, field: &str) -> f64 {
    rows.as_array().unwrap().iter().map(|row| row[field].as_f64().unwrap()).sum()
}

#[test]
fn a_summary_adds_up_one_players_losses() {
    let folder = games(&[["Ada", "Bo", END], ["Bo", "Cy", WIPE], ["Cy", "Ada", "f5d6c3d3c4b5"]]);
    let analyze = |options: &str| folder.run(&format!("analyze games.jsonl --depth 3 {options}"));
    let (summary, moves) = (analyze("--player ada --json").last_json(), analyze("--json").json());
    let own = Value::from_iter(moves.into_iter().filter(|judged| {
        judged["game"] == 1 && judged["color"] == "black"
            || judged["game"] == 3 && judged["color"] == "white"
    }));
    assert!(summary["games"] == 2 && summary["phases"][0]["moves"] == 13, "{summary}");
    for table in ["phases", "decisions"] {
        assert!((sum(&summary[table], "loss") - sum(&own, "loss")).abs() < 0.05, "{table}");
    }
    let mistakes = own.as_array().unwrap().iter().filter(|judged| judged["mistake"] == true);
    assert_eq!(sum(&summary["decisions"], "mistakes"), mistakes.count() as f64);
    assert!(summary["openings"].as_array().unwrap().iter().any(|row| row["opening"] == "Tiger"));
    assert_eq!(summary["recurring"], json!([]));
}

#[test]
fn a_player_is_compared_with_the_people_who_would_lose_as_much() {
    let folder = games(&[["Ada", "Bo", END]]);
    let summary = |level: &str| {
        let options = format!("--player ada --depth 3 --json --level {level}");
        folder.run(&format!("analyze games.jsonl {options}")).last_json()
    };
    let [own, weak, strong] = ["master", "human-10", "human-99"].map(summary);
    let peers_loss = |summary: &Value| sum(&summary["decisions"], "peers_loss");
    assert!(weak["peers"] == "human-10" && peers_loss(&weak) > peers_loss(&strong));
    let distance = |summary| (peers_loss(summary) - sum(&own["decisions"], "loss")).abs();
    assert!(distance(&own) <= distance(&weak).min(distance(&strong)));
    assert_eq!(summary("hard")["peers"], Value::Null);
}

#[test]
fn a_mistake_recurs_in_any_orientation_and_by_any_order_of_moves() {
    let folder = games(&[
        ["Bo", "Ada", WIPE],
        ["Ada", "Bo", "f5d6c3d3c4b3b2"],
        ["Bo", "Cy", WIPE],
        ["Bo", "Ada", WIPE_TURNED],
        ["Ada", "Bo", "f5d6c4d3c3b3b2"],
    ]);
    let analyze =
        |options| folder.run(&format!("analyze games.jsonl --player ada --depth 4 {options}"));
    let summary = analyze("--json").last_json();
    let habits = summary["recurring"].as_array().unwrap();
    let blunder = run(&format!("analyze {WIPE} --depth 4 --json")).json().remove(7);
    assert!(habits[0]["move"] == "e3" && habits[0]["count"] == 2, "{summary}");
    assert!(habits[0]["best"] == blunder["best"] && habits[0]["games"] == json!([1, 4]));
    assert_eq!(habits[0]["loss"].as_f64(), blunder["loss"].as_f64().map(|loss| 2.0 * loss));
    assert!(habits.iter().any(|habit| habit["move"] == "b2" && habit["games"] == json!([2, 5])));
    let text = analyze("").text();
    assert!(text.contains("X-squares") && after("e3  ", &text)[0].contains(&WIPE[..14]), "{text}");
}

#[test]
fn a_name_means_one_person() {
    let folder = games(&[
        ["Alessandro Di Mattei", "Tastet Marc", "f5d6"],
        ["Tastet Serge", "Tastet Marc", "f5f6"],
        ["Tastet Marc", "Alessandro Di Mattei", "f5f4"],
        ["Tastet Marc Junior", "Bo", "f5f4"],
    ]);
    folder.run("convert games.jsonl --out games.wtb").text();
    let listed = |options: &str| {
        let games =
            folder.run(&format!("explore --games games.wtb --list --json {options}")).json();
        Vec::from_iter(games.iter().map(|game| game["game"].as_u64().unwrap()))
    };
    assert_eq!(listed("--player 'Alessandro Di Mattei'"), [1, 3]);
    assert_eq!(listed("--player 'marc tastet'"), [1, 2, 3]);
    assert_eq!(listed("--player 'marc tastet' --player white"), [1, 2]);
    assert_eq!(listed("--player black --player serge --player mattei"), [1, 2]);
    let white = "analyze games.wtb --player 'marc tastet' --player white --depth 1 --json";
    assert_eq!(folder.run(white).last_json()["games"], 2);
    for command in ["analyze", "explore --games", "play --mistakes"] {
        let find = |name: &str| folder.run(&format!("{command} games.wtb --player {name}"));
        find("tastet").fails(1, "Tastet Marc; Tastet Serge");
        find("'Tastett Serje'").fails(1, "the nearest names are: Tastet Serge;");
    }
    folder.run("analyze games.wtb --player bo --player black").fails(1, "bo as black");
    run("analyze f5d6 --player bo").fails(1, "give black or white");
}

#[test]
fn a_page_has_names_as_text_and_replaces_only_a_page() {
    let name = "</title><script>alert(1)</script>";
    let folder = games(&[[name, "Ada", WIPE], [name, "Ada", WIPE_TURNED]]);
    let analyze = |options| folder.run(&format!("analyze games.jsonl --depth 2 {options}"));
    for (options, part) in [
        ("--game 1 --html page.html", "Deciding move: 8. e3"),
        ("--player script --html page.html", "Where the discs go"),
    ] {
        analyze(options).text();
        let page = folder.read("page.html");
        assert!(page.contains(part) && page.contains("&lt;script&gt;alert"), "{page}");
        assert!(!page.contains("<script>alert") && !page.contains("http:"));
    }
    folder.write("notes", "precious");
    analyze("--html page.html").fails(2, "--game N");
    analyze("--game 1 --html notes").fails(1, "other text");
    analyze("--game 1 --out page.html").fails(1, "a web page");
    analyze("--game 1 --html both --svg both").fails(2, "both the page and the graph");
    assert_eq!(folder.read("notes"), "precious");
}
