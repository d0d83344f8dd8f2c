//! One thread's share of a search, and what the threads have in common.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::depth::Depth;
use super::endgame::Cache;
use super::eval_cache::EvalCache;
use super::margins::Margins;
use super::split::{SplitPoint, SplitQueue};
use super::table::{Draft, TableView};
use super::{Budget, Control, Parameters, Selectivity};
use crate::board::kernel::Kernel;
use crate::board::{Square, SquareSet};
use crate::eval::learned::{Estimate, Network, Node};

/// Positions between two looks at the clock: about 0.1 ms.
const POLL_INTERVAL: u64 = 2048;

/// The search was stopped, ran out of time, or is working on a move that no longer matters.
#[derive(Debug)]
pub struct Aborted;

pub type Searched<T> = Result<T, Aborted>;

/// What all threads of one search have in common.
pub struct Shared<'a> {
    pub table: TableView<'a>,
    pub network: Network<'a>,
    pub margins: &'a Margins,
    pub parameters: Parameters,
    pub control: &'a Control,
    pub budget: Option<Budget>,
    pub node_limit: Option<u64>,
    pub out_of_time: AtomicBool,
    /// `None` on one thread.
    pub queue: Option<SplitQueue>,
}

/// What one thread remembers from search to search.
#[derive(Default)]
pub struct Caches {
    pub endgames: Cache,
    pub evaluations: EvalCache,
}

/// One thread's state during a search. The files beside this one add the search's steps to it.
pub struct Worker<'a, K> {
    pub kernel: K,
    pub shared: &'a Shared<'a>,
    pub caches: &'a mut Caches,
    pub selectivity: Selectivity,
    /// The innermost shared node above the position being searched.
    pub split: Option<Arc<SplitPoint>>,
    /// Not yet added to the control's count.
    pub nodes: u64,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub fn new(kernel: K, shared: &'a Shared<'a>, caches: &'a mut Caches) -> Self {
        Self {
            kernel,
            shared,
            caches,
            selectivity: Selectivity::MOST_SELECTIVE,
            split: None,
            nodes: 0,
        }
    }

    #[inline(always)]
    pub fn draft(&self, depth: Depth) -> Draft {
        Draft { depth: depth.plies, selectivity: self.selectivity }
    }

    #[inline(always)]
    pub fn poll(&mut self) -> Searched<()> {
        if self.nodes >= POLL_INTERVAL {
            self.flush_nodes();
            let Shared { budget, node_limit, control, .. } = self.shared;
            if budget.as_ref().is_some_and(Budget::is_spent)
                || node_limit.is_some_and(|limit| control.nodes() >= limit)
            {
                self.shared.out_of_time.store(true, Relaxed);
            }
        }
        let needless = self.split.as_deref().is_some_and(SplitPoint::is_cut_off);
        if needless || self.shared.control.is_stopped() || self.shared.out_of_time.load(Relaxed) {
            Err(Aborted)
        } else {
            Ok(())
        }
    }

    pub fn flush_nodes(&mut self) {
        self.shared.control.add_nodes(std::mem::take(&mut self.nodes));
    }

    #[inline(always)]
    pub fn estimate(&mut self, node: &Node) -> Estimate {
        match self.caches.evaluations.find(node.board) {
            Some(known) => known,
            None => self.run_network(node),
        }
    }

    /// The estimate after a move with these flips, for the side that is then to move.
    #[inline(always)]
    pub fn estimate_after(&mut self, node: &Node, square: Square, flips: SquareSet) -> Estimate {
        self.nodes += 1;
        match self.caches.evaluations.find(node.board.with_flips(square, flips)) {
            Some(known) => known,
            None => self.run_network(&node.with_flips(square, flips)),
        }
    }

    #[inline(always)]
    fn run_network(&mut self, node: &Node) -> Estimate {
        let estimate = self.shared.network.estimate(self.kernel, node);
        self.caches.evaluations.store(node.board, estimate);
        estimate
    }
}
