//! The solver's own model, which tells how much work it is to prove that a move reaches a target,
//! and how likely that is to fail. It is a network of 16 lanes, small enough to stay in the cache.

use std::sync::LazyLock;

use super::Score;
use super::learned::Estimate;
use crate::board::kernel::{Kernel, Lanes, LoadedBoard, WIDTH};
use crate::board::{Board, SquareSet};
use crate::storage::{Envelope, FileProblem, embedded};

const ENVELOPE: Envelope = Envelope { magic: b"MONTCOST", version: 1, kind: "solver model" };

pub const LANES: usize = 16;
/// The first lanes pass without the activation.
pub const LINEAR_LANES: usize = 2;
/// The integer that stands for 1 in a row, and in an output's weights.
pub const ROW_UNIT: i32 = 32;
pub const OUTPUT_UNIT: i32 = 1024;
/// The integer that stands for 1 in an [`Outlook`]. So a difference of 1 is about 1% of the work.
pub const UNIT: i32 = 128;
/// What each empty square adds to the logarithm of a proof's work, in those units.
pub const GROWTH: i32 = 92;

/// An edge and a corner, lowest base-3 digit first. Each is laid in four rotations.
const SHAPES: [[u8; 8]; 2] = [[0, 1, 2, 3, 4, 5, 6, 7], [0, 1, 2, 8, 9, 10, 16, 17]];
/// For each shape, the digit that each one becomes in the mirror image.
#[cfg(feature = "cli")]
const MIRRORED: [[u32; 8]; 2] = [[7, 6, 5, 4, 3, 2, 1, 0], [0, 3, 6, 1, 4, 7, 2, 5]];
const PLACEMENTS: usize = 8;
const CONFIGURATIONS: usize = 6561;
pub const PATTERN_ROWS: usize = 2 * CONFIGURATIONS;

/// What is counted. Each has a row for every count below `COUNTS`.
#[derive(Clone, Copy)]
enum Count {
    Empties,
    Target,
    Surplus,
    Replies,
    CornerReplies,
    LoneReplies,
    Frontier,
    Lacking,
    Lead,
    Error,
}
const COUNTS: usize = 40;
pub const ROWS: usize = PATTERN_ROWS + (Count::Error as usize + 1) * COUNTS;
/// A mask then keeps any index in bounds.
const PADDED_ROWS: usize = ROWS.next_power_of_two();
/// The model is trained on boards with at most this many empty squares.
const MOST_EMPTIES: u32 = 18;
/// A side that needs no more discs than this proves it soonest by making them stable.
pub const SMALL_TARGET: i32 = 22;

impl Count {
    #[inline(always)]
    fn row(self, count: u32) -> u16 {
        (PATTERN_ROWS + self as usize * COUNTS + (count as usize).min(COUNTS - 1)) as u16
    }
}

/// By the row of the board and a set of its squares: what those add to each placement's index.
static DIGITS: [[[u16; PLACEMENTS]; 256]; 8] = {
    let mut digits = [[[0; PLACEMENTS]; 256]; 8];
    let mut number = 0;
    while number < PLACEMENTS * 8 * 256 {
        let (placement, digit, squares) = (number / 2048, number / 256 % 8, number % 256);
        let square = SHAPES[placement / 4][digit] as usize;
        let (mut column, mut row, mut turns) = (square % 8, square / 8, placement % 4);
        while turns > 0 {
            (column, row, turns) = (7 - row, column, turns - 1);
        }
        digits[row][squares][placement] += (squares >> column & 1) as u16 * 3_u16.pow(digit as u32);
        number += 1;
    }
    digits
};

#[inline(always)]
fn digits_of(squares: SquareSet) -> [u16; PLACEMENTS] {
    let mut sum = [0; PLACEMENTS];
    for (row, bits) in squares.0.to_le_bytes().into_iter().enumerate() {
        for placement in 0..PLACEMENTS {
            sum[placement] += DIGITS[row][usize::from(bits)][placement];
        }
    }
    sum
}

/// A board whose mover is to prove that it can end the game with some number of discs.
#[derive(Clone, Copy)]
pub struct Claim {
    board: Board,
    pub target: i32,
    /// The patterns' rows. A digit is 1 for the mover's disc and 2 for the opponent's.
    patterns: [u16; PLACEMENTS],
}

/// The rows that add up to the model's view of a move.
pub type Features = [u16; PLACEMENTS + 10];

impl Claim {
    #[inline(always)]
    pub fn new(board: Board, target: i32) -> Self {
        let (mover, opponent) = (digits_of(board.mover), digits_of(board.opponent));
        let mut patterns = [0; PLACEMENTS];
        for placement in 0..PLACEMENTS {
            let first_row = (placement / 4 * CONFIGURATIONS) as u16;
            patterns[placement] = first_row + mover[placement] + 2 * opponent[placement];
        }
        Self { board, target, patterns }
    }

