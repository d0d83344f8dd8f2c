//! The model of people, and its file. docs/formats.md has the layout.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::features::{Keys, describe};
use super::network::{Dense, Row, WIDTH, add_scaled, softmax};
use super::popularity::{PopularMoves, Popularity};
use super::situation::{MoveScores, Situation};
use crate::board::Square;
use crate::storage::{Envelope, FileProblem, embedded, field};

pub(super) const ENVELOPE: Envelope =
    Envelope { magic: b"MONTHUMN", version: 1, kind: "human model" };
/// A feature's weight of 1 is stored as this byte.
pub(super) const ROW_UNIT: f32 = 64.0;
/// No sound weight comes near this, and none below it can make a logit overflow.
const GREATEST_WEIGHT: f32 = 1000.0;
/// A level draws its move with the probabilities raised to this power. The model's doubt about
/// which move a person picks would otherwise make the level worse than that person.
const SHARPNESS: f32 = 1.1;
const FEATURE_BYTES: usize = 4 + WIDTH;
const POPULAR_MOVE_BYTES: usize = 7;

/// The percentiles of tournament players that are levels.
pub const PERCENTILES: [u8; 6] = [10, 30, 50, 70, 90, 99];

pub struct Model {
    /// The strength of the players at each percentile, from the first to the 99th.
    pub strengths: [f32; 99],
    pub dense: Box<Dense>,
    /// The features' rows, sorted by key. A rare feature has no row.
    pub features: Vec<(u32, [i8; WIDTH])>,
    pub popular: PopularMoves,
}

impl Model {
    /// It is decoded when it is first needed.
    pub fn embedded() -> Arc<Self> {
        static SHARED: OnceLock<Arc<Model>> = OnceLock::new();
        let decode = || Self::decode(embedded!("people.bin")).expect("it is sound").into();
        Arc::clone(SHARED.get_or_init(decode))
    }

    pub fn strength(&self, percentile: u8) -> f32 {
        self.strengths[usize::from(percentile) - 1]
    }

    /// The chance of each legal move, from a1 to h8. `scores` are in that order too.
    pub fn probabilities(
        &self,
        situation: &Situation,
        scores: &[MoveScores],
        strength: f32,
    ) -> Vec<f32> {
        self.at_strength(&self.embed(situation, scores), strength)
    }

    /// For each legal move, the sum of its features' rows.
    pub fn embed(&self, situation: &Situation, scores: &[MoveScores]) -> Vec<Row> {
        let sum = |keys: &Keys| {
            let mut sum = [0.0; WIDTH];
            for key in keys {
                if let Ok(place) = self.features.binary_search_by_key(key, |&(key, _)| key) {
                    add_scaled(&mut sum, &self.features[place].1.map(f32::from), 1.0 / ROW_UNIT);
                }
            }
            sum
        };
        describe(situation, scores, &self.popular).iter().map(sum).collect()
    }

