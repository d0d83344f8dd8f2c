//! The network's numbers and their file. docs/formats.md has the layout.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;

use super::network::{PADDED_ROWS, Row};
use super::{Dense, LANES, Network, ROWS, Spread, TERMS};
use crate::eval::HugeSlice;
use crate::formats::{Envelope, field, replace_file};

const ENVELOPE: Envelope = Envelope { magic: b"MONTEVAL", version: 1, kind: "weights" };
const SPREAD_BYTES: usize = 2 * TERMS * 4;
const BODY_BYTES: usize = SPREAD_BYTES + size_of::<Dense>() + ROWS * size_of::<Row>();

pub struct Weights {
    rows: HugeSlice<Row>,
    pub dense: Box<Dense>,
    pub spread: Spread,
}

impl Weights {
    /// Weights that know nothing: every unfinished game scores 0.
    pub fn blank() -> Result<Self> {
        let rows = HugeSlice::zeroed(PADDED_ROWS).context("out of memory for the weights")?;
        Ok(Self { rows, dense: Box::new(Dense::zeroed()), spread: Spread::CAUTIOUS })
    }

    pub fn embedded() -> Arc<Self> {
        static SHARED: OnceLock<Arc<Weights>> = OnceLock::new();
        let decode = || {
            Arc::new(
                Self::decode(include_bytes!("master.bin")).expect("the embedded weights are sound"),
            )
        };
        Arc::clone(SHARED.get_or_init(decode))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let weights =
            std::fs::read(path).map_err(Into::into).and_then(|bytes| Self::decode(&bytes));
        weights.with_context(|| format!("cannot read the weights {}", path.display()))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        replace_file(path, &ENVELOPE.seal(&self.body()))
            .with_context(|| format!("cannot save the weights {}", path.display()))
    }

    /// Tells one set of weights from another.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.body())
    }

    pub fn network(&self) -> Network<'_> {
        Network { rows: self.rows.first_chunk().expect("the rows are padded"), dense: &self.dense }
    }

    pub fn row(&self, row: usize) -> [i8; LANES] {
        std::array::from_fn(|lane| {
            (self.rows[row][lane % 16].to_le_bytes()[lane / 16] ^ 0x80) as i8
        })
    }

    pub fn set_row(&mut self, row: usize, lanes: [i8; LANES]) {
        self.rows[row] = std::array::from_fn(|word| {
            i16::from_le_bytes([lanes[word], lanes[16 + word]].map(|lane| lane as u8 ^ 0x80))
        });
    }

    fn body(&self) -> Vec<u8> {
        let spread = [self.spread.midgame, self.spread.ending]
            .into_iter()
            .flatten()
            .flat_map(f32::to_le_bytes);
        let dense: &[i16] = bytemuck::cast_slice(std::slice::from_ref(&*self.dense));
        spread
            .chain(
                dense
                    .iter()
                    .chain(self.rows[..ROWS].as_flattened())
                    .flat_map(|word| word.to_le_bytes()),
            )
            .collect()
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        Self::from_body(ENVELOPE.open(bytes)?)
    }

    fn from_body(body: &[u8]) -> Result<Self> {
        ensure!(body.len() == BODY_BYTES, "it has the wrong size");
        let mut weights = Self::blank()?;
        let factors = |first: usize| {
            std::array::from_fn(|term| f32::from_le_bytes(field(body, 4 * (first + term))))
        };
        weights.spread = Spread { midgame: factors(0), ending: factors(TERMS) };
        let (dense, rows) = body[SPREAD_BYTES..].split_at(size_of::<Dense>());
        read_words(dense, bytemuck::cast_slice_mut(std::slice::from_mut(&mut *weights.dense)));
        read_words(rows, weights.rows[..ROWS].as_flattened_mut());
        Ok(weights)
    }
}

fn read_words(bytes: &[u8], words: &mut [i16]) {
    bytemuck::cast_slice_mut(words).copy_from_slice(bytes);
    if cfg!(target_endian = "big") {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Portable;
    use crate::board::{Board, sample};
    use crate::eval::learned::Node;

    fn score_of_start(weights: &Weights) -> i32 {
        let board = Board::START;
        weights.network().evaluate(
            Portable,
            &Node::new(board).for_mover,
            60,
            [board.moves(), board.passed().moves()],
        )
    }

    /// Laid out by offsets of its own, so that a change to the structures cannot go unnoticed.
    #[test]
    fn a_version_1_file_opens() {
        let mut body = vec![0; 48 + 24_704];
        body.resize(body.len() + 216_513 * 32, 129);
        body[..4].copy_from_slice(&1.5_f32.to_le_bytes());
        body[48 + 60 * 320 + 4 * 64..][..2].copy_from_slice(&512_i16.to_le_bytes());
        body[48 + 24_576 + 60 * 2] = 7;
        let file = Envelope { magic: b"MONTEVAL", version: 1, kind: "" }.seal(&body);
        let weights = Weights::decode(&file).unwrap();
        assert_eq!((weights.spread.midgame[0], score_of_start(&weights)), (1.5, 48 * 2 + 7));
        assert!(weights.body() == body);
    }

    #[test]
    fn mangled_numbers_are_refused_or_give_a_score_in_range() {
        let mut body = Weights::embedded().body();
        let start = SPREAD_BYTES + size_of::<Dense>();
        for changed in sample::mangled(vec![body[..start].to_vec()]).step_by(100) {
            body[..start.min(changed.len())].copy_from_slice(&changed[..start.min(changed.len())]);
            assert!(score_of_start(&Weights::from_body(&body).unwrap()).abs() < 6400);
            assert_eq!(
                Weights::from_body(&changed).err().unwrap().to_string(),
                "it has the wrong size"
            );
        }
    }
}
