//! Multi-ProbCut (Buro, 1997): a shallow search, the probe, stands in for a deep one when it
//! clears the window by enough standard deviations. Those grow with the error that the network
//! expects of the position, so the search prunes least where the evaluation is least sure.

use super::Selectivity;
use super::depth::Depth;
use super::margins::Prediction;
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::{Estimate, Node};

/// The two neighbouring scores between which a null window decides.
#[derive(Clone, Copy)]
struct Threshold {
    below: Score,
    above: Score,
}

impl Threshold {
    #[inline(always)]
    fn new(alpha: Score, depth: Depth) -> Self {
        // Final scores are even.
        let step = if depth.solving { Score::from_discs(2) } else { Score::UNIT };
        let excess = if depth.solving { alpha.0.rem_euclid(2 * Score::DISC) } else { 0 };
        let below = alpha - Score(excess);
        Self { below, above: below + step }
    }

    #[inline(always)]
    fn middle(self) -> Score {
        Score((self.below + self.above).0 >> 1)
    }

    #[inline(always)]
    fn bound(self, fails_high: bool) -> Score {
        if fails_high { self.above } else { self.below }
    }

    /// A bound that is further out by `spare`, and so serves other windows too. Only a proof may
    /// give a wipe-out.
    #[inline(always)]
    fn beyond(self, fails_high: bool, spare: Score) -> Score {
        let greatest = Score::WIPE_OUT - Score::UNIT;
        let bound = self.bound(fails_high) + if fails_high { spare } else { -spare };
        bound.min(greatest).max(-greatest)
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// A bound that a search to `depth` would very likely give.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node,
        estimate: Estimate,
        alpha: Score,
        depth: Depth,
    ) -> Searched<Option<Score>> {
        match self.static_cutoff(node.board.empties().len(), estimate, alpha, depth) {
            None => self.probed_cutoff(node, estimate, alpha, depth),
            bound => Ok(bound),
        }
    }

    /// Such a bound, if the evaluation alone is far enough from `alpha`.
    #[inline(always)]
    pub(super) fn static_cutoff(
        &self,
        empties: u32,
        estimate: Estimate,
        alpha: Score,
        depth: Depth,
    ) -> Option<Score> {
        if depth.plies as i32 > self.shared.parameters.deepest_unprobed {
            return None;
        }
        let threshold = Threshold::new(alpha, depth);
        let prediction = self.shared.margins.predictions(empties, depth).by_evaluation;
        let lead = estimate.score + prediction.mean() - threshold.middle();
        let fails_high = lead > Score::ZERO;
        let spare = lead.abs() - self.margin(prediction, estimate, depth, fails_high);
        let is_clear = spare >= Score::ZERO && threshold.bound(fails_high).abs() < Score::WIPE_OUT;
        // A final score has to stay even.
        is_clear.then_some(
            threshold.beyond(fails_high, if depth.solving { Score::ZERO } else { spare }),
        )
    }

    /// By how much a prediction must clear the window, above it or below it.
    #[inline(always)]
    fn margin(
        &self,
        prediction: Prediction,
        estimate: Estimate,
        depth: Depth,
        above: bool,
    ) -> Score {
        let margin = self.shared.margins.margin(prediction, self.selectivity, estimate.error);
        let margin = depth.lateness.scale(margin);
        if above { Score(margin.0 * i32::from(prediction.fail_high_percent) / 100) } else { margin }
    }

    /// A bound from a probe, on the side of `alpha` to which the evaluation points.
    #[inline(always)]
    fn probed_cutoff(
        &mut self,
        node: &Node,
        estimate: Estimate,
        alpha: Score,
        depth: Depth,
    ) -> Searched<Option<Score>> {
        let threshold = Threshold::new(alpha, depth);
        let predictions = self.shared.margins.predictions(node.board.empties().len(), depth);
        let probe = predictions.by_probe;
        let lead = estimate.score + predictions.by_evaluation.mean() - threshold.middle();
        let fails_high = lead > Score::ZERO;
        let margin = self.margin(probe, estimate, depth, fails_high);
        let target = threshold.middle() - probe.mean() + if fails_high { margin } else { -margin };
        // In the midgame a probe pays only where the evaluation expects it to succeed.
        let is_doubtful = !depth.solving
            && lead.abs().times(100) < margin.times(self.shared.parameters.probe_gate);
        let bound = threshold.bound(fails_high);
        if probe.plies == 0 || is_doubtful || target.abs().max(bound.abs()) >= Score::WIPE_OUT {
            return Ok(None);
        }
        // The probe is to check the evaluation, which therefore may not prune it.
        let probe_depth = depth.cut_to(probe.plies.into());
        let selectivity = std::mem::replace(&mut self.selectivity, Selectivity::MOST_SELECTIVE);
        let probes_endgame = self.probes_endgame;
        self.probes_endgame |= depth.solving;
        let score = self.search(node, Some(estimate), target, probe_depth, false);
        (self.selectivity, self.probes_endgame) = (selectivity, probes_endgame);
        Ok(((score? > target) == fails_high).then_some(bound))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    #[test]
    fn a_spare_lead_widens_a_bound_but_never_to_a_wipe_out() {
        let threshold = Threshold::new(Score(100), Depth::new(4, Board::START));
        let bounds = |spare| [true, false].map(|high| threshold.beyond(high, Score(spare)).0);
        assert_eq!([0, 250, 9000].map(bounds), [[101, 100], [351, -150], [6399, -6399]]);
    }
}
