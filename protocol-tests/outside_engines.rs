//! `montano match` with engines in other processes, well and badly behaved.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::support::*;

const RHINO: &str = "/usr/games/gtp-rhino";

/// Writes past the test harness, which hides what a passing test prints.
fn skip(what: &str) {
    _ = writeln!(std::io::stderr(), "skipped {what}");
}

/// A GTP engine that plays as Easy, and runs `misdeed` when asked for its third move.
/// Descriptor 3 is its stdout.
fn write_rogue(folder: &Folder, misdeed: &str) {
    let script = format!(
        r#"exec 3>&1
asked=0
while read -r line; do
    case $line in genmove*) asked=$((asked + 1)); if [ $asked = 3 ]; then {misdeed}; fi ;; esac
    echo "$line"
done | "{MONTANO}" --level easy
"#
    );
    folder.write("rogue.sh", script);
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
fn a_bad_engine_forfeits_with_its_reason_and_is_restarted() {
    let cases = [
        ("exit", "--timeout 5s", "exited"),
        ("sleep 600", "--timeout 2s", "fell silent"),
        ("sleep 600", "--game-time 1s", "overstepped its time"),
        (r"printf '= D4\n\n' >&3", "", "played an illegal move: d4"),
    ];
    for (misdeed, options, reason) in cases {
        let folder = Folder::new();
        write_rogue(&folder, misdeed);
        let totals = folder
            .run(&format!("match easy 'gtp:sh rogue.sh' --games 2 --out log --json {options}"))
            .last_json();
        assert!(totals["wins"] == 2 && totals["forfeits"] == 2, "{totals}");
        assert_eq!(folder.read("log").matches(reason).count(), 2, "{}", folder.read("log"));
    }
}

#[test]
fn slow_start_up_and_a_flood_on_stderr_do_no_harm() {
    let folder = Folder::new();
    write_rogue(&folder, "seq 100000 >&2");
    folder.write("rogue.sh", format!("sleep 4\n{}", folder.read("rogue.sh")));
    let player = format!("slow --dir {} gtp:sh rogue.sh", folder.path("").display());
    let log = folder.path("traffic");
    let options = format!("--games 2 --game-time 3s --json --log-file {}", log.display());
    let totals = run(&format!("match easy '{player}' {options}")).last_json();
    assert!(totals["forfeits"] == 0 && totals["players"][1]["name"] == "slow", "{totals}");
    assert!(folder.read("traffic").contains("< genmove black"));
}

#[test]
fn no_child_outlives_a_killed_runner() {
    let folder = Folder::new();
    // The engine's grandchild holds a named pipe open, so its end shows as the pipe's.
    assert!(Command::new("mkfifo").arg(folder.path("alive")).status().unwrap().success());
    write_rogue(&folder, "sleep 600 >alive");
    let runner = folder.start("match easy 'gtp:sh rogue.sh' --timeout 10m");
    let mut alive = std::fs::File::open(folder.path("alive")).unwrap();
    drop(runner);
    let (sink, ended) = crossbeam_channel::bounded(1);
    std::thread::spawn(move || sink.send(std::io::copy(&mut alive, &mut std::io::sink())));
    assert!(ended.recv_timeout(std::time::Duration::from_secs(60)).is_ok());
}

#[test]
fn an_engine_that_cannot_start_is_named() {
    run("match easy gtp:./no-such-engine").fails(1, "no-such-engine");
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
