//! The embedded book, the user's own, and `montano book`.

use std::collections::HashSet;

use crate::support::*;

fn learn(moves: &str) -> String {
    format!("set game {}\nlearn\n", ggf("0", moves, ""))
}

/// The book's hints after `moves`.
fn known(folder: &Folder, options: &str, moves: &str) -> Vec<String> {
    let input = format!("set game {}\nset depth 1\nhint 64\n", ggf("0", moves, ""));
    after("book ", &folder.feed(options, input).text()).into_iter().map(str::to_owned).collect()
}

#[test]
fn master_plays_at_once_from_the_book_and_varies() {
    let output = feed("--seed 1", "go\n".repeat(20)).text();
    assert!(after("nodestats ", &output).iter().all(|counts| counts.starts_with("0 ")));
    assert!(after("=== ", &output).into_iter().map(move_of).collect::<HashSet<_>>().len() > 1);
}

#[test]
fn only_master_has_a_book() {
    let folder = Folder::new();
    assert!(!known(&folder, "", "f5d6").is_empty());
    for options in ["--no-book", "--level expert", "--level reve"] {
        assert_eq!(known(&folder, options, "f5d6"), [""; 0]);
    }
}

#[test]
fn without_a_file_learn_says_how_to_turn_it_on() {
    let output = feed("", learn(PASS)).text();
    assert_eq!(output, "learned\nstatus error: learn needs --book FILE\n");
}

#[test]
fn two_engines_that_share_a_book_lose_no_game() {
    let (folder, options) = (Folder::new(), "--book mine --depth 2");
    let mut engines = [PASS, WIPE].map(|moves| (folder.start(options), moves));
    for (engine, moves) in &mut engines {
        engine.send(&learn(moves).repeat(5));
    }
    for (engine, _) in engines {
        let (status, output) = engine.close();
        assert!(
            status == 0 && output.matches("learned\n").count() == 5 && !output.contains("error")
        );
    }
    for (before, hint) in [(&PASS[..10], "A3-"), (&WIPE[..10], "D6-")] {
        let hints = known(&folder, options, before);
        assert_eq!(
            hints.iter().find(|line| line.starts_with(hint)).unwrap().split(' ').nth(2),
            Some("5")
        );
        assert_eq!(known(&folder, "", before), [""; 0]);
    }
}

#[test]
fn contempt_values_a_proven_draw() {
    let folder = Folder::new();
    let drawn =
        (1..).map(|seed| Grid::after(&Grid::random_moves(&mut fastrand::Rng::with_seed(seed), 42)));
    let is_draw = |grid: &Grid| {
        feed("solve - --json --wld --hash 1", grid.board_string()).last_json()["score"] == 0
    };
    let grid = drawn.filter(|grid| grid.mover_letter() == "B").find(is_draw).unwrap();
    let game = format!("set game {}\n", grid.set_up());
    folder.feed("--book mine", format!("{game}learn\n")).text();
    for (contempt, value) in [(0, "0"), (3, "3.00"), (-3, "-3.00")] {
        let output = folder
            .feed("--book mine --depth 1", format!("{game}set contempt {contempt}\nhint 1\n"))
            .text();
        assert_eq!(after("book ", &output)[0].split(' ').nth(1), Some(value));
    }
}

#[test]
fn a_damaged_book_is_refused_by_name_and_left_untouched() {
    let folder = Folder::new();
    assert_eq!(folder.run("book mine --positions 12 --depth 3").text(), "mine has 12 positions\n");
    assert_eq!(folder.run("book mine --positions 15 --depth 3").text(), "mine has 15 positions\n");
    let mut flipped = folder.bytes("mine");
    let cut = flipped[..100].to_vec();
    flipped[50] ^= 1;
    for damaged in [flipped, cut] {
        folder.write("mine", &damaged);
        folder.feed("--book mine", learn(PASS)).fails(1, "the book mine");
        folder.run("book mine").fails(1, "the book mine");
        assert_eq!(folder.bytes("mine"), damaged);
    }
}

#[test]
fn a_failed_save_is_reported() {
    let output = feed("--book missing/mine --depth 1", learn(PASS)).text();
    assert!(output.contains("status error: cannot save the book missing/mine"));
}

/// The moves of `book --show`, best first.
fn shown(folder: &Folder, book: &str, position: &str) -> Vec<serde_json::Value> {
    folder.run(&format!("book {book} --show '{position}' --json")).json()
}

