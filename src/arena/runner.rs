//! Runs a match on several threads, and hands its games over in the order of the schedule.
//!
//! That order makes the log, the totals and a sequential test's stopping point independent of
//! concurrency and of interruptions.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use super::adapter::Cancel;
use super::forfeits::{Finished, ForfeitWatch};
use super::game_result::GameResult;
use super::history::History;
use super::lineup::{Adapters, Contender, Lineup};
use super::openings::Openings;
use super::player::{Kind, Player};
use super::referee::{self, PlayedGame, Rules, Side};
use super::schedule::Schedule;
use crate::board::Game;
use crate::search::STACK_SIZE;
use crate::train::{Shard, seed_of};

/// Games handed out for each thread beyond the oldest one that is still running.
const GAMES_AHEAD: usize = 16;
/// How long the threads get to shut their engines down when a match ends early.
const SHUTDOWN: Duration = Duration::from_millis(300);

pub struct Match {
    pub players: Vec<Player>,
    pub schedule: Schedule,
    pub openings: Openings,
    pub rules: Rules,
    pub seed: u64,
    /// The games of all pairings and shards together, which is an even number.
    pub games: u64,
    pub shard: Shard,
    pub concurrency: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    Finished,
    Interrupted,
}

/// A game to play.
struct Job {
    number: u64,
    /// Black and White, as places in the list of players.
    players: [usize; 2],
    opening: Game,
}

/// What the threads share.
struct Running {
    contest: Arc<Match>,
    contenders: Vec<Contender>,
    cancel: Cancel,
}

impl Match {
    /// The same for every shard, length and concurrency of a match.
    pub fn id(&self) -> u32 {
        let players: Vec<String> = self.players.iter().map(Player::identity).collect();
        let pairings: Vec<String> = self
            .schedule
            .pairings()
            .iter()
            .map(|[first, second]| format!("{first}-{second}"))
            .collect();
        let (players, pairings) = (players.join("\n"), pairings.join(" "));
        let terms = format!("{players}\n{pairings}\n{} {}", self.seed, self.openings.identity());
        crc32fast::hash(terms.as_bytes())
    }

    /// How many games this shard has.
    pub fn own_games(&self) -> u64 {
        2 * self.shard.numbers_below(self.games / 2).size_hint().0 as u64
    }

    /// Plays the games that are not in `history`, and adds them to its standings. After each it
    /// calls `on_game`, which may end the match. A player that does not work ends it with a
    /// [`PlayerFailure`](super::PlayerFailure).
    pub fn run(
        self: &Arc<Self>,
        lineup: Lineup,
        history: &mut History,
        mut on_game: impl FnMut(&PlayedGame, &GameResult, &History) -> Result<ControlFlow<()>>,
    ) -> Result<Completion> {
        let Lineup { contenders, adapters, cancel } = lineup;
        let running = Arc::new(Running { contest: Arc::clone(self), contenders, cancel });
        let (job_sink, jobs) = unbounded();
        let results = running.start_referees(adapters, &jobs)?;
        let completion = running.collect(history, &job_sink, &results, &mut on_game);

        // A thread drops its engines before its end of the channel.
        running.cancel.set();
        drop(job_sink);
        let deadline = Instant::now() + SHUTDOWN;
        while results.recv_deadline(deadline).is_ok() {}
        completion
    }
}

