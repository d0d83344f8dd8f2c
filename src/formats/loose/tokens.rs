//! Splits a line into moves, numbers, colours, results and other words.

use crate::board::{Color, Move, Square};
use crate::formats::outcome::WrittenResult;

/// These end a word, as white space does.
const SEPARATORS: &str = ",;:|/\\\"'`[]<>=“”‘’«»「」→⇒•·、。│";
/// These may stand in a word of moves, as in `+f5-d6!`.
const PUNCTUATION: [char; 7] = ['+', '-', '.', '!', '?', '*', '_'];
/// These words say nothing that the moves do not.
pub const KEYWORDS: &str = "move moves play plays played then and to turn no result score";
/// These words speak of how a game ended.
const ENDINGS: &str = "resign resigns resigned wins won loses lost draw drawn time timeout end";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Move(Move),
    /// The `1...` before a move of White has the value 0.
    Number(u32),
    Color(Color),
    Result(WrittenResult),
    /// A score, a time, a date, a glyph such as `$1`, or a keyword.
    Filler,
    /// A word of three letters or more.
    Name,
    /// Any shorter word, or a symbol.
    Short,
    /// A letter and a digit that name no square, such as `j4` or `3c`.
    NearMove,
    /// The rest of a word of moves, from its first slip on.
    Slip,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The word is kept for messages, unless the token is a move.
    pub text: String,
    pub line: usize,
    /// The token stands in the same word as the one before.
    pub is_joined: bool,
    /// The mark after the word that sets it apart as a label or a cell.
    pub delimiter: Option<char>,
}

impl Token {
    pub fn square(&self) -> Option<Square> {
        if let Kind::Move(Move::Place(square)) = self.kind { Some(square) } else { None }
    }

    pub fn number(&self) -> Option<u32> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }

    pub fn color(&self) -> Option<Color> {
        if let Kind::Color(color) = self.kind { Some(color) } else { None }
    }

    pub fn result(&self) -> Option<WrittenResult> {
        if let Kind::Result(result) = self.kind { Some(result) } else { None }
    }

    /// Tells whether it is a square, or was meant to be one.
    pub fn is_square(&self) -> bool {
        matches!(self.kind, Kind::Move(Move::Place(_)) | Kind::Slip)
    }

    pub fn is_move(&self) -> bool {
        matches!(self.kind, Kind::Move(_) | Kind::Slip)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Short | Kind::NearMove)
    }

    pub fn is_capitalised(&self) -> bool {
        let is_name = self.kind == Kind::Name && !self.text.starts_with(char::is_lowercase);
        is_name || self.is_text() && matches!(self.text.as_bytes(), [b'A'..=b'Z', b'a'..=b'z'])
    }

    /// Tells whether it shows a label to be one, and no mistyped move.
    pub fn is_label(&self) -> bool {
        let is_cell = self.kind == Kind::Name && self.delimiter.is_some();
        is_cell || self.delimiter == Some(':') || self.is_capitalised() || self.result().is_some()
    }

    pub fn is_ending(&self) -> bool {
        self.kind == Kind::Name && is_among(&self.text, ENDINGS)
    }

    /// Tells whether it is a bare number or letter, which could be a move that lost a character.
    pub fn is_half_a_move(&self) -> bool {
        let is_row = self.number().is_some_and(|number| number < 99 && (number + 9) % 10 < 8);
        let is_letter = self.color().is_some() && self.text.len() == 1;
        is_letter || is_row && !self.text.contains(['.', ')', '#'])
    }
}

pub fn is_among(word: &str, names: &str) -> bool {
    names.split(' ').any(|name| name.eq_ignore_ascii_case(word.trim_end_matches('.')))
}

pub fn split(line: usize, text: &str) -> Vec<Token> {
    let is_separator =
        |c: char| !c.is_ascii_alphanumeric() && (c.is_whitespace() || SEPARATORS.contains(c));
    let (mut rest, mut tokens) = (text.trim_start_matches(is_separator), Vec::new());
    while !rest.is_empty() {
        // The colons and slashes of a time or a date do not end it.
        let figure = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ":/".contains(c));
        let figure = rest[..rest.len() - figure.len()].trim_end_matches([':', '/']).len();
        let length = rest[figure..].find(is_separator).map_or(rest.len(), |end| figure + end);
        let result = WrittenResult::leading(rest, length);
        let (word, after) = rest.split_at(result.map_or(length, |(_, length)| length));
        let (mut kinds, shown) =
            result.map_or_else(|| kinds_of(word), |(result, _)| (vec![Kind::Result(result)], word));
        rest = after.trim_start_matches(is_separator);
        // A dash before a name is no pass.
        let is_name = matches!(rest.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..]);
        kinds.retain(|_| word != "--" || !is_name);
        let delimiter = after[..after.len() - rest.len()].chars().find(|&c| ",;:|\t│".contains(c));
        tokens.extend(kinds.into_iter().enumerate().map(|(place, kind)| {
            let text = if matches!(kind, Kind::Move(_)) { "" } else { shown }.to_owned();
            Token { kind, text, line, is_joined: place > 0, delimiter }
        }));
    }
    tokens
}

