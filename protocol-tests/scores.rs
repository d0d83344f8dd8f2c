//! Master's scores: their stated error and their symmetry.

use serde_json::Value;

use crate::support::*;

fn numbers(objects: &[Value], field: &str) -> Vec<f64> {
    objects.iter().map(|object| object[field].as_f64().unwrap()).collect()
}

fn joined(moves: &Value) -> String {
    moves.as_array().unwrap().iter().flat_map(Value::as_str).collect()
}

/// Boards with 16 empty squares from the games of the human levels, one a line.
fn peoples_endings() -> String {
    let folder = Folder::new();
    folder.run("match human-30 human-70 --games 300 --concurrency 2 --out log.ggf").text();
    let games = folder.run("convert log.ggf --to json").json();
    let games = games.iter().map(|game| joined(&game["moves"]).replace("pass", ""));
    let boards = games.filter(|moves| moves.len() > 100).map(|moves| Grid::after(&moves[..88]));
    boards.map(|board| board.movable().board_string() + "\n").collect()
}

#[test]
fn scores_have_their_true_size_improve_with_depth_and_state_their_error() {
    let boards = peoples_endings();
    let solve = |depth| feed(&format!("solve - --depth {depth} --hash 4 --json"), &boards).json();
    let solved = solve(16);
    assert!(numbers(&solved, "error").iter().all(|&error| error == 0.0));
    let truth = numbers(&solved, "score");
    let mut error_before = f64::MAX;
    for depth in [4, 8, 12] {
        let answers = solve(depth);
        let pairs = numbers(&answers, "score").into_iter().zip(&truth);
        let true_size: f64 = pairs.clone().map(|(shown, truth)| truth * shown.signum()).sum();
        let size = true_size / pairs.clone().map(|(shown, _)| shown.abs()).sum::<f64>();
        assert!((0.95..1.05).contains(&size), "depth {depth}: {size}");
        let error: f64 = pairs.map(|(shown, truth)| (shown - truth).abs()).sum();
        let stated = numbers(&answers, "error").iter().sum::<f64>() / error;
        assert!((0.8..1.25).contains(&stated), "depth {depth}: {stated}");
        assert!(error < 0.9 * error_before, "depth {depth}: {error} after {error_before}");
        error_before = error;
    }
}

#[test]
fn only_a_proof_has_no_error_and_a_classic_level_states_none() {
    let error = |command: &str| run(&format!("{command} --json")).json()[0]["error"].clone();
    for command in ["hint f5d6", "solve f5d6", "analyze f5d6 --no-book"] {
        let [shallow, deep] = [2, 10].map(|depth| error(&format!("{command} --depth {depth}")));
        assert!(shallow.as_f64() > deep.as_f64() && deep.as_f64() > Some(0.3), "{shallow} {deep}");
    }
    for proof in [format!("hint {END}"), format!("hint {WIPE}"), format!("solve {END} --wld")] {
        assert_eq!(error(&proof), 0, "{proof}");
    }
    assert_eq!(error("hint f5d6c3f4f6c4f3e6c6c5 --depth 5"), 0);
    assert_eq!(error("hint f5d6 --level hard"), Value::Null);
    assert!(run("hint f5d6 --depth 4").text().contains("score  error  depth"));
}

#[test]
fn a_board_has_one_score_and_one_search_however_it_is_turned() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut input = String::new();
    for moves in [3, 10, 18, 25, 30, 36, 42] {
        let board = Grid::after(&Grid::random_moves(&mut rng, moves)).board_string().into_bytes();
        for image in 0..8 {
            let source = |square: usize| {
                let square = square ^ (7 * (image & 1)) ^ (28 * (image & 2));
                if image < 4 { square } else { square % 8 * 8 + square / 8 }
            };
            input.extend((0..64).map(|square| char::from(board[source(square)])));
            input.extend([' ', char::from(board[65]), '\n']);
        }
    }
    for options in ["--depth 1", "--depth 6 --all-moves", "--depth 13 --threads 1"] {
        let answers = feed(&format!("solve - {options} --json"), &input).json();
        for field in ["score", "error", "nodes"] {
            for images in numbers(&answers, field).chunks(8) {
                assert_eq!(images, [images[0]; 8], "{options}: {field}");
            }
        }
    }
}

#[test]
fn moves_that_are_mirror_images_tie_and_each_has_its_own_line() {
    for (moves, count) in [("", 4), ("f5f6e6", 2)] {
        for limit in ["--depth 1", "--depth 12", "--nodes 30000", "--move-time 30ms"] {
            let hints = run(&format!("hint '{moves}' -n {count} {limit} --no-book --json")).json();
            assert_eq!(numbers(&hints, "score"), vec![hints[0]["score"].as_f64().unwrap(); count]);
            assert_ne!(hints[0]["move"], hints[1]["move"]);
            for hint in &hints {
                let game = moves.to_owned() + &joined(&hint["line"]);
                assert_eq!(run(&format!("convert {game} --to moves")).text().trim(), game);
            }
        }
    }
}

#[test]
fn other_weights_and_parameters_change_the_scores_but_not_peoples_chances() {
    let folder = Folder::new();
    folder.run("train selfplay --from-scratch --depth 1 --solve 4 --games 50 --out games").text();
    folder.run("train fit games --epochs 1 --out weights").text();
    assert_eq!(
        folder.run("hint f5 --depth 2 --weights weights --json").json()[0]["error"],
        Value::Null
    );
    let [standard, others @ ..] =
        ["", "--weights weights", "--parameters frontier_share=48"].map(|options| {
            folder.run(&format!("hint f5d6c3 --level human-50 --depth 4 --json {options}")).json()
        });
    for other in others {
        assert_eq!(numbers(&other, "probability"), numbers(&standard, "probability"));
        assert_ne!(numbers(&other, "score"), numbers(&standard, "score"));
    }
}
