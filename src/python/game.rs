//! `montano.Game`, and reading files of games.

use std::ffi::CString;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use super::arguments::{Whole, read_error, value_error};
use super::interrupt::{Interrupt, abandonably};
use super::picture;
use super::results::color_name;
use crate::{Color, GameReader, Move, Outcome, Position, Record, Square, SquareSet};

/// A start position and the legal moves played from it.
///
/// `text` is one game or board in any of Montano's formats, such as "f5d6". Without it, the game is
/// at the standard start.
#[pyclass(module = "montano")]
#[derive(Clone)]
pub struct Game {
    game: crate::Game,
    heading: Heading,
    /// The record that it was read from, until a move changes it.
    source: Option<Arc<Record>>,
}

/// What a file says of a game: Black's and White's names, the date, the event and Black's lead.
type Heading = (Option<String>, Option<String>, Option<String>, Option<String>, Option<f64>);

/// The version of this layout, the moves and the heading.
type PickledState = (u32, Vec<String>, Heading);

/// A `Game`, or text that one could be made of.
pub struct GameArgument(pub Record);

impl FromPyObject<'_, '_> for GameArgument {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.cast::<PyString>() {
            Ok(text) => Ok(Self(text.to_cow()?.parse().map_err(value_error)?)),
            Err(_) => Ok(Self(value.cast::<Game>()?.try_borrow()?.record())),
        }
    }
}

/// The games of an iterable. An error names the place of the game at fault.
pub fn records_of<'py>(
    games: &Bound<'py, PyAny>,
) -> PyResult<impl Iterator<Item = PyResult<Record>> + use<'py>> {
    if games.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("games must be a list of games, not one string"));
    }
    let py = games.py();
    Ok(games.try_iter()?.enumerate().map(move |(place, game)| {
        py.check_signals()?;
        let named = |error: PyErr| {
            let message = format!("games[{place}]: {}", error.value(py));
            match error.is_instance_of::<PyTypeError>(py) {
                true => PyTypeError::new_err(message),
                false => value_error(message),
            }
        };
        Ok(game?.extract::<GameArgument>().map_err(named)?.0)
    }))
}

impl Game {
    /// A game that was changed or unpickled keeps its names and any result in discs.
    fn record(&self) -> Record {
        self.source.as_deref().cloned().unwrap_or_else(|| {
            let (mut record, (black, white, .., lead)) =
                (Record::from(self.game.clone()), &self.heading);
            black.iter().for_each(|name| record.set_name(Color::Black, name));
            white.iter().for_each(|name| record.set_name(Color::White, name));
            lead.iter().for_each(|&lead| record.set_outcome(Outcome::Margin(lead)));
            record
        })
    }
}

