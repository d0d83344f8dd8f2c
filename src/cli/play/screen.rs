//! Draws the board, and fits it and the text below it to the terminal.

use console::{Style, StyledObject, Term, colors_enabled};

use crate::board::{Color, Game, Move, Square};

pub const COMMANDS: &str = "Type a square such as f5, or: rules, hint, undo, redo, resign, new, swap, \
                            level NAME, depth N, notes, save [FILE], quit";
pub const DRILL_COMMANDS: &str =
    "Type a square such as f5, or: next, hint, rules, save [FILE], quit";

/// The rows and columns that are taken for an output that is no terminal.
const USUAL_SIZE: (u16, u16) = (24, 80);
/// The lines of the board with its grid and without it, and those of the status and the prompt.
const GRID_LINES: usize = 18;
const COMPACT_LINES: usize = 9;
const OTHER_LINES: usize = 3;

/// On green, black and white look the same in a light terminal and in a dark one.
fn felt() -> Style {
    Style::new().on_color256(28).color256(16)
}

/// The shapes alone tell the sides apart, so that a copy of the board can be read.
pub fn disc(color: Color) -> StyledObject<&'static str> {
    let shapes = if colors_enabled() { ["●", "○"] } else { ["X", "O"] };
    let ink = if color == Color::Black { felt() } else { felt().color256(231).bold() };
    ink.apply_to(shapes[color.index()])
}

fn size() -> (usize, usize) {
    let (rows, columns) = Term::stdout().size_checked().unwrap_or(USUAL_SIZE);
    (rows.into(), columns.into())
}

/// Breaks a text between its words, so that no line reaches the terminal's edge.
pub fn wrapped(text: &str) -> Vec<String> {
    let options = textwrap::Options::new(size().1.saturating_sub(1))
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// The board, the two lines of `status` and the `news`, with room for a prompt. The board gives up
/// its grid if they need that room, and after that the oldest news goes.
pub fn page(game: &Game, show_moves: bool, status: &str, news: &[String]) -> String {
    let room = size().0.saturating_sub(OTHER_LINES);
    let mut news = Vec::from_iter(news.iter().map(|text| wrapped(text)));
    let lines = |news: &[Vec<String>]| news.iter().map(Vec::len).sum::<usize>();
    while Term::stdout().is_term()
        && room >= GRID_LINES
        && COMPACT_LINES + lines(&news) > room
        && news.len() > 1
    {
        news.remove(0);
    }
    let board = board(game, show_moves, GRID_LINES + lines(&news) <= room);
    [board, vec![status.to_owned()], news.concat()].concat().join("\n")
}

/// The board has a dot on each legal move if `show_moves`, and brackets around the last disc placed.
fn board(game: &Game, show_moves: bool, has_grid: bool) -> Vec<String> {
    let (position, paint) = (game.position(), |text: &str| felt().apply_to(text).to_string());
    let last = game.moves().iter().rfind(|&&played| played != Move::Pass);
    let cell = |square: Square| match position.cell(square) {
        Some(color) if last == Some(&Move::Place(square)) => {
            format!("{}{}{}", paint("["), disc(color), paint("]"))
        }
        Some(color) => format!("{0}{1}{0}", paint(" "), disc(color)),
        None if show_moves && position.board.moves().contains(square) => paint(" · "),
        None => paint("   "),
    };
    let rule = |left: &str, joint: &str, right: &str| {
        has_grid
            .then(|| format!("  {}", paint(&format!("{left}{}{right}", ["───"; 8].join(joint)))))
    };
    let (mut lines, wall) = (vec!["    a   b   c   d   e   f   g   h".to_owned()], paint("│"));
    for row in 0..8 {
        lines.extend(if row == 0 { rule("┌", "┬", "┐") } else { rule("├", "┼", "┤") });
        let cells = Vec::from_iter((0..8).filter_map(|column| Square::at(column, row)).map(cell));
        lines.push(format!("{} {wall}{}{wall}", row + 1, cells.join(&wall)));
    }
    lines.extend(rule("└", "┴", "┘"));
    lines
}
