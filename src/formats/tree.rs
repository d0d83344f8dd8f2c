//! GGF and SGF both write a game as `(;TAG[value]...)`. This finds where one ends and which it is.

use super::MAX_LINE_BYTES;
use super::problem::malformed;
use super::text::{Line, Lines};
use super::{Problem, Record, ggf, sgf};

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Ggf,
    Sgf,
}

#[derive(Default)]
struct Scanner {
    /// Set by the first tag that only one of the two has.
    dialect: Option<Dialect>,
    name: String,
    /// The part of a value that was read so far.
    value: Option<String>,
    escaped: bool,
    depth: usize,
    nodes: usize,
    after_semicolon: bool,
}

impl Scanner {
    /// The length of `text` up to the end of the game, if the game ends in it.
    fn scan(&mut self, text: &str) -> Option<usize> {
        text.char_indices().find(|&(_, c)| self.closes(c)).map(|(place, _)| place + 1)
    }

    fn closes(&mut self, c: char) -> bool {
        let is_ggf = self.dialect == Some(Dialect::Ggf);
        if let Some(value) = &mut self.value {
            match c {
                _ if std::mem::take(&mut self.escaped) => {}
                '\\' if !is_ggf => self.escaped = true,
                ']' => self.end_value(),
                _ if self.dialect.is_none() => value.push(c),
                _ => {}
            }
            return false;
        }
        let ends_ggf = c == ')' && self.after_semicolon;
        self.after_semicolon = c == ';' || self.after_semicolon && c.is_whitespace();
        match c {
            '[' => self.value = Some(String::new()),
            '(' => self.depth += 1,
            ')' if is_ggf => return ends_ggf,
            ')' => self.depth = self.depth.saturating_sub(1),
            ';' => self.nodes += 1,
            'A'..='Z' => self.name.push(c),
            _ => {}
        }
        if ends_ggf && self.nodes == 2 {
            self.dialect.get_or_insert(Dialect::Ggf);
        }
        c == ')' && self.depth == 0
    }

    fn end_value(&mut self) {
        let value = self.value.take().unwrap_or_default();
        let found = match &*std::mem::take(&mut self.name) {
            _ if self.nodes > 1 => Some(Dialect::Sgf),
            "GM" if value.trim().parse::<u32>().is_ok() => Some(Dialect::Sgf),
            "FF" | "SZ" | "AB" | "AW" | "AP" | "CA" => Some(Dialect::Sgf),
            "GM" | "BO" | "TY" => Some(Dialect::Ggf),
            _ => None,
        };
        self.dialect = self.dialect.or(found);
    }

    /// Whether `text` starts another game, so that this one was cut short.
    fn is_cut_off_by(&self, text: &str) -> bool {
        let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
        match (self.dialect, text.strip_prefix("(;")) {
            (Some(Dialect::Sgf), Some(root)) => root.starts_with("GM[") || root.starts_with("FF["),
            (Some(Dialect::Ggf), root) => {
                root.is_some() || super::line_start::tag_start(text).is_some()
            }
            (None, root) => root.is_some_and(|root| root.starts_with("GM[")),
            _ => false,
        }
    }
}

/// Reads the game that starts at the `(` with which `line` starts.
pub fn read(mut line: Line, lines: &mut Lines) -> Result<Record, Problem> {
    let (mut scanner, mut text) = (Scanner::default(), String::new());
    loop {
        let is_remark = ["#", "%", "//"].iter().any(|mark| line.text().starts_with(mark));
        if !is_remark || scanner.value.is_some() {
            if let Some(length) = scanner.scan(line.text()) {
                text.push_str(&line.text()[..length]);
                let rest = line.text()[length..].trim_start_matches([' ', ';']);
                if rest.starts_with("B[") || rest.starts_with("W[") {
                    return Err(malformed("a move follows the \")\" that ends the game"));
                }
                lines.put_back_rest(&line, length);
                return match scanner.dialect {
                    Some(Dialect::Ggf) => ggf::parse(&text.replace('\n', " ")),
                    _ => lines.check_declaration(&text).and_then(|()| sgf::parse(&text)),
                };
            }
            text.push_str(line.text());
        }
        text.push('\n');
        scanner.scan("\n");
        match lines.next() {
            Some(next) if scanner.is_cut_off_by(next.text()) => {
                lines.put_back(next);
                break;
            }
            Some(next) if text.len() + next.size() > MAX_LINE_BYTES => {
                lines.stop();
                return Err(Problem::GameTooLong);
            }
            Some(next) => line = next,
            None => break,
        }
    }
    Err(malformed(match scanner.dialect {
        Some(Dialect::Sgf) => "the SGF game is cut short: it does not end in \")\"",
        _ => "the GGF game is cut short: it does not end in \";)\"",
    }))
}
