//! Samples from several files, merged and split for fitting.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::samples::{Sample, SampleReader};
use crate::eval::Score;

/// One game in this many is held out.
const VALIDATION_STRIDE: u32 = 32;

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
                    let part = if game.number % VALIDATION_STRIDE == 0 {
                        &mut validation
                    } else {
                        &mut training
                    };
                    part.extend(
                        game.samples
                            .iter()
                            .map(|sample| Sample { board: sample.board.canonical(), ..*sample }),
                    );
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
}

fn merge_duplicates(samples: &mut Vec<Sample>) {
    samples.sort_unstable_by_key(|sample| sample.board);
    for copies in samples.chunk_by_mut(|first, second| first.board == second.board) {
        let sum: i64 = copies.iter().map(|sample| i64::from(sample.label.0)).sum();
        copies[0].label = Score((sum / copies.len() as i64) as i32);
    }
    samples.dedup_by_key(|sample| sample.board);
}
