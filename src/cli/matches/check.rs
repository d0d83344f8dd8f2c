//! `montano match --check`: says what an engine can do, and what to change.

use anyhow::{Result, ensure};
use serde_json::json;

use super::advice;
use crate::arena::check::{self, Finding, Step};
use crate::arena::{Kind, Player, Rules, spell_time};
use crate::cli::output::{say, say_json};

pub fn run(players: &[Player], rules: Rules, json: bool) -> Result<()> {
    use Step::{Black, GameClock, GameEnd, MoveTime, Pass, SetUp, White};
    let (steps, mut failures) = ([Black, White, Pass, SetUp, GameClock, MoveTime, GameEnd], 0);
    for player in players {
        check::check(player, player.terms, &steps, rules, |step, finding, caveats| {
            let mut warnings: Vec<String> =
                caveats.iter().map(|&caveat| advice::caveat(&player.name, caveat)).collect();
            let (verdict, detail) = describe(step, &finding, player, &mut warnings);
            failures += usize::from(matches!(finding, Finding::Failed(_)));
            if json {
                return say_json(&json!({
                    "player": player.name,
                    "step": title(step),
                    "verdict": verdict,
                    "detail": detail,
                    "warnings": warnings,
                }));
            }
            let lines = warnings.iter().fold(detail, |all, warning| all + "\nwarning: " + warning);
            say!("{verdict:7} {:16} {}", title(step), lines.replace('\n', "\n        "))
        })?;
    }
    ensure!(failures == 0, "the check failed at {failures} of its steps");
    Ok(())
}

pub fn title(step: Step) -> &'static str {
    match step {
        Step::StartUp => "start-up",
        Step::Black => "move as Black",
        Step::White => "move as White",
        Step::Pass => "pass",
        Step::SetUp => "set-up position",
        Step::GameClock => "game clock",
        Step::MoveTime => "time for a move",
        Step::GameEnd => "end of a game",
    }
}

/// The verdict in one word, and the details.
fn describe(
    step: Step,
    finding: &Finding,
    player: &Player,
    warnings: &mut Vec<String>,
) -> (&'static str, String) {
    match finding {
        Finding::Started { name, time } => {
            ("ok", format!("{:.2} s, as {name}", time.as_secs_f64()))
        }
        Finding::Moved { time, terms } => {
            if let Some(allowed) = terms.move_time {
                let has_limit =
                    matches!(player.kind, Kind::NBoard(_)) && player.terms.depth.is_some();
                let unused = advice::small_share(time.div_duration_f64(allowed), has_limit);
                warnings.extend(unused.map(|text| format!("it {text}")));
            }
            let clock = terms.move_time.or(terms.game_time);
            let clock = clock.map(|allowed| format!(" of {}", spell_time(allowed)));
            ("ok", format!("{:.2} s{}", time.as_secs_f64(), clock.unwrap_or_default()))
        }
        Finding::Impossible => ("skipped", "GTP cannot send one".to_owned()),
        Finding::Failed(failure) => {
            let scope = match step {
                Step::Pass if matches!(player.kind, Kind::Gtp(_)) => {
                    "\nPasses are not sent, so it must accept the same colour twice in a row."
                }
                Step::SetUp => "\nThis matters only for --openings with set-up boards.",
                Step::GameClock => "\nThis matters only with --game-time.",
                Step::MoveTime => "\nThis matters only with --move-time.",
                _ => "",
            };
            let explanation = advice::explanation(failure, player);
            ("FAILED", format!("it {}{explanation}{scope}", failure.fault))
        }
    }
}
