//! A match's games and totals, as text or JSON.

use anyhow::Result;
use serde_json::json;

use super::advice;
use crate::arena::{
    Decision, Elo, EloModel, GameResult, PlayedGame, Sprt, Standings, Tally, ratings,
};
use crate::cli::output::{note_line, say, say_json, tell};

pub fn game(game: &PlayedGame, result: &GameResult, notes: bool, json: bool) -> Result<()> {
    let ([black, white], number) = (&result.names, result.number + 1);
    if notes && !json {
        say!("game {number}: {black} (Black) against {white} (White), {:+}", result.margin)?;
    }
    let mut totals = [None; 2];
    for (move_number, color, reply) in game.replies.iter().filter(|_| notes) {
        let total = &mut totals[color.index()];
        *total = reply.nodes.map(|nodes| nodes.saturating_add(total.unwrap_or(0))).or(*total);
        let name = &result.names[color.index()];
        let note =
            note_line(*move_number, reply.played, reply.score, reply.depth.as_deref(), *total);
        let object = json!({
            "game": number,
            "number": move_number,
            "player": name,
            "move": reply.played.to_string(),
            "score": reply.score,
            "depth": reply.depth,
            "total_nodes": total,
        });
        if json { say_json(&object)? } else { say!("{note}  {name}")? }
    }
    if let Some(fault) = &result.forfeit {
        let loser = if result.margin < 0 { black } else { white };
        tell(format_args!("game {number}: {loser} forfeits: it {fault}"));
    }
    if json {
        say_json(&json!({
            "game": number,
            "black": black,
            "white": white,
            "result": result.margin,
            "forfeit": result.forfeit,
        }))?;
    }
    Ok(())
}

fn score(tally: &Tally) -> String {
    format!("+{} ={} -{} ({:.1}%)", tally.wins, tally.draws, tally.losses, tally.percent())
}

/// The Elo difference, with its interval and the confidence of that.
fn elo_text(elo: Option<Elo>) -> String {
    let Some(Elo { difference, error, low, high, .. }) = elo else {
        return "Elo unknown: no pair of games is complete".to_owned();
    };
    match (low, high) {
        // One end of a 95% interval alone holds with 97.5%.
        (Some(low), None) => format!("Elo at least {low:+.0} (97.5%)"),
        (None, Some(high)) => format!("Elo at most {high:+.0} (97.5%)"),
        (Some(low), Some(high)) if is_lopsided(difference, low, high) => {
            format!("Elo {difference:+.1}, between {low:+.0} and {high:+.0} (95%)")
        }
        _ => format!("Elo {difference:+.1} +/- {error:.1} (95%)"),
    }
}

/// Whether plus and minus one error would misstate the interval.
fn is_lopsided(difference: f64, low: f64, high: f64) -> bool {
    let error = (high - low) / 2.0;
    let excludes_zero = low > 0.0 || high < 0.0;
    (difference - error - low).abs() > error / 4.0 || excludes_zero != (difference.abs() > error)
}

pub fn running_score(standings: &Standings, sprt: Option<Sprt>) -> String {
    let tally = standings.tally_of(0);
    let ratio = sprt.map(|test| format!(", LLR {:.2}", test.log_likelihood_ratio(tally.pairs)));
    format!("{}, {}{}", score(&tally), elo_text(Elo::of(tally.pairs)), ratio.unwrap_or_default())
}

/// The totals, and then the reasons to doubt them. `caveats` have been told already.
pub fn totals(
    standings: &Standings,
    sprt: Option<Sprt>,
    caveats: &[String],
    json: bool,
) -> Result<()> {
    let doubts = advice::doubts(standings);
    let printed = match standings.entrants.len() {
        _ if json => json_totals(standings, sprt, &[caveats, &doubts].concat()),
        3.. => table(standings),
        _ => head_to_head(standings, sprt),
    };
    doubts.iter().for_each(|doubt| tell(format_args!("warning: {doubt}")));
    printed
}

/// The tally from the side of the first player that has an entry.
fn first_tally(standings: &Standings) -> Tally {
    standings.tally_of(standings.entrants.keys().next().copied().unwrap_or(0))
}

