//! The training loop, which goes from any weights, or from the rules alone, to better ones.
//!
//! A generation is a series of rounds. In each, the network labels games and then learns from those
//! of the latest rounds. Labels are exact at the end of a game, and each earlier one comes from a
//! search that ends among later boards, so every round carries the truth further toward the
//! opening. The result is then calibrated, and has to beat the best weights so far.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::checkpoint::Checkpoint;
use super::dataset::Dataset;
use super::fit::EpochReport;
use super::parameters::Parameters;
pub use super::run_folder::Verdict;
use super::run_folder::{RunFolder, Settings, State};
use super::selfplay::Style;
use super::{calibrate, fit, samples, seed_of, selfplay};
use crate::engine::Setup;
use crate::eval::learned::Weights;

/// A round learns from the games of this many latest rounds.
const WINDOW: u32 = 4;
/// A shard that waits looks at the folder this often.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub struct Recipe<'a> {
    /// Its count of games is that of a whole generation.
    pub games: selfplay::Recipe<'a>,
    pub generations: u32,
    /// Each generation has this many rounds.
    pub rounds: u32,
    /// Each generation's learning rates start at this share of their full size.
    pub pace: f32,
    /// The hypotheses of the test, in Elo.
    pub sprt: (f64, f64),
}

pub enum Event<'a> {
    /// The work that is being done, and how much of it is finished.
    Working {
        on: &'a str,
        done: u64,
        total: u64,
    },
    /// The report's epoch is the round within its generation.
    Round {
        generation: u32,
        report: &'a EpochReport,
    },
    Verdict(Verdict),
}

/// Plays a generation's weights against the best ones, with a log at this path.
pub type Referee<'a> = &'a (dyn Fn(u32, [Setup; 2], &Path) -> Result<Verdict> + Sync);

pub struct Run<'a> {
    recipe: &'a Recipe<'a>,
    /// Its weights are those from which the run starts.
    setup: &'a Setup,
    folder: RunFolder<'a>,
    on_event: &'a (dyn Fn(Event) + Sync),
}

impl<'a> Run<'a> {
    pub fn new(
        recipe: &'a Recipe,
        setup: &'a Setup,
        path: &'a Path,
        on_event: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        Self {
            recipe,
            setup,
            folder: RunFolder { path, settings: recipe.settings(setup) },
            on_event,
        }
    }

    /// Does the work that the folder still lacks, on the threads of the current pool. The first
    /// shard leads, and the others only play their parts of the games.
    pub fn finish(&self, referee: Referee) -> Result<()> {
        let cannot_use = || format!("cannot train in {}", self.folder.path.display());
        if !self.recipe.games.shard.is_first() {
            return self.follow().with_context(cannot_use);
        }
        let shards = self.recipe.games.shard.siblings().count();
        let (mut state, _lock) =
            self.folder.lead(shards, self.recipe.generations).with_context(cannot_use)?;
        self.setup.weights.save(&self.folder.weights(0))?;
        self.save_best(&state)?;
        for generation in state.verdicts.len() as u32 + 1..=self.recipe.generations {
            let path = self.folder.weights(generation);
            if !path.exists() {
                let weights = self.learn(generation, &mut state)?;
                self.calibrate(generation, weights)?.save(&path)?;
            }
            let players = [self.setup_with(&path)?, self.setup_with(&self.folder.best())?];
            let verdict = referee(generation, players, &self.folder.match_log(generation))?;
            state.verdicts.push(verdict);
            self.folder.save(&state)?;
            self.save_best(&state)?;
            (self.on_event)(Event::Verdict(verdict));
        }
        Ok(())
    }

    fn save_best(&self, state: &State) -> Result<()> {
        let kept = state.verdicts.iter().rfind(|verdict| verdict.kept);
        let best = self.folder.weights(kept.map_or(0, |verdict| verdict.generation));
        Ok(Weights::load(&best)?.save(&self.folder.best())?)
    }

    /// Runs the generation's rounds. It goes on from the generation before, even if that was not
    /// kept, so that small gains add up until they show.
    fn learn(&self, generation: u32, state: &mut State) -> Result<Weights> {
        let start = Weights::load(&self.folder.weights(generation - 1))?;
        let Recipe { rounds: epochs, pace, games, .. } = *self.recipe;
        let seed = seed_of(games.seed, generation.into());
        let fit = fit::Recipe { start: Some(&start), epochs, pace, seed };
        let run = crc32fast::hash(&serde_json::to_vec(&self.folder.settings)?);
        let checkpoint = Checkpoint { path: self.folder.checkpoint(), run, older_runs: Vec::new() };
        let (finished, mut parameters) = match checkpoint.restore()? {
            Some(restored) => restored,
            None => {
                let is_new = state.round.is_none_or(|round| round == 0);
                ensure!(
                    is_new,
                    "{} is lost; begin a new run from best.bin",
                    checkpoint.path.display()
                );
                (0, fit.first_parameters()?)
            }
        };
        let rounds = self.rounds_of(generation);
        for round in finished.max(rounds.start)..rounds.end {
            self.gather_games(round, &parameters, &start, state)?;
            let dataset = Dataset::load(&self.window(round))?;
            let epoch = round - rounds.start;
            let report = fit.run_epoch(epoch, &dataset, &mut parameters, &mut |_| {})?;
            checkpoint.save(round + 1, &mut parameters)?;
            if let Some(stale) = round.checked_sub(WINDOW) {
                fs::remove_file(self.folder.games(stale))?;
            }
            (self.on_event)(Event::Round { generation, report: &report });
        }
        parameters.rounded()
    }

