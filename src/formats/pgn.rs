//! What Portable Game Notation adds to a move list: headers, comments and variations.

use super::board_string::parse_board;
use super::ggf::check_size;
use super::record::excerpt;
use super::{Problem, Record};

/// The name and value of a line such as `[Black "Ada"]`.
pub fn header(line: &str) -> Option<(&str, String)> {
    let (name, value) = line.strip_prefix('[')?.strip_suffix(']')?.split_once('"')?;
    Some((
        name.trim(),
        value.trim_end().strip_suffix('"')?.replace("\\\"", "\"").replace("\\\\", "\\"),
    ))
}

/// Notes a header in a game that has no moves yet.
pub fn apply_header(record: &mut Record, name: &str, value: &str) -> Result<(), Problem> {
    match name.to_lowercase().as_str() {
        "black" => record.set_tag("PB", value),
        "white" => record.set_tag("PW", value),
        "site" => record.set_tag("PC", value),
        "date" => record.set_tag("DT", value),
        "size" | "boardsize" => check_size(value.split(['x', 'X']).next().unwrap_or(value))?,
        "variant"
            if !["", "standard", "othello", "reversi", "xot"]
                .contains(&value.to_lowercase().as_str()) =>
        {
            return Err(Problem::Unsupported(format!("the variant {}", excerpt(value))));
        }
        "fen" => {
            let (start, _) = parse_board(value)
                .map_err(|_| Problem::Unsupported("a start given as FEN".to_owned()))?;
            let tags = std::mem::replace(record, Record::starting_at(start)).tags;
            record.tags = tags;
        }
        _ => {}
    }
    Ok(())
}

/// Removes `{comments}`, `(variations)` and `$1` marks, which may run over several lines.
#[derive(Default)]
pub struct Asides {
    in_comment: bool,
    open_variations: usize,
}

impl Asides {
    pub fn strip(&mut self, line: &str) -> String {
        let mut kept = String::new();
        for symbol in line.chars() {
            match symbol {
                '}' => self.in_comment = false,
                _ if self.in_comment => {}
                ';' => break,
                '{' => self.in_comment = true,
                '(' => self.open_variations += 1,
                ')' if self.open_variations > 0 => self.open_variations -= 1,
                _ if self.open_variations > 0 => {}
                '$' => kept.push(' '),
                _ => kept.push(symbol),
            }
        }
        kept
    }
}