    /// By how much a move seems to exceed the target, by the estimate of the board after it.
    #[inline(always)]
    pub fn lead(&self, estimate: Estimate) -> Score {
        Score::from_discs(65 - 2 * self.target) - estimate.score
    }

    /// Describes a move by the `child` that it leaves, the opponent's `replies` there, the discs
    /// that it has [`secured`], and Master's `estimate` of that child, if it is at hand.
    #[inline(always)]
    pub fn features(
        &self,
        child: Board,
        replies: SquareSet,
        secured: u8,
        estimate: Option<Estimate>,
    ) -> Features {
        let flipped = digits_of(self.board.opponent ^ child.mover);
        let square = (self.board.empties() ^ child.empties()).take_first();
        let placed = &DIGITS[square.row()][1 << square.column()];
        let beside_empty = child.empties().neighbours();
        let surplus = child.opponent.len() as i32 - self.target;
        let (lead, error) = match estimate {
            Some(estimate @ Estimate { error, .. }) => {
                let Score(lead) = self.lead(estimate);
                // The steps are finest near the target.
                let steps = (((lead.abs() / 16) as f32).sqrt() as u32).min(19);
                (if lead < 0 { 20 - steps } else { 20 + steps }, 1 + (error.0 as u32 / 75).min(11))
            }
            None => (0, 0),
        };
        let counts = [
            Count::Empties.row(child.empties().len().min(MOST_EMPTIES - 1)),
            Count::Target.row(self.target as u32 / 2),
            Count::Surplus.row((surplus + 50).max(0) as u32 / 2),
            Count::Replies.row(replies.len()),
            Count::CornerReplies.row((replies & SquareSet::CORNERS).len()),
            Count::LoneReplies.row((replies & !beside_empty).len()),
            Count::Frontier.row((child.opponent & beside_empty).len()),
            Count::Lacking.row((self.target - i32::from(secured)).max(0) as u32),
            Count::Lead.row(lead),
            Count::Error.row(error),
        ];
        let mut features = [0; _];
        for placement in 0..PLACEMENTS {
            features[placement] = self.patterns[placement] + placed[placement] - flipped[placement];
        }
        features[PLACEMENTS..].copy_from_slice(&counts);
        features
    }
}

/// The stable discs of the side whose move has left this `child`. For a target that is not small,
/// they are too few to be worth counting.
#[inline(always)]
pub fn secured<K: Kernel>(kernel: K, child: Board, target: i32) -> u8 {
    if target > SMALL_TARGET { 0 } else { kernel.load(child.passed()).stable_discs().len() as u8 }
}

/// The first of the rows that stand for the same discs as this one, or for their mirror image.
#[cfg(feature = "cli")]
pub fn first_image(row: usize) -> usize {
    let Some(mirrored) = MIRRORED.get(row / CONFIGURATIONS) else { return row };
    let index = row % CONFIGURATIONS;
    let digits = mirrored.iter().rev().map(|&digit| index / 3_usize.pow(digit) % 3);
    row - index + index.min(digits.fold(0, |image, digit| 3 * image + digit))
}

/// What to expect of a move, in units of [`UNIT`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlook {
    /// The natural logarithm of the work, over that of a usual proof with as many empty squares.
    pub work: i32,
    /// The negated logarithm of the chance that the move reaches the target.
    pub risk: i32,
}

impl Outlook {
    /// The logarithm of the work for each success. The least goes first.
    #[inline(always)]
    pub fn cost(self) -> i32 {
        self.work + self.risk
    }
}

/// ln(1 + e^x) within 0.02, in units of [`UNIT`]. It exceeds its asymptote by about
/// ln 2 (1 - |x| / 8)^6.
#[inline(always)]
pub fn softplus(x: i32) -> i32 {
    const LN_2: i32 = 89;
    let nearness = (8 * UNIT - x.abs()).max(0).pow(2) >> 10;
    x.max(0) + ((LN_2 * (nearness.pow(3) >> 20) + 512) >> 10)
}

pub struct CostModel {
    pub rows: Box<[[i8; LANES]; PADDED_ROWS]>,
    /// The activation raises each lane to this.
    floors: [i16; LANES],
    /// For the work, and for the log-odds of failing.
    pub outputs: [[i16; LANES]; 2],
}

impl CostModel {
    /// A model to which all moves look alike.
    pub fn blank() -> Self {
        let floors = std::array::from_fn(|lane| if lane < LINEAR_LANES { i16::MIN } else { 0 });
        Self { rows: bytemuck::zeroed_box(), floors, outputs: [[0; LANES]; 2] }
    }

