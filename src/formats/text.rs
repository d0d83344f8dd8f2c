//! The numbered lines that games are read from, and the cleaning of text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use super::MAX_LINE_BYTES;
use super::Problem;
use super::decoding::{Decoded, declarations};
use super::problem::malformed;
use super::warning::Concern;

/// Reading goes on after an overlong line, unless the line shows no sign of ending.
const MAX_SKIPPED_BYTES: usize = 64 * MAX_LINE_BYTES;

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{fe0f}' | '\u{feff}')
}

pub fn fold_char(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => ' ',
        _ => c,
    }
}

/// Spells full-width characters, typographic dashes and spaces in ASCII, and drops what is unseen:
/// zero-width characters and a terminal's colours.
pub fn fold(text: &str) -> Cow<'_, str> {
    let text = console::strip_ansi_codes(text);
    if text.is_ascii() {
        return text;
    }
    let folded: String = text.chars().filter(|&c| !is_invisible(c)).map(fold_char).collect();
    folded.replace('…', "...").replace('½', "1/2").into()
}

/// Tells whether a terminal would obey the character, or reverse the text after it.
fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Replaces control characters, and those that reverse the direction of text, by spaces.
pub fn plain_text(text: &str) -> String {
    text.replace(is_hidden, " ").trim().to_owned()
}

