//! What a book has for one position.

use anyhow::Result;

use crate::board::{Game, Move};
use crate::book::{Book, BookMove, Tree};
use crate::cli::output::{
    counted, heading, json_line, say, say_aside, say_json, spell_moves, spell_score,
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
    for known in moves {
        let BookMove { square, score, horizon, games, next } = known;
        let line = tree.line(position, known, Score::ZERO).moves;
        if as_json {
            let mut object = json_line(&line, score, horizon, &game);
            (object["games"], object["leaves_book"]) = (games.into(), next.is_none().into());
            say_json(&object)?;
        } else {
            let (score, line) = (spell_score(score, horizon == Horizon::Exact), spell_moves(&line));
            say!(
                "{:4} {score:>7} {horizon:>6} {games:>6}  {}",
                Move::Place(square),
                line.join(" ")
            )?;
        }
    }
    Ok(())
}
