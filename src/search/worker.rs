//! One thread's share of a search, and what the threads have in common.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::control::Pulse;
use super::depth::Depth;
use super::endgame::Cache;
use super::eval_cache::EvalCache;
use super::history::History;
use super::margins::Margins;
use super::table::{Draft, Entry, TableView};
use super::team::Team;
use super::window::{NodeResult, Window};
use super::{Budget, Control, Parameters, Selectivity};
use crate::board::kernel::Kernel;
use crate::board::{Board, Square, SquareSet, Symmetry};
use crate::eval::Score;
use crate::eval::learned::{Estimate, MovePolicy, Network, Node};
use crate::eval::proof_cost::CostModel;

/// Positions between two looks at the clock: about 0.1 ms.
const POLL_INTERVAL: u64 = 2048;

/// The search was stopped, ran out of time, or is working on a move that no longer matters.
#[derive(Debug)]
pub struct Aborted;

pub type Searched<T> = Result<T, Aborted>;

/// What all threads of one search have in common.
pub struct Shared<'a> {
    /// The search sees this image of the board that it was given.
    pub symmetry: Symmetry,
    pub table: TableView<'a>,
    pub network: Network<'a>,
    pub policy: Option<MovePolicy<'a>>,
    pub costs: &'a CostModel,
    pub margins: &'a Margins,
    pub parameters: Parameters,
    pub control: &'a Control,
    pub budget: Option<Budget>,
    pub node_limit: Option<u64>,
    pub out_of_time: AtomicBool,
    /// `None` on one thread.
    pub team: Option<&'a Team>,
}

/// What one thread remembers from search to search.
#[derive(Default)]
#[repr(align(128))]
pub struct Caches {
    pub endgames: Cache,
    pub evaluations: EvalCache,
    pub history: History,
}

impl Caches {
    /// Forgets all that could change a later search.
    pub fn clear(&mut self) {
        self.endgames.clear();
        self.history = History::default();
    }
}

/// One thread's state during a search. The files beside this one add the search's steps to it.
pub struct Worker<'a, K> {
    pub kernel: K,
    pub shared: &'a Shared<'a>,
    pub caches: &'a mut Caches,
    pub selectivity: Selectivity,
    /// Whether it is searching a probe for an endgame node.
    pub probes_endgame: bool,
    /// Its place in the team. The one that searches the root is 0.
    pub thread: usize,
    /// How many of its own split points are in use.
    pub open_splits: usize,
    /// The innermost split point above the position being searched.
    pub split_point: Option<usize>,
    /// The team's count of cutoffs when that split point was last found to be alive.
    checked_cutoffs: Option<u64>,
    /// Not yet added to the control's count.
    pub nodes: u64,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub fn new(kernel: K, shared: &'a Shared<'a>, caches: &'a mut Caches, thread: usize) -> Self {
        Self {
            kernel,
            shared,
            caches,
            selectivity: Selectivity::MOST_SELECTIVE,
            probes_endgame: false,
            thread,
            open_splits: 0,
            split_point: None,
            checked_cutoffs: None,
            nodes: 0,
        }
    }

    pub fn enter_split_point(&mut self, number: Option<usize>) {
        (self.split_point, self.checked_cutoffs) = (number, None);
    }

    /// Whether another thread has found the answer to a node above this one.
    #[inline(always)]
    fn is_needless(&mut self) -> bool {
        let Some(team) = self.shared.team else { return false };
        // Outside all split points, a helper is in its own midgame iterations.
        let Some(number) = self.split_point else {
            return self.thread > 0 && team.is_past_midgame();
        };
        let cutoffs = Some(team.cutoffs());
        if cutoffs != self.checked_cutoffs && team.is_cut_off(number) {
            return true;
        }
        self.checked_cutoffs = cutoffs;
        false
    }

    /// Stores a node's result. Pruning never yields a wipe-out, so one is proven at any depth.
    #[inline(always)]
    pub fn store(&self, board: Board, depth: Depth, window: Window, result: NodeResult) {
        let mut entry = Entry::new(self.draft(depth), window, result);
        if entry.lower == Score::WIPE_OUT || entry.upper == -Score::WIPE_OUT {
            entry.draft = Draft { depth: board.empties().len(), selectivity: Selectivity::EXACT };
        }
        self.shared.table.store(board, entry);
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
        if self.is_needless()
            || self.shared.control.is_stopped()
            || self.shared.out_of_time.load(Relaxed)
        {
            Err(Aborted)
        } else {
            Ok(())
        }
    }

    /// The nodes of this search so far, by all threads.
    pub fn total_nodes(&self) -> u64 {
        self.shared.control.nodes() + self.nodes
    }

    pub fn flush_nodes(&mut self) {
        self.shared.control.count(Pulse {
            thread: self.thread,
            nodes: std::mem::take(&mut self.nodes),
            working_threads: self.shared.team.map_or(1, Team::working_threads),
        });
    }

    #[inline(always)]
    pub fn estimate(&mut self, node: &Node) -> Estimate {
        match self.caches.evaluations.find(node.board) {
            Some(known) => known,
            None => self.run_network(node),
        }
    }

    #[inline(always)]
    pub fn estimate_unless(&mut self, known: Option<Estimate>, node: &Node) -> Estimate {
        match known {
            Some(known) => known,
            None => self.estimate(node),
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
