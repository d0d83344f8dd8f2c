//! Finding a position in a game, and counting the moves that were played there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::board::{Board, Color, Game, Move, Symmetry};
use crate::formats::Outcome;

/// A game's passage through a board, or through an image of it.
#[derive(Clone, Copy)]
pub struct Visit {
    pub mover: Color,
    /// Turned to the board's orientation. `None` if the game stops there.
    pub next: Option<Move>,
}

impl Visit {
    pub fn find(game: &Game, board: Board) -> Option<Self> {
        let positions = game.positions().iter().enumerate();
        positions
            .filter(|(_, position)| position.empties().len() == board.empties().len())
            .find_map(|(index, position)| {
                let symmetry = Symmetry::ALL
                    .into_iter()
                    .find(|symmetry| symmetry.board(position.board) == board)?;
                let next = game.moves().get(index).map(|&played| match played {
                    Move::Place(square) => Move::Place(symmetry.square(square)),
                    Move::Pass => Move::Pass,
                });
                Some(Self { mover: position.turn, next })
            })
    }
}

/// For the side that made a move. A game without a result counts only among `games`.
#[derive(Default)]
pub struct Results {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The games that were counted out, and the sum of their disc leads.
    counted: u32,
    lead_sum: f64,
    /// How often each of the move's mirror images was played.
    spellings: Vec<(Move, u32)>,
}

impl Results {
    pub fn mean_lead(&self) -> Option<f64> {
        (self.counted > 0).then(|| self.lead_sum / f64::from(self.counted))
    }
}

#[derive(Default)]
pub struct Tally {
    pub games: usize,
    /// By the canonical board that follows. On a symmetric board, several moves lead to one.
    moves: BTreeMap<Board, Results>,
}

impl Tally {
    pub fn add(&mut self, board: Board, Visit { mover, next }: Visit, outcome: Option<Outcome>) {
        self.games += 1;
        let Some(played) = next else { return };
        let after =
            if let Move::Place(square) = played { board.played(square) } else { board.passed() };
        let results = self.moves.entry(after.canonical()).or_default();
        results.games += 1;
        match results.spellings.iter_mut().find(|spelling| spelling.0 == played) {
            Some((_, count)) => *count += 1,
            None => results.spellings.push((played, 1)),
        }
        match outcome.map(Outcome::winner) {
            Some(Some(winner)) if winner == mover => results.wins += 1,
            Some(Some(_)) => results.losses += 1,
            Some(None) => results.draws += 1,
            None => {}
        }
        if let Some(Outcome::Margin(margin)) = outcome {
            results.counted += 1;
            results.lead_sum += margin * f64::from(mover.sign());
        }
    }

    /// The most played first, each in its commonest spelling.
    pub fn into_moves(self) -> Vec<(Move, Results)> {
        let spelled = |results: Results| {
            Some((results.spellings.iter().max_by_key(|spelling| spelling.1)?.0, results))
        };
        let mut moves: Vec<_> = self.moves.into_values().filter_map(spelled).collect();
        moves.sort_by_key(|(played, results)| (Reverse(results.games), played.to_string()));
        moves
    }
}
