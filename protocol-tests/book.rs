//! The embedded book, the user's own, and `montano book`.

use std::collections::HashSet;
use std::io::Write;

use crate::support::*;

pub fn learn(moves: &str) -> String {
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
    *flipped.last_mut().unwrap() ^= 1;
    for damaged in [flipped, cut] {
        folder.write("mine", &damaged);
        folder.feed("--book mine", learn(PASS)).fails(1, "the book mine");
        folder.run("book mine").fails(1, "the book mine");
        assert_eq!(folder.bytes("mine"), damaged);
    }
}

#[test]
fn damage_that_comes_after_the_start_is_reported_where_it_is_read() {
    let folder = Folder::new();
    size(&folder, "mine --alone --positions 12");
    let (sound, path) = (folder.bytes("mine"), folder.path("mine"));
    for (is_cut, cause) in [(false, "checksum"), (true, "cut short")] {
        folder.write("mine", &sound);
        let [mut nboard, mut gtp] = [(); 2].map(|()| folder.start("--book mine --depth 2"));
        nboard.send("ping 1");
        nboard.expect("pong 1");
        gtp.ask("name");
        let mut file = std::fs::File::options().write(true).open(&path).unwrap();
        match is_cut {
            true if cfg!(windows) => continue,
            true => file.set_len(0).unwrap(),
            false => file.write_all(&vec![1; sound.len()]).unwrap(),
        }
        nboard.send("go");
        assert!(Grid::start().moves().contains(&move_of(&nboard.expect("==="))));
        for error in [nboard.expect("status error"), gtp.ask("genmove b")] {
            assert!(error.contains("the book mine") && error.contains(cause), "{error}");
        }
    }
}

#[test]
fn a_book_that_cannot_be_written_is_reported_before_any_search() {
    let folder = Folder::new();
    size(&folder, "mine --positions 1");
    let (before, mut permissions) =
        (folder.bytes("mine"), folder.path("mine").metadata().unwrap().permissions());
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("mine"), permissions).unwrap();
    for book in ["missing/mine", "mine"] {
        let output = folder.feed(&format!("--book {book} --depth 1"), learn(PASS)).text();
        assert!(output.contains(&format!("status error: cannot save the book {book}")), "{output}");
        assert!(!output.contains("learning"));
        folder.run(&format!("book {book} --positions 2 --depth 60")).fails(1, "cannot write");
    }
    assert_eq!(folder.bytes("mine"), before);
}

#[test]
fn learning_that_is_stopped_keeps_nothing_shallower_than_promised() {
    let folder = Folder::new();
    let game = &END[..40];
    let output = folder.feed("--book mine --depth 38", learn(game) + "ping 1\n").text();
    assert!(output.contains("status error: stopped after 0 of 21 positions"), "{output}");
    assert!(!folder.path("mine").exists());
}

#[test]
fn a_killed_command_or_engine_keeps_its_finished_searches() {
    let folder = Folder::new();
    let mut engine = folder.start("--book learned");
    engine.send(&learn(&END[..60]));
    engine.expect("status learning: 3 of");
    drop(engine);
    assert!(!shown(&folder, "learned", &END[..58]).is_empty());

    size(&folder, "grown --alone");
    let mut growth = folder.command("book grown --positions 100000 --depth 6").spawn().unwrap();
    while shown(&folder, "grown", "f5d6").is_empty() {
        assert!(growth.try_wait().unwrap().is_none());
    }
    growth.kill().and_then(|()| growth.wait()).unwrap();
    let kept = size(&folder, "grown --alone");
    assert!(kept >= 3 && size(&folder, &format!("grown --positions {}", kept + 5)) == kept + 5);
}

/// The moves of `book --show`, best first.
pub fn shown(folder: &Folder, book: &str, position: &str) -> Vec<serde_json::Value> {
    folder.run(&format!("book {book} --show '{position}' --json")).json()
}

pub fn size(folder: &Folder, arguments: &str) -> u64 {
    folder.run(&format!("book {arguments} --depth 3 --json")).last_json()["positions"]
        .as_u64()
        .unwrap()
}

#[test]
fn added_games_are_shown_with_their_counts_and_marked_in_hints() {
    let folder = Folder::new();
    folder.write("games", format!("{WIPE}\n{PASS}e3\n"));
    assert_eq!(size(&folder, "mine --alone --add games --moves 5"), 4 + 2 + 2);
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
    assert_eq!(size(&folder, "one --alone --from buffalo --positions 60 --threads 1"), 60);
    assert_eq!(size(&folder, "three --alone --from buffalo --positions 60 --threads 3"), 60);
    assert!(folder.bytes("one") == folder.bytes("three"));
    assert!(shown(&folder, "one", "").is_empty() && shown(&folder, "one", "buffalo").len() > 1);

    folder.write("games", format!("{WIPE}\n"));
    assert_eq!(size(&folder, "popular --alone --toward games --positions 20"), 20);
    assert!(!shown(&folder, "popular", &WIPE[..16]).is_empty());
}

#[test]
fn merged_books_have_the_positions_of_both() {
    let folder = Folder::new();
    size(&folder, "mine --alone --from tiger --positions 10");
    size(&folder, "other --alone --from buffalo --positions 12");
    let own = shown(&folder, "mine", "tiger");
    assert_eq!(
        [size(&folder, "mine --merge other"), size(&folder, "mine --merge other")],
        [22, 22]
    );
    assert_eq!(shown(&folder, "mine", "buffalo"), shown(&folder, "other", "buffalo"));
    assert_eq!(shown(&folder, "mine", "tiger"), own);
}

