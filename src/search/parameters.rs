//! Every number of the search and the clock that is a matter of tuning. `montano train tune` sets
//! them by matches.

use std::fmt;
use std::str::FromStr;

/// How one parameter may be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub name: &'static str,
    pub least: i32,
    pub most: i32,
    /// A change that should just show in a match; 0 if matches cannot judge the parameter.
    pub step: i32,
}

macro_rules! parameters {
    ($($(#[$doc:meta])+ $name:ident = $value:literal in $least:literal..=$most:literal by $step:literal;)+) => {
        /// Scores are in hundredths of a disc. Pruning margins are those of a line of usual
        /// lateness, and 16% wider in one that has none.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $($(#[$doc])+ pub $name: i32,)+
        }

        impl Parameters {
            pub const DEFAULT: Self = Self { $($name: $value,)+ };

            /// Each parameter with its range.
            pub fn entries(&mut self) -> impl Iterator<Item = (Range, &mut i32)> {
                [$((
                    Range { name: stringify!($name), least: $least, most: $most, step: $step },
                    &mut self.$name,
                ),)+].into_iter()
            }
        }
    };
}

parameters! {
    /// The sigmas, in hundredths, by which a probe must clear the window in the most selective
    /// midgame search, which is that of timed play.
    probe_sigmas = 116 in 30..=250 by 25;
    /// The sigmas, in hundredths, for a cut by the evaluation alone at a node that is too shallow
    /// for a probe.
    shallow_sigmas = 90 in 30..=300 by 30;
    /// The sigmas, in hundredths, for a cut by the evaluation alone at a deeper node.
    unprobed_sigmas = 235 in 60..=400 by 40;
    /// What each ply that such a cut saves adds to `shallow_sigmas` and `unprobed_sigmas`.
    sigmas_per_ply = 12 in -20..=40 by 6;
    /// The percentage of a midgame margin that applies above the window. Below it, all of it does.
    fail_high_margin = 69 in 20..=250 by 22;
    /// A deeper cut always needs a probe, or no depth would ever correct a wrong evaluation.
    deepest_unprobed = 10 in 2..=12 by 2;
    /// A midgame probe is tried if the evaluation leads by this percentage of the probe's margin.
    probe_gate = 70 in -50..=300 by 35;
    /// A midgame probe's depth, as a percentage of the depth that it stands in for.
    probe_depth = 58 in 25..=66 by 8;
    /// The percentage of the network's expected error that counts in sigma.
    error_trust = 149 in 0..=250 by 30;
    /// The sigmas, in hundredths, of the most selective search to the end of the game.
    endgame_sigmas = 110 in 60..=150 by 20;
    /// Like `fail_high_margin`, for a search to the end of the game.
    endgame_fail_high_margin = 80 in 40..=250 by 0;
    /// Like `probe_depth`, for a search to the end of the game.
    endgame_probe_depth = 36 in 15..=60 by 8;

    /// The 256ths by which a node's second move narrows the margins below it. The fourth narrows
    /// them twice as much, and the eighth three times.
    lateness_step = 12 in 0..=60 by 8;
    /// The 64ths of that lateness which last through each further move but a hash move.
    lateness_kept = 52 in 0..=64 by 8;
    /// No line is later than this.
    most_lateness = 138 in 0..=250 by 40;

    /// The greatest depth at which the policy orders and prunes the moves.
    deepest_by_policy = 6 in 0..=12 by 2;
    /// On the last ply, a move is left out if the policy rates it this far below the best one.
    policy_margin = 600 in 100..=3000 by 120;
    /// What each disc of expected error adds to `policy_margin`, which holds at four discs.
    policy_margin_per_error = 75 in 0..=300 by 35;
    /// What each further ply adds to `policy_margin`.
    policy_margin_per_ply = 90 in 0..=400 by 35;
    /// What each further sigma of a less selective search adds to it.
    policy_margin_per_sigma = 650 in 0..=3000 by 0;
    /// On the last ply, the policy is not asked if the node evaluates this far above the window.
    policy_lead = 150 in -500..=3000 by 0;

    /// The 64ths of the last ply's score that come from the node's own evaluation, and not from
    /// its best move's.
    frontier_share = 20 in 0..=48 by 7;
    /// Half the first aspiration window in the midgame.
    aspiration = 203 in 30..=600 by 70;

    /// The percentage of the replies' cost that counts in ordering midgame moves.
    mobility_weight = 80 in 0..=600 by 80;
    /// The percentage of a move's expected error that counts against it in that order.
    error_weight = -35 in -100..=200 by 30;
    /// The least depth at which midgame moves are ordered by a search of one ply. Four plies
    /// deeper, they get two.
    sort_from = 15 in 5..=20 by 2;
    /// A move is searched for ordering only if it evaluates within this distance below alpha.
    sort_range = 1200 in 200..=3000 by 0;
    /// How far the window of that search reaches below alpha.
    sort_below = 1000 in 200..=3000 by 0;
    /// How far it reaches above alpha.
    sort_above = 1600 in 200..=3000 by 0;
    /// No such search is made at a node that evaluates this far below alpha, as it will try all
    /// its moves anyway.
    sort_hopeless = 700 in 0..=3000 by 0;

    /// The size of a proof from which its moves get Master's estimates. A size is in tenths of the
    /// empty squares with which a proof is usually that long.
    estimates_from = 125 in 0..=640 by 0;
    /// The size from which they then get a lookahead of two plies.
    lookahead_from = 165 in 130..=640 by 0;
    /// The solver evaluates only the moves whose cost is near the least: within this much for each
    /// empty square of its size beyond 11. A cost is a natural logarithm, in 128ths.
    rival_margin = 56 in 0..=200 by 0;
    /// The whole margin within a lookahead.
    answer_margin = 50 in 0..=200 by 0;
    /// The percentage of such a margin that is left for the next round.
    margin_decay = 30 in 0..=100 by 0;
    /// No further round is held at a node whose best move has this much risk, as it will try all
    /// its moves anyway.
    hopeless_risk = 350 in 0..=2000 by 0;
    /// What is taken off the cost of a move that has lately cut off whenever it was legal.
    history_worth = 55 in 0..=200 by 0;
    /// What ten discs of lead take off a move's cost, for each empty square beyond 10.
    lead_worth = 30 in 0..=100 by 0;
    /// A move that leads by this much is expected to cut off, so a greater lead counts less.
    safe_lead = 900 in 0..=2000 by 0;

    /// The empty squares from which the most selective search to the end precedes an exact one.
    first_pass_from = 17 in 13..=30 by 0;
    /// With this many more, the next less selective one is made too.
    pass_spacing = 4 in 0..=10 by 0;
    /// A side that needs a score of this many discs is searched as [`super::lopsided`] describes.
    lopsided_discs = 54 in 40..=64 by 0;

    /// Under a clock, the last midgame iteration stops this many plies short of the end; the
    /// next ones search to the end.
    endgame_gap = 5 in 1..=16 by 2;
    /// The game counts as solved from where that takes this many thousandths of the clock.
    solving_share = 140 in 20..=500 by 50;
    /// The clock is divided into shares, one for each move before that point. This many tenths of a
    /// share are kept for all later moves.
    endgame_shares = 28 in 10..=60 by 7;
    /// The percentage of a full share that the first move gets. It nears 100 evenly, up to the
    /// middle of the game.
    opening_share = 119 in 20..=200 by 25;
    /// Once an obvious move has spent this percentage of its share, it begins no further iteration.
    last_start = 8 in 1..=120 by 4;
    /// What is added to `last_start` if the best move's rivals have taken all the nodes. A smaller
    /// part of the nodes adds that part of it.
    rival_bonus = 240 in 0..=400 by 30;
    /// The percentage by which each recent change of the best move raises that sum.
    change_bonus = 122 in 0..=300 by 35;
    /// A move is cut off at this percentage of its share.
    longest_move = 425 in 120..=1000 by 120;
}

impl Default for Parameters {
    fn default() -> Self {
        Self::DEFAULT
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadParameter {
    #[error("{0:?} is not NAME=NUMBER")]
    Malformed(String),
    #[error("there is no parameter {0:?}")]
    Unknown(String),
    #[error("{0} must be from {1} to {2}")]
    OutOfRange(&'static str, i32, i32),
}

/// `NAME=NUMBER`, separated by commas or blanks. The others keep their defaults.
impl FromStr for Parameters {
    type Err = BadParameter;

    fn from_str(text: &str) -> Result<Self, BadParameter> {
        let mut parameters = Self::DEFAULT;
        for setting in text.split(',').flat_map(str::split_whitespace) {
            let (name, value) = setting
                .split_once('=')
                .and_then(|(name, value)| Some((name, value.parse().ok()?)))
                .ok_or_else(|| BadParameter::Malformed(setting.to_owned()))?;
            let (range, place) = parameters
                .entries()
                .find(|(range, _)| range.name == name)
                .ok_or_else(|| BadParameter::Unknown(name.to_owned()))?;
            if !(range.least..=range.most).contains(&value) {
                return Err(BadParameter::OutOfRange(range.name, range.least, range.most));
            }
            *place = value;
        }
        Ok(parameters)
    }
}

/// All of them, in the form that `from_str` reads.
impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings: Vec<String> =
            { *self }.entries().map(|(range, value)| format!("{}={value}", range.name)).collect();
        f.write_str(&settings.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_read_as_they_are_written_and_only_within_their_ranges() {
        let changed = Parameters { aspiration: 31, probe_gate: -7, ..Parameters::DEFAULT };
        assert_eq!(changed.to_string().parse(), Ok(changed));
        assert_eq!("aspiration=31, probe_gate=-7\n".parse(), Ok(changed));
        let error = |text: &str| text.parse::<Parameters>().unwrap_err().to_string();
        assert_eq!(error("aspiration=0"), "aspiration must be from 30 to 600");
        assert_eq!(error("hope=1"), "there is no parameter \"hope\"");
        assert_eq!(error("aspiration=1.5"), "\"aspiration=1.5\" is not NAME=NUMBER");
    }
}
