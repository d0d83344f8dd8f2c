//! Random games through every format and spelling, whole and damaged.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::board::sample::{mangled, seeded};
use crate::board::{Color, Square};

fn played_out(start: Position, choices: Vec<Index>) -> Game {
    let mut game = Game::new(start);
    for choice in choices {
        _ = game.play(Move::Pass);
        let moves: Vec<Square> = game.position().board.moves().into_iter().collect();
        if !moves.is_empty() {
            game.play(Move::Place(moves[choice.index(moves.len())])).unwrap();
        }
    }
    game
}

/// Openings, whole games and all between, of at least `shortest` moves.
fn game(shortest: usize) -> impl Strategy<Value = Game> {
    let length = prop_oneof![shortest..shortest + 6, shortest..60, Just(60)];
    let choices = length.prop_flat_map(|length| prop::collection::vec(any::<Index>(), length));
    choices.prop_map(|choices| played_out(Position::START, choices))
}

fn set_up_game() -> impl Strategy<Value = Game> {
    let choices = prop::collection::vec(any::<Index>(), 0..20);
    (game(1), choices).prop_map(|(before, choices)| played_out(before.position(), choices))
}

fn outcome() -> impl Strategy<Value = Outcome> {
    let color = || select(Color::BOTH.to_vec());
    prop_oneof![
        (-64..=64i32).prop_map(|margin| Outcome::Margin(margin.into())),
        color().prop_map(Outcome::Resignation),
        color().prop_map(Outcome::Timeout),
    ]
}

fn squares(game: &Game) -> Vec<String> {
    game.moves().iter().filter(|&&played| played != Move::Pass).map(Move::to_string).collect()
}

/// Ordinary ways to write the words of a game's moves.
const SPELLINGS: [fn(&[String]) -> String; 18] = [
    |moves| moves.concat(),
    |moves| moves.join(" ").to_uppercase(),
    |moves| moves.join(", "),
    |moves| moves.join("-"),
    |moves| moves.join("\n"),
    |moves| lines(moves, 2, |_, row| row.join(" ")),
    |moves| lines(moves, 2, |_, row| row.join("\t") + "\n"),
    |moves| lines(moves, 10, |_, row| row.join(" ")),
    |moves| lines(moves, 20, |_, row| row.concat()),
    |moves| lines(moves, 1, |number, row| format!("{number}. {}", row[0])),
    |moves| lines(moves, 2, |number, row| format!("{number}. {}", row.join(" "))),
    |moves| lines(moves, 2, |number, row| format!("{number},{}", row.join(","))),
    |moves| lines(moves, 2, |number, row| format!("{number}.{}", row.join(" "))).replace('\n', " "),
    |moves| format!("Ann v Bob\nGame 3: {} 33-31", moves.join(" ")),
    |moves| format!("Ann,Bob,{}", moves.concat()),
    |moves| {
        format!(
            "[Black \"Ann\"]\n\n{} *",
            lines(moves, 2, |number, row| format!("{number}. {}", row.join(" ")))
        )
    },
    |moves| serde_json::json!(moves).to_string(),
    |moves| format!("{START} X {}", moves.join(" ")),
];

fn lines(moves: &[String], width: usize, line: fn(usize, &[String]) -> String) -> String {
    (1..)
        .zip(moves.chunks(width))
        .map(|(number, row)| line(number, row))
        .collect::<Vec<_>>()
        .join("\n")
}

/// What a slip makes of a move: another square, a character lost, added or changed, or a word.
fn damaged(square: &str) -> impl Strategy<Value = String> + use<> {
    let (column, row) = (square[..1].to_owned(), square[1..].to_owned());
    let slips = [
        format!("{row}{column}"),
        format!("{column} {row}"),
        format!("{column}{square}"),
        format!("{square}{row}"),
        format!("{square}{column}"),
        format!("{column}{column}"),
        format!("{column}0"),
        format!("{column}9"),
        format!("i{row}"),
        format!("с{row}"),
        format!("({square}"),
        column,
        row,
    ];
    prop_oneof![
        select(slips.to_vec()),
        "[a-h][1-8]",
        select(&["f5", "d3", "c4", "e6"][..]).prop_map(String::from)
    ]
}

fn files_of_every_kind() -> Vec<Vec<u8>> {
    let mut files: Vec<Vec<u8>> = spellings().into_iter().map(String::into_bytes).collect();
    let diagram = (1..=8).map(|row| format!("{row} |X|O| | | | | | |\n")).collect::<String>();
    files.extend([
        wthor::wthor_file(0),
        format!("{START} X; D3:+2;").into(),
        (diagram + "X").into(),
        b"(;GM[2]CA[Shift_JIS]PW[\x88\xc9\x94\x5c]\nRE[B+4];B[fe])".to_vec(),
        br#"{"games":[{"moves":"f5"},["d3","c3"]]}"#.to_vec(),
    ]);
    files
}

/// Gives its bytes in pieces of these lengths, over and over.
struct Pieces<'a>(&'a [u8], std::iter::Cycle<std::slice::Iter<'a, usize>>);

