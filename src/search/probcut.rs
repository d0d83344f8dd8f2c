//! Multi-ProbCut (Buro, 1997): a shallow search, the probe, stands in for a deep one when it
//! clears the window by enough standard deviations. Those grow with the error that the network
//! expects of the position, so the search prunes least where the evaluation is least sure.

use super::Selectivity;
use super::margins::Prediction;
use super::null_window::Role;
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::{Estimate, Node};

/// The null window above `alpha`, as a search to this depth can score.
#[derive(Clone, Copy)]
struct Threshold {
    below: i32,
    above: i32,
}

impl Threshold {
    #[inline(always)]
    fn new(alpha: i32, solving: bool) -> Self {
        // Final scores are even.
        let step = if solving { 2 * Score::DISC } else { 1 };
        let below = if solving { alpha - alpha.rem_euclid(2 * Score::DISC) } else { alpha };
        Self { below, above: below + step }
    }

    #[inline(always)]
    fn middle(self) -> i32 {
        (self.below + self.above) >> 1
    }

    #[inline(always)]
    fn bound(self, fails_high: bool) -> i32 {
        if fails_high { self.above } else { self.below }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// A bound that a search of `depth` plies would very likely give.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node,
        estimate: Estimate,
        alpha: i32,
        depth: u32,
    ) -> Searched<Option<i32>> {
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
        alpha: i32,
        depth: u32,
    ) -> Option<i32> {
        if depth as i32 > self.team.parameters.deepest_unprobed {
            return None;
        }
        let (threshold, margins) = (Threshold::new(alpha, depth == empties), self.team.margins);
        let prediction = margins.predictions(empties, depth).by_evaluation;
        let lead = estimate.score + i32::from(prediction.mean) - threshold.middle();
        let bound = threshold.bound(lead > 0);
        let clear = lead.abs() >= self.margin(prediction, estimate, lead);
        (clear && bound.abs() < Score::WIPE_OUT).then_some(bound)
    }

    /// By how much a prediction must clear the window, on the side to which `lead` points.
    #[inline(always)]
    fn margin(&self, prediction: Prediction, estimate: Estimate, lead: i32) -> i32 {
        let margin = self.team.margins.margin(prediction, self.selectivity, estimate.error);
        if lead > 0 { margin * self.team.parameters.fail_high_margin / 100 } else { margin }
    }

    /// A bound from a probe, on the side of `alpha` to which the evaluation points.
    #[inline(always)]
    fn probed_cutoff(
        &mut self,
        node: &Node,
        estimate: Estimate,
        alpha: i32,
        depth: u32,
    ) -> Searched<Option<i32>> {
        let (empties, margins) = (node.board.empties().len(), self.team.margins);
        let threshold = Threshold::new(alpha, depth == empties);
        let predictions = margins.predictions(empties, depth);
        let probe = predictions.by_probe;
        let lead = estimate.score + i32::from(predictions.by_evaluation.mean) - threshold.middle();
        let margin = self.margin(probe, estimate, lead);
        let target =
            threshold.middle() - i32::from(probe.mean) + if lead > 0 { margin } else { -margin };
        // In the midgame a probe pays only where the evaluation expects it to succeed.
        let doubtful =
            depth < empties && 100 * lead.abs() < self.team.parameters.probe_gate * margin;
        if probe.plies == 0 || doubtful || target.abs() >= Score::WIPE_OUT {
            return Ok(None);
        }
        let selectivity = std::mem::replace(&mut self.selectivity, Selectivity::BOLDEST);
        let score = self.search(node, Some(estimate), target, probe.plies.into(), Role::Probe);
        self.selectivity = selectivity;
        Ok(((score? > target) == (lead > 0)).then_some(threshold.bound(lead > 0)))
    }
}
