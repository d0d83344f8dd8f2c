//! The hunt for the evaluation's errors: games are steered into unusual positions, and those on
//! which a search disagrees with the evaluation are kept.

use fastrand::Rng;

use super::labeller::Labeller;
use super::samples::Sample;
use crate::board::{Board, Square, SquareSet};
use crate::search::Horizon;

const EDGES: SquareSet = SquareSet(0x7e81_8181_8181_817e);
/// The plies of the search that checks the evaluation of each steered position.
const CHECK_DEPTH: u32 = 3;
/// A position is always kept if the check differs from the evaluation by this many discs.
const DISAGREEMENT: f64 = 6.0;
/// The share of the other positions that is kept, so that the fit sees both kinds.
const KEPT_ANYWAY: f64 = 0.25;
/// An earlier board has probably been played out before.
const NEW_EMPTIES: u32 = 50;

/// What a steered side likes in a move, besides its evaluation.
#[derive(Clone, Copy, Debug)]
enum Aim {
    /// Nothing else.
    Winning,
    /// Taking the opponent's discs, which leads toward a wipe-out.
    ManyDiscs,
    /// Giving up its own discs, which leads toward being wiped out.
    FewDiscs,
    /// Moves on the edges.
    Edges,
    /// Any move at all, which leads to lopsided boards.
    Chance,
}

/// How one side of a steered game chooses its moves.
#[derive(Clone, Copy, Debug)]
struct Steering {
    aim: Aim,
    /// In discs for each unit of the aim.
    weight: f64,
}

impl Steering {
    fn pair(rng: &mut Rng) -> [Self; 2] {
        const PAIRS: [[Aim; 2]; 8] = [
            [Aim::ManyDiscs, Aim::FewDiscs],
            [Aim::ManyDiscs, Aim::FewDiscs],
            [Aim::ManyDiscs, Aim::Winning],
            [Aim::ManyDiscs, Aim::Winning],
            [Aim::Edges, Aim::Edges],
            [Aim::Edges, Aim::Winning],
            [Aim::Edges, Aim::FewDiscs],
            [Aim::Chance, Aim::Winning],
        ];
        let mut aims = PAIRS[rng.u32(..PAIRS.len() as u32) as usize];
        aims.rotate_left(usize::from(rng.bool()));
        aims.map(|aim| Self { aim, weight: 0.5 + 8.0 * rng.f64() * rng.f64() })
    }

    fn choose(self, labeller: &Labeller, board: Board, rng: &mut Rng) -> Option<Square> {
        labeller.choose(board, |square| {
            let flips = f64::from(board.flips(square).len());
            let liking = match self.aim {
                Aim::Winning => 0.0,
                Aim::ManyDiscs => flips,
                Aim::FewDiscs => -flips,
                Aim::Edges => 3.0 * f64::from(EDGES.contains(square)),
                Aim::Chance => 10.0 * rng.f64(),
            };
            self.weight * liking + 3.0 * rng.f64()
        })
    }
}

/// Steers a game on from `start` for a random number of moves. Returns the samples that were
/// kept, and the board with the greatest disagreement, which is worth playing out.
pub fn hunt(labeller: &mut Labeller, start: Board, rng: &mut Rng) -> (Vec<Sample>, Board) {
    let (mut board, mut sides) = (start, Steering::pair(rng));
    let (mut samples, mut worst) = (Vec::new(), (0.0, start));
    for _ in 0..rng.u32(12..=44) {
        let chosen = sides[0].choose(labeller, board, rng);
        board = chosen.map_or(board.passed(), |square| board.played(square));
        sides.swap(0, 1);
        if board.is_over() || labeller.solves(board) {
            break;
        }
        if board.moves().is_empty() {
            continue;
        }
        let checked = labeller.search(board, Horizon::of_depth(CHECK_DEPTH, board)).score;
        let disagreement = (checked - labeller.evaluate(board)).discs().abs();
        if disagreement >= DISAGREEMENT || rng.f64() < KEPT_ANYWAY {
            samples.push(Sample { board, label: labeller.judge(board).score });
        }
        if disagreement > worst.0 && board.empties().len() <= NEW_EMPTIES {
            worst = (disagreement, board);
        }
    }
    (samples, worst.1)
}
