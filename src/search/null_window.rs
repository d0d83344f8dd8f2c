//! The search that asks only whether a position's score is above `alpha`. Nearly all time goes
//! here, in the midgame and in the upper part of an ending alike.
//!
//! Results are fail-soft: a lower bound if above `alpha`, otherwise an upper bound.

use super::Selectivity;
use super::ending::{self, Target, is_lost};
use super::ordering::{Candidate, Candidates};
use super::table::{Finding, INFINITY};
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::board::{Board, Square, SquareSet};
use crate::eval::Score;
use crate::eval::learned::{Estimate, Node};

/// The result of trying moves until one scores above `alpha`.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub score: i32,
    pub best: Square,
    /// The moves whose search was completed.
    pub tried: SquareSet,
}

impl Trial {
    pub const NONE: Self = Self { score: -INFINITY, best: Square::A1, tried: SquareSet::EMPTY };

    #[inline(always)]
    pub fn add(&mut self, square: Square, score: i32) {
        self.tried = self.tried | SquareSet::of(square);
        if score > self.score {
            (self.score, self.best) = (score, square);
        }
    }
}

/// Why a node is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ordinary,
    /// To check its evaluation, which therefore may not cut the search short.
    Probe,
}

/// With fewer empty squares, solving costs no more than guessing.
const SELECTIVE_EMPTIES: u32 = 13;
/// The least depth at which a node uses the table, and the same when solving.
pub const TABLE_DEPTH: u32 = 2;
pub const TABLE_EMPTIES: u32 = *ending::EMPTIES.end() + 1;
/// The least depth at which the moves' table entries are worth a look, and the same when solving.
const LOOKUP_DEPTH: u32 = 5;
const LOOKUP_EMPTIES: u32 = TABLE_EMPTIES + 1;

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn null_window(
        &mut self,
        node: &Node,
        estimate: Option<Estimate>,
        alpha: i32,
        depth: u32,
    ) -> Searched<i32> {
        self.search(node, estimate, alpha, depth, Role::Ordinary)
    }

    #[inline(always)]
    pub(super) fn search(
        &mut self,
        node: &Node,
        estimate: Option<Estimate>,
        alpha: i32,
        depth: u32,
        role: Role,
    ) -> Searched<i32> {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let board = node.board;
                if depth == board.empties().len() && ending::EMPTIES.contains(&depth) {
                    let target = Target::above(alpha.div_euclid(Score::DISC));
                    let (reached, nodes) =
                        ending::solve(self.kernel, &mut self.caches.endgames, board, target);
                    self.nodes += nodes;
                    return Ok(target.bound(reached) * Score::DISC);
                }
                match depth {
                    0 => {
                        self.nodes += 1;
                        Ok(self.estimate(node).score)
                    }
                    1 if board.empties().len() > 1 => {
                        Ok(self.frontier(node, estimate.map(|known| known.score), alpha + 1).score)
                    }
                    _ => self.interior(node, estimate, alpha, depth, role),
                }
            },
        )
    }

    #[inline(always)]
    fn interior(
        &mut self,
        node: &Node,
        estimate: Option<Estimate>,
        alpha: i32,
        depth: u32,
        role: Role,
    ) -> Searched<i32> {
        self.poll()?;
        self.nodes += 1;
        let (board, window) = (node.board, (alpha, alpha + 1));
        let empties = board.empties().len();
        let solving = depth == empties;
        self.kernel.prefetch(self.team.table.bucket(board));

        let moves = self.kernel.moves(board);
        if moves.is_empty() {
            return match self.kernel.moves(board.passed()).is_empty() {
                true => Ok(board.final_score() * Score::DISC),
                false => Ok(-self.null_window(&node.passed(), None, -alpha - 1, depth)?),
            };
        }
        let target = Target::above(alpha.div_euclid(Score::DISC));
        if solving && is_lost(self.kernel.hold(board), empties, target) {
            return Ok(target.bound(false) * Score::DISC);
        }
        let known = self.team.table.find(board);
        if let Some(bound) = known.and_then(|known| known.cutoff(self.effort(depth), window)) {
            return Ok(bound);
        }
        let selective = role == Role::Ordinary
            && self.selectivity != Selectivity::EXACT
            && (!solving || depth >= SELECTIVE_EMPTIES);
        let mut lookahead = self.lookahead(empties, depth);
        if selective || lookahead > 0 {
            let estimate = match estimate {
                Some(known) => known,
                None => self.estimate(node),
            };
            if selective && let Some(bound) = self.probcut(node, estimate, alpha, depth)? {
                return Ok(bound);
            }
            if estimate.score <= alpha - self.team.parameters.presearch_hopeless {
                lookahead = 0;
            }
        }
        let favourite = known.and_then(|known| known.best);
        let trial = self.try_moves(node, moves, favourite, alpha, depth, lookahead)?;
        self.team
            .table
            .store(board, Finding::new(self.effort(depth), window, trial.score, trial.best));
        Ok(trial.score)
    }

    /// The table's move goes first, and often spares ordering the others.
    #[inline(always)]
    fn try_moves(
        &mut self,
        node: &Node,
        moves: SquareSet,
        favourite: Option<Square>,
        alpha: i32,
        depth: u32,
        lookahead: u32,
    ) -> Searched<Trial> {
        let mut candidates = Candidates::new();
        let mut trial = Trial::NONE;
        if let Some(square) = favourite {
            let child = Candidate::new(self.kernel, node.board, square).child_of(node);
            trial.add(square, -self.null_window(&child, None, -alpha - 1, depth - 1)?);
            if trial.score > alpha {
                return Ok(trial);
            }
        }
        self.list(node.board, moves & !trial.tried, depth, &mut candidates);
        let solving = depth == node.board.empties().len();
        if depth >= if solving { LOOKUP_EMPTIES } else { LOOKUP_DEPTH }
            && let Some((square, score)) =
                self.known_refutation(node.board, &candidates, alpha, depth)
        {
            trial.add(square, score);
            return Ok(trial);
        }
        self.order(node, &mut candidates, alpha, depth, lookahead);
        self.try_in_order(node, &candidates, alpha, depth, trial)
    }

    /// Enhanced transposition cut-off: a move that the table already proves to be above `alpha`.
    #[inline(always)]
    fn known_refutation(
        &mut self,
        board: Board,
        candidates: &[Candidate],
        alpha: i32,
        depth: u32,
    ) -> Option<(Square, i32)> {
        for candidate in candidates {
            if let Some(known) =
                self.team.table.find(board.with_flips(candidate.square, candidate.flips))
                && let Some(bound) = known.cutoff(self.effort(depth - 1), (-alpha - 1, -alpha))
                && -bound > alpha
            {
                return Some((candidate.square, -bound));
            }
        }
        None
    }

    /// The fail-soft score of one move. Where its evaluation alone cuts off, it is not played.
    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        alpha: i32,
        depth: u32,
    ) -> Searched<i32> {
        let empties = node.board.empties().len();
        let (reply_alpha, estimate) = (-alpha - 1, candidate.estimate);
        if depth < empties
            && depth > 1
            && let Some(estimate) = estimate
            && let Some(bound) = self.static_cutoff(empties - 1, estimate, reply_alpha, depth - 1)
        {
            return Ok(-bound);
        }
        Ok(-self.null_window(&candidate.child_of(node), estimate, reply_alpha, depth - 1)?)
    }

    /// Continues `trial` with `candidates`. Once one move has failed, other threads may join.
    #[inline(always)]
    pub(super) fn try_in_order(
        &mut self,
        node: &Node,
        candidates: &[Candidate],
        alpha: i32,
        depth: u32,
        mut trial: Trial,
    ) -> Searched<Trial> {
        for (place, candidate) in candidates.iter().enumerate() {
            if !trial.tried.is_empty() && self.worth_sharing(node, depth, candidates.len() - place)
            {
                return self.share(node, &candidates[place..], alpha, depth, trial);
            }
            trial.add(candidate.square, self.try_move(node, candidate, alpha, depth)?);
            if trial.score > alpha {
                break;
            }
        }
        Ok(trial)
    }
}
