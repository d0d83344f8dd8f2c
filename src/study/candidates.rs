//! The loss of every legal move, from a quick search, beside its chance of being played.

use super::MoveReview;
use super::memory::Memory;
use crate::board::{Board, Game, Move, Square};
use crate::engine::Engine;
use crate::eval::Score;
use crate::search::{Horizon, Line, Plan};

/// All moves are solved from this many empty squares on.
const SOLVED_EMPTIES: u32 = 14;
/// The most plies for scoring all moves of a reviewed position.
const SCREENING_DEPTH: u32 = 10;

/// A legal move, its chance of being played, and its loss.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub played: Move,
    pub chance: f64,
    pub loss: Score,
}

/// A reviewed move's position.
pub struct Choice {
    /// The game before the move.
    pub before: Game,
    /// The plies behind the review, and behind the losses of the other moves.
    pub reviewed_depth: u32,
    pub screening_depth: u32,
    /// The mirror images of the played move count as that move.
    pub candidates: Vec<Candidate>,
}

/// Takes over what the review has found, as it has looked deeper at two of the moves.
pub fn correct(candidates: &mut [Candidate], reviewed: &MoveReview) {
    for candidate in candidates {
        if candidate.played == reviewed.played {
            candidate.loss = reviewed.loss();
        } else if candidate.played == reviewed.best {
            candidate.loss = Score::ZERO;
        } else {
            candidate.loss = candidate.loss.max(Score::UNIT);
        }
    }
}

impl Engine {
    pub(super) fn choice(&mut self, game: &Game, reviewed: &MoveReview, memory: &Memory) -> Choice {
        let (mut before, played) = (game.clone(), reviewed.played);
        before.truncate(reviewed.index);
        let position = before.position();
        let reviewed_depth = reviewed.horizon.depth(position.empties().len());
        let screening_depth = (reviewed_depth / 2).clamp(reviewed_depth.min(4), SCREENING_DEPTH);
        let mut candidates = self.candidates(&before, screening_depth, memory);
        let is_image = |other: &mut Candidate| {
            other.played != played && position.are_alike(other.played, played)
        };
        let pooled: f64 = candidates.extract_if(.., is_image).map(|image| image.chance).sum();
        candidates
            .iter_mut()
            .filter(|own| own.played == played)
            .for_each(|own| own.chance += pooled);
        correct(&mut candidates, reviewed);
        Choice { before, reviewed_depth, screening_depth, candidates }
    }

    /// The legal moves, the likeliest first.
    pub(super) fn candidates(
        &mut self,
        game: &Game,
        depth: u32,
        memory: &Memory,
    ) -> Vec<Candidate> {
        let board = game.position().board;
        let (back, board) = (board.symmetry_to_canonical().inverse(), board.canonical());
        let scores = memory.scores.recall((board, depth), || self.score_all(board, depth));
        let best = scores.iter().map(|scored| scored.1).max().unwrap_or_default();
        let candidate = |(played, chance)| {
            let (_, score) = scores.iter().find(|scored| played == back.square(scored.0).into())?;
            Some(Candidate { played, chance, loss: best - *score })
        };
        self.probabilities(game).into_iter().filter_map(candidate).collect()
    }

    fn score_all(&mut self, board: Board, depth: u32) -> Vec<(Square, Score)> {
        let is_solved = board.empties().len() <= SOLVED_EMPTIES;
        let goal = if is_solved { Horizon::Exact } else { Horizon::of_depth(depth, board) };
        self.searcher.clear();
        let report = self.search(board, Plan { lines: 64, ..Plan::best_move(goal) }, &mut |_| {});
        let book = self.book_scores(board, goal);
        let scored = |line: &Line| match line.first_move() {
            Move::Place(square) => Some((square, book.correct(square, line.score))),
            Move::Pass => None,
        };
        report.lines.iter().filter_map(scored).collect()
    }
}