fn head_to_head(standings: &Standings, sprt: Option<Sprt>) -> Result<()> {
    let tally = first_tally(standings);
    let names: Vec<&str> =
        standings.entrants.values().map(|entrant| entrant.name.as_str()).collect();
    say!("{}: {} games, {}", names.join(" against "), tally.games(), score(&tally))?;
    let elo = Elo::of(tally.pairs);
    let superiority = elo.map(|elo| {
        format!(", likelihood of superiority {:.1}%", 100.0 * elo.likelihood_of_superiority)
    });
    say!("{}{}", elo_text(elo), superiority.unwrap_or_default())?;
    if let Some((normalized, error)) = elo.and_then(|elo| elo.normalized) {
        say!("Normalised Elo {normalized:+.1} +/- {error:.1} (95%)")?;
    }
    say!(
        "Pairs with 0, 0.5, 1, 1.5 and 2 points: {}",
        tally.pairs.map(|count| count.to_string()).join(", ")
    )?;
    say!("Mean disc lead {:+.2}, forfeits {}", tally.mean_disc_lead(), tally.forfeits)?;
    let times = standings
        .entrants
        .values()
        .map(|entrant| format!("{} {:.2} s", entrant.name, entrant.time.as_secs_f64()));
    say!("Time used: {}", times.collect::<Vec<_>>().join(", "))?;
    sprt.map_or(Ok(()), |test| say!("SPRT: {}", verdict(test, &tally)))
}

/// The test only compares its two values, and says nothing about any other.
fn verdict(test: Sprt, tally: &Tally) -> String {
    let Sprt { elo0, elo1, model, .. } = test;
    let elo = if model == EloModel::Logistic { "logistic Elo" } else { "normalised Elo" };
    let finding = match test.decision(tally.pairs) {
        Some(Decision::H0) => format!("H0 accepted ({elo} {elo0} is likelier than {elo1})"),
        Some(Decision::H1) => format!("H1 accepted ({elo} {elo1} is likelier than {elo0})"),
        None => format!("undecided between {elo} {elo0} and {elo1}"),
    };
    let (ratio, (lower, upper)) = (test.log_likelihood_ratio(tally.pairs), test.bounds());
    format!("{finding}; LLR {ratio:.2} with bounds {lower:.2} and {upper:.2}")
}

fn table(standings: &Standings) -> Result<()> {
    let names = standings.entrants.values().map(|entrant| entrant.name.chars().count());
    let width = names.fold("player".len(), usize::max);
    let mut ratings = ratings(standings);
    ratings.sort_by(|first, second| second.elo.total_cmp(&first.elo));
    say!(
        "{:width$}    Elo   +/-  games   wins  draws losses  score   discs forfeits    time",
        "player"
    )?;
    for rating in ratings {
        let (entrant, tally) =
            (&standings.entrants[&rating.player], standings.tally_of(rating.player));
        let counts = [tally.games(), tally.wins, tally.draws, tally.losses]
            .map(|count| format!("{count:>6}"))
            .join(" ");
        let (percent, lead, seconds) =
            (tally.percent(), tally.mean_disc_lead(), entrant.time.as_secs_f64());
        let (elo, error) = match (rating.low, rating.high) {
            (Some(_), Some(_)) => (format!("{:.0}", rating.elo), format!("{:.0}", rating.error)),
            (Some(low), None) => (format!(">{low:.0}"), String::new()),
            (None, Some(high)) => (format!("<{high:.0}"), String::new()),
            (None, None) => ("?".to_owned(), String::new()),
        };
        say!(
            "{:width$} {elo:>6} {error:>5} {counts} {percent:>5.1}% {lead:>+7.2} {:>8} {seconds:>6.1}s",
            entrant.name,
            entrant.forfeits
        )?;
    }
    Ok(())
}

fn json_totals(standings: &Standings, sprt: Option<Sprt>, warnings: &[String]) -> Result<()> {
    let tally = first_tally(standings);
    let elo = Elo::of(tally.pairs);
    let players = ratings(standings).into_iter().map(|rating| {
        let (entrant, tally) =
            (&standings.entrants[&rating.player], standings.tally_of(rating.player));
        json!({
            "name": entrant.name,
            "rating": rating.elo,
            "rating_error": rating.error,
            "rating_low": rating.low,
            "rating_high": rating.high,
            "games": tally.games(),
            "points": tally.points(),
            "forfeits": entrant.forfeits,
            "seconds": entrant.time.as_secs_f64(),
        })
    });
    say_json(&json!({
        "games": tally.games(),
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "forfeits": tally.forfeits,
        "pairs": tally.pairs,
        "elo": elo.map(|elo| elo.difference),
        "elo_error": elo.map(|elo| elo.error),
        "elo_low": elo.and_then(|elo| elo.low),
        "elo_high": elo.and_then(|elo| elo.high),
        "normalized_elo": elo.and_then(|elo| Some(elo.normalized?.0)),
        "normalized_elo_error": elo.and_then(|elo| Some(elo.normalized?.1)),
        "los": elo.map(|elo| elo.likelihood_of_superiority),
        "mean_disc_lead": tally.mean_disc_lead(),
        "sprt": sprt.map(|test| json!({
            "llr": test.log_likelihood_ratio(tally.pairs),
            "accepted": test.decision(tally.pairs),
            "lower_bound": test.bounds().0,
            "upper_bound": test.bounds().1,
            "model": test.model,
        })),
        "players": players.collect::<Vec<_>>(),
        "warnings": warnings,
    }))
}
