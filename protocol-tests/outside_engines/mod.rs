//! `montano match` with engines in other processes, well and badly behaved.

mod check;
mod clocks;
mod failures;
mod signals;

use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::support::*;

const RHINO: &str = "/usr/games/gtp-rhino";

/// Writes past the test harness, which hides what a passing test prints.
fn skip(what: &str) {
    _ = writeln!(std::io::stderr(), "skipped {what}");
}

/// Writes `mock.sh`, an engine named Mock that plays as Easy in either protocol.
///
/// It appends its input to the file `told`, and runs `hook` before it passes on each `$line`.
/// `$asked` counts the requests for a move, and is 0 on other lines. Descriptor 3 is its stdout.
fn write_mock(folder: &Folder, hook: &str) {
    let script = format!(
        r#"exec 3>&1
count=0
while read -r line; do
    echo "$line" >>told
    case $line in genmove*|go) count=$((count + 1)); asked=$count ;; *) asked=0 ;; esac
    {hook}
    echo "$line"
done | "{MONTANO}" --level easy --hash 1 | while read -r line; do
    case $line in *Montano*) line="${{line%%Montano*}}Mock" ;; esac
    echo "$line"
done
"#
    );
    folder.write("mock.sh", script);
}

/// A folder with a mock that runs `misdeed` when it is asked for its third move.
fn with_rogue(misdeed: &str) -> Folder {
    let folder = Folder::new();
    write_mock(&folder, &format!("if [ $asked = 3 ]; then {misdeed}; fi"));
    folder
}

#[test]
fn gtp_rhino_plays_a_real_match() {
    if !Path::new(RHINO).exists() {
        return skip("the match against gtp-rhino: install grhino");
    }
    let totals = run(&format!("match master 'gtp:{RHINO} -b 0 -l 1' --depth 4 --games 6 --json"))
        .last_json();
    assert!(totals["forfeits"] == 0 && totals["wins"].as_u64() >= Some(5), "{totals}");
}

#[test]
fn another_build_plays_the_same_games_through_either_protocol() {
    let lead = |player: &str| {
        let totals =
            run(&format!("match expert '{player}' --depth 2 --games 6 --json")).last_json();
        assert_eq!(totals["forfeits"], 0);
        totals["mean_disc_lead"].clone()
    };
    for protocol in ["gtp", "nboard"] {
        assert_eq!(lead(&format!("{protocol}:\"{MONTANO}\" --level easy")), lead("easy"));
    }
}

#[test]
fn a_slow_start_and_a_flood_on_stderr_do_no_harm() {
    let folder = with_rogue("seq 100000 >&2");
    folder.write("mock.sh", format!("sleep 1\n{}", folder.read("mock.sh")));
    let player = format!("slow --dir {} gtp:sh mock.sh", folder.path("").display());
    let options = format!("--games 2 --json --log-file {}", folder.path("traffic").display());
    let totals = run(&format!("match easy '{player}' {options}")).last_json();
    assert!(totals["forfeits"] == 0 && totals["players"][1]["name"] == "slow", "{totals}");
    assert!(folder.read("traffic").contains("< genmove black"));
}

#[test]
fn an_engine_goes_by_the_name_that_it_gives_and_another_cannot_resume_its_match() {
    let folder = with_rogue(":");
    let command = "match 'gtp:sh mock.sh' 'nboard:sh mock.sh' --games 2 --out log --resume";
    assert!(folder.run(command).text().starts_with("Mock against Mock #2: 2 games"));
    folder.write("mock.sh", folder.read("mock.sh").replace("Mock", "Other];)"));
    folder.run(command).fails(1, "Mock played with engine Mock_");
    assert!(folder.run(&command.replace("log", "new")).text().starts_with("Other),) against"));
    assert!(folder.run("match --report new").text().starts_with("Other),) against"));
}

#[test]
fn a_rating_checks_the_engine_and_never_takes_a_forfeit_for_weakness() {
    let rated = |hook: &str| {
        let folder = Folder::new();
        write_mock(&folder, hook);
        folder.run("match --rate 'gtp:sh mock.sh' --games 24 --json")
    };
    rated("[ $asked = 1 ] && exit").fails(1, "exited");
    rated("[ $asked = 100 ] && exit").fails(1, "so it gets no rating");
    // The check's seventh move is in an ending.
    let totals = rated("[ $asked = 7 ] && printf '= resign\\n\\n' >&3 && continue").last_json();
    assert!(totals["forfeits"] == 0 && totals["games"] == 24, "{totals}");
    let totals = rated("[ $asked = 450 ] && exit").last_json();
    assert!(totals["forfeits"] == 1 && totals["games"] == 22, "{totals}");
}

#[test]
fn the_script_spreads_a_match_over_local_jobs() {
    if Command::new("parallel").arg("--version").output().is_err() {
        return skip("the spread match: install GNU parallel");
    }
    let folder = Folder::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/spread-match.sh");
    let spread =
        folder.shell(&format!("'{script}' logs 3 2/: 'hard --depth 2' easy --games 12")).text();
    let whole = folder.run("match 'hard --depth 2' easy --games 12").text();
    assert_eq!(spread.split("Time used").next(), whole.split("Time used").next());
}
