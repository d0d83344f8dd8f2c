//! `montano hint`: position in, best moves out.

use anyhow::Result;
use clap::Args;
use console::style;

use super::input::Pick;
use super::options::{EngineOptions, count_up_to};
use super::output::{
    error_cell, heading, json_discs, json_line, json_searched, say, say_json, spell_moves,
    spell_score, tell,
};
use crate::board::{Game, Position, Square};
use crate::book::BookLine;
use crate::book::names::opening_name;
use crate::engine::{Analysis, Level};
use crate::eval::Score;
use crate::search::{Horizon, Line};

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
    /// The chance that people choose it, which only a human level gives.
    probability: Option<f64>,
    book_score: Option<Score>,
}

impl Hint {
    pub fn run(self) -> Result<()> {
        let record = self.pick.one_game(self.position.as_deref())?;
        let (game, mut engine) = (record.game(), self.engine.start()?);
        if game.is_over() {
            let mut result = json_line(&[], engine.evaluate(game), Horizon::Exact, game);
            (result["depth"], result["error"]) = (0.into(), 0.into());
            let text = format!("The game is over: {:+} for Black.", game.position().black_score());
            return if self.json { say_json(&result) } else { say!("{text}") };
        }
        let (level, is_master) = (engine.level, engine.level.analyst() == Level::Master);
        if self.engine.level.is_none() && !is_master {
            tell(format!(
                "note: MONTANO_LEVEL makes {level} the judge; --level master is stronger"
            ));
        }
        let is_human = matches!(level, Level::Human(_));
        let count = self.moves.unwrap_or(if self.board || is_human { 64 } else { 1 });
        let chances = if is_human { engine.probabilities(game) } else { Vec::new() };
        let answer = engine.hints(game, if is_human { 64 } else { count });
        let book = if is_master { engine.book_moves(game) } else { Vec::new() };
        engine.check_book()?;

        let place = |line: &Line| chances.iter().position(|given| given.0 == line.first_move());
        let row = |line| Row {
            line,
            probability: place(line).map(|place| chances[place].1),
            book_score: book
                .iter()
                .find(|known| known.moves[0] == line.moves[0])
                .map(BookLine::score),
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
        let people = if is_human { "  people" } else { "" };
        say!("{}\nmove{people}   score  error  depth  line", heading(game))?;
        rows.iter().try_for_each(|row| print_row(&answer, row))?;
        match book.first() {
            Some(best) if rows.iter().all(|row| row.book_score < Some(best.score())) => {
                say!("The book prefers {} ({}).", best.moves[0], best.score())
            }
            _ => Ok(()),
        }
    }
}

fn print_json(game: &Game, answer: &Analysis, row: &Row) -> Result<()> {
    let mut object = json_searched(row.line, answer.report.horizon, game);
    object["nodes"] = answer.nodes().into();
    object["seconds"] = answer.time().as_secs_f64().into();
    object["book"] = row.book_score.is_some().into();
    object["book_score"] = row.book_score.map(json_discs).into();
    object["opening"] = opening_name(game).into();
    if let Some(probability) = row.probability {
        object["probability"] = probability.into();
    }
    say_json(&object)
}

fn print_row(answer: &Analysis, Row { line, probability, book_score }: &Row) -> Result<()> {
    let people = probability.map(|chance| format!("{:>7.1}%", 100.0 * chance)).unwrap_or_default();
    let book = book_score.map(|score| format!("  (book {score})")).unwrap_or_default();
    let (score, depth) = (spell_score(line.score, answer.is_exact()), answer.report.horizon);
    let moves = spell_moves(&line.moves).join(" ");
    let error = error_cell(line.error);
    say!("{:4}{people} {score:>7}{error} {depth:>6}  {moves}{book}", line.first_move())
}

fn scored_board(position: Position, answer: &Analysis, rows: &[Row]) -> String {
    let cell = |square: Square| {
        let Some(Row { line, .. }) = rows.iter().find(|row| row.line.moves[0] == square.into())
        else {
            let disc = position.cell(square).map_or(".", |color| ["X", "O"][color.index()]);
            return format!("{disc:^6}");
        };
        let decimals = if answer.is_exact() { 0 } else { 1 };
        let text = style(format!("{:^6}", format!("{:+.decimals$}", line.score.discs())));
        if line.score == answer.score() { text.green().bold() } else { text.yellow() }.to_string()
    };
    let row = |row| {
        let cells: String = (0..8).filter_map(|column| Square::at(column, row)).map(cell).collect();
        format!("{} {}\n", row + 1, cells.trim_end())
    };
    let rows: String = (0..8).map(row).collect();
    format!("    a     b     c     d     e     f     g     h\n{rows}X is Black, and O is White.\n")
}
