//! One thread's recent evaluations. Iterative deepening and probes meet most boards again, and a
//! look-up touches one cache line where the network touches 48.

use crate::board::Board;
use crate::eval::Score;
use crate::eval::learned::Estimate;

/// 128 kB. A larger cache pushes the rows of the network out of the processor's.
const INDEX_BITS: u32 = 14;
/// The score and the expected error take this many bits each, and the rest of a slot holds the
/// low bits of the board's hash. So two boards are confused once in 2^36 look-ups, and then cost
/// only one wrong evaluation.
const FIELD_BITS: u32 = 14;
const FIELD: u64 = (1 << FIELD_BITS) - 1;
/// Added to a score, so that it is never negative.
const SCORE_OFFSET: i32 = 1 << (FIELD_BITS - 1);

/// An evaluation depends on the weights alone, so the cache is never emptied.
pub struct EvalCache(Box<[u64; 1 << INDEX_BITS]>);

impl Default for EvalCache {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

impl EvalCache {
    #[inline(always)]
    pub fn slot(&self, board: Board) -> &u64 {
        &self.0[(board.hash_key() >> (64 - INDEX_BITS)) as usize]
    }

    #[inline(always)]
    pub fn find(&self, board: Board) -> Option<Estimate> {
        let slot = *self.slot(board);
        ((slot ^ board.hash_key() << (2 * FIELD_BITS)) >> (2 * FIELD_BITS) == 0).then_some(
            Estimate {
                score: Score((slot & FIELD) as i32 - SCORE_OFFSET),
                error: Score((slot >> FIELD_BITS & FIELD) as i32),
            },
        )
    }

    #[inline(always)]
    pub fn store(&mut self, board: Board, estimate: Estimate) {
        self.0[(board.hash_key() >> (64 - INDEX_BITS)) as usize] = board.hash_key()
            << (2 * FIELD_BITS)
            | (estimate.error.0 as u64) << FIELD_BITS
            | (estimate.score.0 + SCORE_OFFSET) as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn an_estimate_comes_back_whole_and_only_for_its_own_board() {
        let (mut cache, mut rng) = (EvalCache::default(), fastrand::Rng::with_seed(1));
        for round in 0..50_000 {
            let board = sample::scattered_board(&mut rng, 20);
            let (score, error) = match round {
                0 | 1 => (6400 - 12_800 * round, 6400),
                _ => (rng.i32(-6400..=6400), rng.i32(0..=6400)),
            };
            let estimate = Estimate { score: Score(score), error: Score(error) };
            assert_eq!(cache.find(board), None);
            cache.store(board, estimate);
            assert_eq!(cache.find(board), Some(estimate));
        }
    }
}
