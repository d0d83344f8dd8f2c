//! Removes comments and variations, which may run over several lines.

use crate::board::Square;
use crate::formats::line_start::tag_start;
use crate::formats::lines::MAX_LINE_BYTES;
use crate::formats::problem::{Fault, malformed};
use crate::formats::text::{Line, Lines, fold, fold_char};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Loose,
    /// A semicolon starts a comment, and a tag starts the next game.
    Pgn,
}

/// A line without its asides, joined with the lines on which they end.
#[derive(Default)]
pub struct Stripped {
    /// The folded text of each line, with the line's number.
    pub pieces: Vec<(usize, String)>,
    pub had_aside: bool,
    /// An aside that is never closed. The text stops before it.
    pub unclosed: Option<Fault>,
    /// Its first line has a square, and so is not just a title.
    pub hides_moves: bool,
    /// The bytes that were read.
    pub length: usize,
}

#[derive(Default)]
struct Open {
    braces: usize,
    parentheses: usize,
}

impl Open {
    fn is_any(&self) -> bool {
        self.braces + self.parentheses > 0
    }

    /// Adds what lies outside asides to `stripped`. Returns where a PGN tag starts, if one does.
    fn strip(
        &mut self,
        line: usize,
        text: &str,
        syntax: Syntax,
        stripped: &mut Stripped,
    ) -> Option<usize> {
        let (mut kept, mut tag) = (String::new(), None);
        for (place, symbol) in text.char_indices() {
            let (before, after) = (&text[..place], &text[place + symbol.len_utf8()..]);
            let in_aside = self.is_any();
            match fold_char(symbol) {
                '{' => self.braces += 1,
                '}' if self.braces > 0 => self.braces -= 1,
                _ if self.braces > 0 => {}
                ';' if syntax == Syntax::Pgn => break,
                '(' => self.parentheses += 1,
                // A line that starts with `2)` starts with a move number.
                ')' if in_aside && !(place <= 2 && before.parse::<u8>().is_ok()) => {
                    self.parentheses -= 1
                }
                _ if in_aside => {}
                '[' if syntax == Syntax::Pgn && tag_start(&text[place..]).is_some() => {
                    tag = Some(place);
                    break;
                }
                // `#2` is a number, and so is `50%`.
                '#' | '%' if after.starts_with(|c: char| c.is_ascii_digit()) => kept.push(symbol),
                '%' if ends_in_number(before) => kept.push(symbol),
                '#' | '%' => break,
                '/' if after.starts_with('/') && before.ends_with(char::is_whitespace) => break,
                _ => kept.push(symbol),
            }
            if !in_aside && self.is_any() {
                stripped.had_aside = true;
                kept.push(' ');
            }
        }
        stripped.length += 1 + tag.unwrap_or(text.len());
        stripped.pieces.push((line, fold(&kept).into_owned()));
        tag
    }

    /// Reports an aside that opens in `text` and is still open.
    fn finish(&self, line: usize, text: &str, mut stripped: Stripped) -> Stripped {
        if self.is_any() {
            let bracket = if self.parentheses > 0 { '(' } else { '{' };
            stripped.unclosed =
                Some(malformed(format!("a \"{bracket}\" is never closed")).at(line));
            let text = fold(text);
            let mut pairs = (0..text.len()).filter_map(|start| text.get(start..start + 2));
            stripped.hides_moves = pairs.any(|pair| pair.parse::<Square>().is_ok());
        }
        stripped
    }
}

fn ends_in_number(text: &str) -> bool {
    let start = text.trim_end_matches(|c: char| c.is_ascii_digit());
    start.len() < text.len() && !start.ends_with(char::is_alphabetic)
}

/// Strips text that no further line can continue.
pub fn strip_text(line: usize, text: &str) -> Stripped {
    let (mut open, mut stripped) = (Open::default(), Stripped::default());
    open.strip(line, text, Syntax::Loose, &mut stripped);
    open.finish(line, text, stripped)
}

/// Strips `first`, and as many of the next lines as its asides take up.
pub fn strip(first: &Line, lines: &mut Lines, syntax: Syntax) -> Stripped {
    let (mut open, mut stripped) = (Open::default(), Stripped::default());
    let (mut line, mut searched) = (first.clone(), Vec::new());
    loop {
        if let Some(tag) = open.strip(line.number, line.text(), syntax, &mut stripped) {
            lines.put_back_rest(&line, tag);
        }
        if !open.is_any() {
            return stripped;
        }
        let Some(next) = lines.may_search_after(&line).then(|| lines.next()).flatten() else {
            break;
        };
        searched.push(next.clone());
        if stripped.length + next.size() > MAX_LINE_BYTES || tag_start(next.text()).is_some() {
            break;
        }
        line = next;
    }
    lines.rewind(searched);
    stripped.pieces.truncate(1);
    stripped.length = first.size();
    open.finish(first.number, first.text(), stripped)
}
