//! Removes comments and variations, which may run over several lines.

use crate::formats::MAX_LINE_BYTES;
use crate::formats::line_start::tag_start;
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
    /// The folded text of each line comes with the line's number.
    pub pieces: Vec<(usize, String)>,
    /// This text stood in brackets.
    pub aside: String,
    /// A bracket is never closed, and the text stops before it.
    pub unclosed: Option<Fault>,
    /// This many bytes were read.
    pub length: usize,
    braces: usize,
    parentheses: usize,
}

impl Stripped {
    /// Strips text that no further line can continue.
    pub fn of(line: usize, text: &str, syntax: Syntax) -> Self {
        let mut stripped = Self::default();
        stripped.add(line, text, syntax);
        let bracket = if stripped.parentheses > 0 { '(' } else { '{' };
        let fault = || malformed(format!("a \"{bracket}\" is never closed")).at(line);
        Self { unclosed: stripped.is_open().then(fault), ..stripped }
    }

    /// Strips `first`, and as many of the next lines as its asides take up.
    pub fn read(first: &Line, lines: &mut Lines, syntax: Syntax) -> Self {
        let (mut stripped, mut line, mut searched) = (Self::default(), first.clone(), Vec::new());
        loop {
            let tag = stripped.add(line.number, line.text(), syntax);
            tag.inspect(|&tag| lines.put_back_rest(&line, tag));
            if !stripped.is_open() {
                return stripped;
            }
            let next = lines.may_search_after(&line).then(|| lines.next());
            let Some(Some(next)) = next else { break };
            searched.push(next.clone());
            if stripped.length + next.size() > MAX_LINE_BYTES || tag_start(next.text()).is_some() {
                break;
            }
            line = next;
        }
        lines.rewind(searched);
        Self::of(first.number, first.text(), syntax)
    }

    pub fn line(&self) -> usize {
        self.pieces.first().map_or(0, |&(line, _)| line)
    }

    fn is_open(&self) -> bool {
        self.braces + self.parentheses > 0
    }

    /// Returns where a PGN tag starts, if one does.
    fn add(&mut self, line: usize, text: &str, syntax: Syntax) -> Option<usize> {
        let (mut kept, mut tag) = (String::with_capacity(text.len()), None);
        let is_number = |word: &str| word.len() < 8 && word.parse::<f64>().is_ok();
        for (place, symbol) in text.char_indices() {
            let (before, after) = (&text[..place], &text[place + symbol.len_utf8()..]);
            let was_open = self.is_open();
            match fold_char(symbol) {
                '{' => self.braces += 1,
                '}' if self.braces > 0 => self.braces -= 1,
                folded if self.braces > 0 => self.aside.push(folded),
                ';' if syntax == Syntax::Pgn => break,
                '(' => self.parentheses += 1,
                // A line that starts with `2)` starts with a move number.
                ')' if was_open && !is_number(before) => self.parentheses -= 1,
                folded if was_open => self.aside.push(folded),
                '[' if syntax == Syntax::Pgn && tag_start(&text[place..]).is_some() => {
                    tag = Some(place);
                    break;
                }
                // `#2` is a number, and so is `50%`.
                '#' | '%' if after.starts_with(|c: char| c.is_ascii_digit()) => kept.push(symbol),
                '%' if before.rsplit(' ').next().is_some_and(is_number) => kept.push(symbol),
                '#' | '%' => break,
                '/' if after.starts_with('/') && before.ends_with(char::is_whitespace) => break,
                _ => kept.push(symbol),
            }
            if !was_open && self.is_open() {
                self.aside.push(' ');
                kept.push(' ');
            }
        }
        self.length += 1 + tag.unwrap_or(text.len());
        self.pieces.push((line, fold(&kept).into_owned()));
        tag
    }
}
