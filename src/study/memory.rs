//! What has been found out about positions, so that none is searched twice.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::MoveReview;
use super::moves::Scored;
use crate::board::{Board, Square};
use crate::eval::Score;

/// A memo starts anew when it has this many answers, which are those of some 3,000 games.
const MOST_ANSWERS: usize = 200_000;

/// Engines that have the same level and limits may share one. Its boards are canonical images.
#[derive(Default)]
pub struct Memory {
    pub(super) judgements: Memo<(Board, Square), MoveReview>,
    /// The best move in a search of so many plies, which may be an exact one.
    pub(super) best_moves: Memo<(Board, u32, bool), Scored>,
    /// Every move's score in a search of so many plies.
    pub(super) scores: Memo<(Board, u32), Vec<(Square, Score)>>,
}

pub(super) struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// A thread that asks what another is working out waits for that answer.
    pub fn recall(&self, question: K, work_out: impl FnOnce() -> V) -> V {
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if answers.len() >= MOST_ANSWERS {
            answers.clear();
        }
        let answer = Arc::clone(answers.entry(question).or_default());
        drop(answers);
        answer.get_or_init(work_out).clone()
    }
}
