//! One player's record, as text or JSON.

use anyhow::Result;
use serde_json::{Value, json};

use crate::board::Position;
use crate::book::names::opening_name;
use crate::cli::output::{counted, json_color, json_discs, say, say_json, spell_moves};
use crate::formats::spell_board;
use crate::study::{DecisionLosses, DiscsLost, Habit, PlayerRecord};

const PHASES: [(&str, &str); 3] = [("opening", "1-20"), ("midgame", "21-40"), ("endgame", "41-60")];
const OPENINGS_SHOWN: usize = 10;

/// As in `Ann Lee: 12 games`.
pub fn title(PlayerRecord { player, names, games, .. }: &PlayerRecord) -> String {
    let names = Vec::from_iter(names.iter().cloned());
    let name = if player.is_named() { names.join(", ") } else { player.to_string() };
    format!("{name}: {}", counted(*games, "game"))
}

pub fn to_json(record: &PlayerRecord) -> Value {
    let hundredths = |discs: f64| (100.0 * discs).round() / 100.0;
    let row = |[kind, count, mean]: [&str; 3], name: Option<&str>, lost: DiscsLost| {
        let (all, each) = (hundredths(lost.discs), hundredths(lost.mean()));
        json!({ kind: name, count: lost.count, "loss": all, mean: each })
    };
    let phases = (PHASES.into_iter().zip(record.phases))
        .map(|(name, lost)| row(["phase", "moves", "loss_per_move"], Some(name.0), lost));
    let openings = (record.openings().into_iter())
        .map(|(name, lost)| row(["opening", "games", "loss_per_game"], name, lost));
    let decisions = record.decisions().into_iter().map(|lost| {
        json!({
            "kind": lost.kind.to_string(),
            "mistakes": lost.mistakes,
            "loss": hundredths(lost.discs),
            "peers_loss": lost.peers_discs.map(hundredths),
        })
    });
    json!({
        "player": record.player.to_string(),
        "names": record.names,
        "games": record.games,
        "phases": Vec::from_iter(phases),
        "openings": Vec::from_iter(openings),
        "decisions": Vec::from_iter(decisions),
        "peers": record.peers().map(|level| level.to_string()),
        "recurring": Vec::from_iter(record.recurring().into_iter().map(habit_json)),
    })
}

fn habit_json(habit: &Habit) -> Value {
    let position = habit.before.position();
    let wrong = habit.wrong_moves.iter();
    let wrong = wrong.map(|(played, count)| json!({ "move": played.to_string(), "count": count }));
    json!({
        "board": spell_board(position),
        "moves": spell_moves(habit.before.moves()),
        "number": habit.before.move_number(),
        "color": json_color(position.turn),
        "opening": opening_name(&habit.before),
        "move": habit.played().to_string(),
        "count": habit.count(),
        "loss": json_discs(habit.loss),
        "best": habit.best.to_string(),
        "wrong_moves": Vec::from_iter(wrong),
        "games": habit.games,
    })
}

/// The wrong moves, as in `c5` or `c5, d3`.
fn wrong_moves(habit: &Habit) -> String {
    Vec::from_iter(habit.wrong_moves.iter().map(|wrong| wrong.0.to_string())).join(", ")
}

pub fn print(record: &PlayerRecord, as_json: bool) -> Result<()> {
    if as_json {
        return say_json(&to_json(record));
    }
    let figures =
        |lost: DiscsLost| format!("{:>5} {:>11.1} {:>9.2}", lost.count, lost.discs, lost.mean());
    say!("\n{}\n\nphase            moves  discs lost  per move", title(record))?;
    for ((name, moves), lost) in PHASES.into_iter().zip(record.phases) {
        say!("{name} {moves:8} {}", figures(lost))?;
    }
    say!("\n{:34} games  discs lost  per game", "opening, up to move 20")?;
    for (name, lost) in record.openings().into_iter().take(OPENINGS_SHOWN) {
        say!("{:34} {}", name.unwrap_or("(none, or given)"), figures(lost))?;
    }
    print_decisions(record)?;
    print_habits(&record.recurring())
}

fn print_decisions(record: &PlayerRecord) -> Result<()> {
    let peers = record.peers().map(|level| format!("  {level}")).unwrap_or_default();
    say!("\ndecision       mistakes  discs lost  per game{peers}")?;
    let per_game = |discs: f64| discs / record.games as f64;
    for DecisionLosses { kind, mistakes, discs, peers_discs, .. } in record.decisions() {
        let peers =
            peers_discs.map(|discs| format!("{:>10.1}", per_game(discs))).unwrap_or_default();
        say!("{kind:14} {mistakes:>8} {discs:>11.1} {:>9.1}{peers}", per_game(discs))?;
    }
    record.peers().map_or(Ok(()), |level| {
        say!("The last column is what {level} would lose per game in the same positions.")
    })
}

fn print_habits(habits: &[&Habit]) -> Result<()> {
    if habits.is_empty() {
        return say!("\nNo position had a mistake more than once.");
    }
    say!("\nMistakes that recur\nplayed      times  discs lost  better  after")?;
    for habit @ Habit { before, best, loss, .. } in habits {
        let opening = opening_name(before).map(|name| format!(" ({name})")).unwrap_or_default();
        let place = match before.start() {
            Position::START => before.to_string(),
            _ => spell_board(before.position()),
        };
        let (played, count, lost) = (wrong_moves(habit), habit.count(), loss.discs());
        say!("{played:10} {count:>6} {lost:>11.1}  {best:6}  {place}{opening}")?;
    }
    Ok(())
}
