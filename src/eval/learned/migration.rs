//! Opening the weights of earlier releases.

use super::error_model::TYPICAL_ERROR;
use super::version_1::{self, OLD_LANES};
use super::weights::{floats, read_words, sections};
use super::{Dense, ErrorModel, ROWS, Weights};
use crate::eval::Score;
use crate::storage::FileProblem;

/// Version 1 had this many terms of sigma.
const OLD_TERMS: usize = 6;
/// The integer that stands for a gain of 1 in version 4.
const GAIN_UNIT: f32 = 256.0;

pub fn from_version_1(body: &[u8]) -> Result<Weights, FileProblem> {
    let [factors, dense, rows] =
        sections(body, [2 * 4 * OLD_TERMS, 2 * version_1::DENSE_LEN, ROWS * OLD_LANES])?;
    let (mut weights, mut words) = (Weights::blank()?, vec![0; version_1::DENSE_LEN]);
    read_words(dense, &mut words);
    weights.dense = version_1::dense(&words);
    // That network expected no error of its own.
    weights.dense.offsets[1].fill((TYPICAL_ERROR * f64::from(Score::DISC)) as i16);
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

/// Version 4 lacks the accuracy. An odd last byte is a gain, by which scores near a draw grew. It
/// goes into the heads.
pub fn from_version_4(body: &[u8]) -> Result<Weights, FileProblem> {
    let (model, gain) = (size_of::<ErrorModel>(), body.len() % 2);
    let [model, network, gain] =
        sections(body, [model, body.len().saturating_sub(model + gain), gain])?;
    let mut weights = Weights::from_parts(model, network)?;
    let factor = 1.0 + gain.first().map_or(0.0, |&gain| f32::from(gain) / GAIN_UNIT);
    let Dense { heads, offsets: [offsets, _], .. } = &mut *weights.dense;
    let outputs = heads.iter_mut().flat_map(|head| head.outputs[0].0.as_flattened_mut());
    outputs
        .chain(offsets)
        .for_each(|number| *number = (f32::from(*number) * factor).round() as i16);
    Ok(weights)
}

#[cfg(test)]
mod tests {
    use super::super::weights::tests::{estimate, sealed};
    use super::*;
    use crate::board::{Board, sample};
    use crate::eval::learned::Estimate;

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

    /// That release gave 1600 without the gain, which is a quarter.
    #[test]
    fn a_version_4_file_opens_with_or_without_a_policy_and_a_gain() {
        for (policy_bytes, gain) in [(0, &[][..]), (0, &[64]), (2_166_154, &[]), (2_166_154, &[64])]
        {
            let mut body = vec![0; 112 + 82_176];
            body.resize(body.len() + 216_513 * 64 + policy_bytes, 129);
            body[24..28].copy_from_slice(&1.5_f32.to_le_bytes());
            body[112 + 60 * 1152 + 5 * 128..][..2].copy_from_slice(&4096_i16.to_le_bytes());
            for output in [0, 128] {
                body[112 + 81_920 + output + 60 * 2..][..2].copy_from_slice(&832_i16.to_le_bytes());
            }
            body.extend(gain);
            let weights = Weights::decode(&sealed(4, &body)).unwrap();
            let score = Score(if gain.is_empty() { 1600 } else { 2000 });
            assert_eq!(estimate(&weights, Board::START), Estimate { score, error: Score(832) });
            assert_eq!(weights.error_model.midgame.sigma[0], 1.5);
            let saved = Weights::decode(&sealed(5, &weights.body())).unwrap();
            assert_eq!(estimate(&saved, Board::START).score, score);
            assert_eq!(weights.policy().is_some(), policy_bytes > 0);
            assert_eq!(weights.fingerprint(), crc32fast::hash(&body));
        }
    }
}
