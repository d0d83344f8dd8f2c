//! Multi-ProbCut: a shallow search stands in for a deep one when it clears the window by enough
//! standard deviations.

use super::tune::p;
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

impl Selectivity {
    /// For the midgame, for probes, and for the first pass over an ending.
    pub const BOLDEST: Self = Self(0);
    pub const EXACT: Self = Self(STEPS.len() as u8);

    /// From the boldest to the exact.
    pub fn ladder() -> impl Iterator<Item = Self> {
        (0..=Self::EXACT.0).map(Self)
    }

    pub fn percent(self) -> u32 {
        STEPS.get(usize::from(self.0)).map_or(100, |step| step.1)
    }
}

/// The depth of the probe that stands in for a search. It keeps the parity, as scores swing
/// with the side that moves last.
pub fn probe_depth(empties: u32, depth: u32) -> u32 {
    let parity = depth % 2;
    if depth >= empties {
        2 * ((depth - parity) / p(10, 7) as u32) + parity
            - p(11, 0) as u32 * 2 * u32::from(depth - parity >= p(10, 7) as u32)
    } else {
        2 * ((depth - parity + p(12, 0) as u32) / p(13, 5) as u32) + parity
    }
}

/// Standard deviations in score units.
#[derive(Clone, Copy, Default)]
struct Deviations {
    of_evaluation: i16,
    of_probe: i16,
}

/// [`Spread`] worked out for every count of empty squares and every depth.
pub struct Margins(Vec<[Deviations; 65]>);

impl Margins {
    pub fn new(spread: &Spread) -> Self {
        let mut table = vec![[Deviations::default(); 65]; 65];
        for (empties, row) in (0..).zip(&mut table) {
            for depth in 2..=empties {
                let units = |shallow| {
                    (spread.deviation(empties, depth, shallow).min(64.0) * f64::from(Score::DISC))
                        as i16
                };
                row[depth as usize] = Deviations {
                    of_evaluation: units(0),
                    of_probe: units(probe_depth(empties, depth)),
                };
            }
        }
        Self(table)
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// A bound that a search of `depth` plies would very likely give, if a probe finds one.
    /// `evaluation` decides which side of the window is worth probing.
    #[inline(always)]
    pub(super) fn probable_cutoff(
        &mut self,
        node: &Node,
        evaluation: i32,
        alpha: i32,
        depth: u32,
    ) -> Searched<Option<i32>> {
        let empties = node.board.empties().len();
        let solving = depth == empties;
        // Final scores are even, so an ending's window lies midway between two of them.
        let step = if solving { 2 * Score::DISC } else { 1 };
        let below = if solving { alpha - alpha.rem_euclid(2 * Score::DISC) } else { alpha };
        let (middle, above) = (below + step / 2, below + step);

        let deviations = self.team.margins.0[empties as usize][depth as usize];
        let sureness = if solving { STEPS[usize::from(self.selectivity.0)].0 } else { p(14, 110) };
        let lead = evaluation - middle;
        let bound = if lead > 0 { above } else { below };
        let probe = probe_depth(empties, depth);
        let outright = sureness + if probe == 0 { p(15, 0) } else { p(16, 80) };
        if lead.abs() * 100 >= outright * i32::from(deviations.of_evaluation)
            && bound.abs() < Score::WIPE_OUT
        {
            return Ok(Some(bound));
        }
        let margin = sureness * i32::from(deviations.of_probe) / 100;
        let target = if lead > 0 { middle + margin } else { middle - margin };
        if probe == 0 || lead.abs() * 100 < margin * p(17, 0) || target.abs() >= Score::WIPE_OUT {
            return Ok(None);
        }
        let selectivity = std::mem::replace(&mut self.selectivity, Selectivity::BOLDEST);
        let score = self.null_window(node, target, probe);
        self.selectivity = selectivity;
        Ok(((score? > target) == (lead > 0)).then_some(bound))
    }
}
