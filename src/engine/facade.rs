//! The library's engine: calls that wait for the search thread's answer.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::analysis::Analysis;
use super::level::Level;
use super::limits::Limits;
use super::move_review::MoveReview;
use super::request::{Event, Outcome, Request, Task};
use super::search_thread::SearchThread;
use super::setup::{EngineError, Setup};
use crate::board::{Game, Move};
use crate::search::{Control, Horizon, MoveBounds, Plan};

/// The longest time between two reports of progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Chooses, scores and reviews moves, at one [`Level`] and within some [`Limits`].
///
/// Each call waits for its answer, while the search runs on the engine's own threads. Those use
/// no processor time between calls, and end when the engine is dropped. An engine can be moved to
/// another thread, and a program can have several.
///
/// ```
/// use montano::{Engine, Game, Limits};
///
/// let game: Game = "d3c3b3d2e1d6d7e3".parse()?;
/// let mut engine = Engine::builder().limits(Limits::depth(6)).build()?;
/// let hints = engine.hints(&game, 3);
/// assert_eq!(hints.lines().len(), 3);
/// assert_eq!(hints.best_move(), Some("f4".parse()?));
/// assert_eq!(hints.score().discs(), 64.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    thread: SearchThread,
    level: Level,
    limits: Limits,
    on_progress: Box<dyn FnMut(&Progress) + Send>,
    /// Of the next call that searches.
    next_control: Arc<Control>,
}

/// How far a call has come, for [`Engine::on_progress`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The positions visited so far.
    pub nodes: u64,
    /// The time since the call began.
    pub time: Duration,
    /// The result of the deepest search that is complete. A review has none.
    pub latest: Option<Analysis>,
    /// In a review, the count of moves that have been judged.
    pub reviewed_moves: usize,
}

/// Stops one call of an [`Engine`], from any thread. See [`Engine::stopper`].
#[derive(Clone, Debug)]
pub struct Stopper(Arc<Control>);

impl Stopper {
    /// Makes the call return within milliseconds, with what it has found so far.
    pub fn stop(&self) {
        self.0.stop();
    }

    /// What its call knows beyond the last complete iteration.
    pub(crate) fn bounds(&self) -> Option<MoveBounds> {
        self.0.bounds()
    }
}

impl Engine {
    pub(crate) fn start(setup: &Setup, level: Level, limits: Limits) -> Result<Self, EngineError> {
        Ok(Self {
            thread: SearchThread::start(setup)?,
            level,
            limits,
            on_progress: Box::new(|_| {}),
            next_control: Arc::default(),
        })
    }

    /// The opponent that it is.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Makes it another opponent, from the next call on.
    pub fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    /// What ends each search.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Replaces the limits, from the next call on.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// The move that this level plays: [`Move::Pass`] if it must pass, and `None` if the game is
    /// over. It is legal even if the call is stopped.
    pub fn best_move(&mut self, game: &Game) -> Option<Move> {
        self.search(Task::Play, game).best_move()
    }

    /// Scores the `count` best moves: at least one, and no more than there are.
    ///
    /// The classic levels and Reve's score them by their own judgement. All others give
    /// Master's scores.
    pub fn hints(&mut self, game: &Game, count: usize) -> Analysis {
        self.search(Task::Hint(count), game)
    }

    /// Finds the result of perfect play, whatever the level and the limits.
    ///
    /// Twenty empty squares take a fraction of a second, and each further one more than doubles
    /// that. Only a [`Stopper`] ends it early, and then the result [is not exact](Analysis::is_exact).
    pub fn solve(&mut self, game: &Game) -> Analysis {
        self.search(Task::Solve(Plan::as_asked(Horizon::Exact)), game)
    }

    /// Judges each disc that was placed in a game, in the order of play.
    ///
    /// Without limits, a whole game takes about ten seconds. The work goes from the end of the
    /// game to its start, so a review that is stopped lacks the first moves.
    pub fn review(&mut self, game: &Game) -> Vec<MoveReview> {
        self.review_from(game, 0)
    }

