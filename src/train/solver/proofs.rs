//! Positions as the solver meets them, with the work of proving each move.

use fastrand::Rng;

use crate::board::kernel::Portable;
use crate::board::{Board, Square};
use crate::eval::Score;
use crate::eval::learned::Estimate;
use crate::eval::proof_cost::{Claim, CostModel, Features, secured};
use crate::search::Searcher;

/// The share of the positions that are kept, by their empty squares. Each further square about
/// doubles the time for one.
const SHARES: [(u32, f64); 8] =
    [(11, 1.0), (12, 0.8), (13, 0.6), (14, 0.35), (15, 0.18), (16, 0.08), (17, 0.035), (18, 0.012)];
/// Of the positions whose best move seems this far short of the target, only a tenth are kept.
/// All their moves fail, so their order does not matter.
const HOPELESS: Score = Score::from_discs(6);
/// The moves that are proven: the model's favourites, and some others at random.
const FAVOURITES: usize = 3;
const OTHERS: usize = 2;
/// What a proof costs besides its nodes, in nodes.
const OVERHEAD: f32 = 10.0;
/// The share of games in which one side plays so badly that they end lopsided.
const MISMATCHES: f64 = 0.3;

/// A board whose mover is to end the game with `target` discs.
pub struct Problem {
    pub board: Board,
    pub target: i32,
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Copy)]
pub struct Attempt {
    pub square: Square,
    /// Of the board after the move.
    pub estimate: Estimate,
    pub succeeds: bool,
    /// In nodes.
    pub work: f32,
}

impl Problem {
    pub fn features(&self, square: Square, estimate: Option<Estimate>) -> Features {
        let child = self.board.played(square);
        let secured = secured(Portable, child, self.target);
        Claim::new(self.board, self.target).features(child, child.moves(), secured, estimate)
    }

    pub fn lead(&self, estimate: Estimate) -> Score {
        Claim::new(self.board, self.target).lead(estimate)
    }

    /// That of the cheapest proof, if there is one.
    pub fn least_work(&self) -> Option<f32> {
        let proofs = self.attempts.iter().filter(|attempt| attempt.succeeds);
        proofs.map(|attempt| attempt.work).reduce(f32::min)
    }
}

/// Plays a game up to its ending, and follows one branch of a proof from there.
pub fn from_one_game(searcher: &mut Searcher, rng: &mut Rng) -> Vec<Problem> {
    let mut board = ending(searcher, rng);
    let score = searcher.estimate(board).score.discs() + 8.0 * (rng.f64() - 0.5);
    let mut target = ((score + 65.0) / 2.0).round().clamp(1.0, 64.0) as i32;
    let mut problems = Vec::new();
    while board.empties().len() >= SHARES[0].0 && !board.is_over() {
        let problem = Problem { board, target, attempts: Vec::new() };
        let estimated = |square| (square, searcher.estimate(board.played(square)));
        let mut moves: Vec<(Square, Estimate)> = board.moves().into_iter().map(estimated).collect();
        moves.sort_by_cached_key(|&(square, estimate)| {
            CostModel::embedded()
                .outlook(Portable, &problem.features(square, Some(estimate)))
                .cost()
        });
        board = next_move(&problem, &moves, rng).map_or(board.passed(), |next| board.played(next));
        target = 65 - target;
        if moves.len() > 1 && rng.f64() < share_to_keep(&problem, moves[0].1) {
            problems.push(attempted(problem, moves, searcher, rng));
        }
    }
    problems
}

/// A board with 19 to 28 empty squares, from players who blur their evaluations.
fn ending(searcher: &Searcher, rng: &mut Rng) -> Board {
    let mut blurs = [(); 2].map(|()| 1.0 + 12.0 * rng.f64() * rng.f64());
    if rng.f64() < MISMATCHES {
        blurs[usize::from(rng.bool())] = 40.0 * rng.f64();
    }
    let (mut board, empties) = (Board::START, rng.u32(19..=28));
    while board.empties().len() > empties && !board.is_over() {
        // More blur in the opening keeps the games apart.
        let blur = blurs[0] + if board.empties().len() > 50 { 5.0 } else { 0.0 };
        let blurred = |&child: &Board| {
            searcher.estimate(child).score.0 + (blur * rng.f64() * f64::from(Score::DISC)) as i32
        };
        let children = board.moves().into_iter().map(|square| board.played(square));
        board = children.min_by_key(blurred).unwrap_or(board.passed());
        blurs.reverse();
    }
    board
}

/// A side that may reach its target plays its favourite move. Otherwise a search tries every move,
/// and the stronger of two random ones stands for the larger part of that work.
fn next_move(problem: &Problem, moves: &[(Square, Estimate)], rng: &mut Rng) -> Option<Square> {
    let &(favourite, estimate) = moves.first()?;
    let luck = 1.5 * (rng.f64() - rng.f64()) * estimate.error.discs();
    if problem.lead(estimate).discs() + luck > 0.0 {
        return Some(favourite);
    }
    let pair = [(); 2].map(|()| moves[rng.u32(..moves.len() as u32) as usize]);
    pair.into_iter().min_by_key(|(_, estimate)| estimate.score).map(|(square, _)| square)
}

fn share_to_keep(problem: &Problem, of_favourite: Estimate) -> f64 {
    let share = SHARES.iter().find(|&&(empties, _)| empties == problem.board.empties().len());
    let part = if problem.lead(of_favourite) < -HOPELESS { 0.1 } else { 1.0 };
    share.map_or(0.0, |&(_, share)| share * part)
}

fn attempted(
    problem: Problem,
    mut moves: Vec<(Square, Estimate)>,
    searcher: &mut Searcher,
    rng: &mut Rng,
) -> Problem {
    rng.shuffle(moves.get_mut(FAVOURITES..).unwrap_or_default());
    moves.truncate(FAVOURITES + OTHERS);
    // A proof is cheaper after others with which it shares positions, so none may always be last.
    rng.shuffle(&mut moves);
    searcher.clear();
    let attempt = |(square, estimate)| {
        let (is_answered, nodes) =
            searcher.prove(problem.board.played(square), 65 - problem.target);
        Attempt { square, estimate, succeeds: !is_answered, work: nodes as f32 + OVERHEAD }
    };
    Problem { attempts: moves.into_iter().map(attempt).collect(), ..problem }
}
