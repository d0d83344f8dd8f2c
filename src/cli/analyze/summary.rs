//! A review as text: the moves, the graph, and what mattered.

use anyhow::Result;

use super::{Review, graph};
use crate::board::Color;
use crate::cli::output::{say, spell_score};
use crate::engine::MoveReview;
use crate::eval::Score;
use crate::search::Horizon;

const WORST_SHOWN: usize = 3;

pub fn print(review: &Review) -> Result<()> {
    say!("Game {}: {}\n", review.number, review.title())?;
    if review.moves.is_empty() {
        return say!("It has no moves to judge; `montano hint` scores a position.\n");
    }
    say!("  #  side   move   score  best   score   loss  depth")?;
    for (number, reviewed) in (1..).zip(&review.moves) {
        let exact = reviewed.horizon == Horizon::Exact;
        let [score, best_score, loss] = [reviewed.score, reviewed.best_score, reviewed.loss()]
            .map(|score| spell_score(score, exact));
        let loss = if reviewed.loss().0 == 0 { "" } else { &loss[1..] };
        let depth = if exact { "exact".to_owned() } else { reviewed.horizon.to_string() };
        say!(
            "{number:>3}  {:5}  {:4} {score:>7}  {:4} {best_score:>7} {loss:>6}  {depth:>5}",
            reviewed.mover,
            reviewed.played,
            reviewed.best
        )?;
    }
    say!("\n{}", graph::text(review))?;

    for color in Color::BOTH {
        let lost = review
            .moves
            .iter()
            .filter(|reviewed| reviewed.mover == color)
            .map(|reviewed| reviewed.loss().0)
            .sum();
        say!("Total loss of {}: {:.1} discs", review.player(color), Score(lost).discs())?;
    }
    for place in worst_mistakes(&review.moves) {
        say!("Mistake: {}", describe(review, place))?;
    }
    match deciding_move(&review.moves) {
        Some(place) => say!("Deciding move: {}\n", describe(review, place)),
        None => say!("Deciding move: none, as no move changed the expected outcome\n"),
    }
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
pub fn worst_mistakes(moves: &[MoveReview]) -> Vec<usize> {
    let mut places: Vec<usize> =
        (0..moves.len()).filter(|&place| moves[place].loss().0 >= Score::DISC).collect();
    places.sort_by_key(|&place| -moves[place].loss());
    places.truncate(WORST_SHOWN);
    places
}

/// The last mistake after which the game was headed for its outcome, when before it was not.
pub fn deciding_move(moves: &[MoveReview]) -> Option<usize> {
    // A game is won by two discs or more, so an estimate within one stands for a draw.
    let outcome = |reviewed: &MoveReview, score: Score| {
        (score.0 * reviewed.mover.sign() / Score::DISC).signum()
    };
    let last = moves.last()?;
    let result = outcome(last, last.score);
    moves.iter().rposition(|reviewed| {
        outcome(reviewed, reviewed.score) == result
            && outcome(reviewed, reviewed.best_score) != result
    })
}
