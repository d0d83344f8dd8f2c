//! The engine that the library, the protocols, matches and study all call: levels, limits, clocks.

mod analysis;
mod builder;
mod calls;
mod clock;
mod imitation;
mod ladder;
mod level;
mod limits;
mod memory;
mod planning;
mod play;
mod progress;
mod setup;
mod skill;
mod solving_speed;

use std::fmt;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use web_time::Instant;

pub use analysis::Analysis;
pub use builder::EngineBuilder;
#[cfg(feature = "cli")]
pub use clock::Clock;
pub use ladder::Ladder;
pub use level::{Level, UnknownLevel};
pub use limits::Limits;
pub use progress::{Progress, Stopper};
pub use setup::EngineError;
#[cfg(feature = "cli")]
pub use setup::{Setup, all_cores, default_hash_megabytes};

use crate::book::Book;
use crate::eval::Score;
use crate::human::Model;
use crate::search::{Control, Searcher};
use crate::storage::FileError;

/// Chooses, scores and reviews moves, at one [`Level`] and within some [`Limits`].
///
/// Each call searches on the calling thread. With more threads than one, helpers join in; they use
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
    pub(crate) level: Level,
    pub(crate) limits: Limits,
    /// What a proven draw in the book is worth to Black.
    pub(crate) contempt: Score,
    pub(crate) searcher: Searcher,
    pub(crate) book: Book,
    /// The damage that a call has found in the book, until [`Engine::check_book`] reports it.
    book_damage: Mutex<Option<FileError>>,
    /// The model of people; `None` until the embedded one is needed.
    human_model: Option<Arc<Model>>,
    /// The model needs the searches that it was trained on. This makes them where `searcher` has
    /// other weights or parameters.
    human_searcher: Option<Searcher>,
    time_log: clock::TimeLog,
    /// The solving speed, which is measured when a clock first needs it.
    speed: Option<solving_speed::SolvingSpeed>,
    rng: Rng,
    /// The stop flag and the node count of the running call, or else of the next one.
    pub(crate) control: Arc<Control>,
    /// When the running call began; `None` between calls.
    began: Option<Instant>,
    pub(crate) watcher: progress::Watcher,
}

impl Engine {
    pub(crate) fn start(
        setup: &setup::Setup,
        level: Level,
        limits: Limits,
    ) -> Result<Self, EngineError> {
        Ok(Self {
            level,
            limits,
            contempt: Score::ZERO,
            book: Book::open(&setup.book)?,
            book_damage: Mutex::default(),
            searcher: setup.searcher()?,
            human_model: setup.human_model.clone(),
            human_searcher: setup.standard_searcher()?,
            time_log: Default::default(),
            speed: None,
            rng: Rng::with_seed(setup.seed),
            control: Arc::default(),
            began: None,
            watcher: Default::default(),
        })
    }

    /// The opponent that it is.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The level that makes its moves, which for a [`Ladder`] is the rung that the limits choose.
    pub fn playing_level(&self) -> Level {
        self.level.for_play(self.limits).0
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

    /// Forgets all earlier searches, and restarts the clock of [`Limits::game_time`].
    pub fn new_game(&mut self) {
        let seed = self.rng.u64(..);
        self.new_seeded_game(seed);
    }

    /// Makes all that follows depend on `seed` alone.
    pub(crate) fn new_seeded_game(&mut self, seed: u64) {
        self.searcher.clear();
        (self.time_log, self.rng) = (Default::default(), Rng::with_seed(seed));
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("level", &self.level)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