    /// Has every shard play its part of the round with the current network, and joins the parts.
    fn gather_games(
        &self,
        round: u32,
        parameters: &Parameters,
        calibrated: &Weights,
        state: &mut State,
    ) -> Result<()> {
        if self.folder.games(round).exists() {
            return Ok(());
        }
        let mut player = parameters.rounded()?;
        player.calibrate_like(calibrated)?;
        player.save(&self.folder.player())?;
        state.round = Some(round);
        self.folder.save(state)?;
        self.play_part(round)?;
        let mut parts = Vec::new();
        for shard in self.recipe.games.shard.siblings() {
            let (part, on) = (self.folder.part(round, shard), format!("waiting for shard {shard}"));
            while !part.exists() {
                (self.on_event)(Event::Working { on: &on, done: 0, total: 1 });
                std::thread::sleep(POLL_INTERVAL);
            }
            parts.push(part);
        }
        samples::join(&parts, &self.folder.games(round))?;
        Ok(parts.iter().try_for_each(fs::remove_file)?)
    }

    /// Plays this shard's part of each round that the leader announces.
    fn follow(&self) -> Result<()> {
        let (own, mut played) = (self.recipe.games.shard.siblings().count(), None);
        loop {
            if let Some(State { round, shards, generations, .. }) = self.folder.state()? {
                ensure!(shards == own, "shard 1 was last started as 1/{shards}, not 1/{own}");
                if let Some(round) = round.filter(|&round| played < Some(round)) {
                    self.play_part(round)?;
                    played = Some(round);
                }
                if played.is_some_and(|round| round + 1 >= self.rounds_of(generations).end) {
                    return Ok(());
                }
            }
            (self.on_event)(Event::Working { on: "waiting for shard 1", done: 0, total: 1 });
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    fn play_part(&self, round: u32) -> Result<()> {
        let Recipe { games: all, rounds, .. } = *self.recipe;
        let part = self.folder.part(round, all.shard);
        if part.exists() || self.folder.games(round).exists() {
            return Ok(());
        }
        let (seed, unfinished) =
            (seed_of(!all.seed, round.into()), part.with_extension("unfinished"));
        let recipe = selfplay::Recipe { games: all.games.div_ceil(rounds), seed, ..all };
        selfplay::run(
            &recipe,
            &self.setup_with(&self.folder.player())?,
            &unfinished,
            &|done, total| {
                (self.on_event)(Event::Working { on: "playing", done, total });
            },
        )?;
        Ok(fs::rename(unfinished, part)?)
    }

    /// Weak weights search and solve slowly, so the effort follows that of the games.
    fn calibrate(&self, generation: u32, weights: Weights) -> Result<Arc<Weights>> {
        let selfplay::Recipe { games, style, seed, .. } = self.recipe.games;
        let positions = (games as usize / 100).clamp(100, 3000);
        let recipe = calibrate::Recipe { positions, depth: (3 * style.depth).clamp(4, 12), seed };
        let boards = calibrate::boards_of(&self.window(self.rounds_of(generation).end - 1), seed)?;
        let setup = Setup { weights: Arc::new(weights), ..self.setup.clone() };
        calibrate::run(&recipe, setup, &boards, &|done, total| {
            (self.on_event)(Event::Working { on: "calibrating", done, total });
        })
    }

    fn rounds_of(&self, generation: u32) -> Range<u32> {
        (generation - 1) * self.recipe.rounds..generation * self.recipe.rounds
    }

    /// The files from which this round learns.
    fn window(&self, round: u32) -> Vec<PathBuf> {
        (round.saturating_sub(WINDOW - 1)..=round).map(|round| self.folder.games(round)).collect()
    }

    fn setup_with(&self, weights: &Path) -> Result<Setup> {
        Ok(Setup { weights: Arc::new(Weights::load(weights)?), ..self.setup.clone() })
    }
}

impl Recipe<'_> {
    fn settings(&self, setup: &Setup) -> Settings {
        let Self { games, rounds, pace, sprt: (elo0, elo1), .. } = *self;
        let Style { depth, solve, selective, hindsight, hunt } = games.style;
        let checksum = |sum: u32| format!("with the checksum {sum:08x}");
        let percent = |share: f64| format!("{:.0}", 100.0 * share);
        let settings = [
            ("depth", depth.to_string()),
            ("games", games.games.to_string()),
            ("hash", setup.hash_megabytes.to_string()),
            ("hindsight", percent(hindsight)),
            ("hunt", percent(hunt)),
            ("pace", percent(pace.into())),
            ("parameters", checksum(crc32fast::hash(setup.parameters.to_string().as_bytes()))),
            ("rounds", rounds.to_string()),
            ("seed", games.seed.to_string()),
            ("selective", selective.to_string()),
            ("solve", solve.to_string()),
            ("sprt", format!("{elo0},{elo1}")),
            ("starts", checksum(games.starts_fingerprint() as u32)),
            ("weights", checksum(setup.weights.fingerprint())),
        ];
        settings.map(|(name, value)| (name.to_owned(), value)).into()
    }
}
