//! The whole loop of `montano train`, in small.

use std::time::Duration;

use crate::support::*;

const SMALL: &str = "train --from-scratch --depth 1 --solve 8 --hindsight 100 --sprt 0,300";

#[test]
fn the_loop_learns_from_the_rules_alone_and_keeps_only_what_passes() {
    let folder = Folder::new();
    let report = folder.run(&format!("{SMALL} --games 2400 --rounds 3 --out run --json")).json();
    let [.., last_round, verdict] = &report[..] else { panic!("{report:?}") };
    assert!(last_round["round"] == 3 && last_round["slope"].is_f64(), "{last_round}");
    assert!(verdict["generation"] == 1 && verdict["kept"] == true, "{verdict}");
    assert!(folder.bytes("run/best.bin") == folder.bytes("run/weights-1.bin"));
    let player = "'master --weights run/best.bin --no-book --depth 2'";
    let totals = folder.run(&format!("match {player} hard --games 60 --json")).last_json();
    assert!(totals["wins"].as_u64() > Some(42), "{totals}");

    // So few games cannot gain 400 Elo.
    let more = "train --weights run/best.bin --depth 1 --solve 8 --sprt 300,400 --games 64";
    let text = folder.run(&format!("{more} --rounds 1 --out more")).text();
    assert!(text.ends_with("which stays the best\n"), "{text}");
    assert!(folder.bytes("more/best.bin") == folder.bytes("run/best.bin"));
    assert!(folder.bytes("more/weights-1.bin") != folder.bytes("run/best.bin"));
}

#[test]
fn a_run_that_is_killed_and_sharded_gives_the_same_weights_and_refuses_other_settings() {
    let folder = Folder::new();
    let train = |options: &str| format!("{SMALL} --games 300 --rounds 3 {options}");
    folder.run(&train("--out whole")).text();

    folder.kill_once_saved(&train("--out parts"), "parts/checkpoint");
    folder.run(&train("--out parts --pace 50")).fails(1, "has --pace 100, not 50");
    folder.run(&train("--out parts --seed 2")).fails(1, "has --seed 1, not 2");
    folder.run(&train("--out parts --shard 2/2 --seed 2")).fails(1, "has --seed 1, not 2");
    folder.run(&train("--out parts --shard 2/2")).fails(1, "as 1/1, not 1/2");
    let mut leader = folder.command(&train("--out parts --shard 1/2 --threads 3")).spawn().unwrap();
    while !folder.read("parts/run.json").contains("\"shards\": 2") {
        assert!(leader.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    // The leader's count of generations is the one that holds.
    folder.run(&train("--out parts --shard 2/2 --generations 5")).text();
    assert!(leader.wait().unwrap().success());
    assert!(folder.bytes("parts/weights-1.bin") == folder.bytes("whole/weights-1.bin"));
    assert_eq!(folder.run(&train("--out parts")).text(), "");
}

#[test]
fn a_run_of_version_1_opens_and_no_other_folder_is_touched() {
    let folder = Folder::new();
    let train = || folder.run(&format!("{SMALL} --games 64 --rounds 1 --out ."));
    folder.write("best.bin", "precious");
    train().fails(1, "it holds other files");
    for (state, cause) in [
        ("precious", "not that of a Montano training run"),
        (r#"{"montano-train": 2}"#, "needs a newer Montano"),
        (
            r#"{"montano-train": 1, "settings": {"depth": "9"}, "round": 0, "shards": 1,
               "generations": 1, "verdicts":
               [{"generation": 1, "wins": 3, "draws": 2, "losses": 1, "kept": true}]}"#,
            "has --depth 9, not 1",
        ),
    ] {
        folder.write("run.json", state);
        train().fails(1, cause);
    }
    assert_eq!(folder.read("best.bin"), "precious");
    folder.run("train --games 100 --out run").fails(2, "--games must be 512 or more");
    folder.run("train --games 1000").fails(2, "--out");
}
