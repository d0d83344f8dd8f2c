//! A node whose remaining moves several threads may search.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Selectivity;
use super::candidate::{Candidate, Candidates};
use super::depth::Depth;
use super::window::{NodeResult, Window};
use crate::eval::Score;
use crate::eval::learned::Node;

/// If one more move cuts off after all, the work of every other helper at the node is wasted.
const MOST_HELPERS: u32 = 4;

/// What each thread needs in order to search a move of the node.
#[derive(Clone, Copy)]
pub struct Task {
    pub node: Node,
    /// Moves are tested against its alpha. Only one that reaches its beta aborts the others.
    pub window: Window,
    pub depth: Depth,
    pub selectivity: Selectivity,
}

struct Work {
    task: Task,
    /// The moves that no thread has taken, the next one last.
    untaken: Candidates,
    /// The count of the moves that have been tried or handed out.
    taken: u32,
    result: NodeResult,
}

/// Each thread owns a few of these for good, and uses them as a stack.
#[derive(Default)]
#[repr(align(128))]
pub struct SplitPoint {
    work: Mutex<Option<Work>>,
    /// The depth, as helpers prefer large nodes; 0 if no move is left. It changes under the lock.
    priority: AtomicU32,
    /// The number of the split point that its owner was working at, plus 1; or else 0.
    parent: AtomicUsize,
    /// The threads at work here besides the owner. It rises only under the lock.
    helpers: AtomicU32,
    is_cut_off: AtomicBool,
}

impl SplitPoint {
    /// The owner must not have helpers here. `result` holds the moves that it has searched alone.
    pub fn open(
        &self,
        parent: Option<usize>,
        task: Task,
        candidates: &[Candidate],
        result: NodeResult,
    ) {
        let mut work = self.lock();
        let untaken = candidates.iter().rev().copied().collect();
        *work = Some(Work { task, untaken, taken: result.tried.len(), result });
        self.parent.store(parent.map_or(0, |number| number + 1), Relaxed);
        self.is_cut_off.store(false, Relaxed);
        self.priority.store(task.depth.plies, SeqCst);
    }

    /// A panic is passed on to the search's caller, so a poisoned lock needs no care of its own.
    fn lock(&self) -> MutexGuard<'_, Option<Work>> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How much another helper is wanted; 0 if none is.
    pub fn priority(&self) -> u32 {
        if self.helpers.load(Relaxed) < MOST_HELPERS { self.priority.load(SeqCst) } else { 0 }
    }

    pub fn parent(&self) -> Option<usize> {
        self.parent.load(Relaxed).checked_sub(1)
    }

    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off.load(Relaxed)
    }

    pub fn has_helpers(&self) -> bool {
        self.helpers.load(SeqCst) > 0
    }

    /// Signs a helper up, if one is wanted and `is_allowed`. That is asked under the lock, when
    /// this split point and those above it cannot be reused.
    pub fn join(&self, is_allowed: impl FnOnce() -> bool) -> Option<Task> {
        let work = self.lock();
        let task = work.as_ref().filter(|_| self.priority() > 0 && is_allowed())?.task;
        self.helpers.fetch_add(1, SeqCst);
        Some(task)
    }

    /// Returns whether this was the last helper.
    pub fn leave(&self) -> bool {
        self.helpers.fetch_sub(1, SeqCst) == 1
    }

    /// The next move, and the count of those before it.
    pub fn take_move(&self) -> Option<(Candidate, u32)> {
        let mut work = self.lock();
        let Work { untaken, taken, .. } = work.as_mut()?;
        if untaken.len() <= 1 {
            self.priority.store(0, Relaxed);
        }
        Some((untaken.pop()?, std::mem::replace(taken, *taken + 1)))
    }

    /// Notes a move's score, or with `None` that its search was aborted. Returns whether the score
    /// cuts the node off.
    pub fn report(&self, candidate: &Candidate, score: Option<Score>) -> bool {
        let mut work = self.lock();
        let Work { task: Task { window, .. }, untaken, result, .. } =
            work.as_mut().expect("it has been opened");
        // The owner goes on from the first move above alpha, with a higher alpha. A later one
        // stays untried, to be tested against that.
        let stands = |&score: &Score| {
            score <= window.alpha || result.score <= window.alpha || score >= window.beta
        };
        if let Some(score) = score.filter(stands) {
            result.add(candidate.square, score);
        }
        if score.is_none() || result.score > window.alpha {
            untaken.clear();
            self.priority.store(0, Relaxed);
        }
        result.score >= window.beta && !self.is_cut_off.swap(true, Relaxed)
    }

    pub fn result(&self) -> NodeResult {
        self.lock().as_ref().expect("it has been opened").result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::board::kernel::Portable;

    /// The four first moves, in a window from 0 to 10.
    fn opened() -> SplitPoint {
        let (point, board) = (SplitPoint::default(), Board::START);
        let candidates: Candidates = board
            .moves()
            .into_iter()
            .map(|square| Candidate::new(Portable, board, square))
            .collect();
        let task = Task {
            node: Node::new(board),
            window: Window { alpha: Score(0), beta: Score(10) },
            depth: Depth::new(60, board),
            selectivity: Selectivity::EXACT,
        };
        point.open(None, task, &candidates, NodeResult::NONE);
        point
    }

    #[test]
    fn a_better_move_hands_out_no_more_and_only_a_cutoff_aborts_the_others() {
        let point = opened();
        let [(first, 0), (second, 1), (third, 2)] = [(); 3].map(|()| point.take_move().unwrap())
        else {
            panic!("the moves are counted wrongly")
        };
        assert!(!point.report(&second, Some(Score(5))) && !point.is_cut_off());
        assert!(point.take_move().is_none() && point.join(|| true).is_none());
        assert!(!point.report(&first, Some(Score(7))));
        assert_eq!((point.result().best, point.result().tried.len()), (second.square, 1));
        assert!(point.report(&third, Some(Score(10))) && point.is_cut_off());
        assert_eq!(point.result().best, third.square);
    }

    #[test]
    fn helpers_are_capped_and_the_last_one_knows_it() {
        let point = opened();
        assert!(point.join(|| false).is_none());
        assert_eq!((0..20).filter_map(|_| point.join(|| true)).count() as u32, MOST_HELPERS);
        assert!((1..MOST_HELPERS).all(|_| !point.leave()) && point.leave() && !point.has_helpers());
    }
}
