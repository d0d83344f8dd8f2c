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
    say!("\n{}\n\n{}", notes(review, level).join("\n"), graph::text(review))?;
    findings(review, people).iter().try_for_each(|finding| say!("{}", finding.text))?;
    say!("")
}

/// A sentence on what mattered, with the number of the move that it is about.
pub struct Finding {
    pub number: Option<usize>,
    pub text: String,
}

impl Finding {
    fn of(reviewed: MoveReview, text: String) -> Self {
        Self { number: Some(reviewed.number), text }
    }
}

pub fn findings(review: &GameReview, people: &[PeoplesView]) -> Vec<Finding> {
    let totals = Color::BOTH.map(|color| {
        let (name, lost) = (player(&review.record, color), review.total_loss(color).discs());
        Finding { number: None, text: format!("Total loss of {name}: {lost:.1} discs") }
    });
    let worst = review.worst_moves().into_iter();
    let worst = worst.map(|worst| Finding::of(worst, format!("Mistake: {}", describe(worst))));
    let (deciding, none) = (review.deciding_move(), "none, as no single mistake decided the game");
    let deciding = Finding {
        number: deciding.map(|deciding| deciding.number),
        text: format!("Deciding move: {}", deciding.map_or(none.to_owned(), describe)),
    };
    let mut findings = Vec::from_iter(totals.into_iter().chain(worst));
    findings.extend(verdicts(people).chain(traps(people)).chain([deciding]));
    findings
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
    let chance = view.filter(|_| !reviewed.is_given).map(|view| percent(view.probability));
    let chance = chance.map(|chance| format!("{chance:>7}")).unwrap_or_default();
    let (depth, remark) = (depth(reviewed), format!("{chance}  {}", marks(reviewed, view)));
    let scores = format!("{played:4} {score:>7}  {best:4} {best_score:>7} {loss:>6}");
    format!("{number:>3}  {mover:5}  {scores}{}  {depth:>5} {remark}", error_cell(reviewed.error))
}

pub fn depth(reviewed: &MoveReview) -> String {
    match reviewed.horizon {
        _ if reviewed.is_exact() => "exact".to_owned(),
        _ if reviewed.is_from_book => "book".to_owned(),
        horizon => horizon.to_string(),
    }
}

/// What stands out about a move, as in `rare mistake, trap`.
pub fn marks(reviewed: &MoveReview, view: Option<&PeoplesView>) -> String {
    let verdict =
        view.map_or(reviewed.is_mistake().then_some(Verdict::Mistake), |view| view.verdict);
    let is_trap =
        view.is_some_and(|view| view.traps.iter().any(|trap| trap.bait == reviewed.played));
    let others = [reviewed.is_given.then_some("given"), is_trap.then_some("trap")];
    let others = others.into_iter().flatten().map(str::to_owned);
    Vec::from_iter(verdict.iter().map(Verdict::to_string).chain(others)).join(", ")
}

/// Says who judged, and how far the figures can be trusted.
pub fn notes(review: &GameReview, level: Level) -> Vec<String> {
    let certainty = match review.moves.iter().rfind(|reviewed| !reviewed.is_exact()) {
        None => "All scores are exact.".to_owned(),
        Some(last) if last.number == review.moves.len() => "All scores are estimates.".to_owned(),
        Some(last) => {
            format!("Scores are estimates up to move {}, and exact after it.", last.number)
        }
    };
    let (judge, human) = (level.analyst(), Level::Human(level.percentile()));
    let mut notes = vec![format!("Judged by {judge}. {certainty}")];
    notes.extend(
        (judge == Level::Master).then(|| {
            format!("The chances of people are those of a player of the strength {human}.")
        }),
    );
    let given = review.moves.len() - review.chosen().count();
    notes.extend((given > 0).then(|| {
        format!("Taking the first {} as given; --given 0 judges all.", counted(given, "move"))
    }));
    notes
}

/// A move is named as in `23. c5 by Black`.
fn name(MoveReview { number, played, mover, .. }: MoveReview) -> String {
    format!("{number}. {played} by {mover}")
}

fn describe(reviewed: MoveReview) -> String {
    let (lost, best) = (reviewed.loss().discs(), reviewed.best);
    format!("{} lost {lost:.1} discs; {best} was best", name(reviewed))
}

/// The worst common mistake, the worst rare one, and the best find.
fn verdicts(people: &[PeoplesView]) -> impl Iterator<Item = Finding> {
    let with = move |verdict| people.iter().filter(move |view| view.verdict == Some(verdict));
    let kinds = [("Common", Verdict::CommonMistake), ("Rare", Verdict::RareMistake)];
    let mistakes = kinds.into_iter().filter_map(move |(kind, verdict)| {
        let worst = with(verdict).max_by_key(|view| view.reviewed.loss())?;
        let (name, share) = (name(worst.reviewed), percent(worst.share_no_better));
        let text = format!("{kind} mistake: {name}; {share} of such players lose as much or more");
        Some(Finding::of(worst.reviewed, text))
    });
    let finds = with(Verdict::GoodFind);
    let best = finds.min_by(|one, other| one.share_right.total_cmp(&other.share_right));
    mistakes.chain(best.map(|best| {
        let (name, share) = (name(best.reviewed), percent(best.share_right));
        let text = format!("Good find: {name}; {share} of such players find a good move");
        Finding::of(best.reviewed, text)
    }))
}

fn traps(people: &[PeoplesView]) -> impl Iterator<Item = Finding> {
    let best_of = |view: &PeoplesView| Some((view.reviewed, *view.traps.first()?));
    let mut traps = Vec::from_iter(people.iter().filter_map(best_of));
    traps.sort_by(|first, second| second.1.promise().total_cmp(&first.1.promise()));
    traps.into_iter().take(TRAPS_SHOWN).map(|(reviewed, trap)| {
        Finding::of(reviewed, format!("Trap: {}", describe_trap(reviewed, &trap)))
    })
}

/// `reviewed` is the move that was played where the trap could be set.
pub fn describe_trap(reviewed: MoveReview, trap: &Trap) -> String {
    let Trap { bait, usual_reply, best_reply, .. } = *trap;
    let (cost, loss) = (trap.cost.discs(), trap.reply_loss.discs());
    let mut bait_move = reviewed;
    bait_move.played = bait;
    format!(
        "{}{} costs {cost:.1} discs, and {} reply badly; \
         {usual_reply} loses {loss:.1}, where {best_reply} is right",
        name(bait_move),
        if bait == reviewed.played { "" } else { " (not played)" },
        percent(trap.probability),
    )
}
