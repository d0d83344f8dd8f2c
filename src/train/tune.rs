//! Tunes the search and clock parameters by SPSA (Spall, "Multivariate Stochastic Approximation
//! Using a Simultaneous Perturbation Gradient Approximation", 1992).
//!
//! For each pair of games, every parameter is raised for one player and lowered for the other, at
//! random. Then all of them move a little toward the player who did better.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::board::{Game, Move};
use crate::engine::{Engine, Level, Limits, Setup};
use crate::search::Parameters;
use crate::storage::replace_file;
use crate::train::seed_of;

const VERSION: u32 = 1;
/// How far each player's parameters lie from the current ones, in steps.
const PERTURBATION: f64 = 1.25;
/// After pair `k`, a lead of one whole game moves each parameter `GAIN / (k + CALM)` steps.
const GAIN: f64 = 20.0;
const CALM: f64 = 400.0;
/// A win by this many discs counts as a whole game, and a narrower one as a part. That tells more
/// than the outcome alone.
const CLEAR_WIN: i32 = 6;
/// Random moves before each pair, after which the score must be within this many discs.
const OPENING_MOVES: usize = 8;
const BALANCE: f64 = 3.0;
/// Pairs between two saves.
const SAVE_INTERVAL: u32 = 20;

pub struct Recipe {
    pub pairs: u32,
    pub game_time: Duration,
    pub seed: u64,
}

/// The file of a run.
#[derive(Clone, Serialize, Deserialize)]
struct State {
    #[serde(rename = "montano-tune")]
    version: u32,
    pairs: u32,
    /// Not rounded. A parameter that is missing has its starting value.
    values: BTreeMap<String, f64>,
}

impl State {
    fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self { version: VERSION, pairs: 0, values: BTreeMap::new() });
        }
        let state: Self = serde_json::from_slice(&std::fs::read(path)?)
            .context("it is not a Montano tuning file")?;
        ensure!(state.version == VERSION, "tuning format {} needs a newer Montano", state.version);
        Ok(state)
    }

    fn save(&self, path: &Path) -> Result<()> {
        replace_file(path, &serde_json::to_vec_pretty(self)?)
            .with_context(|| format!("cannot save {}", path.display()))
    }

    /// The parameters after moving each by `steps` in its own direction, which is 1 or -1.
    fn moved(&self, mut start: Parameters, directions: &[f64], steps: f64) -> Parameters {
        // A stored value that no game has moved would outlast a better default.
        let tuned = start.entries().zip(directions).filter(|((range, _), _)| range.step > 0);
        for ((range, value), direction) in tuned {
            let current = self.values.get(range.name).copied().unwrap_or(f64::from(*value));
            let moved = current + steps * direction * f64::from(range.step);
            *value = (moved.round() as i32).clamp(range.least, range.most);
        }
        start
    }

    /// `lead` is that of the player who was moved in the `directions`, in games.
    fn learn(&mut self, mut start: Parameters, directions: &[f64], lead: f64) {
        let steps = GAIN * lead / (f64::from(self.pairs) + CALM);
        for ((range, start), direction) in start.entries().zip(directions) {
            let value = self.values.entry(range.name.to_owned()).or_insert(f64::from(*start));
            let moved = *value + steps * direction * f64::from(range.step);
            *value = moved.clamp(range.least.into(), range.most.into());
        }
        self.pairs += 1;
    }
}

fn directions(rng: &mut Rng) -> Vec<f64> {
    Parameters::default().entries().map(|_| if rng.bool() { 1.0 } else { -1.0 }).collect()
}

