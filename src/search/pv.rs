//! Principal variation search (Marsland and Campbell, "Parallel Search of Strongly Ordered Game
//! Trees", 1982): the few nodes whose score must be known, not only bounded.

use super::candidate::{Candidate, Candidates};
use super::depth::Depth;
use super::window::{NodeResult, Window};
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::board::{Move, SquareSet};
use crate::eval::Score;
use crate::eval::learned::Node;

impl<K: Kernel> Worker<'_, K> {
    /// The fail-soft score. If it lies inside the window, `line` gets the best play, last move
    /// first.
    #[inline(always)]
    pub(super) fn pv_search(
        &mut self,
        node: &Node,
        window: Window,
        depth: Depth,
        line: &mut Vec<Move>,
    ) -> Searched<Score> {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                line.clear();
                let board = node.board;
                let moves = self.kernel.moves(board);
                if depth.plies == 0 {
                    return Ok(self.estimate(node).score);
                }
                if moves.is_empty() {
                    if self.kernel.moves(board.passed()).is_empty() {
                        return Ok(Score::from_discs(board.final_score()));
                    }
                    let score = -self.pv_search(&node.passed(), window.negated(), depth, line)?;
                    line.push(Move::Pass);
                    return Ok(score);
                }
                if depth.plies == 1 && !depth.solving {
                    let estimate = self.estimate(node);
                    let result = self.frontier(node, estimate, window.beta, None);
                    line.push(Move::Place(result.best));
                    return Ok(result.score);
                }
                self.poll()?;
                let (entry, draft) = (self.shared.table.find(board), self.draft(depth));
                if let Some(bound) = entry.and_then(|entry| entry.cutoff(draft, window)) {
                    return Ok(bound);
                }
                let mut candidates = Candidates::new();
                let mut others = moves;
                if let Some(square) = entry.and_then(|entry| entry.best) {
                    candidates.push(Candidate::new(self.kernel, board, square));
                    others = moves ^ SquareSet::of(square);
                }
                let (first_other, sort_depth) = (candidates.len(), self.sort_depth(depth));
                self.list(board, others, depth, &mut candidates);
                self.order(node, &mut candidates[first_other..], window.alpha, depth, sort_depth);

                let result = self.best_of(node, candidates, window, depth, line)?;
                self.store(board, depth, window, result);
                Ok(result.score)
            },
        )
    }

    /// The first move gets the full window; another only once a null window shows it better.
    #[inline(always)]
    fn best_of(
        &mut self,
        node: &Node,
        mut candidates: Candidates,
        mut window: Window,
        depth: Depth,
        line: &mut Vec<Move>,
    ) -> Searched<NodeResult> {
        let mut best = NodeResult::NONE;
        let mut next = candidates[0];
        let mut child_line = Vec::new();
        loop {
            let child = next.child_of(node);
            let score =
                -self.pv_search(&child, window.negated(), depth.child(), &mut child_line)?;
            best.add(next.square, score);
            if score > window.alpha {
                window.alpha = score;
                std::mem::swap(line, &mut child_line);
                line.push(Move::Place(next.square));
            }
            if score >= window.beta {
                return Ok(best);
            }
            candidates.retain(|candidate| !best.tried.contains(candidate.square));
            let result = self.try_in_order(node, &candidates, window, depth, best)?;
            if !window.contains(result.score) {
                return Ok(result);
            }
            best.tried = result.tried;
            next = Candidate::new(self.kernel, node.board, result.best);
        }
    }
}
