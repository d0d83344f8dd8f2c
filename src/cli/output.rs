//! Results on stdout and progress on stderr.

use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::board::{Color, Game, Move};
use crate::book::names::opening_name;
use crate::eval::Score;
use crate::formats::{Format, Losses, escaped};
use crate::search::{Horizon, Line};

/// Like `println!`, but a closed pipe is an error and not a panic.
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::cli::output::write_line(format_args!($($argument)*))
    };
}
pub(crate) use say;

pub fn write_line(line: std::fmt::Arguments) -> Result<()> {
    Ok(writeln!(io::stdout().lock(), "{line}")?)
}

pub fn say_json(value: &impl serde::Serialize) -> Result<()> {
    say!("{}", escaped(serde_json::to_string(value)?))
}

/// A sentence among the results, which goes to stderr if those are JSON.
pub fn say_aside(line: impl std::fmt::Display, beside_json: bool) -> Result<()> {
    if !beside_json {
        return say!("{line}");
    }
    tell(line);
    Ok(())
}

/// Writes a line on stderr, which may be closed. Names in it cannot command the terminal.
pub fn tell(line: impl std::fmt::Display) {
    let line = Vec::from_iter(line.to_string().split('\n').map(escaped)).join("\n");
    _ = writeln!(io::stderr().lock(), "{line}");
}

/// A bar is drawn on stderr, and only if that is a terminal. Without a length it counts.
pub fn progress_bar(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:20} {pos}/{len}, {eta} left  {wide_msg}"),
        None => (ProgressBar::no_length(), "{spinner} {pos} done  {wide_msg}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is sound"))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// A line of text that changes, drawn like a progress bar.
pub fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    ProgressBar::no_length().with_style(style.expect("the template is sound"))
}

/// One sentence on all that a format left out, if it left out anything.
pub fn describe_losses(format: Format, losses: &Losses) -> Option<String> {
    (!losses.is_empty()).then(|| format!("{format} does not keep {losses}"))
}

pub fn spell_moves(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// A score as a JSON number, whole where it can be.
pub fn json_discs(score: Score) -> Value {
    let disc = Score::DISC;
    if score.0 % disc == 0 { (score.0 / disc).into() } else { score.discs().into() }
}

/// The fields that every scored line has in JSON.
pub fn json_line(moves: &[Move], score: Score, horizon: Horizon, game: &Game) -> Value {
    json!({
        "move": moves.first().map(Move::to_string),
        "score": json_discs(score),
        "depth": horizon.depth(game.position().empties().len()),
        "exact": horizon == Horizon::Exact,
        "line": spell_moves(moves),
    })
}

/// The same for a line of a search, which also knows its error.
pub fn json_searched(line: &Line, horizon: Horizon, game: &Game) -> Value {
    let mut object = json_line(&line.moves, line.score, horizon, game);
    object["error"] = line.error.map(json_discs).into();
    object
}

pub fn json_color(color: Color) -> String {
    color.to_string().to_lowercase()
}

/// Whole discs if the score is exact, otherwise two decimals.
pub fn spell_score(score: Score, exact: bool) -> String {
    if exact { format!("{:+.0}", score.discs()) } else { score.to_string() }
}

/// A table's cell of seven places for a score's error. It is blank if that is zero or unknown.
pub fn error_cell(error: Option<Score>) -> String {
    let shown = error.filter(|&error| error != Score::ZERO);
    format!("{:>7}", shown.map_or(String::new(), |error| format!("{:.1}", error.discs().max(0.1))))
}

/// One move's notes, as Reve lists them. `nodes` is the player's running total.
pub fn note_line(
    number: usize,
    played: Move,
    score: Option<f64>,
    depth: Option<&str>,
    nodes: Option<u64>,
) -> String {
    let score = score.map_or("-".to_owned(), |score| format!("{score:+.2}"));
    let nodes = nodes.map_or("-".to_owned(), |nodes| nodes.to_string());
    format!(
        "{number:>3}. {played:4} score {score:>6}  depth {:>4}  nodes {nodes:>11}",
        depth.unwrap_or("-")
    )
}

/// A share from 0 to 1, as in `37%`.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// As in `1 game` and `2 games`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As in `White to move (Tiger)`.
pub fn heading(game: &Game) -> String {
    let name = opening_name(game).map(|name| format!(" ({name})")).unwrap_or_default();
    format!("{} to move{name}", game.position().turn)
}