    pub fn embedded() -> &'static Self {
        static SHARED: LazyLock<CostModel> = LazyLock::new(|| match embedded!("proof_cost.bin") {
            // A web page plays the classic levels without fetching it.
            [] => CostModel::blank(),
            bytes => CostModel::decode(bytes).expect("the embedded model is sound"),
        });
        &SHARED
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, FileProblem> {
        let (_, body) = ENVELOPE.open(bytes)?;
        FileProblem::unless(body.len() == (ROWS + 4) * LANES, "it has the wrong size")?;
        let (rows, outputs) = body.split_at(ROWS * LANES);
        let mut model = Self::blank();
        model.rows[..ROWS].copy_from_slice(bytemuck::cast_slice(rows));
        for (weight, bytes) in
            model.outputs.as_flattened_mut().iter_mut().zip(outputs.as_chunks().0)
        {
            *weight = i16::from_le_bytes(*bytes);
        }
        Ok(model)
    }

    #[cfg(feature = "cli")]
    pub fn encode(&self) -> Vec<u8> {
        let mut body = bytemuck::cast_slice(&self.rows[..ROWS]).to_vec();
        body.extend(self.outputs.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
        ENVELOPE.seal(&body)
    }

    #[inline(always)]
    pub fn outlook<K: Kernel>(&self, kernel: K, features: &Features) -> Outlook {
        let mut view = [0_i16; LANES];
        for &feature in features {
            let row = &self.rows[usize::from(feature) % PADDED_ROWS];
            for lane in 0..LANES {
                view[lane] += i16::from(row[lane]);
            }
        }
        let view = kernel.lanes(&padded(&view)).max(kernel.lanes(&padded(&self.floors)));
        let sums = [
            K::Lanes::total(view.dot(kernel.lanes(&padded(&self.outputs[0])))),
            K::Lanes::total(view.dot(kernel.lanes(&padded(&self.outputs[1])))),
        ];
        const SHIFT: u32 = (ROW_UNIT * OUTPUT_UNIT / UNIT).ilog2();
        Outlook { work: sums[0] >> SHIFT, risk: softplus(sums[1] >> SHIFT) }
    }
}

#[inline(always)]
fn padded(lanes: &[i16; LANES]) -> [i16; WIDTH] {
    bytemuck::cast([*lanes, [0; LANES]])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::{Backend, Portable, with_kernel};
    use crate::board::{Square, Symmetry, sample};

    fn features(board: Board, square: Square, target: i32) -> Features {
        let child = board.played(square);
        Claim::new(board, target).features(
            child,
            child.moves(),
            secured(Portable, child, target),
            None,
        )
    }

    #[test]
    fn a_move_has_the_patterns_of_the_board_after_it_and_one_outlook_in_every_image() {
        let (model, mut rng) = (CostModel::embedded(), fastrand::Rng::with_seed(1));
        for round in 0..400 {
            let (board, target) =
                (sample::scattered_board(&mut rng, 1 + round % 60), rng.i32(0..=65));
            for square in board.moves() {
                let found = features(board, square, target);
                let fresh = Claim::new(board.played(square).passed(), target).patterns;
                assert_eq!(found[..PLACEMENTS], fresh);
                assert!(
                    found[PLACEMENTS..]
                        .iter()
                        .all(|&row| (PATTERN_ROWS..ROWS).contains(&row.into()))
                );
                for symmetry in Symmetry::ALL {
                    let image = features(symmetry.board(board), symmetry.square(square), target);
                    for backend in Backend::available() {
                        let outlook = with_kernel!(backend, |kernel| model.outlook(kernel, &image));
                        assert_eq!(outlook, model.outlook(Portable, &found));
                    }
                }
            }
        }
    }

    #[test]
    fn softplus_is_near_the_true_one() {
        for x in -3000..3000 {
            let exact = (f64::from(x) / f64::from(UNIT)).exp().ln_1p();
            assert!((f64::from(softplus(x)) / f64::from(UNIT) - exact).abs() < 0.02, "{x}");
        }
    }

    /// The file is laid out by offsets of its own, so that no change can go unnoticed.
    #[test]
    fn a_version_1_file_opens() {
        let mut body = [2, -1_i8 as u8, -1_i8 as u8, 3].repeat(13_522 * 4);
        body.resize(body.len() + 64, 0);
        for lane in 0..4 {
            body[13_522 * 16 + 2 * lane + 1] = 1;
        }
        let model = CostModel::decode(&ENVELOPE.seal(&body)).unwrap();
        // Of the lanes below zero, only the linear one counts.
        let work = 18 * (2 - 1 + 3);
        let opening = features(Board::START, Board::START.moves().take_first(), 33);
        assert_eq!(model.outlook(Portable, &opening), Outlook { work, risk: softplus(0) });
        assert!(CostModel::decode(&ENVELOPE.seal(&body[1..])).is_err());
    }
}
