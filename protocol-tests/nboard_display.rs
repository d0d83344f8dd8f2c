//! What a player sees in NBoard: marks on the board, the graph, the name and the status label.

use std::collections::HashSet;

use crate::nboard::{last_hints, script};
use crate::support::*;

fn field(line: &str, index: usize) -> &str {
    line.split(' ').nth(index).unwrap()
}

fn score(line: &str) -> f64 {
    field(line, 1).parse().unwrap()
}

#[test]
fn a_book_move_is_marked_once_with_its_line_and_is_never_searched() {
    for (moves, settings) in [("", "set depth 30\nhint 4"), ("f5d6", "set depth 4\nhint 64")] {
        let output = script("", &format!("set game {}\n{settings}", ggf("0", moves, "")));
        let marks = after("book ", &output);
        for mark in &marks {
            let line: Vec<&str> = field(mark, 0).split('-').collect();
            assert!(line.len() > 1, "{mark}");
            line.into_iter().fold(Grid::after(moves), Grid::played);
        }
        let in_book: HashSet<String> = marks.iter().copied().map(move_of).collect();
        let searched: HashSet<String> =
            after("search ", &output).into_iter().map(move_of).collect();
        assert!(
            !marks.is_empty() && in_book.len() == marks.len() && in_book.is_disjoint(&searched)
        );
        assert_eq!(in_book.len() + searched.len(), Grid::after(moves).moves().len());
    }
}

#[test]
fn hints_and_analysis_give_each_position_the_same_score() {
    for level in ["master", "expert --depth 3"] {
        let (options, moves) = (format!("--level {level}"), &END[..40]);
        let output =
            script(&options, &format!("set depth 6\nset game {}\nanalyze", ggf("0", moves, "")));
        let analysis = after("analysis ", &output);
        assert_eq!(analysis.len(), 21);
        let mut engine = start(&options);
        for line in analysis {
            let before = &moves[..2 * field(line, 0).parse::<usize>().unwrap()];
            engine.send(&format!("set depth 6\nset game {}\nhint 1", ggf("0", before, "")));
            let output = engine.until("status");
            let shown = after("book ", &output).into_iter().chain(after("search ", &output).pop());
            let sign = if Grid::after(before).mover_letter() == "B" { 1.0 } else { -1.0 };
            assert_eq!(sign * shown.map(score).fold(f64::MIN, f64::max), score(line), "{line}");
        }
    }
}

#[test]
fn analysis_and_learning_show_progress_and_end_with_their_nodes() {
    let game = format!("set game {}", ggf("0", PASS, ""));
    for (command, status, end) in
        [("analyze", "analyzing: 9 of 9", "status"), ("learn", "learning: 8 of 8", "learned")]
    {
        let output = script("--book mine --depth 3", &format!("{game}\n{command}"));
        let statuses = after("status ", &output);
        assert!(statuses.len() >= 8 && statuses.last() == Some(&status), "{output}");
        let last: Vec<&str> = output.lines().rev().take(2).collect();
        assert!(last[0] == end && last[1].starts_with("nodestats ") && score(last[1]) > 0.0);
    }
}

#[test]
fn learning_a_game_takes_no_depth_from_the_moves_outside_it() {
    let folder = Folder::new();
    let marks = || {
        let output = folder.feed("--book mine", "move F5\nmove D6\nset depth 1\nhint 64\n").text();
        let depth_of = |mark: &str| (move_of(mark), field(mark, 3).to_owned());
        after("book ", &output).into_iter().map(depth_of).collect::<Vec<_>>()
    };
    let before = marks();
    assert!(before.len() > 1);
    // One of these is the move that leaves the book, and learning it renews the position.
    for (learned, _) in &before {
        let game = ggf("0", &format!("f5d6{learned}"), "");
        folder.feed("--book mine --depth 2", format!("set game {game}\nlearn\n")).text();
        let after = marks();
        assert!(before.iter().all(|mark| &mark.0 == learned || after.contains(mark)), "{after:?}");
        std::fs::remove_file(folder.path("mine")).unwrap();
    }
}

#[test]
fn depth_12_proves_the_outcome_at_20_empty_squares() {
    let (game, grid) = (ggf("0", &END[..80], ""), Grid::after(&END[..80]));
    let hints = last_hints(&script("", &format!("set game {game}\nset depth 12\nhint 4")));
    assert_eq!(hints.len(), 4);
    for (square, score, depth) in hints {
        let after = grid.played(&square).board_string();
        let outcome = feed("solve - --wld --json --hash 16", after).last_json()["score"].as_i64();
        let shown = score.parse::<f64>().unwrap() as i64;
        assert_eq!((&*depth, Some(-shown.signum())), ("100%W", outcome.map(i64::signum)));
    }
}

#[test]
fn expert_and_reve_are_shown_with_scores_in_discs() {
    let game = ggf("0", &END[..70], "");
    let by_master = last_hints(&script("", &format!("set game {game}\nset depth 8\nhint 64")));
    for level in ["expert", "reve-instant", "reve"] {
        let output = script(
            &format!("--level {level}"),
            &format!("set game {game}\nset depth 3\nhint 64\ngo"),
        );
        let reply: Vec<&str> = after("=== ", &output)[0].split('/').collect();
        let played = (move_of(reply[0]), reply[1].to_owned(), String::new());
        for (square, score, _) in last_hints(&output).into_iter().chain([played]) {
            let (_, fair, _) = by_master.iter().find(|hint| hint.0 == square).unwrap();
            let error = score.parse::<f64>().unwrap() - fair.parse::<f64>().unwrap();
            assert!(error.abs() < 10.0, "{level} {square}: {score} against {fair}");
        }
    }
}

#[test]
fn the_name_shows_the_depth_of_a_level_that_follows_it() {
    let output = script("", "set depth 1\nset depth 1\nset depth 12\nset level hard\nset depth 4");
    let names = ["master", "master-depth1", "master-depth12", "hard"];
    assert_eq!(after("set myname Montano-", &output), names);
}
