//! Move lists and scoresheets.

use super::*;

#[test]
fn decorations_leave_the_moves_alone() {
    check_all(
        &[
            "Moves: f5d6c3",
            "Tiger: f5d6c3",
            "Tiger f5d6c3",
            "Game 1: f5d6c3",
            "Game #12: f5 d6 c3",
            "Game 2 f5d6c3",
            "R1 One v Two\nf5d6c3",
            "R1 One v Two f5d6c3",
            "Table B3, 2nd round: f5d6c3",
            "One,Two,f5d6c3",
            "black,white,moves,result\n\"One\",\"Two\",\"f5d6c3\",33-31",
            "1056798,-1,f5d6c3",
            "7,1,f5d6c3",
            "white,f5d6c3",
            "2024-01-05\tbob123\talice\tf5d6c3\t4",
            "[12:30] Ann: f5\n[12:31] Bob: d6\n[12:33] Ann: c3",
            "Black F5\nWhite D6\nBlack C3",
            "Black: f5, White: d6, Black: c3",
            "1. Black plays f5\n2. White plays d6\n3. Black plays c3",
            "B f5 W d6 B c3",
            "●f5 ○d6 ●c3",
            "黒f5 白d6 黒c3",
            "Move 1: f5\nMove 2: d6\nMove 3: c3",
            "f5–d6–c3",
            "f5 — d6 — c3",
            "f5/d6/c3",
            "f5|d6|c3",
            "f5 -> d6 → c3",
            "f5;d6;c3;",
            "ｆ５ｄ６ｃ３",
            "Ｆ５\u{3000}Ｄ６、Ｃ３",
            "f5\u{a0}d6\u{200b}c3",
            "['f5', 'd6', 'c3']",
            "[f5, d6, c3]",
            "`f5d6c3`",
            "**f5d6c3**",
            "* f5 d6\n* c3",
            "> f5 d6 c3",
            "1.f5d62.c3",
            "1) f5 d6 2) c3",
            "1 f5 d6\n2 c3",
            "1. f5 d6 2 c3",
            "1. f5 1... d6 2. c3",
            "1. f5\n1… d6\n2. c3",
            "1. f5 d6 2. c3 3.",
            "1. f5 4-1\n2. d6 3-3\n3. c3 5-2",
            "f5 +0.5 d6 -1 c3 0:03",
            "f5! d6?! c3 $1",
            "f5 50% d6 c3",
            "| # | Black | White |\n|---|---|---|\n| 1 | f5 | d6 |\n| 2 | c3 | |",
            "1. f5 {about 50\n% sure} d6 2. c3",
            "1. f5 (1. d3\n# c3) d6 2. c3",
            "1. f5 {a {nested} (remark} d6 2. c3",
            "f5 d6 c3 # or c4",
            "f5 d6 c3 // or c4",
            "f5d6c3% or c4",
            "f5 d6 c3 1 - 0",
            "f5 d6 c3 ½–½",
            "f5 d6 c3 White resigns",
            "f5 d6 c3 resigned",
            "f5 d6 c3 Tiger family",
            "f5d6c3 tiger",
            "f5d6c3 -- Tiger",
            "f5d6c3 虎定石",
            "f5d6c3 36 28",
            "f5d6c3 4",
            "f5d6c3+4",
            "f5 d6\n{\"sharp\"} c3",
            "Games (2024\nf5d6c3",
            "Black: Ann\nWhite: Bob\nf5 d6\nc3\nResult: 33-31",
        ],
        "f5d6c3",
    );
}

#[test]
fn any_other_word_is_an_error_that_names_it_and_its_line() {
    for word in ["3c", "c 3", "cc3", "с3", "c", "3", "cc", "c33", "c9", "j4", "c3x", "oops", "b 3"]
    {
        let named = format!("line 2: move 3: \"{}\"...", word.split(' ').next().unwrap());
        check(&[
            (&format!("\nf5 d6 {word}"), &named),
            (&format!("f5\nd6 {word}"), &named),
            (&format!("[Black \"a\"]\n1. f5 d6 2. {word} *"), &named),
            (&format!("f5 d6\n{word} d3"), "line 2: ..."),
            (&format!("f5\nd6\n{word}"), "line 3: move 3: ..."),
            (&format!("1. f5 d6\n2. {word}"), "line 2: move 3: ..."),
            (&format!("f5 d6 {word} d3"), "line 1: move 3: ..."),
        ]);
    }
    check(&[
        ("f5 d6 j4 c3", "line 1: move 3: \"j4\" is not a square from a1 to h8"),
        ("f5 oops d6", "line 1: move 2: \"oops\" is not a square from a1 to h8"),
        ("oops d6 c3", "line 1: move 1: \"oops\"..."),
        ("f5d6j4c3", "line 1: move 3: \"j4c3\"..."),
        ("+f5-d6+3", "line 1: move 3: ..."),
        ("z5d6c3 d3", "line 1: move 1: ..."),
        ("f5 d6 с3", "line 1: ...another alphabet"),
        ("f5 {a\nb} d6 j4", "line 2: move 3: ..."),
        ("f5 d6 Tiger c3", "line 1: move 3: \"Tiger\"..."),
        ("f5 d6 1-0 c3", "line 1: a move follows the result \"1-0\""),
        ("Black f5 White cc", "line 1: move 2: \"cc\"..."),
        ("Black f5 Black d6", "line 1: move 2: d6 is illegal for Black: it is White's turn"),
        ("f5 d6 (c3 d3", "line 1: a \"(\" is never closed"),
        ("1) f5 (d6\n2) c3", "line 1: a \"(\" is never closed"),
        ("1. f5 {oops d6 2. c3 {fine} d3", "line 1: a \"{\" is never closed"),
        ("f5 d6) c3", "line 1: move 2: ..."),
        ("f5d6a1", "line 1: move 3: a1 is illegal for Black: it flips nothing"),
        ("f5pa", "line 1: move 2: pass is illegal: White has a move"),
        ("c5e6f5", "line 1: ...mirrored"),
        ("Openings after f5", "line 1: ..."),
    ]);
}

