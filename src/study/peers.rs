//! What people of each strength would lose in a player's positions, by the model of people.

use std::iter::Sum;

use super::memory::Memory;
use super::{Decision, MoveReview};
use crate::board::Game;
use crate::engine::{Engine, Level};
use crate::human::{PERCENTILES, weight_in_play};

type ByDecision = [f64; Decision::ALL.len()];

/// The discs that each human level expects to lose in each kind of decision.
#[derive(Clone, Copy, Debug, Default)]
pub struct PeerLosses([ByDecision; PERCENTILES.len()]);

impl Sum for PeerLosses {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |mut sum, part| {
            let pairs = sum.0.as_flattened_mut().iter_mut().zip(part.0.as_flattened());
            pairs.for_each(|(sum, discs)| *sum += discs);
            sum
        })
    }
}

impl PeerLosses {
    /// The `wanted` level if that is a human one, or else the one that loses most nearly this many
    /// `discs` in all.
    pub(super) fn of_equals(&self, discs: f64, wanted: Level) -> Option<(Level, ByDecision)> {
        let distance = |(level, lost): &(Level, ByDecision)| {
            if *level == wanted { -1.0 } else { (lost.iter().sum::<f64>() - discs).abs() }
        };
        let levels = PERCENTILES.map(Level::Human).into_iter().zip(self.0);
        levels.min_by(|first, second| distance(first).total_cmp(&distance(second)))
    }
}

impl Engine {
    /// What people would lose in place of one reviewed move, as a part of the running call.
    pub(crate) fn peer_losses(
        &mut self,
        game: &Game,
        reviewed: &MoveReview,
        memory: &Memory,
    ) -> PeerLosses {
        let choice = self.choice(game, reviewed, memory);
        let position = choice.before.position();
        PeerLosses(PERCENTILES.map(|percentile| {
            let (mut lost, mut total) = (ByDecision::default(), 0.0);
            for (played, chance) in self.predict(&choice.before, percentile) {
                let weight = f64::from(weight_in_play(chance as f32));
                let own = choice.candidates.iter().find(|own| own.played == played);
                let loss = own.map_or(reviewed.loss(), |own| own.loss).discs();
                lost[Decision::between(position, played, reviewed.best) as usize] += weight * loss;
                total += weight;
            }
            lost.map(|discs| discs / total)
        }))
    }
}