    /// The chance of each move that [`Model::embed`] has described.
    pub fn at_strength(&self, moves: &[Row], strength: f32) -> Vec<f32> {
        let mut shares: Vec<f32> =
            moves.iter().map(|sum| self.dense.forward(sum, strength).logit).collect();
        softmax(&mut shares);
        shares
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, FileProblem> {
        let wrong_size = || FileProblem::Damaged("it has the wrong size".to_owned());
        let (count, body) = ENVELOPE.open(bytes)?.1.split_first_chunk().ok_or_else(wrong_size)?;
        let (floats, body) =
            body.split_at_checked(4 * 99 + size_of::<Dense>()).ok_or_else(wrong_size)?;
        let length = FEATURE_BYTES.saturating_mul(u32::from_le_bytes(*count) as usize);
        let (features, popular) = body.split_at_checked(length).ok_or_else(wrong_size)?;
        let (popular, []) = popular.as_chunks::<POPULAR_MOVE_BYTES>() else {
            return Err(wrong_size());
        };

        let floats: Vec<f32> =
            floats.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        FileProblem::unless(
            floats.iter().all(|float| float.abs() < GREATEST_WEIGHT),
            "a weight is out of range",
        )?;
        let key = |bytes: &[u8]| u32::from_le_bytes(field(bytes, 0));
        let feature = |bytes: &[u8]| (key(bytes), field(bytes, 4).map(u8::cast_signed));
        let popular_move = |bytes: &[u8; POPULAR_MOVE_BYTES]| {
            (key(bytes), Popularity { levels: field(bytes, 4), strength: bytes[6].cast_signed() })
        };
        Ok(Self {
            strengths: std::array::from_fn(|place| floats[place]),
            dense: Box::new(bytemuck::cast_slice(&floats[99..])[0]),
            features: features.chunks(FEATURE_BYTES).map(feature).collect(),
            popular: PopularMoves(popular.iter().map(popular_move).collect()),
        })
    }
}

/// A human level plays a move in proportion to this weight of its predicted `chance`.
///
/// People see more than the model's shallow searches do, so moves drawn as they are predicted
/// would lose more discs than people's. The likelier moves are therefore favoured a little.
pub fn weight_in_play(chance: f32) -> f32 {
    libm::powf(chance, SHARPNESS)
}

/// Draws the move to play from the model's `probabilities`.
pub fn draw(situation: &Situation, probabilities: &[f32], rng: &mut Rng) -> Square {
    let weights: Vec<f32> = probabilities.iter().copied().map(weight_in_play).collect();
    let mut left = rng.f32() * weights.iter().sum::<f32>();
    let mut moves = situation.board.moves();
    for weight in &weights[..weights.len() - 1] {
        left -= weight;
        if left < 0.0 {
            break;
        }
        moves.take_first();
    }
    moves.take_first()
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::board::kernel::Backend;
    use crate::board::{Game, Move, Position, Symmetry, sample};
    use crate::eval::learned::Weights;
    use crate::search::{Control, Searcher};

    /// Laid out by offsets of its own, so that a change to the structures cannot go unnoticed.
    #[test]
    fn a_version_1_file_opens() {
        let mut body = vec![0; 4 + 4 * (99 + 40 * 32)];
        body[0] = 1;
        body[4 + 4 * 49..][..4].copy_from_slice(&0.5_f32.to_le_bytes());
        // The first unit counts in the logit: once, and twice more for each unit of strength.
        body[4 + 4 * (99 + 36 * 32)..][..4].copy_from_slice(&1_f32.to_le_bytes());
        body[4 + 4 * (99 + 37 * 32)..][..4].copy_from_slice(&2_f32.to_le_bytes());
        // The first feature, for a move like f6 with 56 to 63 empty squares, sets that unit to 1.
        body.extend([77, 0, 0, 0, 64].into_iter().chain([0; 31]));
        body.extend([9, 0, 0, 0, 30, 20, 255]);
        let sealed = |body: &[u8]| Envelope { magic: b"MONTHUMN", version: 1, kind: "" }.seal(body);
        let model = Model::decode(&sealed(&body)).unwrap();
        assert_eq!(model.popular.0, [(9, Popularity { levels: [30, 20], strength: -1 })]);
        let situation = Situation::of(&sample::game("f5"), 1);
        let chances =
            model.probabilities(&situation, &[MoveScores::default(); 3], model.strength(50));
        assert!((chances[2] / chances[0] - 2_f32.exp()).abs() < 1e-4 && chances[0] == chances[1]);
        assert!(model.body() == body && Model::decode(&sealed(&body[1..])).is_err());
        body[4..8].copy_from_slice(&f32::NAN.to_le_bytes());
        assert!(Model::decode(&sealed(&body)).is_err());
    }

    #[test]
    fn any_board_gets_probabilities_that_do_not_depend_on_its_orientation() {
        let (model, mut rng) = (Model::embedded(), Rng::with_seed(1));
        let mut searcher = Searcher::new(Backend::best(), Weights::embedded(), 1).unwrap();
        for empties in (1..64).cycle().take(200) {
            let board = sample::scattered_board(&mut rng, empties);
            if board.moves().is_empty() {
                continue;
            }
            let scores = MoveScores::of_moves(&mut searcher, board, &Control::default());
            let chances = |symmetry: Symmetry| {
                let mut moves: Vec<_> = board.moves().into_iter().zip(scores.clone()).collect();
                moves.sort_by_key(|&(square, _)| Move::Place(symmetry.square(square)));
                let game = Game::new(Position { board: symmetry.board(board), ..Position::START });
                let scores: Vec<_> = moves.iter().map(|&(_, scores)| scores).collect();
                let mut chances = model.probabilities(&Situation::of(&game, 0), &scores, 0.0);
                chances.sort_by(f32::total_cmp);
                chances
            };
            let (plain, turned) = (chances(Symmetry::ALL[0]), chances(Symmetry::ALL[5]));
            assert!((plain.iter().sum::<f32>() - 1.0).abs() < 1e-4);
            assert!(plain.iter().zip(turned).all(|(plain, turned)| (plain - turned).abs() < 1e-4));
        }
    }
}
