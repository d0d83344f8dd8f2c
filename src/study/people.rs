//! A reviewed move, seen beside what tournament players would do in its place.

use std::fmt;

use super::candidates::{Candidate, Choice, correct};
use super::memory::Memory;
use super::moves::MISTAKE;
use super::{GameReview, MoveReview};
use crate::board::{Game, Move};
use crate::engine::{Engine, Level};
use crate::eval::Score;

/// Two losses that differ by less than this count as equal.
const TOLERANCE: Score = Score::from_discs(1);
/// A reply that loses this much has fallen into a trap.
const FALL: Score = Score::from_discs(4);
/// The shares of players that count as most of them, and as few.
const MOST: f64 = 0.5;
const FEW: f64 = 0.25;
/// The most plies for confirming a trap.
const CONFIRMING_DEPTH: u32 = 14;

/// A reviewed move beside the choices of tournament players, from [`Engine::compare_with_people`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PeoplesView {
    /// The move and its scores.
    pub reviewed: MoveReview,
    /// The chance that such a player chooses the move that was played.
    pub probability: f64,
    /// The share of such players who choose a move that is no better.
    pub share_no_better: f64,
    /// The share of such players who make no mistake.
    pub share_right: f64,
    /// What stands out about the move, if anything does.
    pub verdict: Option<Verdict>,
    /// The traps that the mover set or could have set, the most promising first.
    pub traps: Vec<Trap>,
}

/// How a move compares with people's. It displays in words, as in `common mistake`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// A mistake, where most such players do no better.
    CommonMistake,
    /// A mistake that is neither common nor rare.
    Mistake,
    /// A mistake, where few such players do so badly.
    RareMistake,
    /// A good move, where few such players choose one.
    GoodFind,
}

/// A move that costs little, and after which most such players go wrong.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Trap {
    /// The move that sets the trap.
    pub bait: Move,
    /// What that move loses against the best reply.
    pub cost: Score,
    /// The share of such players whose reply loses 4 discs or more.
    pub probability: f64,
    /// The likeliest of those replies.
    pub usual_reply: Move,
    /// What the usual reply loses.
    pub reply_loss: Score,
    /// The reply that refutes the trap.
    pub best_reply: Move,
}

fn share(candidates: &[Candidate], has_loss: impl Fn(Score) -> bool) -> f64 {
    let counted = candidates.iter().filter(|candidate| has_loss(candidate.loss));
    counted.fold(0.0, |sum, candidate| sum + candidate.chance).min(1.0)
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::CommonMistake => "common mistake",
            Self::Mistake => "mistake",
            Self::RareMistake => "rare mistake",
            Self::GoodFind => "good find",
        })
    }
}

impl PeoplesView {
    fn of(reviewed: &MoveReview, candidates: &[Candidate]) -> Self {
        let own = candidates.iter().find(|candidate| candidate.played == reviewed.played);
        let share_no_better = share(candidates, |loss| loss > reviewed.loss() - TOLERANCE);
        let share_right = share(candidates, |loss| loss < reviewed.least_mistake());
        let verdict = match reviewed.loss() {
            _ if reviewed.is_given => None,
            loss if loss < TOLERANCE && share_right <= FEW => Some(Verdict::GoodFind),
            _ if !reviewed.is_mistake() => None,
            _ if share_no_better >= MOST => Some(Verdict::CommonMistake),
            _ if share_no_better <= FEW => Some(Verdict::RareMistake),
            _ => Some(Verdict::Mistake),
        };
        let probability = own.map_or(0.0, |own| own.chance);
        Self {
            reviewed: *reviewed,
            probability,
            share_no_better,
            share_right,
            verdict,
            traps: Vec::new(),
        }
    }
}

