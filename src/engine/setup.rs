//! What stays the same for the life of an engine, and why it may fail to start.

use std::io;
use std::sync::Arc;

use crate::board::kernel::Backend;
use crate::book::BookChoice;
use crate::eval::learned::Weights;
use crate::formats::FileError;
use crate::search::{Parameters, Searcher};

/// Why an engine could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// A setting lies outside its range, which starts at 1.
    #[error("{setting} must be from 1 to {most}, not {value}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the setting is, in words.
        setting: &'static str,
        /// What it was set to.
        value: usize,
        /// The greatest that it may be.
        most: usize,
    },
    /// The system has not the memory for the hash table.
    #[error("cannot have {megabytes} MB of memory for the hash table: {cause}")]
    #[non_exhaustive]
    OutOfMemory {
        /// The table's size.
        megabytes: usize,
        /// What the system said.
        cause: io::Error,
    },
    /// The system refused to start a thread.
    #[error("cannot start the search's threads: {cause}")]
    #[non_exhaustive]
    Threads {
        /// What the system said.
        cause: io::Error,
    },
    /// The weights or the book could not be read.
    #[error(transparent)]
    File(#[from] FileError),
}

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
    pub const DEFAULT_HASH_MEGABYTES: usize = 64;
    pub const MOST_HASH_MEGABYTES: usize = 1 << 20;
    pub const MOST_THREADS: usize = 256;

    pub fn searcher(&self) -> Result<Searcher, EngineError> {
        let (weights, megabytes) = (Arc::clone(&self.weights), self.hash_megabytes);
        let mut searcher = Searcher::new(Backend::best(), weights, megabytes, self.threads)
            .map_err(|cause| EngineError::OutOfMemory { megabytes, cause })?;
        searcher.set_parameters(self.parameters);
        Ok(searcher)
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(Setup::MOST_THREADS)
}
