//! Divides a block of lines that has no mark between its games. It is one game, one game a
//! paragraph, or one game a line: whichever is legal in full, provided that only one of them is.
//! This is rule 3 under "Where a game ends" in docs/games.md.

use super::block_line::{BlockLine, CONVINCING_MOVES, Gap};
use super::reading::Reading;
use super::row::Label;
use crate::formats::problem::{Fault, malformed};
use crate::formats::{Problem, Record};

/// Text is not wrapped at fewer moves than this when it has no spaces.
const WRAPPED_MOVES: usize = 10;

/// Signs that a block stands in a list of games, one a line.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    pub follows_one_line_game: bool,
    /// No blank line or title stands between it and the next game.
    pub precedes_game_directly: bool,
}

/// Each game, with the lines that it was read from.
type Games<'a> = Vec<(&'a [BlockLine], Result<Record, Fault>)>;

fn as_one(block: &[BlockLine]) -> Result<Reading, Fault> {
    let mut reading = block[0].alone()?;
    block[1..].iter().try_for_each(|line| reading.add(&line.row)).map(|()| reading)
}

fn is_legal(games: &Games) -> bool {
    games.iter().all(|(_, game)| game.is_ok())
}

/// The games of a block. `whole` is the block read as one game.
pub fn divide(
    block: &[BlockLine],
    whole: Result<Reading, Fault>,
    surroundings: Surroundings,
) -> Games<'_> {
    let one = |game: Result<Reading, Fault>| vec![(block, game.map(Reading::finish))];
    // Each line of moves, together with any passes or result on the lines below it.
    let lines: Vec<_> = block.chunk_by(|_, next| next.row.is_only_pass_or_result()).collect();
    if lines.len() == 1 || whole.is_ok() && block[0].board.is_some() {
        return one(whole);
    }
    let paragraphs = paragraphs(block);
    let by_line = || lines.iter().map(|&line| (line, as_one(line).map(Reading::finish))).collect();
    let by_paragraph = || {
        paragraphs
            .iter()
            .flat_map(|&part| divide(part, as_one(part), Surroundings::default()))
            .collect()
    };
    // Numbered lines of one word each may as well be numbered games.
    let is_scoresheet = is_scoresheet(&lines) && (whole.is_ok() || !block[0].row.is_compact);
    let may_be_list =
        !is_scoresheet && (surroundings.follows_one_line_game || !ends_in_lone_move(&lines));
    let may_be_paragraphs = paragraphs.len() > 1
        && (surroundings.follows_one_line_game || !ends_in_lone_move(&paragraphs))
        && paragraphs[1..]
            .iter()
            .all(|part| part[0].starts_with_first_move() && !part[0].has_later_move_number());
    let list = (may_be_list && lines.iter().all(|line| line[0].is_legal_alone)).then(by_line);
    let ambiguous = |parts: &[&[BlockLine]]| one(Err(Problem::Ambiguous.at(parts[1][0].row.line)));

    match (whole, list.filter(is_legal), may_be_paragraphs.then(by_paragraph)) {
        (Ok(_), Some(list), _) if surroundings.follows_one_line_game => list,
        (Ok(_), Some(_), _) => ambiguous(&lines),
        (Ok(_), _, Some(games)) if is_legal(&games) => ambiguous(&paragraphs),
        (Ok(whole), ..) => one(Ok(whole)),
        (Err(_), Some(list), _) => list,
        (Err(_), _, Some(games)) if is_legal(&games) => games,
        // From here on there is an error in any case, which need not take other games with it.
        (Err(_), _, Some(games)) if starting_alike(&paragraphs).count() == paragraphs.len() => {
            games
        }
        (Err(_), ..) if may_be_list && is_flawed_list(&lines, surroundings) => by_line(),
        (Err(fault), ..) => one(Err(with_advice(fault, block))),
    }
}

/// Short rows under a long line are a paragraph too, as wrapped text has only one, at its end.
fn paragraphs(block: &[BlockLine]) -> Vec<&[BlockLine]> {
    let last_line = block[block.len() - 1].row.line;
    let starts_rows = |above: &BlockLine, next: &BlockLine| {
        let is_row =
            next.row.move_count() <= 2 && next.is_legal_alone && next.row.line != last_line;
        is_row && above.row.move_count() >= CONVINCING_MOVES
    };
    let stay_together = |above: &BlockLine, next: &BlockLine| {
        next.row.is_only_pass_or_result() || next.gap == Gap::None && !starts_rows(above, next)
    };
    block.chunk_by(stay_together).collect()
}

/// The first line of each part that starts with the block's first move, which no game can repeat.
fn starting_alike<'a>(parts: &[&'a [BlockLine]]) -> impl Iterator<Item = &'a BlockLine> {
    let opening = parts[0][0].row.first_move().filter(|_| parts[0][0].board.is_none());
    let heads = parts.iter().map(|part| &part[0]);
    heads.filter(move |head| opening.is_some() && head.row.first_move() == opening)
}

/// Numbered rows, or rows of two separate moves, are one game unless all of them start alike.
fn is_scoresheet(lines: &[&[BlockLine]]) -> bool {
    let first = &lines[0][0].row;
    lines.iter().all(|line| line[0].row.move_count() <= 2)
        && (first.number.is_some() || first.move_count() == 2 && !first.is_compact)
        && !matches!(first.label, Label::Bare(_))
        && starting_alike(lines).count() < lines.len()
}

/// A lone move under a longer line is the end of that line's game.
fn ends_in_lone_move(parts: &[&[BlockLine]]) -> bool {
    let moves = |part: &[BlockLine]| part.iter().map(|line| line.row.move_count()).sum::<usize>();
    matches!(parts, [first, last] if moves(first) != 1 && moves(last) == 1)
}

/// Whether lines that are legal in no reading still show that each was meant for a game.
fn is_flawed_list(lines: &[&[BlockLine]], surroundings: Surroundings) -> bool {
    let first = &lines[0][0];
    let is_unwrapped = first.row.is_compact && first.row.move_count() < WRAPPED_MOVES;
    let alike = starting_alike(lines).filter(|head| head.is_legal_alone || is_unwrapped).count();
    let is_in_list = surroundings.follows_one_line_game
        || surroundings.precedes_game_directly
            && (first.row.is_compact || starting_alike(lines).count() == 2);
    alike > 1 && 2 * alike > lines.len() || is_in_list && lines.len() == 2 && first.board.is_none()
}

/// Adds to the error on a line that could have been meant for a new game.
fn with_advice(fault: Fault, block: &[BlockLine]) -> Fault {
    let could_start = |line: &BlockLine| line.is_legal_alone && line.row.line == fault.line;
    if block[0].board.is_some() || !block[1..].iter().any(could_start) {
        return fault;
    }
    let advice = "if this line starts another game, write \"1.\" before it";
    malformed(format!("{}; {advice}", fault.problem)).at(fault.line)
}
