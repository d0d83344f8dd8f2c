//! Divides a block of lines that has no mark between its games. It is one game, one game a
//! paragraph, or one game a line: whichever is legal in full, provided that only one of them is.

use super::member::{Gap, Member, TELLING_MOVES};
use super::reading::Reading;
use super::row::Label;
use crate::formats::problem::{Fault, malformed};
use crate::formats::{Problem, Record};

/// Text is not wrapped at fewer moves than this when it has no spaces.
const WRAPPED_MOVES: usize = 10;

/// Whether the games around a block are on one line each.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub after_list: bool,
    pub before_list: bool,
}

/// Each game, with the lines that it was read from.
type Games<'a> = Vec<(&'a [Member], Result<Record, Fault>)>;

fn as_one(members: &[Member]) -> Result<Reading, Fault> {
    let mut reading = members[0].alone()?;
    members[1..].iter().try_for_each(|member| reading.add(&member.row)).map(|()| reading)
}

fn is_legal(games: &Games) -> bool {
    games.iter().all(|(_, game)| game.is_ok())
}

/// The games of a block. `whole` is the block read as one game.
pub fn divide(members: &[Member], whole: Result<Reading, Fault>, context: Context) -> Games<'_> {
    let one = |game: Result<Reading, Fault>| vec![(members, game.map(Reading::finish))];
    let lines: Vec<_> = members.chunk_by(|_, next| next.row.is_appendix()).collect();
    if lines.len() == 1 || whole.is_ok() && members[0].board.is_some() {
        return one(whole);
    }
    let paragraphs = paragraphs(members);
    let by_line = || lines.iter().map(|&line| (line, as_one(line).map(Reading::finish))).collect();
    let by_paragraph = || {
        paragraphs.iter().flat_map(|&part| divide(part, as_one(part), Context::default())).collect()
    };
    // Numbered lines of one word each may as well be numbered games.
    let is_scoresheet = is_scoresheet(&lines) && (whole.is_ok() || !members[0].row.is_compact);
    let may_be_list = !is_scoresheet && (context.after_list || !ends_in_lone_move(&lines));
    let may_be_paragraphs = paragraphs.len() > 1
        && (context.after_list || !ends_in_lone_move(&paragraphs))
        && paragraphs[1..].iter().all(|part| part[0].opens() && !part[0].is_numbered_sequel());
    let list = (may_be_list && lines.iter().all(|line| line[0].complete)).then(by_line);
    let ambiguous = |parts: &[&[Member]]| one(Err(Problem::Ambiguous.at(parts[1][0].row.line)));

    match (whole, list.filter(is_legal), may_be_paragraphs.then(by_paragraph)) {
        (Ok(_), Some(list), _) if context.after_list => list,
        (Ok(_), Some(_), _) => ambiguous(&lines),
        (Ok(_), _, Some(games)) if is_legal(&games) => ambiguous(&paragraphs),
        (Ok(whole), ..) => one(Ok(whole)),
        (Err(_), Some(list), _) => list,
        (Err(_), _, Some(games)) if is_legal(&games) => games,
        // From here on there is an error in any case, which need not take other games with it.
        (Err(_), _, Some(games)) if starting_alike(&paragraphs).count() == paragraphs.len() => {
            games
        }
        (Err(_), ..) if may_be_list && is_flawed_list(&lines, context) => by_line(),
        (Err(fault), ..) => one(Err(with_advice(fault, members))),
    }
}

/// Short rows under a long line are a paragraph too, as wrapped text has only one, at its end.
fn paragraphs(members: &[Member]) -> Vec<&[Member]> {
    let last_line = members[members.len() - 1].row.line;
    let starts_rows = |above: &Member, next: &Member| {
        let is_row = next.row.move_count() <= 2 && next.complete && next.row.line != last_line;
        is_row && above.row.move_count() >= TELLING_MOVES
    };
    let stay_together = |above: &Member, next: &Member| {
        next.row.is_appendix() || next.gap == Gap::None && !starts_rows(above, next)
    };
    members.chunk_by(stay_together).collect()
}

/// The first line of each part that starts with the block's first move, which no game can repeat.
fn starting_alike<'a>(parts: &[&'a [Member]]) -> impl Iterator<Item = &'a Member> {
    let opening = parts[0][0].row.first_move().filter(|_| parts[0][0].board.is_none());
    let heads = parts.iter().map(|part| &part[0]);
    heads.filter(move |head| opening.is_some() && head.row.first_move() == opening)
}

/// Numbered rows, or rows of two separate moves, are one game unless all of them start alike.
fn is_scoresheet(lines: &[&[Member]]) -> bool {
    let first = &lines[0][0].row;
    lines.iter().all(|line| line[0].row.move_count() <= 2)
        && (first.number.is_some() || first.move_count() == 2 && !first.is_compact)
        && !matches!(first.label, Label::Bare(_))
        && starting_alike(lines).count() < lines.len()
}

/// A lone move under a longer line is the end of that line's game.
fn ends_in_lone_move(parts: &[&[Member]]) -> bool {
    let moves = |part: &[Member]| part.iter().map(|member| member.row.move_count()).sum::<usize>();
    matches!(parts, [first, last] if moves(first) != 1 && moves(last) == 1)
}

/// Whether lines that are legal in no reading still show that each was meant for a game.
fn is_flawed_list(lines: &[&[Member]], context: Context) -> bool {
    let first = &lines[0][0];
    let is_unwrapped = first.row.is_compact && first.row.move_count() < WRAPPED_MOVES;
    let alike = starting_alike(lines).filter(|head| head.complete || is_unwrapped).count();
    let is_in_list = context.after_list
        || context.before_list && (first.row.is_compact || starting_alike(lines).count() == 2);
    alike > 1 && 2 * alike > lines.len() || is_in_list && lines.len() == 2 && first.board.is_none()
}

/// Adds to the error on a line that could have been meant for a new game.
fn with_advice(fault: Fault, members: &[Member]) -> Fault {
    let could_start = |member: &Member| member.complete && member.row.line == fault.line;
    if members[0].board.is_some() || !members[1..].iter().any(could_start) {
        return fault;
    }
    let advice = "if this line starts another game, write \"1.\" before it";
    malformed(format!("{}; {advice}", fault.problem)).at(fault.line)
}
