//! Finding a position in games, and counting the moves that were played there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::moves::turned;
use crate::board::{Board, Color, Game, Move, Position, Symmetry};
use crate::formats::{Outcome, Record};

/// Counts what was played in one position, whichever way a game's board was turned and by whatever
/// order of moves it got there.
///
/// ```
/// use montano::{Explorer, Game, GameReader};
///
/// let mut explorer = Explorer::new("f5d6".parse::<Game>()?.position());
/// for record in GameReader::new("f5d6c3 40-24\nc4e3f6 30-34\nf5f6\n".as_bytes())? {
///     explorer.add(&record?);
/// }
/// let tally = &explorer.moves()[0];
/// assert_eq!((tally.played, tally.wins, tally.losses), ("c3".parse()?, 1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explorer {
    board: Board,
    games: usize,
    /// The tallies by the canonical board that follows. On a symmetric board, several moves lead
    /// to one.
    moves: BTreeMap<Board, MoveTally>,
}

/// A game's passage through an [`Explorer`]'s position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// The side that was to move, as a game may have the position with its colours exchanged.
    pub mover: Color,
    /// Its move, turned to the explorer's board; `None` if the game stops there.
    pub next: Option<Move>,
}

/// The games in which one move was played. Results are for the side that made it.
#[derive(Clone, Debug)]
pub struct MoveTally {
    /// The move, or the commonest of its mirror images.
    pub played: Move,
    /// All those games, even the ones without a result.
    pub games: u32,
    /// The games that the mover won.
    pub wins: u32,
    /// The games that were drawn.
    pub draws: u32,
    /// The games that the mover lost.
    pub losses: u32,
    /// The count of games that were counted out, and the sum of their disc leads.
    leads: (u32, f64),
    /// How often each of the move's mirror images was played.
    images: Vec<(Move, u32)>,
}

impl MoveTally {
    /// The mover's mean final lead in discs, if any game was counted out.
    pub fn mean_lead(&self) -> Option<f64> {
        let (count, sum) = self.leads;
        (count > 0).then(|| sum / f64::from(count))
    }

    fn add(&mut self, played: Move, mover: Color, outcome: Option<Outcome>) {
        self.games += 1;
        match self.images.iter_mut().find(|image| image.0 == played) {
            Some((_, count)) => *count += 1,
            None => self.images.push((played, 1)),
        }
        self.played = self.images.iter().max_by_key(|image| image.1).map_or(played, |most| most.0);
        match outcome.map(Outcome::winner) {
            Some(Some(winner)) if winner == mover => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
            Some(None) => self.draws += 1,
            None => {}
        }
        if let Some(Outcome::Margin(margin)) = outcome {
            self.leads = (self.leads.0 + 1, self.leads.1 + margin * f64::from(mover.sign()));
        }
    }
}

impl Explorer {
    /// An explorer of this position that has seen no game.
    pub fn new(position: Position) -> Self {
        Self { board: position.board, games: 0, moves: BTreeMap::new() }
    }

    /// Looks for the position in a game, and counts nothing.
    pub fn find(&self, game: &Game) -> Option<Visit> {
        let empties = self.board.empties().len();
        let positions = game.positions().iter().enumerate();
        positions.filter(|(_, position)| position.empties().len() == empties).find_map(
            |(index, position)| {
                let mut symmetries = Symmetry::ALL.into_iter();
                let symmetry = symmetries.find(|turn| turn.board(position.board) == self.board)?;
                let next = game.moves().get(index).map(|&played| turned(played, symmetry));
                Some(Visit { mover: position.turn, next })
            },
        )
    }

    /// Counts a game if it reaches the position.
    pub fn add(&mut self, record: &Record) -> Option<Visit> {
        let visit = self.find(record.game())?;
        self.games += 1;
        let Some(played) = visit.next else { return Some(visit) };
        let after = match played {
            Move::Place(square) => self.board.played(square),
            Move::Pass => self.board.passed(),
        };
        let (games, wins, draws, losses, leads, images) = Default::default();
        let new = MoveTally { played, games, wins, draws, losses, leads, images };
        let tally = self.moves.entry(after.canonical()).or_insert(new);
        tally.add(played, visit.mover, record.outcome());
        Some(visit)
    }

    /// The count of games that have reached the position.
    pub fn games(&self) -> usize {
        self.games
    }

    /// The moves that were played there, the most played first.
    pub fn moves(&self) -> Vec<MoveTally> {
        let mut moves = Vec::from_iter(self.moves.values().cloned());
        moves.sort_by_key(|tally| (Reverse(tally.games), tally.played.to_string()));
        moves
    }
}
