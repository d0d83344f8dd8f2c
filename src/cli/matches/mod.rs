//! `montano match`: engine against engine.

mod advice;
mod check;
mod interrupt;
mod players;
mod rating;
mod report;

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, value_parser};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::input::{games_of, no_game};
use super::options::{count_up_to, duration, hypotheses, positive_duration};
use super::output::{progress_bar, tell};
use super::overwrite::{check_log, resolved, spare_inputs};
use super::{Usage, logging};
use crate::arena::{
    self, Completion, EloModel, GameLog, History, Kind, Lineup, Openings, Player, PlayerFailure,
    Rules, Schedule, Sprt, Standings,
};
use crate::board::Game;
use crate::formats::Format;
use crate::train::Shard;
use players::PlayerOptions;

const DEFAULT_GAMES: u64 = 100;
/// More than a sequential test will ever need, and within what a log can number.
const MOST_GAMES: u64 = 1_000_000_000;
/// Only a player that forfeits many games is not placed within this many.
const MOST_RATING_GAMES: u64 = 1000;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const CHECK_TIMEOUT: Duration = Duration::from_secs(5);
/// In a match that goes on for longer, unused time is also pointed out after this many games.
const EARLY_WARNING_GAMES: u64 = 4;

#[derive(Args, Debug)]
#[command(after_help = players::HELP)]
pub struct Match {
    /// Two or more players; see below
    #[arg(value_name = "PLAYER", required_unless_present_any = ["report", "rate"])]
    players: Vec<String>,
    /// Rate this player against the levels, to within 75 Elo or in just as many games as --games says
    #[arg(long, value_name = "PLAYER", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["players", "sprt", "check", "gauntlet", "neighbours", "report"])]
    #[arg(conflicts_with_all = ["openings", "opening_moves", "shard"])]
    rate: Option<String>,
    /// Games for each pairing, rounded up to an even number [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MOST_GAMES))]
    games: Option<u64>,
    /// Play until one of two Elo differences is accepted as the likelier, as in 0,20
    #[arg(long, value_name = "ELO0,ELO1", value_parser = hypotheses, allow_hyphen_values = true)]
    sprt: Option<(f64, f64)>,
    /// The chance that --sprt accepts ELO1 when ELO0 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = chance, requires = "sprt")]
    alpha: f64,
    /// The chance that --sprt accepts ELO0 when ELO1 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = chance, requires = "sprt")]
    beta: f64,
    /// The kind of Elo in --sprt
    #[arg(long, value_name = "MODEL", default_value = "logistic", requires = "sprt")]
    elo_model: EloModel,
    /// Play no match, but try each PLAYER for a few seconds and say what to change
    #[arg(long, conflicts_with_all = ["report", "out", "sprt"])]
    check: bool,
    /// Games to play at the same time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_up_to(1024))]
    concurrency: usize,
    /// The first player meets each of the others [default: round robin]
    #[arg(long)]
    gauntlet: bool,
    /// In a round robin, each player meets only those up to N places away in the list
    #[arg(long, value_name = "N", conflicts_with = "gauntlet", value_parser = count_up_to(1024))]
    neighbours: Option<usize>,
    /// Openings to use, in an order drawn from the seed [default: made by the engine]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The length of the openings that the engine makes; 0 is the standard start
    #[arg(long, value_name = "N", default_value_t = 8, conflicts_with = "openings")]
    #[arg(value_parser = value_parser!(u8).range(..=40))]
    opening_moves: u8,
    /// Decides the openings and every random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Append each game to this new log, as a line of GGF
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Continue the match in the log
    #[arg(long, requires = "out")]
    resume: bool,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Play nothing, and report on these logs of one match
    #[arg(long, value_name = "LOG", num_args = 1.., conflicts_with_all = ["players", "out"])]
    report: Vec<PathBuf>,
    /// How long an outside engine may take to start, or to answer without a clock
    /// [default: 60s; with --check, 5s]
    #[arg(long, value_name = "TIME", value_parser = positive_duration)]
    timeout: Option<Duration>,
    /// By how much a player may overstep the time for a move, or its clock in a whole game
    #[arg(long, value_name = "TIME", default_value = "100ms", value_parser = duration)]
    margin: Duration,
    /// List each move with its score, depth and running node total
    #[arg(long)]
    notes: bool,
    /// Print one JSON object for each game, and the totals last
    #[arg(long)]
    json: bool,
    /// Append the traffic with outside engines to a file
    #[arg(long, value_name = "FILE")]
    log_file: Option<PathBuf>,
    #[command(
        flatten,
        next_help_heading = "Options for all players, or inside a PLAYER for that one"
    )]
    common: PlayerOptions,
}