#[test]
fn lines_make_one_game() {
    check_all(
        &[
            "f5 f6\ne6 f4\ne3 c5",
            "f5\tf6\ne6\tf4\ne3\tc5",
            "f5f6\ne6f4\ne3c5",
            "f5\nf6\ne6\nf4\ne3\nc5",
            "f5 f6\n\ne6 f4\n\ne3 c5",
            "Black White\n----- -----\nf5 f6\ne6 f4\ne3 c5",
            "1. f5 f6\n2. e6 f4\n3. e3 c5",
            "1. f5 f6\n\n2. e6 f4 3. e3 c5",
            "1,f5,f6\n2,e6,f4\n3,e3,c5",
            "f5f6e6f4\ne3c5",
            "f5 f6 e6 f4\nMidgame\ne3 c5",
            "1. f5 f6 3-3\n2. e6 f4 3. e3 c5",
            "Round 1\n1. f5 f6\nRound 2\n2. e6 f4\n3. e3 c5",
        ],
        "f5f6e6f4e3c5",
    );
    check(&[("f5 f6\ne6 f4", "f5f6e6f4"), ("f5d6c3d3\nc4f4f6f3e6e7", "f5d6c3d3c4f4f6f3e6e7")]);
}

#[test]
fn lines_make_several_games() {
    check(&[
        ("f5d6\nf5f6\nc4e3", "f5d6 | f5f6 | c4e3"),
        ("f5 d6\nf5 f6", "f5d6 | f5f6"),
        ("f5\nd3\nf5\ne6", "f5 | d3 | f5 | e6"),
        ("f5 d6 c3 d3 c4\nc4 e3 f5", "f5d6c3d3c4 | c4e3f5"),
        ("f5 f6\nNotes\ne6 f4", "f5f6 | e6f4"),
        ("#1 f5d6\n#2 f5f6", "f5d6 | f5f6"),
        ("f5d6\n33-31 f5f6e6f4\nf5f4", "f5d6 | f5f6e6f4 | f5f4"),
        ("1. f5d6\n2. f5f6\n3. f5f4", "f5d6 | f5f6 | f5f4"),
        ("1. f5 f6\n1. e6 f4", "f5f6 | e6f4"),
        ("f5f6 *\ne6f4 *", "f5f6 | e6f4"),
        ("Diagonal: f5f6\nOther: e6f4", "f5f6 | e6f4"),
        ("One,Two,f5f6\nThree,Four,e6f4", "f5f6 | e6f4"),
        ("Game 1\nf5 f6\nGame 2\ne6 f4", "f5f6 | e6f4"),
        ("f5 f6\ne6 f4\n\nf5 d6\nc3 d3", "f5f6e6f4 | f5d6c3d3"),
        ("f5\nf6\n\nf5\nd6", "f5f6 | f5d6"),
        ("1. f5d6c3\n2. c4e3f6", "f5d6c3 | c4e3f6"),
        ("1,f5d6\n2,c4e3", "f5d6 | c4e3"),
        ("f5d6\n\nc4e3", "f5d6 | c4e3"),
        ("f5 d6\nc3 d3\n\ne6 f4\ne3 f6", "f5d6c3d3 | e6f4e3f6"),
        ("d3 c3\nb3 d2\ne1 d6\nd7 e3\nf4\nf5 f6\ne6 f4", "d3c3b3d2e1d6d7e3f4 | f5f6e6f4"),
        ("f5d6c3d3c4\nf4f6\nf5f6e6f4e3\nc5c4", "f5d6c3d3c4f4f6 | f5f6e6f4e3c5c4"),
        ("f5d6\nf5a1\nf5f6", "f5d6 | line 2: move 2: a1... | f5f6"),
        ("f5d6\nf5a1", "f5d6 | line 2: move 2: a1..."),
        ("f5d6c3d3c4\nc4a1f6e6f5\nd3c3c4e3f4", "f5d6c3d3c4 | line 2: move 2: a1... | d3c3c4e3f4"),
        ("id,moves\n1,f5d6\n2,f5f6\n3,c4e3", "f5d6 | f5f6 | c4e3"),
        (
            "f5 d6 c3 d3 c4\nf5 d6 3c\nf5 f6 e6 f4 e3",
            "f5d6c3d3c4 | line 2: move 3: ... | f5f6e6f4e3",
        ),
        ("f5 d6 c3\nf5 f6 e6 f4 e3 a1", "f5d6c3 | line 2: move 6: a1..."),
        ("f5d6\nzz9\nf5f6", "f5d6 | line 2: move 1: \"zz9\"... | f5f6"),
        ("f5d6c3\nh5d6c3\nf5d6c5", "f5d6c3 | line 2: move 1: h5... | f5d6c5"),
        ("1\nf5d6\n2\nf5f6", "f5d6 | f5f6"),
        ("f5d6\njunk\nf5f6", "f5d6 | f5f6"),
        ("f5 d6\nc3 d3\n\nf5 d6\nc3 a1", "f5d6c3d3 | line 5: move 4: a1..."),
        ("f5 d6\nc3 a1\n\nf5 f6\ne6 f4", "line 2: move 4: a1... | f5f6e6f4"),
        ("1. f5 d6\n2. c3\n1. a1 d6", "f5d6c3 | line 3: move 1: a1..."),
        ("d3c3b3d2e1d6d7e3f4\na1d6", "d3c3b3d2e1d6d7e3f4 | line 2: move 1: a1..."),
    ]);
    assert_eq!(read("f5d6\nf5f6\nc4e3\n".repeat(500)).into_iter().flatten().count(), 1500);
}

