//! `montano match`: engine against engine.

mod players;
mod report;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::{Args, value_parser};

use super::input::{games_of, no_game};
use super::options::{count_up_to, duration, positive_duration};
use super::output::{progress_bar, tell};
use super::overwrite::{check_log, spare_inputs};
use super::{Usage, logging};
use crate::arena::{
    self, Ending, GameLog, Kind, Openings, Player, Rules, Schedule, Sprt, Standings,
};
use crate::board::Game;
use crate::formats::Format;
use crate::train::Shard;
use players::PlayerOptions;

const DEFAULT_GAMES: u64 = 100;
/// More than a sequential test will ever need, and within what a log can number.
const MOST_GAMES: u64 = 1_000_000_000;

#[derive(Args, Debug)]
#[command(after_help = players::HELP)]
pub struct Match {
    /// Two or more players; see below
    #[arg(value_name = "PLAYER", required_unless_present = "report")]
    players: Vec<String>,
    /// Games for each pairing, rounded up to an even number [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MOST_GAMES))]
    games: Option<u64>,
    /// Play until one of two Elo differences is accepted, as in 0,20
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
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
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = positive_duration)]
    timeout: Duration,
    /// By how much a player may overstep its time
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

impl Match {
    fn check_outputs(&self) -> Result<()> {
        check_log(self.log_file.as_deref(), self.openings.iter().chain(&self.out))?;
        let Some(out) = &self.out else { return Ok(()) };
        if let Some(format) = Format::of_path(out).filter(|&format| format != Format::Ggf) {
            tell(format_args!(
                "warning: {} will hold GGF, as every match log does; `montano convert` makes {format} of it",
                out.display()
            ));
        }
        spare_inputs(out, &self.openings)
    }
}

fn sprt(text: &str) -> Result<Sprt, &'static str> {
    let parsed = text.split_once(',').and_then(|(elo0, elo1)| {
        Some(Sprt { elo0: elo0.trim().parse().ok()?, elo1: elo1.trim().parse().ok()? })
    });
    let sound = |test: &Sprt| -1000.0 <= test.elo0 && test.elo0 < test.elo1 && test.elo1 <= 1000.0;
    parsed
        .filter(sound)
        .ok_or("write two Elo differences within 1000 of zero, the lesser first, as in 0,20")
}

impl Match {
    pub fn run(self) -> Result<()> {
        if !self.report.is_empty() {
            return report::totals(&arena::merge_logs(&self.report)?, self.sprt, self.json);
        }
        self.check_outputs()?;
        logging::start(self.log_file.as_deref())?;
        let contest = self.contest()?;
        let openings = self.openings(&contest.players)?;
        let mut standings =
            Standings::between(contest.players.iter().map(|player| player.name.clone()));
        let mut logged = arena::Logged::default();
        let resume = |game: &arena::GameResult| {
            if logged.insert(game) {
                standings.add(game);
            }
        };
        let mut log = self
            .out
            .as_ref()
            .map(|path| GameLog::open(path, contest.id(&openings), self.resume, resume))
            .transpose()?;

        let decided = |standings: &Standings| {
            self.sprt.is_some_and(|test| test.decision(standings.tally_of(0).pairs).is_some())
        };
        let mut ending = Ending::Finished;
        if !decided(&standings) {
            let (signal, interrupt) = crossbeam_channel::bounded(1);
            ctrlc::set_handler(move || _ = signal.try_send(()))?;
            let open_ended = self.sprt.is_some() && self.games.is_none();
            let bar = progress_bar((!open_ended).then(|| contest.own_games().count() as u64))
                .with_position(standings.games());
            ending = contest.run(openings, &logged, &interrupt, |game, result| {
                log.as_mut().map(|log| log.append(&game.record)).transpose()?;
                standings.add(result);
                if self.notes || self.json || result.forfeit.is_some() {
                    bar.suspend(|| report::game(game, result, self.notes, self.json))?;
                }
                bar.set_message(report::running_score(&standings, self.sprt));
                bar.inc(1);
                Ok(if decided(&standings) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            })?;
        }
        report::totals(&standings, self.sprt, self.json)?;
        ensure!(
            ending == Ending::Finished,
            "interrupted{}",
            if log.is_some() { "; add --resume to continue" } else { "" }
        );
        Ok(())
    }

    fn contest(&self) -> Result<arena::Match> {
        let players = players::parse_all(&self.players, &self.common)?;
        ensure!(players.len() >= 2, Usage("a match needs two or more players".to_owned()));
        ensure!(
            self.sprt.is_none() || players.len() == 2 && self.shard.is_whole(),
            Usage("--sprt needs exactly two players and no --shard".to_owned())
        );
        let schedule = if self.gauntlet {
            Schedule::gauntlet(players.len())
        } else {
            Schedule::round_robin(players.len(), self.neighbours.unwrap_or(usize::MAX))
        };
        let each =
            self.games.unwrap_or(if self.sprt.is_some() { MOST_GAMES } else { DEFAULT_GAMES });
        if each % 2 == 1 {
            tell(format_args!(
                "note: playing {} games, as each opening is played with both colours",
                each + 1
            ));
        }
        let games = (each.next_multiple_of(2) * schedule.pairings().len() as u64).min(MOST_GAMES);
        let rules = Rules { timeout: self.timeout, margin: self.margin };
        Ok(arena::Match {
            players,
            schedule,
            rules,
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
