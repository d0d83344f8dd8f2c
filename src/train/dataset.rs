//! Samples from several files, gathered and split for fitting.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::samples::{Sample, SampleReader};

/// One game in this many is held out.
const VALIDATION_STRIDE: u32 = 32;

/// The boards are canonical and sorted, so the order of the files, and of the games in them, makes
/// no difference. A board counts as often as games reach it, which gives the few boards of the
/// first plies as much weight as any other ply has.
pub struct Dataset {
    pub training: Vec<Sample>,
    /// Only held-out games reached these boards.
    pub validation: Vec<Sample>,
}

impl Dataset {
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let (mut training, mut validation) = (Vec::new(), Vec::new());
        for path in paths {
            let mut read = || -> Result<()> {
                let mut reader = SampleReader::open(path)?;
                while let Some(game) = reader.next_game()? {
                    let held_out = game.number % VALIDATION_STRIDE == 0;
                    if held_out { &mut validation } else { &mut training }.extend(game.samples);
                }
                Ok(())
            };
            read().with_context(|| format!("cannot read {}", path.display()))?;
        }
        for samples in [&mut training, &mut validation] {
            samples.par_iter_mut().for_each(|sample| sample.board = sample.board.canonical());
            samples.par_sort_unstable_by_key(|sample| (sample.board, sample.label));
        }
        validation.retain(|sample| {
            training.binary_search_by_key(&sample.board, |known| known.board).is_err()
        });
        ensure!(!training.is_empty(), "the files hold too few games to train on");
        Ok(Self { training, validation })
    }

    /// Continues the hash `start` over each training board and the mean of its labels.
    pub fn fingerprint(&self, start: u64) -> u32 {
        let boards = self.training.chunk_by(|first, second| first.board == second.board);
        let hash = boards.fold(start, |hash, copies| {
            let sum: i64 = copies.iter().map(|sample| i64::from(sample.label.0)).sum();
            let mean = sum / copies.len() as i64;
            (hash.rotate_left(5) ^ copies[0].board.hash_key()).wrapping_add(mean as u64)
        });
        (hash >> 32) as u32 ^ hash as u32
    }
}
