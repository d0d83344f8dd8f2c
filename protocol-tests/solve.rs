//! `montano solve`.

use fastrand::Rng;
use serde_json::json;

use crate::support::*;

fn ending() -> String {
    Grid::after(END).board_string()
}

#[test]
fn scores_equal_naive_minimax_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(3);
    let endings: Vec<Grid> =
        (52..60).map(|count| Grid::after(&Grid::random_moves(&mut rng, count))).collect();
    let file: String = endings.iter().map(|grid| grid.board_string() + "\n").collect();
    let results = feed("solve - --json --threads 8", file).json();
    assert_eq!(results.len(), endings.len());
    for (grid, result) in endings.iter().zip(results) {
        assert_eq!(result["score"], grid.minimax(64, Grid::final_score));
        assert!(result["exact"] == true && result["nodes"].is_u64() && result["seconds"].is_f64());
    }
}

/// The endings are from games between skill levels. A plain alpha-beta search that shares no code
/// with Montano, and has neither a table nor an evaluation, scored each move.
#[test]
fn every_move_of_two_endings_with_twenty_empty_squares_has_its_known_score() {
    let file = include_str!("samples/twenty-empties.obf");
    for threads in [1, 3] {
        let results = feed(&format!("solve - --all-moves --json --threads {threads}"), file).json();
        assert_eq!(results.len(), 2);
        for (line, result) in file.lines().zip(results) {
            let moves = result["moves"].as_array().unwrap();
            assert!(result["exact"] == true && moves.len() == line.matches(':').count());
            for scored in moves {
                let square = scored["move"].as_str().unwrap().to_uppercase();
                let known = format!("{square}:{:+};", scored["score"].as_i64().unwrap());
                assert!(line.contains(&known), "{known} is not in {line}");
            }
        }
    }
}

#[test]
fn every_spelling_of_a_position_is_read() {
    let board = ending();
    let file = format!(
        "% a comment\n{board}; B3:+2; A3:+0;\n\n{board}; B3:+2; --:-127;\n{board} B3:+2 A3:+0\n{board} \n{board}"
    );
    let output = feed("solve -", file).text();
    assert_eq!(output.matches("b3        +2   100%").count(), 5);
    assert!(output.ends_with("3 of 3 agree with the file\n"));
}

#[test]
fn all_moves_and_outcomes_are_offered() {
    let all = feed("solve - --json --all-moves", ending()).last_json();
    let scores: Vec<_> =
        all["moves"].as_array().unwrap().iter().map(|line| &line["score"]).collect();
    assert_eq!(scores, [2, 0, -2, -4, -6]);
    let outcome = feed("solve - --json --wld", ending()).last_json();
    assert!(outcome["move"] == "b3" && outcome["score"] == 1 && outcome["exact"] == false);
}

#[test]
fn a_wrong_listed_score_fails_only_an_exact_run() {
    let file = format!("{}; B3:+4; A3:+0;", ending());
    feed("solve -", &file).fails(1, "line 1: the score is +2, but the file lists +4");
    let output = feed("solve - --depth 2", &file).text();
    assert!(
        output.contains("mean error") && output.contains("mean loss") && !output.contains("  100%")
    );
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_solved() {
    let run = feed("solve - --json", format!("{0}\n{1}\n{0}\n", ending(), &ending()[1..]));
    run.fails(1, "line 2");
    assert_eq!(run.out.lines().count(), 2);
    self::run("solve nowhere.obf").fails(1, "nowhere.obf");
}

#[test]
fn results_can_be_matched_to_their_input() {
    let (first, last) = (ending(), Grid::after(&format!("{END}b3")).board_string());
    for bad in ["junk", "zz9", "42", &first[1..]] {
        let run = feed("solve - --json", format!("# Endings\n{first}\n{bad}\n{last}\n"));
        run.fails(1, "line 3");
        let results: Vec<serde_json::Value> =
            run.out.lines().map(|line| line.parse().unwrap()).collect();
        let places: Vec<_> = results
            .iter()
            .map(|result| json!([result["position"], result["input_line"], result["board"]]))
            .collect();
        assert_eq!(places, [json!([1, 2, first]), json!([3, 4, last])], "{bad}");
    }
}

#[test]
fn a_script_gets_each_answer_before_it_sends_the_next_board() {
    let mut solver = start("solve - --json --hash 1");
    for (number, line_end) in [(1, ""), (2, "\r")] {
        solver.send(&format!("{}{line_end}", ending()));
        assert!(solver.expect("{").contains(&format!("\"position\":{number}")));
    }
    solver.send("b3\n*");
    assert!(solver.close().1.contains(&Grid::after(&format!("{END}b3")).board_string()));
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_prints_what_is_known() {
    let mut solver = start("solve - --json --threads 2 --hash 16");
    solver.send(&format!("{}\n{}", ending(), Grid::after("f5d6").board_string()));
    solver.expect("{");
    // Fields 14 and 15 of a process's stat are its processor time, which shows that it searches.
    let process = solver.child.id();
    let ticks = || {
        let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
        stat.split(' ').skip(13).take(2).map(|field| field.parse::<u64>().unwrap()).sum::<u64>()
    };
    let before = ticks();
    while ticks() < before + 20 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Folder::new().shell(&format!("kill -INT {process}")).text();
    assert!(solver.expect("{").contains("\"exact\":false"));
    assert!(solver.line().starts_with("error: interrupted at position 2: best "));
    assert_eq!(solver.close().0, 1);
}
