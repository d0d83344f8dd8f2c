//! WTHOR's binary files, and their lists of names.

use super::*;
use crate::board::Color::{self, Black, White};
use crate::formats::record::TheoreticalScore;

/// One game of 2024, which Black wins 40-24 and would have won 41-23.
pub fn wthor_file(padding: u8) -> Vec<u8> {
    let mut file = vec![20, 24, 1, 2, 1, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 24, 0];
    file.extend([0, 0, 5, 0, 6, 0, 40, 41, 34, 33, 32, 22, 56, 31, 11, 13, 35]);
    file.resize(84, padding);
    file
}

/// That file with some of its bytes changed.
fn patched(changes: &[(usize, u8)]) -> Vec<u8> {
    let mut file = wthor_file(0);
    changes.iter().for_each(|&(place, byte)| file[place] = byte);
    file
}

fn only_game(bytes: &[u8]) -> Record {
    let [game] = read(bytes).try_into().unwrap();
    game.unwrap()
}

#[test]
fn files_may_be_padded_or_joined_but_not_damaged() {
    let file = wthor_file(0);
    let joined = [wthor_file(92), file.clone(), b"\r\n".to_vec()].concat();
    assert_eq!(summary(joined), [PASS; 2].join(" | "));
    assert_eq!(summary(patched(&[(12, 0)])), PASS);
    for (bytes, cause) in [
        (file[..50].to_vec(), "cut short"),
        ([&file, &file[16..]].concat(), "goes on after the games"),
        ([&file, &[0; 20][..], &file].concat(), "goes on after the games"),
        (patched(&[(28, 0)]), "move 5: 0 is not a square"),
        (patched(&[(12, 10)]), "board size 10"),
        (patched(&[(13, 1)]), "solitaires"),
        (patched(&[(4, 0), (8, 3)]), "list of names"),
    ] {
        assert!(summary(&bytes).contains(cause), "{}", summary(&bytes));
    }
}

#[test]
fn a_game_is_read_with_its_scores_and_written_back_byte_for_byte() {
    let game = only_game(&wthor_file(0));
    assert_eq!(Color::BOTH.map(|color| game.name(color)), ["player 5", "player 6"]);
    assert_eq!((game.year(), game.outcome()), (Some(2024), Some(Outcome::Margin(16.0))));
    let (bytes, losses) = written(&[game], Format::Wthor);
    // The first four bytes are the day of writing.
    assert_eq!((&bytes[4..], losses), (&wthor_file(0)[4..], vec![]));

    let theoretical = |changes| only_game(&patched(changes)).theoretical_score;
    assert_eq!(theoretical(&[]), Some(TheoreticalScore { empties: 24, black_discs: 41 }));
    assert_eq!(theoretical(&[(14, 0)]).unwrap().empties, 22);
    assert_eq!([theoretical(&[(14, 1)]), theoretical(&[(23, 65)])], [None, None]);
}

#[test]
fn games_of_two_years_or_depths_lose_them() {
    let games = [wthor_file(0), patched(&[(10, 0xe9), (14, 22)])].map(|file| only_game(&file));
    let (bytes, losses) = written(&games, Format::Wthor);
    assert_eq!(losses, [Loss::Years, Loss::TheoreticalScores]);
    for game in read(&bytes).into_iter().map(Result::unwrap) {
        assert_eq!((game.year(), game.theoretical_score), (None, None));
    }
    assert_eq!(bytes[22..24], [40, 40]);
}

#[test]
fn an_odd_margin_is_rounded_away_from_a_draw() {
    for (result, stored) in [("+1", 2.0), ("-1", -2.0), ("-10", -10.0), ("-64:r", -64.0)] {
        let mut game = Record::from(sample::game("f5"));
        game.set_tag("RE", result);
        let copy = only_game(&written(&[game], Format::Wthor).0);
        assert_eq!(copy.outcome(), Some(Outcome::Margin(stored)));
    }
}

#[test]
fn names_go_into_lists_that_only_grow() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("club.wtb");
    let save = |black: &str, white: &str| {
        let mut game = Record::from(sample::game("d3c3b3d2e1d6d7e3f4"));
        game.set_name(Black, black);
        game.set_name(White, white);
        let mut file = GameFile::create(&path, Format::Wthor).unwrap();
        file.write(&game).unwrap();
        let losses = Vec::from_iter(file.commit().unwrap().0);
        let copy = GameReader::open(&path).unwrap().next().unwrap().unwrap();
        let numbers = [18, 20].map(|place| std::fs::read(&path).unwrap()[place]);
        (Color::BOTH.map(|color| copy.name(color)).join("/"), numbers, losses)
    };
    let altered = vec![Loss::NameSpellings];
    assert_eq!(save("Zoé", "Ann"), ("Zoé/Ann".into(), [1, 2], vec![]));
    assert_eq!(save("Ann", ""), ("Ann/".into(), [2, 0], vec![]));
    assert_eq!(save("Li 黒", "Zoé"), ("Li ?/Zoé".into(), [3, 1], altered.clone()));
    assert_eq!(save(&"a".repeat(20), "Ann"), ("a".repeat(19) + "/Ann", [4, 2], altered));
    assert_eq!(save("player 7", "Cy"), ("player 7/Cy".into(), [7, 8], vec![]));
}

#[test]
fn the_databases_own_lists_are_read_and_never_changed() {
    let folder = tempfile::tempdir().unwrap();
    let [shared, path] = ["WTHOR.TRN", "club.wtb"].map(|name| folder.path().join(name));
    let mut list = [&wthor_file(0)[..16], b"World Championship"].concat();
    list.resize(16 + 26, 0);
    std::fs::write(&shared, &list).unwrap();
    std::fs::write(&path, wthor_file(0)).unwrap();
    let event =
        || GameReader::open(&path).unwrap().next().unwrap().unwrap().event().map(String::from);
    assert_eq!(event().unwrap(), "World Championship");

    // A game without an event must not become part of tournament 0.
    let mut file = GameFile::create(&path, Format::Wthor).unwrap();
    file.write(&sample::game("f5").into()).unwrap();
    file.commit().unwrap();
    assert_eq!((event(), std::fs::read(&shared).unwrap()), (None, list));
}
