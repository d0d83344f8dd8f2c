//! `montano hint`: position in, best moves out.

use anyhow::Result;
use clap::Args;
use console::style;
use serde_json::json;

use super::input::Pick;
use super::options::{EngineOptions, count_up_to};
use super::output::{heading, json_discs, say, say_json, spell_moves, spell_score, tell};
use crate::board::{Game, Move, Position, Square};
use crate::book::names::opening_name;
use crate::engine::{Analysis, Level};
use crate::eval::Score;
use crate::search::Line;

#[derive(Args, Debug)]
pub struct Hint {
    /// A game or position in any format, a file with one, or an opening's name; - is stdin
    /// [default: the start]
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,
    /// How many moves to show [default: 1; with --board or a human level, all]
    #[arg(short = 'n', long, value_name = "N", value_parser = count_up_to(64))]
    moves: Option<usize>,
    /// Draw the board, with each move's score on its square
    #[arg(long)]
    board: bool,
    #[command(flatten)]
    pick: Pick,
    /// Print one JSON object for each move
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

/// One move of the answer.
struct Row<'a> {
    line: &'a Line,
    /// At a human level.
    probability: Option<f64>,
    book_score: Option<Score>,
}

impl Hint {
    pub fn run(self) -> Result<()> {
        let record = self.pick.one_game(self.position.as_deref())?;
        let (game, mut engine) = (record.game(), self.engine.start()?);
        if game.is_over() {
            return self.print_result(game.position());
        }
        let level = self.engine.level;
        let is_inherited =
            std::env::var("MONTANO_LEVEL").is_ok_and(|name| name.parse() == Ok(level));
        if is_inherited && level.analyst() != Level::Master {
            tell(format_args!(
                "note: MONTANO_LEVEL makes {level} the judge; --level master is stronger"
            ));
        }
        let is_human = matches!(self.engine.level, Level::Human(_));
        let count = self.moves.unwrap_or(if self.board || is_human { 64 } else { 1 });
        let chances = if is_human { engine.probabilities(game) } else { Vec::new() };
        let answer = engine.hints(game, if is_human { 64 } else { count });

        let place = |line: &Line| chances.iter().position(|given| given.0 == line.first_move());
        let row = |line| Row {
            line,
            probability: place(line).map(|place| chances[place].1),
            book_score: (answer.book_moves.iter())
                .find(|known| Move::Place(known.square) == line.first_move())
                .map(|known| known.score),
        };
        let mut rows: Vec<Row> = answer.lines().iter().map(row).collect();
        rows.sort_by_key(|row| place(row.line));
        rows.truncate(count);
        if self.json {
            return rows.iter().try_for_each(|row| print_json(game, &answer, row));
        }
        if self.board {
            say!("{}", scored_board(game.position(), &answer, &rows))?;
        }
        print_rows(game, &answer, &rows)
    }

    fn print_result(&self, position: Position) -> Result<()> {
        if !self.json {
            return say!("The game is over: {:+} for Black.", position.black_score());
        }
        say_json(&json!({
            "move": null,
            "score": position.board.final_score(),
            "depth": 0,
            "exact": true,
            "line": [],
        }))
    }
}

fn print_json(game: &Game, answer: &Analysis, row: &Row) -> Result<()> {
    let mut object = json!({
        "move": row.line.first_move().to_string(),
        "score": json_discs(row.line.score),
        "depth": answer.depth(),
        "exact": answer.is_exact(),
        "line": spell_moves(&row.line.moves),
        "nodes": answer.nodes(),
        "seconds": answer.time.as_secs_f64(),
        "book": row.book_score.is_some(),
        "book_score": row.book_score.map(json_discs),
        "opening": opening_name(game),
    });
    if let Some(probability) = row.probability {
        object["probability"] = probability.into();
    }
    say_json(&object)
}

fn print_rows(game: &Game, answer: &Analysis, rows: &[Row]) -> Result<()> {
    let people = if rows[0].probability.is_some() { "  people" } else { "" };
    say!("{}\nmove{people}   score  depth  line", heading(game))?;
    for Row { line, probability, book_score } in rows {
        say!(
            "{:4}{} {:>7} {:>6}  {}{}",
            line.first_move(),
            probability.map(|chance| format!("{:>7.1}%", 100.0 * chance)).unwrap_or_default(),
            spell_score(line.score, answer.is_exact()),
            answer.report.horizon,
            spell_moves(&line.moves).join(" "),
            book_score.map(|score| format!("  (book {score})")).unwrap_or_default()
        )?;
    }
    match answer.book_moves.first() {
        Some(best) if rows.iter().all(|row| row.book_score < Some(best.score)) => {
            say!("The book prefers {} ({}).", best.square, best.score)
        }
        _ => Ok(()),
    }
}

fn scored_board(position: Position, answer: &Analysis, rows: &[Row]) -> String {
    let cell = |square: Square| {
        let row = rows.iter().find(|row| row.line.first_move() == Move::Place(square));
        let Some(score) = row.map(|row| row.line.score) else {
            return format!(
                "{:^6}",
                position.cell(square).map_or(".", |color| ["X", "O"][color.index()])
            );
        };
        let decimals = if answer.is_exact() { 0 } else { 1 };
        let text = style(format!("{:^6}", format!("{:+.decimals$}", score.discs())));
        if score == answer.score() { text.green().bold() } else { text.yellow() }.to_string()
    };
    let mut lines =
        vec![('a'..='h').fold("  ".to_owned(), |line, column| format!("{line}{column:^6}"))];
    for row in 0..8 {
        let cells: String = (0..8).filter_map(|column| Square::at(column, row)).map(cell).collect();
        lines.push(format!("{} {cells}", row + 1));
    }
    lines.iter().fold(String::new(), |text, line| text + line.trim_end() + "\n")
        + "X is Black, and O is White.\n"
}
