//! Solves a position, shows progress, and gives up after five seconds:
//! `cargo run --release --example solve -- f5d6c3d3c4`.

use std::error::Error;
use std::time::Duration;

use montano::{Engine, Game, Level};

fn main() -> Result<(), Box<dyn Error>> {
    let game: Game = std::env::args().nth(1).ok_or("give a game or position")?.parse()?;
    let mut engine = Engine::new(Level::Master)?;
    let stopper = engine.stopper();
    engine.on_progress(move |progress| {
        if let Some(latest) = &progress.latest {
            eprint!("\rdepth {}: {} ", latest.depth(), latest.score());
        }
        if progress.time > Duration::from_secs(5) {
            stopper.stop();
        }
    });
    let analysis = engine.solve(&game);
    let certainty = if analysis.is_exact() { "exactly" } else { "about" };
    println!("\n{certainty} {}: {:?}", analysis.score(), analysis.lines()[0].moves);
    Ok(())
}
