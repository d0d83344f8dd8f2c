//! Saving a model of people, and loading another than the embedded one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::model::{ENVELOPE, Model, ROW_UNIT};
use super::network::{Row, WIDTH};
use super::popularity::Popularity;
use crate::storage::{FileError, FileProblem, replace_file};

/// A longer file is no model, and is not read to its end.
const MOST_BYTES: u64 = 64 << 20;

impl Model {
    pub fn rounded(row: &Row) -> [i8; WIDTH] {
        row.map(|weight| (weight * ROW_UNIT).round() as i8)
    }

    pub fn load(path: &Path) -> Result<Self, FileError> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
            Self::decode(&bytes)
        };
        read().map_err(|problem| problem.during("read the human model", path))
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        replace_file(path, &ENVELOPE.seal(&self.body()))
            .map_err(|error| FileProblem::Io(error).during("save the human model", path))
    }

    /// Tells one model from another.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.body())
    }

    pub(super) fn body(&self) -> Vec<u8> {
        let mut body = (self.features.len() as u32).to_le_bytes().to_vec();
        let dense: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&*self.dense));
        body.extend(self.strengths.iter().chain(dense).flat_map(|float| float.to_le_bytes()));
        for (key, row) in &self.features {
            body.extend(key.to_le_bytes().into_iter().chain(row.map(i8::cast_unsigned)));
        }
        for (key, Popularity { levels, strength }) in &self.popular.0 {
            body.extend(
                key.to_le_bytes().into_iter().chain(*levels).chain([strength.cast_unsigned()]),
            );
        }
        body
    }
}
