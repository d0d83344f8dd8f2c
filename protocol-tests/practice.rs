//! Practice and drills in `play`.

use crate::support::*;

#[test]
fn a_mistake_is_told_and_may_be_tried_again_or_played_anyway() {
    let practise = |typed: &str| feed(&format!("play --practice {END} --level easy"), typed).text();
    let output = practise("b2\nb3\n");
    assert!(output.contains("b2 loses 8.0 discs. Try again") && output.contains("b3 is best."));
    assert!(practise("b2\nb2\n").contains("b2 loses 8.0 discs; b3 was best."));
    assert_eq!(practise("b2\nb2\nundo\nb2\n").matches("Try again").count(), 2);
    assert!(!practise("b2\n").contains("White plays"));
    assert!(practise("undo\n").contains("There is no move to take back."));
}

#[test]
fn practice_starts_from_an_opening_or_an_even_position() {
    let output = run("play --practice tiger").text();
    assert!(output.contains("Opening: Tiger") && output.contains("White to move>"));
    let start = |seed: u32| {
        let folder = Folder::new();
        folder.feed(&format!("play --practice xot --seed {seed}"), "save start.txt\n").text();
        folder.read("start.txt")
    };
    assert!(start(1) == start(1) && start(1) != start(2) && start(1).trim().len() == 16);
    run(&format!("play --practice {WIPE}")).fails(1, "that game is over");
}

/// Black's b2 loses 8 discs at move 53, and b1 loses 6. The moves before are given.
fn drill(games: &str, typed: &str) -> String {
    let folder = Folder::new();
    folder.write("games", games);
    folder.feed("play --mistakes games --given 52", typed).text()
}

#[test]
fn a_position_is_asked_once_with_its_count_and_the_habits_come_first() {
    let output = drill(&(format!("{END}b2\n").repeat(7) + &format!("{END}b1\n")), "b3\n");
    let title = "1, move 53: b2 or b1 was played 8 times, and lost 62.0 discs in all.";
    assert_eq!(after("Game ", &output), [title]);
    assert!(output.ends_with("You got 1 of 1 position right at the first try.\n"), "{output}");

    let folder = Folder::new();
    folder.write("games", format!("{WIPE}\n\n{}", "f5d6c3d3c4b3b2 *\n".repeat(2)));
    let output = folder.feed("play --mistakes games --given 6", "next\nnext\n").text();
    let posed = after("Game ", &output);
    assert!(posed[0].starts_with("2, move 7: b2 was played 2 times"), "{output}");
    assert!(posed[1].starts_with("1, move 8: e3 lost "), "{output}");
    run("play --mistakes f5d6").fails(1, "no mistake to practise");
}

#[test]
fn what_was_failed_comes_back_until_it_is_right() {
    let games = format!("{END}b2\n{}\n", Grid::after(&format!("{END}b3")).board_string());
    let output = drill(&games, "b2\nb3\nnext\nhint\nb3\nb3\n");
    let posed =
        output.lines().filter(|line| line.starts_with("Game ") || line.starts_with("Problem"));
    let mistake = "Game 1, move 53: b2 lost 8.0 discs.";
    assert_eq!(Vec::from_iter(posed), [mistake, "Problem 2.", mistake, mistake]);
    assert!(output.contains("Try again, or type hint or next.") && output.contains("Hint: b3"));
    assert!(
        output.ends_with("You got 0 of 2 positions right at the first try, and 1 more later.\n")
    );
}

#[test]
fn a_drill_leaves_out_a_bad_game_and_counts_no_position_that_was_not_tried() {
    let games = format!("{END}b2 *\nf5a1 *\n{}\n", Grid::after(&format!("{END}b3")).board_string());
    let output = drill(&games, "help\nb3\nquit\n");
    assert!(output.contains("or: next, hint") && !output.contains("Games won"), "{output}");
    assert!(output.ends_with("You got 1 of 1 position right at the first try.\n"), "{output}");
}

#[test]
fn next_goes_through_a_file_of_problems_and_ends_with_a_tally() {
    let folder = Folder::new();
    let [first, second] =
        ["", "b3"].map(|more| Grid::after(&format!("{END}{more}")).board_string());
    folder.write("two.obf", format!("{first}; B3:+2; A3:+0;\n{second};\n"));
    let output = folder.feed("play --practice two.obf", "a3\nnext\nnext\nb3\nnext\n").text();
    assert_eq!(after("Problem ", &output), ["1.", "2.", "1."]);
    assert!(output.contains("a3 loses 2.0 discs.") && output.contains("White to move>"));
    assert!(output.ends_with("You got 0 of 2 positions right at the first try.\n"), "{output}");
    let resigned = folder.feed("play --practice two.obf", "b3\nresign\nquit\n").text();
    assert!(resigned.ends_with("You got 0 of 1 position right at the first try.\n"), "{resigned}");
    let second = folder.run("play --practice two.obf --game 2").text();
    assert!(second.ends_with("White to move>\n\n"), "{second}");
}

#[test]
fn a_problem_is_right_only_once_it_is_played_out() {
    let (folder, mut grid, mut line) = (Folder::new(), Grid::after(END), Vec::new());
    folder.write("one.obf", format!("{}; B3:+2;\n", grid.board_string()));
    while !grid.is_over() {
        grid = grid.movable();
        let solved = feed("solve - --json", grid.board_string()).last_json();
        let best = solved["move"].as_str().unwrap();
        line.extend((grid.mover_letter() == "B").then(|| format!("{best}\n")));
        grid = grid.played(best);
    }
    let (whole, swaps) = (line.concat(), "swap\n".repeat(8));
    for (typed, right) in [
        (format!("{whole}next\n"), 1),
        (format!("{whole}new\nb3\nquit\n"), 1),
        ("b3\nnext\n".to_owned(), 0),
        ("b3\nquit\n".to_owned(), 0),
        (format!("swap\nswap\na2\n{whole}next\n"), 0),
        (format!("b3\n{swaps}next\n"), 0),
    ] {
        let output = folder.feed("play master --practice one.obf", &typed).text();
        let tally = format!("You got {right} of 1 position right at the first try.\n");
        assert!(output.ends_with(&tally), "{typed}: {output}");
    }
}
