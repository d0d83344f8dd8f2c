//! The network's numbers and their file. docs/formats.md has the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::network::{PADDED_ROWS, Row};
use super::policy::POLICY_WEIGHTS;
use super::version_1::{self, OLD_LANES};
use super::{Dense, ErrorModel, Gain, LANES, MovePolicy, Network, ROWS, Vector};
use crate::board::kernel::{HugeSlice, WIDTH};
use crate::storage::{Envelope, FileError, FileProblem, replace_file};

const ENVELOPE: Envelope = Envelope { magic: b"MONTEVAL", version: 4, kind: "weights" };
/// A longer file is no weights file, and is not read to its end.
const MOST_BYTES: u64 = 64 << 20;
/// The terms of sigma that version 1 had.
const OLD_TERMS: usize = 6;

pub struct Weights {
    rows: HugeSlice<Row>,
    pub dense: Box<Dense<i16>>,
    pub error_model: ErrorModel,
    /// `None` until the weights are calibrated.
    policy: Option<HugeSlice<i8>>,
    gain: Gain,
    /// The checksum of the body of the version 1 file that these came from.
    old_fingerprint: Option<u32>,
}

impl Weights {
    /// Weights that know nothing: every unfinished game scores 0.
    pub fn blank() -> io::Result<Self> {
        Ok(Self {
            rows: HugeSlice::zeroed(PADDED_ROWS)?,
            dense: bytemuck::zeroed_box(),
            error_model: ErrorModel::CAUTIOUS,
            policy: None,
            gain: Gain::NONE,
            old_fingerprint: None,
        })
    }

