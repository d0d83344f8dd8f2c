//! Random but plausible GUI traffic. `MONTANO_STRESS_COMMANDS` sets how much, for each count of threads.

use fastrand::Rng;

use crate::support::*;

/// The GUI's side of the conversation.
struct Gui {
    engine: Pipes,
    rng: Rng,
    grid: Grid,
    /// Whether the engine has been sent a game that it must refuse.
    is_refused: bool,
    pings: u32,
    commands: usize,
}

impl Gui {
    /// Sends a burst, as NBoard does: position, settings, ping, request.
    fn burst(&mut self) -> &'static str {
        let mut lines = Vec::new();
        if self.rng.u32(..100) == 0 {
            self.is_refused = true;
            lines.push(format!("set game {}", ggf("0", "", "").replace("TY[8]", "TY[8a]")));
        } else if self.rng.u32(..8) == 0 || self.grid.is_over() {
            self.is_refused = false;
            let count = self.rng.usize(..58);
            let moves = Grid::random_moves(&mut self.rng, count);
            self.grid = Grid::after(&moves);
            lines.push(format!("set game {}", ggf("0:01/0/0", &moves, "")));
        } else {
            let square = self.rng.choice(self.grid.moves()).unwrap_or("PA".to_owned());
            self.grid = self.grid.played(&square);
            lines.push(format!("move {square}/1,5/0.1"));
        }
        let level = self.rng.choice(["master", "master", "master", "reve", "expert", "skill-9"]);
        lines.push(match self.rng.u32(..6) {
            0 => format!("set level {}", level.unwrap()),
            1 => format!("set contempt {}", self.rng.i32(-100..=100)),
            2 => "move D4".to_owned(),
            _ => format!("set depth {}", self.rng.choice([1, 4, 12, 16, 24, 60]).unwrap()),
        });
        self.pings += 1;
        let request =
            self.rng.choice(["go", "go", "hint 1", "hint 4", "hint 64", "analyze"]).unwrap();
        lines.extend([format!("ping {}", self.pings), request.to_owned()]);
        self.commands += lines.len();
        self.engine.send(&lines.join("\n"));
        if self.is_refused { "nothing" } else { request }
    }

    /// Everything between a burst's pong and the next must be about that burst's position.
    fn check(output: &str, grid: Grid, request: &str) {
        for line in output.lines() {
            let fields: Vec<&str> = line.split([' ', '/']).collect();
            match fields[0] {
                "===" | "search" | "book" => {
                    let asked = if fields[0] == "===" { "go" } else { "hint" };
                    assert!(request.starts_with(asked), "{line} after {request}");
                    fields[1].split('-').fold(grid, Grid::played);
                }
                "analysis" => assert_eq!(request, "analyze"),
                "status" => {
                    let is_expected = line.contains("d4") || line.contains("anti");
                    assert!(line.len() <= 40 && (!line.contains("error") || is_expected), "{line}");
                }
                word => assert!(["nodestats", "set"].contains(&word), "{line}"),
            }
        }
        assert_eq!(after("=== ", output).len(), usize::from(request == "go"));
    }

    fn converse_until(&mut self, commands: usize, asked: &mut (Grid, &str)) {
        while self.commands < commands {
            let request = self.burst();
            Self::check(&self.engine.until(&format!("pong {}", self.pings)), asked.0, asked.1);
            *asked = (self.grid, request);
            std::thread::sleep(std::time::Duration::from_micros(self.rng.u64(..60).pow(2)));
        }
    }
}

#[test]
fn random_traffic_gets_only_right_answers_in_flat_memory() {
    let commands =
        std::env::var("MONTANO_STRESS_COMMANDS").map_or(1500, |text| text.parse().unwrap());
    for threads in [1, 2, 4, 8] {
        let engine = start(&format!("--threads {threads} --hash 4 --ponder"));
        let mut gui = Gui {
            engine,
            rng: Rng::with_seed(threads),
            grid: Grid::start(),
            is_refused: false,
            pings: 0,
            commands: 0,
        };
        let mut asked = (Grid::start(), "");
        gui.converse_until(commands / 4, &mut asked);
        let early = gui.engine.peak_megabytes();
        gui.converse_until(commands, &mut asked);
        // Only Linux tells.
        if cfg!(target_os = "linux") {
            let (early, late) = (early.unwrap(), gui.engine.peak_megabytes().unwrap());
            println!("{threads} threads: {early} MB after a quarter, {late} MB at the end");
            assert!(late <= early + 16);
        }
    }
}

#[test]
fn a_thousand_searches_of_a_millisecond_give_legal_moves() {
    let mut rng = Rng::with_seed(1);
    let mut engine = start("--threads 4 --move-time 1ms --no-book");
    for round in 0..1000 {
        let grid = Grid::after(&Grid::random_moves(&mut rng, round % 60));
        engine.send(&format!("set game {}\ngo", grid.set_up()));
        grid.played(&move_of(&engine.expect("=== ")));
    }
}
