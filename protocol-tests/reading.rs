//! The reader that all commands share, on input as people and other programs write it.

use fastrand::Rng;

use crate::support::*;

/// The games of the input, one a line.
#[track_caller]
fn moves(input: impl AsRef<[u8]>) -> String {
    feed("convert -", input).text().trim_end().to_owned()
}

#[track_caller]
fn board(input: &str) -> String {
    feed("convert - --to obf", input).text().trim_end_matches([';', '\n']).to_owned()
}

fn wthor_file(games: &[&[u8]], padding: u8) -> Vec<u8> {
    let mut file = vec![20, 24, 1, 1, games.len() as u8, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0];
    for game in games {
        let end = file.len() + 68;
        file.extend([1, 0, 1, 0, 2, 0, 33, 33].iter().chain(*game));
        file.resize(end, padding);
    }
    file
}

#[test]
fn a_slip_is_named_and_never_shortens_a_game() {
    for word in ["3c", "c 3", "cc3", "\u{441}3"] {
        run(&format!("hint 'f5 d6 {word}'"))
            .fails(1, &format!("move 3: \"{}\"", word.trim_end_matches(" 3")));
    }
    run("hint 'f5 d6\nc3 d9'").fails(1, "(line 2): move 4: \"d9\"");
    run("hint 'f5 d6 (c3 d3'").fails(1, "\"(\" is never closed");
    run("hint c5e6").fails(1, "mirrored");
    run("hint 'f5f6\ne6f4'").fails(1, "continue the game above or start another");
    run("hint 'my f5d6.ggf'").fails(1, "neither a file nor a game");
}

#[test]
fn lists_labels_and_records_give_their_games() {
    let quest = r#"{"position":{"moves":[{"t":900,"m":"f5"},{"t":700,"m":"d6"}]}}"#;
    let passing = r#"{"position":{"moves":[{"m":"d3"},{"m":"c3"},{"m":"b3"},{"m":"b2"},{"m":"f5"},
        {"m":"a3"},{"m":"a1"},{"m":"c1"},{"m":"-"},{"m":"e3"}]}}"#;
    for (input, games) in [
        (r#"["f5","d6","c3"]"#, "f5d6c3"),
        ("f5 f6\ne6 f4\ne3 c5", "f5f6e6f4e3c5"),
        ("f5d6\n33-31 f5f6e6f4\nf5f4", "f5d6\nf5f6e6f4\nf5f4"),
        ("1. f5 {about 50\n% sure} d6 2. c3", "f5d6c3"),
        ("(;GM[2]FF[4]SZ[8]AB[ed][de]AW[dd][ee]PL[B];B[ef];W[fd])", "e6f4"),
        ("(;FF[4]GM[2]AP[edax:4.6]\nSZ[8]AB[e4][d5]AW[d4][e5]PL[B]\nB[e6];W[f4];\n)", "e6f4"),
        ("(;FF[4]CA[UTF-8]AP[GoGui:1.5.1]SZ[8]\n;B[ec];W[fe])", "e6f4"),
        (quest, "f5d6"),
        (&format!("{{\"args\":[{quest}]}}"), "f5d6"),
        (passing, &format!("{PASS}e3")),
        ("Moves: f5d6c3", "f5d6c3"),
        ("Tiger: f5d6c3d3c4", "f5d6c3d3c4"),
        ("Game 1: f5d6", "f5d6"),
        ("One,Two,f5d6", "f5d6"),
        ("Black F5", "f5"),
        ("R1 One v Two\nf5d6", "f5d6"),
        ("f5\u{2013}d6/c3|\u{ff44}\u{ff13}", "f5d6c3d3"),
        ("[Black \"A\"] [White \"B\"] 1. f5 d6 2. c3 *", "f5d6c3"),
    ] {
        assert_eq!(moves(input), games, "{input}");
    }
    let game = feed("convert - --json", "[Black \"A\"] [White \"B\"]\n1. f5 *").last_json();
    assert!(game["black"] == "A" && game["white"] == "B");
}

