//! The book's and the study tools' answers, as the classes of `montano/_study.py`.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::game::{GameArgument, records_of};
use super::results::MoveReview;
use crate::{
    BookLine, DecisionLosses, DiscsLost, Explorer, GameReview, Habit, MoveTally, PeoplesView,
    PlayerRecord, Trap,
};

type Object<'py> = PyResult<Bound<'py, PyAny>>;

fn make<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Object<'py> {
    py.import("montano._study")?.getattr(class)?.call1(fields)
}

pub fn list<'py, T>(
    py: Python<'py>,
    items: &[T],
    convert: fn(Python<'py>, &T) -> Object<'py>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    items.iter().map(|item| convert(py, item)).collect()
}

pub fn book_move<'py>(py: Python<'py>, known: &BookLine) -> Object<'py> {
    let line = Vec::from_iter(known.moves.iter().map(ToString::to_string));
    let score = known.score().discs();
    make(
        py,
        "BookMove",
        (&line[0], score, &line, known.games(), known.leaves_book(), known.source()),
    )
}

fn trap<'py>(py: Python<'py>, trap: &Trap) -> Object<'py> {
    let [bait, usual, best] =
        [trap.bait, trap.usual_reply, trap.best_reply].map(|played| played.to_string());
    let (cost, loss) = (trap.cost.discs(), trap.reply_loss.discs());
    make(py, "Trap", (bait, cost, trap.probability, usual, loss, best))
}

fn peoples_view<'py>(py: Python<'py>, view: &PeoplesView) -> Object<'py> {
    let verdict = view.verdict.map(|verdict| verdict.to_string());
    let (review, traps) = (MoveReview::from(view.reviewed), list(py, &view.traps, trap)?);
    make(py, "PeoplesView", (review, view.probability, verdict, traps))
}

pub fn game_review<'py>(
    py: Python<'py>,
    review: GameReview,
    people: &[PeoplesView],
) -> Object<'py> {
    let convert = |moves: Vec<_>| Vec::from_iter(moves.into_iter().map(MoveReview::from));
    let given = review.moves.len() - review.chosen().count();
    let (worst, deciding) =
        (convert(review.worst_moves()), review.deciding_move().map(MoveReview::from));
    let people = list(py, people, peoples_view)?;
    make(py, "GameReview", (convert(review.moves), given, worst, deciding, people))
}

fn discs_lost<'py>(py: Python<'py>, lost: &DiscsLost) -> Object<'py> {
    make(py, "DiscsLost", (lost.count, lost.discs, lost.mean()))
}

fn decision<'py>(py: Python<'py>, lost: &DecisionLosses) -> Object<'py> {
    make(py, "DecisionLosses", (lost.kind.to_string(), lost.mistakes, lost.discs, lost.peers_discs))
}

fn habit<'py>(py: Python<'py>, habit: &&Habit) -> Object<'py> {
    let [played, best] = [habit.played(), habit.best].map(|played| played.to_string());
    let (board, loss) = (habit.before.position().to_string(), habit.loss.discs());
    make(py, "Habit", (board, played, habit.count(), loss, best, &habit.games))
}

pub fn player_record<'py>(py: Python<'py>, record: &PlayerRecord) -> Object<'py> {
    let openings = PyDict::new(py);
    for (name, lost) in record.openings() {
        openings.set_item(name, discs_lost(py, &lost)?)?;
    }
    let (names, phases) = (Vec::from_iter(&record.names), list(py, &record.phases, discs_lost)?);
    let recurring = list(py, &record.recurring(), habit)?;
    let decisions = list(py, &record.decisions(), decision)?;
    let peers = record.peers().map(|level| level.to_string());
    make(py, "PlayerRecord", (names, record.games, phases, openings, recurring, decisions, peers))
}

fn move_tally<'py>(py: Python<'py>, tally: &MoveTally) -> Object<'py> {
    let MoveTally { played, games, wins, draws, losses, .. } = *tally;
    make(py, "MoveTally", (played.to_string(), games, wins, draws, losses, tally.mean_lead()))
}

/// The moves that were played in a position in these games, the most played first. It finds the
/// position whichever way a board was turned, and by whatever order of moves it arose.
#[pyfunction]
pub fn explore<'py>(
    position: GameArgument,
    games: &Bound<'py, PyAny>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let mut explorer = Explorer::new(position.0.game().position());
    for record in records_of(games)? {
        explorer.add(&record?);
    }
    list(games.py(), &explorer.moves(), move_tally)
}
