//! Boards on one line, and diagrams.

use super::*;

/// White to move, and no reflection of it is the same board.
fn position() -> Position {
    sample::game("f5d6c3").position()
}

fn cells() -> String {
    spell_board(position())[..64].to_owned()
}

fn rows(separator: &str) -> Vec<String> {
    let row = |row: &[u8]| row.iter().map(|&cell| char::from(cell).to_string()).collect::<Vec<_>>();
    cells().as_bytes().chunks(8).map(|cells| row(cells).join(separator)).collect()
}

fn numbered(separator: &str, line: impl Fn(usize, &str) -> String) -> Vec<String> {
    (1..).zip(rows(separator)).map(|(number, row)| line(number, &row)).collect()
}

#[track_caller]
fn check_position(texts: &[String]) {
    let is_wrong = |text: &&String| !matches!(&read(text)[..], [Ok(record)] if *record.game() == Game::new(position()));
    let wrong: Vec<_> = texts
        .iter()
        .filter(is_wrong)
        .map(|text| format!("{text}\ngave {}", summary(text)))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn every_spelling_of_a_board_is_the_same_position() {
    let (cells, grouped) = (cells(), rows("").join(" "));
    let respelled = |black, white, empty| {
        format!("{cells} O").replace('X', black).replace('O', white).replace('-', empty)
    };
    check_position(&[
        format!("{cells} O"),
        format!("{cells}O;"),
        format!("{cells} White"),
        format!("{cells} w"),
        format!("{cells} White to move"),
        format!("{cells}\nO"),
        format!("{cells}\n\nWhite"),
        format!("{cells}\nWhite to move"),
        format!("White to move\n{cells}"),
        format!("White to move: {cells}"),
        format!("{cells} (White to move)"),
        format!("{cells} O +18"),
        format!("{cells} O 4"),
        format!("{cells} O FFO 40"),
        format!("{cells} O - easy"),
        format!("{cells} White; Black Cat"),
        format!("{cells} O % FFO 40"),
        format!("{cells} O; hard one"),
        format!("\"{cells}\",O"),
        format!("Position 1: {cells} O"),
        format!("1. {cells} O"),
        format!("10 {cells} O"),
        format!("setboard {cells} O"),
        format!("[8 {grouped} O]").replace('X', "*"),
        format!("BO[8 {grouped} O]"),
        format!("{} O", rows("").join("/")),
        format!("{} O", rows(" ").join(" ")),
        respelled("b", "w", "-"),
        respelled("B", "W", "."),
        respelled("0", "1", "-"),
        respelled("x", "o", "_"),
        respelled("●", "○", "・"),
        respelled("Ｘ", "Ｏ", "－"),
        respelled("0", "1", ".").replace(' ', "\n"),
        "8/8/3P4/3Ppp2/3pp3/2p5/8/8 w - - 0 1".to_owned(),
    ]);
}

#[test]
fn every_drawing_of_a_board_is_the_same_position() {
    let plain = numbered(" ", |number, row| format!("{number} {row}"));
    let reversed: Vec<_> = plain.iter().rev().cloned().collect();
    let both_sides = numbered(" ", |number, row| {
        let note =
            ["", "", "O to move", "", "*: discs =  5    moves =  5"].get(number).unwrap_or(&"");
        format!("{number} {} {number} {note}", row.replace('X', "*"))
    });
    let grid = numbered(" | ", |number, row| format!("{number} | {} |", row.replace('-', " ")));
    let table = numbered(" | ", |number, row| format!("| {number} | {row} |"));
    check_position(&[
        rows("").join("\n") + "\nO",
        rows("").join("\n") + " O",
        rows("").join("\n\n").replace('X', "*") + "\n\nO;",
        rows(" ").join("\n").replace('X', "0").replace('O', "1") + "\n1",
        format!("  a b c d e f g h\n{}\nWhite to move", plain.join("\n")),
        format!("{}\n  A B C D E F G H\nO", reversed.join("\n")),
        format!("White to play\n  a b c d e f g h\n{}", plain.join("\n")),
        format!(" abcdefgh\n{}\nTurn: White", plain.join("\n").replace(' ', "")),
        format!("  A B C D E F G H\n{}\n  A B C D E F G H", both_sides.join("\n")),
        format!(
            "= \n  A B C D E F G H\n{}\nBlack (X) 5, White (O) 2; White to move",
            plain.join("\n").replace('-', ".")
        ),
        format!("+---+\n{}\nBlack: 5 White: 2\nWhite's turn", grid.join("\n  +---+---+\n")),
        format!("| |a|b|c|d|e|f|g|h|\n|-|-|-|-|-|-|-|-|-|\n{}\nWhite", table.join("\n")),
        numbered(" ", |number, row| format!("{number}. {row}")).join("\n").replace('-', ".")
            + "\nO",
        numbered(" | ", |number, row| format!("| {number} | {row} | {number} |")).join("\n")
            + "\nO",
        // The disc in brackets was the last move.
        plain.join("\n").replacen(" X ", "[X]", 1),
        (plain.join("\n") + "\nWhite to move").replace(' ', "\u{a0}"),
        grid.join("\n").replacen(" X ", "[X]", 1),
        plain.join("\n").replace('X', "●").replace('O', "○").replace('-', "·") + "\nWhite",
        numbered(" ", |number, row| format!("{number}|{row}|{number}")).join("\n") + "\nO",
        numbered(" ", |number, row| format!("{row}  {number}")).join("\n") + "\nO",
    ]);
}

#[test]
fn moves_may_follow_a_board() {
    let (board, drawn) = (cells() + " O", rows("").join("\n"));
    for joint in ["", " ", ";", "; ", "\n", ";\n\n", " Moves: ", "\n1. ", "; D3:+0;\n"] {
        let game = record(&format!("{board}{joint}d3c4"));
        assert_eq!((transcript(game.game()), game.solutions), ("board:d3c4".to_owned(), vec![]));
    }
    check(&[
        (&format!("{drawn}\nO\nd3\nc4"), "board:d3c4"),
        (&format!("{drawn}\nWhite to move: d3 c4"), "board:d3c4"),
        ("8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1 f5d6", "f5d6"),
        (
            &format!(
                "{}\nf5 d6",
                START
                    .as_bytes()
                    .chunks(8)
                    .map(String::from_utf8_lossy)
                    .collect::<Vec<_>>()
                    .join("\n")
            ),
            "f5d6",
        ),
        (&format!("{START} X\nf5d6c3d3c4"), "f5d6c3d3c4"),
        (&format!("{board}\nf5d6c3d3c4"), "board: | f5d6c3d3c4"),
        (&format!("{board}\nf5d6"), "line 2: move 1: f5 is illegal..."),
        (&format!("{board} *\nf5d6"), "board: | f5d6"),
        (&format!("{board}\nf5"), "line 2: move 1: f5 is illegal..."),
        (&format!("{board}\nd3 4c"), "line 2: move 2: \"4c\"..."),
        (&format!("{board} d9"), "line 1: move 1: \"d9\"..."),
        (&format!("{board}\njunk\n{board}"), "board: | board:"),
    ]);
}

#[test]
fn positions_are_read_with_their_scores() {
    for scores in [
        "; D3:+2; c4:-10;",
        "; D3:+2; C4:-10; --:-127;",
        " D3:+2 C4:-10 ",
        " D3:+2. C4:-10.",
        "; D3:+2.00; C4:-10.00;",
        "; D3: +2; C4 : −10",
        "\nD3: +2, C4: -10",
    ] {
        let solutions = record(&format!("{START} X{scores}")).solutions;
        assert_eq!(solutions, [("d3".parse().unwrap(), 2), ("c4".parse().unwrap(), -10)]);
    }
}

#[test]
fn a_bad_board_is_refused_with_its_cause() {
    let (cells, mut short_row) = (cells(), rows(""));
    short_row[3].pop();
    check(&[
        (&format!("{} X", &START[1..]), "line 1: the board has 63 cells, not 64"),
        (&format!("{} Black", &START[2..]), "line 1: the board has 62 cells, not 64"),
        (&format!("{START}- X"), "line 1: the board has 65 cells, not 64"),
        (START, "line 1: the board lacks the side to move, X or O"),
        (&format!("{START} 1"), "line 1: the board lacks the side to move, X or O"),
        (&format!("{} O", cells.replacen('X', "?", 1)), "line 1: \"?...is not a cell"),
        (&format!("{} O", cells.replace('O', "0")), "line 1: the board mixes 'X' with '0'..."),
        (&format!("{cells} O; D3:+99"), "line 1: \"D3:+99\" is not a move and its score..."),
        (&format!("[10 {cells}{} O]", "-".repeat(36)), "line 1: board size 10..."),
        (&(short_row.join("\n") + "\nO"), "line 4: the row has 7 cells, not 8"),
        (&(rows("")[1..].join("\n") + "\nO"), "line 1: ...7 of 8 rows"),
        (&format!("O to move\n--------\n{}", rows("").join("\n")), "line 10: ...more than 8 rows"),
        (&rows("").join("\n"), "line 1: the board lacks the side to move, X or O"),
        (
            &(rows(" ").join("\n").replace(['X', 'O'], "●").replace('-', "·") + "\nO"),
            "line 1: ...both sides as ●...",
        ),
        (&format!("{cells}\nf5\nWhite"), "line 1: the board lacks the side to move... | f5"),
        (&(rows(" ").join("\n").replacen('-', "*", 1) + "\nO"), "line 1: ...both X and *"),
    ]);
    for name in [
        "X-square trap",
        "X square trap",
        "O'Hara",
        "Black Cat",
        "White paper",
        "B. Smith",
        "W Smith",
        "Opal",
        "White's corner",
    ] {
        check(&[(&format!("{cells} {name}"), "line 1: the board lacks the side to move, X or O")]);
    }
    let rules = ["-".repeat(64), "*".repeat(70), "------------ Round 1 ------------".to_owned()];
    rules.iter().for_each(|rule| check(&[(&format!("{rule}\nf5"), "f5")]));
}
