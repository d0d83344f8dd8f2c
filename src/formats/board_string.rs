//! A position on one line: 64 cells and the side to move, or a FEN. OBF lists scores after it.

use super::Problem;
use super::loose::{KEYWORDS, is_among};
use super::problem::{check_size, malformed};
use super::text::excerpt;
use crate::board::{Color, Move, Position, Square};

pub type Cells = [Option<Color>; 64];

/// The ways to spell Black's and White's discs. A board keeps to one of them.
const DISCS: [[&str; 2]; 4] = [["Xx*", "Oo"], ["Bb", "Ww"], ["0", "1"], ["●⚫", "○◯⚪"]];
const EMPTY: &str = "-._·・";
/// What may stand between a label, the rows of a board and the side to move.
const SEPARATORS: &str = ",:=/|[]\"'`";

/// The place in [`DISCS`] and the colour of a disc.
fn disc(symbol: char) -> Option<(usize, Color)> {
    DISCS.iter().enumerate().find_map(|(spelling, discs)| {
        let color = Color::BOTH.into_iter().find(|color| discs[color.index()].contains(symbol))?;
        Some((spelling, color))
    })
}

pub fn is_disc(symbol: char) -> bool {
    disc(symbol).is_some()
}

pub fn is_cell(symbol: char) -> bool {
    EMPTY.contains(symbol) || is_disc(symbol)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || SEPARATORS.contains(c)
}

/// The board that 64 symbols spell.
pub fn cells_of(symbols: &[char]) -> Result<Cells, Problem> {
    let mut discs = symbols.iter().filter_map(|&symbol| Some((symbol, disc(symbol)?.0)));
    if let Some((first, spelling)) = discs.next()
        && let Some((other, _)) = discs.find(|&(_, other)| other != spelling)
    {
        return Err(malformed(format!("the board mixes {first:?} with {other:?}: use X, O or -")));
    }
    Ok(std::array::from_fn(|index| disc(symbols[index]).map(|(_, color)| color)))
}

pub fn lacks_side() -> Problem {
    malformed("the board lacks the side to move, X or O")
}

/// Boards that were copied from the `play` of 0.1.0 name the sides Blue and Red.
fn side_named(word: &str) -> Option<Color> {
    let mut symbols = word.chars();
    match &*word.to_lowercase() {
        "black" | "blue" => Some(Color::Black),
        "white" | "red" => Some(Color::White),
        _ => disc(symbols.next()?).filter(|_| symbols.next().is_none()).map(|(_, color)| color),
    }
}

/// The side that `text` starts with, and what follows it.
pub fn leading_side(text: &str) -> Option<(Color, &str)> {
    let text = text.trim_start_matches(is_separator);
    let length = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
    let (word, rest) = text.split_at(length.max(text.chars().next()?.len_utf8()));
    Some((side_named(word)?, rest))
}

pub fn starts_with_move(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".) ".contains(c));
    let word = text
        .split(|c: char| c.is_whitespace() || c.is_ascii_punctuation())
        .next()
        .unwrap_or_default();
    let start = text.get(..2).unwrap_or_default();
    let is_pass =
        start.parse::<Move>().is_ok() && (word.len() <= 2 || word.contains(char::is_numeric));
    start.parse::<Square>().is_ok() || is_pass || word.eq_ignore_ascii_case("pass")
}

/// Tells whether what follows a side shows it to be one, and not the start of a name such as
/// `O'Hara` or `Black Cat`. Only after the board's own symbol may a name with a capital follow.
fn ends_side(after: &str, is_own_symbol: bool) -> bool {
    let next = after.trim_start_matches(|c: char| !c.is_alphanumeric() && !";,|\t%#({".contains(c));
    let word = next.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let may_be_name = |text: &str| !text.trim_start().starts_with(char::is_lowercase);
    !word.starts_with(char::is_alphabetic)
        || starts_with_move(next)
        || is_among(word, KEYWORDS)
        // A mistyped move gets its own message.
        || word.len() == 2 && word.ends_with(char::is_numeric)
        || is_own_symbol && after.strip_prefix(' ').is_some_and(may_be_name)
}

/// The side in a phrase such as `White to move` or `Turn: X`, and what follows the phrase.
pub fn stated_side(text: &str) -> Option<(Color, &str)> {
    let lower = text.to_ascii_lowercase();
    [" to move", " to play", "'s turn", "'s move", "turn:"].into_iter().find_map(|phrase| {
        let start = lower.find(phrase)?;
        let (before, after) = (&text[..start], &text[start + phrase.len()..]);
        let named = |word: &str| side_named(word.trim_matches(['(', ')', '[', '{']));
        match before.split([' ', ';', ',']).next_back().and_then(named) {
            Some(side) => Some((side, after.trim_start_matches(')'))),
            None => leading_side(after),
        }
    })
}

