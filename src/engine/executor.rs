//! Carries out requests, on the calling thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fastrand::Rng;

use super::book::{BookChoice, Library};
use super::clock::{Timesheet, Timing};
use super::gui::proof_with_estimates;
use super::limits::{Approach, Method};
use super::solving_speed::SolvingSpeed;
use super::{Answer, Event, Level, Limits, Outcome, Request, Task};
use crate::board::kernel::Backend;
use crate::board::{Board, Move, Position};
use crate::eval::Classic;
use crate::eval::learned::Weights;
use crate::search::{Budget, Control, Line, Parameters, Plan, Reach, Report, SOLO_PLIES, Searcher};

/// Pondering ends after this long, so an engine whose user has left goes idle.
const PONDER_LIMIT: Duration = Duration::from_secs(300);

/// A shorter clock cannot spare the milliseconds that measuring the solving speed takes.
const CLOCK_TO_MEASURE_ON: Duration = Duration::from_millis(100);

/// What stays the same for the life of an engine.
#[derive(Clone)]
pub struct Setup {
    pub weights: Arc<Weights>,
    pub parameters: Parameters,
    pub threads: usize,
    pub hash_megabytes: usize,
    pub seed: u64,
    pub book: BookChoice,
    pub ponder: bool,
}

impl Setup {
    pub fn searcher(&self) -> Result<Searcher> {
        let mut searcher = Searcher::new(
            Backend::best(),
            Arc::clone(&self.weights),
            self.hash_megabytes,
            self.threads,
        )
        .with_context(|| {
            format!("--hash {}: cannot have that many MB of memory", self.hash_megabytes)
        })?;
        searcher.set_parameters(self.parameters);
        Ok(searcher)
    }
}

pub struct Executor {
    searcher: Searcher,
    pub(super) library: Library,
    timesheet: Timesheet,
    /// Measured when a clock first needs it.
    speed: Option<SolvingSpeed>,
    rng: Rng,
}

impl Executor {
    pub fn new(setup: &Setup) -> Result<Self> {
        let library = Library::open(&setup.book)?;
        Ok(Self {
            searcher: setup.searcher()?,
            library,
            timesheet: Timesheet::default(),
            speed: None,
            rng: Rng::with_seed(setup.seed),
        })
    }

    /// Makes what follows depend on `seed` alone.
    pub fn new_game(&mut self, seed: u64) {
        self.searcher.forget();
        self.timesheet = Timesheet::default();
        self.rng = Rng::with_seed(seed);
    }

    pub(super) fn handle(
        &mut self,
        request: &Request,
        control: &Control,
        emit: &mut dyn FnMut(Event),
    ) -> Outcome {
        let (start, board) = (Instant::now(), request.game.position().board);
        let answer = |report| Answer { report, time: start.elapsed(), from_book: false };
        let mut on_round = |round: &Report| emit(Event::Round(round.clone()));
        match request.task {
            Task::Play => Outcome::Answer(self.play(request, control, &mut on_round)),
            Task::Hint(lines) if request.for_gui => {
                Outcome::Answer(self.gui_hint(request, lines, control, emit))
            }
            Task::Hint(lines) => Outcome::Answer(answer(self.hint(request, lines, control, emit))),
            Task::Solve(plan) => {
                self.searcher.forget();
                Outcome::Answer(answer(self.searcher.search(board, &plan, control, &mut on_round)))
            }
            Task::Learn => {
                let Some(path) = self.library.path() else { return Outcome::NoBookFile };
                let mut on_position = |done, total| emit(Event::Progress { done, total });
                let learned = self.library.learn(
                    &path,
                    request,
                    &mut self.searcher,
                    control,
                    &mut on_position,
                );
                Outcome::Learned(learned.map_err(|error| format!("{error:#}")))
            }
            Task::Review => {
                self.review(request, control, &mut |verdict| emit(Event::Verdict(verdict)));
                Outcome::Done
            }
            Task::Evaluate => {
                self.evaluate_game(request, control, emit);
                Outcome::Done
            }
            Task::NewGame => {
                let seed = self.rng.u64(..);
                self.new_game(seed);
                Outcome::Done
            }
        }
    }

    /// Chooses a move; it is the first of the answer's best line.
    pub fn play(
        &mut self,
        request: &Request,
        control: &Control,
        on_round: &mut dyn FnMut(&Report),
    ) -> Answer {
        let (start, position) = (Instant::now(), request.game.position());
        let Limits { clock, game_time, .. } = request.limits;
        let clock = clock.map(|clock| clock.remaining).or(game_time).unwrap_or_default();
        let timing = self.timing(position, clock);
        let mut approach = request.limits.approach(request.level, position.board, &timing);
        if position.board.moves().len() <= 1 {
            approach = approach.at_once();
        }
        let book_move = match request.level {
            Level::Master => {
                self.library.choose(position, request.contempt, approach.plan.goal, &mut self.rng)
            }
            _ => None,
        };
        let report = match (book_move, request.level) {
            (Some(book_move), _) => book_move.report(),
            (None, Level::Skill(skill)) => {
                let approach = approach.with_lines(skill.moves_considered());
                let judged = self.search(position.board, approach, control, &mut |_| {});
                skill.choose(position.board, judged, &mut self.rng)
            }
            (None, _) if request.for_gui => {
                self.search_in_discs(position.board, approach, control, on_round)
            }
            (None, _) => self.search(position.board, approach, control, on_round),
        };
        self.timesheet.charge(position, start.elapsed(), clock);
        if let (Some(speed), Method::Learned) = (&mut self.speed, approach.method) {
            speed.note(&report, start.elapsed());
        }
        Answer { report, time: start.elapsed(), from_book: book_move.is_some() }
    }

