//! Where one game of loose text ends and the next begins.
//!
//! Lines are collected into a block until one clearly starts a game, by rule 1 or 2 under "Where a
//! game ends" in docs/games.md. Rule 3 needs the whole block, and is applied by `division`.

use super::block_line::{BlockLine, CONVINCING_MOVES, Gap};
use super::division::{Surroundings, divide};
use super::reading::Reading;
use super::row::Label;
use crate::board::Move;
use crate::formats::Problem;
use crate::formats::found::Found;
use crate::formats::problem::Fault;

/// Lines and moves in a block. Two whole games of one move a line stay within it.
const MAX_BLOCK_SIZE: usize = 300;

pub struct Block {
    lines: Vec<BlockLine>,
    /// All its lines read as one game.
    whole: Result<Reading, Fault>,
    surroundings: Surroundings,
    /// Its board was handed out before the next line came.
    released: bool,
}

impl Block {
    pub fn new(mut first: BlockLine) -> Self {
        let whole = first.alone();
        first.is_legal_alone = whole.is_ok();
        Self::starting(first, whole)
    }

    fn starting(first: BlockLine, whole: Result<Reading, Fault>) -> Self {
        Self { lines: vec![first], whole, surroundings: Surroundings::default(), released: false }
    }

    /// Whether it is a board that no move follows so far.
    pub fn is_bare_board(&self) -> bool {
        matches!(&self.lines[..], [only] if only.board.is_some() && only.row.move_count() == 0)
    }

    pub fn is_released(&self) -> bool {
        self.released
    }

    pub fn release(&mut self, found: &mut Found) {
        self.lines[0].skipped_lines.drain(..).for_each(|line| found.skip(line));
        found.game(self.lines[0].row.line, self.whole.clone().map(Reading::finish));
        self.released = true;
    }

    /// Notes scores for a bare board.
    pub fn set_solutions(&mut self, solutions: Result<Vec<(Move, i32)>, Fault>) {
        let first = &mut self.lines[0];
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
        match &self.lines[..] {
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
    pub fn extend(&mut self, mut next: BlockLine) -> Option<Self> {
        let alone = next.starts_with_first_move().then(|| next.alone());
        next.is_legal_alone = matches!(alone, Some(Ok(_)));
        let legal_moves =
            match alone.as_ref().map(|alone| alone.as_ref().map_err(|fault| &fault.problem)) {
                Some(Ok(_)) => next.row.move_count(),
                Some(Err(Problem::Illegal { number, .. } | Problem::NotAMove { number, .. })) => {
                    number - 1
                }
                _ => 0,
            };
        if self.is_ended_by(&next, legal_moves) {
            let whole = alone.unwrap_or_else(|| next.alone());
            return Some(Self::starting(next, whole));
        }
        if let Ok(reading) = &mut self.whole
            && let Err(fault) = reading.add(&next.row)
        {
            self.whole = Err(fault);
        }
        self.lines.push(next);
        None
    }

    /// `legal_moves` counts the first moves of `next` that are legal from the standard start.
    fn is_ended_by(&self, next: &BlockLine, legal_moves: usize) -> bool {
        let (first, last, row) = (&self.lines[0], &self.lines[self.lines.len() - 1], &next.row);
        let moves: usize = self.lines.iter().map(|line| line.row.move_count()).sum();
        let is_over = self.whole.as_ref().is_ok_and(Reading::is_over);
        let can_follow = || self.whole.clone().is_ok_and(|mut whole| whole.add(row).is_ok());
        let starts_like_game = legal_moves >= CONVINCING_MOVES;
        // A bare 1 could be what is left of a move, unless it is a numbered game's only number.
        let is_numbered = first.row.number.is_some() && !matches!(row.label, Label::Bare(_));
        let is_move_1 = matches!(row.number, Some((1, marked)) if marked || is_numbered);

        if moves + self.lines.len() > MAX_BLOCK_SIZE {
            return true;
        }
        if row.is_only_pass_or_result() {
            return false;
        }
        // The moves under a board are played from it, unless they are plainly another game.
        if self.is_bare_board() && !is_over {
            return row.move_count() == 0 || starts_like_game && !can_follow();
        }
        // Such a line cannot start a game. Where it was meant to, its error spares the game above.
        if !next.starts_with_first_move() {
            return is_over && self.lines.len() == 1 || is_move_1 && moves > 1;
        }

        // Rule 1: a mark shows the boundary.
        let has_label = matches!(row.label, Label::Marked) && row.move_count() > 1;
        if is_over || is_move_1 || has_label || row.result_above.is_some() {
            return true;
        }
        // In a numbered game, what looks like a result may be the disc count after a move.
        if next.has_later_move_number() {
            return false;
        }
        if last.row.result.is_some() {
            return true;
        }

        // Rule 2: the line cannot follow. One that can is a game only if both have a title.
        if can_follow() {
            return next.gap == Gap::Title && first.gap == Gap::Title;
        }
        let follows_paragraph = last.gap == Gap::None && self.lines.len() > 1;
        next.gap == Gap::Title
            || starts_like_game
            || next.is_legal_alone && next.gap == Gap::Blank && follows_paragraph
    }

    /// Hands out this block's games, and goes on with `next`.
    pub fn finish_before(&mut self, next: Self, found: &mut Found) {
        let mut done = std::mem::replace(self, next);
        done.surroundings.precedes_game_directly = self.lines[0].gap == Gap::None;
        self.surroundings.follows_one_line_game = done.finish(found);
    }

    /// Hands out the block's games. Returns whether the last one was a line of moves by itself.
    pub fn finish(self, found: &mut Found) -> bool {
        let games = divide(&self.lines, self.whole, self.surroundings);
        let mut ends_in_list = false;
        for (index, (lines, game)) in games.into_iter().enumerate() {
            lines[0].skipped_lines.iter().for_each(|&line| found.skip(line));
            ends_in_list = lines.len() == 1 && lines[0].board.is_none();
            let is_unchanged = game.as_ref().is_ok_and(|record| record.game().moves().is_empty());
            if !(self.released && index == 0 && is_unchanged) {
                found.game(lines[0].row.line, game);
            }
            lines[1..]
                .iter()
                .flat_map(|line| &line.skipped_lines)
                .for_each(|&line| found.skip(line));
        }
        ends_in_list
    }
}
