//! The ladders, on which a depth chooses the level, and `montano match --rate`.

use crate::support::*;

const MIDDLE_GAME: &str = "f5f4c3c6e3d3c2d2e1f3e2f1g4d1c4b5";

/// The moves of a whole game that one engine plays against itself.
fn game_of(options: &str, setting: &str) -> String {
    let mut engine = start(&format!("{options} --seed 5 --no-book --threads 1 --hash 1"));
    engine.send(&format!("{setting}\nset game {}", ggf("0", MIDDLE_GAME, "")));
    let next_move = |_| {
        engine.send("go");
        let played = move_of(&engine.expect("==="));
        engine.send(&format!("move {played}"));
        played
    };
    (0..12).map(next_move).collect()
}

#[test]
fn the_depth_chooses_the_rung_which_plays_as_it_does_alone() {
    for (ladder, depth, level) in [
        ("classic", 1, "easy"),
        ("classic", 2, "hard"),
        ("skill", 3, "skill-3"),
        ("skill", 12, "skill-12"),
        ("human", 3, "human-50"),
        ("classic", 4, "master --depth 4"),
    ] {
        let (alone, ladder) =
            (game_of(&format!("--level {level}"), ""), format!("--level {ladder}"));
        assert_eq!(game_of(&format!("{ladder} --depth {depth}"), ""), alone);
        assert_eq!(game_of(&format!("{ladder} --depth 1"), &format!("set depth {depth}")), alone);
    }
    assert_eq!(game_of("--level skill", ""), game_of("--level skill-1", ""));
}

#[test]
fn the_name_is_that_of_the_level_that_plays() {
    let names = |options: &str, input: &str| {
        after("set myname Montano-", &feed(options, format!("nboard 2\n{input}")).text()).join(" ")
    };
    let input = "set depth 1\nset depth 3\nset depth 8\nset level human\nset depth 6\n";
    assert_eq!(names("--level classic", input), "easy expert master-depth8 master-depth8 human-99");
    // One registration is both the opponent and the analyst.
    assert_eq!(names("--level classic", "set depth 12\nhint 1\n"), "easy master-depth12 classic");
    let input = "set depth 2\ngo\nset depth 12\nhint 1\nset depth 5\ngo\n";
    assert_eq!(names("--level skill", input), "skill-1 skill-2 skill-12 skill-2 skill-5");
    assert!(feed("--level skill --depth 7", "name\n").text().contains("Montano skill-7"));
}

#[test]
fn hints_are_masters_at_a_depth_of_at_least_12() {
    let hints = |level: &str, depth: u32| {
        let input = format!("set game {}\nset depth {depth}\nhint 2\n", ggf("0", MIDDLE_GAME, ""));
        after("search ", &feed(&format!("--level {level} --threads 1"), input).text()).join("\n")
    };
    assert_eq!(hints("classic", 1), hints("master", 12));
    assert_eq!(hints("human", 13), hints("master", 13));
}

#[test]
fn the_list_of_levels_has_the_rungs_and_says_where_to_start() {
    let rows = run("levels --json").json();
    let expert = rows.iter().find(|row| row["name"] == "expert").unwrap();
    assert!(expert["ladder"] == "classic" && expert["rung"] == 3);
    let text = run("levels").text();
    assert!(["A beginner", "A club player", "An expert"].iter().all(|who| text.contains(who)));
}

#[test]
fn a_level_is_rated_near_its_listed_rating_and_alike_after_a_break() {
    let (folder, command) = (Folder::new(), "match --rate skill-4 --json --resume --out");
    let whole = folder.run(&format!("{command} whole --concurrency 2")).last_json();
    let listed = run("levels --json").json().into_iter().find(|row| row["name"] == "skill-4");
    let figure = |field: &str| whole[field].as_f64().unwrap();
    let distance = figure("rating") - listed.unwrap()["elo"].as_f64().unwrap();
    assert!(distance.abs() < 150.0 && figure("rating_error") <= 75.0, "{whole}");
    assert!(whole["meaning"].as_str().unwrap().contains("below human-10"));

    let first_games: String = folder.read("whole").split_inclusive('\n').take(21).collect();
    folder.write("broken", first_games);
    assert_eq!(folder.run(&format!("{command} broken")).last_json(), whole);
    assert_eq!(folder.run("match --report broken --json").last_json(), whole);
    assert_eq!(folder.run(&format!("{command} whole --games 200")).last_json()["games"], 200);
    folder.run("match --rate skill-5 --resume --out whole").fails(1, "a different match");
}

#[test]
fn a_sweep_in_a_gauntlet_gives_the_bound_that_it_gives_between_two_players() {
    let alone = run("match skill-14 easy --games 10 --json").last_json();
    assert!(alone["wins"] == 10 && alone["elo_high"].is_null());
    let (command, bound) =
        ("match skill-14 easy skill-9 --gauntlet --games 10", -alone["elo_low"].as_f64().unwrap());
    let easy = &run(&format!("{command} --json")).last_json()["players"][1];
    assert!(
        easy["rating_low"].is_null()
            && (easy["rating_high"].as_f64().unwrap() - bound).abs() < 1e-6
    );
    assert!(run(command).text().contains(&format!("<{bound:.0} ")));
}

#[test]
fn a_player_that_looks_like_a_command_gets_the_prefixes_suggested() {
    for command in ["python3 bot.py", "./bot", "bot --fast"] {
        run(&format!("match '{command}' easy")).fails(2, &format!("'gtp:{command}' or 'nboard:"));
    }
}
