//! Which iterations lead up to a search's goal, and how much time their results call for.

use super::searcher::SOLO_PLIES;
use super::{Horizon, Line, Parameters, Plan, Selectivity};

/// The empty squares from which each selective pass, the most selective first, speeds up the exact one.
const PASS_PAYS_FROM: [u32; 4] = [17, 22, 21, 28];
/// The same under a budget, where a pass is also an answer to fall back on.
const TIMED_PASSES_FROM: u32 = 18;

/// From 2 plies up to `plan.goal`. Each iteration orders the moves of the next.
pub fn iterations(plan: &Plan, empties: u32, parameters: &Parameters) -> Vec<Horizon> {
    // Under a budget any iteration may be the last, so the steps are small.
    let timed = (plan.budget.is_some() || plan.node_limit.is_some())
        && plan.goal > Horizon::Plies(SOLO_PLIES);
    let step = if timed || plan.every_depth { 1 } else { 2 };
    let deepest = match plan.goal {
        Horizon::Plies(plies) => plies.saturating_sub(step),
        _ => empties.saturating_sub(if timed { parameters.endgame_gap as u32 } else { 14 }),
    };
    let midgame = (2..=deepest).filter(|plies| (deepest - plies) % step == 0).map(Horizon::Plies);
    let passes = Selectivity::ladder()
        .zip(PASS_PAYS_FROM)
        .filter(|&(_, from)| empties >= if timed { from.min(TIMED_PASSES_FROM) } else { from })
        .map(|(selectivity, _)| Horizon::Selective(selectivity))
        .filter(|&pass| pass < plan.goal);
    midgame.chain(passes).chain([plan.goal]).collect()
}

/// How much more time than usual a position deserves, after each iteration.
#[derive(Default)]
pub struct Instability {
    /// Recent changes of the best move, fading by half each iteration.
    changes: f64,
    /// Discs lost since the iteration before.
    fall: f64,
}

impl Instability {
    pub fn note(&mut self, before: &Line, after: &Line) {
        self.changes = self.changes / 2.0 + f64::from(before.first_move() != after.first_move());
        self.fall = (before.score.discs() - after.score.discs()).clamp(0.0, 3.0);
    }

    /// The share of a move's time after which no further iteration should begin.
    pub fn last_start(&self, parameters: &Parameters) -> f64 {
        let bonus = f64::from(parameters.change_bonus) * self.changes
            + f64::from(parameters.fall_bonus) * self.fall;
        (f64::from(parameters.last_start) + bonus) / 100.0
    }
}
