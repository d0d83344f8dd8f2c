//! Samples from several files, merged and split for fitting.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::samples::{Sample, SampleReader};
use crate::eval::Score;

/// One game in this many is held out.
const VALIDATION_STRIDE: u32 = 32;
/// With this many empty squares or more, there are so few boards that all are worth learning.
const OPENING_EMPTIES: u32 = 53;
/// Each of those plies is repeated until it has one in this many of the samples.
const LEAST_SHARE: usize = 1000;
/// Or until it has this many, where only the heads learn and no row can learn the copies by heart.
const SAMPLES_FOR_A_HEAD: usize = 100_000;

/// Each board occurs once, up to symmetry, with the mean of its labels. The order of the files,
/// and of the games in them, makes no difference.
pub struct Dataset {
    pub training: Vec<Sample>,
    /// Boards that only held-out games reached.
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
        merge_duplicates(&mut training);
        merge_duplicates(&mut validation);
        validation.retain(|sample| {
            training.binary_search_by_key(&sample.board, |known| known.board).is_err()
        });
        ensure!(!training.is_empty(), "the files hold too few games to train on");
        Ok(Self { training, validation })
    }

    /// The first plies have a handful of boards each, which every game passes through. Among
    /// millions of others, their heads would learn next to nothing.
    pub fn repeat_first_plies(&mut self, heads_only: bool) {
        self.training.extend(self.validation.extract_if(.., |sample| is_early(sample)));
        let mut early: Vec<Sample> = self.training.iter().copied().filter(is_early).collect();
        early.sort_by_key(|sample| sample.board.empties().len());
        let wanted =
            if heads_only { SAMPLES_FOR_A_HEAD } else { self.training.len() / LEAST_SHARE };
        for ply in early.chunk_by(|a, b| a.board.empties().len() == b.board.empties().len()) {
            self.training.extend(ply.iter().cycle().take(wanted.saturating_sub(ply.len())));
        }
    }
}

/// Whether the sample belongs to the first plies, which are repeated.
pub fn is_early(sample: &Sample) -> bool {
    sample.board.empties().len() >= OPENING_EMPTIES
}

fn merge_duplicates(samples: &mut Vec<Sample>) {
    samples.par_iter_mut().for_each(|sample| sample.board = sample.board.canonical());
    samples.par_sort_unstable_by_key(|sample| sample.board);
    for copies in samples.chunk_by_mut(|first, second| first.board == second.board) {
        let sum: i64 = copies.iter().map(|sample| i64::from(sample.label.0)).sum();
        copies[0].label = Score((sum / copies.len() as i64) as i32);
    }
    samples.dedup_by_key(|sample| sample.board);
}
