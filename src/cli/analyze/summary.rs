//! A review as text: the moves, the graph, and what mattered.

use anyhow::Result;

use super::{Review, graph};
use crate::board::Color;
use crate::cli::output::{say, spell_score};
use crate::engine::Verdict;
use crate::eval::Score;
use crate::search::Reach;

const WORST_SHOWN: usize = 3;

pub fn print(review: &Review) -> Result<()> {
    say!("Game {}: {}\n", review.number, review.title())?;
    if review.verdicts.is_empty() {
        return say!("It has no moves to judge; `montano hint` scores a position.\n");
    }
    say!("  #  side   move   score  best   score   loss  depth")?;
    for (number, verdict) in (1..).zip(&review.verdicts) {
        let exact = verdict.reach == Reach::Exact;
        let [score, best_score, loss] = [verdict.score, verdict.best_score, verdict.loss()]
            .map(|score| spell_score(score, exact));
        let loss = if verdict.loss().0 == 0 { "" } else { &loss[1..] };
        let depth = if exact { "exact".to_owned() } else { verdict.reach.to_string() };
        say!(
            "{number:>3}  {:5}  {:4} {score:>7}  {:4} {best_score:>7} {loss:>6}  {depth:>5}",
            verdict.mover,
            verdict.played,
            verdict.best
        )?;
    }
    say!("\n{}", graph::text(review))?;

    for color in Color::BOTH {
        let lost = review
            .verdicts
            .iter()
            .filter(|verdict| verdict.mover == color)
            .map(|verdict| verdict.loss().0)
            .sum();
        say!("Total loss of {}: {:.1} discs", review.player(color), Score(lost).discs())?;
    }
    for place in worst_mistakes(&review.verdicts) {
        say!("Mistake: {}", describe(review, place))?;
    }
    match deciding_move(&review.verdicts) {
        Some(place) => say!("Deciding move: {}\n", describe(review, place)),
        None => say!("Deciding move: none, as no move changed the expected outcome\n"),
    }
}

fn describe(review: &Review, place: usize) -> String {
    let Verdict { mover, played, best, .. } = review.verdicts[place];
    format!(
        "{}. {played} by {mover} lost {:.1} discs; {best} was best",
        place + 1,
        review.verdicts[place].loss().discs()
    )
}

/// Places in `verdicts`, the worst first. Less than a disc is no mistake.
pub fn worst_mistakes(verdicts: &[Verdict]) -> Vec<usize> {
    let mut places: Vec<usize> =
        (0..verdicts.len()).filter(|&place| verdicts[place].loss().0 >= Score::DISC).collect();
    places.sort_by_key(|&place| -verdicts[place].loss());
    places.truncate(WORST_SHOWN);
    places
}

/// The last mistake after which the game was headed for its outcome, when before it was not.
pub fn deciding_move(verdicts: &[Verdict]) -> Option<usize> {
    // A game is won by two discs or more, so an estimate within one stands for a draw.
    let outcome =
        |verdict: &Verdict, score: Score| (score.0 * verdict.mover.sign() / Score::DISC).signum();
    let last = verdicts.last()?;
    let result = outcome(last, last.score);
    verdicts.iter().rposition(|verdict| {
        outcome(verdict, verdict.score) == result && outcome(verdict, verdict.best_score) != result
    })
}