    /// Leaves out the first `from` moves and passes.
    pub(crate) fn review_from(&mut self, game: &Game, from: usize) -> Vec<MoveReview> {
        let mut reviews = Vec::new();
        self.run(Task::Review { from }, game, &mut reviews);
        reviews.reverse();
        reviews
    }

    /// The chance that a tournament player chooses each legal move, the likeliest first. The
    /// player has the strength of [the level](Level::human), or of `human-50` at any other level.
    ///
    /// A forced pass has the chance 1, and a finished game has no moves.
    ///
    /// ```
    /// use montano::Engine;
    ///
    /// let chances = Engine::new("human-90".parse()?)?.probabilities(&"f5".parse()?);
    /// assert_eq!(chances[0].0.to_string(), "d6");
    /// assert!(chances[2].1 < 0.1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn probabilities(&mut self, game: &Game) -> Vec<(Move, f64)> {
        self.predict(game, self.level.percentile())
    }

    pub(super) fn predict(&mut self, game: &Game, percentile: u8) -> Vec<(Move, f64)> {
        match self.run(Task::Predict(percentile), game, &mut Vec::new()) {
            Outcome::Probabilities(chances) => chances,
            other => unreachable!("a prediction ended in {other:?}"),
        }
    }

    /// Forgets all earlier searches, and restarts the clock of [`Limits::game_time`].
    pub fn new_game(&mut self) {
        self.thread.new_game();
    }

    /// Sets the function that hears of every call's progress: after each completed depth or
    /// reviewed move, and at least twenty times a second. It runs on the calling thread.
    pub fn on_progress(&mut self, callback: impl FnMut(&Progress) + Send + 'static) {
        self.on_progress = Box::new(callback);
    }

    /// A handle that stops the engine's next call, and no other.
    ///
    /// So it does not matter whether the stop comes before, during or after that call.
    ///
    /// ```
    /// use montano::{Engine, Game, Level};
    ///
    /// let mut engine = Engine::new(Level::Master)?;
    /// let stopper = engine.stopper();
    /// std::thread::spawn(move || {
    ///     std::thread::sleep(std::time::Duration::from_millis(20));
    ///     stopper.stop();
    /// });
    /// let analysis = engine.solve(&Game::default());
    /// assert!(!analysis.is_exact() && analysis.best_move().is_some());
    /// # Ok::<(), montano::EngineError>(())
    /// ```
    pub fn stopper(&self) -> Stopper {
        Stopper(Arc::clone(&self.next_control))
    }

    /// For the tasks that search one position.
    pub(crate) fn search(&mut self, task: Task, game: &Game) -> Analysis {
        match self.run(task, game, &mut Vec::new()) {
            Outcome::Analysis(analysis) => analysis,
            other => unreachable!("a search ended in {other:?}"),
        }
    }

    fn run(&mut self, task: Task, game: &Game, reviews: &mut Vec<MoveReview>) -> Outcome {
        // A callback that panicked has left its call running.
        self.thread.stop_all();
        while self.thread.backlog() > 0 {
            self.thread.wait(PROGRESS_INTERVAL);
        }
        let (start, control) = (Instant::now(), std::mem::take(&mut self.next_control));
        let request = Request::new(task, game.clone(), self.level, self.limits);
        self.thread.send_with(request, Arc::clone(&control));
        let mut progress =
            Progress { nodes: 0, time: Duration::ZERO, latest: None, reviewed_moves: 0 };
        loop {
            match self.thread.wait(PROGRESS_INTERVAL).map(|update| update.event) {
                Some(Event::Finished(outcome)) => return outcome,
                Some(Event::Iteration(report)) => {
                    progress.latest = Some(Analysis::new(report, game.position().board, start));
                }
                Some(Event::Reviewed(review)) => reviews.push(review),
                _ => {}
            }
            (progress.nodes, progress.time) = (control.nodes(), start.elapsed());
            progress.reviewed_moves = reviews.len();
            (self.on_progress)(&progress);
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { level, limits, .. } = self;
        f.debug_struct("Engine")
            .field("level", level)
            .field("limits", limits)
            .finish_non_exhaustive()
    }
}
