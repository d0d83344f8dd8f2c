//! `montano hint`, and through it the reader that all commands share.

use crate::support::*;

#[test]
fn every_way_to_write_a_position_gives_the_same_hints() {
    let (moves, grid) = (format!("{PASS}f6"), Grid::after(&format!("{PASS}f6")));
    let cells = grid.board_string().replace('X', "*");
    let copied_board: String = (0..8).map(|row| format!("{}\n", &cells[8 * row..][..8])).collect();
    let spellings = [
        moves.to_uppercase(),
        format!("{}PAF6", PASS.to_uppercase()),
        "1. d3 c3 2. b3 b2 3. f5 a3\n4. a1 c1 5. -- f6".to_owned(),
        "[Event \"x\"]\n[Black \"a\"]\n\n1. d3 c3 2. b3 b2 3. f5 a3 4. a1 c1 5. f6 *".to_owned(),
        format!("1 {}", ggf("5:00", &moves, "")),
        grid.board_string(),
        format!("{copied_board}{}", &cells[65..]),
    ];
    let folder = Folder::new();
    // A bare board has no opening's name.
    let hints = |source: &str| {
        folder.run(&format!("hint '{source}' -n 3 --depth 4")).text().replace(" (Diagonal)", "")
    };
    let expected = hints(&moves);
    assert_eq!(expected.lines().count(), 5);
    for spelling in spellings {
        assert_eq!(hints(&spelling), expected, "{spelling}");
        let dressed =
            format!("\u{feff}My games\n\n# Ren\u{e9}\n{spelling}\n").replace('\n', "\r\n");
        let wide: Vec<u8> = dressed.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for content in [dressed.into_bytes(), wide] {
            folder.write("game", content);
            assert_eq!(hints("game"), expected, "{spelling}");
        }
    }
}

#[test]
fn json_has_scores_and_lines() {
    let hints = run(&format!("hint {END} -n 2 --json")).json();
    assert!(hints[0]["move"] == "b3" && hints[0]["score"] == 2 && hints[0]["exact"] == true);
    assert!(hints[1]["line"][0] == "a3" && hints.len() == 2);
    assert_eq!(run(&format!("hint {PASS} --depth 2 --json")).last_json()["move"], "pass");
    assert_eq!(run(&format!("hint {WIPE}")).text(), "The game is over: +64 for Black.\n");
}

#[test]
fn faults_are_named() {
    run("hint f5d6a1").fails(1, "game 1: move 3");
    run("hint f5d6a1").fails(1, "a1");
    run("hint missing.ggf").fails(1, "missing.ggf");
    run("hint f5 --game 2").fails(1, "no game 2");
}

/// Each trap is refuted by an edge move that the evaluation takes for a blunder.
#[test]
fn a_deep_search_sees_through_a_badly_misjudged_reply() {
    let traps = [
        ("f5d6c6b6c7f6f7g5e6c5f4d7c8e8h5d8f8f3e3d3b8e7b4b5a4g3a5g4c4g7g6h6c3h7d2c1e1c2g2", "f2"),
        ("f5d6c6f4e6d7e8f7f6g5f8c8g3e7g6c5h6h4h5h7e3d3b5f3g4h2c4c3", "d8"),
        ("f5f4e3d6e6f7c3f6g5g4g6h6h4h3h2f3g3c4f8g7h8d3c6", "f2"),
    ];
    let folder = Folder::new();
    for (moves, trap) in traps {
        let hint = folder.run(&format!("hint {moves} -n 1 --depth 16 --threads 1")).text();
        let best = hint.lines().nth(2).unwrap();
        assert!(!best.starts_with(trap), "{hint}");
    }
}