#[test]
fn a_scoresheet_of_any_opening_is_one_game() {
    let mut rng = Rng::with_seed(1);
    let openings: Vec<String> = (0..60).map(|_| Grid::random_moves(&mut rng, 12)).collect();
    let sheet = |opening: &String| {
        let squares: Vec<&str> = squares(opening).collect();
        squares.chunks(2).map(|row| row.join(" ") + "\n").collect::<String>() + "*\n"
    };
    assert_eq!(moves(openings.iter().map(sheet).collect::<String>()), openings.join("\n"));
}

#[test]
fn boards_are_read_in_each_spelling_and_moves_may_follow() {
    let wanted = Grid::after("f5").board_string();
    let rows: Vec<&str> = (0..8).map(|row| &wanted[8 * row..][..8]).collect();
    for input in [
        format!("[8 {} O]", rows.join(" ").replace('X', "*")),
        wanted.replace('X', "b").replace('O', "w"),
        wanted.replace('X', "B").replace('O', "W"),
        wanted.replace('X', "0").replace('O', "1"),
        wanted.replace(' ', "\n"),
        "[FEN \"8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1\"]\n*".to_owned(),
    ] {
        assert_eq!(board(&input), wanted, "{input}");
    }
    assert_eq!(board(&format!("{wanted}; D6: +18")), format!("{wanted}; D6:+18"));
    assert_eq!(moves(format!("{wanted}\nd6c3")), format!("{wanted} d6c3"));
}

#[test]
fn montanos_own_diagrams_are_read_back() {
    for game in ["f5d6c3", PASS, WIPE] {
        let wanted = Grid::after(game).movable().board_string();
        let is_wanted =
            |found: String| found == wanted || game == WIPE && found[..64] == wanted[..64];
        let typed: String = squares(game).map(|square| format!("{square}\n")).collect();
        for colors in ["0", "1"] {
            let folder = Folder::new();
            let mut play = folder.command("play --two-players");
            play.env("CLICOLOR_FORCE", colors).env_remove("NO_COLOR");
            let screens = finish(play, typed.as_bytes()).text();
            assert!(is_wanted(board(&screens[screens.rfind("    a   b").unwrap()..])), "{screens}");
        }
    }
    let shown = feed("", "play b f5\nplay w d6\nplay b c3\nshowboard\n").text();
    assert_eq!(board(&shown), Grid::after("f5d6c3").board_string());
    let screens = feed("play --level easy", "f5\n").text();
    let boards = ["", "f5", "f5f4"].map(|game| Grid::after(game).board_string());
    assert_eq!(board(&screens), boards.join(";\n"));
}

#[test]
fn wthor_files_may_be_joined_or_padded_and_get_their_names() {
    let (first, second) = (wthor_file(&[&[56, 64], &[56, 66]], 0), wthor_file(&[&[56, 46]], 92));
    assert_eq!(moves([&first[..], &second].concat()), "f5d6\nf5f6\nf5f4");

    let list = |width: usize, names: &[&[u8]]| {
        let mut file = vec![20, 24, 1, 1, 0, 0, 0, 0, names.len() as u8, 0, 0, 0, 0, 0, 0, 0];
        names.iter().for_each(|name| file.extend(name.iter().chain(&[0; 26]).take(width)));
        file
    };
    for stem in ["WTHOR", "WTH"] {
        let folder = Folder::new();
        folder.write("games.wtb", &second);
        folder.write(&format!("{stem}.JOU"), list(20, &[b"???", b"Ren\xe9"]));
        folder.write(&format!("{stem}.trn"), list(26, &[b"Various", b"Open"]));
        let game = folder.run("convert games.wtb --json").last_json();
        assert!(game["black"] == "Ren\u{e9}" && game["white"] == "player 2", "{game}");
        assert!(game["event"] == "Open" && game["date"] == "2024" && game["result"] == 2);
    }
}

