//! Which move the solver tries first. Any move that reaches the target will do, so it wants the one
//! that is cheapest to prove.
//!
//! The moves compete in rounds, each dearer than the last and for fewer of them: the model of a
//! proof's cost, then that model with Master's estimate, and then lookaheads of two and four plies. A
//! lookahead adds up the proofs that a move leaves to be made: one for each reply.

use super::candidate::{Candidate, Candidates, sort};
use super::depth::Depth;
use super::endgame::Target;
use super::window::Window;
use super::worker::Worker;
use super::{Parameters, Selectivity};
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::Node;
use crate::eval::proof_cost::{Claim, GROWTH, Outlook, UNIT, softplus};

const PROVEN: Outlook = Outlook { work: -8 * UNIT, risk: 0 };
const REFUTED: Outlook = Outlook { work: 0, risk: 8 * UNIT };
/// From this score on, the winner has many moves and stable discs keep each proof short, so the
/// moves are looked at less closely.
const WIDE_WIN: Score = Score::from_discs(32);

/// How closely the moves of a node are looked at.
#[derive(Clone, Copy)]
struct Scrutiny {
    /// The deepest lookahead, in pairs of plies.
    lookaheads: u32,
    /// A move gets past the first round if it costs at most this much more than the best.
    margin: i32,
    /// A round with fewer moves is not held. One is enough where its outlook is wanted.
    quorum: usize,
}

/// The empty squares beyond ten. The more there are, the more a better order is worth.
#[inline(always)]
fn height(node: &Node) -> i32 {
    node.board.empties().len().saturating_sub(10) as i32
}

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn order_proofs(&mut self, node: &Node, candidates: &mut [Candidate], alpha: Score) {
        let parameters = &self.shared.parameters;
        let empties = node.board.empties().len() as i32;
        let full_margin = parameters.rival_margin * (height(node) - 1).max(0);
        let is_exact = self.selectivity == Selectivity::EXACT;
        let (lookaheads, margin) = if alpha.abs() >= WIDE_WIN {
            (u32::from(empties >= parameters.lookahead_from + 3), full_margin * 2 / 5)
        } else if is_exact && empties >= parameters.deep_lookahead_from {
            (2, full_margin)
        } else {
            (u32::from(empties >= parameters.lookahead_from), full_margin)
        };
        let scrutiny = Scrutiny { lookaheads, margin, quorum: 2 };
        self.hold_rounds(node, candidates, Target::above(alpha), scrutiny);
    }

    /// Sorts the candidates, of which there is at least one.
    #[inline(always)]
    fn hold_rounds(
        &mut self,
        node: &Node,
        mut rivals: &mut [Candidate],
        target: Target,
        Scrutiny { lookaheads, mut margin, quorum }: Scrutiny,
    ) {
        let (claim, parameters) = (Claim::new(node.board, target.0), &self.shared.parameters);
        for round in 0..lookaheads + 2 {
            let mut least = i32::MAX / 2;
            for rival in rivals.iter_mut() {
                if round == 1 {
                    rival.estimate = Some(self.estimate_after(node, rival.square, rival.flips));
                }
                let outlook = match round.checked_sub(2) {
                    None => self.outlook_by_model(node, &claim, rival),
                    Some(deeper) => {
                        self.every_reply(&rival.child_of(node), target, deeper, least + margin)
                    }
                };
                (rival.cost, rival.risk) = (outlook.cost(), outlook.risk);
                least = least.min(rival.cost);
            }
            sort(rivals);
            let count = rivals.iter().filter(|rival| rival.cost <= least + margin).count();
            if count < quorum || rivals[0].risk > parameters.hopeless_risk {
                break;
            }
            (rivals, margin) = (&mut rivals[..count], margin * parameters.margin_decay / 100);
        }
    }

    /// The model has learned from short proofs. In a long one, a lead saves more than it knows.
    #[inline(always)]
    fn outlook_by_model(&self, node: &Node, claim: &Claim, candidate: &Candidate) -> Outlook {
        let child = node.board.with_flips(candidate.square, candidate.flips);
        let features = claim.features(child, self.kernel.moves(child), candidate.estimate);
        let outlook = self.shared.costs.outlook(&features);
        let Some(estimate) = candidate.estimate else { return outlook };
        let Score(lead) = claim.lead(estimate);
        let Parameters { safe_lead, lead_worth, .. } = self.shared.parameters;
        let counted = lead - (lead - safe_lead).max(0) / 2 - (lead - 2 * safe_lead).max(0) / 4;
        Outlook { work: outlook.work - counted * lead_worth * height(node) / 1000, ..outlook }
    }

    /// The outlook of the move that led to this node. It may stop once that costs `too_much`.
    #[inline(always)]
    fn every_reply(&mut self, node: &Node, target: Target, deeper: u32, too_much: i32) -> Outlook {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let mut replies = Candidates::new();
                let depth = Depth::new(node.board.empties().len(), node.board);
                self.list(node.board, self.kernel.moves(node.board), depth, &mut replies);
                if replies.is_empty() {
                    let after_pass = self.best_answer(&node.passed(), target, deeper);
                    return Outlook { work: after_pass.work - GROWTH, ..after_pass };
                }
                let mut all = PROVEN;
                for reply in &replies {
                    let answer = self.best_answer(&reply.child_of(node), target, deeper);
                    // This adds the amounts of work whose logarithms these are.
                    all.work += softplus(answer.work - 2 * GROWTH - all.work);
                    all.risk += answer.risk;
                    if all.cost() > too_much {
                        break;
                    }
                }
                all
            },
        )
    }

    /// The outlook of the best move of the side that is to reach the target.
    #[inline(always)]
    fn best_answer(&mut self, node: &Node, target: Target, lookaheads: u32) -> Outlook {
        self.kernel.enter(
            #[inline(always)]
            move || {
                // An abort lasts, so the search itself will notice it next.
                if self.poll().is_err() {
                    return REFUTED;
                }
                self.nodes += 1;
                let (board, window) = (node.board, Window::above(target.alpha()));
                let draft = self.draft(Depth::new(board.empties().len(), board));
                let entry = self.shared.table.find(board);
                if let Some(bound) = entry.and_then(|entry| entry.cutoff(draft, window)) {
                    return if bound > window.alpha { PROVEN } else { REFUTED };
                }
                let mut answers = Candidates::new();
                for square in self.kernel.moves(board) {
                    answers.push(Candidate::new(self.kernel, board, square));
                }
                if answers.is_empty() {
                    if board.is_over() {
                        return if target.is_met_by(board) { PROVEN } else { REFUTED };
                    }
                    let after_pass = self.every_reply(&node.passed(), target, lookaheads, i32::MAX);
                    return Outlook { work: after_pass.work + GROWTH, ..after_pass };
                }
                let margin = self.shared.parameters.answer_margin;
                self.hold_rounds(
                    node,
                    &mut answers,
                    target,
                    Scrutiny { lookaheads, margin, quorum: 1 },
                );
                let Candidate { cost, risk, .. } = answers[0];
                Outlook { work: cost - risk, risk }
            },
        )
    }
}