/// A board as a line or a diagram shows it.
pub struct Shown<'a> {
    pub cells: Cells,
    /// Discs are spelled `0` and `1`, and so may the side be.
    pub in_digits: bool,
    /// `None` if the side to move has to follow.
    pub side: Option<Color>,
    /// The colour of a disc that is marked as the last move.
    pub last_mover: Option<Color>,
    /// What follows on the line.
    pub rest: &'a str,
}

/// Reads the cells that `text` starts with, and the side to move if it follows them.
pub fn parse_cells(text: &str) -> Result<Shown<'_>, Problem> {
    let mut run = text.char_indices().filter(|&(_, c)| !is_separator(c));
    let mut symbols: Vec<(usize, char)> = run.by_ref().take(64).collect();
    // The line's first word that is no cell is the side to move, if it is a name or stands alone.
    if let Some(wrong) = symbols.iter().position(|&(_, symbol)| !is_cell(symbol)) {
        let rest = &text[symbols[wrong].0..];
        let word_start = text[..symbols[wrong].0].trim_end_matches(char::is_alphabetic).len();
        if !rest.starts_with([';', '%', '#']) && leading_side(&text[word_start..]).is_none() {
            return Err(malformed(format!("{} is not a cell: use X, O or -", excerpt(rest))));
        }
        symbols.truncate(wrong);
    }
    let end = symbols.last().map_or(0, |&(start, symbol)| start + symbol.len_utf8());
    let (board, rest) = text.split_at(end);
    let mut words = board.split(is_separator).filter(|word| !word.is_empty());
    let side_apart = words.next_back().is_some_and(|word| word.chars().count() == 1)
        && words.next_back().is_some_and(|word| word.chars().count() > 1);
    let surplus = rest.chars().take_while(|&symbol| is_cell(symbol)).count();
    let after_surplus = rest.trim_start_matches(is_cell);
    let count = if symbols.len() < 64 || side_apart {
        symbols.len() - usize::from(side_apart)
    } else if surplus > 2 || surplus > 0 && leading_side(after_surplus).is_some() {
        64 + surplus
    } else {
        64
    };
    if count != 64 {
        return Err(malformed(format!("the board has {count} cells, not 64")));
    }
    let cells = cells_of(&symbols.iter().map(|&(_, symbol)| symbol).collect::<Vec<_>>())?;
    let in_digits = board.contains(['0', '1']);
    let rest = rest.trim_start_matches(is_separator);
    let side = leading_side(rest.trim_start_matches(';'))
        .filter(|&(_, after)| {
            let word =
                rest[..rest.len() - after.len()].trim_matches(|c| c == ';' || is_separator(c));
            let spelling = |text: &str| text.chars().find_map(disc).map(|(spelling, _)| spelling);
            ends_side(after, word.chars().count() == 1 && spelling(word) == spelling(board))
        })
        .or_else(|| {
            stated_side(rest)
                .filter(|(_, after)| !rest[..rest.len() - after.len()].contains(char::is_numeric))
        })
        // Moves may follow the side without a space, as in `Xd3`.
        .or_else(|| {
            let after = rest.strip_prefix(['X', 'x', 'O', 'o'])?;
            let (side, _) = leading_side(&rest[..1])?;
            starts_with_move(after).then_some((side, after))
        })
        // Beside letters, a digit may be a score, or mean either side.
        .filter(|_| in_digits || !rest.trim_start_matches([';', ' ']).starts_with(['0', '1']));
    Ok(Shown {
        cells,
        in_digits,
        last_mover: None,
        side: side.map(|(side, _)| side),
        rest: side.map_or(rest, |(_, rest)| rest),
    })
}

/// Reads the cells and the side to move, and returns what follows them.
pub fn parse_board(text: &str) -> Result<(Position, &str), Problem> {
    let Shown { cells, side, rest, .. } = parse_cells(text)?;
    Ok((Position::from_cells(&cells, side.ok_or_else(lacks_side)?), rest.trim()))
}

/// The label and the board of a line that has a board. The test is loose enough that a board with
/// a wrong or missing cell is reported, and not taken for a title.
pub fn split_label(text: &str) -> Option<(&str, &str)> {
    let mostly_cells = |word: &str| {
        let is_number = word.len() < 8 && word.starts_with(|c: char| c.is_ascii_digit());
        let next = &text[offset_in(text, word) + word.len()..];
        let before_row = || next.split(is_separator).find(|next| !next.is_empty()).map(str::len);
        !(is_number && (word.ends_with('.') || before_row() >= Some(8)))
            && 4 * word.chars().filter(|&c| is_cell(c)).count() >= 3 * word.chars().count()
    };
    let words = text.split(|c| is_separator(c) || c == ';').filter(|word| !word.is_empty());
    words.take(MAX_LABEL_WORDS).filter(|word| mostly_cells(word)).find_map(|word| {
        let (label, board) = text.split_at(offset_in(text, word));
        let symbols = || board.chars().filter(|&c| !is_separator(c)).take(65);
        let run: String = symbols().take_while(|&symbol| is_cell(symbol)).collect();
        // The run after a rule of dashes or stars may take in the first letters of a title.
        let (length, letters) = (run.chars().count(), run.matches(char::is_alphanumeric).count());
        let is_mixed =
            run.contains('*') && run.contains(['-', '.']) || run.contains(['●', '○', '⚫', '⚪']);
        let is_rule = !is_mixed && (letters == 0 || letters <= 2 && length < 60);
        let needed = if label.is_empty() && !run.contains(['0', '1']) { 12 } else { 32 };
        let has_both =
            |color| symbols().any(|symbol| disc(symbol).is_some_and(|(_, c)| c == color));
        let has_wrong_cell = symbols().filter(|&symbol| is_cell(symbol)).count() >= 56
            && Color::BOTH.into_iter().all(has_both);
        let is_board = !is_rule && length >= needed || has_wrong_cell;
        // A short word before a colon, as in `W: ---`, is still the label, and so is `BO[`.
        let is_label = board[word.len()..].starts_with([':', '[']) && word.len() < 8;
        (is_board && !is_label).then_some((label, board))
    })
}

