//! Tells the text formats apart, by the start of a line.

use super::text::{Line, Lines};

/// How far into a line a GGF or SGF game may start.
const MAX_PREFIX_BYTES: usize = 200;

/// What a line of text starts. This alone decides the format of a game, and the format's own
/// grammar then reads it to its end. A number is the offset of the opening bracket.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineStart {
    TooLong,
    Comment,
    Pgn,
    Json(usize),
    /// GGF or SGF.
    Tree(usize),
    /// Moves, a board, a title or nothing.
    Text,
}

impl LineStart {
    pub fn of(line: &Line) -> Self {
        let text = line.text();
        if line.too_long {
            json_offset(text).map_or(Self::TooLong, Self::Json)
        } else if tag_start(text).is_some() {
            Self::Pgn
        } else if let Some(offset) = json_offset(text) {
            Self::Json(offset)
        } else if ["#", "%", "//", ";"].iter().any(|mark| text.starts_with(mark)) {
            Self::Comment
        } else {
            tree_offset(text).map_or(Self::Text, Self::Tree)
        }
    }

    /// Like [`of`](Self::of), but an opening bracket alone on its line is told by what follows.
    pub fn looking_ahead(line: &Line, lines: &mut Lines) -> Self {
        let bracket = line.text();
        if !matches!(bracket, "(" | "{" | "[") {
            return Self::of(line);
        }
        let Some(next) = lines.find(|next| next.too_long || !next.text().is_empty()) else {
            return Self::Text;
        };
        let start = match (bracket, next.text().chars().next()) {
            ("(", Some(';')) => Self::Tree(0),
            ("{", Some('"')) | ("[", Some('"' | '[' | '{')) => Self::Json(0),
            _ => Self::Text,
        };
        lines.put_back(next);
        start
    }
}

/// Othello Quest's messages have a prefix such as `5:::`.
fn json_offset(text: &str) -> Option<usize> {
    let value = text.trim_start_matches(|c: char| c.is_ascii_digit() || ":, ".contains(c));
    let first = value.trim_start_matches(['[', ' ', '\t']);
    let is_in_array = first.len() < value.len();
    let is_json = match first.strip_prefix('{').map(str::trim_start) {
        Some(inside) => starts_with_key(inside) || inside.is_empty() && is_in_array,
        None => is_in_array && first.starts_with('"'),
    };
    is_json.then_some(text.len() - value.len())
}

/// Tells an object from a comment that starts with a quotation.
fn starts_with_key(text: &str) -> bool {
    let key = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    key.is_some_and(|(_, after)| after.trim_start().starts_with(':'))
}

/// What stands before the game, such as a count or `set game`, cannot open a comment.
fn tree_offset(text: &str) -> Option<usize> {
    let offset = text.bytes().take(MAX_PREFIX_BYTES).position(|byte| b"({#%".contains(&byte))?;
    let root = text[offset..].strip_prefix('(')?.trim_start().strip_prefix(';')?.trim_start();
    (offset == 0 || root.is_empty() || root.starts_with(char::is_uppercase)).then_some(offset)
}

pub const QUOTES: [char; 3] = ['"', '“', '”'];

/// The name in a PGN tag's `[Name "`, and what follows the quote.
pub fn tag_start(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?;
    let length = text.find(|c: char| !c.is_alphanumeric() && !"_- \t".contains(c))?;
    let name = text[..length].trim();
    Some((name, text[length..].strip_prefix(QUOTES)?)).filter(|_| !name.is_empty())
}