    /// Blank weights with the fingerprint that they had in version 1, so that self-play can
    /// continue a first generation that was begun then.
    pub fn for_first_generation() -> io::Result<Self> {
        Ok(Self { old_fingerprint: Some(0xe05d_f7ac), ..Self::blank()? })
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

    pub fn load(path: &Path) -> Result<Self, FileError> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
            Self::decode(&bytes)
        };
        read().map_err(|problem| problem.during("read the weights", path))
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        replace_file(path, &ENVELOPE.seal(&self.body()))
            .map_err(|error| FileProblem::Io(error).during("save the weights", path))
    }

    /// Tells one set of weights from another. A file has the same one in every release.
    pub fn fingerprint(&self) -> u32 {
        self.old_fingerprint.unwrap_or_else(|| crc32fast::hash(&self.body()))
    }

    pub fn gain(&self) -> Gain {
        self.gain
    }

    pub fn set_gain(&mut self, gain: Gain) {
        (self.gain, self.old_fingerprint) = (gain, None);
    }

    pub fn network(&self) -> Network<'_> {
        let rows = self.rows.first_chunk().expect("the rows are padded");
        Network { rows, dense: &self.dense, gain: self.gain }
    }

    pub fn policy(&self) -> Option<MovePolicy<'_>> {
        self.policy.as_ref().and_then(|weights| weights.first_chunk()).map(MovePolicy)
    }

    /// Takes [`POLICY_WEIGHTS`] numbers.
    pub fn set_policy(&mut self, weights: &[i8]) -> io::Result<()> {
        self.policy.insert(HugeSlice::zeroed(POLICY_WEIGHTS)?).copy_from_slice(weights);
        self.old_fingerprint = None;
        Ok(())
    }

    pub fn row(&self, row: usize) -> Vector<i8> {
        std::array::from_fn(|lane| {
            (self.rows[row][lane % WIDTH].to_le_bytes()[lane / WIDTH] ^ 0x80) as i8
        })
    }

    pub fn set_row(&mut self, row: usize, lanes: Vector<i8>) {
        self.rows[row] = std::array::from_fn(|word| {
            i16::from_le_bytes([lanes[word], lanes[WIDTH + word]].map(|lane| lane as u8 ^ 0x80))
        });
    }

    fn body(&self) -> Vec<u8> {
        let factors: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&self.error_model));
        let mut body: Vec<u8> = factors.iter().flat_map(|factor| factor.to_le_bytes()).collect();
        let mut dense = self.dense.clone();
        body.extend(dense.vectors().flatten().flat_map(|word| word.to_le_bytes()));
        body.extend(self.rows[..ROWS].as_flattened().iter().flat_map(|word| word.to_le_bytes()));
        body.extend(bytemuck::cast_slice::<i8, u8>(self.policy.as_deref().unwrap_or_default()));
        body.extend((self.gain != Gain::NONE).then_some(self.gain.0));
        body
    }

    fn decode(bytes: &[u8]) -> Result<Self, FileProblem> {
        let weights = match ENVELOPE.open(bytes)? {
            (1, body) => Self::from_version_1(body)?,
            (_, body) => Self::from_body(body)?,
        };
        let factors: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&weights.error_model));
        let is_finite = factors.iter().all(|factor| factor.is_finite());
        FileProblem::unless(is_finite, "its error model is damaged")?;
        Ok(weights)
    }

    /// The policy and the gain may each be absent. Version 3 had no gain, and version 2 neither.
    fn from_body(body: &[u8]) -> Result<Self, FileProblem> {
        let mut sizes = [size_of::<ErrorModel>(), 2 * Dense::<i16>::LEN, ROWS * LANES, 0, 0];
        for (place, size) in [(3, POLICY_WEIGHTS), (4, size_of::<Gain>())] {
            if body.len() >= sizes.iter().sum::<usize>() + size {
                sizes[place] = size;
            }
        }
        let [factors, dense, rows, policy, gain] = sections(body, sizes)?;
        let gain = gain.first().copied().map_or(Gain::NONE, Gain);
        let mut weights = Self { gain, ..Self::blank()? };
        if !policy.is_empty() {
            weights.set_policy(bytemuck::cast_slice(policy))?;
        }
        weights.error_model = bytemuck::cast_slice(&floats(factors))[0];
        for (vector, bytes) in weights.dense.vectors().zip(dense.chunks(2 * LANES)) {
            read_words(bytes, vector);
        }
        read_words(rows, weights.rows[..ROWS].as_flattened_mut());
        Ok(weights)
    }

    fn from_version_1(body: &[u8]) -> Result<Self, FileProblem> {
        let [factors, dense, rows] =
            sections(body, [2 * 4 * OLD_TERMS, 2 * version_1::DENSE_LEN, ROWS * OLD_LANES])?;
        let mut words = vec![0; version_1::DENSE_LEN];
        read_words(dense, &mut words);
        let mut weights = Self {
            dense: version_1::dense(&words),
            old_fingerprint: Some(crc32fast::hash(body)),
            ..Self::blank()?
        };
        let (factors, model) = (floats(factors), &mut weights.error_model);
        model.midgame.sigma[..OLD_TERMS].copy_from_slice(&factors[..OLD_TERMS]);
        model.endgame.sigma[..OLD_TERMS].copy_from_slice(&factors[OLD_TERMS..]);
        for (row, bytes) in rows.chunks(OLD_LANES).enumerate() {
            let lanes: [i8; OLD_LANES] =
                std::array::from_fn(|lane| (bytes[lane % 16 * 2 + lane / 16] ^ 0x80) as i8);
            weights.set_row(row, version_1::widened(&lanes));
        }
        Ok(weights)
    }
}