fn chance(text: &str) -> Result<f64, &'static str> {
    let is_sound = |chance: &f64| 1e-12 <= *chance && *chance < 0.5;
    text.parse().ok().filter(is_sound).ok_or("write a chance above 0 and below 0.5, as in 0.05")
}

impl Match {
    pub fn run(self) -> Result<()> {
        let interrupted = interrupt::watch()?;
        if !self.report.is_empty() {
            return self.totals(&merge_logs(&self.report)?, &[]);
        }
        self.check_outputs()?;
        logging::start(self.log_file.as_deref())?;
        let spellings = if self.rate.is_some() { self.rate.as_slice() } else { &self.players };
        let mut players = players::parse_all(spellings, &self.common)?;
        if self.check {
            return check::run(&players, self.rules(), self.json);
        }
        if self.rate.is_some() {
            players.extend(rating::opponents()?);
        }
        let contest = Arc::new(self.contest(players)?);
        self.play(&contest, &interrupted).map_err(|error| {
            match error.downcast_ref::<PlayerFailure>() {
                Some(_) if interrupted.load(Ordering::SeqCst) => anyhow!("interrupted"),
                Some(failure) => {
                    let player = &contest.players[failure.player];
                    let more = match player.kind {
                        Kind::Level(..) => "",
                        _ => "\n`montano match --check PLAYER` tries an engine in a few seconds.",
                    };
                    anyhow!("{failure}{}{more}", advice::explanation(failure, player))
                }
                None => error,
            }
        })
    }

    fn check_outputs(&self) -> Result<()> {
        check_log(self.log_file.as_deref(), self.openings.iter().chain(&self.out))?;
        let Some(out) = &self.out else { return Ok(()) };
        ensure!(
            self.log_file
                .as_deref()
                .and_then(resolved)
                .is_none_or(|log| Some(log) != resolved(out)),
            Usage(format!("{} cannot hold both the games and the traffic", out.display()))
        );
        if self.resume && !out.exists() {
            tell(format_args!("note: there is no {} yet, so the match starts anew", out.display()));
        }
        if let Some(format) = Format::of_path(out).filter(|&format| format != Format::Ggf) {
            tell(format_args!(
                "warning: {} will hold GGF, as every match log does; `montano convert` makes {format} of it",
                out.display()
            ));
        }
        spare_inputs(out, &self.openings)
    }

    fn play(&self, contest: &Arc<arena::Match>, interrupted: &Arc<AtomicBool>) -> Result<()> {
        if self.rate.is_some() {
            rating::check(&contest.players[0], contest.rules)?;
        }
        let mut history = History::default();
        let open = |path: &PathBuf| GameLog::open(path, self.resume, &mut history);
        let mut log = self.out.as_ref().map(open).transpose()?;
        let lineup =
            Lineup::start(&contest.players, contest.rules, &mut history.standings, interrupted)?;
        if let (Some(path), Some(log)) = (&self.out, &log) {
            let continued = history.ensure_continued_by(contest.id(), &lineup);
            continued.with_context(|| format!("cannot use the log {}", path.display()))?;
            if let Some(cut_off) = log.cut_off {
                tell(format_args!(
                    "note: the game in line {} is cut short, and does not count",
                    cut_off.line
                ));
            }
            if history.has_unchecked_weights(&lineup) {
                tell(
                    "warning: the log's older games do not record their weights or book, which may have been others",
                );
            }
        }
        let caveats = lineup.contenders.iter().flat_map(|contender| {
            contender.caveats.iter().map(|&caveat| advice::caveat(&contender.name, caveat))
        });
        let caveats: Vec<String> = caveats.collect();
        caveats.iter().for_each(|caveat| tell(format_args!("warning: {caveat}")));

        let completion = match self.is_decided(&history.standings) {
            true => Ok(Completion::Finished),
            false => self.play_games(contest, lineup, &mut history, log.as_mut()),
        };
        // Games that were played before a failure still count.
        if completion.is_ok() || history.standings.games() > 0 {
            let told = self.totals(&history, &caveats);
            if completion.is_ok() {
                told?;
            }
        }
        let remedy = if log.is_some() { "; add --resume to continue" } else { "" };
        ensure!(completion? == Completion::Finished, "interrupted{remedy}");
        Ok(())
    }

