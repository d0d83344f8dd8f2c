//! Options, exit statuses and the small subcommands.

use crate::support::*;

#[test]
fn wrong_usage_names_the_option() {
    let cases = [
        ("--level grand", "unknown level"),
        ("--depth 0", "--depth"),
        ("--hash 0", "--hash"),
        ("--hash 99999999999", "--hash"),
        ("--threads 0", "--threads"),
        ("--threads 100000", "--threads"),
        ("--move-time soon", "--move-time"),
        ("--book a --no-book", "--no-book"),
        ("match hard", "two or more"),
    ];
    for (arguments, cause) in cases {
        run(arguments).fails(2, cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn more_hash_or_threads_than_the_process_may_have_are_refused() {
    Folder::new().shell("ulimit -v 2000000; montano --hash 4000").fails(1, "--hash");
    run("--hash 1048576").fails(1, "this machine has");
    Folder::new().shell("ulimit -v 1000000; montano --threads 256 --hash 1").fails(1, "--threads");
}

#[test]
fn perft_gives_the_published_count() {
    assert_eq!(run("perft 9 --json").last_json()["nodes"], 3_005_288);
    assert_eq!(run("perft 9 --json --kernel portable").last_json()["nodes"], 3_005_288);
}

#[test]
fn bench_gives_the_stated_count_on_every_kernel() {
    let nodes = |options| run(&format!("bench --json {options}")).last_json()["nodes"].as_u64();
    let count = nodes("");
    // A change to the search or the weights changes this, and its commit states the new count.
    assert_eq!(count, Some(10_006_334));
    assert_eq!(nodes("--kernel portable"), count);
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        assert_eq!(nodes("--kernel avx2"), count);
    }
}

#[test]
fn completions_know_the_subcommands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&format!("completions {shell}")).text().contains("analyze"));
    }
}

#[test]
fn the_log_file_has_both_directions() {
    let folder = Folder::new();
    assert_eq!(folder.feed("--log-file log", "ping 5\n").text(), "pong 5\n");
    assert!(folder.read("log").contains("< ping 5") && folder.read("log").contains("> pong 5"));
    folder.run("--log-file missing/log").fails(1, "missing/log");
}