/// Returns what a word holds, and the part of it that a message shows.
fn kinds_of(word: &str) -> (Vec<Kind>, &str) {
    // A score may be joined to moves that have no signs between them, as in `f5d6+4`.
    let is_scored = |&(moves, score): &(&str, &str)| {
        moves.len() > 2 && moves.chars().all(char::is_alphanumeric) && score.parse::<f64>().is_ok()
    };
    let unscored = word.split_once(['+', '-']).filter(is_scored).map_or(word, |(moves, _)| moves);
    let (kinds, rest) = leading_kinds(unscored);
    let kind = match word {
        _ if is_figure(word) => Kind::Filler,
        // By itself, it may stand for a move that nobody could read.
        "??" | "__" => Kind::Short,
        _ if rest.is_empty() => return (kinds, word),
        _ if is_among(word, KEYWORDS) => Kind::Filler,
        _ if is_among(word, "black b x") => Kind::Color(Color::Black),
        _ if is_among(word, "white w o") => Kind::Color(Color::White),
        _ if is_among(word, "passes passed") => Kind::Move(Move::Pass),
        _ => match kind_of_text(word) {
            Kind::Slip if word.len() > 4 => return ([kinds, vec![Kind::Slip]].concat(), rest),
            kind => kind,
        },
    };
    (vec![kind], word)
}

/// A figure is no move number, as it has a sign, a fraction, a unit or several fields.
fn is_figure(word: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let number = word.trim_start_matches(['+', '-', '$']).trim_end_matches('%');
    let number = number.strip_suffix('s').filter(|number| number.len() > 1).unwrap_or(number);
    number.split(['.', ':', '/', '-']).all(is_digits)
        && (!is_digits(word) || word.starts_with('0') && word.len() > 2)
}

/// Returns the moves, numbers and colours that `word` starts with, and its rest.
fn leading_kinds(word: &str) -> (Vec<Kind>, &str) {
    let (mut kinds, mut rest) = (Vec::new(), word);
    while let Some(symbol) = rest.chars().next() {
        let number = rest.strip_prefix('#').filter(|_| rest.len() == word.len()).unwrap_or(rest);
        let after = number.trim_start_matches(|c: char| c.is_ascii_digit());
        if after.len() < number.len() {
            let value = number[..number.len() - after.len()].parse().unwrap_or(u32::MAX);
            kinds.push(Kind::Number(if after.starts_with("..") { 0 } else { value }));
            rest = after.trim_start_matches(['.', ')']);
        } else if rest.starts_with("---") {
            rest = rest.trim_start_matches('-');
        } else if let Some((played, after)) = leading_move(rest) {
            kinds.push(Kind::Move(played));
            rest = after;
        } else {
            match symbol {
                '●' | '⚫' | '黒' => kinds.push(Kind::Color(Color::Black)),
                '○' | '⚪' | '白' => kinds.push(Kind::Color(Color::White)),
                '\u{2500}'..='\u{257f}' => {}
                _ if PUNCTUATION.contains(&symbol) => {}
                _ => break,
            }
            rest = &rest[symbol.len_utf8()..];
        }
    }
    (kinds, rest)
}

/// `a10` is no move, but `f5d62.c3` starts with two.
fn leading_move(text: &str) -> Option<(Move, &str)> {
    let is_pass = text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass"));
    let (played, after) = text.split_at_checked(if is_pass { 4 } else { 2 })?;
    let after_digits = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let ends = after_digits.len() == after.len() || after_digits.starts_with('.');
    Some((played.parse().ok().filter(|_| ends)?, after))
}

fn kind_of_text(word: &str) -> Kind {
    let numbered = word.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')']);
    let word = numbered.unwrap_or(word).trim_matches(PUNCTUATION);
    let is_digit = |at: usize| word.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_square = |at: usize| word.get(at..at + 2).is_some_and(|s| s.parse::<Square>().is_ok());
    let pairs =
        || (0..word.len()).filter(|&at| !is_digit(at) && is_digit(at + 1) && !is_digit(at + 2));
    let letters = word.trim_matches(|c: char| c.is_ascii_digit());
    let is_rank = letters == "R" || is_digit(0) && is_among(letters, "st nd rd th");
    // Chinese and Japanese words are short, and have no capitals.
    let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    if is_square(0) || pairs().any(is_square) && pairs().count() >= 2 {
        Kind::Slip
    } else if word.chars().count() <= 3 && word.contains(char::is_numeric) && !is_rank {
        Kind::NearMove
    } else if word.matches(char::is_alphabetic).count() >= 3 || word.contains(is_caseless) {
        Kind::Name
    } else {
        Kind::Short
    }
}