const MAX_LABEL_WORDS: usize = 12;

/// Where `part`, a slice of `text`, starts.
fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Refuses the board after a label such as `[10 `, with which GGS gives the size.
pub fn check_label(label: &str) -> Result<(), Problem> {
    match label.trim_end().rsplit_once('[') {
        Some((_, size)) if size.parse::<u32>().is_ok() => check_size(size),
        _ => Ok(()),
    }
}

/// Reads a FEN as Edax writes it: row 8 first, `p` for Black, `P` for White, and then `b` or `w`.
/// `None` if `text` has not the shape of one.
pub fn parse_fen(text: &str) -> Option<Result<Position, Problem>> {
    let mut fields = text.split_whitespace();
    let rows = fields.next().filter(|rows| rows.chars().all(|c| "pP12345678/".contains(c)))?;
    if !rows.contains('/') || !rows.contains(['p', 'P']) {
        return None;
    }
    let expand = |symbol: char| match symbol {
        'p' => "X".to_owned(),
        'P' => "O".to_owned(),
        _ => "-".repeat(symbol as usize - '0' as usize),
    };
    let rows: Vec<String> = rows.rsplit('/').map(|row| row.chars().map(expand).collect()).collect();
    if rows.len() != 8 || rows.iter().any(|row| row.len() != 8) {
        return Some(Err(malformed("the FEN has not 8 rows of 8 cells")));
    }
    let board = format!("{} {}", rows.concat(), fields.next().unwrap_or_default());
    Some(parse_board(&board).map(|(position, _)| position))
}

pub fn spell_fen(position: Position) -> String {
    let symbol = |square| position.cell(square).map_or('1', |color| ['p', 'P'][color.index()]);
    let row = |row| (0..8).filter_map(|column| Square::at(column, row)).map(symbol).collect();
    let mut rows = (0..8).rev().map(row).collect::<Vec<String>>().join("/");
    for run in (2..=8).rev() {
        rows = rows.replace(&"1".repeat(run), &run.to_string());
    }
    format!("{rows} {} - - 0 1", ['b', 'w'][position.turn.index()])
}

/// 64 cells of `X`, `O` and `-` from a1 to h8, a space, and the side to move.
pub fn spell_board(position: Position) -> String {
    let symbol = |color: Option<Color>| color.map_or('-', |color| ['X', 'O'][color.index()]);
    let cells = Square::all().map(|square| symbol(position.cell(square)));
    cells.chain([' ', symbol(Some(position.turn))]).collect()
}

/// Reads scores such as `; G8:+18; H1: +12;`. `None` if `text` does not start like that.
pub fn parse_scores(text: &str) -> Option<Result<Vec<(Move, i32)>, Problem>> {
    // Some lists end in a dummy entry.
    let text = text.split(['%', '#']).next()?.split("--:-127").next()?;
    let text = text.trim_start_matches([';', ',', ']', ' ', '\t']);
    let (first, score) = text.split_once(':')?;
    let is_label = first.trim().len() > 2 && first.trim().parse::<Move>().is_err();
    if is_label || first.is_empty() || score.trim_start().starts_with(char::is_alphabetic) {
        return None;
    }
    let joined = text.split(':').map(str::trim).collect::<Vec<_>>().join(":");
    let entries = joined.split([';', ',', ' ', '\t']).filter(|entry| !entry.is_empty());
    let parse = |entry: &str| {
        let (played, score) = entry.split_once(':')?;
        // A point may end the entry, or be followed by zeros.
        let whole = score
            .split_once('.')
            .filter(|(_, fraction)| fraction.trim_matches(['0', '.']).is_empty());
        let score = whole.map_or(score, |(whole, _)| whole).parse().ok();
        Some((played.parse().ok()?, score.filter(|score| (-64..=64).contains(score))?))
    };
    let refuse =
        |entry| malformed(format!("{} is not a move and its score, like G8:+18", excerpt(entry)));
    Some(entries.map(|entry| parse(entry).ok_or_else(|| refuse(entry))).collect())
}
