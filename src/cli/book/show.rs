//! What a book has for one position.

use anyhow::Result;
use serde_json::json;

use crate::board::{Game, Move};
use crate::book::{Book, BookLine, Tree};
use crate::cli::output::{
    counted, heading, json_discs, say, say_aside, say_json, spell_moves, spell_score,
};
use crate::eval::Score;
use crate::search::Horizon;

pub fn print(game: &Game, book: Book, as_json: bool) -> Result<()> {
    // A book has no position for a pass.
    let mut game = game.clone();
    _ = game.play(Move::Pass);
    let (position, size, tree) =
        (game.position(), counted(book.len(), "position"), Tree::new(book));
    let moves = tree.moves(position.board, Score::ZERO);
    if moves.is_empty() {
        let text = format!("The book has {size}, and this is not one of them.");
        return say_aside(text, as_json);
    }
    if !as_json {
        say!("{}, in a book of {size}\nmove   score  depth  games  line", heading(&game))?;
    }
    for BookLine { known, moves } in
        moves.into_iter().map(|known| tree.line(position, known, Score::ZERO))
    {
        let is_exact = known.horizon == Horizon::Exact;
        if as_json {
            say_json(&json!({
                "move": known.square.to_string(),
                "score": json_discs(known.score),
                "depth": known.horizon.depth(position.empties().len()),
                "exact": is_exact,
                "games": known.games,
                "leaves_book": known.next.is_none(),
                "line": spell_moves(&moves),
            }))?;
        } else {
            say!(
                "{:4} {:>7} {:>6} {:>6}  {}",
                Move::Place(known.square),
                spell_score(known.score, is_exact),
                known.horizon,
                known.games,
                spell_moves(&moves).join(" ")
            )?;
        }
    }
    Ok(())
}
