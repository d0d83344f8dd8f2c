//! Plays lines of moves into a game.

use super::numbering::Numbering;
use super::row::{Flaw, Label, Row, Step, Style, Suspect, is_opening};
use crate::board::{Move, Position};
use crate::formats::outcome::WrittenResult;
use crate::formats::problem::{Fault, malformed};
use crate::formats::{MoveNote, Problem, Record};

/// A game that lines of moves are added to.
#[derive(Clone)]
pub struct Reading {
    record: Record,
    /// That of the first move.
    style: Option<Style>,
    result: Option<WrittenResult>,
    result_above: Option<WrittenResult>,
    numbering: Numbering,
}

impl Reading {
    pub fn new(record: Record) -> Self {
        Self {
            record,
            style: None,
            result: None,
            result_above: None,
            numbering: Numbering::default(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.record.game().is_over()
    }

    fn refuse(&self, word: &Suspect) -> Result<(), Fault> {
        let number = self.record.game().move_number();
        Err(Problem::NotAMove { number, word: word.text.clone() }.at(word.line))
    }

    pub fn refuse_unless_over(&self, word: &Suspect) -> Result<(), Fault> {
        if self.is_over() { Ok(()) } else { self.refuse(word) }
    }

    pub fn add(&mut self, row: &Row) -> Result<(), Fault> {
        if let Label::Bare(word) = &row.label {
            let is_first = self.record.game().position() == Position::START;
            let is_name = word.text.len() > 2 && !word.text.starts_with(char::is_lowercase);
            if !is_first || !is_name && !row.first_move().is_some_and(is_opening) {
                self.refuse(word)?;
            }
        }
        for step in &row.steps {
            let style = *self.style.get_or_insert(row.style);
            let bare_number = step.bare_number.as_ref().filter(|_| !style.number);
            let bare_color = step.bare_color.as_ref().filter(|_| !style.color);
            bare_color.or(bare_number).map_or(Ok(()), |word| self.refuse(word))?;
            self.check_number(step)?;
            let played = self.record.play_as(step.color, step.played, MoveNote::default());
            played.map_err(|problem| problem.at(step.line))?;
            // Both belonged to an earlier position.
            self.record.solutions.clear();
            self.result = self.result.filter(|_| step.played == Move::Pass);
        }
        self.result = row.result.or(self.result);
        self.result_above = self.result_above.or(row.result_above);
        self.record.annotated |= row.annotated;
        match &row.flaw {
            None => Ok(()),
            Some(Flaw::NotAMove(word)) => self.refuse(word),
            Some(Flaw::Trailing(word)) => self.refuse_unless_over(word),
            Some(Flaw::Unclosed(fault)) => Err(fault.clone()),
        }
    }

    fn check_number(&mut self, step: &Step) -> Result<(), Fault> {
        // `1...` has the number 0.
        let Some(number) = step.number.filter(|&number| number > 0) else { return Ok(()) };
        let game = self.record.game();
        let implies_pass = game.position().must_pass() && step.played != Move::Pass;
        let follows_pass =
            implies_pass || game.moves().iter().rev().take(2).any(|&played| played == Move::Pass);
        let index = game.moves().len() + usize::from(implies_pass);
        self.numbering.add(number, index, follows_pass).map_err(|last| {
            let advice = "a move is missing, or columns stand side by side";
            malformed(format!("the move number {number} cannot follow {last}: {advice}"))
                .at(step.line)
        })
    }

    pub fn finish(mut self) -> Record {
        self.result.or(self.result_above).inspect(|&result| self.record.set_result(result));
        self.record
    }
}
