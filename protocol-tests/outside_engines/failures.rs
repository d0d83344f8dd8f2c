//! Engines that do not start, or that forfeit. A short time limit is set only for an engine that
//! never answers, so no test depends on the machine's speed.

use super::{with_rogue, write_mock};
use crate::support::*;

const MISDEEDS: [(&str, &str); 2] =
    [("exit", "exited"), (r"printf '= D4\n\n' >&3", "played an illegal move: d4")];

#[test]
fn an_engine_that_cannot_start_stops_the_match_with_its_stderr() {
    run("match easy gtp:./no-such-engine").fails(1, "no-such-engine");
    run("match easy 'x --dir nowhere gtp:sh'").fails(1, "nowhere is not a folder");
    let folder = Folder::new();
    folder.write("broken.sh", r"seq 50 >&2; printf 'no \033[1mweights' >&2; exit 3");
    for protocol in ["gtp", "nboard"] {
        let run =
            folder.run(&format!("match '{protocol}:sh broken.sh' easy --sprt 0,50 --out log"));
        for part in ["did not start", "status: 3", "  50\n  no  [1mweights\n", "--dir", "--check"] {
            run.fails(1, part);
        }
        assert!(run.out.is_empty() && !run.err.contains("  1\n") && folder.read("log").is_empty());
    }
}

#[test]
fn an_engine_of_the_other_protocol_is_shown_with_its_answers() {
    let folder = Folder::new();
    folder.write("gtp.sh", format!("head -n 1 | '{MONTANO}' -gtp"));
    let run = folder.run("match easy 'nboard:sh gtp.sh'");
    run.fails(1, "? unknown command");
    run.fails(1, "in the NBoard protocol");
}

#[test]
fn an_engine_that_never_answers_has_fallen_silent() {
    let run = run("match easy 'nboard:sleep 600' --timeout 100ms");
    run.fails(1, "it fell silent");
    run.fails(1, "speaks the NBoard protocol");
}

#[test]
fn one_forfeit_is_counted_with_a_warning_and_the_engine_is_restarted() {
    for (misdeed, reason) in MISDEEDS {
        let folder = with_rogue(&format!("[ -e failed ] || {{ touch failed; {misdeed}; }}"));
        let run = folder.run("match easy 'gtp:sh mock.sh' --games 2 --out log --json");
        assert!(run.err.contains("warning: Mock forfeited 1 of its 2 games"), "{run:?}");
        let totals = run.last_json();
        assert!(totals["games"] == 2 && totals["forfeits"] == 1, "{totals}");
        assert!(totals["warnings"][0].as_str().unwrap().contains("forfeited"));
        assert!(folder.read("log").matches(reason).count() == 1);
    }
}

#[test]
fn forfeits_from_the_start_stop_the_match_and_leave_a_log_to_resume() {
    let folder = with_rogue("echo 'out of memory' >&2; exit");
    let command = "match easy 'gtp:sh mock.sh' --sprt 0,50 --games 4 --out log --resume --json";
    let run = folder.run(&format!("{command} --concurrency 2"));
    run.fails(1, "Mock forfeited 2 games in a row: it exited");
    run.fails(1, "out of memory");
    assert!(run.out.is_empty() && folder.read("log").is_empty());

    write_mock(&folder, ":");
    let totals = folder.run(command).last_json();
    assert!(totals["games"] == 4 && totals["forfeits"] == 0, "{totals}");
}

#[test]
fn two_broken_engines_do_not_vouch_for_each_other() {
    let folder = Folder::new();
    write_mock(&folder, "[ $asked = 0 ] || exit");
    folder.run("match 'gtp:sh mock.sh' 'gtp:sh mock.sh'").fails(1, "2 games in a row");
    folder.run("match 'gtp:sh mock.sh' 'gtp:sh mock.sh' --games 2").fails(1, "its only game");
}

#[test]
fn an_engine_that_breaks_later_stops_the_match_and_keeps_the_games_before() {
    let folder = Folder::new();
    write_mock(&folder, r#"[ $asked = 0 ] || [ "$(grep -c clear_board told)" -le 2 ] || exit"#);
    let run = folder.run("match easy 'gtp:sh mock.sh' --out log");
    run.fails(1, "forfeited 10 games in a row");
    assert!(run.out.contains(": 2 games") && folder.read("log").lines().count() == 2);
}

#[test]
fn to_resign_is_no_failure_unless_it_is_all_that_an_engine_does() {
    let resign = r"printf '= resign\n\n' >&3; continue";
    let run = with_rogue(resign).run("match easy 'gtp:sh mock.sh' --games 4 --json");
    assert!(!run.err.contains("warning") && run.last_json()["wins"] == 4);
    let folder = Folder::new();
    write_mock(&folder, &format!("[ $asked = 0 ] || {{ {resign}; }}"));
    folder.run("match easy 'gtp:sh mock.sh'").fails(1, "it resigned");
}

#[test]
fn an_engine_that_fails_with_one_colour_gets_no_verdict() {
    let folder = Folder::new();
    let resign = r"printf '= resign\n\n' >&3; continue";
    write_mock(&folder, &format!("case $line in genmove\\ [wW]*) {resign} ;; esac"));
    let play = |options: &str| folder.run(&format!("match easy 'gtp:sh mock.sh' {options}"));
    play("--games 4").fails(0, "Mock forfeited 2 of its 4 games");
    play("--games 100").fails(1, "it resigned");
    play("--out log --log-file ./log").fails(2, "cannot hold both");
}

#[test]
fn an_nboard_engine_that_ignores_its_clock_is_told_to_get_a_depth() {
    let folder = Folder::new();
    write_mock(&folder, "[ $asked = 0 ] || sleep 600");
    let run = folder.run("match easy 'x --game-time 100ms nboard:sh mock.sh'");
    run.fails(1, "overstepped its time");
    run.fails(1, "--depth 12");
}
