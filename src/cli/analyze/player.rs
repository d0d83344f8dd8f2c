//! One player's record, as text or JSON.

use anyhow::Result;
use serde_json::json;

use crate::cli::output::{counted, say, say_json};
use crate::study::{DiscsLost, PlayerRecord};

const PHASES: [(&str, &str); 3] = [("opening", "1-20"), ("midgame", "21-40"), ("endgame", "41-60")];
const OPENINGS_SHOWN: usize = 10;

pub fn print(record: &PlayerRecord, as_json: bool) -> Result<()> {
    let PlayerRecord { player, names, games, .. } = record;
    let (phases, openings) = (PHASES.into_iter().zip(record.phases), record.openings().into_iter());
    if as_json {
        let hundredths = |discs: f64| (100.0 * discs).round() / 100.0;
        let row = |[kind, count, mean]: [&str; 3], name: Option<&str>, lost: DiscsLost| {
            let (all, each) = (hundredths(lost.discs), hundredths(lost.mean()));
            json!({ kind: name, count: lost.count, "loss": all, mean: each })
        };
        let phases =
            phases.map(|(name, lost)| row(["phase", "moves", "loss_per_move"], Some(name.0), lost));
        let openings =
            openings.map(|(name, lost)| row(["opening", "games", "loss_per_game"], name, lost));
        return say_json(&json!({
            "player": player.to_string(),
            "names": names,
            "games": games,
            "phases": Vec::from_iter(phases),
            "openings": Vec::from_iter(openings),
        }));
    }
    let figures =
        |lost: DiscsLost| format!("{:>5} {:>11.1} {:>9.2}", lost.count, lost.discs, lost.mean());
    let names = Vec::from_iter(names.iter().cloned());
    let title = if (1..=5).contains(&names.len()) { names.join(", ") } else { player.to_string() };
    say!("\n{title}: {}\n\nphase            moves  discs lost  per move", counted(*games, "game"))?;
    for ((name, moves), lost) in phases {
        say!("{name} {moves:8} {}", figures(lost))?;
    }
    say!("\n{:34} games  discs lost  per game", "opening, up to move 20")?;
    for (name, lost) in openings.take(OPENINGS_SHOWN) {
        say!("{:34} {}", name.unwrap_or("(none, or given)"), figures(lost))?;
    }
    Ok(())
}