#[test]
fn large_input_is_streamed_and_an_endless_line_is_refused() {
    let lines = 150_000;
    assert_eq!(moves("f5d6c3d3c4\r".repeat(lines)).lines().count(), lines);
    let unclosed = format!("(;GM[Othello]CO[\n{}", "a;)\n".repeat(40_000));
    feed("hint -", unclosed).fails(1, "cut short");
    #[cfg(unix)]
    for command in ["hint", "analyze", "solve", "convert"] {
        run(&format!("{command} /dev/zero")).fails(1, "longer than 1 MB");
    }
}

#[test]
fn text_after_a_game_is_not_passed_over_in_silence() {
    let run = feed("convert -", "My games\nf5d6\nfive dee six\nf5f6\nand so on");
    assert_eq!(run.err, "warning: -: line 3 has no moves; taking such lines for titles\n");
    assert_eq!(run.text(), "f5d6\nf5f6\n");
}

#[test]
fn solve_gives_the_same_answers_whether_or_not_a_script_waits() {
    let (board, command) = (Grid::after("f5").board_string(), "solve - --depth 1 --json --hash 1");
    let boards = |text: &str| -> Vec<String> {
        let objects = text.lines().filter_map(|line| line.parse::<serde_json::Value>().ok());
        objects.map(|object| object["board"].as_str().unwrap().to_owned()).collect()
    };
    let mut solver = start(command);
    solver.send(&format!("Zo\u{e9}: {};White", &board[..64]));
    let first = solver.expect("{");
    solver.send("d6c3");
    let waited = first + "\n" + &solver.close().1;
    assert_eq!(boards(&waited), [board.clone(), Grid::after("f5d6c3").board_string()]);
    assert_eq!(boards(&feed(command, format!("{board}\nd6c3\n")).text()), boards(&waited));
    feed(command, format!("{board}\nD6:+2\n")).fails(0, "put them on the board's line");
}

#[test]
fn years_are_kept_from_any_date_and_games_without_one_are_counted() {
    let folder = Folder::new();
    let dates = ["9 March 2024", "09.03.2024", "20240309", "2024年3月9日", "1999", "soon", "?"];
    folder.write("a.pgn", dates.map(|date| format!("[Date \"{date}\"]\n1. f5 *\n")).concat());
    let run = folder.run("explore --games a.pgn --years 2024 --list --json");
    run.fails(0, "--years leaves out 2 games without a readable year");
    let games = feed("convert - --json", run.text()).json();
    assert_eq!(Vec::from_iter(games.iter().map(|game| &game["date"])), ["2024"; 4]);
}

#[test]
fn a_game_has_one_result_in_every_command() {
    let folder = Folder::new();
    folder.write("a.txt", format!("{WIPE} 20-44"));
    folder.write("a.wtb", wthor_file(&[&[34, 33, 32, 24, 15, 64, 74, 35, 46]], 0));
    for (command, result) in [
        ("analyze a.txt --depth 1", ", +64 for Black"),
        ("explore --games a.txt --list", " +64 "),
        ("convert a.txt --json", "\"result\":64"),
        ("convert a.txt --to ggf", "RE[+64]"),
        ("explore --games a.wtb --depth 1 --json", "\"mean_disc_lead\":64"),
    ] {
        let run = folder.run(command);
        run.fails(0, "the moves end +64 for Black, so the stated result");
        assert!(run.out.contains(result), "{run:?}");
    }
}

#[test]
fn no_name_commands_the_terminal() {
    let (folder, name) = (Folder::new(), "a\u{1b}[2J\u{9b}.txt");
    let is_text = |run: Run| !(run.out + &run.err).contains(['\u{1b}', '\u{9b}']);
    assert!(is_text(folder.run(&format!("convert f5 --out missing/{name}"))));
    let mut on_terminal = folder.command(&format!("hint f5 {name}"));
    on_terminal.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    finish(on_terminal, b"").fails(2, "a\\u001b[2J");
    if cfg!(unix) {
        folder.write(
            name,
            serde_json::json!({ "black": name, "moves": "f5" }).to_string() + "\nf5a1",
        );
        for command in [
            "convert --json",
            "solve --depth 1",
            "explore --list --games",
            "explore --list --json --games",
            "analyze --depth 1",
        ] {
            assert!(is_text(folder.run(&format!("{command} {name}"))), "{command}");
        }
    }
}
