//! One thread's share of a search, and what the threads have in common.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::ending::Cache;
use super::selectivity::Margins;
use super::split::{Market, Split};
use super::table::{Effort, TableView};
use super::{Budget, Control, Selectivity};
use crate::board::SquareSet;
use crate::board::kernel::Kernel;
use crate::eval::Score;
use crate::eval::learned::{Network, Node};

/// Positions between two looks at the clock: about 0.1 ms.
const POLL_INTERVAL: u64 = 2048;

/// The search was stopped, ran out of time, or is working on a move that no longer matters.
#[derive(Debug)]
pub struct Aborted;

pub type Searched<T> = Result<T, Aborted>;

pub struct Team<'a> {
    pub table: TableView<'a>,
    pub network: Network<'a>,
    pub margins: &'a Margins,
    pub control: &'a Control,
    pub budget: Option<Budget>,
    pub node_limit: Option<u64>,
    pub out_of_time: AtomicBool,
    /// `None` on one thread.
    pub market: Option<Market>,
}

/// Scores are in the units of [`Score`]. No depth exceeds the count of empty squares; where the
/// two are equal the search is solving, and stays so all the way down.
pub struct Worker<'a, K> {
    pub kernel: K,
    pub team: &'a Team<'a>,
    pub cache: &'a mut Cache,
    pub selectivity: Selectivity,
    /// The innermost shared node above the position being searched.
    pub split: Option<Arc<Split>>,
    /// Not yet added to the team's count.
    pub nodes: u64,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub fn new(kernel: K, team: &'a Team<'a>, cache: &'a mut Cache) -> Self {
        Self { kernel, team, cache, selectivity: Selectivity::BOLDEST, split: None, nodes: 0 }
    }

    #[inline(always)]
    pub fn effort(&self, depth: u32) -> Effort {
        Effort { depth, selectivity: self.selectivity }
    }

    #[inline(always)]
    pub fn poll(&mut self) -> Searched<()> {
        if self.nodes >= POLL_INTERVAL {
            self.flush_nodes();
            let Team { budget, node_limit, control, .. } = self.team;
            if budget.as_ref().is_some_and(Budget::is_spent)
                || node_limit.is_some_and(|limit| control.nodes() >= limit)
            {
                self.team.out_of_time.store(true, Relaxed);
            }
        }
        let needless = self.split.as_deref().is_some_and(Split::is_cut_off);
        if needless || self.team.control.is_stopped() || self.team.out_of_time.load(Relaxed) {
            Err(Aborted)
        } else {
            Ok(())
        }
    }

    pub fn flush_nodes(&mut self) {
        self.team.control.add_nodes(std::mem::take(&mut self.nodes));
    }

    /// The score at the horizon. The network is only ever asked about a mover with `moves`.
    #[inline(always)]
    pub fn evaluate(&self, node: &Node, moves: SquareSet) -> i32 {
        let (kernel, network) = (self.kernel, self.team.network);
        kernel.enter(
            #[inline(always)]
            move || {
                let replies = kernel.moves(node.board.passed());
                if moves.is_empty() && replies.is_empty() {
                    return node.board.final_score() * Score::DISC;
                }
                let (indices, mobility, sign) = match moves.is_empty() {
                    true => (&node.for_opponent, [replies, moves], -1),
                    false => (&node.for_mover, [moves, replies], 1),
                };
                sign * network.evaluate(kernel, indices, node.board.empties().len(), mobility)
            },
        )
    }
}
