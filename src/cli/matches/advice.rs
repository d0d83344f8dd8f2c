//! What to tell the user when a result may not reflect play, and what to change.

use crate::arena::{
    Caveat, Fault, Kind, Player, PlayerFailure, Standings, TIMED_DEPTH, spell_time,
};
use crate::engine::Limits;

/// A player that keeps to its clock uses well over this share of it.
const LEAST_SHARE_OF_TIME: f64 = 0.25;
/// Fewer repeated games than this share hardly change the error.
const MOST_REPEATS: f64 = 0.1;

pub fn caveat(name: &str, caveat: Caveat) -> String {
    const FRACTIONS: &str = "if it reads fractions of a second, add --fractional-clock";
    match caveat {
        Caveat::NoDepth => format!(
            "--depth does not apply to {name}, as GTP has none; give it in the engine's own command"
        ),
        Caveat::NoNodeLimit => {
            format!("--nodes does not apply to {name}, as neither protocol has a node limit")
        }
        Caveat::RoundedUp { asked, given } => format!(
            "{name} gets {} in place of {}, as GTP has only whole seconds; {FRACTIONS}",
            spell_time(given),
            spell_time(asked)
        ),
        Caveat::IncrementUnannounced => {
            format!("{name} cannot be told its exact increment, and only sees its clock rise by it")
        }
        Caveat::MoveTimeAsClock => format!(
            "{name} is told its time for a move as the rest of a clock, and may use little of it; \
             {FRACTIONS}"
        ),
        Caveat::NoClock => format!(
            "{name} refuses time_settings, so it cannot know the time that it must keep to; \
             limit it in its own command"
        ),
    }
}

/// The engine's last lines and the remedy, each on a line of its own that starts with a line end.
pub fn explanation(failure: &PlayerFailure, player: &Player) -> String {
    let PlayerFailure { fault, last_output, .. } = failure;
    let mut text = String::new();
    if let Some(status) = &last_output.exit_status {
        text += &format!("\nIt ended with {status}.");
    }
    // Ordinary replies explain nothing, but an engine may print its complaints among them.
    let (stream, lines) = match fault {
        Fault::Exited | Fault::Silent if last_output.stderr.is_empty() => {
            ("stdout", &last_output.stdout)
        }
        _ => ("stderr", &last_output.stderr),
    };
    if !lines.is_empty() {
        text += &format!("\nIts last lines on {stream}:\n  {}", lines.join("\n  "));
    }
    text + "\n" + &remedy(fault, &player.kind, player.terms)
}

fn remedy(fault: &Fault, kind: &Kind, terms: Limits) -> String {
    let protocol = if matches!(kind, Kind::Gtp(_)) { "GTP" } else { "the NBoard protocol" };
    match (fault, kind) {
        (_, Kind::Level(..)) => "The machine may be too busy for this clock. Lower --concurrency, \
                                 raise --margin, or limit the search with --nodes."
            .to_owned(),
        (Fault::Overstepped, Kind::NBoard(_)) if terms.depth.is_none() => format!(
            "It was told depth {TIMED_DEPTH}, so that only its clock would limit it. If it ignores \
             clocks, as NTest and Edax do, give it a depth that it can finish in time, as in \
             'NAME --depth 12 nboard:COMMAND'."
        ),
        (Fault::Overstepped, Kind::NBoard(_)) => {
            "Lower its --depth, or give it more time or a larger --margin.".to_owned()
        }
        (Fault::Overstepped, _) => {
            "Lower its level in its own command, or give it more time or a larger --margin."
                .to_owned()
        }
        (Fault::NotRun(_) | Fault::Exited, _) => format!(
            "Check that its command starts it in {protocol}, and that --dir names the folder with \
             its files."
        ),
        (Fault::Silent, _) => format!(
            "Check that it speaks {protocol} and flushes its output after each reply. If it is \
             only slow, raise --timeout or lower its depth."
        ),
        (Fault::Illegal(_) | Fault::Refused(_) | Fault::Resigned, _) => {
            "It may misread the game: row 1 is at the top, and Black starts on d5 and e4. \
             --log-file FILE records what it was told."
                .to_owned()
        }
    }
}

/// A warning for each player that leaves most of its time unused.
pub fn unused_time(standings: &Standings) -> impl Iterator<Item = String> {
    standings.entrants.values().filter_map(|entrant| {
        let share = entrant.share_of_time_used()?;
        small_share(share, entrant.has_search_limit).map(|text| format!("{} {text}", entrant.name))
    })
}

/// `None` if a player that uses this share of its time is taken to follow its clock.
pub fn small_share(share: f64, has_search_limit: bool) -> Option<String> {
    let cause = match has_search_limit {
        true => "its limit on depth or nodes ends its searches first",
        false => "it may ignore or misread this kind of clock",
    };
    (share < LEAST_SHARE_OF_TIME)
        .then(|| format!("used only {:.1}% of its time; {cause}", 100.0 * share))
}

/// Every reason to doubt the totals.
pub fn doubts(standings: &Standings) -> Vec<String> {
    let forfeits = standings.entrants.iter().filter_map(|(&player, entrant)| {
        let (faults, games) =
            (entrant.forfeits - entrant.resignations, standings.tally_of(player).games());
        (faults > 0).then(|| {
            format!(
                "{} forfeited {faults} of its {games} games; they count as losses, so the result \
                 does not reflect play alone",
                entrant.name
            )
        })
    });
    let share = standings.share_of_repeats();
    let repeats = (share >= MOST_REPEATS).then(|| {
        format!(
            "{:.0}% of the games repeat an earlier one, so the result is less certain than \
             stated; use more openings",
            100.0 * share
        )
    });
    forfeits.chain(unused_time(standings)).chain(repeats).collect()
}
