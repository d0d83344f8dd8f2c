//! The parallel endgame search: the Young Brothers Wait Concept (Feldmann, Monien, Mysliwietz and
//! Vornberger, "Distributed Game Tree Search", 1989).
//!
//! Once the first move of a node has failed to cut off, or seems sure to, the others will probably
//! fail too, and all need searching. So its thread opens a split point, at which idle threads take
//! moves.

use super::candidate::Candidate;
use super::depth::Depth;
use super::split_point::Task;
use super::team::{SPLITS_PER_THREAD, Team};
use super::window::{NodeResult, Window};
use super::worker::{Searched, Worker};
use crate::board::kernel::Kernel;
use crate::eval::learned::Node;
use crate::eval::proof_cost::UNIT;

/// From this many empty squares on, a node repays the cost of a split.
const SPLIT_EMPTIES: u32 = 13;
/// From this many, a node lasts so long that it stays open for a thread that falls idle later.
/// Otherwise that thread would find only the small nodes that happen to be searched next.
const STANDING_EMPTIES: u32 = 17;
/// The other moves wait for a node's first and second one, unless it has this much risk: a chance
/// to cut off of a tenth, and of about a third.
const LEAST_RISKS: [i32; 2] = [7 * UNIT / 3, UNIT];

impl<K: Kernel> Worker<'_, K> {
    /// Whether to share out the `remaining` moves of a node.
    #[inline(always)]
    pub(super) fn should_split(
        &self,
        remaining: &[Candidate],
        depth: Depth,
        result: NodeResult,
    ) -> bool {
        let Some(team) = self.shared.team else { return false };
        if !depth.solving || depth.plies < SPLIT_EMPTIES || remaining.len() < 2 {
            return false;
        }
        let least_risk = LEAST_RISKS.get(result.tried.len() as usize).copied().unwrap_or(0);
        remaining[0].risk >= least_risk
            && self.open_splits < SPLITS_PER_THREAD
            && (depth.plies >= STANDING_EMPTIES || team.has_idle_thread())
    }

    /// Like `try_in_order`, together with whichever threads are idle.
    #[inline(never)]
    pub(super) fn split(
        &mut self,
        node: &Node,
        candidates: &[Candidate],
        window: Window,
        depth: Depth,
        result: NodeResult,
    ) -> Searched<NodeResult> {
        let team = self.shared.team.expect("only a team splits");
        let number = self.thread * SPLITS_PER_THREAD + self.open_splits;
        let (split_point, selectivity) = (team.split_point(number), self.selectivity);
        let task = Task { node: *node, window, depth, selectivity };
        split_point.open(self.split_point, task, candidates, result);
        self.open_splits += 1;
        team.set_open_count(self.thread, self.open_splits);
        self.work_at(team, number, &task);
        if split_point.has_helpers() {
            self.help(team, Some(number));
            team.set_idle(false);
        }
        self.open_splits -= 1;
        team.set_open_count(self.thread, self.open_splits);
        // Whatever else aborted a move here is lasting, so this poll sees it too.
        self.poll()?;
        Ok(split_point.result())
    }

    /// Works at other threads' split points, for as long as [`Team::find_work`] says. The thread
    /// counts as idle afterwards.
    pub(super) fn help(&mut self, team: &Team, own: Option<usize>) {
        team.set_idle(true);
        while let Some((number, task)) = team.find_work(self.thread, own) {
            team.set_idle(false);
            self.work_at(team, number, &task);
            self.flush_nodes();
            team.set_idle(true);
            team.leave(number);
        }
    }

    fn work_at(&mut self, team: &Team, number: usize, task: &Task) {
        let (split_point, outer) = (team.split_point(number), self.split_point);
        let outer_selectivity = std::mem::replace(&mut self.selectivity, task.selectivity);
        self.enter_split_point(Some(number));
        let mut is_first = true;
        while let Some((candidate, place)) = split_point.take_move() {
            if std::mem::take(&mut is_first) && split_point.priority() > 0 {
                team.announce(number);
            }
            let depth = task.depth.made_late(place, &self.shared.parameters);
            let score = self
                .poll()
                .and_then(|()| self.try_move(&task.node, &candidate, task.window.alpha, depth));
            if split_point.report(&candidate, score.ok()) {
                team.count_cutoff();
            }
        }
        self.enter_split_point(outer);
        self.selectivity = outer_selectivity;
    }
}
