//! What stays the same for the life of an engine, and why it may fail to start.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::memory;
use crate::board::kernel::Backend;
use crate::book::BookChoice;
use crate::eval::learned::Weights;
use crate::human::Model;
use crate::search::{Parameters, Searcher};
use crate::storage::FileError;

/// The memory of a machine whose system does not tell.
const ASSUMED_MEGABYTES: usize = 8192;

const MOST_HASH_MEGABYTES: usize = 1 << 20;
const MOST_THREADS: usize = 256;
const HASH_MEGABYTES_PER_THREAD: usize = 32;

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
    /// The model of people that replaces the embedded one.
    pub human_model: Option<Arc<Model>>,
    pub parameters: Parameters,
    pub threads: usize,
    pub hash_megabytes: usize,
    pub seed: u64,
    pub book: BookChoice,
}

impl Setup {
    /// A setup without a book, with the default of each setting that is not given.
    pub fn new(
        threads: Option<usize>,
        hash_megabytes: Option<usize>,
        weights: Option<&Path>,
    ) -> Result<Self, EngineError> {
        let threads = threads.unwrap_or_else(all_cores);
        let hash_megabytes = hash_megabytes
            .unwrap_or_else(|| default_hash_megabytes(threads, HASH_MEGABYTES_PER_THREAD));
        for (setting, value, most) in [
            ("the count of threads", threads, MOST_THREADS),
            ("the hash table's size in MB", hash_megabytes, MOST_HASH_MEGABYTES),
        ] {
            if !(1..=most).contains(&value) {
                return Err(EngineError::OutOfRange { setting, value, most });
            }
        }
        Ok(Self {
            weights: weights
                .map(Weights::load)
                .transpose()?
                .map_or_else(Weights::embedded, Arc::new),
            human_model: None,
            parameters: Parameters::DEFAULT,
            threads,
            hash_megabytes,
            seed: 0,
            book: BookChoice::None,
        })
    }

    /// A small searcher with the embedded weights and the default parameters, unless this setup
    /// has both.
    pub(super) fn standard_searcher(&self) -> Result<Option<Searcher>, EngineError> {
        let standard = Self::new(Some(1), Some(1), None)?;
        let is_standard =
            Arc::ptr_eq(&self.weights, &standard.weights) && self.parameters == standard.parameters;
        (!is_standard).then(|| standard.searcher()).transpose()
    }

    pub fn searcher(&self) -> Result<Searcher, EngineError> {
        let (weights, megabytes) = (Arc::clone(&self.weights), self.hash_megabytes);
        let out_of_memory = |cause| EngineError::OutOfMemory { megabytes, cause };
        // Linux would grant it, and kill the process once the table filled up.
        if let Some(total) = memory::megabytes().filter(|&total| megabytes > total) {
            return Err(out_of_memory(io::Error::other(format!("this machine has {total} MB"))));
        }
        let mut searcher = Searcher::new(Backend::best(), weights, megabytes)
            .map_err(out_of_memory)?
            .with_threads(self.threads)
            .map_err(|cause| EngineError::Threads { cause })?;
        searcher.set_parameters(self.parameters);
        Ok(searcher)
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
}

/// The table's size where none is given: `per_thread` MB for each thread and at least 64,
/// but no more than an eighth of the machine's or the container's memory.
pub fn default_hash_megabytes(threads: usize, per_thread: usize) -> usize {
    let memory = memory::megabytes().unwrap_or(ASSUMED_MEGABYTES);
    threads.saturating_mul(per_thread).max(64).min(memory / 8).max(1)
}
