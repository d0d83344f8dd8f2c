//! The way into a search, and the memory that lasts from one to the next.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::classic::ClassicSearch;
use super::margins::Margins;
use super::plan::handling_passes;
use super::split::SplitQueue;
use super::table::Table;
use super::worker::{Caches, Shared, Worker};
use super::{Control, Horizon, Parameters, Plan, Report};
use crate::board::Board;
use crate::board::kernel::{Backend, Kernel, with_kernel};
use crate::eval::Classic;
use crate::eval::learned::{Estimate, Node, Weights};

/// Searches up to this many plies, or empty squares, end before helpers could get going. They
/// run on one thread, which also makes them repeatable.
pub const SOLO_PLIES: u32 = 12;
const SOLO_EMPTIES: u32 = 16;

/// Helpers nest searches on their stacks.
pub const STACK_SIZE: usize = 8 << 20;

pub struct Searcher {
    backend: Backend,
    weights: Arc<Weights>,
    parameters: Parameters,
    margins: Margins,
    table: Table,
    /// One for each thread.
    caches: Vec<Caches>,
}

impl Searcher {
    /// Fails if the system refuses the memory.
    pub fn new(
        backend: Backend,
        weights: Arc<Weights>,
        hash_megabytes: usize,
        threads: usize,
    ) -> io::Result<Self> {
        Ok(Self {
            backend,
            parameters: Parameters::DEFAULT,
            margins: Margins::new(&weights.error_model, &Parameters::DEFAULT),
            weights,
            table: Table::new(hash_megabytes)?,
            caches: (0..threads.max(1)).map(|_| Caches::default()).collect(),
        })
    }

    pub fn threads(&self) -> usize {
        self.caches.len()
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    pub fn set_parameters(&mut self, parameters: Parameters) {
        if parameters != self.parameters {
            self.margins = Margins::new(&self.weights.error_model, &parameters);
            self.parameters = parameters;
        }
    }

    /// Makes the next search independent of all before it.
    pub fn clear(&mut self) {
        self.table.clear();
        self.caches.iter_mut().for_each(|caches| caches.endgames.clear());
    }

    /// The evaluation of a board, without any search.
    pub fn estimate(&self, board: Board) -> Estimate {
        let (network, node) = (self.weights.network(), Node::new(board));
        with_kernel!(self.backend, |kernel| network.estimate(kernel, &node))
    }

    /// One of the boards that the last search stored in the table, chosen by `number`.
    pub fn stored_board(&mut self, number: usize) -> Option<Board> {
        self.table.view().latest_board_from(number)
    }

    /// A search that nothing interrupts or watches.
    pub fn run(&mut self, board: Board, plan: &Plan) -> Report {
        self.search(board, plan, &Control::default(), &mut |_| {})
    }

    /// Searches with the learned evaluation, calling `on_iteration` after each completed iteration.
    pub fn search(
        &mut self,
        board: Board,
        plan: &Plan,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        handling_passes(board, plan, on_iteration, |board, plan, on_iteration| {
            with_kernel!(self.backend, |kernel| self.search_with(
                kernel,
                board,
                plan,
                control,
                on_iteration
            ))
        })
    }

    /// Searches with a classic evaluation, on one thread and from an empty table.
    pub fn search_classic(
        &mut self,
        evaluator: Classic,
        board: Board,
        plan: &Plan,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        self.table.clear();
        // Nothing is pruned, so each ply costs more.
        let table = self.table.begin_search(table_bytes(board, plan).saturating_mul(32));
        let report = handling_passes(board, plan, on_iteration, |board, plan, on_iteration| {
            with_kernel!(self.backend, |kernel| ClassicSearch {
                kernel,
                evaluator,
                table,
                control,
                budget: plan.budget,
                nodes: 0
            }
            .deepen(board, plan, on_iteration))
        });
        // Its scores are in other units.
        self.table.clear();
        report
    }

    fn search_with<K: Kernel>(
        &mut self,
        kernel: K,
        board: Board,
        plan: &Plan,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        let solo = self.caches.len() == 1
            || plan.goal <= Horizon::Plies(SOLO_PLIES)
            || board.empties().len() <= SOLO_EMPTIES;
        let shared = Shared {
            table: self.table.begin_search(table_bytes(board, plan)),
            network: self.weights.network(),
            margins: &self.margins,
            parameters: self.parameters,
            control,
            budget: plan.budget,
            node_limit: plan.node_limit,
            out_of_time: AtomicBool::new(false),
            queue: (!solo).then(SplitQueue::default),
        };
        let (own_cache, other_caches) = self.caches.split_first_mut().expect("there is a thread");
        let mut lead = || Worker::new(kernel, &shared, own_cache).deepen(board, plan, on_iteration);
        let Some(queue) = &shared.queue else { return lead() };
        std::thread::scope(|scope| {
            for cache in other_caches {
                let helper =
                    std::thread::Builder::new().name("helper".to_owned()).stack_size(STACK_SIZE);
                if let Err(error) = helper
                    .spawn_scoped(scope, || Worker::new(kernel, &shared, cache).help(queue, None))
                {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            let report = lead();
            queue.close();
            report
        })
    }
}

/// Several times what a search is likely to store: 4 MB for 12 plies, or for 20 empty squares.
fn table_bytes(board: Board, plan: &Plan) -> usize {
    let doublings = match plan.goal {
        Horizon::Plies(plies) => plies + 10,
        _ => (board.empties().len() * 4 / 3).saturating_sub(4),
    };
    2_usize.saturating_pow(doublings.max(16)).saturating_mul(plan.lines.clamp(1, 8))
}
