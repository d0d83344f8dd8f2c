//! How much a search prunes.

/// How sure a cut must be. A greater value prunes less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selectivity(pub(super) u8);

/// For each selectivity: the sigmas that it demands beyond the most selective one, in hundredths,
/// and its name: the percentage of a normal distribution within the sigmas that it usually has when
/// solving.
const STEPS: [(i32, u32); 4] = [(0, 73), (40, 87), (90, 95), (150, 99)];

impl Selectivity {
    /// The strongest for the time spent: for probes, the midgame and an endgame's first pass.
    pub const MOST_SELECTIVE: Self = Self(0);

    /// The next on the ladder.
    pub const LESS_SELECTIVE: Self = Self(1);

    pub const EXACT: Self = Self(STEPS.len() as u8);

    /// For a search that is held to this depth, and so cannot spend saved time on another ply.
    /// The deeper it is, the likelier a clock ends it first.
    pub fn for_depth(plies: u32) -> Self {
        match plies {
            ..=16 => Self(2),
            17..=20 => Self::LESS_SELECTIVE,
            _ => Self::MOST_SELECTIVE,
        }
    }

    /// From the most selective to the exact.
    pub fn ladder() -> impl Iterator<Item = Self> {
        (0..=Self::EXACT.0).map(Self)
    }

    /// In hundredths, beyond those of the most selective search. An exact search makes no cuts.
    #[inline(always)]
    pub(super) fn extra_sigmas(self) -> i32 {
        STEPS[usize::from(self.0)].0
    }

    /// The error of a search to the end of the game, as a share of that of a search which is as
    /// deep but ends in evaluations. It was measured with 20 and 24 empty squares, and vanishes
    /// at 12, where nothing is pruned.
    pub(super) fn share_of_error(self, empties: u32) -> f64 {
        let reach = f64::from(empties.clamp(12, 24) - 12) / 12.0;
        reach * reach * [0.75, 0.55, 0.35, 0.15, 0.0][usize::from(self.0)]
    }

    pub fn percent(self) -> u32 {
        STEPS.get(usize::from(self.0)).map_or(100, |step| step.1)
    }
}