impl From<Record> for Game {
    fn from(record: Record) -> Self {
        let name = |color| Some(record.name(color)).filter(|name| !name.is_empty());
        let result =
            if let Some(Outcome::Margin(lead)) = record.outcome() { Some(lead) } else { None };
        let [date, event] = [record.date(), record.event()].map(|text| text.map(str::to_owned));
        Self {
            game: record.game().clone(),
            heading: (name(Color::Black), name(Color::White), date, event, result),
            source: Some(Arc::new(record)),
        }
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (text = ""))]
    fn new(text: &str) -> PyResult<Self> {
        Ok(text.parse::<Record>().map_err(value_error)?.into())
    }

    /// A game that starts from these discs. Bit 0 is a1, bit 1 is b1, and bit 63 is h8.
    #[staticmethod]
    #[pyo3(signature = (black, white, turn = "black"))]
    fn from_bitboards(black: Whole, white: Whole, turn: &str) -> PyResult<Self> {
        let discs = |bits: Whole, name| bits.within(name, 0..=u64::MAX).map(SquareSet::from_bits);
        let turn = [Color::Black, Color::White]
            .into_iter()
            .find(|color| turn.eq_ignore_ascii_case(&color.to_string()));
        let turn = turn.ok_or_else(|| value_error("turn must be \"black\" or \"white\""))?;
        let start = Position::new(discs(black, "black")?, discs(white, "white")?, turn)
            .map_err(value_error)?;
        Ok(Self { game: crate::Game::new(start), heading: Heading::default(), source: None })
    }

    /// Plays a square such as "f5", or "pass". An illegal move raises ValueError and changes nothing.
    fn play(&mut self, r#move: Option<&str>) -> PyResult<()> {
        let played =
            r#move.ok_or_else(|| value_error("None is no move; a finished game has none"))?;
        self.game.play(played.trim().parse().map_err(value_error)?).map_err(value_error)?;
        (self.heading.4, self.source) = (None, None);
        Ok(())
    }

    /// Takes back the last move or pass, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        let last = self.game.undo().ok_or_else(|| value_error("there is no move to take back"))?;
        (self.heading.4, self.source) = (None, None);
        Ok(last.to_string())
    }

    /// The moves and passes so far.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.game.moves().iter().map(Move::to_string).collect()
    }

    /// What `play` accepts now: squares, or only "pass", or nothing once the game is over.
    #[getter]
    fn legal_moves(&self) -> Vec<String> {
        let position = self.game.position();
        let squares = position.legal_moves().into_iter().map(Move::Place);
        squares
            .chain(position.must_pass().then_some(Move::Pass))
            .map(|played| played.to_string())
            .collect()
    }

    /// Whether neither side can place a disc.
    #[getter]
    fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// The side to move: "black" or "white".
    #[getter]
    fn turn(&self) -> String {
        color_name(self.game.position().turn())
    }

    /// Black's discs. Bit 0 is a1, bit 1 is b1, and bit 63 is h8.
    #[getter]
    fn black(&self) -> u64 {
        self.game.position().discs(Color::Black).bits()
    }

    /// White's discs, like `black`.
    #[getter]
    fn white(&self) -> u64 {
        self.game.position().discs(Color::White).bits()
    }

    /// The 64 cells and the side to move, as in an OBF file.
    #[getter]
    fn board(&self) -> String {
        self.game.position().to_string()
    }

    /// Black's final lead in discs: that on the board if the game is over, or else the file's.
    #[getter]
    fn result(&self) -> Option<f64> {
        self.heading.4.or(self.game.is_over().then(|| self.game.position().black_score().into()))
    }

    #[getter]
    fn black_name(&self) -> Option<&str> {
        self.heading.0.as_deref()
    }

    #[getter]
    fn white_name(&self) -> Option<&str> {
        self.heading.1.as_deref()
    }

    /// Spelled as in the file.
    #[getter]
    fn date(&self) -> Option<&str> {
        self.heading.2.as_deref()
    }

    #[getter]
    fn event(&self) -> Option<&str> {
        self.heading.3.as_deref()
    }

    /// A game that can change without this one.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    /// Games are equal if they have the same start and moves.
    fn __eq__(&self, other: &Self) -> bool {
        self.game == other.game
    }

    /// A pickle holds the start as text, and then the state.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,), PickledState) {
        (
            py.get_type::<Self>(),
            (self.game.start().to_string(),),
            (1, self.moves(), self.heading.clone()),
        )
    }

    fn __setstate__(&mut self, state: PickledState) -> PyResult<()> {
        let (1, moves, heading) = state else {
            return Err(value_error("this pickle needs a newer Montano"));
        };
        moves.iter().try_for_each(|played| self.play(Some(played)))?;
        (self.heading, self.source) = (heading, None);
        Ok(())
    }

    fn __repr__(&self) -> String {
        format!("Game('{}')", self.game)
    }

    /// A diagram, which `Game` reads back as a board.
    fn __str__(&self) -> String {
        let position = self.game.position();
        let mut text = "  a b c d e f g h".to_owned();
        for square in Square::all() {
            if square.column() == 0 {
                text += &format!("\n{}", square.row() + 1);
            }
            text += match position.cell(square) {
                Some(Color::Black) => " X",
                Some(Color::White) => " O",
                None => " .",
            };
        }
        format!("{text}\n{} to move", position.turn())
    }

    fn _repr_svg_(&self) -> String {
        picture::draw(&self.game)
    }
}

/// Every game of a file in any of Montano's formats. A game that cannot be read raises ValueError.
/// Whatever is passed over or uncertain, such as a table's unused columns, gives a UserWarning.
#[pyfunction]
pub fn read_games(py: Python<'_>, path: PathBuf) -> PyResult<Vec<Game>> {
    let name = path.display().to_string();
    let read = move |interrupt: &Interrupt| {
        let failure = |error| read_error(path.display(), error);
        let mut reader = GameReader::open(&path).map_err(failure)?;
        let games = reader.by_ref().take_while(|_| !interrupt.is_set());
        let games = games.map(|record| record.map(Game::from).map_err(failure));
        Ok((games.collect::<PyResult<_>>()?, reader.take_warnings()))
    };
    let (games, warnings) = abandonably(py, read)?;
    for warning in warnings {
        let message = CString::new(format!("{name}: {warning}"))?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)?;
    }
    Ok(games)
}
