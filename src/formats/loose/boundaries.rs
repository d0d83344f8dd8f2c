//! Where one game of loose text ends and the next begins. docs/games.md states the rule.
//!
//! Lines are collected into a block until one clearly starts a game.

use super::division::{Context, divide};
use super::member::{Gap, Member, TELLING_MOVES};
use super::reading::Reading;
use super::row::Label;
use crate::board::Move;
use crate::formats::Problem;
use crate::formats::found::Found;
use crate::formats::problem::Fault;

/// Lines and moves in a block. Two whole games of one move a line stay within it.
const MAX_BLOCK_SIZE: usize = 300;

pub struct Block {
    members: Vec<Member>,
    /// The members read as one game.
    whole: Result<Reading, Fault>,
    context: Context,
    /// Its board was handed out before the next line came.
    released: bool,
}

impl Block {
    pub fn new(mut first: Member) -> Self {
        let whole = first.alone();
        first.complete = whole.is_ok();
        Self::starting(first, whole)
    }

    fn starting(first: Member, whole: Result<Reading, Fault>) -> Self {
        Self { members: vec![first], whole, context: Context::default(), released: false }
    }

    /// Whether it is a board that no move follows so far.
    pub fn is_bare_board(&self) -> bool {
        matches!(&self.members[..], [only] if only.board.is_some() && only.row.move_count() == 0)
    }

    pub fn is_released(&self) -> bool {
        self.released
    }

    pub fn release(&mut self, found: &mut Found) {
        self.members[0].strays.drain(..).for_each(|line| found.stray(line));
        found.game(self.members[0].row.line, self.whole.clone().map(Reading::finish));
        self.released = true;
    }

    /// Notes scores for a bare board.
    pub fn set_solutions(&mut self, solutions: Result<Vec<(Move, i32)>, Fault>) {
        let first = &mut self.members[0];
        match (solutions, &mut first.board) {
            (Ok(solutions), Some(board)) => {
                board.solutions.extend(solutions);
                self.whole = first.alone();
            }
            (Ok(_), None) => {}
            (Err(fault), _) => self.whole = Err(fault),
        }
    }

    /// Whether a small word alone on the next line stands where a move could. Between games of
    /// one line each, it is rather a title.
    pub fn expects_move(&self, word: &str) -> bool {
        let is_fragment = word.chars().count() < 3;
        match &self.members[..] {
            _ if self.is_bare_board() => false,
            [only] if only.row.is_compact => {
                is_fragment
                    && word.starts_with(|c: char| ('a'..='h').contains(&c.to_ascii_lowercase()))
            }
            [only] => is_fragment || only.row.number.is_some() || only.row.move_count() == 1,
            [first, .., last] => is_fragment || first.row.first_move() != last.row.first_move(),
            [] => false,
        }
    }

    /// Adds a line, or returns the block that it starts.
    pub fn extend(&mut self, mut next: Member) -> Option<Self> {
        let alone = next.opens().then(|| next.alone());
        next.complete = matches!(alone, Some(Ok(_)));
        let legal_moves =
            match alone.as_ref().map(|alone| alone.as_ref().map_err(|fault| &fault.problem)) {
                Some(Ok(_)) => next.row.move_count(),
                Some(Err(Problem::Illegal { number, .. } | Problem::NotAMove { number, .. })) => {
                    number - 1
                }
                _ => 0,
            };
        if self.ends_before(&next, legal_moves >= TELLING_MOVES) {
            let whole = alone.unwrap_or_else(|| next.alone());
            return Some(Self::starting(next, whole));
        }
        if let Ok(reading) = &mut self.whole
            && let Err(fault) = reading.add(&next.row)
        {
            self.whole = Err(fault);
        }
        self.members.push(next);
        None
    }

    /// `is_telling` says that the line starts with many moves that are legal from the start.
    fn ends_before(&self, next: &Member, is_telling: bool) -> bool {
        let (first, last, row) =
            (&self.members[0], &self.members[self.members.len() - 1], &next.row);
        let moves: usize = self.members.iter().map(|member| member.row.move_count()).sum();
        let is_over = self.whole.as_ref().is_ok_and(Reading::is_over);
        let continues = || self.whole.clone().is_ok_and(|mut whole| whole.add(row).is_ok());
        // A bare 1 could be what is left of a move, unless it is a numbered game's only number.
        let is_numbered = first.row.number.is_some() && !matches!(row.label, Label::Bare(_));
        let is_move_1 = matches!(row.number, Some((1, marked)) if marked || is_numbered);

        // The first test that applies decides.
        if moves + self.members.len() > MAX_BLOCK_SIZE {
            true
        } else if row.is_appendix() {
            false
        } else if self.is_bare_board() && !is_over {
            row.move_count() == 0 || is_telling && !continues()
        } else if !next.opens() {
            is_over && self.members.len() == 1 || is_move_1 && moves > 1
        } else if is_over
            || is_move_1
            || row.result_above.is_some()
            || matches!(row.label, Label::Marked) && row.move_count() > 1
        {
            true
        } else if next.is_numbered_sequel() {
            false
        } else if last.row.result.is_some() {
            true
        } else if continues() {
            next.gap == Gap::Title && first.gap == Gap::Title
        } else {
            let follows_paragraph = last.gap == Gap::None && self.members.len() > 1;
            next.gap == Gap::Title
                || is_telling
                || next.complete && next.gap == Gap::Blank && follows_paragraph
        }
    }

    /// Hands out this block's games, and goes on with `next`.
    pub fn give_way_to(&mut self, next: Self, found: &mut Found) {
        let mut done = std::mem::replace(self, next);
        done.context.before_list = self.members[0].gap == Gap::None;
        self.context.after_list = done.finish(found);
    }

    /// Hands out the block's games. Returns whether the last one was a line of moves by itself.
    pub fn finish(self, found: &mut Found) -> bool {
        let games = divide(&self.members, self.whole, self.context);
        let mut ends_in_list = false;
        for (index, (members, game)) in games.into_iter().enumerate() {
            members[0].strays.iter().for_each(|&line| found.stray(line));
            ends_in_list = members.len() == 1 && members[0].board.is_none();
            let is_unchanged = game.as_ref().is_ok_and(|record| record.game().moves().is_empty());
            if !(self.released && index == 0 && is_unchanged) {
                found.game(members[0].row.line, game);
            }
            members[1..]
                .iter()
                .flat_map(|member| &member.strays)
                .for_each(|&line| found.stray(line));
        }
        ends_in_list
    }
}
