//! The network's numbers and their file. docs/formats.md has the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::migration;
use super::network::{PADDED_ROWS, Row};
use super::policy::POLICY_WEIGHTS;
use super::{Accuracy, Dense, ErrorModel, LANES, MovePolicy, Network, ROWS, Vector};
use crate::board::kernel::{HugeSlice, WIDTH};
#[cfg(feature = "cli")]
use crate::storage::replace_file;
use crate::storage::{Envelope, FileError, FileProblem, embedded};

const ENVELOPE: Envelope = Envelope { magic: b"MONTEVAL", version: 5, kind: "weights" };
/// A longer file is no weights file, and is not read to its end.
const MOST_BYTES: u64 = 64 << 20;

pub struct Weights {
    rows: HugeSlice<Row>,
    pub dense: Box<Dense<i16>>,
    pub error_model: ErrorModel,
    pub accuracy: Accuracy,
    /// `None` until the weights are calibrated.
    policy: Option<HugeSlice<i8>>,
    /// The checksum of the body of the file that these came from.
    pub(super) file_fingerprint: Option<u32>,
}

impl Weights {
    /// Weights that know nothing: every unfinished game scores 0.
    pub fn blank() -> io::Result<Self> {
        Ok(Self {
            rows: HugeSlice::zeroed(PADDED_ROWS)?,
            dense: bytemuck::zeroed_box(),
            error_model: ErrorModel::CAUTIOUS,
            accuracy: Accuracy::UNKNOWN,
            policy: None,
            file_fingerprint: None,
        })
    }

    /// Blank weights with the fingerprint that they had in version 1, so that self-play can
    /// continue a first generation that was begun then.
    #[cfg(feature = "cli")]
    pub fn for_first_generation() -> io::Result<Self> {
        let mut weights = Self { file_fingerprint: Some(0xe05d_f7ac), ..Self::blank()? };
        // Zeroed memory stands for the least value of each lane, from which no fit could learn.
        (0..ROWS).for_each(|row| weights.set_row(row, [0; LANES]));
        Ok(weights)
    }

    pub fn embedded() -> Arc<Self> {
        static SHARED: OnceLock<Arc<Weights>> = OnceLock::new();
        let decode = || match embedded!("master.bin") {
            // A web page plays the classic levels without fetching the weights.
            [] => Self::blank().expect("there is memory for the weights"),
            bytes => Self::decode(bytes).expect("the embedded weights are sound"),
        };
        Arc::clone(SHARED.get_or_init(|| decode().into()))
    }

    pub fn load(path: &Path) -> Result<Self, FileError> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
            Self::decode(&bytes)
        };
        read().map_err(|problem| problem.during("read the weights", path))
    }

    #[cfg(feature = "cli")]
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        replace_file(path, &ENVELOPE.seal(&self.body()))
            .map_err(|error| FileProblem::Io(error).during("save the weights", path))
    }

    /// Tells one set of weights from another. A file has the same one in every release.
    #[cfg(any(test, feature = "cli"))]
    pub fn fingerprint(&self) -> u32 {
        self.file_fingerprint.unwrap_or_else(|| crc32fast::hash(&self.body()))
    }

    pub fn network(&self) -> Network<'_> {
        let rows = self.rows.first_chunk().expect("the rows are padded");
        Network { rows, dense: &self.dense }
    }

    pub fn policy(&self) -> Option<MovePolicy<'_>> {
        self.policy.as_ref().and_then(|weights| weights.first_chunk()).map(MovePolicy)
    }

    /// Takes [`POLICY_WEIGHTS`] numbers.
    pub fn set_policy(&mut self, weights: &[i8]) -> io::Result<()> {
        self.policy.insert(HugeSlice::zeroed(POLICY_WEIGHTS)?).copy_from_slice(weights);
        self.file_fingerprint = None;
        Ok(())
    }

    /// Takes over the policy, the error model and the accuracy of similar weights.
    #[cfg(feature = "cli")]
    pub fn calibrate_like(&mut self, other: &Self) -> io::Result<()> {
        (self.error_model, self.accuracy) = (other.error_model, other.accuracy);
        other.policy().map_or(Ok(()), |policy| self.set_policy(policy.0))
    }

    #[cfg(any(test, feature = "cli"))]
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

    /// The numbers of the error model, and then of the accuracy.
    fn factors(&self) -> impl Iterator<Item = f32> {
        let error_model: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&self.error_model));
        error_model.iter().chain(&self.accuracy.0).copied()
    }

    #[cfg(any(test, feature = "cli"))]
    pub(super) fn body(&self) -> Vec<u8> {
        let mut body: Vec<u8> = self.factors().flat_map(f32::to_le_bytes).collect();
        let mut dense = self.dense.clone();
        body.extend(dense.vectors().flatten().flat_map(|word| word.to_le_bytes()));
        body.extend(self.rows[..ROWS].as_flattened().iter().flat_map(|word| word.to_le_bytes()));
        body.extend(bytemuck::cast_slice::<i8, u8>(self.policy.as_deref().unwrap_or_default()));
        body
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, FileProblem> {
        let (version, body) = ENVELOPE.open(bytes)?;
        let mut weights = match version {
            1 => migration::from_version_1(body)?,
            4 => migration::from_version_4(body)?,
            5 => Self::from_body(body)?,
            _ => return Err(FileProblem::Damaged("no release wrote this format".to_owned())),
        };
        weights.file_fingerprint = Some(crc32fast::hash(body));
        FileProblem::unless(weights.factors().all(f32::is_finite), "its error model is damaged")?;
        Ok(weights)
    }

    fn from_body(body: &[u8]) -> Result<Self, FileProblem> {
        let (model, accuracy) = (size_of::<ErrorModel>(), size_of::<Accuracy>());
        let rest = body.len().saturating_sub(model + accuracy);
        let [model, accuracy, rest] = sections(body, [model, accuracy, rest])?;
        let accuracy = bytemuck::cast_slice(&floats(accuracy))[0];
        Ok(Self { accuracy, ..Self::from_parts(model, rest)? })
    }

    /// Reads the error model, and the network with its policy, which may be absent.
    pub(super) fn from_parts(error_model: &[u8], network: &[u8]) -> Result<Self, FileProblem> {
        let (dense, rows) = (2 * Dense::<i16>::LEN, ROWS * LANES);
        let policy = if network.len() > dense + rows { POLICY_WEIGHTS } else { 0 };
        let [dense, rows, policy] = sections(network, [dense, rows, policy])?;
        let mut weights = Self::blank()?;
        if !policy.is_empty() {
            weights.set_policy(bytemuck::cast_slice(policy))?;
        }
        weights.error_model = bytemuck::cast_slice(&floats(error_model))[0];
        for (vector, bytes) in weights.dense.vectors().zip(dense.chunks(2 * LANES)) {
            read_words(bytes, vector);
        }
        read_words(rows, weights.rows[..ROWS].as_flattened_mut());
        Ok(weights)
    }
}

