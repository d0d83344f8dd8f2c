//! What an engine answers, as plain Python values.

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::{Analysis, Color, Line, Move, Score};

pub fn color_name(color: Color) -> String {
    color.to_string().to_lowercase()
}

/// A move with its score, in discs for the side to move, and the play that should follow.
#[pyclass(module = "montano", frozen, get_all, eq)]
#[derive(Clone, PartialEq)]
pub struct Hint {
    /// `None` if the game is over.
    r#move: Option<String>,
    score: f64,
    /// The mean absolute error to be expected of the score: 0 for a proof, and `None` if unknown.
    error: Option<f64>,
    line: Vec<String>,
    depth: u32,
    /// Whether the score is proven.
    exact: bool,
}

type HintFields = (Option<String>, f64, Option<f64>, Vec<String>, u32, bool);

impl Hint {
    pub fn of(analysis: &Analysis, line: &Line) -> Self {
        let moves: Vec<String> = line.moves.iter().map(Move::to_string).collect();
        Self::new((
            moves.first().cloned(),
            line.score.discs(),
            line.error.map(Score::discs),
            moves,
            analysis.depth(),
            analysis.is_exact(),
        ))
    }

    pub fn best(analysis: &Analysis) -> Self {
        Self::of(analysis, &analysis.lines()[0])
    }
}

#[pymethods]
impl Hint {
    /// Only `pickle` calls this.
    #[new]
    fn new(fields: HintFields) -> Self {
        let (r#move, score, error, line, depth, exact) = fields;
        Self { r#move, score, error, line, depth, exact }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (HintFields,)) {
        let Self { r#move, score, error, line, depth, exact } = self.clone();
        (py.get_type::<Self>(), ((r#move, score, error, line, depth, exact),))
    }

    fn __repr__(&self) -> String {
        let (played, exact) = (
            self.r#move.as_deref().unwrap_or("game over"),
            if self.exact { ", exact" } else { "" },
        );
        format!("<Hint {played}: {:+.2} at depth {}{exact}>", self.score, self.depth)
    }
}

/// The judgement of one move. Scores are in discs, for the side that made it.
#[pyclass(module = "montano", frozen, get_all, eq)]
#[derive(Clone, PartialEq)]
pub struct MoveReview {
    /// The move's place in `Game.moves`.
    index: usize,
    color: String,
    r#move: String,
    score: f64,
    best: String,
    best_score: f64,
    loss: f64,
    /// The greater error of the two scores.
    error: Option<f64>,
    /// Whether both scores are proven.
    exact: bool,
    /// Whether the move was chosen, and loses 2 discs or more, and more than the error.
    mistake: bool,
    /// The best move and the play that should follow it.
    line: Vec<String>,
}

type ReviewFields =
    (usize, String, String, f64, String, f64, f64, Option<f64>, bool, bool, Vec<String>);

impl From<crate::MoveReview> for MoveReview {
    fn from(review: crate::MoveReview) -> Self {
        Self {
            index: review.index,
            color: color_name(review.mover),
            r#move: review.played.to_string(),
            score: review.score.discs(),
            best: review.best.to_string(),
            best_score: review.best_score.discs(),
            loss: review.loss().discs(),
            error: review.error.map(Score::discs),
            exact: review.is_exact(),
            mistake: review.is_mistake(),
            line: review.best_line().iter().map(ToString::to_string).collect(),
        }
    }
}

#[pymethods]
impl MoveReview {
    /// Only `pickle` calls this.
    #[new]
    fn new(fields: ReviewFields) -> Self {
        let (index, color, r#move, score, best, best_score, loss, error, exact, mistake, line) =
            fields;
        Self { index, color, r#move, score, best, best_score, loss, error, exact, mistake, line }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (ReviewFields,)) {
        let Self {
            index,
            color,
            r#move,
            score,
            best,
            best_score,
            loss,
            error,
            exact,
            mistake,
            line,
        } = self.clone();
        (
            py.get_type::<Self>(),
            ((index, color, r#move, score, best, best_score, loss, error, exact, mistake, line),),
        )
    }

    fn __repr__(&self) -> String {
        format!(
            "<MoveReview {} by {}: loses {:.2}, best {}>",
            self.r#move, self.color, self.loss, self.best
        )
    }
}