impl Running {
    /// Hands out the games, and takes them back in order.
    fn collect(
        &self,
        history: &mut History,
        jobs: &Sender<Job>,
        results: &Receiver<(u64, Result<PlayedGame>)>,
        on_game: &mut impl FnMut(&PlayedGame, &GameResult, &History) -> Result<ControlFlow<()>>,
    ) -> Result<Completion> {
        let Match { shard, games, schedule, openings, concurrency, .. } = &*self.contest;
        let openings = openings.without(&history.older_openings);
        let identity = (self.contest.id(), matches!(schedule, Schedule::Rating { .. }));
        let mut watch = ForfeitWatch::after(&history.standings);
        let mut count = |games: Vec<Finished>, history: &mut History| -> Result<ControlFlow<()>> {
            for (game, result) in games {
                history.count(&result);
                if on_game(&game, &result, history)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        let logged = std::mem::take(&mut history.numbers);
        let own = shard.numbers_below(games / 2).flat_map(|pair| [2 * pair, 2 * pair + 1]);
        let mut unplayed = own.filter(|number| !logged.contains(number)).peekable();
        let mut open: BTreeMap<u64, ([usize; 2], Option<Result<PlayedGame>>)> = BTreeMap::new();

        // The interrupt cuts games short, so none that arrives after it may be counted.
        while !self.cancel.is_set() {
            while let Some(&number) = unplayed.peek()
                && open.len() < GAMES_AHEAD * concurrency
                && open.range(..schedule.depends_on_games_before(number)).next().is_none()
                && let Some(players) = schedule.players_of(number, history)
            {
                let begun = history.half_pairs.get(&(number / 2)).cloned();
                let opening = begun.unwrap_or_else(|| openings.of_round(schedule.round_of(number)));
                open.insert(number, (players, None));
                jobs.send(Job { number, players, opening })?;
                unplayed.next();
            }
            let Some(oldest) = open.first_entry() else {
                return count(watch.finish()?, history).map(|_| Completion::Finished);
            };
            if oldest.get().1.is_some()
                && let (number, (players, Some(game))) = oldest.remove_entry()
            {
                let conditions = players.map(|player| &self.contenders[player].conditions);
                let mut game = game?;
                let result = GameResult::enter(&mut game, identity, number, players, conditions)?;
                if count(watch.add((game, result))?, history)?.is_break() {
                    return Ok(Completion::Finished);
                }
                continue;
            }
            match results.recv_timeout(Cancel::POLL_INTERVAL) {
                Ok((number, game)) => _ = open.entry(number).and_modify(|open| open.1 = Some(game)),
                Err(RecvTimeoutError::Timeout) => {}
                // The threads end only when they are cancelled.
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(Completion::Interrupted)
    }

    /// Each plays `jobs` until they end or are cancelled. The first takes over `adapters`.
    fn start_referees(
        self: &Arc<Self>,
        mut adapters: Adapters,
        jobs: &Receiver<Job>,
    ) -> Result<Receiver<(u64, Result<PlayedGame>)>> {
        let (sink, results) = unbounded();
        for _ in 0..self.contest.concurrency {
            let (running, jobs, sink) = (Arc::clone(self), jobs.clone(), sink.clone());
            let mut adapters = std::mem::take(&mut adapters);
            let work = move || {
                for job in jobs.iter().take_while(|_| !running.cancel.is_set()) {
                    _ = sink.send((job.number, running.play(job, &mut adapters)));
                }
                drop(adapters);
            };
            let thread = std::thread::Builder::new().name("referee".to_owned());
            thread
                .stack_size(STACK_SIZE)
                .spawn(work)
                .context("cannot start a thread for each concurrent game")?;
        }
        Ok(results)
    }

    fn play(&self, job: Job, adapters: &mut Adapters) -> Result<PlayedGame> {
        let Match { players, rules, seed, .. } = &*self.contest;
        let Job { number, players: [black, white], opening } = job;
        let mut take_adapter = |place: usize| match adapters.remove(&place) {
            Some(adapter) => Ok(adapter),
            None => {
                players[place].start(place, rules.timeout, &self.cancel).map(|(adapter, _)| adapter)
            }
        };
        let (mut black_adapter, mut white_adapter) = (take_adapter(black)?, take_adapter(white)?);
        let side = |place: usize, adapter| Side {
            name: &self.contenders[place].name,
            terms: self.contenders[place].terms,
            adapter,
            seed: seed_of(seed_of(*seed, number), place as u64),
        };
        let sides = [side(black, &mut *black_adapter), side(white, &mut *white_adapter)];
        let mut game = referee::play(opening, sides, *rules, &self.cancel);

        // An outside engine that forfeits is shut down, and so starts afresh.
        let at_fault = game.forfeit.as_ref().map(|(color, _)| [black, white][color.index()]);
        for (place, adapter) in [(black, black_adapter), (white, white_adapter)] {
            if at_fault == Some(place) && !matches!(players[place].kind, Kind::Level(..)) {
                game.last_output = adapter.shut_down();
            } else {
                adapters.insert(place, adapter);
            }
        }
        Ok(game)
    }
}
