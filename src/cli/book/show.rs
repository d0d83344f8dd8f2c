//! What a book has for one position.

use anyhow::Result;

use crate::board::{Game, Move};
use crate::book::{Book, BookMove};
use crate::cli::output::{
    counted, heading, json_line, say, say_aside, say_json, spell_moves, spell_score,
};
use crate::eval::Score;
use crate::search::Horizon;

pub fn print(game: &Game, book: &Book, as_json: bool) -> Result<()> {
    // A book has no position for a pass.
    let mut game = game.clone();
    _ = game.play(Move::Pass);
    let mut size = counted(book.positions(), "position");
    if book.is_layered() {
        size += " over the embedded one";
    }
    let lines = book.lines(game.position(), Score::ZERO)?;
    if lines.is_empty() {
        let text = match book
            .entry(game.position().board.canonical())?
            .and_then(|entry| entry.score())
        {
            Some(score) => format!("The book scores this position {score}, but has no move in it."),
            None => format!("The book has {size}, and this is not one of them."),
        };
        return say_aside(text, as_json);
    }
    if !as_json {
        say!("{}, in a book of {size}", heading(&game))?;
        say!("move   score  depth  games  source     line")?;
    }
    for line in lines {
        let (BookMove { square, score, horizon, games, .. }, source) = (line.known, line.source());
        if as_json {
            let mut object = json_line(&line.moves, score, horizon, &game);
            (object["games"], object["source"]) = (games.into(), source.into());
            object["leaves_book"] = line.leaves_book().into();
            say_json(&object)?;
        } else {
            let (first, score) =
                (Move::Place(square), spell_score(score, horizon == Horizon::Exact));
            let moves = spell_moves(&line.moves).join(" ");
            say!("{first:4} {score:>7} {horizon:>6} {games:>6}  {source:9}  {moves}")?;
        }
    }
    Ok(())
}
