//! Multi-ProbCut: a shallow search stands in for a deep one when it clears the window by enough
//! standard deviations.

use super::null_window::Role;
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::{Node, Spread};

/// How sure a cut must be. A greater value prunes less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selectivity(pub(super) u8);

/// For each selectivity: the standard deviations demanded, in hundredths, and the share of a
/// normal distribution that lies within them, in percent.
const STEPS: [(i32, u32); 4] = [(110, 73), (150, 87), (200, 95), (260, 99)];

/// Added to those where a probe could be asked, for a cut by the evaluation alone.
const WITHOUT_PROBE: i32 = 80;
/// A deeper cut always needs a probe. In a fight for an edge the evaluation can be 30 discs out,
/// and no depth would ever find that.
const DEEPEST_WITHOUT_PROBE: u32 = 7;

impl Selectivity {
    /// The strongest for the time spent: for probes, the midgame and an ending's first pass.
    pub const BOLDEST: Self = Self(0);

    pub const EXACT: Self = Self(STEPS.len() as u8);

    /// For a search that is held to this depth, and so cannot spend saved time on another ply.
    /// The deeper it is, the likelier a clock ends it first.
    pub fn for_depth(plies: u32) -> Self {
        match plies {
            ..=12 => Self(2),
            13..=16 => Self(1),
            _ => Self::BOLDEST,
        }
    }

    /// From the boldest to the exact.
    pub fn ladder() -> impl Iterator<Item = Self> {
        (0..=Self::EXACT.0).map(Self)
    }

    /// The standard deviations that a cut demands, in hundredths. An exact search makes none.
    #[inline(always)]
    fn sureness(self) -> i32 {
        STEPS[usize::from(self.0)].0
    }

    pub fn percent(self) -> u32 {
        STEPS.get(usize::from(self.0)).map_or(100, |step| step.1)
    }
}

/// The depth of the probe that stands in for a search. It keeps the parity, as scores swing
/// with the side that moves last.
pub fn probe_depth(empties: u32, depth: u32) -> u32 {
    let parity = depth % 2;
    let plies_per_pair = if depth >= empties { 7 } else { 4 };
    2 * ((depth - parity) / plies_per_pair) + parity
}

/// Standard deviations in score units.
#[derive(Clone, Copy, Default)]
struct Deviations {
    of_evaluation: i16,
    of_probe: i16,
    /// The probe's depth; 0 if the evaluation is all there is.
    probe: u8,
}

/// [`Spread`] worked out for every count of empty squares and every depth.
pub struct Margins(Vec<[Deviations; 65]>);

impl Margins {
    pub fn new(spread: &Spread) -> Self {
        let mut table = vec![[Deviations::default(); 65]; 65];
        for (empties, row) in (0..).zip(&mut table) {
            for depth in 1..=empties {
                let units = |shallow| {
                    (spread.deviation(empties, depth, shallow).min(64.0) * f64::from(Score::DISC))
                        as i16
                };
                let probe = if depth < 3 { 0 } else { probe_depth(empties, depth) };
                row[depth as usize] = Deviations {
                    of_evaluation: units(0),
                    of_probe: units(probe),
                    probe: probe as u8,
                };
            }
        }
        Self(table)
    }
}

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
}

impl<K: Kernel> Worker<'_, K> {
    /// A bound that a search of `depth` plies would very likely give.
    #[inline(always)]
    pub(super) fn likely_cutoff(
        &mut self,
        node: &Node,
        evaluation: i32,
        alpha: i32,
        depth: u32,
    ) -> Searched<Option<i32>> {
        match self.obvious_cutoff(node.board.empties().len(), evaluation, alpha, depth) {
            None => self.probed_cutoff(node, evaluation, alpha, depth),
            obvious => Ok(obvious),
        }
    }

    /// Such a bound, if the `evaluation` alone is far enough from `alpha`.
    #[inline(always)]
    pub(super) fn obvious_cutoff(
        &self,
        empties: u32,
        evaluation: i32,
        alpha: i32,
        depth: u32,
    ) -> Option<i32> {
        if depth > DEEPEST_WITHOUT_PROBE {
            return None;
        }
        let threshold = Threshold::new(alpha, depth == empties);
        let lead = evaluation - threshold.middle();
        let bound = if lead > 0 { threshold.above } else { threshold.below };
        let deviations = self.team.margins.0[empties as usize][depth as usize];
        let sureness =
            self.selectivity.sureness() + WITHOUT_PROBE * i32::from(deviations.probe > 0);
        let clear = lead.abs() * 100 >= sureness * i32::from(deviations.of_evaluation);
        (clear && bound.abs() < Score::WIPE_OUT).then_some(bound)
    }

    /// The same from a probe, on the side of `alpha` to which the `evaluation` points.
    #[inline(always)]
    fn probed_cutoff(
        &mut self,
        node: &Node,
        evaluation: i32,
        alpha: i32,
        depth: u32,
    ) -> Searched<Option<i32>> {
        let empties = node.board.empties().len();
        let threshold = Threshold::new(alpha, depth == empties);
        let Deviations { probe, of_probe, .. } =
            self.team.margins.0[empties as usize][depth as usize];
        let lead = evaluation - threshold.middle();
        let margin = self.selectivity.sureness() * i32::from(of_probe) / 100;
        let (target, bound) = match lead > 0 {
            true => (threshold.middle() + margin, threshold.above),
            false => (threshold.middle() - margin, threshold.below),
        };
        // In the midgame a probe pays only where the evaluation expects it to succeed.
        let doubtful = depth < empties && lead.abs() < margin;
        if probe == 0 || doubtful || target.abs() >= Score::WIPE_OUT {
            return Ok(None);
        }
        let selectivity = std::mem::replace(&mut self.selectivity, Selectivity::BOLDEST);
        let score = self.search(node, Some(evaluation), target, probe.into(), Role::Probe);
        self.selectivity = selectivity;
        Ok(((score? > target) == (lead > 0)).then_some(bound))
    }
}
