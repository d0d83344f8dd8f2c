//! The lines that go to an NBoard GUI.

use std::time::Duration;

use crate::board::Move;
use crate::book::BookLine;
use crate::engine::Analysis;
use crate::eval::Score;
use crate::formats::{Problem, ggf};
use crate::search::{Horizon, Report};

/// NBoard's status label has room for about this many characters.
const LABEL_WIDTH: usize = 30;

fn eval(score: Score, horizon: Horizon) -> String {
    format!("{:.*}", if horizon == Horizon::Exact { 0 } else { 2 }, score.discs())
}

fn variation(moves: &[Move]) -> String {
    moves.iter().copied().map(ggf::spell).collect::<Vec<_>>().join("-")
}

pub fn chosen_move(answer: &Analysis) -> String {
    let (best, seconds) = (answer.report.best(), answer.time.as_secs_f64());
    let score = eval(best.score, answer.report.horizon);
    format!("=== {}/{score}/{seconds:.3}", ggf::spell(best.first_move()))
}

pub fn hints(report: &Report) -> impl Iterator<Item = String> {
    report.lines.iter().map(|line| {
        let score = eval(line.score, report.horizon);
        format!("search {} {score} 0 {}", variation(&line.moves), report.horizon)
    })
}

pub fn book(BookLine { known, moves }: &BookLine) -> String {
    // NBoard reads the count into 32 signed bits.
    let games = known.games.min(i32::MAX as u32);
    format!(
        "book {} {} {games} {}",
        variation(moves),
        eval(known.score, known.horizon),
        known.horizon
    )
}

pub fn analysis(index: usize, for_black: Score, horizon: Horizon) -> String {
    format!("analysis {index} {}", eval(for_black, horizon))
}

pub fn nodestats(nodes: u64, time: Duration) -> String {
    format!("nodestats {nodes} {:.3}", time.as_secs_f64())
}

/// The status of a search, after its latest iteration.
pub fn thinking(iteration: Option<&Report>) -> String {
    let best = iteration.map(|report| {
        let best = report.best();
        format!(": {} {} ({})", ggf::spell(best.first_move()), best.score, report.horizon)
    });
    format!("status thinking{}", best.unwrap_or_default())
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
