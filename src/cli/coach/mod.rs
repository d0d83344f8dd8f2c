//! The judge behind `analyze` and practice, which works on all cores.

mod games;

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use crossbeam_channel::{Receiver, bounded};
use indicatif::ProgressBar;
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::options::EngineOptions;
use crate::board::{Board, Color, Game, Move, Square};
use crate::engine::{Engine, EngineError, Level, all_cores, default_hash_megabytes};
use crate::eval::Score;
use crate::formats::Record;
use crate::search::Horizon;
use crate::study::{GameReview, Memory, MoveReview, PeerLosses, PeoplesView, PlayerName};
pub use games::{Numbered, Players, games_of_player};

/// Each thread has a table of this size, however many there are, as the size can change a score.
const HASH_MEGABYTES: usize = 32;
/// For each thread, this many games may wait behind the one whose result is due.
const GAMES_AHEAD: usize = 2;

/// Each thread has an engine of its own and judges one position at a time. So the verdicts do not
/// depend on the count of threads.
pub struct Coach {
    engines: Vec<Mutex<Engine>>,
    pool: ThreadPool,
    memory: Memory,
    pub level: Level,
}

impl Coach {
    /// Master judges unless the options name a level. MONTANO_LEVEL names an opponent, who may be
    /// a poor judge.
    pub fn start(mut options: EngineOptions) -> Result<Self> {
        let level = *options.level.get_or_insert(Level::Master);
        let threads = options.search.threads.replace(1).unwrap_or_else(all_cores);
        let usual =
            || default_hash_megabytes(threads, HASH_MEGABYTES).min(threads * HASH_MEGABYTES);
        options.search.hash = Some((options.search.hash.unwrap_or_else(usual) / threads).max(1));
        let engines =
            (0..threads).map(|_| options.start().map(Mutex::new)).collect::<Result<_>>()?;
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|cause| EngineError::Threads { cause: std::io::Error::other(cause) })?;
        Ok(Self { engines, pool, memory: Memory::default(), level })
    }

    /// Fails if a judgement has met a damaged part of the user's book.
    pub fn check_book(&self) -> Result<()> {
        let check = |engine: &Mutex<Engine>| match engine.try_lock() {
            Ok(idle) => idle.check_book(),
            // A later check finds what a busy engine has met.
            Err(_) => Ok(()),
        };
        Ok(self.engines.iter().try_for_each(check)?)
    }

    fn ask<T: Send>(&self, question: impl FnOnce(&mut Engine) -> T + Send) -> T {
        self.pool.install(|| {
            let own = &self.engines[self.pool.current_thread_index().unwrap_or(0)];
            own.lock().unwrap_or_else(PoisonError::into_inner).call(question)
        })
    }

    /// Asks about each item, beginning with the first, and returns the answers in that order.
    fn ask_each<I: Send, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        question: impl Fn(&mut Engine, I) -> T + Sync,
    ) -> Vec<T> {
        let answer = |(place, item)| (place, self.ask(|engine| question(engine, item)));
        let mut answers: Vec<(usize, T)> =
            self.pool.install(|| items.enumerate().par_bridge().map(answer).collect());
        answers.sort_by_key(|answer| answer.0);
        answers.into_iter().map(|answer| answer.1).collect()
    }

    /// Judges a move that could be played next.
    pub fn judge(&self, game: &Game, square: Square) -> MoveReview {
        let next = (game.moves().len(), square);
        self.ask(|engine| engine.judge(game, next, engine.limits, &self.memory))
    }

    /// The best move, and its score.
    pub fn advise(&self, board: Board) -> (Move, Score, Horizon) {
        self.ask(|engine| engine.advise(board, &self.memory))
    }

    /// Judges the `wanted` moves of a game, and counts each on the `bar`.
    pub fn review(&self, record: Record, wanted: &Wanted, bar: &ProgressBar) -> GameReview {
        let limits_at = self.ask(|engine| engine.review_limits());
        let mut moves = self.ask_each(wanted.discs(&record).into_iter(), |engine, placed| {
            let reviewed = engine.judge(record.game(), placed, limits_at(placed.0), &self.memory);
            bar.inc(1);
            reviewed
        });
        moves.reverse();
        let given = wanted.given(&record);
        GameReview::new(record, moves, given)
    }

    /// Each move beside people's choices, if Master is the judge.
    pub fn peoples_views(&self, review: &GameReview) -> Vec<PeoplesView> {
        let count = if self.level.analyst() == Level::Master { review.moves.len() } else { 0 };
        self.ask_each(0..count, |engine, place| engine.peoples_view(review, place, &self.memory))
    }

    /// What people would lose in place of the chosen moves of these `sides`, if Master is the judge.
    pub fn peer_losses(&self, review: &GameReview, sides: &[Color]) -> Option<PeerLosses> {
        (self.level.analyst() == Level::Master).then(|| {
            let own = review.chosen().filter(|reviewed| sides.contains(&reviewed.mover));
            let each = self.ask_each(Vec::from_iter(own).into_iter(), |engine, reviewed| {
                engine.peer_losses(review.record.game(), reviewed, &self.memory)
            });
            each.into_iter().sum()
        })
    }

    /// Does the `work` on several games at once, and hands over each result as soon as those
    /// before it are taken, even while the next game has yet to arrive.
    pub fn work_through<G: Send, T: Send>(
        &self,
        games: impl Iterator<Item = G>,
        work: impl Fn(G) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let (queue, results) = bounded::<Receiver<T>>(GAMES_AHEAD * self.engines.len());
        std::thread::scope(|threads| {
            let taker = std::thread::Builder::new().spawn_scoped(threads, move || {
                results.into_iter().try_for_each(|result| take(result.recv()?))
            })?;
            self.pool.in_place_scope_fifo(|pool| {
                for game in games {
                    let ((sink, result), work) = (bounded(1), &work);
                    if queue.send(result).is_err() {
                        break;
                    }
                    pool.spawn_fifo(move |_| _ = sink.send(work(game)));
                }
                drop(queue);
            });
            taker.join().expect("a panic ends the process")
        })
    }
}

/// The moves to judge.
pub struct Wanted {
    /// Only this player's chosen moves count. Without a player all do, even the given ones.
    pub player: Option<PlayerName>,
    /// This overrules the count of given moves that a game states.
    pub given: Option<usize>,
}

impl Wanted {
    fn given(&self, record: &Record) -> usize {
        self.given.unwrap_or_else(|| record.given_moves())
    }

    fn discs(&self, record: &Record) -> Vec<(usize, Square)> {
        match &self.player {
            Some(player) => record.discs_of(&player.sides(record), self.given(record)),
            None => record.discs_of(&Color::BOTH, 0),
        }
    }

    pub fn count(&self, record: &Record) -> u64 {
        self.discs(record).len() as u64
    }
}
