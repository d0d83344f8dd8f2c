//! The way into a search, and the memory that lasts from one to the next.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::classic::ClassicSearch;
use super::expected_errors::ExpectedErrors;
use super::images::searching_one_image;
use super::iterations::SOLO_PLIES;
use super::margins::Margins;
use super::plan::handling_passes;
use super::pool::Pool;
use super::table::Table;
use super::team::Team;
use super::worker::{Caches, Shared, Worker};
use super::{Control, Horizon, Parameters, Plan, Report};
use crate::board::kernel::{Backend, Kernel, with_kernel};
use crate::board::{Board, Symmetry};
use crate::eval::Classic;
use crate::eval::learned::{Estimate, Node, Weights};
use crate::eval::proof_cost::CostModel;

/// Like [`SOLO_PLIES`], for endgames.
const SOLO_EMPTIES: u32 = 16;
/// WebAssembly has none, and so leaves out the code for them.
const HAS_THREADS: bool = !cfg!(target_family = "wasm");

pub struct Searcher {
    backend: Backend,
    weights: Arc<Weights>,
    parameters: Parameters,
    margins: Margins,
    pub(super) table: Table,
    /// The table holds this image of a game's boards; `None` while it is empty.
    symmetry: Option<Symmetry>,
    /// One for each thread.
    caches: Vec<Caches>,
    /// `None` on one thread.
    helpers: Option<(Pool, Team)>,
}

impl Searcher {
    /// On one thread. Fails if the system refuses the memory.
    pub fn new(backend: Backend, weights: Arc<Weights>, hash_megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            backend,
            parameters: Parameters::DEFAULT,
            margins: Margins::new(&weights.error_model, &Parameters::DEFAULT),
            weights,
            table: Table::new(hash_megabytes)?,
            symmetry: None,
            caches: vec![Caches::default()],
            helpers: None,
        })
    }

    /// Starts helpers, for this many threads in all. Fails if the system refuses them.
    pub fn with_threads(mut self, threads: usize) -> io::Result<Self> {
        if HAS_THREADS && threads > 1 {
            self.helpers = Some((Pool::new(threads - 1)?, Team::new(threads)));
            self.caches.resize_with(threads, Caches::default);
        }
        Ok(self)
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
        self.symmetry = None;
        self.caches.iter_mut().for_each(Caches::clear);
    }

    /// Takes the table's memory now, so that no search waits for it.
    #[cfg(feature = "cli")]
    pub fn claim_memory(&mut self) {
        self.table.claim_memory();
    }

    /// The evaluation of a board, without any search.
    pub fn estimate(&self, board: Board) -> Estimate {
        let (network, node) = (self.weights.network(), Node::new(board.canonical()));
        with_kernel!(self.backend, |kernel| network.estimate(kernel, &node))
    }

    /// The errors to be expected of searches of this board.
    pub fn expected_errors(&self, board: Board) -> ExpectedErrors {
        ExpectedErrors {
            accuracy: self.weights.accuracy,
            empties: board.empties().len(),
            of_evaluation: self.estimate(board).error,
        }
    }

    /// One of the boards that the last search stored in the table, chosen by `number`.
    #[cfg(feature = "cli")]
    pub fn stored_board(&mut self, number: usize) -> Option<Board> {
        self.table.view().latest_board_from(number)
    }

    /// A search that nothing interrupts or watches.
    pub fn run(&mut self, board: Board, plan: &Plan) -> Report {
        self.search(board, plan, &Control::default(), &mut |_| {})
    }

    /// Whether the mover can end the game with this many discs, and the nodes of the proof. It is
    /// for a searcher with one thread.
    #[cfg(feature = "cli")]
    pub fn prove(&mut self, board: Board, discs: i32) -> (bool, u64) {
        let (plan, control) = (Plan::best_move(Horizon::Exact), Control::default());
        let root = (board, *self.symmetry.get_or_insert(Symmetry::ALL[0]));
        with_kernel!(self.backend, |kernel| {
            self.search_with(kernel, root, &plan, &control, |worker| worker.prove(board, discs))
        })
    }

    /// Follows the plan, and calls `on_iteration` after each completed iteration.
    pub fn search(
        &mut self,
        board: Board,
        plan: &Plan,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        if let Some(evaluator) = plan.classic {
            return self.search_classic(evaluator, board, plan, control, on_iteration);
        }
        // The image stays the same for as long as the table does, or its entries would be lost.
        let symmetry = *self.symmetry.get_or_insert_with(|| board.symmetry_to_canonical());
        handling_passes(board, plan, on_iteration, |board, plan, on_iteration| {
            let errors = self.expected_errors(board);
            let mut on_iteration = |report: &Report| on_iteration(&errors.added_to(report.clone()));
            let search = |image, plan: &Plan, on_iteration: &mut dyn FnMut(&Report)| {
                with_kernel!(self.backend, |kernel| self.search_with(
                    kernel,
                    (image, symmetry),
                    plan,
                    control,
                    |worker| worker.deepen(image, plan, on_iteration)
                ))
            };
            errors.added_to(searching_one_image((board, symmetry), plan, &mut on_iteration, search))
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

    /// Lets the first thread `lead` a search, while the others assist.
    fn search_with<K: Kernel, R>(
        &mut self,
        kernel: K,
        (board, symmetry): (Board, Symmetry),
        plan: &Plan,
        control: &Control,
        lead: impl FnOnce(&mut Worker<K>) -> R,
    ) -> R {
        let is_small =
            plan.goal <= Horizon::Plies(SOLO_PLIES) || board.empties().len() <= SOLO_EMPTIES;
        let helpers =
            self.helpers.as_mut().filter(|_| HAS_THREADS && !is_small).map(|(pool, team)| {
                team.begin_search();
                (&*pool, &*team)
            });
        let shared = Shared {
            symmetry,
            table: self.table.begin_search(table_bytes(board, plan)).for_threads(self.caches.len()),
            network: self.weights.network(),
            policy: self.weights.policy(),
            costs: CostModel::embedded(),
            margins: &self.margins,
            parameters: self.parameters,
            control,
            budget: plan.budget,
            node_limit: plan.node_limit,
            out_of_time: AtomicBool::new(false),
            team: helpers.map(|(_, team)| team),
        };
        let shared = &shared;
        let (own_caches, other_caches) = self.caches.split_first_mut().expect("there is a thread");
        let lead = || lead(&mut Worker::new(kernel, shared, own_caches, 0));
        let Some((pool, team)) = helpers else { return lead() };
        pool.scope(|scope| {
            for (thread, caches) in (1..).zip(other_caches) {
                scope.spawn(move |_| {
                    Worker::new(kernel, shared, caches, thread).assist(team, board, plan)
                });
            }
            let report = lead();
            team.finish_search();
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
