//! A game with everything that a file says about it.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Problem;
#[cfg(feature = "cli")]
use super::TimeControl;
use super::date::Date;
use super::text::plain_text;
use super::warning::Concern;
use crate::board::{Color, Game, Move, Position};

/// What GGF allows after a move: `F5/1.50/0.25`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoveNote {
    /// The score counts discs for the mover.
    pub score: Option<f64>,
    pub time: Option<Duration>,
}

/// A game with what its file says about it, such as the players and the result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    game: Game,
    /// Each move of the game has one note.
    notes: Vec<MoveNote>,
    /// Names, clocks, the result and so on, under their GGF names. `EV` is the event, as in SGF.
    pub(crate) tags: BTreeMap<String, String>,
    /// For a test problem, the exact score of each move that it lists.
    pub(crate) solutions: Vec<(Move, i32)>,
    pub(crate) theoretical_score: Option<TheoreticalScore>,
    /// The source had comments or variations, which a record does not hold.
    pub(crate) annotated: bool,
    /// The source said something of the game that could not be read, such as its result.
    pub(super) concern: Option<Concern>,
}

/// WTHOR's score of a game if both sides had played its end perfectly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct TheoreticalScore {
    /// The number of empty squares from which play is perfect.
    pub empties: u8,
    pub black_discs: u8,
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self { notes: vec![MoveNote::default(); game.moves().len()], game, ..Self::default() }
    }
}

impl Record {
    pub(crate) fn starting_at(start: Position) -> Self {
        Game::new(start).into()
    }

    /// The start position and the moves.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The record on one line, in [`Format::Json`](crate::Format::Json).
    pub fn to_json(&self) -> String {
        super::json::write(self)
    }

    pub(crate) fn notes(&self) -> &[MoveNote] {
        &self.notes
    }

    pub(crate) fn notes_mut(&mut self) -> &mut [MoveNote] {
        &mut self.notes
    }

    /// Adds a move, after the forced pass that it may imply. Records often end in passes that
    /// follow the end of the game; those are dropped.
    pub(crate) fn play(&mut self, played: Move, note: MoveNote) -> Result<(), Problem> {
        if played == Move::Pass && self.game.is_over() {
            return Ok(());
        }
        // One allocation serves a whole game, with a few passes.
        if self.notes.is_empty() {
            self.game.reserve(64);
            self.notes.reserve(64);
        }
        self.game
            .play_with_implied_pass(played)
            .map_err(|cause| Problem::Illegal { number: self.game.move_number(), cause })?;
        self.notes.resize(self.game.moves().len() - 1, MoveNote::default());
        self.notes.push(note);
        Ok(())
    }

    /// Adds a move from a file, which may also say whose move it is.
    pub(super) fn play_as(
        &mut self,
        color: Option<Color>,
        played: Move,
        note: MoveNote,
    ) -> Result<(), Problem> {
        let position = self.game.position();
        if let Move::Place(square) = played
            && position == Position::START
            && color != Some(Color::White)
            && position.board.passed().moves().contains(square)
        {
            return Err(Problem::Mirrored(square));
        }
        if let Some(color) = color {
            let passes_first = played != Move::Pass && position.must_pass();
            let mover = if passes_first { position.turn.other() } else { position.turn };
            if mover != color && !position.board.is_over() {
                return Err(Problem::OutOfTurn { number: self.game.move_number(), played, color });
            }
        }
        self.play(played, note)
    }

    /// Cuts the game off after this many placed discs, and drops what was said of its end.
    #[cfg(feature = "cli")]
    pub(crate) fn keep_moves(&mut self, count: usize) -> Result<(), Problem> {
        let placed = self.game.move_number() - 1;
        if count > placed {
            return Err(Problem::TooShort { wanted: count, placed });
        }
        if count < placed {
            let after = (1..).zip(self.game.moves()).filter(|&(_, &played)| played != Move::Pass);
            let length = after.take(count).last().map_or(0, |(length, _)| length);
            self.game.truncate(length);
            self.notes.truncate(length);
            self.tags.remove("RE");
            (self.solutions, self.theoretical_score) = (Vec::new(), None);
        }
        Ok(())
    }

    /// The first moves that nobody chose. GUIs and match logs note a time for every other move.
    pub(crate) fn untimed_opening(&self) -> Option<usize> {
        let placed =
            self.game.moves().iter().zip(&self.notes).filter(|(played, _)| **played != Move::Pass);
        let is_timed: Vec<bool> = placed.map(|(_, note)| note.time.is_some()).collect();
        let first = is_timed.iter().position(|&is_timed| is_timed)?;
        (first > 1 && !is_timed[first..].contains(&false)).then_some(first)
    }

