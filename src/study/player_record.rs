//! One player's losses over many games.

use std::collections::{BTreeMap, BTreeSet};

use super::habits::Habits;
use super::memory::Memory;
use super::peers::PeerLosses;
use super::{Decision, GameReview, Habit, PlayerName};
use crate::book::names::opening_name;
use crate::engine::{Engine, Level};
use crate::formats::Record;

/// The discs that were lost in a count of moves or of games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DiscsLost {
    /// The count of moves or of games.
    pub count: usize,
    /// The discs that they lost together.
    pub discs: f64,
}

impl DiscsLost {
    fn add(&mut self, discs: f64) {
        *self = Self { count: self.count + 1, discs: self.discs + discs };
    }

    /// The discs lost in each, or zero if there is none.
    pub fn mean(self) -> f64 {
        self.discs / self.count.max(1) as f64
    }
}

/// What a player lost in one kind of decision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DecisionLosses {
    /// The kind.
    pub kind: Decision,
    /// The count of the player's mistakes.
    pub mistakes: usize,
    /// The discs that the player lost, in mistakes and in smaller losses.
    pub discs: f64,
    /// The discs that [the player's peers](PlayerRecord::peers) would lose in the same positions.
    pub peers_discs: Option<f64>,
}

/// Where one player loses discs, summed over reviewed games.
#[derive(Clone, Debug)]
pub struct PlayerRecord {
    /// The player that it looks for.
    pub player: PlayerName,
    /// The names as the games spell them.
    pub names: BTreeSet<String>,
    /// The count of the player's games.
    pub games: usize,
    /// The losses for each move in moves 1 to 20, 21 to 40, and 41 to 60.
    pub phases: [DiscsLost; 3],
    openings: BTreeMap<Option<&'static str>, DiscsLost>,
    /// The count of mistakes and the discs lost, for each kind of decision.
    decisions: [(usize, f64); Decision::ALL.len()],
    habits: Habits,
    /// What people would have lost, and the level of the engine that found it.
    peer_losses: Option<(PeerLosses, Level)>,
}

impl Engine {
    /// Reviews a player's moves in some games, and sums them up beside what people would lose
    /// there. Each game comes with the number by which [`Habit::games`] names it. A position that
    /// recurs is searched once. If the call is stopped, the record has the finished games.
    pub fn player_record(
        &mut self,
        games: impl IntoIterator<Item = (usize, Record)>,
        player: PlayerName,
    ) -> PlayerRecord {
        let (mut sums, memory) = (PlayerRecord::new(player), Memory::default());
        self.call(|engine| {
            for (number, record) in games {
                let (game, given) = (record.game(), record.given_moves());
                let own = record.discs_of(&sums.player.sides(&record), given);
                let moves = engine.review_moves(game, own.into_iter(), &memory);
                let (level, is_master) = (engine.level, engine.level.analyst() == Level::Master);
                let each = moves.iter().map(|own| engine.peer_losses(game, own, &memory));
                let peers = is_master.then(|| (each.sum(), level));
                if engine.control.is_stopped() {
                    return;
                }
                sums.add_game(number, &GameReview::new(record, moves, given), peers);
            }
        });
        sums
    }
}

impl PlayerRecord {
    /// A record without games.
    pub fn new(player: PlayerName) -> Self {
        let (names, phases, openings, decisions, habits) = Default::default();
        Self { player, names, games: 0, phases, openings, decisions, habits, peer_losses: None }
    }

    /// Adds a game, and returns the discs that the player lost in it. A game between other
    /// players is left out, and gives `None`.
    pub fn add(&mut self, review: &GameReview) -> Option<f64> {
        self.add_game(self.games + 1, review, None)
    }

    /// People are compared only as long as each game comes with the losses of its `peers`.
    pub(crate) fn add_game(
        &mut self,
        number: usize,
        review: &GameReview,
        peers: Option<(PeerLosses, Level)>,
    ) -> Option<f64> {
        let (game, sides) = (review.record.game(), self.player.sides(&review.record));
        if sides.is_empty() {
            return None;
        }
        let mut lost = [0.0; 3];
        for reviewed in review.chosen().filter(|reviewed| sides.contains(&reviewed.mover)) {
            let (position, discs) = (game.positions()[reviewed.index], reviewed.loss().discs());
            let phase = 60_usize.saturating_sub(position.empties().len() as usize) / 20;
            self.phases[phase].add(discs);
            lost[phase] += discs;
            let kind = Decision::between(position, reviewed.played, reviewed.best);
            let (mistakes, sum) = &mut self.decisions[kind as usize];
            (*mistakes, *sum) = (*mistakes + usize::from(reviewed.is_mistake()), *sum + discs);
            self.habits.add(number, game, reviewed);
        }
        match (&mut self.peer_losses, peers) {
            (Some((sum, _)), Some((lost, _))) => *sum = [*sum, lost].into_iter().sum(),
            _ => self.peer_losses = peers.filter(|_| self.games == 0),
        }
        self.games += 1;
        let names = sides.iter().map(|&side| review.record.name(side));
        self.names.extend(names.filter(|name| !name.is_empty()));
        let was_dealt = review.given > 1;
        self.openings.entry(opening_name(game).filter(|_| !was_dealt)).or_default().add(lost[0]);
        Some(lost.iter().sum())
    }

    /// The losses for each game in moves 1 to 20, by opening, the costliest first. An opening that
    /// has no name or was given is `None`.
    pub fn openings(&self) -> Vec<(Option<&'static str>, DiscsLost)> {
        let mut openings = Vec::from_iter(self.openings.clone());
        openings.sort_by(|first, second| second.1.discs.total_cmp(&first.1.discs));
        openings
    }

    /// The positions in which the player made a mistake more than once, the costliest first.
    pub fn recurring(&self) -> Vec<&Habit> {
        self.habits.ranked().into_iter().take_while(|habit| habit.count() > 1).collect()
    }

    /// The losses in each kind of decision, the costliest first.
    pub fn decisions(&self) -> Vec<DecisionLosses> {
        let peers = self.losses_of_peers();
        let mut decisions = Vec::from(Decision::ALL.map(|kind| {
            let (mistakes, discs) = self.decisions[kind as usize];
            let peers_discs = peers.map(|(_, lost)| lost[kind as usize]);
            DecisionLosses { kind, mistakes, discs, peers_discs }
        }));
        decisions.sort_by(|first, second| second.discs.total_cmp(&first.discs));
        decisions
    }

    /// The people that the player is compared with: the judging engine's level if that is a human
    /// one, or else the human level that would lose most nearly as much in the same positions.
    /// Only [`Engine::player_record`] compares, and only where Master judges.
    pub fn peers(&self) -> Option<Level> {
        self.losses_of_peers().map(|(level, _)| level)
    }

    fn losses_of_peers(&self) -> Option<(Level, [f64; Decision::ALL.len()])> {
        let has_moves = self.phases.iter().any(|lost| lost.count > 0);
        let (losses, level) = self.peer_losses.filter(|_| has_moves)?;
        losses.of_equals(self.phases.iter().map(|lost| lost.discs).sum(), level)
    }
}
