//! `montano.Engine`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::{PyMemoryError, PyOSError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{Whole, seconds, value_error};
use super::game::{GameArgument, records_of};
use super::interrupt::{Interrupt, abandonably, interruptibly};
use super::results::{Hint, MoveReview};
use super::study;
use crate::{
    EngineBuilder, EngineError, FileError, FileProblem, Level, Limits, PlayerName, Record, Roster,
};

/// The table of each thread of a batch, in MB, unless one is given.
const BATCH_HASH: usize = 64;

/// Chooses, scores and reviews moves at one level. The tightest of the limits ends each search;
/// without any, Master takes a second. Times are in seconds.
///
/// Searches release the GIL, and Ctrl-C ends them. Threads that share an engine take turns.
#[pyclass(module = "montano", frozen)]
pub struct Engine {
    builder: EngineBuilder,
    level: Level,
    threads: usize,
    hash_megabytes: Option<usize>,
    running: Mutex<Running>,
}

/// An engine's threads, which exist only in the process that started them.
struct Running {
    process: u32,
    /// `None` only while this is dropped.
    engine: Option<Arc<Mutex<crate::Engine>>>,
}

impl Running {
    fn start(py: Python<'_>, builder: &EngineBuilder) -> PyResult<Self> {
        let builder = builder.clone();
        let engine = abandonably(py, move |_| build(&builder))?;
        Ok(Self { process: std::process::id(), engine: Some(Arc::new(Mutex::new(engine))) })
    }
}

impl Drop for Running {
    /// A forked process would wait for those threads forever.
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(self.engine.take());
        }
    }
}

