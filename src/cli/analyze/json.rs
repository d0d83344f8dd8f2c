//! A review as JSON, one object for each move.

use anyhow::Result;
use serde_json::json;

use crate::book::names::opening_name;
use crate::cli::output::{json_color, json_discs, say_json, spell_moves};
use crate::study::{GameReview, PeoplesView, Trap};

pub fn print(number: usize, review: &GameReview, people: &[PeoplesView]) -> Result<()> {
    for (place, reviewed) in review.moves.iter().enumerate() {
        let mut game = review.record.game().clone();
        game.truncate(reviewed.index + 1);
        let mut object = json!({
            "game": number,
            "number": reviewed.number,
            "color": json_color(reviewed.mover),
            "move": reviewed.played.to_string(),
            "score": json_discs(reviewed.score),
            "best": reviewed.best.to_string(),
            "best_score": json_discs(reviewed.best_score),
            "loss": json_discs(reviewed.loss()),
            "error": reviewed.error.map(json_discs),
            "exact": reviewed.is_exact(),
            "depth": reviewed.horizon.depth(game.positions()[reviewed.index].empties().len()),
            "given": reviewed.is_given,
            "mistake": reviewed.is_mistake(),
            "book": reviewed.is_from_book,
            "line": spell_moves(&reviewed.best_line()),
            "opening": opening_name(&game),
        });
        if let Some(view) = people.get(place) {
            object["probability"] = view.probability.into();
            object["verdict"] = view.verdict.map(|verdict| verdict.to_string()).into();
            object["traps"] = view.traps.iter().map(trap_json).collect();
        }
        say_json(&object)?;
    }
    Ok(())
}

fn trap_json(trap: &Trap) -> serde_json::Value {
    json!({
        "move": trap.bait.to_string(),
        "cost": json_discs(trap.cost),
        "probability": trap.probability,
        "usual_reply": trap.usual_reply.to_string(),
        "reply_loss": json_discs(trap.reply_loss),
        "best_reply": trap.best_reply.to_string(),
    })
}