/// Spells those characters as JSON does, as in `\u001b`.
pub fn escaped(text: impl ToString) -> String {
    let text = text.to_string();
    let spell = |c: char| if is_hidden(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain { text } else { text.chars().map(spell).collect() }
}

/// Quotes the start of some input for an error message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(24).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

/// A line without the blanks at its ends, or what is left of it after a game.
#[derive(Clone)]
pub struct Line {
    /// Lines count from 1.
    pub number: usize,
    /// The line is over the limit, and this is only a piece of it.
    pub too_long: bool,
    /// The text is shared, so that many games on one line cost linear time.
    whole: Rc<str>,
    start: usize,
    end: usize,
}

impl Line {
    pub fn text(&self) -> &str {
        &self.whole[self.start..self.end]
    }

    /// Returns the text with the blanks at its ends, which in a table may be empty cells.
    pub fn with_blanks(&self) -> &str {
        let is_first = self.whole[..self.start].chars().all(is_blank);
        if is_first { self.whole.trim_matches(is_invisible) } else { self.text() }
    }

    /// Returns what follows the first `length` bytes of the text.
    pub fn after(&self, length: usize) -> Self {
        Self { start: self.end - self.text()[length..].trim_start().len(), ..self.clone() }
    }

    /// Counts its bytes against the limit on a game.
    pub fn size(&self) -> usize {
        1 + if self.too_long { MAX_LINE_BYTES } else { self.text().len() }
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// Lines that end in LF, CR or both. They stop at a failure, which the reader then collects.
pub struct Lines<'a> {
    input: BufReader<Decoded<'a>>,
    count: usize,
    after_carriage_return: bool,
    in_overlong_line: bool,
    has_had_text: bool,
    /// These lines were put back, and the last comes next.
    returned: Vec<Line>,
    /// No line after this one was read twice.
    rewound_from: usize,
    ended: bool,
    pub failure: Option<io::Error>,
    /// Each doubt about the encoding comes with its line.
    pub doubts: Vec<(usize, Concern)>,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self {
            input: BufReader::new(Decoded::new(input)),
            has_had_text: false,
            doubts: Vec::new(),
            count: 0,
            after_carriage_return: false,
            in_overlong_line: false,
            returned: Vec::new(),
            rewound_from: 0,
            ended: false,
            failure: None,
        }
    }

    /// Makes `line` the next one.
    pub fn put_back(&mut self, line: Line) {
        self.returned.push(line);
    }

    /// Puts back what follows the first `length` bytes of `line`, if anything does.
    pub fn put_back_rest(&mut self, line: &Line, length: usize) {
        self.returned.extend(
            Some(line.after(length)).filter(|rest| rest.too_long || !rest.text().is_empty()),
        );
    }

    /// Puts back the lines that were searched in vain for a closing bracket.
    pub fn rewind(&mut self, lines: Vec<Line>) {
        self.rewound_from = lines.last().map_or(0, |last| last.number).max(self.rewound_from);
        self.returned.extend(lines.into_iter().rev());
    }

    /// Whether a search for a closing bracket may go on after `line`. No line is searched twice,
    /// which keeps the time linear.
    pub fn may_search_after(&self, line: &Line) -> bool {
        line.number >= self.rewound_from
    }

    /// Reads nothing more.
    pub fn stop(&mut self) {
        self.returned.clear();
        self.ended = true;
    }

    /// Refuses an SGF game that declares another encoding than the one in which it was read.
    pub fn check_declaration(&self, game: &str) -> Result<(), Problem> {
        let file = self.input.get_ref();
        let used = file.encoding.unwrap_or(encoding_rs::UTF_8);
        match declarations(game.as_bytes()).next() {
            Some((_, declared))
                if declared != used
                    && !file.is_marked
                    && (!game.is_ascii() || game.contains("\x1b$")) =>
            {
                let (declared, used) = (declared.name(), used.name());
                Err(malformed(format!(
                    "the game declares {declared}, but its file is read as {used}; save it \
                     by itself, or as UTF-8 with CA[UTF-8]"
                )))
            }
            _ => Ok(()),
        }
    }

    /// Returns the next line, or the next piece of one that is over the limit.
    pub fn next_piece(&mut self) -> Option<Line> {
        if !self.returned.is_empty() || self.ended {
            return self.returned.pop();
        }
        let line = self.read().unwrap_or_else(|error| {
            self.failure = Some(error);
            None
        });
        self.ended = line.is_none();
        line
    }

    /// Reads up to a line end, or up to the first character past the limit, and tells whether the
    /// line goes on.
    fn read_bytes(&mut self) -> io::Result<Option<(Vec<u8>, bool)>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => return Ok((!bytes.is_empty()).then_some((bytes, false))),
                other => other?,
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let room = MAX_LINE_BYTES.saturating_sub(bytes.len());
            let stops = |&(place, &byte): &(usize, &u8)| {
                matches!(byte, b'\n' | b'\r') || place >= room && byte & 0xc0 != 0x80
            };
            let stop = buffer.iter().enumerate().find(stops).map(|(place, &byte)| (place, byte));
            let length = stop.map_or(buffer.len(), |(place, _)| place);
            bytes.extend_from_slice(&buffer[..length]);
            let ends_line = matches!(stop, Some((_, b'\n' | b'\r')));
            self.input.consume(length + usize::from(ends_line));
            if let Some((_, byte)) = stop {
                self.after_carriage_return = byte == b'\r';
                return Ok(Some((bytes, !ends_line)));
            }
        }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let Some((bytes, too_long)) = self.read_bytes()? else { return Ok(None) };
        let goes_on = std::mem::replace(&mut self.in_overlong_line, too_long);
        self.count += usize::from(!goes_on);
        let whole: Rc<str> = String::from_utf8_lossy(&bytes).into();
        let end = if too_long { whole.len() } else { whole.trim_end_matches(is_blank).len() };
        let start = if goes_on { 0 } else { end - whole[..end].trim_start_matches(is_blank).len() };
        if !self.has_had_text && whole.contains('\0') && !too_long {
            let message = "it has zero bytes, as a binary file or UTF-16 without a byte-order \
                           mark has; save the games as text in UTF-8, or a spreadsheet as CSV";
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        self.has_had_text |= start < end;
        let file = self.input.get_mut();
        if let Some(encoding) = file.encoding.filter(|_| !whole.is_ascii()) {
            let undecodable = whole
                .contains(char::REPLACEMENT_CHARACTER)
                .then(|| Concern::Undecodable(encoding.name()));
            self.doubts.extend(file.doubt.take().or(undecodable).map(|doubt| (self.count, doubt)));
        }
        Ok(Some(Line { number: self.count, too_long, whole, start, end }))
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    /// Of a line that is over the limit, only the first piece is returned.
    fn next(&mut self) -> Option<Line> {
        let mut skipped = 0;
        while self.returned.is_empty() && self.in_overlong_line {
            skipped += self.next_piece()?.size();
            if skipped > MAX_SKIPPED_BYTES {
                let message = format!("line {} has not ended after 64 MB", self.count);
                self.failure = Some(io::Error::new(io::ErrorKind::InvalidData, message));
                self.stop();
            }
        }
        self.next_piece()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn western_names_are_read_from_utf_8_and_from_latin_1() {
        for name in ["Zoé", "Søren Åström", "Müller", "Muñoz", "João", "Niccolò", "Gauß", "Ève"]
        {
            let line = format!("[Black \"{name}\"]");
            for bytes in [line.clone().into_bytes(), line.chars().map(|c| c as u8).collect()] {
                assert_eq!(Lines::new(&bytes[..]).next().unwrap().text(), line);
                assert_eq!(crate::formats::decode(bytes), line);
            }
        }
    }

    #[test]
    fn each_kind_of_line_end_counts_once() {
        let lines = Lines::new(&b"a\r\nb\rc\n\r\n d "[..]);
        let found: Vec<_> = lines.map(|line| format!("{}{}", line.number, line.text())).collect();
        assert_eq!(found, ["1a", "2b", "3c", "4", "5d"]);
    }

    #[test]
    fn an_endless_line_is_refused_and_then_ends_the_input() {
        let mut lines = Lines::new(io::repeat(b'x'));
        assert!(lines.next().unwrap().too_long);
        assert!(lines.next().is_none() && lines.failure.is_some());
    }
}
