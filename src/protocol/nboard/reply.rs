//! The lines that go to an NBoard GUI.

use std::time::Duration;

use crate::board::Move;
use crate::book::{BookLine, BookMove};
use crate::eval::Score;
use crate::formats::{Problem, ggf};
use crate::search::{Horizon, Line, Report};

/// NBoard's status label has room for about this many characters.
const LABEL_WIDTH: usize = 30;

fn eval(score: Score, horizon: Horizon) -> String {
    format!("{:.*}", if horizon == Horizon::Exact { 0 } else { 2 }, score.discs())
}

fn variation(moves: &[Move]) -> String {
    moves.iter().copied().map(ggf::spell).collect::<Vec<_>>().join("-")
}

pub fn chosen_move(report: &Report, time: Duration) -> String {
    let (best, score) = (report.best().first_move(), eval(report.best().score, report.horizon));
    format!("=== {}/{score}/{:.3}", ggf::spell(best), time.as_secs_f64())
}

pub fn hints(Report { lines, horizon, .. }: &Report) -> String {
    let hint = |line: &Line| {
        format!("search {} {} 0 {horizon}", variation(&line.moves), eval(line.score, *horizon))
    };
    Vec::from_iter(lines.iter().map(hint)).join("\n")
}

pub fn book(BookLine { known, moves, .. }: &BookLine) -> String {
    let BookMove { score, horizon, games, .. } = *known;
    // NBoard reads the count into 32 signed bits.
    let games = games.min(i32::MAX as u32);
    format!("book {} {} {games} {horizon}", variation(moves), eval(score, horizon))
}

pub fn analysis(index: usize, for_black: Score, horizon: Horizon) -> String {
    format!("analysis {index} {}", eval(for_black, horizon))
}

pub fn nodestats(nodes: u64, time: Duration) -> String {
    format!("nodestats {nodes} {:.3}", time.as_secs_f64())
}

/// The status of a search, after its latest iteration.
pub fn thinking(report: &Report) -> String {
    let (best, horizon) = (report.best(), report.horizon);
    format!("status thinking: {} {} ({horizon})", ggf::spell(best.first_move()), best.score)
}

/// The status for an error: as much of its start as names the cause. The log gets all of it.
pub fn error(error: &anyhow::Error) -> String {
    log::warn!("{error:#}");
    let text = match error.downcast_ref() {
        Some(Problem::Unsupported(what)) => {
            format!("error: can't play {}", what.trim_start_matches("the "))
        }
        _ => format!("error: {error:#}"),
    };
    // The first words only say where the fault is, as in "error: move 12: ".
    let is_past_the_place = |&start: &usize| start > LABEL_WIDTH / 2;
    let clause_starts = [": ", "; ", ", ", " for ", " from "]
        .into_iter()
        .flat_map(|mark| text.match_indices(mark).map(|(start, _)| start));
    match clause_starts.filter(is_past_the_place).min() {
        Some(end) if text.len() > LABEL_WIDTH => format!("status {}", &text[..end]),
        _ => format!("status {text}"),
    }
}
