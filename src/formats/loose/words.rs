//! Splits text into words, and says what each one is.

use crate::board::{Color, Move, Square};
use crate::formats::outcome::WrittenResult;

/// These end a word, as white space does.
const SEPARATORS: &str = ",;:|/\\\"'`[]<>=“”‘’«»「」→⇒•·、。│";
/// These say that a word is a field of its own.
const DELIMITERS: &str = ",;:|\t│";
/// These may stand in a word of moves, as in `+f5-d6!`.
const PUNCTUATION: [char; 7] = ['+', '-', '.', '!', '?', '*', '_'];
/// Words that say nothing that the moves do not.
const KEYWORDS: [&str; 12] = [
    "move", "moves", "play", "plays", "played", "then", "and", "to", "turn", "no", "result",
    "score",
];
/// Words that may follow the last move, even in small letters.
const ENDINGS: [&str; 12] = [
    "resign", "resigns", "resigned", "wins", "won", "loses", "lost", "draw", "drawn", "time",
    "timeout", "end",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Move(Move),
    /// `1.`, `1)` and `#1` are marked as numbers. A bare `1` could be a move that lost its letter.
    Number {
        value: u32,
        marked: bool,
    },
    /// A bare `B` could be a move that lost its digit.
    Color {
        color: Color,
        marked: bool,
    },
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// Moves, move numbers and colours, as in `1.f5d6`.
    Parts(Vec<Part>),
    /// A score, a time, a date or a glyph such as `$1`.
    Figure,
    Keyword,
    Result(WrittenResult),
    /// A word of three letters or more.
    Name,
    /// Any shorter word, or a symbol.
    Short,
    /// A letter and a digit that name no square, such as `j4` or `3c`.
    NearMove,
    /// A word of moves with a slip in it. Holds what precedes the slip, and the length of that.
    Slip(Vec<Part>, usize),
}

#[derive(Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub line: usize,
    pub kind: Kind,
    /// The first of the [`DELIMITERS`] between this word and the next.
    pub delimiter: Option<char>,
}

impl Word<'_> {
    pub fn parts(&self) -> &[Part] {
        match &self.kind {
            Kind::Parts(parts) | Kind::Slip(parts, _) => parts,
            _ => &[],
        }
    }

    /// The value of a word that is only a number, and whether it is marked as one.
    pub fn number(&self) -> Option<(u32, bool)> {
        match (&self.kind, self.parts()) {
            (Kind::Parts(_), &[Part::Number { value, marked }]) => Some((value, marked)),
            _ => None,
        }
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.parts().iter().filter_map(|part| match part {
            Part::Move(played) => Some(*played),
            _ => None,
        })
    }

    /// Whether it has a square, or was meant to.
    pub fn has_squares(&self) -> bool {
        matches!(self.kind, Kind::Slip(..)) || self.moves().any(|played| played != Move::Pass)
    }

    /// Whether it can only be part of a label or a title.
    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Short | Kind::NearMove)
    }

    /// Whether it reads as the start of a name or of a remark on how the game ended.
    pub fn is_proper(&self) -> bool {
        let is_ending = ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(self.text));
        self.kind == Kind::Name && (is_ending || !self.text.starts_with(char::is_lowercase))
    }
}

/// Adds the words of one line to `words`.
pub fn split<'a>(line: usize, text: &'a str, words: &mut Vec<Word<'a>>) {
    let is_separator =
        |c: char| !c.is_ascii_alphanumeric() && (c.is_whitespace() || SEPARATORS.contains(c));
    let mut rest = text.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let length = result_length(rest).unwrap_or_else(|| {
            // The colons and slashes of a time or a date do not end it.
            let figure = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ":/".contains(c));
            let figure = rest[..rest.len() - figure.len()].trim_end_matches([':', '/']).len();
            rest[figure..].find(is_separator).map_or(rest.len(), |end| figure + end)
        });
        let (text, after) = rest.split_at(length);
        rest = after.trim_start_matches(is_separator);
        let delimiter = after[..after.len() - rest.len()].chars().find(|&c| DELIMITERS.contains(c));
        match kind_of(text) {
            Kind::Parts(parts) if parts.is_empty() => {}
            kind => words.push(Word { text, line, kind, delimiter }),
        }
    }
}

/// The length of a result that has separators in it: `1/2-1/2`, or `37 - 27` at the end of a line.
fn result_length(text: &str) -> Option<usize> {
    if text.starts_with("1/2-1/2") {
        return Some(7);
    }
    let is_spaced = text.len() < 12 && text.contains(" - ");
    is_spaced.then(|| WrittenResult::parse(&text.replace(' ', "")).map(|_| text.len()))?
}

