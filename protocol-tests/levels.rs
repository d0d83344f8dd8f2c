//! Each level plays as it is defined.

use fastrand::Rng;

use crate::support::*;

fn positions(count: usize) -> Vec<Grid> {
    let mut rng = Rng::with_seed(1);
    let after_moves = |place| Grid::after(&Grid::random_moves(&mut rng, place * 7 % 60)).movable();
    (0..count).map(after_moves).collect()
}

/// The `===` replies.
fn choices(options: &str, positions: &[Grid]) -> Vec<String> {
    let requests: String =
        positions.iter().map(|grid| format!("set game {}\ngo\n", grid.set_up())).collect();
    let output = feed(options, format!("set depth 9\n{requests}")).text();
    let without_time = |reply: &str| reply.rsplit_once('/').unwrap().0.to_lowercase();
    let replies: Vec<String> = after("=== ", &output).into_iter().map(without_time).collect();
    assert_eq!(replies.len(), positions.len());
    replies
}

#[test]
fn easy_and_hard_agree_with_a_naive_reference() {
    for (level, depth) in [("easy", 1), ("hard", 4)] {
        let positions = positions(60);
        for (grid, reply) in positions.iter().zip(choices(&format!("--level {level}"), &positions))
        {
            let score = |square: &String| -grid.played(square).minimax(depth - 1, Grid::disc_lead);
            let best = grid.moves().into_iter().min_by_key(|square| -score(square)).unwrap();
            let reported: f64 = reply[3..].parse().unwrap();
            assert_eq!((&reply[..2], reported), (&*best, score(&best).into()), "{level} {grid:?}");
        }
    }
}

#[test]
fn expert_counts_discs_to_the_end() {
    let mut rng = Rng::with_seed(2);
    let endings: Vec<Grid> =
        (0..10).map(|_| Grid::after(&Grid::random_moves(&mut rng, 52)).movable()).collect();
    for (grid, reply) in endings.iter().zip(choices("--level expert", &endings)) {
        assert_eq!(reply[3..].parse::<f64>().unwrap(), f64::from(grid.minimax(8, Grid::disc_lead)));
    }
}

#[test]
fn every_listed_level_is_rated_and_plays_legally() {
    let (levels, positions) = (run("levels --json").json(), positions(6));
    assert_eq!(
        (levels.len(), &levels[0]["name"], &levels[0]["elo"]),
        (38, &"easy".into(), &0.into())
    );
    for level in levels {
        assert!(level["elo_error"].is_number(), "{level}");
        let options = format!("--level {} --move-time 20ms", level["name"]);
        for (grid, reply) in positions.iter().zip(choices(&options, &positions)) {
            grid.played(&reply[..2]);
        }
    }
}

#[test]
fn the_flag_outranks_the_environment() {
    for (options, name) in [("", "hard"), ("--level REVE-5", "reve-5")] {
        let folder = Folder::new();
        let mut command = folder.command(options);
        command.env("MONTANO_LEVEL", "Hard");
        assert_eq!(finish(command, b"name\n").text(), format!("= Montano {name}\n\n"));
    }
}

#[test]
fn skill_levels_vary_and_repeat_given_a_seed() {
    let play = |seed: u32| choices(&format!("--level skill-8 --seed {seed}"), &positions(30));
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}

#[test]
fn a_skill_level_hints_at_full_strength() {
    let hints = |level: &str| {
        let input = format!("set game {}\nset depth 6\nhint 3\n", ggf("0", &END[..50], ""));
        after("search ", &feed(&format!("--level {level}"), input).text()).join("\n")
    };
    assert_eq!(hints("skill-1"), hints("master"));
    assert_ne!(hints("skill-1"), hints("expert"));
}