impl std::io::Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(*self.1.next().unwrap());
        self.0.read(&mut buffer[..length])
    }
}

/// Several files in a row, in one of the ways to save them.
fn saved_files() -> impl Strategy<Value = Vec<u8>> {
    let files = prop::collection::vec(select(files_of_every_kind()), 1..4);
    (files, select(&["\n", "\r\n", "\r"][..]), 0..4).prop_map(|(files, line_end, encoding)| {
        let bytes = files.join(&b'\n');
        let text = String::from_utf8_lossy(&bytes).replace('\n', line_end);
        match encoding {
            0 => bytes,
            1 => text.into(),
            2 => text.chars().map(|c| c as u8).collect(),
            _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn games_survive_each_format(games in prop::collection::vec(prop_oneof![4 => game(0), 1 => set_up_game()], 1..6)) {
        let records: Vec<Record> = games.iter().cloned().map(Record::from).collect();
        for format in Format::ALL {
            let wanted: Vec<Game> = match format {
                Format::Obf => games.iter().map(|game| Game::new(game.position())).collect(),
                Format::Wthor => games.iter().filter(|game| game.start() == Position::START).cloned().collect(),
                _ => games.clone(),
            };
            let bytes = written(&records, format).0;
            let found: Vec<_> = read(&bytes).into_iter().map(|record| record.map(|record| record.game().clone())).collect();
            let is_equal = found == wanted.into_iter().map(Ok).collect::<Vec<_>>();
            prop_assert!(is_equal, "{}\n{}", String::from_utf8_lossy(&bytes), summary(&bytes));
        }
    }

    #[test]
    fn names_dates_and_results_survive(
        game in game(1),
        name in r#"[a-zé語\[\](){};:"'\\#%\n\r ]{0,12}"#,
        outcome in outcome(),
    ) {
        let name = format!("A{name}");
        let mut record = Record::from(game);
        record.set_name(Color::White, &name);
        record.set_tag("DT", "2024.03.09");
        record.set_outcome(outcome);
        for format in [Format::Ggf, Format::Sgf, Format::Pgn, Format::Json, Format::Csv] {
            let text = String::from_utf8(written(&[record.clone()], format).0).unwrap();
            let copy = super::record(&text);
            let wanted = if format == Format::Ggf { ggf::safe_value(&name) } else { plain_text(&name) };
            prop_assert_eq!(copy.name(Color::White), wanted, "{}", text);
            prop_assert_eq!((copy.game(), copy.outcome()), (record.game(), record.outcome()), "{}", text);
            prop_assert_eq!(date::Date::parse(copy.tag("DT").unwrap()), date::Date::parse("2024-03-09"));
        }
    }

    #[test]
    fn games_survive_each_spelling(game in game(2)) {
        for spell in SPELLINGS {
            let text = spell(&squares(&game));
            let found = summary(&text);
            // Two short paragraphs can be two openings as well.
            let is_ambiguous = text.contains("\n\n") && game.moves().len() <= 8 && found.contains("can continue");
            prop_assert!(found == transcript(&game) || is_ambiguous, "{}\n{}", text, found);
        }
    }

    #[test]
    fn a_damaged_move_gives_an_error_or_the_game_as_written(
        moves in (game(9), any::<Index>()).prop_flat_map(|(game, place)| {
            let moves = squares(&game);
            let place = place.index(moves.len());
            damaged(&moves[place]).prop_map(move |slip| [&moves[..place], &[slip], &moves[place + 1..]].concat())
        })
    ) {
        for spell in SPELLINGS {
            let text = spell(&moves);
            let is_sound = match &read(&text)[..] {
                [Ok(record)] => squares(record.game()) == moves,
                found => found.iter().any(Result::is_err),
            };
            prop_assert!(is_sound, "{}\n{}", text, summary(&text));
        }
    }

    #[test]
    fn the_pieces_in_which_bytes_arrive_change_nothing(
        bytes in prop_oneof![saved_files(), mangled(files_of_every_kind())],
        lengths in prop::collection::vec(prop_oneof![1..4usize, 1..100usize], 1..8),
        answers_boards: bool,
    ) {
        let all_found = |lengths: &[usize]| {
            let mut reader = ItemReader::new(Pieces(&bytes, lengths.iter().cycle())).unwrap();
            if answers_boards {
                reader.answer_boards_at_once();
            }
            format!("{:?} {:?}", Vec::from_iter(reader.by_ref()), reader.take_warnings())
        };
        prop_assert_eq!(all_found(&lengths), all_found(&[usize::MAX]));
    }

    #[test]
    fn mangled_files_give_only_games_that_can_be_written_and_read_again(
        bytes in mangled(files_of_every_kind()),
    ) {
        let entries = ItemReader::new(&bytes[..]).unwrap().entries().flatten();
        for record in entries.flat_map(|entry| entry.record) {
            for format in [Format::Ggf, Format::Sgf, Format::Pgn, Format::Json, Format::Moves, Format::Csv] {
                let copy = read(written(std::slice::from_ref(&record), format).0).remove(0).unwrap();
                prop_assert_eq!(copy.game(), record.game());
            }
        }
    }
}
