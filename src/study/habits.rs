//! The positions in which mistakes were made, and how often.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::MoveReview;
use super::moves::turned;
use crate::board::{Board, Game, Move, Symmetry};
use crate::eval::Score;

/// The mistakes that were made in one position, whichever way the board was turned and by whatever
/// order of moves it arose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Habit {
    /// The first of those games, up to the position. All moves are turned to its board.
    pub before: Game,
    /// Each wrong move with its count, the commonest first.
    pub wrong_moves: Vec<(Move, usize)>,
    /// The best move.
    pub best: Move,
    /// The discs that those mistakes lost together.
    pub loss: Score,
    /// The number of each mistake's game, from 1.
    pub games: Vec<usize>,
}

impl Habit {
    /// How often a mistake was made in the position.
    pub fn count(&self) -> usize {
        self.games.len()
    }

    /// The commonest of the wrong moves.
    pub fn played(&self) -> Move {
        self.wrong_moves[0].0
    }
}

/// The keys are canonical boards.
#[derive(Clone, Debug, Default)]
pub struct Habits(BTreeMap<Board, Habit>);

impl Habits {
    /// Counts a reviewed move of the game with this `number`, if it is a mistake.
    pub fn add(&mut self, number: usize, game: &Game, reviewed: &MoveReview) {
        if !reviewed.is_mistake() {
            return;
        }
        let board = game.positions()[reviewed.index].board;
        let habit = self.0.entry(board.canonical()).or_insert_with(|| {
            let (mut before, (wrong_moves, loss, games)) = (game.clone(), Default::default());
            before.truncate(reviewed.index);
            Habit { before, wrong_moves, best: reviewed.best, loss, games }
        });
        let position = habit.before.position();
        let symmetry = Symmetry::between(board, position.board).expect("the boards are alike");
        let played = turned(reviewed.played, symmetry);
        match habit.wrong_moves.iter_mut().find(|wrong| position.are_alike(wrong.0, played)) {
            Some((_, count)) => *count += 1,
            None => habit.wrong_moves.push((played, 1)),
        }
        habit.wrong_moves.sort_by_key(|&(_, count)| Reverse(count));
        habit.loss = habit.loss + reviewed.loss();
        habit.games.push(number);
    }

    /// Those that recur come first, and then those of a single mistake. Each part goes from the
    /// costliest to the cheapest.
    pub fn ranked(&self) -> Vec<&Habit> {
        let mut habits = Vec::from_iter(self.0.values());
        habits.sort_by_key(|habit| (habit.count() == 1, -habit.loss, habit.games[0]));
        habits
    }
}
