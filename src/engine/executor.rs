//! Carries out requests, on the calling thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::analysis::Analysis;
use super::clock::{TimeLog, Timing};
use super::limits::Limits;
use super::policy::{Choice, Method, Policy};
use super::request::{Event, Outcome, Request, Task};
use super::setup::{EngineError, Setup};
use super::solving_speed::SolvingSpeed;
use crate::board::{Board, Move, Position, SquareSet};
use crate::book::{LayeredBook, LearningDepth};
use crate::eval::Classic;
use crate::human::Model;
use crate::search::{
    Budget, Control, Horizon, Line, Parameters, Plan, Report, SOLO_PLIES, Searcher,
    proof_with_estimates,
};

/// Pondering ends after this long, so an engine whose user has left goes idle.
const PONDER_LIMIT: Duration = Duration::from_secs(300);

/// A shorter clock cannot spare the milliseconds that measuring the solving speed takes.
const CLOCK_TO_MEASURE_ON: Duration = Duration::from_millis(100);

pub struct Executor {
    pub(super) searcher: Searcher,
    pub(super) human_model: Option<Arc<Model>>,
    pub(super) book: LayeredBook,
    time_log: TimeLog,
    /// Measured when a clock first needs it.
    speed: Option<SolvingSpeed>,
    pub(super) rng: Rng,
}

impl Executor {
    pub fn new(setup: &Setup) -> Result<Self, EngineError> {
        let book = LayeredBook::open(&setup.book)?;
        Ok(Self {
            searcher: setup.searcher()?,
            human_model: setup.human_model.clone(),
            book,
            time_log: TimeLog::default(),
            speed: None,
            rng: Rng::with_seed(setup.seed),
        })
    }

    /// Makes what follows depend on `seed` alone.
    pub fn new_game(&mut self, seed: u64) {
        self.searcher.clear();
        self.time_log = TimeLog::default();
        self.rng = Rng::with_seed(seed);
    }

    /// The same, with a seed that follows from the first one.
    pub(super) fn next_game(&mut self) {
        let seed = self.rng.u64(..);
        self.new_game(seed);
    }

    pub(super) fn handle(
        &mut self,
        request: &Request,
        control: &Control,
        emit: &mut dyn FnMut(Event),
    ) -> Outcome {
        let (start, board) = (Instant::now(), request.game.position().board);
        let answer = |report| Analysis::new(report, board, start);
        let mut on_iteration = |iteration: &Report| emit(Event::Iteration(iteration.clone()));
        match request.task {
            Task::Play => Outcome::Analysis(self.play(request, control, &mut on_iteration)),
            Task::Hint(lines) if request.for_gui => {
                Outcome::Analysis(self.gui_hint(request, lines, control, emit))
            }
            Task::Hint(lines) => {
                Outcome::Analysis(self.hint(request, lines, control, &mut on_iteration))
            }
            Task::Predict(percentile) => {
                Outcome::Probabilities(self.predict(&request.game, percentile))
            }
            Task::Solve(plan) => {
                self.searcher.clear();
                Outcome::Analysis(answer(self.searcher.search(
                    board,
                    &plan,
                    control,
                    &mut on_iteration,
                )))
            }
            Task::Learn => {
                let Some(path) = self.book.path() else { return Outcome::NoBookFile };
                let mut on_position = |done, total| emit(Event::Progress { done, total });
                let Limits { depth, midgame_depth, .. } = request.limits;
                let near = LearningDepth::Near(midgame_depth.unwrap_or(0));
                let learned = self.book.learn(
                    &path,
                    &request.game,
                    depth.map_or(near, LearningDepth::Fixed),
                    &mut self.searcher,
                    control,
                    &mut on_position,
                );
                Outcome::Learned(learned.map_err(|error| error.to_string()))
            }
            Task::Review { from } => {
                self.review(request, from, control, &mut |review| emit(Event::Reviewed(review)));
                Outcome::Done
            }
            Task::Evaluate => {
                self.evaluate_game(request, control, emit);
                Outcome::Done
            }
        }
    }