/// Splits a body into parts of these sizes.
pub(super) fn sections<const N: usize>(
    mut body: &[u8],
    sizes: [usize; N],
) -> Result<[&[u8]; N], FileProblem> {
    FileProblem::unless(body.len() == sizes.iter().sum::<usize>(), "it has the wrong size")?;
    Ok(sizes.map(|size| body.split_off(..size).expect("the sizes add up")))
}

pub(super) fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float)).collect()
}

pub(super) fn read_words(bytes: &[u8], words: &mut [i16]) {
    bytemuck::cast_slice_mut(words).copy_from_slice(bytes);
    if cfg!(target_endian = "big") {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::board::kernel::Portable;
    use crate::board::{Board, Square};
    use crate::eval::Score;
    use crate::eval::learned::{Estimate, Node};

    pub fn estimate(weights: &Weights, board: Board) -> Estimate {
        weights.network().estimate(Portable, &Node::new(board))
    }

    pub fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
        Envelope { magic: b"MONTEVAL", version, kind: "" }.seal(body)
    }

    /// The file is laid out by offsets of its own, so that no change to the structures can go
    /// unnoticed.
    #[test]
    fn a_version_5_file_opens_with_and_without_a_policy() {
        let mut body = vec![0; 128 + 82_176];
        body.resize(body.len() + 216_513 * 64, 129);
        body[24..28].copy_from_slice(&1.5_f32.to_le_bytes());
        body[116..120].copy_from_slice(&2.5_f32.to_le_bytes());
        body[128 + 60 * 1152 + 5 * 128..][..2].copy_from_slice(&512_i16.to_le_bytes());
        body[128 + 81_920 + 60 * 2] = 7;
        body[128 + 81_920 + 128 + 60 * 2] = 9;
        let weights = Weights::decode(&sealed(5, &body)).unwrap();
        assert_eq!((weights.error_model.midgame.sigma[0], weights.accuracy.0[1]), (1.5, 2.5));
        assert_eq!(
            estimate(&weights, Board::START),
            Estimate { score: Score(48 * 2 + 7), error: Score(9) }
        );
        assert!(weights.policy().is_none() && weights.body() == body);

        body.resize(body.len() + 216_513 * 10, 1);
        let first_stage = body.len() + 15 * 64;
        body.resize(body.len() + 16 * 64, 0);
        body[first_stage + 37] = -100_i8 as u8;
        let weights = Weights::decode(&sealed(5, &body)).unwrap();
        let rating =
            weights.policy().unwrap().rate(&Node::new(Board::START), Square::new(37).unwrap());
        assert_eq!(rating, Score(16 * (8 - 100)));
        assert!(weights.body() == body);
    }

    #[test]
    fn the_embedded_weights_are_calibrated() {
        assert_ne!(Weights::embedded().error_model, ErrorModel::CAUTIOUS);
        assert!(Weights::embedded().policy().is_some());
        assert_ne!(Weights::embedded().accuracy, Accuracy::UNKNOWN);
    }

    #[test]
    fn wild_numbers_give_a_score_in_range_and_a_wrong_size_is_refused() {
        let (mut body, mut rng) = (Weights::embedded().body(), fastrand::Rng::with_seed(1));
        for _ in 0..5 {
            rng.fill(&mut body[128..128 + 82_176]);
            assert!(
                estimate(&Weights::from_body(&body).unwrap(), Board::START).score.abs()
                    < Score::WIPE_OUT
            );
        }
        let error = |file: Vec<u8>| Weights::decode(&file).err().unwrap().to_string();
        for version in [1, 4, 5] {
            for wrong in [&body[2..], &body[..5], &[]] {
                assert_eq!(error(sealed(version, wrong)), "it has the wrong size");
            }
        }
        assert_eq!(error(sealed(3, &body)), "no release wrote this format");
        assert_eq!(error(sealed(6, &body)), "weights format 6 needs a newer Montano");
        body[112..116].copy_from_slice(&f32::NAN.to_le_bytes());
        assert_eq!(error(sealed(5, &body)), "its error model is damaged");
    }
}