/// Plays the pairs that the run in `out` still lacks, one to a thread, from the parameters of
/// `setup`. `on_pair` gets the count of finished pairs.
pub fn run(
    recipe: &Recipe,
    setup: &Setup,
    out: &Path,
    on_pair: &(dyn Fn(u32) + Sync),
) -> Result<Parameters> {
    let state = State::load(out).with_context(|| format!("cannot continue {}", out.display()))?;
    state.save(out)?;
    let (next, shared) = (AtomicU32::new(state.pairs), Mutex::new(state));
    let state = || shared.lock().expect("a panic ends the process");
    let work = || -> Result<()> {
        let alone = Setup { threads: 1, ..setup.clone() };
        let master = || Engine::start(&alone, Level::Master, Limits::default());
        let mut players = [master()?, master()?];
        loop {
            let pair = next.fetch_add(1, Relaxed);
            if pair >= recipe.pairs {
                return Ok(());
            }
            let mut rng = Rng::with_seed(seed_of(recipe.seed, pair.into()));
            let (directions, opening) = (directions(&mut rng), opening(&mut players[0], &mut rng));
            for (player, steps) in players.iter_mut().zip([PERTURBATION, -PERTURBATION]) {
                player.searcher.set_parameters(state().moved(setup.parameters, &directions, steps));
            }
            let [raised, lowered] = &mut players;
            let lead = play(&opening, [raised, lowered], recipe.game_time)
                - play(&opening, [lowered, raised], recipe.game_time);
            let mut state = state();
            state.learn(setup.parameters, &directions, lead);
            on_pair(state.pairs);
            if state.pairs.is_multiple_of(SAVE_INTERVAL) {
                state.save(out)?;
            }
        }
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..setup.threads).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a panic ends the process"))
    })?;
    let state = state();
    state.save(out)?;
    Ok(state.moved(setup.parameters, &directions(&mut Rng::with_seed(0)), 0.0))
}

/// Random moves that lead to a nearly even position.
fn opening(judge: &mut Engine, rng: &mut Rng) -> Game {
    loop {
        let mut game = Game::default();
        for _ in 0..OPENING_MOVES {
            let square = game.position().board.moves().pick(rng);
            _ = game.play(square.map_or(Move::Pass, Move::Place));
        }
        judge.set_limits(Limits::depth(4));
        if judge.choose_move(&game).score().discs().abs() <= BALANCE {
            return game;
        }
    }
}

/// The result for Black, who is the first player, from -1 to 1. Nobody loses on time, but a
/// player who has none left moves at once.
fn play(opening: &Game, mut players: [&mut Engine; 2], game_time: Duration) -> f64 {
    players.iter_mut().for_each(|player| player.new_seeded_game(0));
    let (mut game, mut clocks) = (opening.clone(), [game_time; 2]);
    while !game.is_over() {
        let side = game.position().turn.index();
        players[side].set_limits(Limits::clock(clocks[side], Duration::ZERO));
        let answer = players[side].choose_move(&game);
        clocks[side] = clocks[side].saturating_sub(answer.time());
        game.play(answer.report.best().first_move()).expect("the engine's moves are legal");
    }
    f64::from(game.position().black_score().clamp(-CLEAR_WIN, CLEAR_WIN)) / f64::from(CLEAR_WIN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_results_lead_to_the_best_value() {
        let (start, mut rng) = (Parameters::DEFAULT, Rng::with_seed(1));
        let best = start.aspiration + 150;
        let strength = |player: Parameters| -(f64::from(player.aspiration - best) / 400.0).powi(2);
        let mut state = State { version: VERSION, pairs: 0, values: BTreeMap::new() };
        for _ in 0..5000 {
            let directions = directions(&mut rng);
            let [raised, lowered] =
                [1.0, -1.0].map(|side| state.moved(start, &directions, side * PERTURBATION));
            state.learn(
                start,
                &directions,
                strength(raised) - strength(lowered) + 2.0 * rng.f64() - 1.0,
            );
        }
        assert!((state.values["aspiration"] - f64::from(best)).abs() < 30.0, "{:?}", state.values);
        state.values.insert("safe_lead".to_owned(), 0.0);
        assert_eq!(state.moved(start, &directions(&mut rng), 1.0).safe_lead, start.safe_lead);
    }
}
