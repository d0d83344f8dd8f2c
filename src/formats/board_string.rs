//! A position as 64 cells and the side to move, and the scores that OBF lists after it.

use super::record::excerpt;
use super::{Problem, Record};
use crate::board::{Color, Move, Position};

fn cell(symbol: char) -> Option<Option<Color>> {
    match symbol {
        'X' | 'x' | '*' => Some(Some(Color::Black)),
        'O' | 'o' => Some(Some(Color::White)),
        '-' | '.' => Some(None),
        _ => None,
    }
}

/// The cells that `text` starts with, whatever spaces lie among them.
pub fn leading_cells(text: &str) -> impl Iterator<Item = Option<Color>> {
    text.chars().filter(|c| !c.is_whitespace()).map_while(cell)
}

/// Reads the cells and the side to move, and returns what follows them.
pub fn parse_board(text: &str) -> Result<(Position, &str), Problem> {
    let end = text.find(|c: char| cell(c).is_none() && !c.is_whitespace()).unwrap_or(text.len());
    let (symbols, mut rest) = text.split_at(end);
    let mut cells: Vec<Option<Color>> = leading_cells(symbols).collect();
    if cells.len() == 64
        && let Some((turn, after)) = side_by_name(rest)
    {
        cells.push(Some(turn));
        rest = after;
    }
    // A last symbol that stands alone is the side to move, even if cells are missing before it.
    let side_apart = symbols.split_whitespace().next_back().is_some_and(|word| word.len() == 1);
    let count = cells.len() - usize::from(side_apart || cells.len() == 65);
    match (cells.first_chunk::<64>(), cells.get(64)) {
        (Some(board), Some(&Some(turn))) if count == 64 => {
            Ok((Position::from_cells(board, turn), rest.trim()))
        }
        _ if count == 64 => {
            Err(Problem::Malformed("the board lacks the side to move, X or O".to_owned()))
        }
        _ if rest.starts_with(char::is_alphanumeric) && !side_apart => {
            Err(Problem::Malformed(format!("{} is not a cell: use X, O or -", excerpt(rest))))
        }
        _ => Err(Problem::Malformed(format!("the board has {count} cells, not 64"))),
    }
}

fn side_by_name(text: &str) -> Option<(Color, &str)> {
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    match word.to_lowercase().as_str() {
        "b" | "black" => Some((Color::Black, rest)),
        "w" | "white" => Some((Color::White, rest)),
        _ => None,
    }
}

/// A board, and perhaps scores as in `; G8:+18; H1:+12;`. Returns any other text that follows.
pub fn parse_problem(text: &str) -> Result<(Record, &str), Problem> {
    // The dummy that ends some lists would otherwise be read as two more cells.
    let text = text.split("--:-127").next().unwrap_or(text);
    let (start, rest) = parse_board(text)?;
    let mut record = Record::starting_at(start);
    let rest = rest.split(['%', '#']).next().unwrap_or(rest);
    if !rest.contains(':') {
        return Ok((record, rest));
    }
    for entry in rest.split([';', ',', ' ', '\t']).filter(|entry| !entry.is_empty()) {
        let parsed = entry.split_once(':').and_then(|(played, score)| {
            Some((played.parse::<Move>().ok()?, score.parse::<i32>().ok()?))
        });
        match parsed {
            Some((played, score @ -64..=64)) => record.solutions.push((played, score)),
            _ => {
                return Err(Problem::Malformed(format!(
                    "{} is not a move and its score, like G8:+18",
                    excerpt(entry)
                )));
            }
        }
    }
    Ok((record, ""))
}
