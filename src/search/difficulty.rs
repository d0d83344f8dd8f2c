//! How much of its share of the clock a position deserves.
//!
//! Pruning refutes a clearly worse move at once, and a close rival only after a long search. So
//! the part of the nodes that goes to the best move's rivals tells how open the choice still is.

use super::{Budget, Parameters};

/// What is left of a change of the best move after each further iteration.
const FADING: f64 = 0.7;
/// The rivals start with this many nodes, as the first few iterations tell too little.
const FIRST_RIVAL_NODES: f64 = 1000.0;
/// Where no time is to be saved, an iteration begins before this part of the target is spent.
const PLAIN_LAST_START: f64 = 0.65;

#[derive(Default)]
pub struct Difficulty {
    /// Recent changes of the best move.
    changes: f64,
    nodes: u64,
    rival_nodes: u64,
}

impl Difficulty {
    /// Takes in an iteration. `nodes` are those of the whole search so far, and `rival_nodes` those
    /// that this iteration needed after it had scored the best move of the one before.
    pub fn note(&mut self, has_new_best_move: bool, nodes: u64, rival_nodes: u64) {
        self.changes = FADING * self.changes + f64::from(has_new_best_move);
        self.nodes = nodes;
        self.rival_nodes += rival_nodes;
    }

    pub fn allows_another_iteration(&self, budget: Budget, parameters: &Parameters) -> bool {
        let last_start =
            if budget.saves_time { self.last_start(parameters) } else { PLAIN_LAST_START };
        budget.allows_another_iteration(last_start)
    }

    /// The part of the move's share after which no further iteration should begin.
    fn last_start(&self, parameters: &Parameters) -> f64 {
        let percent = |value: i32| f64::from(value) / 100.0;
        let rivalry =
            (FIRST_RIVAL_NODES + self.rival_nodes as f64) / (FIRST_RIVAL_NODES + self.nodes as f64);
        (percent(parameters.last_start) + rivalry * percent(parameters.rival_bonus))
            * (1.0 + self.changes * percent(parameters.change_bonus))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After iterations of equal nodes, in each of which the best move changes or stays.
    fn last_start(changes: &[bool], nodes: u64, rival_nodes: u64) -> f64 {
        let mut difficulty = Difficulty::default();
        for (iteration, &changed) in (1..).zip(changes) {
            difficulty.note(changed, iteration * nodes, rival_nodes);
        }
        difficulty.last_start(&Parameters::DEFAULT)
    }

    #[test]
    fn a_change_of_the_best_move_earns_time_that_fades() {
        let [never, earlier, just] = [[false, false], [true, false], [false, true]]
            .map(|changes| last_start(&changes, 100_000, 30_000));
        assert!(never < earlier && earlier < just, "{never} {earlier} {just}");
    }

    #[test]
    fn a_move_without_rivals_gets_little_time_but_not_after_a_glance() {
        let [obvious, open, glanced] = [(100_000, 1000), (100_000, 50_000), (100, 1)]
            .map(|(nodes, rival_nodes)| last_start(&[false; 2], nodes, rival_nodes));
        assert!(3.0 * obvious < open && open < glanced, "{obvious} {open} {glanced}");
    }
}
