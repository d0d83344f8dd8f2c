//! Running the binary, and the games that many tests share.

mod pipes;
mod rules;
mod wipe_outs;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

pub use pipes::Pipes;
pub use rules::Grid;
pub use wipe_outs::Discs;

pub const MONTANO: &str = env!("CARGO_BIN_EXE_montano");

/// Black must pass; White then has e3 and f6.
pub const PASS: &str = "d3c3b3b2f5a3a1c1";
/// Over at 13-0.
pub const WIPE: &str = "d3c3b3d2e1d6d7e3f4";
/// Black to move: b3 +2, a3 0, c1 -2, b1 -4, b2 -6.
pub const END: &str = "e6f6f5f4e3c5c6d3c3f2f3e2e1d7g4d6c4h3h5c2d2g3f1g5e7d8f8d1c7f7g6h7e8g8h4g1h2b6b8g7b5c8h8h6a6h1g2b7b4a4a5a7";

const START: &str = "---------------------------O*------*O---------------------------";

/// A game as NBoard writes it, with passes between the moves spelled out and `tail` after them.
pub fn ggf(clock: &str, moves: &str, tail: &str) -> String {
    let (mut grid, mut tags) = (Grid::start(), String::new());
    for square in squares(moves) {
        if grid.moves().is_empty() {
            tags += &format!("{}[PA]", grid.mover_letter());
            grid = grid.passed();
        }
        tags += &format!("{}[{}]", grid.mover_letter(), square.to_uppercase());
        grid = grid.played(square);
    }
    format!("(;GM[Othello]PC[NBoard]PB[one]PW[]RE[?]TI[{clock}]TY[8]BO[8 {START} *]{tags}{tail};)")
}

pub fn squares(moves: &str) -> impl Iterator<Item = &str> {
    (0..moves.len()).step_by(2).map(|start| &moves[start..start + 2])
}

/// What a run of the binary left behind.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    /// Stdout, of a run that must have succeeded.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn last_json(self) -> Value {
        self.json().pop().unwrap()
    }

    #[track_caller]
    pub fn fails(&self, status: i32, cause: &str) {
        assert!(self.status == status && self.err.contains(cause), "{cause:?}: {self:?}");
    }
}

/// An empty folder to run the binary in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(MONTANO);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env_remove("MONTANO_LEVEL").env_remove("MONTANO_LOG");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        finish(self.command(arguments), input.as_ref())
    }

    /// Runs a line of `sh`, with the binary in the PATH.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Run {
        let binaries = std::path::Path::new(MONTANO).parent().unwrap();
        let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).env("PATH", search_path).current_dir(self.0.path());
        finish(shell, b"")
    }

    /// Runs a command until it has made this file, and then kills it.
    pub fn kill_once_saved(&self, arguments: &str, file: &str) {
        let mut child = self.command(arguments).stdout(Stdio::null()).spawn().unwrap();
        while !self.path(file).exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }

    pub fn start(&self, arguments: &str) -> Pipes {
        Pipes::new(self.command(arguments))
    }
}

pub fn finish(mut command: Command, input: &[u8]) -> Run {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

pub fn run(arguments: &str) -> Run {
    Folder::new().run(arguments)
}

pub fn feed(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Folder::new().feed(arguments, input)
}

pub fn start(arguments: &str) -> Pipes {
    let mut command = Folder::new().command(arguments);
    command.current_dir(std::env::temp_dir());
    Pipes::new(command)
}

/// What follows `prefix` on each line that starts with it.
pub fn after<'a>(prefix: &str, text: &'a str) -> Vec<&'a str> {
    text.lines().filter_map(|line| line.strip_prefix(prefix)).collect()
}

/// The move of a `===` reply, in lower case.
pub fn move_of(reply: &str) -> String {
    reply.trim_start_matches("=== ")[..2].to_lowercase()
}
