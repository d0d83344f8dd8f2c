//! The null-window search, which asks only whether a position's score is above `alpha`. Nearly all
//! time goes here, in the midgame and in the upper part of an endgame alike.
//!
//! Results are fail-soft: a lower bound if above `alpha`, otherwise an upper bound.

use super::Selectivity;
use super::candidate::{Candidate, Candidates};
use super::depth::{Depth, MinDepth};
use super::endgame::{self, Target, stability_cutoff};
use super::likely_moves::Sieve;
use super::ordering::TABLE_DEPTH;
use super::window::{NodeResult, Window, reply_alpha};
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::board::{Board, Square, SquareSet};
use crate::eval::Score;
use crate::eval::learned::{Estimate, Node};

/// With fewer empty squares, solving exactly costs no more than a ProbCut probe.
const PROBCUT_DEPTH: MinDepth = MinDepth { midgame: 0, solving: 13 };
/// From here on, the moves' table entries are looked up before any move is searched.
const ETC_DEPTH: MinDepth = MinDepth { midgame: 5, solving: TABLE_DEPTH.solving + 1 };

impl<K: Kernel> Worker<'_, K> {
    /// `estimate` is the node's evaluation, if the caller has it.
    #[inline(always)]
    pub(super) fn null_window(
        &mut self,
        node: &Node,
        estimate: Option<Estimate>,
        alpha: Score,
        depth: Depth,
    ) -> Searched<Score> {
        self.search(node, estimate, alpha, depth, true)
    }

    /// See [`super::Searcher::prove`].
    #[cfg(feature = "cli")]
    pub(super) fn prove(&mut self, board: Board, discs: i32) -> (bool, u64) {
        let (alpha, depth) = (Target(discs).alpha(), Depth::new(board.empties().len(), board));
        self.selectivity = Selectivity::EXACT;
        let score = self.null_window(&Node::new(board), None, alpha, depth);
        (score.expect("nothing stops it") > alpha, self.total_nodes())
    }

    /// Like `null_window`, but ProbCut cuts this node off only if it `may_prune`. Nodes below it
    /// always may.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        node: &Node,
        estimate: Option<Estimate>,
        alpha: Score,
        depth: Depth,
        may_prune: bool,
    ) -> Searched<Score> {
        self.kernel.enter(
            #[inline(always)]
            move || match depth {
                Depth { plies, solving: true, .. } if endgame::EMPTIES.contains(&plies) => {
                    let (cache, target) = (&mut self.caches.endgames, Target::above(alpha));
                    let (reached, nodes) =
                        endgame::solve(self.kernel, self.shared.costs, cache, node.board, target);
                    self.nodes += nodes;
                    Ok(target.bound(reached))
                }
                Depth { plies: 0, .. } => {
                    self.nodes += 1;
                    Ok(self.estimate(node).score)
                }
                Depth { plies: 1, solving: false, .. } => {
                    let estimate = self.estimate_unless(estimate, node);
                    let (beta, sieve) = (Window::above(alpha).beta, self.sieve(estimate, depth));
                    Ok(self.frontier(node, estimate, beta, sieve).score)
                }
                _ => self.interior(node, estimate, alpha, depth, may_prune),
            },
        )
    }

    #[inline(always)]
    fn interior(
        &mut self,
        node: &Node,
        estimate: Option<Estimate>,
        alpha: Score,
        depth: Depth,
        may_prune: bool,
    ) -> Searched<Score> {
        self.poll()?;
        self.nodes += 1;
        let (board, window) = (node.board, Window::above(alpha));
        self.kernel.prefetch(self.shared.table.bucket(board));

        let moves = self.kernel.moves(board);
        if moves.is_empty() {
            return match self.kernel.moves(board.passed()).is_empty() {
                true => Ok(Score::from_discs(board.final_score())),
                false => Ok(-self.null_window(&node.passed(), None, reply_alpha(alpha), depth)?),
            };
        }
        let target = Target::above(alpha);
        if depth.solving && stability_cutoff(self.kernel.load(board), depth.plies, target) {
            return Ok(target.bound(false));
        }
        let entry = self.shared.table.find(board);
        if let Some(bound) = entry.and_then(|entry| entry.cutoff(self.draft(depth), window)) {
            return Ok(bound);
        }
        let selective = self.selectivity != Selectivity::EXACT && depth.reaches(PROBCUT_DEPTH);
        let (mut sort_depth, mut sieve) = (self.sort_depth(depth), None);
        if selective || sort_depth > 0 {
            let estimate = self.estimate_unless(estimate, node);
            if selective
                && may_prune
                && let Some(bound) = self.probcut(node, estimate, alpha, depth)?
            {
                return Ok(bound);
            }
            if estimate.score <= alpha - Score(self.shared.parameters.sort_hopeless) {
                sort_depth = 0;
            }
            sieve = self.sieve(estimate, depth);
        }
        // A probe's best move is seldom the one that is cheapest to prove.
        let advice = entry.filter(|entry| !depth.solving || entry.draft.depth == depth.plies);
        let hash_move = advice.and_then(|entry| entry.best);
        let result = self.try_moves(node, moves, hash_move, alpha, depth, (sort_depth, sieve))?;
        self.store(board, depth, window, result);
        if depth.solving && result.score > alpha {
            self.caches.history.note(target, moves, result.best);
        }
        Ok(result.score)
    }

    /// The hash move goes first, and is as late as the node. If it cuts off, the other moves need
    /// no sorting.
    #[inline(always)]
    fn try_moves(
        &mut self,
        node: &Node,
        moves: SquareSet,
        hash_move: Option<Square>,
        alpha: Score,
        depth: Depth,
        (sort_depth, mut sieve): (u32, Option<Sieve>),
    ) -> Searched<NodeResult> {
        let mut result = NodeResult::NONE;
        if let Some(square) = hash_move {
            let child = Candidate::new(self.kernel, node.board, square).child_of(node);
            result.add(square, -self.null_window(&child, None, reply_alpha(alpha), depth.child())?);
            if result.score > alpha {
                return Ok(result);
            }
        }
        loop {
            let mut candidates = Candidates::new();
            match sieve {
                Some(sieve) => {
                    self.list_likely(sieve, node, moves, result.tried, depth, &mut candidates)
                }
                None => self.list(node.board, moves & !result.tried, depth, &mut candidates),
            }
            let target = Target::above(alpha);
            if depth.solving
                && let Some(square) = self.find_securing(node.board, &mut candidates, target)
            {
                result.add(square, target.bound(true));
                return Ok(result);
            }
            if depth.reaches(ETC_DEPTH)
                && let Some((square, score)) =
                    self.enhanced_transposition_cutoff(node.board, &candidates, alpha, depth)
            {
                result.add(square, score);
                return Ok(result);
            }
            if sieve.is_none() {
                self.order(node, &mut candidates, alpha, depth, sort_depth);
            }
            if let Some(breadth) = self.narrow_breadth(alpha, depth) {
                // The moves that are left out are taken to score just alpha.
                candidates.truncate(breadth);
                result.score = alpha;
            }
            result = self.try_in_order(node, &candidates, Window::above(alpha), depth, result)?;
            // A wipe-out counts as proven, so it needs the moves that the policy has left out too.
            if result.score > -Score::WIPE_OUT || sieve.take().is_none() {
                return Ok(result);
            }
        }
    }

    /// A move that the table already proves to be above `alpha` (Plaat, Schaeffer, Pijls and
    /// de Bruin, "Exploiting Graph Properties of Game Trees", 1996).
    #[inline(always)]
    fn enhanced_transposition_cutoff(
        &mut self,
        board: Board,
        candidates: &[Candidate],
        alpha: Score,
        depth: Depth,
    ) -> Option<(Square, Score)> {
        let (draft, window) = (self.draft(depth.child()), Window::above(alpha).negated());
        for candidate in candidates {
            let child = board.with_flips(candidate.square, candidate.flips);
            if let Some(entry) = self.shared.table.find(child)
                && let Some(bound) = entry.cutoff(draft, window)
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
        alpha: Score,
        depth: Depth,
    ) -> Searched<Score> {
        let (alpha, depth) = (reply_alpha(alpha), depth.child());
        let mut estimate = candidate.estimate;
        if !depth.solving && depth.plies > 0 && self.selectivity != Selectivity::EXACT {
            let Candidate { square, flips, .. } = *candidate;
            let known = match estimate {
                Some(known) => known,
                None => *estimate.insert(self.estimate_after(node, square, flips)),
            };
            if let Some(bound) =
                self.static_cutoff(node.board.empties().len() - 1, known, alpha, depth)
            {
                return Ok(-bound);
            }
        }
        Ok(-self.null_window(&candidate.child_of(node), estimate, alpha, depth)?)
    }

    /// Continues `result` with `candidates`, until one scores above the window's alpha. Each gets a
    /// null window. Once one move has failed, other threads may join.
    #[inline(always)]
    pub(super) fn try_in_order(
        &mut self,
        node: &Node,
        candidates: &[Candidate],
        window: Window,
        depth: Depth,
        mut result: NodeResult,
    ) -> Searched<NodeResult> {
        if let Some(team) = self.deferring_team(depth) {
            return self.try_deferring(team, node, candidates, (window.alpha, depth), result);
        }
        for (place, candidate) in candidates.iter().enumerate() {
            if self.should_split(&candidates[place..], depth, result) {
                return self.split(node, &candidates[place..], window, depth, result);
            }
            let depth = depth.made_late(result.tried.len(), &self.shared.parameters);
            result.add(candidate.square, self.try_move(node, candidate, window.alpha, depth)?);
            if result.score > window.alpha {
                break;
            }
        }
        Ok(result)
    }
}
