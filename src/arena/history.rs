//! What the logs of one match hold.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result, ensure};

use super::conditions::Conditions;
use super::game_result::GameResult;
use super::lineup::Lineup;
use super::scale::{OPPONENTS, Results};
use super::standings::Standings;
use crate::board::{Board, Game};

#[derive(Default)]
pub struct History {
    pub standings: Standings,
    match_id: Option<u32>,
    /// Each player's conditions, as far as the logs tell.
    conditions: BTreeMap<usize, Conditions>,
    pub(super) numbers: HashSet<u64>,
    /// For each game of a rating, the opponent's place in the list, and the player's half-points
    /// unless the game was lost by a fault.
    rated: BTreeMap<u64, (usize, Option<usize>)>,
    /// The opening of each pair that lacks a game. An older release may have drawn another
    /// one than this would.
    pub(super) half_pairs: HashMap<u64, Game>,
    /// The canonical boards after the openings of the games of version 1.
    pub(super) older_openings: HashSet<Board>,
}

impl History {
    /// Counts a game, unless it is there already. Fails if it belongs to another match.
    pub fn add(&mut self, game: GameResult) -> Result<()> {
        const OTHER_MATCH: &str = "it is from a different match than the games before it";
        for (side, now) in game.conditions.iter().flatten().enumerate() {
            let earlier = self.conditions.entry(game.players[side]).or_insert_with(|| now.clone());
            now.ensure_same(earlier, &game.names[side]).context(OTHER_MATCH)?;
        }
        ensure!(*self.match_id.get_or_insert(game.match_id) == game.match_id, OTHER_MATCH);
        if !self.numbers.insert(game.number) {
            return Ok(());
        }
        self.count(&game);
        if game.conditions.is_none() {
            self.older_openings.insert(game.opening.position().board.canonical());
        }
        if self.half_pairs.remove(&(game.number / 2)).is_none() {
            self.half_pairs.insert(game.number / 2, game.opening);
        }
        Ok(())
    }

    /// Adds a game to the totals.
    pub(super) fn count(&mut self, game: &GameResult) {
        self.standings.add(game);
        if game.is_rating {
            let side = usize::from(game.players[0] != 0);
            let lead = if side == 0 { game.margin } else { -game.margin };
            let half_points = (!game.has_fault()).then_some((1 + lead.signum()) as usize);
            self.rated.insert(game.number, (game.players[1 - side], half_points));
            if let Some(both) = &game.conditions {
                self.conditions
                    .entry(game.players[1 - side])
                    .or_insert_with(|| both[1 - side].clone());
            }
        }
    }

    pub fn is_rating(&self) -> bool {
        !self.rated.is_empty()
    }

    /// The rated player's opponent in this game, if it has been played.
    pub(super) fn opponent_in(&self, game: u64) -> Option<usize> {
        self.rated.get(&game).map(|&(opponent, _)| opponent)
    }

    /// The rated player's results before this game, in the pairs that are whole and have no fault.
    pub fn results_before(&self, game: u64) -> Results {
        let mut results = Results::default();
        for (number, (opponent, half_points)) in self.rated.range(..game) {
            let level =
                self.conditions.get(opponent).and_then(|terms| terms.get("level")?.parse().ok());
            if let Some(place) = OPPONENTS.iter().position(|listed| Some(listed.0) == level)
                && let (Some(own), Some((_, Some(_)))) =
                    (half_points, self.rated.get(&(number ^ 1)))
            {
                results.0.entry(place).or_default()[*own] += 1;
            }
        }
        results
    }

    /// Fails unless these players would go on with the same match.
    pub fn ensure_continued_by(&self, match_id: u32, lineup: &Lineup) -> Result<()> {
        for (place, contender) in lineup.contenders.iter().enumerate() {
            if let Some(earlier) = self.conditions.get(&place) {
                let same = contender.conditions.ensure_same(earlier, &contender.name);
                same.context("it is from a different match")?;
            }
        }
        ensure!(
            self.match_id.is_none_or(|id| id == match_id),
            "it is from a different match: the players, limits, openings and seed must be the same"
        );
        Ok(())
    }

    /// Whether a player that depends on its weights has games here which do not record them.
    pub fn has_unchecked_weights(&self, lineup: &Lineup) -> bool {
        let has_weights =
            lineup.contenders.iter().any(|one| one.conditions.get("weights").is_some());
        has_weights && !self.older_openings.is_empty()
    }
}
