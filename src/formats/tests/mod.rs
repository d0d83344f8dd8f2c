//! The reader and the writers together.

mod boards;
mod encodings;
mod loose;
mod properties;
mod records;
mod results;
mod tables;
mod writers;
mod wthor;

use super::*;
use crate::board::{Game, Move, Position, sample};

/// Black passes before the last move.
const PASS: &str = "d3c3b3b2f5a3a1c1e3";
const START: &str = "---------------------------OX------XO---------------------------";

fn entries(bytes: impl AsRef<[u8]>) -> Vec<Entry> {
    ItemReader::new(bytes.as_ref()).unwrap().entries().map(Result::unwrap).collect()
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<Record, Problem>> {
    entries(bytes).into_iter().map(|entry| entry.record).collect()
}

#[track_caller]
fn record(text: &str) -> Record {
    match &read(text)[..] {
        [Ok(record)] => record.clone(),
        _ => panic!("{text}\ngave {}", summary(text)),
    }
}

/// A game's discs, after `board:` if it has a start of its own.
fn transcript(game: &Game) -> String {
    let discs = game.moves().iter().filter(|&&played| played != Move::Pass);
    let start = if game.start() == Position::START { "" } else { "board:" };
    discs.fold(start.to_owned(), |text, played| text + &played.to_string())
}

/// Each game's transcript or error, with ` | ` between them.
fn summary(bytes: impl AsRef<[u8]>) -> String {
    let describe = |entry: Entry| match entry.record {
        Ok(record) => transcript(record.game()),
        Err(problem) => format!("line {}: {problem}", entry.line.unwrap_or(0)),
    };
    entries(bytes).into_iter().map(describe).collect::<Vec<_>>().join(" | ")
}

/// Checks the summary of each input. `...` in what is expected stands for any text of one entry.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let fits = |wanted: &str, found: &str| {
        let mut pieces = wanted.split("...");
        let start = found.strip_prefix(pieces.next().unwrap());
        let rest = start.and_then(|start| {
            pieces.try_fold(start, |rest, piece| Some(rest.split_once(piece)?.1))
        });
        rest.is_some_and(|rest| rest.is_empty() || wanted.contains("..."))
    };
    let mut failures = String::new();
    for (input, wanted) in cases {
        let found = summary(input);
        let (all_wanted, all_found) = (wanted.split(" | "), found.split(" | "));
        if all_wanted.clone().count() != all_found.clone().count()
            || !all_wanted.zip(all_found).all(|(wanted, found)| fits(wanted, found))
        {
            failures += &format!("\n{input:?}\n  wanted {wanted}\n  found  {found}");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[track_caller]
fn check_all(inputs: &[&str], wanted: &str) {
    check(&inputs.iter().map(|&input| (input, wanted)).collect::<Vec<_>>());
}

/// All warnings, one a line.
fn warnings(bytes: impl AsRef<[u8]>) -> String {
    let mut reader = ItemReader::new(bytes.as_ref()).unwrap();
    reader.by_ref().for_each(drop);
    Vec::from_iter(reader.take_warnings().iter().map(Warning::to_string)).join("\n")
}

#[track_caller]
fn check_warning(bytes: impl AsRef<[u8]>, wanted: &str) {
    let found = warnings(&bytes);
    assert!(found.contains(wanted), "{}\ngave {found:?}", String::from_utf8_lossy(bytes.as_ref()));
}

fn written(records: &[Record], format: Format) -> (Vec<u8>, Vec<Loss>) {
    let mut bytes = Vec::new();
    let mut writer = GameWriter::new(&mut bytes, format);
    records.iter().for_each(|record| writer.write(record).unwrap());
    let losses = writer.finish().unwrap();
    (bytes, losses.0.into_iter().collect())
}

fn spellings() -> Vec<String> {
    let board = START.replace('X', "*");
    vec![
        PASS.to_owned(),
        "D3C3B3B2F5A3A1C1PAE3".to_owned(),
        "D3c3B3b2F5a3A1c1e3   Parallel (t3)".to_owned(),
        "d3, c3, b3, b2, f5, a3, a1, c1, pass, e3".to_owned(),
        "d3 c3\nb3 b2\nf5 a3\na1 c1\n--\ne3".to_owned(),
        "1. d3 c3 2. b3 b2\n3. f5 a3 4. a1 c1\n5. -- e3\n9-4".to_owned(),
        "+d3-c3+b3-b2+f5-a3+a1-c1-e3: -04 10".to_owned(),
        format!("{START} X {PASS}"),
        "[Black \"Zoé\"]\n[Result \"*\"]\n\n1. d3 {a1\nis bad} c3 (1... c5) 2. b3 b2 $1\n3. f5 a3 4. a1 c1 5. e3 *".to_owned(),
        format!("1 (;GM[Othello]PB[Zoé :;)]PW[a]b]TY[s8r20]BO[8 {board} *]B[d3//0.01]W[C3/1,50/5.0E-4]\nB[b3/x]W[b2]B[f5]W[a3]B[a1]W[c1]B[pass]W[e3];)"),
        "(;GM[2]FF[4]\nPB[Zoé \\] ;)];B[dc];W[cc];B[bc];W[bb]\n;B[fe];W[ac];B[aa];W[ca];W[ec])".to_owned(),
        "{\"black\": \"Zoé }\",\n \"moves\": \"d3c3b3b2f5a3a1c1e3\"}".to_owned(),
        format!("black;result;moves\n\"Zoé; \"\"Z\"\"\";;{PASS}"),
    ]
}

#[test]
fn every_spelling_and_encoding_gives_the_same_game() {
    for text in spellings() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        let spaced = text.replace('\n', "\n\n");
        let variants: [Vec<u8>; _] = [
            text.clone().into(),
            text.replace('\n', "\r").into(),
            format!("My games of 2024\n--------\n# a1 is a corner\n\n{spaced}\n\n% end").into(),
            utf16(&windows, u16::to_le_bytes),
            utf16(&windows, u16::to_be_bytes),
            text.chars().map(|c| c as u8).collect(),
            windows.into(),
        ];
        for bytes in variants {
            assert_eq!(summary(&bytes), PASS, "{}", String::from_utf8_lossy(&bytes));
            let name = read(&bytes).remove(0).unwrap().name(crate::board::Color::Black);
            assert_eq!(name.starts_with("Zoé"), text.contains("Zoé"));
        }
    }
}

#[test]
fn formats_may_follow_one_another() {
    assert_eq!(summary(spellings().join("\n")), vec![PASS; spellings().len()].join(" | "));
}

#[test]
fn a_bad_game_does_not_hide_the_next() {
    for bad in [
        "(;GM[Othello]B[F5",
        "(;TY[4];)",
        "f5f5",
        "1. f5 a1\n2. c3 d3",
        "[Size \"10\"]\n1. e4 *",
        "f5 (d6",
        "f5 {d6",
        &"f".repeat(2 << 20),
    ] {
        let records = read(format!("{bad}\n(;B[F5];)"));
        assert!(
            matches!(&records[..], [Err(_), Ok(good)] if *good.game() == sample::game("f5")),
            "{bad:.40}"
        );
    }
    check(&[
        ("(;GM[2];B[fe\n(;GM[2];B[fe])", "line 1: ...cut short | f5"),
        ("{\"moves\":[\"f5\",\n{\"moves\":\"f5\"}", "line 1: ...cut short | f5"),
        ("{\"moves\":[\"f\n{\"moves\":\"f5\"}", "line 1: ...cut short | f5"),
    ]);
}

#[test]
fn a_game_past_the_limit_is_refused_without_reading_on() {
    use std::io::Read;
    for (start, line) in [
        ("(;GM[Othello]CO[", "a;)\n"),
        ("{\"moves\":[", "1,\n"),
        ("[{\"moves\":[", "1,"),
        ("[", "\"f5\","),
        ("[Black \"a\"]", "$1\n"),
    ] {
        let body = line.repeat(1_100_000 / line.len()) + "\nf5";
        let endless = start.as_bytes().chain(body.as_bytes()).chain(std::io::repeat(b'\n'));
        let found = ItemReader::new(endless).unwrap().entries().map(|entry| entry.unwrap().record);
        assert_eq!(found.collect::<Vec<_>>(), [Err(Problem::GameTooLong)]);
    }
}

#[test]
fn a_failure_to_read_gives_no_shortened_game() {
    struct Failing;
    impl std::io::Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::Error::other("the disk is gone"))
        }
    }
    for start in [&b"1. f5 d6\n2. c3 d3\n"[..], &wthor::wthor_file(0)[..30]] {
        let items = Vec::from_iter(ItemReader::new(std::io::Read::chain(start, Failing)).unwrap());
        assert!(matches!(items[..], [Err(_)]), "{items:?}");
    }
}

#[test]
fn an_interrupted_read_is_tried_again() {
    /// Fails on every other call, and gives one byte on the rest.
    struct Halting<'a>(&'a [u8], bool);
    impl std::io::Read for Halting<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.1 = !self.1;
            if self.1 {
                return Err(std::io::ErrorKind::Interrupted.into());
            }
            std::io::Read::take(&mut self.0, 1).read(buffer)
        }
    }
    for file in [format!("A title of some length\r\n{PASS}\r\n").into(), wthor::wthor_file(0)] {
        let mut games = GameReader::new(Halting(&file, false)).unwrap();
        assert_eq!(transcript(games.next().unwrap().unwrap().game()), PASS);
    }
}
