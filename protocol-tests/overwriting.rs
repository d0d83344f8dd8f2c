//! No command destroys a file that it reads, and none leaves a half-written one.

use crate::support::*;

fn files(folder: &Folder) -> Vec<String> {
    let entries = folder.path("").read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_input_is_known_by_any_path_and_as_stdin() {
    let folder = Folder::new();
    let games = format!("{}\n", ggf("0", "f5d6", "")).repeat(600);
    folder.write("k.ggf", &games);
    folder.shell("mkdir sub && ln k.ggf hard.ggf && ln -s k.ggf soft.ggf").text();
    for line in [
        "analyze k.ggf --out ./k.ggf",
        "analyze k.ggf --svg sub/../k.ggf",
        "analyze - --out k.ggf < k.ggf",
        "analyze /dev/stdin --out k.ggf < k.ggf",
        "analyze k.ggf >> k.ggf",
        "convert soft.ggf --out k.ggf",
        "convert k.ggf --out hard.ggf",
        "convert f5 - --out soft.ggf < k.ggf",
        "convert k.ggf >> k.ggf",
        "solve k.ggf >> k.ggf",
    ] {
        folder.shell(&format!("montano {line}")).fails(2, "the input");
        assert_eq!(folder.read("k.ggf"), games, "{line}");
    }
    folder.shell("cat k.ggf | montano convert - --out k.ggf").text();
    assert_eq!(folder.read("k.ggf").lines().count(), 600);
    folder.run("analyze f5 --svg both --out sub/../both").fails(2, "both the graph and the games");
    folder.shell("montano analyze f5 --out y.ggf --html - > y.ggf").fails(2, "both stdout and");
}

#[test]
fn a_book_is_an_input_too() {
    let folder = Folder::new();
    folder.run("book b --positions 2 --depth 1").text();
    let book = folder.bytes("b");
    for output in ["--svg", "--out"] {
        folder.run(&format!("analyze f5 --book b {output} b")).fails(2, "is the input");
    }
    assert_eq!(folder.bytes("b"), book);
}

#[test]
fn a_killed_command_leaves_the_old_file_and_nothing_else() {
    for command in ["analyze - --depth 1 --out old.ggf", "convert - --skip-bad --out old.ggf"] {
        let folder = Folder::new();
        folder.write("old.ggf", "old");
        let mut running = folder.start(command);
        // The report on the bad game shows that the good ones have been dealt with.
        let games = [ggf("0", "f5d6", ""), ggf("0", "f5", ""), ggf("0", "f5", "W[A1]")];
        running.send(&games.join("\n"));
        while !running.line().contains("a1 is illegal") {}
        running.child.kill().unwrap();
        running.child.wait().unwrap();
        assert_eq!(
            (files(&folder), folder.read("old.ggf")),
            (vec!["old.ggf".to_owned()], "old".to_owned())
        );
    }
}

#[test]
fn training_spares_its_data_and_logs_spare_what_is_read() {
    let folder = Folder::new();
    folder.run("train selfplay --out r.bin --games 2 --depth 1 --solve 0").text();
    folder.run("book b --positions 2 --depth 1").text();
    folder.write("games", "f5d6\n");
    let contents = || ["r.bin", "b", "games"].map(|name| folder.bytes(name));
    let before = contents();
    for (line, cause) in [
        ("train fit r.bin --out ./r.bin", "is the input"),
        ("train selfplay --starts games --out games", "is the input"),
        ("match easy easy --openings games --out games --resume", "is the input"),
        ("match easy easy --openings games --log-file games", "is the input"),
        ("match 'easy --book b' easy --log-file b", "is a book"),
        ("--book b --log-file b", "is a book"),
        ("--log-file games < games", "is the input"),
    ] {
        folder.shell(&format!("montano {line}")).fails(2, cause);
        assert_eq!(contents(), before, "{line}");
    }
    assert_eq!(files(&folder), ["b", "games", "r.bin"]);
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let folder = Folder::new();
    folder.run("book my.book --positions 2 --depth 1").text();
    folder.run("match easy easy --games 2 --out log.ggf").text();
    folder.run("analyze f5 --depth 1 --svg graph.svg --out games.pgn").text();
    folder.write("weights", b"MONTEVAL\x04\0\0\0");
    folder.write("sheet.csv", b"PK\x03\x04\0\0");
    folder.write("notes.md", "Buy a board\n");
    for (command, file, kind) in [
        ("analyze f5 --depth 1 --out", "my.book", "a book"),
        ("analyze f5 --depth 1 --svg", "my.book", "a book"),
        ("analyze f5 --depth 1 --svg", "games.pgn", "a file of games or other text"),
        ("analyze f5 --depth 1 --out", "graph.svg", "an SVG picture"),
        ("analyze f5 --depth 1 --out", "notes.md", "a text without games"),
        ("convert f5 --out", "log.ggf", "a match log"),
        ("convert f5 --to wthor --out", "weights", "a file of weights"),
        ("book --positions 1", "log.ggf", "a match log"),
        ("match easy easy --resume --out", "my.book", "a book"),
        ("convert f5 --out", "sheet.csv", "a compressed file"),
    ] {
        let (before, run) = (folder.bytes(file), folder.run(&format!("{command} {file}")));
        run.fails(1, &format!("{file}: it is {kind}"));
        assert_eq!((folder.bytes(file), &*run.out), (before, ""), "{command} {file}");
    }
    folder.run("book --export my.book").fails(2, "exists already, and is a book");
    folder.run("--log-file log.ggf").fails(2, "is a match log");
    folder.run("--log-file games.pgn").fails(2, "is a file of games");
    for _ in 0..2 {
        folder.run("convert log.ggf --out copy.ggf").text();
        folder.run("analyze f5 --depth 1 --svg graph.svg --out scored").text();
    }
}

#[test]
fn an_interrupted_review_keeps_its_finished_games_and_the_older_file() {
    let folder = Folder::new();
    for (moves, signal, file) in [
        ("f5d6", "INT", "scored.ggf"),
        ("f5f6", "TERM", "scored.part-1.ggf"),
        ("f5f4", "INT", "scored.part-2.ggf"),
    ] {
        let mut running = folder.start("analyze - --depth 1 --out scored.ggf");
        running.send(&[ggf("0", moves, ""), ggf("0", "f5", ""), ggf("0", "f5", "")].join("\n"));
        running.expect("Game 2");
        folder.shell(&format!("kill -{signal} {}", running.child.id())).text();
        running.expect(&format!("note: {file} has the "));
        assert_eq!(running.child.wait().unwrap().code(), Some(1));
        assert!(folder.run(&format!("convert {file}")).text().starts_with(moves));
        assert!(folder.run("convert scored.ggf").text().starts_with("f5d6"));
    }
}

#[test]
fn a_link_is_followed_to_a_file_that_does_not_exist_yet() {
    let folder = Folder::new();
    folder
        .shell("mkdir sub && ln -s sub/games.txt link.txt && montano convert f5 --out link.txt")
        .text();
    assert!(folder.path("link.txt").is_symlink() && folder.read("sub/games.txt") == "f5\n");
}
