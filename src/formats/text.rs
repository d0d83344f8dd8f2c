//! The one place where bytes become text, and the numbered lines that games are read from.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::lines::MAX_LINE_BYTES;

/// Reading goes on after an overlong line, unless the line shows no sign of ending.
const MAX_SKIPPED_BYTES: usize = 64 * MAX_LINE_BYTES;

/// Decodes UTF-8, or a legacy encoding such as the Latin-1 that PGN and SGF default to.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // A line is too short to tell legacy encodings apart, so the Western one is preferred.
    let encoding = detector.guess(Some(b"fr"), Utf8Detection::Allow);
    encoding.decode_without_bom_handling(&bytes).0.into_owned()
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{fe0f}' | '\u{feff}')
}

pub fn fold_char(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => c,
    }
}

/// Spells full-width characters and typographic dashes in ASCII, and drops what is not seen:
/// zero-width characters and a terminal's colours.
pub fn fold(text: &str) -> Cow<'_, str> {
    let text = console::strip_ansi_codes(text);
    if text.is_ascii() {
        return text;
    }
    let folded: String = text.chars().filter(|&c| !is_invisible(c)).map(fold_char).collect();
    folded.replace('…', "...").replace('½', "1/2").into()
}

/// Replaces control characters, and those that reverse the direction of text, by spaces.
pub fn plain_text(text: &str) -> String {
    let hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(hidden, " ").trim().to_owned()
}

/// The start of some input, quoted for an error message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(24).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

/// A line without the blanks at its ends, or what is left of it after a game.
#[derive(Clone)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub indented: bool,
    /// The line was over the limit, and has no text.
    pub too_long: bool,
    /// Shared, so that many games on one line cost linear time.
    whole: Rc<str>,
    start: usize,
}

impl Line {
    pub fn text(&self) -> &str {
        &self.whole[self.start..]
    }

    /// What follows the first `length` bytes of the text.
    pub fn after(&self, length: usize) -> Self {
        let start = self.whole.len() - self.text()[length..].trim_start().len();
        Self { start, ..self.clone() }
    }

    /// The bytes that it counts for against the limit on a game.
    pub fn size(&self) -> usize {
        1 + if self.too_long { MAX_LINE_BYTES } else { self.text().len() }
    }
}

/// Lines that end in LF, CR or both. They stop at a failure, which the reader then collects.
pub struct Lines<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    count: usize,
    after_carriage_return: bool,
    in_overlong_line: bool,
    /// Lines that were put back, the next one last.
    returned: Vec<Line>,
    /// The last line that was read twice.
    rewound_from: usize,
    ended: bool,
    pub failure: Option<io::Error>,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        Self {
            input: BufReader::new(Box::new(
                decoder.utf8_passthru(true).strip_bom(true).build(input),
            )),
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
        self.returned.extend(Some(line.after(length)).filter(|rest| !rest.text().is_empty()));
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

    /// Whether the input reports `WouldBlock` in place of the next line.
    pub fn is_paused(&mut self) -> bool {
        while self.returned.is_empty() && !self.ended {
            match self.input.fill_buf() {
                Ok([b'\n', ..]) if self.after_carriage_return => {
                    self.after_carriage_return = false;
                    self.input.consume(1);
                }
                Ok(_) => break,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return true,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.failure, self.ended) = (Some(error), true),
            }
        }
        false
    }

    /// Passes on the bytes before the next line end, and returns that. Returns `None` at the end
    /// of the input, or as soon as `take` returns false.
    fn read_to_line_end(&mut self, mut take: impl FnMut(&[u8]) -> bool) -> io::Result<Option<u8>> {
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if is_transient(&error) => continue,
                other => other?,
            };
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (length, line_end) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            let wants_more = !buffer.is_empty() && take(&buffer[..length]);
            self.input.consume(length + usize::from(end.is_some()));
            if line_end.is_some() || !wants_more {
                self.after_carriage_return = line_end == Some(b'\r');
                return Ok(line_end);
            }
        }
    }

    fn skip_overlong_line(&mut self) -> io::Result<()> {
        let mut skipped = 0;
        self.read_to_line_end(|part| {
            skipped += part.len();
            skipped <= MAX_SKIPPED_BYTES
        })?;
        if skipped > MAX_SKIPPED_BYTES {
            let message = format!("line {} has not ended after 64 MB", self.count);
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok(())
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        if std::mem::take(&mut self.in_overlong_line) {
            self.skip_overlong_line()?;
        }
        let (mut bytes, after_carriage_return) = (Vec::new(), self.after_carriage_return);
        let line_end = self.read_to_line_end(|part| {
            bytes.extend_from_slice(part);
            bytes.len() <= MAX_LINE_BYTES
        })?;
        let too_long = bytes.len() > MAX_LINE_BYTES;
        if too_long {
            self.in_overlong_line = line_end.is_none();
            bytes.clear();
        } else if !bytes.windows(2).any(|pair| pair == [0, 0]) {
            // Single zeros pad UTF-16 that has lost its byte-order mark. A run of them is damage.
            bytes.retain(|&byte| byte != 0);
        }
        match line_end {
            None if bytes.is_empty() && !too_long => return Ok(None),
            Some(b'\n') if bytes.is_empty() && !too_long && after_carriage_return => {
                return self.read();
            }
            _ => self.count += 1,
        }
        let text = decode(bytes);
        Ok(Some(Line {
            number: self.count,
            indented: text.starts_with(char::is_whitespace),
            too_long,
            whole: text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c)).into(),
            start: 0,
        }))
    }
}

/// Whether a read that failed like this is to be tried again.
pub fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn western_names_are_read_from_utf_8_and_from_latin_1() {
        for name in ["Zoé", "Søren Åström", "Müller", "Muñoz", "João", "Niccolò", "Gauß", "Ève"]
        {
            let line = format!("[Black \"{name}\"]");
            assert_eq!(decode(line.clone().into_bytes()), line);
            assert_eq!(decode(line.chars().map(|c| c as u8).collect()), line);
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
