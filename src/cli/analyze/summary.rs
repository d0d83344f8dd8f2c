//! A review as text: the moves, the graph, and what mattered.

use anyhow::Result;

use super::graph;
use crate::board::Color;
use crate::book::names::opening_name;
use crate::cli::output::{counted, error_cell, percent, say, spell_score};
use crate::engine::Level;
use crate::formats::{Outcome, Record};
use crate::study::{GameReview, MoveReview, PeoplesView, Trap, Verdict};

const TRAPS_SHOWN: usize = 3;

/// `people` has a view of each move if Master was the judge, and `level` is the one asked for.
pub fn print(title: &str, review: &GameReview, people: &[PeoplesView], level: Level) -> Result<()> {
    let opening = opening_name(review.record.game()).map(|name| format!("Opening: {name}\n"));
    say!("{title}\n{}", opening.unwrap_or_default())?;
    if review.moves.is_empty() {
        return say!("It has no moves to judge; `montano hint` scores a position.\n");
    }
    let last_column = if people.is_empty() { "" } else { "  people" };
    say!("  #  side   move   score  best   score   loss  error  depth{last_column}")?;
    for (place, reviewed) in review.moves.iter().enumerate() {
        say!("{}", row(reviewed, people.get(place)).trim_end())?;
    }
    explain(review, level)?;
    say!("\n{}", graph::text(review))?;
    for color in Color::BOTH {
        let lost = review.total_loss(color).discs();
        say!("Total loss of {}: {lost:.1} discs", player(&review.record, color))?;
    }
    review.worst_moves().into_iter().try_for_each(|worst| say!("Mistake: {}", describe(worst)))?;
    print_verdicts(people)?;
    print_traps(people)?;
    let none = "none, as no move changed the expected outcome".to_owned();
    say!("Deciding move: {}\n", review.deciding_move().map_or(none, describe))
}

/// A player is named as in `Ada (Black)`.
fn player(record: &Record, color: Color) -> String {
    let name = record.name(color);
    if name.is_empty() { color.to_string() } else { format!("{name} ({color})") }
}

pub fn title(record: &Record) -> String {
    let position = record.game().position();
    let result = match record.outcome() {
        Some(Outcome::Margin(margin))
            if position.is_over() && margin == f64::from(position.black_score()) =>
        {
            format!("{margin:+} for Black")
        }
        Some(Outcome::Margin(margin)) => format!("recorded as {margin:+} for Black"),
        Some(Outcome::Resignation(winner)) => format!("{} resigned", winner.other()),
        Some(Outcome::Timeout(winner)) => format!("{} lost on time", winner.other()),
        Some(Outcome::Win(winner)) => format!("{} resigned or lost on time", winner.other()),
        None => "unfinished".to_owned(),
    };
    format!("{} against {}, {result}", player(record, Color::Black), player(record, Color::White))
}

fn row(reviewed: &MoveReview, view: Option<&PeoplesView>) -> String {
    let (&MoveReview { number, mover, played, best, .. }, exact) = (reviewed, reviewed.is_exact());
    let [score, best_score, loss] = [reviewed.score, reviewed.best_score, reviewed.loss()]
        .map(|score| spell_score(score, exact));
    let loss = if reviewed.loss().0 == 0 { "" } else { &loss[1..] };
    let depth = if exact { "exact".to_owned() } else { reviewed.horizon.to_string() };
    let remark = match view {
        _ if reviewed.is_given => "  given".to_owned(),
        Some(PeoplesView { probability, verdict, traps, .. }) => {
            let trap = traps.iter().any(|trap| trap.bait == played).then(|| "trap".to_owned());
            let marks = Vec::from_iter(verdict.iter().map(Verdict::to_string).chain(trap));
            format!("{:>7}  {}", percent(*probability), marks.join(", "))
        }
        None => String::new(),
    };
    let scores = format!("{played:4} {score:>7}  {best:4} {best_score:>7} {loss:>6}");
    format!("{number:>3}  {mover:5}  {scores}{}  {depth:>5} {remark}", error_cell(reviewed.error))
}

/// Says who judged, and how far the figures can be trusted.
fn explain(review: &GameReview, level: Level) -> Result<()> {
    let certainty = match review.moves.iter().rfind(|reviewed| !reviewed.is_exact()) {
        None => "All scores are exact.".to_owned(),
        Some(last) if last.number == review.moves.len() => "All scores are estimates.".to_owned(),
        Some(last) => {
            format!("Scores are estimates up to move {}, and exact after it.", last.number)
        }
    };
    say!("\nJudged by {}. {certainty}", level.analyst())?;
    if level.analyst() == Level::Master {
        let human = Level::Human(level.percentile());
        say!("People is the chance that a player of the strength {human} chooses the move.")?;
    }
    match review.moves.len() - review.chosen().count() {
        0 => Ok(()),
        given => say!(
            "Taking the first {} as given, as in XOT; --given 0 judges all.",
            counted(given, "move")
        ),
    }
}

/// A move is named as in `23. c5 by Black`.
fn name(MoveReview { number, played, mover, .. }: MoveReview) -> String {
    format!("{number}. {played} by {mover}")
}

fn describe(reviewed: MoveReview) -> String {
    let (lost, best) = (reviewed.loss().discs(), reviewed.best);
    format!("{} lost {lost:.1} discs; {best} was best", name(reviewed))
}

/// Prints the worst common mistake, the worst rare one, and the best find.
fn print_verdicts(people: &[PeoplesView]) -> Result<()> {
    let with = |verdict| people.iter().filter(move |view| view.verdict == Some(verdict));
    for (kind, verdict) in [("Common", Verdict::CommonMistake), ("Rare", Verdict::RareMistake)] {
        if let Some(worst) = with(verdict).max_by_key(|view| view.reviewed.loss()) {
            let (name, share) = (name(worst.reviewed), percent(worst.share_no_better));
            say!("{kind} mistake: {name}; {share} of such players do no better")?;
        }
    }
    let finds = with(Verdict::GoodFind);
    if let Some(best) = finds.min_by(|one, other| one.share_right.total_cmp(&other.share_right)) {
        let (name, share) = (name(best.reviewed), percent(best.share_right));
        say!("Good find: {name}; {share} of such players find a good move")?;
    }
    Ok(())
}

fn print_traps(people: &[PeoplesView]) -> Result<()> {
    let best_of = |view: &PeoplesView| Some((view.reviewed, *view.traps.first()?));
    let mut traps = Vec::from_iter(people.iter().filter_map(best_of));
    traps.sort_by(|first, second| second.1.promise().total_cmp(&first.1.promise()));
    for (reviewed, trap) in traps.into_iter().take(TRAPS_SHOWN) {
        let Trap { bait, usual_reply, best_reply, .. } = trap;
        let (cost, loss) = (trap.cost.discs(), trap.reply_loss.discs());
        say!(
            "Trap: {}{} costs {cost:.1} discs, and {} reply badly; \
             {usual_reply} loses {loss:.1}, where {best_reply} is right",
            name(MoveReview { played: bait, ..reviewed }),
            if bait == reviewed.played { "" } else { " (not played)" },
            percent(trap.probability),
        )?;
    }
    Ok(())
}
