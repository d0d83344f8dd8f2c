//! `montano train`, end to end and in small.

use crate::support::*;

const SELFPLAY: &str = "train selfplay --from-scratch --depth 1 --solve 8 --hindsight 100";

#[test]
fn a_tiny_training_learns_from_the_rules_alone() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --games 2000 --out data")).text();
    let epochs = folder.run("train fit data --out weights --epochs 3 --json").json();
    let error = |epoch: usize| epochs[epoch]["validation_error"].as_f64().unwrap();
    assert!(error(2) < error(0) && epochs[2]["error_by_empties"][1].is_f64());

    folder.run("train calibrate data --weights weights --positions 20 --depth 4").text();
    let totals =
        folder.run("match 'master --weights weights --no-book --depth 2' hard --games 60 --json");
    assert!(totals.last_json()["wins"].as_u64() > Some(42));

    let mut damaged = folder.bytes("weights");
    folder.write("cut", &damaged[..1000]);
    damaged[1000] ^= 1;
    folder.write("flipped", damaged);
    for name in ["cut", "flipped", "data"] {
        folder.run(&format!("hint --weights {name}")).fails(1, &format!("the weights {name}"));
    }
}

#[test]
fn sharded_and_resumed_runs_give_the_same_weights() {
    let folder = Folder::new();
    let selfplay = |options: &str| folder.run(&format!("{SELFPLAY} --games 60 {options}"));
    for options in ["--out whole", "--out first --shard 1/2", "--out second --shard 2/2"] {
        selfplay(options).text();
    }
    let second = folder.bytes("second");
    folder.write("second", &second[..second.len() / 2]);
    selfplay("--out second --shard 2/2 --seed 2").fails(1, "other settings");
    selfplay("--out second --shard 2/2").text();

    folder.run("train fit whole --out one --epochs 1").text();
    folder.run("train fit second first --out other --epochs 1").text();
    assert!(folder.bytes("one") == folder.bytes("other"));
}
