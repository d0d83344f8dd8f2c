//! Which iterations lead up to a search's goal.

use super::{Horizon, Parameters, Plan, Selectivity};

/// Searches up to this many plies end before helpers could get going. They run on one thread,
/// which also makes them repeatable.
pub const SOLO_PLIES: u32 = 12;
/// Under a budget every selective pass is made from this many empty squares on, as each is also an
/// answer to fall back on.
const TIMED_PASSES_FROM: u32 = 18;
/// Without a budget, the last midgame iteration stops this many plies short of the end.
const ENDGAME_GAP: u32 = 14;

/// From 2 plies up to `plan.goal`. Each iteration orders the moves of the next.
pub fn iterations(plan: &Plan, empties: u32, parameters: &Parameters) -> Vec<Horizon> {
    // Under a budget any iteration may be the last, so the steps are small.
    let timed = (plan.budget.is_some() || plan.node_limit.is_some())
        && plan.goal > Horizon::Plies(SOLO_PLIES);
    let step = if timed || plan.every_depth { 1 } else { 2 };
    let deepest = match plan.goal {
        Horizon::Plies(plies) => plies.saturating_sub(step),
        _ => {
            empties.saturating_sub(if timed { parameters.endgame_gap as u32 } else { ENDGAME_GAP })
        }
    };
    let midgame = (2..=deepest).filter(|plies| (deepest - plies) % step == 0).map(Horizon::Plies);
    let passes = Selectivity::ladder()
        .zip((0..).map(|pass| (parameters.first_pass_from + pass * parameters.pass_spacing) as u32))
        .filter(|&(_, from)| empties >= if timed { from.min(TIMED_PASSES_FROM) } else { from })
        .map(|(selectivity, _)| Horizon::Selective(selectivity))
        .filter(|&pass| pass < plan.goal.min(Horizon::Selective(Selectivity::EXACT)));
    midgame.chain(passes).chain([plan.goal]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(plan: &Plan, empties: u32) -> String {
        let parameters = Parameters { endgame_gap: 14, ..Parameters::DEFAULT };
        let all = iterations(plan, empties, &parameters);
        all.iter().map(Horizon::to_string).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn iterations_rise_to_the_goal_in_smaller_steps_under_a_limit() {
        let exact = Plan::best_move(Horizon::Exact);
        assert_eq!(spelled(&Plan::best_move(Horizon::Plies(7)), 40), "3 5 7");
        assert_eq!(spelled(&Plan::as_asked(Horizon::Plies(4)), 40), "2 3 4");
        assert_eq!(spelled(&exact, 12), "100%");
        assert_eq!(spelled(&exact, 21), "3 5 7 73% 87% 100%");
        assert_eq!(spelled(&Plan::best_move(Horizon::Outcome), 17), "3 73% 100%W");
        assert_eq!(
            spelled(&Plan { node_limit: Some(1), ..exact }, 18),
            "2 3 4 73% 87% 95% 99% 100%"
        );
    }
}
