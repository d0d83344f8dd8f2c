//! What the engine and the study tools answer, as the objects of `package/types.d.ts`.

use serde_json::{Value, json};

use crate::{
    Analysis, BookLine, Color, GameReview, Line, Move, MoveReview, MoveTally, PeoplesView,
    Progress, Score, Trap,
};

pub fn color_name(color: Color) -> &'static str {
    if color == Color::Black { "black" } else { "white" }
}

pub fn move_names(moves: &[Move]) -> Value {
    moves.iter().map(Move::to_string).collect()
}

pub fn hint(analysis: &Analysis, line: &Line) -> Value {
    json!({
        "move": line.moves.first().map(Move::to_string),
        "score": line.score.discs(),
        "error": line.error.map(Score::discs),
        "line": move_names(&line.moves),
        "depth": analysis.depth(),
        "exact": analysis.is_exact(),
    })
}

pub fn best_hint(analysis: &Analysis) -> Value {
    hint(analysis, &analysis.lines()[0])
}

pub fn progress(progress: &Progress) -> Value {
    json!({
        "stage": "search",
        "nodes": progress.nodes,
        "time": progress.time.as_secs_f64(),
        "best": progress.latest.as_ref().map(best_hint),
        "reviewedMoves": progress.reviewed_moves,
    })
}

pub fn book_move(known: &BookLine) -> Value {
    json!({
        "move": known.moves[0].to_string(),
        "score": known.score().discs(),
        "line": move_names(&known.moves),
        "games": known.games(),
        "leavesBook": known.leaves_book(),
        "source": known.source(),
    })
}

fn move_review(review: &MoveReview) -> Value {
    json!({
        "index": review.index,
        "color": color_name(review.mover),
        "move": review.played.to_string(),
        "score": review.score.discs(),
        "best": review.best.to_string(),
        "bestScore": review.best_score.discs(),
        "loss": review.loss().discs(),
        "error": review.error.map(Score::discs),
        "exact": review.is_exact(),
        "mistake": review.is_mistake(),
        "line": move_names(&review.best_line()),
    })
}

pub fn move_reviews(reviews: &[MoveReview]) -> Value {
    reviews.iter().map(move_review).collect()
}

fn trap(trap: &Trap) -> Value {
    json!({
        "move": trap.bait.to_string(),
        "cost": trap.cost.discs(),
        "probability": trap.probability,
        "usualReply": trap.usual_reply.to_string(),
        "replyLoss": trap.reply_loss.discs(),
        "bestReply": trap.best_reply.to_string(),
    })
}

fn peoples_view(view: &PeoplesView) -> Value {
    json!({
        "review": move_review(&view.reviewed),
        "probability": view.probability,
        "verdict": view.verdict.map(|verdict| verdict.to_string()),
        "traps": Value::from_iter(view.traps.iter().map(trap)),
    })
}

pub fn game_review(review: &GameReview, people: &[PeoplesView]) -> Value {
    json!({
        "moves": move_reviews(&review.moves),
        "given": review.moves.len() - review.chosen().count(),
        "worstMoves": move_reviews(&review.worst_moves()),
        "decidingMove": review.deciding_move().as_ref().map(move_review),
        "people": Value::from_iter(people.iter().map(peoples_view)),
    })
}

pub fn move_tally(tally: &MoveTally) -> Value {
    json!({
        "move": tally.played.to_string(),
        "games": tally.games,
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "meanDiscLead": tally.mean_lead(),
    })
}
