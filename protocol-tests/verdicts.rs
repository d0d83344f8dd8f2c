//! What the coach calls a mistake, and which moves it excuses.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::*;

/// From Takizawa, "Othello is Solved" (2023), reflected.
const PROVEN_DRAW: &str = "e6f4c3c4d3d6f6c6f5g5g4e3f2h4f3g3b4e2e1f1g1e7c5d2h3f7d7b3h5a4g6b5c7d8a6a5b6a7a2h6h7c2c8b2e8g2c1d1a1b1a3b8a8b7h2h1g7h8g8f8";
/// Game 887 of 2023 in the WTHOR database of the Fédération Française d'Othello.
const EARLY_BLUNDER: &str = "f5d6c5f4d3e3f6e6g4c4c3f3c7c6e7d7c8g3h3f8f7d8e8b8b6g8g7g5b7h4h6h2g6h8g2h1g1a7a8a6a5h7e2b3b5h5f2f1a3d1e1d2c1b4b2b1";

fn number(judged: &Value, field: &str) -> f64 {
    judged[field].as_f64().unwrap()
}

#[test]
fn moves_are_given_only_if_the_file_or_the_option_says_so() {
    let folder = Folder::new();
    folder.feed("play --practice xot --seed 1", "save dealt.ggf\nsave bare.txt\n").text();
    folder.run("match easy easy --games 2 --opening-moves 6 --out match.ggf").text();
    folder.run("analyze bare.txt --depth 1 --given 8 --out kept.ggf").text();
    folder.write("quick.ggf", ggf("0", "f5d6", "B[C3//1.5]W[D3//2.5]"));
    for (arguments, count) in [
        ("e6d6c5f6e7d7c4b4c6f8", 0),
        ("bare.txt", 0),
        ("quick.ggf", 0),
        ("bare.txt --given 8", 8),
        ("dealt.ggf", 8),
        ("dealt.ggf --given 0", 0),
        ("kept.ggf", 8),
        ("match.ggf --game 1 --at 9", 6),
    ] {
        let moves = folder.run(&format!("analyze {arguments} --depth 4 --json")).json();
        let given = Vec::from_iter(moves.iter().filter(|judged| judged["given"] == true));
        assert_eq!(given.len(), count, "{arguments}");
        assert!(
            given.iter().all(|judged| judged["mistake"] == false && judged["verdict"].is_null())
        );
    }
    assert!(run("analyze e6d6c5f6e7d7c4b4c6f8 --depth 4").text().contains("Mistake: "));
    run("play --mistakes e6d6c5f6e7d7c4b4 --given 8").fails(1, "no mistake to practise");
}

#[test]
fn a_mistake_has_one_meaning_and_a_doubtful_one_is_searched_deeper() {
    let moves = run(&format!("analyze {EARLY_BLUNDER} --depth 4 --no-book --json")).json();
    for judged in &moves {
        let (loss, verdict) = (number(judged, "loss"), judged["verdict"].as_str().unwrap_or(""));
        let is_mistake = loss >= 2.0 && loss > number(judged, "error");
        assert!(judged["mistake"] == is_mistake && verdict.ends_with("mistake") == is_mistake);
        let is_deeper = judged["depth"] == 12 || judged["exact"] == true;
        assert!(is_deeper || judged["depth"] == 4 && !(2.0..3.0).contains(&loss), "{judged}");
        assert_eq!(judged["line"][0], judged["best"]);
    }
    assert!(moves.iter().any(|judged| judged["depth"] == 12));
}

#[test]
fn the_deciding_move_is_a_real_mistake() {
    let report = run(&format!("analyze {EARLY_BLUNDER} --depth 10")).text();
    let moves = run(&format!("analyze {EARLY_BLUNDER} --depth 10 --json")).json();
    assert!(moves[2]["mistake"] == false && moves[6]["mistake"] == true, "{report}");
    let deciding = after("Deciding move: ", &report)[0];
    let mut mistakes = moves.iter().filter(|judged| judged["mistake"] == true);
    let is_named = |judged: &Value| deciding.starts_with(&format!("{}. ", judged["number"]));
    assert!(deciding.starts_with("none") || mistakes.any(is_named), "{report}");
}

#[test]
fn the_proven_draw_has_no_mistake_and_no_deciding_move() {
    for limit in ["", "--depth 4", "--depth 10", "--depth 16"] {
        let report = run(&format!("analyze {PROVEN_DRAW} {limit}")).text();
        assert!(after("Deciding move: ", &report)[0].starts_with("none"), "{report}");
        assert_eq!(report.to_lowercase().matches("mistake").count(), 1, "{report}");
    }
}

#[test]
fn no_move_of_a_named_opening_is_a_mistake_unless_the_book_agrees() {
    let spelled = |opening: &Value| {
        String::from_iter(opening["moves"].as_array().unwrap().iter().flat_map(Value::as_str))
    };
    let openings = Vec::from_iter(run("explore --names --json").json().iter().map(spelled));
    let games = openings.iter().map(|moves| format!("{moves} *\n")).collect::<String>();
    let moves = feed("analyze - --depth 6 --json", games).json();
    let mistakes = moves.iter().filter(|judged| judged["mistake"] == true).map(|judged| {
        &openings[number(judged, "game") as usize - 1][..2 * number(judged, "number") as usize]
    });
    for mistake in BTreeSet::from_iter(mistakes) {
        let (before, played) = mistake.split_at(mistake.len() - 2);
        let known = run(&format!("book --show '{before}' --json")).json();
        // The book has no opinion of a move that it lacks.
        for own in known.iter().filter(|own| own["move"] == played) {
            assert!(number(&known[0], "score") - number(own, "score") > 1.999, "{mistake}");
        }
    }
    let rose = feed("play --practice f5d6 --level easy", "c5\n").text();
    assert!(!rose.contains("Try again") && rose.contains("White plays"), "{rose}");
}

#[test]
fn a_book_score_has_the_error_of_its_own_board_and_so_hides_no_mistake() {
    let reviewed = run("analyze f5d6c6 --json").last_json();
    assert!(reviewed["book"] == true && reviewed["mistake"] == true, "{reviewed}");
    let searched = run("hint f5d6 --depth 12 --no-book --json").last_json();
    assert!(reviewed["error"].as_f64().unwrap() <= searched["error"].as_f64().unwrap());
}

#[test]
fn the_book_is_believed_only_where_it_has_searched_deeper() {
    let folder = Folder::new();
    folder.run(&format!("book shallow.book --from {} --positions 5 --depth 2", &END[..60])).text();
    let is_booked = |arguments: &str| {
        folder.run(&format!("analyze {arguments} --json")).last_json()["book"] == true
    };
    assert!(is_booked("f5d6c5 --depth 6") && !is_booked("f5d6c5 --depth 6 --no-book"));
    assert!(!is_booked("f5d6c5 --level hard --depth 6"));
    let best = folder.run(&format!("book shallow.book --show {} --json", &END[..60])).json();
    let game = format!("{}{} --book shallow.book", &END[..60], best[0]["move"].as_str().unwrap());
    assert!(is_booked(&format!("{game} --depth 1")) && !is_booked(&format!("{game} --depth 4")));
}

#[test]
fn verdicts_do_not_depend_on_the_threads() {
    let games = format!("{}\n{}\n", &END[..40], &EARLY_BLUNDER[..40]);
    let [one, five] = [1, 5].map(|threads| {
        feed(&format!("analyze - --depth 6 --json --threads {threads}"), &games).json()
    });
    assert!(one.len() == 40 && one == five);
}
