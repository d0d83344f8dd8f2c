//! Master in unusual positions: wipe-outs, the first plies and forced moves.

use std::collections::HashSet;

use crate::support::*;

/// `MONTANO_WIPE_OUT_POSITIONS` sets the number of positions.
#[test]
fn no_short_wipe_out_is_allowed_or_missed() {
    let count =
        std::env::var("MONTANO_WIPE_OUT_POSITIONS").map_or(300, |text| text.parse().unwrap());
    let (mut rng, mut seen) = (fastrand::Rng::with_seed(1), HashSet::new());
    let games = std::iter::repeat_with(|| Discs::of_steered_game(&mut rng));
    let boards: Vec<Discs> =
        games.flatten().filter(|&board| seen.insert(board)).take(count).collect();
    let input: String = boards.iter().map(|board| board.board_string() + "\n").collect();
    let wins: Vec<bool> = boards.iter().map(|board| board.wins_within(5)).collect();
    let win_count = wins.iter().filter(|&&wins| wins).count();
    assert!(win_count > count / 200, "{win_count}");

    for depth in [8, 12] {
        let answers = feed(&format!("solve - --depth {depth} --threads 1 --json"), &input).json();
        let (mut allowed, mut missed) = (Vec::new(), Vec::new());
        for (place, board) in boards.iter().enumerate() {
            let square = answers[place]["move"].as_str().unwrap().as_bytes();
            let chosen =
                board.played(u32::from(square[0] - b'a' + 8 * (square[1] - b'1'))).unwrap();
            if wins[place] && !(chosen.loses_within(4) && answers[place]["score"] == 64) {
                missed.push(board.board_string());
            }
            if chosen.wins_within(5) && board.children().any(|child| !child.wins_within(5)) {
                allowed.push(board.board_string());
            }
        }
        println!(
            "depth {depth}: allowed {}, missed {} of {win_count}",
            allowed.len(),
            missed.len()
        );
        assert_eq!((allowed, missed), (Vec::new(), Vec::new()));
    }
}

#[test]
fn hints_show_each_forced_wipe_out_and_its_line() {
    for depth in [6, 8, 12] {
        let hints = run(&format!("hint f5d6c3f4f6c4f3e6c6 -n 12 --depth {depth} --json")).json();
        assert!(hints[11]["move"] == "c5" && hints[11]["score"] == -64);
        assert!(hints[10]["score"].as_f64() > Some(-40.0));
    }
    for (moves, depth, winning) in
        [("f5d6c3f4f6c4f3e6c6c5", 5, "b4"), ("f5d6c7f3e3f4c3c4c5d3", 12, "g3")]
    {
        let hint = run(&format!("hint {moves} -n 1 --depth {depth} --json")).last_json();
        assert!(hint["move"] == winning && hint["score"] == 64, "{hint}");
        let line = hint["line"].as_array().unwrap().iter().map(|square| square.as_str().unwrap());
        assert_eq!(Grid::after(&(moves.to_owned() + &line.collect::<String>())).black_score(), 64);
    }
}

#[test]
fn a_review_blames_the_move_that_allowed_a_wipe_out() {
    let verdicts = run("analyze f5d6c7f3e3f4c3c4c5d3g3g4h4 --depth 12 --json").json();
    let tenth = verdicts.iter().find(|verdict| verdict["number"] == 10).unwrap();
    assert!(tenth["score"] == -64 && tenth["loss"].as_f64() > Some(60.0), "{tenth}");
}

#[test]
fn the_strongest_levels_do_not_walk_into_a_wipe_out() {
    let game = ggf("5:00", "f5d6c7f3e3f4c3c4c5", "");
    for options in ["--depth 12", "--level skill-20", "--level skill-17"] {
        let output = feed(options, format!("set game {game}\ngo\n")).text();
        assert_ne!(move_of(after("=== ", &output)[0]), "d3", "{options}");
    }
}

#[test]
fn level_openings_score_near_zero_at_every_depth() {
    let folder = Folder::new();
    for moves in ["", "f5", "f5d6", "f5f6", "f5d6c3d3c4", "f5f6e6f4", "f5d6c5f4e3"] {
        for depth in 1..=8 {
            let hint = folder.run(&format!("hint '{moves}' -n 1 --depth {depth} --no-book --json"));
            let score = hint.last_json()["score"].as_f64().unwrap();
            assert!(score.abs() <= 3.0, "{moves} at depth {depth}: {score}");
        }
    }
}

#[test]
fn handicap_corners_count_from_the_first_ply() {
    let start = Grid::after("").board_string();
    for corners in [&[0][..], &[7], &[0, 63], &[0, 7, 56, 63]] {
        for turn in ['X', 'O'] {
            let cell = |(square, cell)| if corners.contains(&square) { 'X' } else { cell };
            let cells: String = start.chars().take(64).enumerate().map(cell).collect();
            let [glance, search] = [1, 10].map(|depth| {
                let solve = format!("solve - --depth {depth} --json --threads 1");
                feed(&solve, format!("{cells} {turn}")).json()[0]["score"].as_f64().unwrap()
            });
            assert!((glance - search).abs() < 9.0, "{cells} {turn}: {glance} and {search}");
        }
    }
}

#[test]
fn a_forced_move_costs_only_a_few_nodes() {
    let game = ggf("5:00", "e6f4g3d6c7f7c5d7c4b8d8e7b6e3g7g5e2h2g4", "");
    for options in ["--move-time 1h", "--game-time 10h", "--level reve --move-time 1h"] {
        let output =
            feed(&format!("{options} --threads 1"), format!("set game {game}\ngo\n")).text();
        let nodes = after("nodestats ", &output).pop().unwrap().split(' ').next().unwrap();
        assert!(nodes.parse::<u64>().unwrap() < 50_000, "{options}: {output}");
    }
}

#[test]
fn parameters_change_the_search_and_a_bad_one_is_named() {
    let nodes = |options: &str| {
        let board = Grid::after("f5d6c3d3c4").board_string();
        feed(&format!("solve - --depth 10 --json {options}"), board).json()[0]["nodes"].as_u64()
    };
    assert!(nodes("--parameters probe_sigmas=250,shallow_sigmas=300") > nodes(""));
    run("hint --parameters hope=1").fails(2, "there is no parameter \"hope\"");
}