    /// Chooses a move; it is the first of the answer's best line.
    pub fn play(
        &mut self,
        request: &Request,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Analysis {
        let (start, position) = (Instant::now(), request.game.position());
        let Limits { clock, game_time, .. } = request.limits;
        let lag = clock.map_or(Duration::ZERO, |clock| self.time_log.lag(position, clock));
        let clock = clock.map(|clock| clock.remaining).or(game_time).unwrap_or_default();
        let timing = Timing { lag, ..self.timing(position, clock) };
        let policy = request.level.playing_policy(request.limits, position.board, &timing);
        let book_move = match request.level.uses_book() {
            true => self.book.choose(position, request.contempt, policy.plan.goal, &mut self.rng),
            false => None,
        };
        let report = match (book_move, request.level.choice()) {
            (Some(book_move), _) => book_move.report(),
            (None, Choice::Blurred(skill)) => {
                let policy = policy.with_lines(skill.moves_considered());
                let judged = self.search(position.board, policy, control, &mut |_| {});
                skill.choose(position.board, judged, &mut self.rng)
            }
            (None, Choice::Imitated(percentile)) if position.board.moves().len() > 1 => {
                self.imitate(&request.game, percentile, control)
            }
            (None, _) if request.for_gui => {
                self.search_in_discs(position.board, policy, control, on_iteration)
            }
            (None, _) => self.search(position.board, policy, control, on_iteration),
        };
        self.time_log.charge(position, start.elapsed(), clock);
        if let (Some(speed), Method::Learned) = (&mut self.speed, policy.method) {
            speed.note(&report, start.elapsed());
        }
        let mut analysis = Analysis::new(report, position.board, start);
        analysis.from_book = book_move.is_some();
        analysis
    }

    /// For the mover, whose `clock` shows this much; zero if there is none.
    fn timing(&mut self, position: Position, clock: Duration) -> Timing {
        if self.speed.is_none() && clock >= CLOCK_TO_MEASURE_ON {
            self.speed = Some(SolvingSpeed::measure(&mut self.searcher));
        }
        Timing {
            spent: self.time_log.spent(position),
            full_clock: self.time_log.full_clock(position),
            lag: Duration::ZERO,
            speed: self.speed.unwrap_or(SolvingSpeed::NOMINAL),
            parameters: *self.searcher.parameters(),
        }
    }

    pub fn set_parameters(&mut self, parameters: Parameters) {
        self.searcher.set_parameters(parameters);
    }

    fn hint(
        &mut self,
        request: &Request,
        lines: usize,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Analysis {
        let (start, position) = (Instant::now(), request.game.position());
        // A hint is given on the user's time, not on the engine's.
        let (level, limits) = (request.level.analyst(), Limits { clock: None, ..request.limits });
        let policy = level.policy(limits, position.board, &Timing::default()).with_lines(lines);
        let report = self.search(position.board, policy, control, on_iteration);
        let mut analysis = Analysis::new(report, position.board, start);
        if level.uses_book() {
            analysis.book_moves = self.book.moves(position, request.contempt);
        }
        analysis
    }

    /// Fills the table for the position after `played`, until `control` stops it.
    pub(super) fn ponder(&mut self, request: &Request, played: Move, control: &Control) {
        let Ok(next) = request.game.position().play(played) else { return };
        let mut policy = request.level.policy(request.limits, next.board, &Timing::default());
        if request.level.ponders() && builds_on_table(&policy.plan) {
            policy.plan.budget = Some(Budget {
                start: Instant::now(),
                target: None,
                saves_time: false,
                limit: PONDER_LIMIT,
            });
            self.search(next.board, policy, control, &mut |_| {});
        }
    }

    pub(super) fn search(
        &mut self,
        board: Board,
        Policy { method, plan }: Policy,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        // The control counts the nodes of all searches of a request.
        let node_limit = plan.node_limit.map(|nodes| nodes.saturating_add(control.nodes()));
        let plan = Plan { node_limit, ..plan };
        let Method::Classic(evaluator) = method else {
            if !builds_on_table(&plan) {
                self.searcher.clear();
            }
            return self.search_learned(board, &plan, control, on_iteration);
        };
        let mut report =
            self.searcher.search_classic(evaluator, board, &plan, control, on_iteration);
        let counted_to_end = evaluator == Classic::DiscCount
            && report.horizon == Horizon::Plies(board.empties().len());
        if counted_to_end && self.solver_agrees(board, &plan, &report.lines, control) {
            report.horizon = Horizon::Exact;
            on_iteration(&report);
        }
        report
    }

    fn search_learned(
        &mut self,
        board: Board,
        plan: &Plan,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        if plan.goal != Horizon::Outcome {
            return self.searcher.search(board, plan, control, on_iteration);
        }
        let mut latest: Option<Report> = None;
        let report = self.searcher.search(board, plan, control, &mut |iteration| {
            let iteration = match &latest {
                Some(estimates) if iteration.horizon == Horizon::Outcome => {
                    proof_with_estimates(iteration, estimates)
                }
                _ => iteration.clone(),
            };
            on_iteration(latest.insert(iteration));
        });
        latest.filter(|latest| latest.horizon == Horizon::Outcome).unwrap_or(report)
    }

    /// Whether these are the true best lines. A plain count gives no empty squares to the winner,
    /// so it can differ from the score. Only as many moves are solved as there are lines.
    fn solver_agrees(
        &mut self,
        board: Board,
        plan: &Plan,
        lines: &[Line],
        control: &Control,
    ) -> bool {
        let mut solved = |among| {
            let plan = Plan { goal: Horizon::Exact, among, ..*plan };
            Some(self.searcher.search(board, &plan, control, &mut |_| {})).filter(Report::is_exact)
        };
        let same_scores = |proof: Report| {
            proof.lines.iter().map(|line| line.score).eq(lines.iter().map(|line| line.score))
        };
        let is_proven = |line: &Line| match line.first_move() {
            Move::Place(square) => {
                solved(SquareSet::of(square)).is_some_and(|proof| proof.best().score == line.score)
            }
            Move::Pass => true,
        };
        lines.iter().all(is_proven) && solved(plan.among).is_some_and(same_scores)
    }
}

/// Whether a search may use what earlier ones found. One that is limited by depth must not: a
/// deeper hint would strengthen a shallow opponent, and results would depend on their history.
fn builds_on_table(plan: &Plan) -> bool {
    let on_clock = plan.budget.is_some_and(|budget| budget.target.is_some());
    plan.goal == Horizon::Exact || on_clock && plan.goal > Horizon::Plies(SOLO_PLIES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Game, sample};
    use crate::book::BookChoice;
    use crate::engine::Level;
    use crate::eval::learned::Weights;

    #[test]
    fn pondering_shortens_the_next_search() {
        let board = sample::played_board(&mut Rng::with_seed(1), 18);
        let game = Game::new(Position { board, ..Position::START });
        let limits = Limits { depth: Some(60), ..Limits::default() };
        let request = Request::new(Task::Play, game, Level::Master, limits);
        let played = Move::Place(board.moves().take_first());
        let mut next = request.clone();
        next.game.play(played).unwrap();

        let nodes_after = |ponders: bool| {
            let setup = Setup {
                weights: Weights::embedded(),
                human_model: None,
                parameters: Parameters::DEFAULT,
                threads: 1,
                hash_megabytes: 4,
                seed: 0,
                book: BookChoice::None,
                ponder: ponders,
            };
            let mut executor = Executor::new(&setup).unwrap();
            if ponders {
                executor.ponder(&request, played, &Control::default());
            }
            executor.play(&next, &Control::default(), &mut |_| {}).report.nodes
        };
        assert!(2 * nodes_after(true) < nodes_after(false));
    }
}