impl Engine {
    /// Sets each move of a review beside what tournament players would do, at the strength of
    /// [`Engine::probabilities`]. It costs a small part of what the review did.
    ///
    /// The list is empty at a level whose scores are not Master's, and ends early if the call is
    /// stopped.
    pub fn compare_with_people(&mut self, review: &GameReview) -> Vec<PeoplesView> {
        let count = if self.level.analyst() == Level::Master { review.moves.len() } else { 0 };
        let memory = Memory::default();
        self.call(|engine| {
            let view_at = |place| {
                let view = engine.peoples_view(review, place, &memory);
                (!engine.control.is_stopped()).then_some(view)
            };
            (0..count).map_while(view_at).collect()
        })
    }

    /// The view of the move at this `place` of the review, as a part of the running call.
    pub(crate) fn peoples_view(
        &mut self,
        review: &GameReview,
        place: usize,
        memory: &Memory,
    ) -> PeoplesView {
        let reviewed = &review.moves[place];
        let Choice { before, reviewed_depth, screening_depth, candidates } =
            self.choice(review.record.game(), reviewed, memory);
        let mut view = PeoplesView::of(reviewed, &candidates);
        if reviewed.is_given || candidates.len() == 1 {
            return view;
        }
        for bait in candidates.iter().filter(|candidate| candidate.loss <= MISTAKE) {
            let reply = review
                .moves
                .get(place + 1)
                .filter(|next| bait.played == reviewed.played && next.index == reviewed.index + 1);
            let mut trap_at = |depth| self.trap(&before, bait, reply, depth, memory);
            view.traps.extend(
                trap_at(screening_depth)
                    .and_then(|_| trap_at(reviewed_depth.min(CONFIRMING_DEPTH))),
            );
        }
        view.traps.sort_by(|first, second| second.promise().total_cmp(&first.promise()));
        view
    }

    /// `reply` is the review of the move that followed, if the bait was played.
    fn trap(
        &mut self,
        before: &Game,
        bait: &Candidate,
        reply: Option<&MoveReview>,
        depth: u32,
        memory: &Memory,
    ) -> Option<Trap> {
        let mut after = before.clone();
        after.play(bait.played).ok()?;
        let mut replies = self.candidates(&after, depth, memory);
        reply.inspect(|reply| correct(&mut replies, reply));
        let probability = share(&replies, |loss| loss >= FALL);
        let usual = replies.iter().find(|reply| reply.loss >= FALL)?;
        let best = replies.iter().min_by_key(|reply| reply.loss)?;
        (probability >= MOST).then_some(Trap {
            bait: bait.played,
            cost: bait.loss,
            probability,
            usual_reply: usual.played,
            reply_loss: usual.loss,
            best_reply: best.played,
        })
    }
}

impl Trap {
    /// Roughly the discs that the trap gains on average.
    pub fn promise(&self) -> f64 {
        self.probability * self.reply_loss.discs() - self.cost.discs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;
    use crate::study::moves::tests::judged;

    /// Each move is given as its chance and its loss in discs. The first was played.
    fn verdict(moves: &[(f64, i32)]) -> Option<Verdict> {
        let candidate = |(square, &(chance, loss)): (Square, &(f64, i32))| Candidate {
            played: square.into(),
            chance,
            loss: Score::from_discs(loss),
        };
        let candidates: Vec<Candidate> = Square::all().zip(moves).map(candidate).collect();
        let reviewed = judged(-candidates[0].loss.0, 0, 0);
        PeoplesView::of(&reviewed, &candidates).verdict
    }

    #[test]
    fn a_verdict_follows_the_share_of_players_who_do_no_better() {
        assert_eq!(verdict(&[(0.3, 4), (0.3, 8), (0.4, 0)]), Some(Verdict::CommonMistake));
        assert_eq!(verdict(&[(0.3, 8), (0.3, 4), (0.4, 0)]), Some(Verdict::Mistake));
        assert_eq!(verdict(&[(0.1, 8), (0.5, 4), (0.4, 0)]), Some(Verdict::RareMistake));
        assert_eq!(verdict(&[(0.1, 0), (0.8, 2), (0.1, 0)]), Some(Verdict::GoodFind));
        assert_eq!(verdict(&[(0.1, 0), (0.1, 2), (0.8, 0)]), None);
        assert_eq!(verdict(&[(1.0, 0)]), None);
    }
}
