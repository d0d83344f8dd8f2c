//! A review as text: the moves, the graph, and what mattered.

use anyhow::Result;

use super::{Review, graph, people};
use crate::board::Color;
use crate::book::names::opening_name;
use crate::cli::output::{counted, percent, say, spell_score};
use crate::engine::{Level, MoveReview};
use crate::eval::Score;
use crate::search::Horizon;

const WORST_SHOWN: usize = 3;

pub fn print(review: &Review) -> Result<()> {
    say!("Game {}: {}", review.number, review.title())?;
    if let Some(name) = opening_name(review.record.game()) {
        say!("Opening: {name}")?;
    }
    say!("")?;
    if review.moves.is_empty() {
        return say!("It has no moves to judge; `montano hint` scores a position.\n");
    }
    print_moves(review)?;
    say!("\n{}", graph::text(review))?;

    for color in Color::BOTH {
        let own = review.chosen().filter(|(_, reviewed)| reviewed.mover == color);
        let lost = own.map(|(_, reviewed)| reviewed.loss().0).sum();
        say!("Total loss of {}: {:.1} discs", review.player(color), Score(lost).discs())?;
    }
    for place in worst_mistakes(review) {
        say!("Mistake: {}", describe(review, place))?;
    }
    people::print(review)?;
    match deciding_move(review) {
        Some(place) => say!("Deciding move: {}\n", describe(review, place)),
        None => say!("Deciding move: none, as no move changed the expected outcome\n"),
    }
}

fn print_moves(review: &Review) -> Result<()> {
    let people = if review.people.is_empty() { "" } else { "  people" };
    say!("  #  side   move   score  best   score   loss  depth{people}")?;
    for (place, reviewed) in review.moves.iter().enumerate() {
        let exact = reviewed.horizon == Horizon::Exact;
        let [score, best_score, loss] = [reviewed.score, reviewed.best_score, reviewed.loss()]
            .map(|score| spell_score(score, exact));
        let loss = if reviewed.loss().0 == 0 { "" } else { &loss[1..] };
        let depth = if exact { "exact".to_owned() } else { reviewed.horizon.to_string() };
        let remark = match review.people.get(place) {
            _ if place < review.given => "  given".to_owned(),
            Some(view) => {
                let is_trap = view.traps.iter().any(|trap| trap.bait == reviewed.played);
                let marks = view
                    .verdict
                    .map(|verdict| verdict.name())
                    .into_iter()
                    .chain(is_trap.then_some("trap"));
                format!("{:>7}  {}", percent(view.probability), Vec::from_iter(marks).join(", "))
            }
            None => String::new(),
        };
        let row = format!(
            "{:>3}  {:5}  {:4} {score:>7}  {:4} {best_score:>7} {loss:>6}  {depth:>5} {remark}",
            place + 1,
            reviewed.mover,
            reviewed.played,
            reviewed.best
        );
        say!("{}", row.trim_end())?;
    }
    say!("\n{}", explanation(review))
}

/// Who judged, and how far the figures can be trusted.
fn explanation(review: &Review) -> String {
    let judge = review.level.analyst();
    let mut lines = vec![match review.moves.iter().rposition(|reviewed| !reviewed.is_exact()) {
        None => format!("Judged by {judge}. All scores are exact."),
        Some(last) if last + 1 == review.moves.len() => {
            format!("Judged by {judge}. All scores are estimates.")
        }
        Some(last) => format!(
            "Judged by {judge}. Scores are estimates up to move {}, and exact after it.",
            last + 1
        ),
    }];
    if judge == Level::Master {
        let level = Level::Human(review.level.percentile());
        lines.push(format!(
            "People is the chance that a player of the strength {level} chooses the move."
        ));
    }
    if review.given > 0 {
        lines.push(format!(
            "Taking the first {} as given, as in XOT; --given 0 judges all.",
            counted(review.given, "move")
        ));
    }
    lines.join("\n")
}

fn describe(review: &Review, place: usize) -> String {
    let MoveReview { mover, played, best, .. } = review.moves[place];
    format!(
        "{}. {played} by {mover} lost {:.1} discs; {best} was best",
        place + 1,
        review.moves[place].loss().discs()
    )
}

/// Places in `moves`, the worst first. Less than a disc is no mistake.
pub fn worst_mistakes(review: &Review) -> Vec<usize> {
    let mistakes = review.chosen().filter(|(_, reviewed)| reviewed.loss().0 >= Score::DISC);
    let mut places: Vec<usize> = mistakes.map(|(place, _)| place).collect();
    places.sort_by_key(|&place| -review.moves[place].loss());
    places.truncate(WORST_SHOWN);
    places
}

/// The last mistake after which the game was headed for its outcome, when before it was not.
pub fn deciding_move(review: &Review) -> Option<usize> {
    // A game is won by two discs or more, so an estimate within one stands for a draw.
    let outcome = |reviewed: &MoveReview, score: Score| {
        (score.0 * reviewed.mover.sign() / Score::DISC).signum()
    };
    let last = review.moves.last()?;
    let result = outcome(last, last.score);
    let decides = |(_, reviewed): &(usize, &MoveReview)| {
        outcome(reviewed, reviewed.score) == result
            && outcome(reviewed, reviewed.best_score) != result
    };
    review.chosen().rfind(decides).map(|(place, _)| place)
}