/// Each move with its score, as the engine's hints have them.
fn scores_in_hints(folder: &Folder, book: &str, position: &str) -> Vec<(String, f64)> {
    let hints =
        folder.run(&format!("hint '{position}' -n 64 --depth 1 --book {book} --json")).json();
    sorted_scores(hints.into_iter().filter(|hint| hint["book"] == true), "book_score")
}

pub fn sorted_scores(
    moves: impl IntoIterator<Item = serde_json::Value>,
    field: &str,
) -> Vec<(String, f64)> {
    let score = |known: serde_json::Value| {
        (known["move"].as_str().unwrap().to_owned(), known[field].as_f64().unwrap())
    };
    let mut scores: Vec<_> = moves.into_iter().map(score).collect();
    scores.sort_by(|first, second| first.0.cmp(&second.0));
    scores
}

#[test]
fn every_command_sees_the_scores_that_the_engine_uses() {
    for game in ["f5d6c3d3c4b3", "f5d6", "f5d6c3g5g6d3c4e3h5"] {
        let folder = Folder::new();
        folder.feed("--book mine --depth 4", learn(game)).text();
        size(&folder, "merged --merge mine");
        size(&folder, "mine --export book.dat");
        for position in ["", &game[..4], &game[..game.len() - 2]] {
            let used = scores_in_hints(&folder, "mine", position);
            assert!(!used.is_empty());
            for book in ["mine", "merged"] {
                assert_eq!(sorted_scores(shown(&folder, book, position), "score"), used);
            }
            let rounded = used.into_iter().map(|(square, score)| (square, score.round()));
            let exported = sorted_scores(shown(&folder, "book.dat", position), "score");
            assert_eq!(exported, Vec::from_iter(rounded));
        }
        size(&folder, "mine --alone");
        assert!(shown(&folder, "mine", "")[0]["score"].as_f64().unwrap().abs() < 3.0);
    }
}

#[test]
fn growth_goes_to_new_positions_or_deepens_embedded_ones() {
    let folder = Folder::new();
    let exported = |book: &str| size(&folder, &format!("{book} --export {book}.dat"));
    assert_eq!(size(&folder, "mine --positions 50"), 50);
    assert_eq!(exported("mine"), exported("") + 50);

    // The end of the best line has one search behind it, which a greater depth renews.
    let line = shown(&folder, "", "")[0]["line"].as_array().unwrap().clone();
    let last: String = line[..line.len() - 1].iter().flat_map(|square| square.as_str()).collect();
    let depth = shown(&folder, "", &last)[0]["depth"].as_u64().unwrap() + 1;
    folder.run(&format!("book deep --from {last} --positions 1 --depth {depth}")).text();
    let deepened =
        shown(&folder, "deep", &last).into_iter().find(|known| known["leaves_book"] == true);
    assert!(deepened.is_some_and(|leaf| leaf["depth"] == depth && leaf["source"] == "own"));
}

#[test]
fn a_book_can_stand_alone_and_says_whence_each_score_comes() {
    let folder = Folder::new();
    size(&folder, "mine --alone --positions 6");
    let (alone, embedded) = (shown(&folder, "mine", "f5"), shown(&folder, "", "f5"));
    assert!(alone.iter().all(|known| known["source"] == "own" && known["depth"] == 3));
    assert_eq!(scores_in_hints(&folder, "mine", "f5"), sorted_scores(alone.clone(), "score"));
    assert!(shown(&folder, "mine", "rose").is_empty());

    assert_eq!(size(&folder, "mine --layered"), 6);
    assert!(shown(&folder, "mine", "f5") == embedded && embedded[0]["source"] == "embedded");
    assert_eq!(size(&folder, "mine --alone"), 6);
    assert_eq!(shown(&folder, "mine", "f5"), alone);
}

#[test]
fn the_positions_of_a_book_can_be_searched_again_deeper() {
    let folder = Folder::new();
    size(&folder, "mine --alone --positions 9");
    assert_eq!(folder.run("book mine --add mine --depth 5").text(), "mine has 9 positions\n");
    assert!(shown(&folder, "mine", "f5").iter().all(|known| known["depth"] == 5));
}

#[test]
fn a_version_1_book_opens_and_is_migrated_by_whatever_may_write_it() {
    // The start, with f5 at -1, a depth of 12 and 3 games.
    const VERSION_1: &[u8] = b"MONTBOOK\x01\0\0\0\0\0\0\x10\x08\0\0\0\0\0\0\x08\x10\0\0\0\x9c\xff\x25\x0c\x03\0\0\0\xb6\x25\x50\xd6";
    let folder = Folder::new();
    folder.write("mine", VERSION_1);
    let before = shown(&folder, "mine", "");
    assert!(before.len() == 4 && folder.bytes("mine") == VERSION_1);
    folder.feed("--book mine", "").text();
    assert!(folder.bytes("mine")[8] == 2 && shown(&folder, "mine", "") == before);

    // Each record of version 2 starts with the fields of version 1.
    assert_eq!(folder.bytes("mine")[416..][..24], VERSION_1[12..36]);
    let mut newer = folder.bytes("mine");
    newer[8] = 3;
    folder.write("mine", newer);
    folder.run("book mine --show").fails(1, "book format 3 needs a newer Montano");
}
