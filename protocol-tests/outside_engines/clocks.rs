//! What outside engines are told about their time. The margin is so wide that no clock is raced.

use super::{with_rogue, write_mock};
use crate::matches::tag;
use crate::support::*;

/// Plays a pair of games against the mock. Returns the run and the folder.
fn play(protocol: &str, options: &str) -> (Run, Folder) {
    let folder = with_rogue(":");
    let players = format!("easy '{protocol}:sh mock.sh'");
    let run = folder.run(&format!("match {players} --games 2 --margin 1m --out log {options}"));
    assert!(run.status == 0 && run.out.contains("forfeits 0"), "{run:?}");
    (run, folder)
}

/// The mover's clock as NBoard and NTest find it. They read only whole numbers in `TI`.
fn replayed_clock(game: &str) -> f64 {
    let seconds =
        |part: &str| part.split(':').fold(0, |sum, field| 60 * sum + field.parse::<u32>().unwrap());
    let parts: Vec<f64> = tag(game, "TI").split('/').map(|part| seconds(part).into()).collect();
    let moves = game.split(']').filter(|tag| tag.starts_with("B[") || tag.starts_with("W["));
    let own = moves.collect::<Vec<_>>().into_iter().rev().skip(1).step_by(2).rev();
    own.fold(parts[0], |left, played| {
        let left = left - played.split('/').nth(2).map_or(0.0, |time| time.parse().unwrap());
        assert!(left >= 0.0, "{game}");
        left + parts[1]
    })
}

#[test]
fn an_nboard_engine_finds_the_referees_clock_in_whole_numbers_and_move_times() {
    for (options, main, increment) in
        [("--game-time 15s", 15.0, 0.0), ("--game-time 20.5s --increment 1100ms", 20.5, 1.1)]
    {
        let (_, folder) = play("nboard", options);
        let (log, told) = (folder.read("log"), folder.read("told"));
        // The mock has White in the first game.
        let moves = log.lines().next().unwrap().split(']').filter(|tag| tag.starts_with("W["));
        let times: Vec<f64> = moves.filter_map(|tag| tag.split('/').nth(2)?.parse().ok()).collect();
        assert!(times.len() > 5);
        times.iter().zip(after("set game ", &told)).fold(main, |left, (time, game)| {
            assert!((-1e-6..0.0011).contains(&(left - replayed_clock(game))), "{left}: {game}");
            left - time + increment
        });
    }
}

#[test]
fn without_a_clock_an_nboard_engine_is_told_the_timeout() {
    let (_, folder) = play("nboard", "--timeout 90s");
    let told = folder.read("told");
    assert!(told.contains("set depth 12") && folder.read("log").contains("depth:12"));
    assert!(after("set game ", &told).into_iter().all(|game| replayed_clock(game) == 90.0));
}

#[test]
fn a_gtp_engine_gets_the_whole_second_that_it_is_told_and_that_is_said() {
    let (run, folder) = play("gtp", "--move-time 300ms --depth 4 --nodes 9");
    for warning in ["Mock gets 1s in place of 300ms", "--depth does not apply", "--nodes does not"]
    {
        assert!(run.err.contains(warning), "{run:?}");
    }
    assert!(folder.read("told").contains("time_settings 0 1 1\n"));
    assert!(
        folder.read("log").contains(
            "white-terms=engine:Mock_0.1.0,move-time:1s,"
                .replace("0.1.0", env!("CARGO_PKG_VERSION"))
                .as_str()
        )
    );
}

#[test]
fn fractions_go_to_the_engines_that_read_them() {
    let (run, folder) = play("gtp", "--move-time 300ms --fractional-clock");
    assert!(folder.read("told").contains("time_left white 0.3 1") && !run.err.contains("in place"));
    let (_, folder) = play("nboard", "--move-time 300ms --fractional-clock");
    assert!(folder.read("told").contains("TI[0.3/0.3/0:00]"));

    let player = format!("gtp:\"{MONTANO}\" --level easy");
    let options = "--games 2 --move-time 300ms --margin 1m --log-file traffic";
    folder.run(&format!("match easy '{player}' {options}")).text();
    assert!(folder.read("traffic").contains("time_settings 0 0.3 1"));
}

#[test]
fn a_side_that_leaves_its_time_unused_is_pointed_out_also_in_a_report() {
    let (run, folder) = play("gtp", "--move-time 1h");
    for warnings in [run.err, folder.run("match --report log").err] {
        assert!(warnings.starts_with("warning: Mock used only 0.0% of its time"), "{warnings}");
        assert_eq!(warnings.lines().count(), 1);
    }
}

#[test]
fn an_engine_that_refuses_its_clock_is_pointed_out() {
    let folder = Folder::new();
    write_mock(&folder, "case $line in time_*) line=unknown ;; esac");
    let run = folder.run("match easy 'gtp:sh mock.sh' --games 2 --game-time 1h");
    assert!(run.status == 0 && run.err.contains("Mock refuses time_settings"), "{run:?}");
}
