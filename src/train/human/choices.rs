//! The moves that people chose, with what the model needs to know of each.

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;

use rayon::prelude::*;

use crate::board::{Game, Move};
use crate::human::popularity::{PopularMoves, Popularity, key};
use crate::human::{MoveScores, Situation};
use crate::search::{Control, Searcher};

/// What a game's weight among the recent ones is multiplied by each year.
const FADING: f32 = 0.75;
/// The most moves in the table of popular ones.
const POPULAR_MOVES: usize = 48_000;

/// This many first moves recur in many games, and are searched only once.
const SHARED_MOVES: usize = 16;

/// A game between two people, who are known only by number.
pub struct PeoplesGame {
    pub game: Game,
    /// Black, then White.
    pub players: [u32; 2],
    pub year: u16,
    /// Black's lead at the end, in discs.
    pub margin: f32,
}

/// A position with more than one legal move, and the one that was played.
pub struct Choice {
    pub situation: Situation,
    pub scores: Vec<MoveScores>,
    /// A place among the legal moves, from a1 to h8.
    pub played: usize,
    /// The mover's.
    pub strength: f32,
}

/// Makes a searcher on one thread.
pub type NewSearcher<'a> = &'a (dyn Fn() -> io::Result<Searcher> + Sync);

/// The choices in each game, found on the threads of the current pool. `strengths` has Black's
/// and White's for each.
pub fn choices(
    games: &[PeoplesGame],
    strengths: &[[f32; 2]],
    new_searcher: NewSearcher,
    on_game: &(dyn Fn() + Sync),
) -> io::Result<Vec<Vec<Choice>>> {
    let openings = Mutex::new(HashMap::new());
    let of_game =
        |searcher: &mut io::Result<Searcher>,
         (PeoplesGame { game, .. }, strengths): (&PeoplesGame, &[f32; 2])| {
            let searcher =
                searcher.as_mut().map_err(|error| io::Error::other(error.to_string()))?;
            let mut choices = Vec::new();
            for (index, (position, &played)) in
                game.positions().iter().zip(game.moves()).enumerate()
            {
                let (board, moves) = (position.board, position.board.moves());
                if moves.len() < 2 {
                    continue;
                }
                let openings = || openings.lock().expect("a panic ends the process");
                let known =
                    (index < SHARED_MOVES).then(|| openings().get(&board).cloned()).flatten();
                let scores: Vec<MoveScores> = known
                    .unwrap_or_else(|| MoveScores::of_moves(searcher, board, &Control::default()));
                if index < SHARED_MOVES {
                    openings().insert(board, scores.clone());
                }
                choices.push(Choice {
                    situation: Situation::of(game, index),
                    scores,
                    played: moves
                        .into_iter()
                        .take_while(|&square| Move::Place(square) != played)
                        .count(),
                    strength: strengths[position.turn.index()],
                });
            }
            on_game();
            Ok(choices)
        };
    games.par_iter().zip(strengths).with_min_len(64).map_init(new_searcher, of_game).collect()
}

/// Counts the opening moves of games, year by year.
#[derive(Default)]
pub struct Census(HashMap<u32, Tally>);

#[derive(Default)]
struct Tally {
    games: f32,
    recent_games: f32,
    strength_sum: f32,
}

impl Census {
    pub fn add_year(&mut self, games: &[PeoplesGame], strengths: &[[f32; 2]]) {
        self.0.values_mut().for_each(|tally| tally.recent_games *= FADING);
        for (PeoplesGame { game, .. }, strengths) in games.iter().zip(strengths) {
            for (position, &played) in game.positions().iter().zip(game.moves()) {
                if let Move::Place(square) = played
                    && position.board.empties().len() >= PopularMoves::FEWEST_EMPTIES
                {
                    let tally = self.0.entry(key(position.board, square)).or_default();
                    tally.games += 1.0;
                    tally.recent_games += 1.0;
                    tally.strength_sum += strengths[position.turn.index()];
                }
            }
        }
    }

    /// The moves that are likeliest to be played again. One that was played once is not.
    pub fn popular(&self) -> PopularMoves {
        let mut tallies: Vec<_> = self.0.iter().filter(|(_, tally)| tally.games > 1.0).collect();
        let worth = |tally: &Tally| tally.recent_games + tally.games / 8.0;
        tallies.sort_by(|first, second| {
            worth(second.1).total_cmp(&worth(first.1)).then(first.0.cmp(second.0))
        });
        let entry = |&(&key, tally): &(&u32, &Tally)| {
            let levels = [tally.games, tally.recent_games].map(Popularity::level);
            (key, Popularity { levels, strength: (32.0 * tally.strength_sum / tally.games) as i8 })
        };
        let mut moves: Vec<_> = tallies.iter().take(POPULAR_MOVES).map(entry).collect();
        moves.sort_by_key(|&(key, _)| key);
        PopularMoves(moves)
    }
}