    /// Sets the start of a game that has no moves yet.
    pub(super) fn set_start(&mut self, start: Position) {
        debug_assert!(self.notes.is_empty());
        self.game = Game::new(start);
    }

    /// Each move with its colour and note. A pass is left out if the next move implies it.
    pub(super) fn written_moves(&self) -> impl Iterator<Item = (Color, Move, MoveNote)> {
        let (moves, positions) = (self.game.moves(), self.game.positions());
        (0..moves.len())
            .filter(move |&index| moves[index] != Move::Pass || index + 1 == moves.len())
            .map(move |index| (positions[index].turn, moves[index], self.notes[index]))
    }

    /// A tag's value, unless it is blank or the `?` that stands for an unknown one.
    pub(super) fn known(&self, name: &str) -> Option<&str> {
        self.tag(name).filter(|value| !matches!(value.trim(), "" | "?"))
    }

    /// The date, spelled as in the file.
    pub fn date(&self) -> Option<&str> {
        self.known("DT")
    }

    /// The year in which the game was played, if its date tells.
    pub fn year(&self) -> Option<u16> {
        Date::parse(self.date()?).map(|date| date.year)
    }

    /// Whether either player is a program, which WTHOR lists with its author in brackets.
    pub fn has_program(&self) -> bool {
        ["PB", "PW"].into_iter().filter_map(|tag| self.tag(tag)).any(|name| name.contains('('))
    }

    /// The tournament, or else the place, which is where GGF names a tournament.
    pub fn event(&self) -> Option<&str> {
        self.known("EV").or(self.known("PC"))
    }

    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name).map(String::as_str)
    }

    pub(crate) fn set_tag(&mut self, name: &str, value: impl ToString) {
        self.tags.insert(name.to_owned(), value.to_string());
    }

    /// The player's name, safe to print; empty if there is none.
    pub fn name(&self, color: Color) -> String {
        plain_text(self.tag(["PB", "PW"][color.index()]).unwrap_or_default())
    }

    /// Names a player.
    pub fn set_name(&mut self, color: Color, name: &str) {
        self.set_tag(["PB", "PW"][color.index()], name);
    }

    /// The clock that a side started with. One that is zero or unreadable counts as none.
    #[cfg(feature = "cli")]
    pub(crate) fn time_control(&self, color: Color) -> Option<TimeControl> {
        let control: TimeControl =
            self.tag(["TB", "TW"][color.index()]).or(self.tag("TI"))?.parse().ok()?;
        (!control.main.is_zero() || !control.increment.is_zero()).then_some(control)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn set_time_control(&mut self, color: Color, control: TimeControl) {
        self.set_tag(["TB", "TW"][color.index()], control);
    }

    /// The time noted for each of a side's moves and passes.
    #[cfg(feature = "cli")]
    pub(crate) fn times(&self, color: Color) -> impl Iterator<Item = Duration> {
        let own = self
            .game
            .positions()
            .iter()
            .zip(&self.notes)
            .filter(move |(before, _)| before.turn == color);
        own.map(|(_, note)| note.time.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    /// Black passes before the ninth and last move.
    fn record() -> Record {
        sample::game("d3c3b3b2f5a3a1c1e3").into()
    }

    #[test]
    fn a_game_keeps_its_result_only_with_all_its_moves() {
        let kept = |count| {
            let mut record = record();
            record.set_tag("RE", "+2");
            record.keep_moves(count).ok()?;
            Some((record.game.moves().len(), record.tag("RE").is_some()))
        };
        assert_eq!(
            [0, 8, 9, 10].map(kept),
            [Some((0, false)), Some((8, false)), Some((10, true)), None]
        );
    }

    #[test]
    fn an_opening_is_two_or_more_untimed_moves_before_timed_ones() {
        let opening = |timed: &[usize]| {
            let mut record = record();
            timed.iter().for_each(|&index| record.notes[index].time = Some(Duration::ZERO));
            record.untimed_opening()
        };
        assert_eq!(opening(&[2, 3, 4, 5, 6, 7, 9]), Some(2));
        assert_eq!(opening(&[1, 2, 3, 4, 5, 6, 7, 9]), None);
        assert_eq!([opening(&[6, 9]), opening(&[])], [None, None]);
    }
}
