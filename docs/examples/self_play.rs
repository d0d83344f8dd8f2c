//! Two levels play a game: `cargo run --example self_play -- skill-8 expert`.

use std::error::Error;

use montano::{Color, Engine, Game};

fn main() -> Result<(), Box<dyn Error>> {
    let level = |place| std::env::args().nth(place).unwrap_or("expert".to_owned()).parse();
    let (mut black, mut white) = (Engine::new(level(1)?)?, Engine::new(level(2)?)?);
    let mut game = Game::default();
    loop {
        let engine = if game.position().turn() == Color::Black { &mut black } else { &mut white };
        let Some(best) = engine.best_move(&game) else { break };
        game.play(best)?;
    }
    println!("{game}\n{:+} for Black", game.position().black_score());
    Ok(())
}