fn size(folder: &Folder, arguments: &str) -> u64 {
    folder.run(&format!("book {arguments} --depth 3 --json")).last_json()["positions"]
        .as_u64()
        .unwrap()
}

#[test]
fn added_games_are_shown_with_their_counts_and_marked_in_hints() {
    let folder = Folder::new();
    folder.write("games", format!("{WIPE}\n{PASS}e3\n"));
    assert_eq!(size(&folder, "mine --add games --moves 5"), 4 + 2 + 2);
    let moves = shown(&folder, "mine", "d3c3b3");
    let games =
        |square: &str| moves.iter().find(|known| known["move"] == square).unwrap()["games"].clone();
    assert!(games("d2") == 1 && games("b2") == 1 && moves.len() == 3);
    assert_eq!(
        moves.iter().filter(|known| known["leaves_book"] == true && known["depth"] == 3).count(),
        1
    );

    let hints = folder.run("hint d3c3b3d2 -n 64 --depth 2 --book mine --json").json();
    assert!(hints.iter().any(|hint| hint["move"] == "e1" && hint["book"] == true));
    assert!(hints.iter().any(|hint| hint["book"] == false));
    folder.run("hint --book mien").fails(1, "mien");

    let before = folder.bytes("mine");
    folder.write("games", "f5f4\nf5a1\n");
    folder.run("book mine --add games").fails(1, "the book is unchanged");
    assert_eq!(folder.bytes("mine"), before);
}

#[test]
fn a_shallow_book_of_ones_own_hides_no_move_of_the_embedded_one() {
    let (folder, game) = (Folder::new(), "f5d6c5f4e3d3e6g5c4");
    folder.write("game", game);
    size(&folder, "mine --add game");
    for played in (2..game.len()).step_by(2) {
        let [embedded, layered] = ["", "--book mine"].map(|options| {
            let hints = known(&folder, options, &game[..played]);
            hints.iter().map(|hint| hint[..2].to_owned()).collect::<HashSet<_>>()
        });
        assert!(!embedded.is_empty() && embedded.is_subset(&layered), "{embedded:?} {layered:?}");
    }
}

#[test]
fn growth_starts_from_any_position_and_is_the_same_on_any_threads() {
    let folder = Folder::new();
    assert_eq!(size(&folder, "one --from buffalo --positions 60 --threads 1"), 60);
    assert_eq!(size(&folder, "three --from buffalo --positions 60 --threads 3"), 60);
    assert!(folder.bytes("one") == folder.bytes("three"));
    assert!(shown(&folder, "one", "").is_empty() && shown(&folder, "one", "buffalo").len() > 1);

    folder.write("games", format!("{WIPE}\n"));
    assert_eq!(size(&folder, "popular --toward games --positions 20"), 20);
    assert!(!shown(&folder, "popular", &WIPE[..16]).is_empty());
}

#[test]
fn merged_books_have_the_positions_of_both() {
    let folder = Folder::new();
    size(&folder, "mine --from tiger --positions 10");
    size(&folder, "other --from buffalo --positions 12");
    let own = shown(&folder, "mine", "tiger");
    assert_eq!(
        [size(&folder, "mine --merge other"), size(&folder, "mine --merge other")],
        [22, 22]
    );
    assert_eq!(shown(&folder, "mine", "buffalo"), shown(&folder, "other", "buffalo"));
    assert_eq!(shown(&folder, "mine", "tiger"), own);
}

#[test]
fn a_book_comes_back_from_edaxs_format_in_whole_discs() {
    let folder = Folder::new();
    size(&folder, "mine --positions 40");
    size(&folder, "mine --export book.dat");
    assert_eq!(size(&folder, "back --import book.dat"), 40);
    let (own, back) = (shown(&folder, "mine", "f5"), shown(&folder, "back", "f5"));
    assert_eq!(own.len(), back.len());
    for known in own {
        let copy = back.iter().find(|copy| copy["move"] == known["move"]).unwrap();
        assert_eq!(copy["score"].as_f64(), known["score"].as_f64().map(f64::round));
    }

    let before = folder.bytes("back");
    folder.write("cut.dat", &folder.bytes("book.dat")[..500]);
    folder.run("book back --import cut.dat").fails(1, "cut short");
    for taken in ["back", "book.dat"] {
        folder.run(&format!("book mine --export {taken}")).fails(2, "exists already");
    }
    assert_eq!(size(&folder, "typed --add f5d6c3 --at 2"), 3);
    folder.run("book book.dat --positions 50").fails(1, "Edax's format");
    assert_eq!(folder.bytes("back"), before);
}
