//! `montano match --rate`: checking the player, and saying what its rating means.

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::advice;
use crate::arena::check::{self, Finding, Step};
use crate::arena::{History, Kind, OPPONENTS, Placement, Player, Rules, listed_rating};
use crate::cli::output::{counted, say, say_json, tell};
use crate::engine::{Ladder, Level, Limits, Setup};

/// With a greater share of its games forfeited, the rest say little of a player.
const MOST_FORFEITS: f64 = 0.1;
/// Every opponent searches so little that this table, in MB, is large enough.
const OPPONENT_HASH_MEGABYTES: usize = 4;

/// The levels among which the schedule chooses.
pub fn opponents() -> Result<impl Iterator<Item = Player>> {
    let setup = Setup::new(Some(1), Some(OPPONENT_HASH_MEGABYTES), None)?;
    Ok(OPPONENTS.iter().map(move |&(level, _)| Player {
        name: level.to_string(),
        is_named: true,
        kind: Kind::Level(level, setup.clone().into()),
        // A limit on nodes frees a skill level of its limit on time.
        terms: if let Level::Skill(_) = level {
            Limits::nodes(u64::MAX)
        } else {
            Limits::default()
        },
    }))
}

/// Fails unless an outside engine can play every kind of move.
pub fn check(player: &Player, rules: Rules) -> Result<()> {
    if matches!(player.kind, Kind::Level(..)) {
        return Ok(());
    }
    let steps = [Step::Black, Step::White, Step::Pass, Step::GameEnd];
    // The check's short clocks would be unfair to an engine that is to be rated on a long one.
    let terms = Limits { depth: player.terms.depth, ..Limits::default() };
    check::check(player, terms, &steps, rules, |step, finding, _| match finding {
        Finding::Failed(failure) => bail!(
            "{} failed its check at the step \"{}\": it {}{}",
            failure.name,
            super::check::title(step),
            failure.fault,
            advice::explanation(&failure, player)
        ),
        _ => Ok(()),
    })
}

/// Where a rating lies on one ladder.
fn place_on(ladder: Ladder, elo: f64) -> String {
    let rungs = ladder.rungs();
    let is_below = |&rung: &Level| listed_rating(rung).is_some_and(|(own, _)| elo < own.into());
    match rungs.iter().position(is_below) {
        Some(0) => format!("below {}", rungs[0]),
        Some(above) => format!("between {} and {}", rungs[above - 1], rungs[above]),
        None => format!("above {}", rungs[rungs.len() - 1]),
    }
}

/// The figure to report, its error unless it is a bound, and both in words.
fn verdict(placement: Placement) -> (Option<f64>, Option<f64>, String) {
    let is_high = placement.high.is_none() || placement.elo > f64::from(OPPONENTS[1].1);
    match placement {
        Placement { elo, .. } if !placement.is_bound() => {
            let error = placement.error();
            (Some(elo), error, format!("{elo:.0} +/- {:.0} Elo (95%)", error.unwrap_or_default()))
        }
        Placement { low: Some(low), .. } if is_high => {
            (Some(low), None, format!("at least {low:.0} Elo (97.5%)"))
        }
        Placement { high: Some(high), .. } => {
            (Some(high), None, format!("at most {high:.0} Elo (97.5%)"))
        }
        _ => (None, None, "no rating yet".to_owned()),
    }
}

fn meaning(placement: Placement) -> Option<String> {
    let (rating, error, _) = verdict(placement);
    let (rating, rungs) = (rating?, Ladder::Skill.rungs());
    let is_weaker =
        |rung: &&Level| listed_rating(**rung).is_some_and(|(own, _)| rating > own.into());
    match error {
        Some(_) => {
            let places =
                [Ladder::Skill, Ladder::Human, Ladder::Classic].map(|on| place_on(on, rating));
            Some(places.join(", "))
        }
        None if Some(rating) == placement.low => {
            rungs.iter().rfind(is_weaker).map(|rung| format!("above {rung}"))
        }
        None => rungs.iter().find(|rung| !is_weaker(rung)).map(|rung| format!("below {rung}")),
    }
}

pub fn running_rating(history: &History) -> String {
    verdict(history.results_before(u64::MAX).placement()).2
}

/// `caveats` have been told already.
pub fn totals(history: &History, caveats: &[String], json: bool) -> Result<()> {
    let (standings, results) = (&history.standings, history.results_before(u64::MAX));
    let player = standings.entrants.get(&0).context("the log has no game of the rated player")?;
    let played = standings.games();
    let (name, faults) = (&player.name, player.forfeits - player.resignations);
    ensure!(
        faults as f64 <= MOST_FORFEITS * played as f64,
        "{name} forfeited {faults} of its {played} games, so it gets no rating; \
         `montano match --check PLAYER` may show why"
    );
    let forfeits = (faults > 0).then(|| {
        format!("{name} forfeited {faults} of its {played} games; their pairs are left out of its rating")
    });
    let doubts = Vec::from_iter(forfeits.into_iter().chain(advice::unused_time(standings)));
    doubts.iter().for_each(|doubt| tell(format_args!("warning: {doubt}")));

    let placement = results.placement();
    let ((rating, error, words), meaning) = (verdict(placement), meaning(placement));
    let opponents = results.0.iter().map(|(&place, &counts)| (OPPONENTS[place], counts));
    if json {
        let opponents = opponents.map(|((level, rating), [losses, draws, wins])| {
            json!({ "name": level.to_string(), "rating": rating, "wins": wins, "draws": draws, "losses": losses })
        });
        return say_json(&json!({
            "player": name,
            "rating": rating,
            "rating_error": error,
            "rating_low": placement.low.filter(|_| error.is_some() || rating == placement.low),
            "rating_high": placement.high.filter(|_| error.is_some() || rating == placement.high),
            "meaning": meaning,
            "games": results.games(),
            "forfeits": faults,
            "opponents": opponents.collect::<Vec<_>>(),
            "warnings": ([caveats, &doubts].concat()),
        }));
    }
    say!("opponent       Elo  wins draws losses")?;
    for ((level, rating), [losses, draws, wins]) in opponents {
        say!("{level:12} {rating:>5} {wins:>5} {draws:>5} {losses:>6}")?;
    }
    say!("{name}: {words} in {}, where Easy is 0", counted(results.games() as usize, "game"))?;
    meaning.map_or(Ok(()), |meaning| say!("That is {meaning}."))
}