fn kind_of(word: &str) -> Kind {
    let is_one_of = |names: &[&str]| {
        names.iter().any(|name| name.eq_ignore_ascii_case(word.trim_end_matches('.')))
    };
    let color = |color| Kind::Parts(vec![Part::Color { color, marked: word.len() > 1 }]);
    let result = if word.contains(' ') {
        WrittenResult::parse(&word.replace(' ', ""))
    } else {
        WrittenResult::parse(word)
    };
    if let Some(result) = result {
        return Kind::Result(result);
    } else if is_figure(word) {
        return Kind::Figure;
    } else if matches!(word, "??" | "__") {
        // By itself, it may stand for a move that nobody could read.
        return Kind::Short;
    }
    // A score may be joined to moves that have no signs between them, as in `f5d6+4`.
    let is_scored = |&(moves, score): &(&str, &str)| {
        moves.len() > 2 && moves.chars().all(char::is_alphanumeric) && score.parse::<f64>().is_ok()
    };
    let unscored = word.split_once(['+', '-']).filter(is_scored).map_or(word, |(moves, _)| moves);
    let (parts, length) = leading_parts(unscored);
    if length == unscored.len() {
        Kind::Parts(parts)
    } else if is_one_of(&["black", "b", "x"]) {
        color(Color::Black)
    } else if is_one_of(&["white", "w", "o"]) {
        color(Color::White)
    } else if is_one_of(&["passes", "passed"]) {
        Kind::Parts(vec![Part::Move(Move::Pass)])
    } else if is_one_of(&KEYWORDS) {
        Kind::Keyword
    } else if is_slip(word) {
        Kind::Slip(parts, length)
    } else {
        kind_of_text(word)
    }
}

/// A number that is no move number: it has a sign, a fraction, a unit or several fields.
fn is_figure(word: &str) -> bool {
    let unsigned = word.strip_prefix(['+', '-', '$']).unwrap_or(word);
    let number =
        unsigned.strip_suffix(['%', 's']).filter(|number| number.len() > 1).unwrap_or(unsigned);
    let mut fields = number.split(['.', ':', '/', '-']);
    let is_digits =
        |field: &str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
    fields.all(is_digits) && (!is_digits(word) || word.starts_with('0') && word.len() > 2)
}

/// The moves, numbers and colours that `word` starts with, and their length.
fn leading_parts(word: &str) -> (Vec<Part>, usize) {
    let (mut parts, mut rest) = (Vec::new(), word);
    while let Some(symbol) = rest.chars().next() {
        let number = rest.strip_prefix('#').filter(|_| rest.len() == word.len()).unwrap_or(rest);
        let after_number = number.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_number.len() < number.len() {
            let value = number[..number.len() - after_number.len()].parse().unwrap_or(u32::MAX);
            // `1...` stands before White's move, and so starts no game.
            let value = if after_number.starts_with("..") { 0 } else { value };
            let marked = symbol == '#' || after_number.starts_with(['.', ')']);
            parts.push(Part::Number { value, marked });
            rest = after_number.trim_start_matches(['.', ')']);
        } else if rest.starts_with("---") {
            rest = rest.trim_start_matches('-');
        } else if let Some((played, after)) = leading_move(rest) {
            parts.push(Part::Move(played));
            rest = after;
        } else {
            match symbol {
                '●' | '⚫' | '黒' => {
                    parts.push(Part::Color { color: Color::Black, marked: true })
                }
                '○' | '⚪' | '白' => {
                    parts.push(Part::Color { color: Color::White, marked: true })
                }
                _ if PUNCTUATION.contains(&symbol)
                    || ('\u{2500}'..='\u{257f}').contains(&symbol) => {}
                _ => break,
            }
            rest = &rest[symbol.len_utf8()..];
        }
    }
    (parts, word.len() - rest.len())
}

/// `a10` is no move, but `f5d62.c3` starts with two.
fn leading_move(text: &str) -> Option<(Move, &str)> {
    let length =
        if text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass")) { 4 } else { 2 };
    let (played, after) = (text.get(..length)?.parse().ok()?, &text[length..]);
    let after_digits = after.trim_start_matches(|c: char| c.is_ascii_digit());
    (after_digits.len() == after.len() || after_digits.starts_with('.')).then_some((played, after))
}

/// The word without a move number or punctuation at its ends.
fn core(word: &str) -> &str {
    let numbered = word.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')']);
    numbered.unwrap_or(word).trim_matches(PUNCTUATION)
}

/// Whether the word starts with a square, or has a square and another letter with one digit.
fn is_slip(word: &str) -> bool {
    let (word, bytes) = (core(word), core(word).as_bytes());
    let is_digit = |place: usize| bytes.get(place).is_some_and(u8::is_ascii_digit);
    let is_square = |place: usize| {
        word.get(place..place + 2).is_some_and(|text| text.parse::<Square>().is_ok())
    };
    let pairs = || {
        (0..bytes.len())
            .filter(|&place| !is_digit(place) && is_digit(place + 1) && !is_digit(place + 2))
    };
    is_square(0) || pairs().any(is_square) && pairs().count() >= 2
}

fn kind_of_text(word: &str) -> Kind {
    let word = core(word);
    let letters = word.matches(char::is_alphabetic).count();
    let without_digits = word.trim_matches(|c: char| c.is_ascii_digit());
    let is_round = word.starts_with('R') && without_digits == "R";
    let is_ordinal =
        ["st", "nd", "rd", "th"].iter().any(|end| without_digits == *end && word.ends_with(end));
    // Chinese and Japanese words are short, and have no capitals.
    let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    if word.chars().count() <= 3 && word.contains(char::is_numeric) && !is_round && !is_ordinal {
        Kind::NearMove
    } else if letters >= 3 || word.contains(is_caseless) {
        Kind::Name
    } else {
        Kind::Short
    }
}
