//! A match's games and totals, as text or JSON.

use anyhow::Result;
use serde_json::json;

use crate::arena::{Decision, Elo, GameResult, PlayedGame, Sprt, Standings, Tally, ratings};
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
        if json {
            say_json(&json!({
                "game": number,
                "number": move_number,
                "player": name,
                "move": reply.played.to_string(),
                "score": reply.score,
                "depth": reply.depth,
                "total_nodes": total,
            }))?;
        } else {
            say!(
                "{}  {name}",
                note_line(*move_number, reply.played, reply.score, reply.depth.as_deref(), *total)
            )?;
        }
    }
    if let Some(fault) = &result.forfeit {
        tell(format_args!(
            "game {number}: {} forfeits: it {fault}",
            if result.margin < 0 { black } else { white }
        ));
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

fn elo_text(elo: Option<Elo>) -> String {
    match elo {
        None => "Elo unknown: no pair of games is complete".to_owned(),
        Some(Elo { low: Some(low), high: None, .. }) => format!("Elo at least {low:+.0}"),
        Some(Elo { low: None, high: Some(high), .. }) => format!("Elo at most {high:+.0}"),
        Some(elo) => format!("Elo {:+.1} +/- {:.1}", elo.difference, elo.error),
    }
}

pub fn running_score(standings: &Standings, sprt: Option<Sprt>) -> String {
    let tally = standings.tally_of(0);
    let ratio = sprt.map(|test| format!(", LLR {:.2}", test.log_likelihood_ratio(tally.pairs)));
    format!("{}, {}{}", score(&tally), elo_text(Elo::of(tally.pairs)), ratio.unwrap_or_default())
}

pub fn totals(standings: &Standings, sprt: Option<Sprt>, json: bool) -> Result<()> {
    if json {
        return json_totals(standings, sprt);
    }
    if standings.entrants.len() > 2 {
        return table(standings);
    }
    let tally = standings.tally_of(standings.entrants.keys().next().copied().unwrap_or(0));
    let names: Vec<&str> =
        standings.entrants.values().map(|entrant| entrant.name.as_str()).collect();
    say!("{}: {} games, {}", names.join(" against "), tally.games(), score(&tally))?;
    let elo = Elo::of(tally.pairs);
    let superiority = elo.map(|elo| {
        format!(" (95%), likelihood of superiority {:.1}%", 100.0 * elo.likelihood_of_superiority)
    });
    say!("{}{}", elo_text(elo), superiority.unwrap_or_default())?;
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
    if let Some(test) = sprt {
        let verdict = match test.decision(tally.pairs) {
            Some(Decision::H0) => format!("H0 accepted (Elo {} or less)", test.elo0),
            Some(Decision::H1) => format!("H1 accepted (Elo {} or more)", test.elo1),
            None => "undecided".to_owned(),
        };
        say!(
            "SPRT: {verdict}; LLR {:.2} with bounds +/- {:.2}",
            test.log_likelihood_ratio(tally.pairs),
            Sprt::bound()
        )?;
    }
    Ok(())
}

fn table(standings: &Standings) -> Result<()> {
    let width = standings
        .entrants
        .values()
        .map(|entrant| entrant.name.chars().count())
        .max()
        .unwrap_or(0)
        .max(6);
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
        say!(
            "{:width$} {:>6.0} {:>5.0} {counts} {percent:>5.1}% {lead:>+7.2} {:>8} {seconds:>6.1}s",
            entrant.name,
            rating.elo,
            rating.error,
            entrant.forfeits
        )?;
    }
    Ok(())
}

fn json_totals(standings: &Standings, sprt: Option<Sprt>) -> Result<()> {
    let tally = standings.tally_of(0);
    let elo = Elo::of(tally.pairs);
    let players = ratings(standings).into_iter().map(|rating| {
        let (entrant, tally) =
            (&standings.entrants[&rating.player], standings.tally_of(rating.player));
        json!({
            "name": entrant.name,
            "rating": rating.elo,
            "rating_error": rating.error,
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
        "los": elo.map(|elo| elo.likelihood_of_superiority),
        "mean_disc_lead": tally.mean_disc_lead(),
        "sprt": sprt.map(|test| json!({
            "llr": test.log_likelihood_ratio(tally.pairs),
            "accepted": test.decision(tally.pairs),
        })),
        "players": players.collect::<Vec<_>>(),
    }))
}
