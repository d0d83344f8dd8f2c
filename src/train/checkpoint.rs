//! The unrounded parameters of an unfinished fit, in this machine's byte order.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::parameters::Parameters;
use crate::eval::learned::version_1::{self, OLD_LANES};
use crate::eval::learned::{Dense, LANES, ROWS};
use crate::storage::{Envelope, field, replace_file};

const ENVELOPE: Envelope = Envelope { magic: b"MONTCKPT", version: 3, kind: "checkpoint" };

pub struct Checkpoint {
    pub path: PathBuf,
    /// This fingerprint stands for the data and the settings.
    pub run: u32,
    /// A file of version 1 or 2 belongs to the run if it has one of these instead.
    pub older_runs: Vec<u32>,
}

impl Checkpoint {
    pub fn save(&self, epochs: u32, parameters: &mut Parameters) -> Result<()> {
        let mut body = [self.run.to_le_bytes(), epochs.to_le_bytes()].concat();
        body.extend_from_slice(bytemuck::cast_slice(&parameters.rows));
        parameters
            .dense
            .vectors()
            .for_each(|vector| body.extend_from_slice(bytemuck::bytes_of(vector)));
        replace_file(&self.path, &ENVELOPE.seal(&body))
            .with_context(|| format!("cannot save {}", self.path.display()))
    }

    /// The epochs that were finished and the parameters after them, if there is a checkpoint.
    pub fn restore(&self) -> Result<Option<(u32, Parameters)>> {
        let read = || self.decode(&std::fs::read(&self.path)?);
        let restored = self.path.exists().then(read).transpose();
        restored.with_context(|| format!("cannot resume from {}", self.path.display()))
    }

    fn decode(&self, bytes: &[u8]) -> Result<(u32, Parameters)> {
        let (version, body) = ENVELOPE.open(bytes)?;
        let (lanes, dense_len) = match version {
            1 => (OLD_LANES, version_1::DENSE_LEN),
            _ => (LANES, Dense::<f32>::LEN),
        };
        let runs = if version < 3 { &self.older_runs[..] } else { &[self.run] };
        ensure!(
            body.len() == 8 + 4 * (ROWS * lanes + dense_len)
                && runs.contains(&u32::from_le_bytes(field(body, 0))),
            "it belongs to other data or settings; remove it to start again"
        );
        let floats: Vec<f32> = bytemuck::pod_collect_to_vec(&body[8..]);
        let (rows, dense) = floats.split_at(ROWS * lanes);
        let mut parameters = Parameters::zeroed()?;
        if version == 1 {
            for (row, old) in parameters.rows.iter_mut().zip(rows.chunks(lanes)) {
                *row = version_1::widened(old);
            }
            parameters.dense = version_1::dense(dense);
        } else {
            parameters.rows.as_flattened_mut().copy_from_slice(rows);
            for (vector, saved) in parameters.dense.vectors().zip(dense.chunks(lanes)) {
                vector.copy_from_slice(saved);
            }
        }
        Ok((u32::from_le_bytes(field(body, 4)), parameters))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every float is its own place in the file.
    fn decoded(version: u32, floats: u32, run: u32) -> Result<(u32, Parameters)> {
        let mut body = [7_u32.to_le_bytes(), 3_u32.to_le_bytes()].concat();
        body.extend((0..floats).flat_map(|place| (place as f32).to_ne_bytes()));
        let file = Envelope { magic: b"MONTCKPT", version, kind: "" }.seal(&body);
        let (run, older_runs) = if version < 3 { (0, vec![run]) } else { (run, vec![7]) };
        Checkpoint { path: PathBuf::new(), run, older_runs }.decode(&file)
    }

    #[test]
    fn a_version_1_file_opens() {
        const DENSE: u32 = 216_513 * 32;
        let (epochs, Parameters { rows, dense }) = decoded(1, DENSE + 12_352, 7).unwrap();
        assert_eq!((epochs, rows[1][7], rows[1][8], rows[1][16]), (3, 39.0, 0.0, 40.0));
        assert_eq!(dense.heads[1].outputs[0].0[2][1], (DENSE + 160 + 4 * 32 + 1) as f32);
        assert_eq!(dense.mobility[1][0][0], (DENSE + 10_240 + 1024) as f32);
        assert_eq!(dense.offsets[0][5], (DENSE + 12_288 + 5) as f32);
        assert!(decoded(1, DENSE + 12_352, 8).is_err());
    }

    #[test]
    fn files_of_versions_2_and_3_open() {
        const DENSE: u32 = 216_513 * 64;
        for version in [2, 3] {
            let (epochs, Parameters { rows, dense }) = decoded(version, DENSE + 41_088, 7).unwrap();
            assert_eq!((epochs, rows[1][8]), (3, 72.0));
            assert_eq!(dense.heads[1].outputs[1].0[0][1], (DENSE + 576 + 6 * 64 + 1) as f32);
            assert_eq!(dense.offsets[1][5], (DENSE + 41_024 + 5) as f32);
            assert!(decoded(version, DENSE + 41_088, 8).is_err());
        }
    }
}
