//! Runs a match on several threads, and hands its games over in the order of the schedule.
//!
//! That order makes the log, the totals and a sequential test's stopping point independent of
//! concurrency and of interruptions.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, TryRecvError, bounded, select, unbounded};

use super::player::Seat;
use super::referee::{self, Side};
use super::{GameResult, Openings, PlayedGame, Player, Rules, Schedule};
use crate::board::Game;
use crate::search::STACK_SIZE;
use crate::train::{Shard, seed_of};

/// Games handed out for each thread beyond the oldest one that is still running.
const GAMES_AHEAD: usize = 16;
/// How long the threads get to shut their engines down when a match ends early.
const SHUTDOWN: Duration = Duration::from_millis(500);

pub struct Match {
    pub players: Vec<Player>,
    pub schedule: Schedule,
    pub rules: Rules,
    pub seed: u64,
    /// Of all pairings and shards together; always even.
    pub games: u64,
    pub shard: Shard,
    pub concurrency: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
}

/// The games that a log holds already.
#[derive(Default)]
pub struct Logged {
    numbers: HashSet<u64>,
    /// By pair, the opening of each that lacks a game. An older release may have drawn another
    /// one than this would.
    half_pairs: HashMap<u64, Game>,
}

impl Logged {
    /// Returns false if the game is there already.
    pub fn insert(&mut self, game: &GameResult) -> bool {
        let is_new = self.numbers.insert(game.number);
        if is_new && self.half_pairs.remove(&(game.number / 2)).is_none() {
            self.half_pairs.insert(game.number / 2, game.opening.clone());
        }
        is_new
    }
}

/// Each thread's running players, by place in the list.
type Seats = HashMap<usize, Box<dyn Seat>>;

impl Match {
    /// The same for every shard, length and concurrency of a match.
    pub fn id(&self, openings: &Openings) -> u32 {
        let players: Vec<String> = self.players.iter().map(Player::identity).collect();
        let pairings: Vec<String> = self
            .schedule
            .pairings()
            .iter()
            .map(|[first, second]| format!("{first}-{second}"))
            .collect();
        let (players, pairings) = (players.join("\n"), pairings.join(" "));
        let terms = format!("{players}\n{pairings}\n{} {}", self.seed, openings.identity());
        crc32fast::hash(terms.as_bytes())
    }

    pub fn own_games(&self) -> impl Iterator<Item = u64> + use<> {
        let shard = self.shard;
        (0..self.games).filter(move |game| shard.owns(game / 2))
    }

    /// Plays the games that are not `logged`, until `on_game` breaks or `interrupt` fires.
    pub fn run(
        self,
        openings: Openings,
        logged: &Logged,
        interrupt: &Receiver<()>,
        mut on_game: impl FnMut(&PlayedGame, &GameResult) -> Result<ControlFlow<()>>,
    ) -> Result<Ending> {
        let (id, contest) = (self.id(&openings), Arc::new(self));
        let (job_sink, jobs) = unbounded::<(u64, Game)>();
        let (cancel, cancelled) = bounded::<()>(0);
        let results = contest.start_referees(&jobs, &cancelled)?;

        let mut unplayed = contest.own_games().filter(|number| !logged.numbers.contains(number));
        let mut open: BTreeMap<u64, Option<Result<PlayedGame>>> = BTreeMap::new();
        let mut collect = || loop {
            for number in unplayed.by_ref().take(GAMES_AHEAD * contest.concurrency - open.len()) {
                open.insert(number, None);
                let begun = logged.half_pairs.get(&(number / 2)).cloned();
                let round = contest.schedule.round_of(number);
                job_sink.send((number, begun.unwrap_or_else(|| openings.of_round(round))))?;
            }
            let Some(oldest) = open.first_entry() else { return Ok(Ending::Finished) };
            if oldest.get().is_some()
                && let (number, Some(game)) = oldest.remove_entry()
            {
                let mut game = game?;
                let result =
                    GameResult::enter(&mut game, id, number, contest.schedule.players_of(number))?;
                if on_game(&game, &result)?.is_break() {
                    return Ok(Ending::Finished);
                }
                continue;
            }
            select! {
                recv(interrupt) -> _ => return Ok(Ending::Interrupted),
                recv(results) -> result => {
                    let (number, game) = result?;
                    open.insert(number, Some(game));
                }
            }
        };
        let ending = collect();

        // A thread drops its engines before its end of the channel.
        drop((cancel, job_sink));
        let deadline = Instant::now() + SHUTDOWN;
        while results.recv_deadline(deadline).is_ok() {}
        ending
    }

    /// Each plays `jobs` until they end or `cancelled` closes.
    fn start_referees(
        self: &Arc<Self>,
        jobs: &Receiver<(u64, Game)>,
        cancelled: &Receiver<()>,
    ) -> Result<Receiver<(u64, Result<PlayedGame>)>> {
        let (sink, results) = unbounded();
        for _ in 0..self.concurrency {
            let (contest, jobs, sink, cancelled) =
                (Arc::clone(self), jobs.clone(), sink.clone(), cancelled.clone());
            let work = move || {
                let mut seats = Seats::new();
                for (number, opening) in jobs.iter().take_while(|_| !is_closed(&cancelled)) {
                    _ = sink.send((number, contest.play(number, opening, &mut seats, &cancelled)));
                }
            };
            let thread = std::thread::Builder::new().name("referee".to_owned());
            thread
                .stack_size(STACK_SIZE)
                .spawn(work)
                .context("--concurrency: cannot start that many threads")?;
        }
        Ok(results)
    }

    fn play(
        &self,
        number: u64,
        opening: Game,
        seats: &mut Seats,
        cancelled: &Receiver<()>,
    ) -> Result<PlayedGame> {
        let [black, white] = self.schedule.players_of(number);
        let mut take_seat = |player: usize| {
            seats.remove(&player).map_or_else(|| self.players[player].seat(cancelled), Ok)
        };
        let (mut black_seat, mut white_seat) = (take_seat(black)?, take_seat(white)?);
        let side = |player: usize, seat| Side {
            player: &self.players[player],
            seat,
            seed: seed_of(seed_of(self.seed, number), player as u64),
        };
        let game = referee::play(
            opening,
            [side(black, &mut *black_seat), side(white, &mut *white_seat)],
            self.rules,
            &|| is_closed(cancelled),
        );
        // A player that forfeits is shut down, and so starts afresh.
        let at_fault = game.forfeit.as_ref().map(|(color, _)| [black, white][color.index()]);
        seats.extend(
            [(black, black_seat), (white, white_seat)]
                .into_iter()
                .filter(|&(player, _)| Some(player) != at_fault),
        );
        Ok(game)
    }
}

fn is_closed(channel: &Receiver<()>) -> bool {
    channel.try_recv() == Err(TryRecvError::Disconnected)
}
