//! Practice in `play`, and a player's losses over many games.

use crate::support::*;

#[test]
fn a_mistake_is_told_and_may_be_tried_again_or_played_anyway() {
    let practise = |typed: &str| feed(&format!("play --practice {END} --level easy"), typed).text();
    let output = practise("b2\nb3\n");
    assert!(output.contains("b2 loses 8.0 discs. Try again") && output.contains("b3 is best."));
    assert!(practise("b2\nb2\n").contains("b2 loses 8.0 discs; b3 was best."));
    assert_eq!(practise("b2\nb2\nundo\nb2\n").matches("Try again").count(), 2);
    assert!(!practise("b2\n").contains("Red plays"));
    assert!(practise("undo\n").contains("There is no move to take back."));
}

#[test]
fn practice_starts_from_an_opening_or_an_even_position() {
    let output = run("play --practice tiger").text();
    assert!(output.contains("Opening: Tiger") && output.contains("Red to move>"));
    let start = |seed: u32| {
        let folder = Folder::new();
        folder.feed(&format!("play --practice xot --seed {seed}"), "save start.txt\n").text();
        folder.read("start.txt")
    };
    assert!(start(1) == start(1) && start(1) != start(2) && start(1).trim().len() == 16);
    run(&format!("play --practice {WIPE}")).fails(1, "that game is over");
}

#[test]
fn the_mistakes_of_a_game_come_back_worst_first() {
    let output = feed(&format!("play --mistakes {WIPE} --player white"), "e3\nhint\nnext\n").text();
    let posed = after("Game 1, move ", &output);
    assert!(posed[0].starts_with("8: e3 lost ") && posed.len() == 2, "{output}");
    assert!(output.contains("Try again, or type hint or next.") && output.contains("Hint: "));
    assert!(output.contains("You got 0 of 2 positions right"));

    let best = &after("Hint: ", &output)[0][..2];
    let output =
        feed(&format!("play --mistakes {WIPE} --player white"), format!("{best}\n")).text();
    assert!(output.contains("You got 1 of 2 positions right"), "{output}");
    run("play --mistakes f5d6").fails(1, "no mistake to practise");
}

#[test]
fn a_summary_adds_up_one_players_losses() {
    let folder = Folder::new();
    let game = |black: &str, white: &str, moves: &str| {
        format!(r#"{{"black":"{black}","white":"{white}","moves":"{moves}"}}"#) + "\n"
    };
    folder.write(
        "games",
        game("Ada", "Bo", END) + &game("Bo", "Cy", WIPE) + &game("Cy", "Ada", "f5d6c3d3c4b5"),
    );
    let options = "--depth 3 --given 0 --json";
    let summary = folder.run(&format!("analyze games --player ada {options}")).last_json();
    let moves = folder.run(&format!("analyze games {options}")).json();
    let own = moves.iter().filter(|judged| {
        judged["game"] == 1 && judged["color"] == "black"
            || judged["game"] == 3 && judged["color"] == "white"
    });
    let opening = own.filter(|judged| judged["number"].as_u64() <= Some(20));
    let lost: f64 = opening.map(|judged| judged["loss"].as_f64().unwrap()).sum();
    assert!(summary["games"] == 2 && summary["phases"][0]["moves"] == 13, "{summary}");
    assert!((summary["phases"][0]["loss"].as_f64().unwrap() - lost).abs() < 0.01);
    assert!(
        summary["openings"].as_array().unwrap().iter().any(|opening| opening["opening"] == "Tiger")
    );
    folder.run("analyze games --player Di").fails(1, "no game has the player Di");
}
