//! The library's way to set up an engine.

use std::path::PathBuf;

use super::setup::Setup;
use super::{Engine, EngineError, Level, Limits};
use crate::book::BookChoice;

/// The settings of an [`Engine`], from [`Engine::builder`].
///
/// ```
/// use std::time::Duration;
/// use montano::{Engine, Limits};
///
/// let limits = Limits::move_time(Duration::from_millis(100));
/// let engine = Engine::builder().level("skill-12".parse()?).limits(limits).seed(7).build()?;
/// assert!(Engine::builder().threads(0).build().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct EngineBuilder {
    level: Level,
    limits: Limits,
    threads: Option<usize>,
    hash_megabytes: Option<usize>,
    seed: Option<u64>,
    book: BookChoice,
    weights: Option<PathBuf>,
}

impl Engine {
    /// An engine at this level, with the default of every other setting.
    pub fn new(level: Level) -> Result<Self, EngineError> {
        Self::builder().level(level).build()
    }

    /// The default settings, to be changed and then built.
    pub fn builder() -> EngineBuilder {
        EngineBuilder {
            level: Level::default(),
            limits: Limits::default(),
            threads: None,
            hash_megabytes: None,
            seed: None,
            book: BookChoice::Embedded,
            weights: None,
        }
    }
}

impl EngineBuilder {
    /// The opponent to be. The default is [`Level::Master`].
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// What ends each search. The default is the level's own limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The threads to search on, from 1 to 256. The default is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The size of the hash table, in which a search remembers positions. The default is 32 MB
    /// for each thread, and at least 64.
    pub fn hash_megabytes(self, megabytes: usize) -> Self {
        Self { hash_megabytes: Some(megabytes), ..self }
    }

    /// Makes the random choices of the book and of the weaker levels repeatable.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// An opening book from `montano book`, which lies over the embedded one unless it was made to
    /// stand alone.
    pub fn book(self, path: impl Into<PathBuf>) -> Self {
        Self { book: BookChoice::File(path.into()), ..self }
    }

    /// Uses no opening book.
    pub fn no_book(self) -> Self {
        Self { book: BookChoice::None, ..self }
    }

    /// Weights from `montano train`, in place of Master's embedded ones.
    pub fn weights(self, path: impl Into<PathBuf>) -> Self {
        Self { weights: Some(path.into()), ..self }
    }

    /// Reads the files, and starts a helper for each thread but the first.
    pub fn build(&self) -> Result<Engine, EngineError> {
        let setup = Setup::new(self.threads, self.hash_megabytes, self.weights.as_deref())?;
        self.book.require_file()?;
        let (seed, book) = (self.seed.unwrap_or_else(fresh_seed), self.book.clone());
        Engine::start(&Setup { seed, book, ..setup }, self.level, self.limits)
    }
}

/// The system gives the seed, as a `fork` copies every generator that the process has.
fn fresh_seed() -> u64 {
    getrandom::u64().unwrap_or_else(|_| fastrand::u64(..))
}