    fn play_games(
        &self,
        contest: &Arc<arena::Match>,
        lineup: Lineup,
        history: &mut History,
        mut log: Option<&mut GameLog>,
    ) -> Result<Completion> {
        let (done, all) = (history.standings.games(), contest.own_games());
        let is_open_ended = (self.sprt.is_some() || self.rate.is_some()) && self.games.is_none();
        let bar = progress_bar((!is_open_ended).then_some(all)).with_position(done);
        let early = done + EARLY_WARNING_GAMES * contest.schedule.pairs_per_round();
        contest.run(lineup, history, |game, result, history| {
            let standings = &history.standings;
            log.as_mut().map(|log| log.append(&game.record)).transpose()?;
            if self.notes || self.json || result.forfeit.is_some() {
                bar.suspend(|| report::game(game, result, self.notes, self.json))?;
            }
            bar.inc(1);
            if bar.position() == early && all > 2 * early - done {
                let warn = |warning| bar.suspend(|| tell(format_args!("warning: {warning}")));
                advice::unused_time(standings).for_each(warn);
            }
            if !bar.is_hidden() {
                bar.set_message(match self.rate {
                    Some(_) => rating::running_rating(history),
                    None => report::running_score(standings, self.test()),
                });
            }
            Ok(if self.is_decided(standings) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })
    }

    fn totals(&self, history: &History, caveats: &[String]) -> Result<()> {
        if self.rate.is_some() || history.is_rating() {
            return rating::totals(history, caveats, self.json);
        }
        report::totals(&history.standings, self.test(), caveats, self.json)
    }

    fn test(&self) -> Option<Sprt> {
        let Self { alpha, beta, elo_model: model, .. } = *self;
        self.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha, beta, model })
    }

    fn is_decided(&self, standings: &Standings) -> bool {
        self.test().is_some_and(|test| test.decision(standings.tally_of(0).pairs).is_some())
    }

    fn rules(&self) -> Rules {
        let default = if self.check { CHECK_TIMEOUT } else { DEFAULT_TIMEOUT };
        Rules { timeout: self.timeout.unwrap_or(default), margin: self.margin }
    }

    fn contest(&self, players: Vec<Player>) -> Result<arena::Match> {
        ensure!(players.len() >= 2, Usage("a match needs two or more players".to_owned()));
        ensure!(
            self.sprt.is_none() || players.len() == 2 && self.shard.is_whole(),
            Usage("--sprt needs exactly two players and no --shard".to_owned())
        );
        let schedule = if self.rate.is_some() {
            Schedule::Rating { ends_early: self.games.is_none() }
        } else if self.gauntlet {
            Schedule::gauntlet(players.len())
        } else {
            Schedule::round_robin(players.len(), self.neighbours.unwrap_or(usize::MAX))
        };
        let each = self.games.unwrap_or(match (self.sprt, &self.rate) {
            (Some(_), _) => MOST_GAMES,
            (_, Some(_)) => MOST_RATING_GAMES,
            _ => DEFAULT_GAMES,
        });
        if each % 2 == 1 {
            tell(format_args!(
                "note: playing {} games, as each opening is played with both colours",
                each + 1
            ));
        }
        let games = (each.next_multiple_of(2) * schedule.pairs_per_round()).min(MOST_GAMES);
        Ok(arena::Match {
            openings: self.openings(&players)?,
            players,
            schedule,
            rules: self.rules(),
            seed: self.seed,
            games,
            shard: self.shard,
            concurrency: self.concurrency,
        })
    }

    fn openings(&self, players: &[Player]) -> Result<Openings> {
        let Some(path) = &self.openings else {
            return Ok(Openings::made(self.opening_moves.into(), self.seed));
        };
        let games: Vec<_> =
            games_of(path)?.map(|record| Ok(record?.game().clone())).collect::<Result<_>>()?;
        if games.is_empty() {
            bail!(no_game(&path.display().to_string(), None));
        }
        ensure!(
            !games.iter().any(Game::is_over),
            "{} has a finished game, which is no opening",
            path.display()
        );
        let openings = Openings::listed(games, self.seed);
        let has_gtp = players.iter().any(|player| matches!(player.kind, Kind::Gtp(_)));
        ensure!(
            openings.all_from_standard_start() || !has_gtp,
            "{} has set-up boards, which GTP cannot send",
            path.display()
        );
        Ok(openings)
    }
}

/// The games in logs of one match, with one that is in several of them counted once.
fn merge_logs(paths: &[PathBuf]) -> Result<History> {
    let mut history = History::default();
    for path in paths {
        let mut read = || {
            let input: Box<dyn Read> = if path == Path::new("-") {
                Box::new(io::stdin())
            } else {
                Box::new(File::open(path)?)
            };
            let in_utf_8 = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
            arena::read_games(in_utf_8, &mut history)
        };
        if let Some(cut_off) =
            read().with_context(|| format!("cannot read the log {}", path.display()))?
        {
            tell(format_args!(
                "note: the game in line {} of {} is cut short, and does not count",
                cut_off.line,
                path.display()
            ));
        }
    }
    Ok(history)
}
