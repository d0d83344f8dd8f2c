//! Names in other encodings than UTF-8.

use encoding_rs::{Encoding, SHIFT_JIS};

use super::*;
use crate::board::Color::White;

fn names(bytes: &[u8]) -> Vec<String> {
    read(bytes).into_iter().map(|game| game.unwrap().name(White)).collect()
}

#[test]
fn sgf_is_read_in_the_encoding_that_it_declares() {
    for (label, name) in [
        ("Shift_JIS", "伊能"),
        ("GB2312", "王伟"),
        ("ISO-8859-2", "Łukasz"),
        ("Big5", "許功"),
        ("EUC-KR", "김"),
        ("KOI8-R", "Иван"),
    ] {
        let encoding = Encoding::for_label(label.as_bytes()).unwrap();
        for root in [format!("CA[{label}]PW[{name}]"), format!("PW[{name}]\nCA[{label}]")] {
            let text = format!("(;GM[2]{root}\nRE[B+4];B[fe])");
            for bytes in [encoding.encode(&text).0.into_owned(), format!("\u{feff}{text}").into()] {
                let game = read(&bytes).remove(0).unwrap();
                assert_eq!(
                    (&*game.name(White), game.outcome()),
                    (name, Some(Outcome::Margin(4.0)))
                );
                assert_eq!(warnings(&bytes), "");
            }
        }
    }
}

#[test]
fn a_file_has_one_encoding_and_one_that_it_does_not_name_is_told() {
    let filler = "[White \"Ann\"] 1. f5 *\n".repeat(10_000);
    let text = format!("{filler}[White \"山田\"]\n1. f5 *\n[White \"鈴木\"]\n1. f5 *\n");
    let bytes = SHIFT_JIS.encode(&text).0;
    check_warning(&bytes, "line 10001 has text that is not UTF-8");
    let is_right = names(&bytes)[10_000..] == ["山田", "鈴木"];
    assert_eq!(is_right, warnings(&bytes).contains("reading it as Shift_JIS"));
    assert_eq!(names(b"white,moves\nZo\xe9,f5\nS\xf8ren,f5"), ["Zoé", "Søren"]);
}

#[test]
fn bytes_that_do_not_fit_the_encoding_are_told() {
    check_warning(
        b"white,moves\nZo\xc3\xa9,f5\nS\xf8ren,f5",
        "line 3 has bytes that are not UTF-8",
    );
    check_warning(b"(;GM[2]CA[UTF-8]PW[Zo\xe9];B[fe])", "line 1 has bytes that are not UTF-8");
    check_warning("(;GM[2]CA[ISO-8859-1]PW[Zoé];B[fe])", "line 1 looks like UTF-8");
    let joined = b"(;GM[2]CA[UTF-8]PW[Zo\xc3\xa9];B[fe])\n(;GM[2]CA[ISO-8859-2]PW[\xa3uk];B[fe])";
    assert!(summary(joined).starts_with("f5 | line 2: the game declares ISO-8859-2"));
    for bytes in [&b"f\x005\x00"[..], b"\x00f\x005", b"PK\x03\x04\x14\x00"] {
        let error = ItemReader::new(bytes).unwrap().next().unwrap().unwrap_err();
        assert!(error.to_string().contains("binary file or UTF-16 without a byte-order mark"));
    }
}

#[test]
fn too_little_text_to_show_its_encoding_gets_the_cause_and_the_cure() {
    let bytes = SHIFT_JIS.encode("[Black \"山田\"]\n[White \"鈴木\"]\n1. f5 *\n").0;
    check_warning(&bytes, "line 1 has text that is not UTF-8, and the file names no encoding");
    check_warning(&bytes, "If names look wrong, save the file as UTF-8");
}