    /// For the mover, whose `clock` shows this much; zero if there is none.
    fn timing(&mut self, position: Position, clock: Duration) -> Timing {
        if self.speed.is_none() && clock >= CLOCK_TO_MEASURE_ON {
            self.speed = Some(SolvingSpeed::measure(&mut self.searcher));
        }
        Timing {
            spent: self.timesheet.spent(position),
            full_clock: self.timesheet.full_clock(position),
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
        emit: &mut dyn FnMut(Event),
    ) -> Report {
        let (position, level) = (request.game.position(), request.level.analyst());
        if level == Level::Master {
            let mut known = self.library.moves(position, request.contempt);
            known.truncate(lines);
            emit(Event::Book(self.library.lines(position, request.contempt, &known)));
        }
        // A hint is given on the user's time, not on the engine's.
        let limits = Limits { clock: None, ..request.limits };
        let approach = limits.approach(level, position.board, &Timing::default()).with_lines(lines);
        self.search(position.board, approach, control, &mut |round| {
            emit(Event::Round(round.clone()))
        })
    }

    /// Fills the table for the position after `played`, until `control` stops it.
    pub(super) fn ponder(&mut self, request: &Request, played: Move, control: &Control) {
        let Ok(next) = request.game.position().play(played) else { return };
        let mut approach = request.limits.approach(request.level, next.board, &Timing::default());
        if request.level == Level::Master && builds_on_table(&approach.plan) {
            approach.plan.budget =
                Some(Budget { start: Instant::now(), target: None, limit: PONDER_LIMIT });
            self.search(next.board, approach, control, &mut |_| {});
        }
    }

    pub(super) fn search(
        &mut self,
        board: Board,
        Approach { method, plan }: Approach,
        control: &Control,
        on_round: &mut dyn FnMut(&Report),
    ) -> Report {
        // The control counts the nodes of all searches of a request.
        let node_limit = plan.node_limit.map(|nodes| nodes.saturating_add(control.nodes()));
        let plan = Plan { node_limit, ..plan };
        let Method::Classic(judge) = method else {
            if !builds_on_table(&plan) {
                self.searcher.forget();
            }
            return self.search_learned(board, &plan, control, on_round);
        };
        let mut report = self.searcher.search_classic(judge, board, &plan, control, on_round);
        let counted_to_end =
            judge == Classic::DiscCount && report.reach == Reach::Plies(board.empties().len());
        if counted_to_end && self.solver_agrees(board, &plan, &report.lines, control) {
            report.reach = Reach::Exact;
            on_round(&report);
        }
        report
    }

    fn search_learned(
        &mut self,
        board: Board,
        plan: &Plan,
        control: &Control,
        on_round: &mut dyn FnMut(&Report),
    ) -> Report {
        if plan.goal != Reach::Outcome {
            return self.searcher.search(board, plan, control, on_round);
        }
        let mut latest: Option<Report> = None;
        let report = self.searcher.search(board, plan, control, &mut |round| {
            let round = match &latest {
                Some(estimates) if round.reach == Reach::Outcome => {
                    proof_with_estimates(round, estimates)
                }
                _ => round.clone(),
            };
            on_round(latest.insert(round));
        });
        latest.filter(|latest| latest.reach == Reach::Outcome).unwrap_or(report)
    }

    /// A plain count gives no empty squares to the winner, so alone it proves nothing.
    fn solver_agrees(
        &mut self,
        board: Board,
        plan: &Plan,
        lines: &[Line],
        control: &Control,
    ) -> bool {
        let all_moves = Plan { goal: Reach::Exact, lines: 64, ..*plan };
        let proof = self.searcher.search(board, &all_moves, control, &mut |_| {});
        let is_proven = |line: &Line| {
            let same = |proven: &Line| {
                (proven.first_move(), proven.score) == (line.first_move(), line.score)
            };
            proof.lines.iter().any(same)
        };
        let ranks_alike =
            lines.iter().zip(&proof.lines).all(|(line, proven)| line.score == proven.score);
        proof.is_exact() && ranks_alike && lines.iter().all(is_proven)
    }
}

/// Whether a search may use what earlier ones found. One that is limited by depth must not: a
/// deeper hint would strengthen a shallow opponent, and results would depend on their history.
fn builds_on_table(plan: &Plan) -> bool {
    let on_clock = plan.budget.is_some_and(|budget| budget.target.is_some());
    plan.goal == Reach::Exact || on_clock && plan.goal > Reach::Plies(SOLO_PLIES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Game, Position, sample};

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
