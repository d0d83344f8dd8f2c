//! Lines of moves: `f5d6c3`, `1. F5 d6`, `+f5-d6+c3: -04 10`, or a list followed by its name.

use super::record::excerpt;
use super::{MoveNote, Problem, Record};
use crate::board::Move;

/// What one line holds.
#[derive(Debug, Default)]
pub struct MoveLine {
    pub moves: Vec<Move>,
    /// The move number that it starts with.
    pub number: Option<u32>,
    /// It ends in a result, such as `37-27`.
    pub closed: bool,
    /// Something after `moves` that looks like a move but is none.
    pub typo: Option<String>,
}

impl MoveLine {
    pub fn parse(text: &str) -> Self {
        let mut line = Self::default();
        let text = text.split(['#', '%']).next().unwrap_or(text);
        let mut words = text
            .split(|c: char| c.is_whitespace() || ",;:\"".contains(c))
            .filter(|word| !word.is_empty());
        for word in words.by_ref() {
            if is_result(word) {
                line.closed = true;
                break;
            }
            let (known, rest) = (line.moves.len(), line.read_word(word));
            if rest.is_empty() {
                continue;
            }
            if looks_like_moves(word) {
                line.typo = Some(rest.to_owned());
                return line;
            }
            // A name, such as "Parallel", may well begin like a pass.
            line.moves.truncate(known);
            if words
                .any(|later| Self::default().read_word(later).is_empty() && looks_like_moves(later))
            {
                line.typo = Some(word.to_owned());
            }
            break;
        }
        line
    }

    /// Takes numbers, moves and their punctuation, and returns what it could not read.
    fn read_word<'a>(&mut self, mut word: &'a str) -> &'a str {
        while !word.is_empty() {
            let digits = word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len());
            let spelled = [4, 2]
                .into_iter()
                .find_map(|length| Some((word.get(..length)?.parse::<Move>().ok()?, length)));
            if digits > 0 {
                if self.moves.is_empty() {
                    self.number = word[..digits].parse().ok();
                }
                word = word[digits..].trim_start_matches(['.', ')']);
            } else if let Some((played, length)) =
                spelled.filter(|&(_, length)| !continues_row(&word[length..]))
            {
                self.moves.push(played);
                word = &word[length..];
            } else if let Some(rest) = word.strip_prefix(['+', '-', '.', '!', '?']) {
                word = rest;
            } else {
                break;
            }
        }
        word
    }

    /// Whether there is anything here but a title or a remark.
    pub fn has_moves(&self) -> bool {
        self.moves.iter().any(|&played| played != Move::Pass)
            || self.typo.is_some()
            || self.number.is_some() && !self.moves.is_empty()
    }

    /// Adds the moves to a game, as far as they are legal.
    pub fn play_into(&self, record: &mut Record) -> Result<(), Problem> {
        for &played in &self.moves {
            record.play(played, MoveNote::default())?;
        }
        self.typo.as_ref().map_or(Ok(()), |typo| {
            Err(Problem::Malformed(format!(
                "move {}: {} is not a square from a1 to h8",
                record.game().move_number(),
                excerpt(typo)
            )))
        })
    }

    /// How many of the moves can follow the game so far.
    pub fn legal_after(&self, record: &Record) -> usize {
        let mut game = record.game().clone();
        self.moves.iter().take_while(|&&played| game.play_with_implied_pass(played).is_ok()).count()
    }
}

/// The `0` of `a10`, but not the `2.` of `f5d62.c3`.
fn continues_row(after: &str) -> bool {
    after.starts_with(|c: char| c.is_ascii_digit())
        && !after.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('.')
}

fn is_result(word: &str) -> bool {
    let score = |side: &str| side == "1/2" || side.parse::<u8>().is_ok();
    word == "*" || word.split_once('-').is_some_and(|(black, white)| score(black) && score(white))
}

/// Starts with one letter and a digit, after any number or sign.
fn looks_like_moves(word: &str) -> bool {
    let word = word.trim_start_matches(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    let [column, row, ..] = word.as_bytes() else { return false };
    column.is_ascii_alphabetic() && row.is_ascii_digit()
}