fn build(builder: &EngineBuilder) -> PyResult<crate::Engine> {
    builder.build().map_err(|error| match error {
        EngineError::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        EngineError::Threads { .. } => PyOSError::new_err(error.to_string()),
        EngineError::File(FileError { problem: FileProblem::Io(ref cause), .. }) => {
            std::io::Error::new(cause.kind(), error.to_string()).into()
        }
        _ => value_error(error),
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Engine {
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mut crate::Engine) -> T + Send,
    ) -> PyResult<T> {
        // Starting releases the GIL, so the lock must not be held meanwhile.
        if lock(&self.running).process != std::process::id() {
            let fresh = Running::start(py, &self.builder)?;
            *lock(&self.running) = fresh;
        }
        let engine = lock(&self.running).engine.clone().expect("it is not being dropped");
        interruptibly(py, |interrupt| {
            let mut engine = interrupt.lock(&engine)?;
            let answer = call(interrupt.watch(&mut engine));
            engine.check_book().map(|()| answer).map_err(value_error)
        })
    }

    /// One engine of one thread for each of this one's threads takes the next game in turn.
    fn run_batch(
        &self,
        games: &[crate::Game],
        exact: bool,
        interrupt: &Interrupt,
    ) -> PyResult<Vec<Hint>> {
        let threads = self.threads.min(games.len());
        let hash_megabytes =
            self.hash_megabytes.map_or(BATCH_HASH, |total| (total / self.threads).max(1));
        let (builder, next) = (
            self.builder.clone().threads(1).hash_megabytes(hash_megabytes).no_book(),
            AtomicUsize::new(0),
        );
        let work = || {
            let (mut engine, mut answers) = (build(&builder)?, Vec::new());
            loop {
                let place = next.fetch_add(1, Ordering::Relaxed);
                let Some(game) = games.get(place).filter(|_| !interrupt.is_set()) else {
                    return PyResult::Ok(answers);
                };
                let engine = interrupt.watch(&mut engine);
                answers.push((
                    place,
                    Hint::best(&if exact { engine.solve(game) } else { engine.hints(game, 1) }),
                ));
            }
        };
        let mut answers = Vec::new();
        std::thread::scope(|scope| {
            let workers: Result<Vec<_>, _> = (0..threads)
                .map(|_| std::thread::Builder::new().spawn_scoped(scope, work))
                .collect();
            workers?.into_iter().try_for_each(|worker| {
                worker.join().expect("no search panics").map(|own| answers.extend(own))
            })
        })?;
        answers.sort_by_key(|&(place, _)| place);
        Ok(answers.into_iter().map(|(_, hint)| hint).collect())
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (
        level = "master", *, depth = None, nodes = None, move_time = None, game_time = None, threads = None,
        hash_megabytes = None, seed = None, use_book = true, book = None, weights = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python<'_>,
        level: &str,
        depth: Option<Whole>,
        nodes: Option<Whole>,
        move_time: Option<f64>,
        game_time: Option<f64>,
        threads: Option<Whole>,
        hash_megabytes: Option<Whole>,
        seed: Option<Whole>,
        use_book: bool,
        book: Option<PathBuf>,
        weights: Option<PathBuf>,
    ) -> PyResult<Self> {
        let whole = |given: Option<Whole>, name, range| {
            given.map(|given| given.within(name, range)).transpose()
        };
        let time = |given: Option<f64>, name| given.map(|given| seconds(name, given)).transpose();
        let limits = [
            whole(depth, "depth", 1..=64)?.map(|plies| Limits::depth(plies as u32)),
            whole(nodes, "nodes", 1..=u64::MAX)?.map(Limits::nodes),
            time(move_time, "move_time")?.map(Limits::move_time),
            time(game_time, "game_time")?.map(Limits::game_time),
        ];
        let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(256);
        let threads =
            whole(threads, "threads", 1..=256)?.map_or_else(cores, |threads| threads as usize);
        let hash_megabytes =
            whole(hash_megabytes, "hash_megabytes", 1..=1 << 20)?.map(|size| size as usize);
        let level = level.parse().map_err(value_error)?;

        let limits = limits.into_iter().flatten().fold(Limits::default(), Limits::and);
        let mut builder = crate::Engine::builder().level(level).limits(limits).threads(threads);
        builder = hash_megabytes.into_iter().fold(builder, EngineBuilder::hash_megabytes);
        builder = whole(seed, "seed", 0..=u64::MAX)?.into_iter().fold(builder, EngineBuilder::seed);
        builder = weights.into_iter().fold(builder, EngineBuilder::weights);
        builder = match (use_book, book) {
            (true, path) => path.into_iter().fold(builder, EngineBuilder::book),
            (false, None) => builder.no_book(),
            (false, Some(_)) => return Err(value_error("book needs use_book")),
        };
        Ok(Self {
            running: Mutex::new(Running::start(py, &builder)?),
            builder,
            level,
            threads,
            hash_megabytes,
        })
    }

    #[getter]
    fn level(&self) -> String {
        self.level.to_string()
    }

    /// The move that this level plays: a square, "pass", or None if the game is over.
    fn best_move(&self, py: Python<'_>, game: GameArgument) -> PyResult<Option<String>> {
        self.ask(py, |engine| engine.best_move(game.0.game()).map(|best| best.to_string()))
    }

    /// Like `best_move`, with the move's score and the play that the level expects.
    fn choose_move(&self, py: Python<'_>, game: GameArgument) -> PyResult<Hint> {
        self.ask(py, |engine| Hint::best(&engine.choose_move(game.0.game())))
    }

    /// Master's static evaluation, in discs for the side to move, without any search.
    fn evaluate(&self, py: Python<'_>, game: GameArgument) -> PyResult<f64> {
        self.ask(py, |engine| engine.evaluate(game.0.game()).discs())
    }

    /// The moves that the book knows, best first. A position outside the book has none.
    fn book_moves<'py>(
        &self,
        py: Python<'py>,
        game: GameArgument,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        study::list(py, &self.ask(py, |engine| engine.book_moves(game.0.game()))?, study::book_move)
    }

    /// The `count` best moves, best first; by default all. A finished game has none.
    #[pyo3(signature = (game, count = None))]
    fn hints(
        &self,
        py: Python<'_>,
        game: GameArgument,
        count: Option<Whole>,
    ) -> PyResult<Vec<Hint>> {
        let count =
            count.map_or(Ok(64), |count| count.within("count", 1..=u32::MAX.into()))?.min(64);
        let analysis = self.ask(py, |engine| engine.hints(game.0.game(), count as usize))?;
        let lines = analysis.lines().iter().filter(|line| !line.moves.is_empty());
        Ok(lines.map(|line| Hint::of(&analysis, line)).collect())
    }

    /// The result of perfect play, whatever the level and limits, and however long that takes.
    fn solve(&self, py: Python<'_>, game: GameArgument) -> PyResult<Hint> {
        self.ask(py, |engine| Hint::best(&engine.solve(game.0.game())))
    }

    /// Like `solve`, but proves only a win, draw or loss, which is quicker. The score is +1, 0 or -1.
    fn solve_outcome(&self, py: Python<'_>, game: GameArgument) -> PyResult<Hint> {
        self.ask(py, |engine| Hint::best(&engine.solve_outcome(game.0.game())))
    }

    /// Judges each disc that was placed. Without limits, a game takes a few seconds.
    fn review(&self, py: Python<'_>, game: GameArgument) -> PyResult<Vec<MoveReview>> {
        self.ask(py, |engine| {
            engine.review(game.0.game()).into_iter().map(MoveReview::from).collect()
        })
    }

    /// Like `review`, with the worst moves, the deciding move, and people's verdicts and traps.
    /// The first `given` moves were dealt; by default those that the game's file names.
    #[pyo3(signature = (game, given = None))]
    fn review_game<'py>(
        &self,
        py: Python<'py>,
        game: GameArgument,
        given: Option<Whole>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let given = given.map(|given| given.within("given", 0..=64)).transpose()?;
        let given = given.map(|given| given as usize);
        let review = self.ask(py, |engine| engine.review_game(game.0, given))?;
        let people = self.ask(py, |engine| engine.compare_with_people(&review))?;
        study::game_review(py, review, &people)
    }

    /// Reviews the games of one player, and sums up where they lost discs. `player` is whole words
    /// of a name, or "black" or "white". The games of others are passed over. A name that fits
    /// nobody or several people is a ValueError.
    fn player_record<'py>(
        &self,
        games: &Bound<'py, PyAny>,
        player: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let typed: PlayerName = player.parse().map_err(value_error)?;
        let (mut roster, mut own) = (Roster::default(), Vec::new());
        for (number, record) in (1..).zip(records_of(games)?) {
            let record = record?;
            roster.add(&record);
            own.extend((!typed.sides(&record).is_empty()).then_some((number, record)));
        }
        let player = roster.identify(&typed).map_err(value_error)?;
        let sums = self.ask(games.py(), |engine| engine.player_record(own, player))?;
        study::player_record(games.py(), &sums)
    }

    /// The chance that a tournament player chooses each legal move, the likeliest first. The player
    /// is this engine's level if that is a human one, and otherwise human-50.
    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        game: GameArgument,
    ) -> PyResult<Bound<'py, PyDict>> {
        let chances = PyDict::new(py);
        for (played, chance) in self.ask(py, |engine| engine.probabilities(game.0.game()))? {
            chances.set_item(played.to_string(), chance)?;
        }
        Ok(chances)
    }

    /// The best move and score of each position, in order, worked out on all threads. With `exact`,
    /// each is solved.
    #[pyo3(signature = (games, *, exact = false))]
    fn score_batch(
        &self,
        py: Python<'_>,
        games: &Bound<'_, PyAny>,
        exact: bool,
    ) -> PyResult<Vec<Hint>> {
        let game_of = |record: PyResult<Record>| Ok(record?.game().clone());
        let batch: Vec<_> = records_of(games)?.map(game_of).collect::<PyResult<_>>()?;
        interruptibly(py, |interrupt| self.run_batch(&batch, exact, interrupt))
    }

    /// Forgets all earlier searches, and restarts the clock of `game_time`.
    fn new_game(&self, py: Python<'_>) -> PyResult<()> {
        self.ask(py, crate::Engine::new_game)
    }

    fn __repr__(&self) -> String {
        format!("<Engine {}>", self.level)
    }
}