/// Splits a body into parts of these sizes.
fn sections<const N: usize>(mut body: &[u8], sizes: [usize; N]) -> Result<[&[u8]; N], FileProblem> {
    FileProblem::unless(body.len() == sizes.iter().sum::<usize>(), "it has the wrong size")?;
    Ok(sizes.map(|size| body.split_off(..size).expect("the sizes add up")))
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float)).collect()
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
    use crate::board::{Board, Square, sample};
    use crate::eval::Score;
    use crate::eval::learned::{Estimate, Node};

    fn estimate(weights: &Weights, board: Board) -> Estimate {
        weights.network().estimate(Portable, &Node::new(board))
    }

    fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
        Envelope { magic: b"MONTEVAL", version, kind: "" }.seal(body)
    }

    /// The expected scores are those that the release with version 1 gave.
    #[test]
    fn a_version_1_file_opens_and_scores_as_it_did() {
        let noise = |place: u32| (place.wrapping_mul(0x9e37_79b9) >> 27) as i16 - 16;
        let mut body = [1.5_f32.to_le_bytes(); 12].concat();
        body.extend((0..12_352).flat_map(|place| (8 * noise(place)).to_le_bytes()));
        body.extend((0..216_513 * 32).map(|place| (128 + noise(place)) as u8));
        let weights = Weights::decode(&sealed(1, &body)).unwrap();
        let scores = ["f5", "f5d6c3d3c4", "f5f6e6f4e3c5c4e7g4g3"]
            .map(|moves| estimate(&weights, sample::game(moves).position().board).score.0);
        assert_eq!(scores, [-1050, -1034, 180]);
        assert_eq!(weights.fingerprint(), crc32fast::hash(&body));
        assert_eq!(weights.error_model.endgame.sigma, [1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 0.0, 0.0]);
    }

    /// Laid out by offsets of its own, so that a change to the structures cannot go unnoticed.
    #[test]
    fn a_version_2_file_opens() {
        let mut body = vec![0; 112 + 82_176];
        body.resize(body.len() + 216_513 * 64, 129);
        body[24..28].copy_from_slice(&1.5_f32.to_le_bytes());
        body[112 + 60 * 1152 + 5 * 128..][..2].copy_from_slice(&512_i16.to_le_bytes());
        body[112 + 81_920 + 60 * 2] = 7;
        body[112 + 81_920 + 128 + 60 * 2] = 9;
        let weights = Weights::decode(&sealed(2, &body)).unwrap();
        assert_eq!(weights.error_model.midgame.sigma[0], 1.5);
        assert_eq!(
            estimate(&weights, Board::START),
            Estimate { score: Score(48 * 2 + 7), error: Score(9) }
        );
        assert!(weights.policy().is_none() && weights.body() == body);
    }

    #[test]
    fn a_version_3_file_opens() {
        let mut body = vec![0; 112 + 82_176 + 216_513 * 64];
        body.resize(body.len() + 216_513 * 10, 1);
        let first_stage = body.len() + 15 * 64;
        body.resize(body.len() + 16 * 64, 0);
        body[first_stage + 37] = -100_i8 as u8;
        let weights = Weights::decode(&sealed(3, &body)).unwrap();
        let rating =
            weights.policy().unwrap().rate(&Node::new(Board::START), Square::new(37).unwrap());
        assert_eq!(rating, Score(16 * (8 - 100)));
        assert!(weights.body() == body);
    }

    #[test]
    fn a_version_4_file_opens_and_its_gain_changes_the_score_alone() {
        for policy_bytes in [0, 216_513 * 10 + 16 * 64] {
            let mut body = vec![0; 112 + 82_176 + 216_513 * 64 + policy_bytes];
            for output in [0, 128] {
                body[112 + 81_920 + output + 60 * 2..][..2]
                    .copy_from_slice(&3200_i16.to_le_bytes());
            }
            body.push(64);
            let weights = Weights::decode(&sealed(4, &body)).unwrap();
            assert_eq!(
                estimate(&weights, Board::START),
                Estimate { score: Score(3600), error: Score(3200) }
            );
            assert!(weights.policy().is_some() == (policy_bytes > 0) && weights.body() == body);
        }
    }

    #[test]
    fn the_embedded_weights_are_calibrated() {
        assert_ne!(Weights::embedded().error_model, ErrorModel::CAUTIOUS);
        assert!(Weights::embedded().policy().is_some());
    }

    #[test]
    fn wild_numbers_give_a_score_in_range_and_a_wrong_size_is_refused() {
        let (mut body, mut rng) = (Weights::embedded().body(), fastrand::Rng::with_seed(1));
        for _ in 0..5 {
            rng.fill(&mut body[112..112 + 82_176]);
            assert!(
                estimate(&Weights::from_body(&body).unwrap(), Board::START).score.abs()
                    < Score::WIPE_OUT
            );
        }
        let error = |file: Vec<u8>| Weights::decode(&file).err().unwrap().to_string();
        assert_eq!(error(sealed(1, &body)), "it has the wrong size");
        assert_eq!(error(sealed(4, &body[2..])), "it has the wrong size");
        assert_eq!(error(sealed(5, &body)), "weights format 5 needs a newer Montano");
        body[..4].copy_from_slice(&f32::NAN.to_le_bytes());
        assert_eq!(error(sealed(4, &body)), "its error model is damaged");
    }
}
