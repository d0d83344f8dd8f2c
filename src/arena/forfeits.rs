//! Tells a player that forfeits now and then from one that does not work.
//!
//! A forfeited game is held back until its loser has played another one through with that colour.
//! So the games of a player that never does are not counted or logged, and the match can be resumed
//! after a fix.

use std::collections::{BTreeMap, HashSet};

use super::game_result::GameResult;
use super::player::PlayerFailure;
use super::referee::PlayedGame;
use super::standings::Standings;

/// The forfeits in a row that stop a match, before and after a player's first sound game.
const LIMIT_AT_FIRST: usize = 2;
const LIMIT_LATER: usize = 10;

pub type Finished = (PlayedGame, GameResult);

pub struct ForfeitWatch {
    /// The forfeits of each player and colour since its last sound game with that colour.
    held: BTreeMap<(usize, usize), Vec<Finished>>,
    /// The players that have played a game through.
    sound: HashSet<usize>,
}

impl ForfeitWatch {
    pub fn after(logged: &Standings) -> Self {
        let has_played = |player: &usize| {
            let tally = logged.tally_of(*player);
            tally.games() > tally.forfeits
        };
        Self {
            held: BTreeMap::new(),
            sound: logged.entrants.keys().copied().filter(has_played).collect(),
        }
    }

    /// Returns the games that count from now on, in their order.
    pub fn add(&mut self, game: Finished) -> anyhow::Result<Vec<Finished>> {
        let Some((player, side)) = player_at_fault(&game) else {
            let players = game.1.players;
            self.sound.extend(players);
            let held =
                players.into_iter().zip(0..).filter_map(|seat| self.held.remove(&seat)).flatten();
            return Ok(in_order(held.chain([game])));
        };
        let count = 1 + self.count_of(player);
        if count >= if self.sound.contains(&player) { LIMIT_LATER } else { LIMIT_AT_FIRST } {
            return Err(failure(player, &game, count).into());
        }
        self.held.entry((player, side)).or_default().push(game);
        Ok(Vec::new())
    }

    fn count_of(&self, player: usize) -> usize {
        self.held.range((player, 0)..=(player, 1)).map(|(_, held)| held.len()).sum()
    }

    /// Returns the games that are still held when the match is over.
    pub fn finish(&mut self) -> anyhow::Result<Vec<Finished>> {
        match self.held.iter().find(|((player, _), _)| !self.sound.contains(player)) {
            Some((&(player, _), held)) => {
                Err(failure(player, &held[0], self.count_of(player)).into())
            }
            None => Ok(in_order(std::mem::take(&mut self.held).into_values().flatten())),
        }
    }
}

/// The player at fault, and the index of its colour.
fn player_at_fault((_, result): &Finished) -> Option<(usize, usize)> {
    let loser = usize::from(result.margin > 0);
    result.has_fault().then_some((result.players[loser], loser))
}

fn in_order(games: impl Iterator<Item = Finished>) -> Vec<Finished> {
    let mut games: Vec<Finished> = games.collect();
    games.sort_by_key(|(_, result)| result.number);
    games
}

fn failure(player: usize, (game, result): &Finished, forfeits: usize) -> PlayerFailure {
    let (loser, fault) = game.forfeit.clone().expect("only forfeits are held");
    PlayerFailure {
        player,
        name: result.names[loser.index()].clone(),
        fault,
        forfeits,
        last_output: game.last_output.clone(),
    }
}
