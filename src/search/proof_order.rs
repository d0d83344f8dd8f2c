//! Which move the solver tries first. Any move that reaches the target will do, so it wants the one
//! that is cheapest to prove.
//!
//! The moves compete in rounds, each dearer than the last and for fewer of them: the model of a
//! proof's cost, then that model with Master's estimate, and then lookaheads of two to six plies. A
//! lookahead adds up the proofs that a move leaves to be made: one for each reply.

use super::candidate::{Candidate, Candidates, sort};
use super::depth::Depth;
use super::endgame::Target;
use super::history::History;
use super::window::Window;
use super::worker::Worker;
use super::{Parameters, Selectivity};
use crate::board::kernel::Kernel;
use crate::board::{Board, Square};
use crate::eval::Score;
use crate::eval::learned::Node;
use crate::eval::proof_cost::{Claim, GROWTH, Outlook, SMALL_TARGET, UNIT, secured, softplus};

const PROVEN: Outlook = Outlook { work: -8 * UNIT, risk: 0 };
const REFUTED: Outlook = Outlook { work: 0, risk: 8 * UNIT };
const MOST_LOOKAHEADS: i32 = 3;
/// A proof with this many more tenths of an empty square repays a lookahead of two more plies.
const LOOKAHEAD_SPACING: i32 = 45;

/// How closely the moves of a node are looked at after the first round.
#[derive(Clone, Copy)]
struct Scrutiny {
    /// The further rounds: one with Master's estimate, and then the lookaheads.
    rounds: u32,
    /// A move gets past the first round if it costs at most this much more than the best.
    margin: i32,
    /// A round with fewer moves is not held. One is enough where its outlook is wanted.
    quorum: usize,
}

/// The empty squares beyond ten. The more there are, the more a lead is worth.
#[inline(always)]
fn height(node: &Node) -> i32 {
    node.board.empties().len().saturating_sub(10) as i32
}

impl<K: Kernel> Worker<'_, K> {
    /// A move that makes as many discs stable as the mover needs. If there is none, each candidate
    /// notes how near it comes.
    #[inline(always)]
    pub(super) fn find_securing(
        &self,
        board: Board,
        candidates: &mut [Candidate],
        Target(needed): Target,
    ) -> Option<Square> {
        if needed > SMALL_TARGET {
            return None;
        }
        for candidate in candidates {
            let child = board.with_flips(candidate.square, candidate.flips);
            candidate.secured = secured(self.kernel, child, needed);
            if i32::from(candidate.secured) >= needed {
                return Some(candidate.square);
            }
        }
        None
    }

    /// Sorts at least one candidate. The larger the proof is going to be, the more its order is
    /// worth. Stable discs count only after `find_securing`, which the principal variation skips.
    #[inline(always)]
    pub(super) fn order_proofs(&mut self, node: &Node, candidates: &mut [Candidate], alpha: Score) {
        let (parameters, target) = (&self.shared.parameters, Target::above(alpha));
        let claim = Claim::new(node.board, target.0);
        self.first_round(node, &claim, candidates);
        // This is in tenths of the empty squares that a usual proof of that size has. The model
        // overstates the differences between proofs, so only six tenths of them count.
        let Candidate { cost, risk, .. } = candidates[0];
        let size = 10 * node.board.empties().len() as i32 + 6 * (cost - risk) / GROWTH;
        if size < parameters.estimates_from {
            return;
        }
        let lookaheads =
            (size - parameters.lookahead_from + LOOKAHEAD_SPACING).max(0) / LOOKAHEAD_SPACING;
        // A selective search is too small to repay a deep lookahead.
        let most = if self.selectivity == Selectivity::EXACT { MOST_LOOKAHEADS } else { 1 };
        let margin = parameters.rival_margin * (size - 110).max(0) / 10;
        let scrutiny = Scrutiny { rounds: 1 + lookaheads.min(most) as u32, margin, quorum: 2 };
        self.further_rounds(node, &claim, candidates, scrutiny);
    }

    #[inline(always)]
    fn first_round(&self, node: &Node, claim: &Claim, candidates: &mut [Candidate]) {
        for candidate in candidates.iter_mut() {
            let outlook = self.outlook_by_model(node, claim, candidate);
            self.enter_outlook(candidate, claim, outlook);
        }
        sort(candidates);
    }

    #[inline(always)]
    fn further_rounds(
        &mut self,
        node: &Node,
        claim: &Claim,
        mut rivals: &mut [Candidate],
        Scrutiny { rounds, mut margin, quorum }: Scrutiny,
    ) {
        let parameters = &self.shared.parameters;
        for round in 0..rounds {
            let count = rivals.iter().filter(|rival| rival.cost <= rivals[0].cost + margin).count();
            if count < quorum || rivals[0].risk > parameters.hopeless_risk {
                break;
            }
            (rivals, margin) = (&mut rivals[..count], margin * parameters.margin_decay / 100);
            let mut least = i32::MAX / 2;
            for rival in rivals.iter_mut() {
                let outlook = match round.checked_sub(1) {
                    None => {
                        rival.estimate = Some(self.estimate_after(node, rival.square, rival.flips));
                        self.outlook_by_model(node, claim, rival)
                    }
                    Some(deeper) => {
                        let target = Target(claim.target);
                        self.every_reply(&rival.child_of(node), target, deeper, least + margin)
                    }
                };
                self.enter_outlook(rival, claim, outlook);
                least = least.min(rival.cost);
            }
            sort(rivals);
        }
    }

    /// A square that has often cut off lately leads to more positions that are in the table.
    #[inline(always)]
    fn enter_outlook(&self, candidate: &mut Candidate, claim: &Claim, outlook: Outlook) {
        let habit = self.caches.history.share(Target(claim.target), candidate.square);
        candidate.cost =
            outlook.cost() - habit * self.shared.parameters.history_worth / History::ALL;
        candidate.risk = outlook.risk;
    }

    /// The model has learned from short proofs. In a long one, a lead saves more than it knows.
    #[inline(always)]
    fn outlook_by_model(&self, node: &Node, claim: &Claim, candidate: &Candidate) -> Outlook {
        let child = node.board.with_flips(candidate.square, candidate.flips);
        let features =
            claim.features(child, self.kernel.moves(child), candidate.secured, candidate.estimate);
        let outlook = self.shared.costs.outlook(self.kernel, &features);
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
                if self.find_securing(board, &mut answers, target).is_some() {
                    return PROVEN;
                }
                let margin = self.shared.parameters.answer_margin;
                let claim = Claim::new(board, target.0);
                self.first_round(node, &claim, &mut answers);
                let scrutiny = Scrutiny { rounds: 1 + lookaheads, margin, quorum: 1 };
                self.further_rounds(node, &claim, &mut answers, scrutiny);
                let Candidate { cost, risk, .. } = answers[0];
                Outlook { work: cost - risk, risk }
            },
        )
    }
}
