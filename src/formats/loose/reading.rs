//! Plays lines of moves into a game. A word that has no place in a line is an error.

use super::row::Row;
use super::tokens::{Kind, Token};
use crate::board::{Color, Move};
use crate::formats::outcome::WrittenResult;
use crate::formats::problem::{Fault, malformed};
use crate::formats::{MoveNote, Problem, Record};

/// A game that lines of moves are added to.
#[derive(Clone, Default)]
pub struct Reading {
    pub record: Record,
    /// After the first fault, no more is played.
    pub fault: Option<Fault>,
    /// Holds whether the first move had a number, and whether it had a colour. Only then may a
    /// later one have a bare digit or letter before it.
    style: Option<[bool; 2]>,
    /// Each result comes with its line, and with its word if it stands after moves.
    results: Vec<(WrittenResult, usize, Option<String>)>,
    /// The discs are counted after each move, so a last count is no result.
    counts_discs: bool,
    /// Holds the last move number, and the count of moves and passes before its move.
    last_number: Option<(u32, usize)>,
    numbers_count_pairs: bool,
}

impl Reading {
    pub fn new(record: Record) -> Self {
        Self { record, ..Self::default() }
    }

    pub fn is_over(&self) -> bool {
        self.record.game().is_over()
    }

    fn refusal(&self, token: &Token) -> Fault {
        let number = self.record.game().move_number();
        Problem::NotAMove { number, word: token.text.clone() }.at(token.line)
    }

    pub fn add(&mut self, row: &Row) {
        self.fault = self.fault.take().or_else(|| self.read(row).err());
    }

    fn read(&mut self, row: &Row) -> Result<(), Fault> {
        let starts_game = self.style.is_none() && row.starts_with_first_move();
        let has_label = starts_game || row.label.iter().any(Token::is_label);
        if let Some(word) = row.label.iter().find(|word| word.is_text() && !has_label) {
            return Err(self.refusal(word));
        }
        let leading = row.label.last().and_then(Token::result).into_iter().chain(row.result_above);
        self.results.extend(leading.map(|result| (result, row.source.line(), None)));
        let end = row.body.iter().rposition(Token::is_move).map_or(0, |last| last + 1);
        let (body, tail) = row.body.split_at(end);
        let stated = |word: &Token| Some((word.result()?, word.line, Some(word.text.clone())));
        let mut lead = Vec::new();
        for token in body {
            match token.kind {
                Kind::Move(played) => self.play(played, &std::mem::take(&mut lead), token.line)?,
                Kind::Number(_) | Kind::Color(_) => lead.push(token),
                Kind::Result(_) => self.results.extend(stated(token)),
                Kind::Filler => {}
                _ => return Err(self.refusal(token)),
            }
        }
        // A name starts with a capital or follows a game in one word, and so is no mistyped move.
        let is_named = |word: &Token| match word.kind {
            Kind::Name | Kind::Number(_) if row.is_compact => !word.is_joined,
            Kind::Name if word.is_capitalised() => !word.text.contains(char::is_numeric),
            _ => word.is_ending() || word.result().is_some(),
        };
        let unnamed = tail.iter().take_while(|word| !is_named(word));
        let mut strays = unnamed.filter(|word| word.is_text() || word.is_half_a_move());
        if let Some(stray) = strays.find(|word| word.kind == Kind::NearMove || !self.is_over()) {
            return Err(self.refusal(stray));
        }
        self.results.extend(tail.iter().filter_map(stated));
        self.record.annotated |= !row.source.aside.is_empty();
        row.source.unclosed.clone().map_or(Ok(()), Err)
    }

    /// `lead` has the numbers and colours since the last move.
    fn play(&mut self, played: Move, lead: &[&Token], line: usize) -> Result<(), Fault> {
        let numbers = lead.iter().filter(|token| token.number().is_some()).count();
        let counts = [numbers, lead.len() - numbers];
        let style = *self.style.get_or_insert(counts.map(|count| count > 0));
        for token in lead.iter().filter(|token| token.is_half_a_move()) {
            let kind = usize::from(token.number().is_none());
            if !style[kind] || counts[kind] > 1 {
                return Err(self.refusal(token));
            }
        }
        self.pass_over_disc_counts();
        let result = self.results.iter().find_map(|(_, _, word)| word.as_deref());
        if let Some(result) = result.filter(|_| played != Move::Pass) {
            return Err(malformed(format!("a move follows the result {result:?}")).at(line));
        }
        if let Some(number @ 1..) = lead.iter().rev().find_map(|token| token.number()) {
            self.check_number(number, played).map_err(|problem| problem.at(line))?;
        }
        // The listed scores belong to the position before the move.
        self.record.solutions.clear();
        let color = lead.iter().rev().find_map(|token| token.color());
        self.record.play_as(color, played, MoveNote::default()).map_err(|problem| problem.at(line))
    }

    fn pass_over_disc_counts(&mut self) {
        let discs = |color| self.record.game().position().discs(color).len();
        let count = WrittenResult::Discs(discs(Color::Black), discs(Color::White));
        self.counts_discs |= self.results.iter().any(|(result, ..)| *result == count);
        self.results.retain(|(result, ..)| ![count, WrittenResult::Unknown].contains(result));
    }

    /// Numbers may count moves or pairs, with or without passes. They show a dropped move, or
    /// columns that are read in the wrong order.
    fn check_number(&mut self, number: u32, played: Move) -> Result<(), Problem> {
        let game = self.record.game();
        let implies_pass = game.position().must_pass() && played != Move::Pass;
        let has_passed = game.moves().iter().rev().take(2).any(|&last| last == Move::Pass);
        let index = game.moves().len() + usize::from(implies_pass);
        let (last, since) = self.last_number.replace((number, index)).unwrap_or((number, index));
        let plies = (index - since) as u32;
        let greatest = if self.numbers_count_pairs { plies.div_ceil(2) } else { plies };
        let Some(rise) = number.checked_sub(last).filter(|&rise| rise <= greatest) else {
            let cause = "a move is missing, or columns stand side by side";
            let fault = format!("the move number {number} cannot follow {last}: {cause}");
            return Err(malformed(fault));
        };
        self.numbers_count_pairs |= rise == 1 && plies == 2 && !implies_pass && !has_passed;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record, Fault> {
        self.fault.take().map_or(Ok(()), Err)?;
        if self.counts_discs {
            self.pass_over_disc_counts();
        }
        for (result, line, _) in self.results {
            self.record.add_result(result).map_err(|problem| problem.at(line))?;
        }
        Ok(self.record)
    }
}
