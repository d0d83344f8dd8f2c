//! A review, or a player's habits, as one web page that needs no other file.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};

use super::summary::{self, Finding};
use super::{Reviewed, graph, player};
use crate::board::{Move, Position};
use crate::book::names::opening_name;
use crate::cli::output::{percent, spell_score};
use crate::engine::Level;
use crate::formats::spell_board;
use crate::study::{MoveReview, PeoplesView, PlayerRecord};

/// The names that end in `.html` make the templates escape every value.
const FILES: [(&str, &str); 6] = [
    ("page.html", include_str!("page.html")),
    ("board.html", include_str!("board.html")),
    ("game.html", include_str!("game.html")),
    ("player.html", include_str!("player.html")),
    ("page.css", include_str!("page.css")),
    ("page.js", include_str!("page.js")),
];

pub fn render(
    game: Option<&Reviewed>,
    sums: Option<&PlayerRecord>,
    level: Level,
) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    FILES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text))?;
    let title = game.map(|game| summary::title(&game.review.record));
    let page = json!({
        "title": title.or(sums.map(player::title)),
        "game": game.map(|game| game_values(game, level)),
        "player": sums.map(player::to_json),
        "player_title": sums.map(player::title),
    });
    Ok(templates.get_template("page.html")?.render(Serde(page))?)
}

fn game_values(Reviewed { review, people, .. }: &Reviewed, level: Level) -> Value {
    let (game, (scores, range)) = (review.record.game(), graph::series(review));
    let deciding = review.deciding_move();
    let steps =
        review.moves.iter().zip(scores).enumerate().map(|(place, (reviewed, for_black))| {
            let mut step =
                step_values(game.positions()[reviewed.index], reviewed, people.get(place));
            step["for_black"] = for_black.into();
            step["is_deciding"] = (deciding == Some(*reviewed)).into();
            step
        });
    let findings = summary::findings(review, people).into_iter();
    let findings = findings.map(|Finding { number, text }| json!({ "step": number, "text": text }));
    json!({
        "opening": opening_name(game),
        "start": spell_board(game.start()),
        "range": range,
        "steps": Vec::from_iter(steps),
        "findings": Vec::from_iter(findings),
        "notes": summary::notes(review, level),
    })
}

fn step_values(before: Position, reviewed: &MoveReview, view: Option<&PeoplesView>) -> Value {
    let spell = |score| spell_score(score, reviewed.is_exact());
    let line = reviewed.best_line().into_iter().scan(before, |position, played| {
        *position = position.play(played).ok()?;
        Some(json!({ "move": played.to_string(), "board": spell_board(*position) }))
    });
    let traps = view.iter().flat_map(|view| &view.traps);
    let error = reviewed.error.filter(|_| !reviewed.is_exact());
    let better = Some(reviewed.best).filter(|_| reviewed.loss().0 > 0);
    json!({
        "number": reviewed.number,
        "side": reviewed.mover.to_string(),
        "move": reviewed.played.to_string(),
        "board": before.play(reviewed.played).ok().map(spell_board),
        "score": spell(reviewed.score),
        "better": better.as_ref().map(Move::to_string),
        "best_score": spell(reviewed.best_score),
        "loss": spell(reviewed.loss())[1..],
        "error": error.map(|error| format!("{:.1}", error.discs())),
        "depth": summary::depth(reviewed),
        "is_mistake": reviewed.is_mistake(),
        "marks": summary::marks(reviewed, view),
        "people": view.filter(|_| !reviewed.is_given).map(|view| percent(view.probability)),
        "traps": Vec::from_iter(traps.map(|trap| summary::describe_trap(*reviewed, trap))),
        "line": Vec::from_iter(line),
    })
}
