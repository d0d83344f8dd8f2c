//! Principal-variation search: the few nodes whose score must be known, not only bounded.

use super::null_window::Trial;
use super::ordering::{Candidate, Candidates};
use super::table::Finding;
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::board::{Move, SquareSet};
use crate::eval::Score;
use crate::eval::learned::Node;

impl<K: Kernel> Worker<'_, K> {
    /// The fail-soft score within `alpha..beta`. If it lies inside, `line` gets the best play,
    /// last move first.
    #[inline(always)]
    pub(super) fn principal(
        &mut self,
        node: &Node,
        (alpha, beta): (i32, i32),
        depth: u32,
        line: &mut Vec<Move>,
    ) -> Searched<i32> {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                line.clear();
                let board = node.board;
                let moves = self.kernel.moves(board);
                if depth == 0 {
                    return Ok(self.estimate(node).score);
                }
                if moves.is_empty() {
                    if self.kernel.moves(board.passed()).is_empty() {
                        return Ok(board.final_score() * Score::DISC);
                    }
                    let score = -self.principal(&node.passed(), (-beta, -alpha), depth, line)?;
                    line.push(Move::Pass);
                    return Ok(score);
                }
                if depth == 1 && board.empties().len() > 1 {
                    let trial = self.frontier(node, None, beta);
                    line.push(Move::Place(trial.best));
                    return Ok(trial.score);
                }
                self.poll()?;
                let known = self.team.table.find(board);
                if let Some(bound) =
                    known.and_then(|known| known.cutoff(self.effort(depth), (alpha, beta)))
                {
                    return Ok(bound);
                }
                let mut candidates = Candidates::new();
                let mut others = moves;
                if let Some(square) = known.and_then(|known| known.best) {
                    candidates.push(Candidate::new(self.kernel, board, square));
                    others = moves ^ SquareSet::of(square);
                }
                let settled = candidates.len();
                self.list(board, others, depth, &mut candidates);
                let lookahead = self.lookahead(board.empties().len(), depth);
                self.order(node, &mut candidates[settled..], alpha, depth, lookahead);

                let best = self.best_of(node, candidates, (alpha, beta), depth, line)?;
                self.team.table.store(
                    board,
                    Finding::new(self.effort(depth), (alpha, beta), best.score, best.best),
                );
                Ok(best.score)
            },
        )
    }

    /// The first move gets the full window; another only once a null window shows it better.
    #[inline(always)]
    fn best_of(
        &mut self,
        node: &Node,
        mut candidates: Candidates,
        (mut alpha, beta): (i32, i32),
        depth: u32,
        line: &mut Vec<Move>,
    ) -> Searched<Trial> {
        let mut best = Trial::NONE;
        let mut contender = candidates[0];
        let mut sequel = Vec::new();
        loop {
            let score = -self.principal(
                &contender.child_of(node),
                (-beta, -alpha),
                depth - 1,
                &mut sequel,
            )?;
            best.add(contender.square, score);
            if score > alpha {
                alpha = score;
                std::mem::swap(line, &mut sequel);
                line.push(Move::Place(contender.square));
            }
            if alpha >= beta {
                return Ok(best);
            }
            candidates.retain(|candidate| !best.tried.contains(candidate.square));
            let trial = self.try_in_order(node, &candidates, alpha, depth, best)?;
            if trial.score <= alpha || trial.score >= beta {
                return Ok(trial);
            }
            best.tried = trial.tried;
            contender = Candidate::new(self.kernel, node.board, trial.best);
        }
    }
}
