//! The match in which new weights have to beat the best ones so far.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{
    Decision, EloModel, GameLog, History, Kind, Lineup, Match, Openings, Player, Rules, Schedule,
    Sprt, Standings, Tally,
};
use crate::engine::{Level, Limits, Setup};
use crate::train::generations::Verdict;

/// Each move searches this many nodes, so that the verdict does not depend on the machine.
const NODES: u64 = 10_000;
/// A test that is still open after this many games has failed.
const MOST_GAMES: u64 = 20_000;
const OPENING_MOVES: usize = 8;

/// Tests the first player's weights against the second's, or continues the test in the `log`.
/// `on_game` gets the count of games so far.
pub fn trial(
    generation: u32,
    setups: [Setup; 2],
    (elo0, elo1): (f64, f64),
    log: &Path,
    on_game: &dyn Fn(u64),
) -> Result<Verdict> {
    let (seed, concurrency) = (u64::from(generation), setups[0].threads);
    let player = |(setup, name): (Setup, &str)| Player {
        name: name.to_owned(),
        is_named: true,
        kind: Kind::Level(Level::Master, Box::new(Setup { threads: 1, ..setup })),
        terms: Limits { nodes: Some(NODES), ..Limits::default() },
    };
    let contest = Arc::new(Match {
        players: setups.into_iter().zip(["new", "best"]).map(player).collect(),
        schedule: Schedule::gauntlet(2),
        openings: Openings::made(OPENING_MOVES, seed),
        rules: Rules { timeout: Limits::LONGEST_TIME, margin: Duration::ZERO },
        seed,
        games: MOST_GAMES,
        shard: "1/1".parse().expect("that is the whole"),
        concurrency,
    });
    let test = Sprt { elo0, elo1, alpha: 0.05, beta: 0.05, model: EloModel::Logistic };
    let decision = |standings: &Standings| test.decision(standings.tally_of(0).pairs);

    let mut history = History::default();
    let mut games = GameLog::open(log, true, &mut history)?;
    let standings = &mut history.standings;
    let lineup = Lineup::start(&contest.players, contest.rules, standings, &Arc::default())?;
    let continued = history.ensure_continued_by(contest.id(), &lineup);
    continued.with_context(|| format!("cannot use the log {}", log.display()))?;
    if decision(&history.standings).is_none() {
        contest.run(lineup, &mut history, |game, _, History { standings, .. }| {
            games.append(&game.record)?;
            on_game(standings.games());
            Ok(decision(standings).map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(())))
        })?;
    }
    let Tally { wins, draws, losses, .. } = history.standings.tally_of(0);
    let kept = decision(&history.standings) == Some(Decision::H1);
    Ok(Verdict { generation, wins, draws, losses, kept })
}