#[test]
fn text_that_is_legal_in_two_ways_is_refused() {
    let twice_legal = ["f5f6\ne6f4", "f5 f6\n\ne6 f4\ne3"];
    check_all(&twice_legal, "line ...can continue the game above or start another");
    check(&[("f5f6\n\ne6f4", "f5f6 | line 3: this line can continue the game above...")]);
    check(&[("f5 d6\ne6 f4", "line 2: move 3: e6 is illegal...starts another game")]);
}

#[test]
fn a_line_is_no_game_of_its_own_just_because_that_would_be_legal() {
    check_all(
        &[
            "f5 d6 c5 f4 e3 c6\nd3 e3",
            "f5d6c5f4e3c6\nd3e3",
            "f5d6\ne6f4",
            "f5 d6 c3 d3\nc4 e3 f6 e6",
        ],
        "line ...if line ... starts another game, end each game with *",
    );
}

#[test]
fn what_may_be_a_game_is_not_passed_over_in_silence() {
    for comment in ["(f5,d6,c5) (f4,e3,c6)", "{f5d6}", "#Ann,Bob,f5d6", ";f5d6", "// f5 d6"] {
        let text = format!("f5f6e6f4\n{comment}\nf5d6c3d3");
        assert_eq!(summary(&text), "f5f6e6f4 | f5d6c3d3");
        check_warning(&text, "line 2 has moves only in a comment");
    }
    for row in ["5,-1,f5d6", "Ann;Bob;f5 d6", "f5d6\tAnn"] {
        check_warning(row, "line 1 has cells that no header names");
    }
    assert_eq!(warnings("# a1 is a corner\n1,f5,d6\n2,c3 (or c4 e3)"), "");
}

#[test]
fn a_gap_in_the_moves_is_refused() {
    check(&[
        ("1. f5 2. d6 3. c3 4. d3 7. c5 8. f4", "line 1: the move number 7 cannot follow 4..."),
        ("1. f5 d6\n2. c3 d3\n4. c5 f4", "line 3: the move number 4 cannot follow 2..."),
        ("1. f5 d6  3. c3 d3\n2. c5 f4", "line 2: the move number 2 cannot follow 3..."),
        ("1 f5 31 a1\n2 d6 32 a2", "line 1: the move number 31 cannot follow 1..."),
        ("f5 d6 ?? ?? c5 f4", "line 1: move 3: \"??\"..."),
        ("f5 d6 __ __ c5 f4", "line 1: move 3: \"__\"..."),
        ("(;GM[Othello]B[F5 D6];)", "line 1: ...more than one move"),
        ("(;GM[Othello]B[F5]W[D6/1/2 B[C3];)", "line 1: ...more than one move"),
        ("(;GM[2];B[fe];W[df]);B[cc])", "line 1: a move follows..."),
        ("(;GM[2];B[fe];WW[df])", "line 1: move 2: ..."),
        (r#"{"position":{"moves":[{"m":"f5"},{"M":"d6"}]}}"#, "line 1: ...move 2..."),
    ]);
    let before_pass = "1. d3 2. c3 3. b3 4. b2 5. f5 6. a3 7. a1 8. c1";
    for end in ["9. e3 10. d2", "10. e3 11. d2", "9. pass 10. e3 11. d2", "pass 9. e3 10. d2"] {
        check(&[(&format!("{before_pass} {end}"), "d3c3b3b2f5a3a1c1e3d2")]);
    }
}
