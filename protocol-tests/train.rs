//! The single steps of `montano train`, in small.

use crate::support::*;

const SELFPLAY: &str = "train selfplay --from-scratch --depth 1 --solve 8 --hindsight 100";

#[test]
fn a_tiny_training_learns_from_the_rules_alone() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --games 2000 --out data")).text();
    let epochs = folder.run("train fit data --out weights --epochs 3 --json").json();
    let error = |epoch: usize| epochs[epoch]["validation_error"].as_f64().unwrap();
    assert!(error(2) < error(0) && epochs[2]["error_by_empties"][1].is_f64());

    // With labels as noisy as these, a fit that leans toward a draw has a slope of 0.6.
    assert!(epochs[2]["slope"].as_f64() > Some(0.75), "{}", epochs[2]);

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
    folder.run("train fit second first --out other --epochs 1 --threads 3").text();
    assert!(folder.bytes("one") == folder.bytes("other"));
}

#[test]
fn the_hunt_finds_more_middle_games_with_few_discs_than_plain_games() {
    let folder = Folder::new();
    let share = |hunt: u32| {
        folder
            .run(&format!(
                "train selfplay --depth 3 --solve 6 --games 600 --hunt {hunt} --out {hunt}"
            ))
            .text();
        let mut samples = samples(&folder.bytes(&hunt.to_string()));
        samples.retain(|(board, _)| (board.0 | board.1).count_ones() > 20);
        let few =
            samples.iter().filter(|(board, _)| board.0.count_ones().min(board.1.count_ones()) <= 5);
        few.count() as f64 / samples.len() as f64
    };
    let (plain, hunted) = (share(0), share(100));
    assert!(hunted > 1.5 * plain, "{plain} {hunted}");
}

#[test]
fn selective_labels_are_far_nearer_the_solved_scores_than_shallow_ones() {
    let folder = Folder::new();
    let selfplay = "train selfplay --depth 2 --solve 8 --hindsight 0 --games 12";
    let mean_error = |selective: u32| {
        folder.run(&format!("{selfplay} --selective {selective} --out {selective}")).text();
        let mut samples = samples(&folder.bytes(&selective.to_string()));
        samples.retain(|(board, _)| (12..=14).contains(&(board.0 | board.1).count_zeros()));
        let boards: String = samples.iter().map(|(board, _)| board.board_string() + "\n").collect();
        let solved = feed("solve - --hash 1 --json", boards).json();
        let errors = solved.iter().zip(&samples).map(|(answer, (_, label))| {
            (answer["score"].as_f64().unwrap() - f64::from(*label) / 100.0).abs()
        });
        errors.sum::<f64>() / samples.len() as f64
    };
    let (shallow, selective) = (mean_error(0), mean_error(15));
    assert!(selective < 0.5 && shallow > 2.0, "{shallow} {selective}");
    folder.run(&format!("{selfplay} --selective 16 --out 15")).fails(1, "other settings");
    folder.run(&format!("{selfplay} --selective 33 --out 33")).fails(2, "--selective");
    folder.run(&format!("{selfplay} --selective 8 --out 8")).fails(1, "must exceed --solve");
    folder.run("train selfplay --solve 41 --out 41").fails(2, "--solve");
    let pruning_less = format!("{selfplay} --selective 15 --out 15 --parameters probe_sigmas=150");
    folder.run(&pruning_less).fails(1, "other settings");
}

#[test]
fn every_board_of_the_first_plies_gets_the_label_of_its_search() {
    let folder = Folder::new();
    folder.run("train selfplay --first-plies 3 --depth 1 --out first --threads 1").text();
    let samples = samples(&folder.bytes("first"));
    assert_eq!(samples.len(), 1 + 1 + 3 + 14);
    let boards: String = samples.iter().map(|(board, _)| board.board_string() + "\n").collect();
    for (answer, (_, label)) in feed("solve - --depth 1 --json", boards).json().iter().zip(&samples)
    {
        assert_eq!((answer["score"].as_f64().unwrap() * 100.0).round(), f64::from(*label));
    }
}

#[test]
fn games_label_their_first_plies_and_some_have_handicap_corners() {
    let folder = Folder::new();
    folder.run("train selfplay --depth 1 --solve 2 --games 400 --out games").text();
    let mut early = samples(&folder.bytes("games"));
    early.retain(|(board, _)| (board.0 | board.1).count_ones() <= 6);
    let cornered = early.iter().filter(|(board, _)| (board.0 | board.1) & (0x81 << 56 | 0x81) != 0);
    assert!(early.len() > 800 && (5..100).contains(&cornered.count()), "{}", early.len());
}

#[test]
fn an_interrupted_fit_resumes_only_at_its_own_pace() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --games 60 --out data")).text();
    let fit = |options: &str| format!("train fit data --epochs 6 {options}");
    folder.kill_once_saved(&fit("--out resumed"), "resumed.checkpoint");
    folder.run(&fit("--out resumed --pace 50")).fails(1, "other data or settings");
    assert!(folder.run(&fit("--out resumed")).text().lines().count() < 6);
    folder.run(&fit("--out whole")).text();
    assert!(folder.bytes("resumed") == folder.bytes("whole"));
}

#[test]
fn tuning_resumes_from_a_version_1_file_and_prints_parameters_that_the_engine_takes() {
    let folder = Folder::new();
    folder.write("run", r#"{"montano-tune": 1, "pairs": 2, "values": {"aspiration": 555.2}}"#);
    let tune =
        |games: u32| folder.run(&format!("train tune --out run --games {games} --game-time 5ms"));
    assert!(tune(4).text().contains("aspiration=555,"));
    let tuned = tune(8).text();
    assert!(folder.read("run").contains("\"pairs\": 4"));
    folder.run(&format!("hint --depth 4 --parameters {tuned}")).text();

    folder.write("run", "precious");
    tune(8).fails(1, "not a Montano tuning file");
    assert_eq!(folder.read("run"), "precious");
}

/// The boards and labels of a file of training data.
fn samples(file: &[u8]) -> Vec<(Discs, i16)> {
    let (mut rest, mut samples) = (&file[16..], Vec::new());
    while !rest.is_empty() {
        let end = 6 + 18 * usize::from(u16::from_le_bytes([rest[4], rest[5]]));
        for sample in rest[6..end].chunks(18) {
            let discs = |at: usize| u64::from_le_bytes(sample[at..at + 8].try_into().unwrap());
            samples.push((Discs(discs(0), discs(8)), i16::from_le_bytes([sample[16], sample[17]])));
        }
        rest = &rest[end + 4..];
    }
    samples
}

#[test]
fn the_solvers_model_is_the_same_on_any_threads_and_replaces_no_other_file() {
    let folder = Folder::new();
    for threads in [1, 3] {
        let command = format!("train solver --games 130 --threads {threads} --out {threads}.bin");
        assert!(folder.run(&command).text().contains("times the cheapest"));
    }
    assert!(folder.bytes("1.bin") == folder.bytes("3.bin"));
    folder.write("games.txt", "f5d6");
    folder.run("train solver --out games.txt").fails(1, "it is a file of games");
    folder.run("train solver --out new/").fails(1, "it is a folder");
    folder.run("train solver --out -").fails(2, "cannot go to stdout");
    folder.run("convert games.txt --to ggf --out 1.bin").fails(1, "it is a model for the solver");
}
