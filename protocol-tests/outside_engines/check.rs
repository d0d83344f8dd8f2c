//! `montano match --check`.

use super::write_mock;
use crate::support::*;

/// The steps that fail for a mock with this hook, and all that was printed.
fn failures(protocol: &str, hook: &str) -> (Vec<String>, String) {
    let folder = Folder::new();
    write_mock(&folder, hook);
    let run =
        folder.run(&format!("match --check '{protocol}:sh mock.sh' --margin 1m --timeout 1m"));
    let steps: Vec<String> =
        after("FAILED  ", &run.out).iter().map(|line| line[..16].trim().to_owned()).collect();
    assert_eq!(run.status, i32::from(!steps.is_empty()), "{run:?}");
    (steps, run.out)
}

#[test]
fn a_sound_engine_passes_every_step_that_its_protocol_has() {
    for (protocol, passed) in [("nboard", 8), ("gtp", 7)] {
        let (_, output) = failures(protocol, ":");
        assert!(after("ok ", &output).len() == passed && output.contains("as Mock"), "{output}");
    }
}

#[test]
fn each_fault_shows_at_its_own_step() {
    let cases = [
        ("gtp", "echo 'no weights' >&2; exit", &["start-up"][..], "no weights"),
        (
            "gtp",
            r"[ $asked = 0 ] || { printf '= A8\n\n' >&3; continue; }",
            &["move as Black"],
            "row 1",
        ),
        ("nboard", r"case $line in *PA*) exit ;; esac", &["pass", "end of a game"], "exited"),
        (
            "nboard",
            "case $line in *'BO[8 '*' O]'*) continue ;; esac",
            &["set-up position"],
            "--openings",
        ),
        ("gtp", "case $line in time_left*1) exit ;; esac", &["time for a move"], "--move-time"),
    ];
    for (protocol, hook, expected, remedy) in cases {
        let (steps, output) = failures(protocol, hook);
        assert!(steps[0] == expected[0] && steps.len() <= expected.len(), "{output}");
        assert!(output.contains(remedy), "{output}");
    }
}

#[test]
fn an_engine_that_ignores_clocks_fails_only_there() {
    let folder = Folder::new();
    write_mock(
        &folder,
        r#"[ "$line" != "set depth 60" ] || deep=1; [ "$deep$line" != 1go ] || sleep 600"#,
    );
    let run = folder.run("match --check 'nboard:sh mock.sh' --timeout 1m --json");
    assert_eq!(run.status, 1);
    let failed: Vec<&str> = run.out.lines().filter(|line| line.contains("FAILED")).collect();
    assert!(failed.len() == 2 && failed.iter().all(|line| line.contains("--depth 12")), "{run:?}");
}
