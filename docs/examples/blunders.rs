//! Lists the moves that lost ten discs or more in a file of games:
//! `cargo run --release --example blunders -- games.pgn`.

use std::error::Error;

use montano::{Engine, GameReader, Limits};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give a file of games")?;
    let mut engine = Engine::builder().limits(Limits::depth(10)).build()?;
    for (number, record) in (1..).zip(GameReader::open(path)?) {
        let record = record?;
        for review in engine.review(record.game()) {
            if review.loss().discs() >= 10.0 {
                let (name, lost) = (record.name(review.mover), review.loss().discs());
                println!(
                    "game {number}: {} {name} lost {lost} with {}",
                    review.mover, review.played
                );
            }
        }
    }
    Ok(())
}
