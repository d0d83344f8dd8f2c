//! The opening of each round of a match.

use std::collections::HashSet;

use anyhow::Result;
use fastrand::Rng;

use crate::board::kernel::Backend;
use crate::board::{Board, Game, Move, Position};
use crate::eval::Score;
use crate::eval::learned::Weights;
use crate::search::{Plan, Reach, Searcher};
use crate::train::seed_of;

/// An opening is balanced if a search this deep scores it within `BALANCE`.
const JUDGING_DEPTH: u32 = 4;
const BALANCE: i32 = 2 * Score::DISC;
/// After this many failures in a row the openings of one length are taken to be used up.
const PATIENCE: u32 = 500;

pub enum Openings {
    /// Used in turn, and again from the first if they run out.
    Listed(Vec<Game>),
    Made(Box<Maker>),
}

/// Makes random openings that are balanced, and distinct up to symmetry.
pub struct Maker {
    searcher: Searcher,
    rng: Rng,
    moves: usize,
    seen: HashSet<Board>,
    /// How many have been made, and the last of them.
    latest: (u64, Game),
}

impl Openings {
    /// In an order drawn from `seed`, as lists tend to be sorted.
    pub fn listed(mut games: Vec<Game>, seed: u64) -> Self {
        Rng::with_seed(seed).shuffle(&mut games);
        Self::Listed(games)
    }

    pub fn made(moves: usize, seed: u64) -> Result<Self> {
        if moves == 0 {
            return Ok(Self::Listed(vec![Game::default()]));
        }
        let searcher = Searcher::new(Backend::best(), Weights::embedded(), 1, 1)?;
        Ok(Self::Made(Box::new(Maker {
            searcher,
            rng: Rng::with_seed(seed),
            moves,
            seen: HashSet::new(),
            latest: (0, Game::default()),
        })))
    }

    pub fn all_from_standard_start(&self) -> bool {
        match self {
            Self::Listed(games) => games.iter().all(|game| game.start() == Position::START),
            Self::Made(_) => true,
        }
    }

    /// Tells these openings from others, before any has been taken.
    pub(super) fn identity(&self) -> u64 {
        match self {
            Self::Listed(games) => {
                games.iter().fold(0, |key, game| seed_of(key, game.position().board.hash_key()))
            }
            Self::Made(maker) => maker.moves as u64,
        }
    }

    /// Rounds must be asked for in rising order.
    pub(super) fn of_round(&mut self, round: u64) -> Game {
        match self {
            Self::Listed(games) => games[(round % games.len() as u64) as usize].clone(),
            Self::Made(maker) => {
                while maker.latest.0 <= round {
                    maker.latest = (maker.latest.0 + 1, maker.make());
                }
                maker.latest.1.clone()
            }
        }
    }
}

impl Maker {
    fn make(&mut self) -> Game {
        loop {
            if let Some(game) = (0..PATIENCE).find_map(|_| self.attempt()) {
                return game;
            }
            self.moves += 1;
        }
    }

    fn attempt(&mut self) -> Option<Game> {
        let mut game = Game::default();
        for _ in 0..self.moves {
            let square = game.position().board.moves().pick(&mut self.rng)?;
            game.play(Move::Place(square)).ok()?;
        }
        let board = game.position().board;
        self.searcher.forget();
        let mut balanced = |depth, bound| {
            let plan = Plan::best_move(Reach::of_depth(depth, board));
            self.searcher.run(board, &plan).best().score.0.abs() <= bound
        };
        // A glance rules out most of them.
        (balanced(1, 3 * BALANCE)
            && balanced(JUDGING_DEPTH, BALANCE)
            && self.seen.insert(board.canonical()))
        .then_some(game)
    }
}
