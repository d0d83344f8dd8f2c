//! Games of the engine against itself, turned into labelled positions.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use fastrand::Rng;

use super::samples::{GameSamples, Sample, SampleWriter};
use super::{Shard, seed_of};
use crate::board::{Board, Move, SquareSet};
use crate::engine::Setup;
use crate::eval::Score;
use crate::search::{Line, Plan, Reach, Searcher};

/// The share of games that start from a given game, where there are any.
const SEEDED_STARTS: f64 = 0.6;
/// The chance that a position also yields a sample off the line of play. Most positions that a
/// search evaluates follow a poor move, and games alone would show none of those.
const DETOURS: f64 = 0.6;
/// Searches solve boards with fewer empty squares, so only one in eight of those is kept.
const RARELY_EVALUATED: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Plies searched for each move.
    pub depth: u32,
    /// Empty squares from which play and labels are exact.
    pub solve: u32,
    /// The share of a label that comes from the next position's label, not from its own search.
    pub hindsight: f64,
}

pub struct Recipe {
    pub style: Style,
    /// Boards from which games may set out.
    pub starts: Vec<Board>,
    pub games: u32,
    pub shard: Shard,
    pub seed: u64,
}

/// Plays the games that `out` lacks and appends them, one game to a thread. `on_game` gets the
/// count of this shard's finished games, and of all its games.
pub fn run(
    recipe: &Recipe,
    setup: &Setup,
    out: &Path,
    on_game: &(dyn Fn(u64, u64) + Sync),
) -> Result<()> {
    let starts = recipe.starts.iter().fold(0, |key, start| seed_of(key, start.hash_key()));
    let Style { depth, solve, hindsight } = recipe.style;
    let settings = format!(
        "{depth} {solve} {hindsight} {starts} {} {}",
        recipe.seed,
        setup.weights.fingerprint()
    );
    let (writer, finished) = SampleWriter::open(out, crc32fast::hash(settings.as_bytes()))
        .with_context(|| format!("cannot continue {}", out.display()))?;

    let own = (0..recipe.games).filter(|&number| recipe.shard.owns(number.into()));
    let (total, unplayed) =
        (own.clone().count() as u64, own.filter(|number| !finished.contains(number)));
    let done = total - unplayed.clone().count() as u64;
    let (unplayed, output) = (Mutex::new(unplayed), Mutex::new((writer, done)));
    let work = || -> Result<()> {
        let mut searcher = Setup { threads: 1, ..setup.clone() }.searcher()?;
        while let Some(number) = { unplayed.lock().ok().and_then(|mut numbers| numbers.next()) } {
            let mut rng = Rng::with_seed(seed_of(recipe.seed, number.into()));
            let game = GameSamples {
                number,
                samples: play(&mut searcher, recipe.style, &recipe.starts, &mut rng),
            };
            let (writer, done) = &mut *output.lock().expect("a panic ends the process");
            writer.append(&game).with_context(|| format!("cannot write {}", out.display()))?;
            *done += 1;
            on_game(*done, total);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..setup.threads).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a panic ends the process"))
    })
}

fn play(searcher: &mut Searcher, style: Style, starts: &[Board], rng: &mut Rng) -> Vec<Sample> {
    searcher.forget();
    let mut board = opening(starts, rng);
    let mut detours = Vec::new();
    // Each sample of the game, with the sign that turns its score into the first mover's.
    let mut played: Vec<(Sample, i32)> = Vec::new();
    let mut sign = 1;
    while !board.is_over() {
        if !board.moves().is_empty() {
            let line = judge(searcher, style, board);
            let Move::Place(square) = line.first_move() else {
                unreachable!("the mover has a move")
            };
            played.push((Sample { board, label: line.score }, sign));
            if rng.f64() < DETOURS
                && let Some(aside) = detour(board, !SquareSet::of(square), rng)
            {
                detours.push(Sample { board: aside, label: judge(searcher, style, aside).score });
            }
            board = board.played(square).passed();
        }
        (board, sign) = (board.passed(), -sign);
    }
    let mut later = f64::from(sign * board.final_score() * Score::DISC);
    for (sample, sign) in played.iter_mut().rev() {
        let hindsight =
            if sample.board.empties().len() <= style.solve { 0.0 } else { style.hindsight };
        later = hindsight * later + (1.0 - hindsight) * f64::from(*sign * sample.label.0);
        sample.label = Score(*sign * later.round() as i32);
    }
    let samples = played.into_iter().map(|(sample, _)| sample).chain(detours);
    samples
        .filter(|sample| sample.board.empties().len() >= RARELY_EVALUATED || rng.u32(..8) == 0)
        .collect()
}

fn judge(searcher: &mut Searcher, style: Style, board: Board) -> Line {
    let goal = if board.empties().len() <= style.solve {
        Reach::Exact
    } else {
        Reach::of_depth(style.depth, board)
    };
    searcher.run(board, &Plan::best_move(goal)).lines.swap_remove(0)
}

/// A given start and one to three random moves, or random moves alone: mostly few, but
/// sometimes enough to reach a lopsided middle game.
fn opening(starts: &[Board], rng: &mut Rng) -> Board {
    let (start, random_moves) = if !starts.is_empty() && rng.f64() < SEEDED_STARTS {
        (starts[rng.u32(..starts.len() as u32) as usize], rng.u32(1..=3))
    } else {
        (Board::START, if rng.u32(..3) == 0 { rng.u32(12..=40) } else { rng.u32(2..=12) })
    };
    (0..random_moves)
        .fold(start, |board, _| random_move(board, !SquareSet::EMPTY, rng).unwrap_or(board))
}

/// The board after a random move among `allowed`, and half the time a random reply.
fn detour(board: Board, allowed: SquareSet, rng: &mut Rng) -> Option<Board> {
    let aside = random_move(board, allowed, rng)?;
    if rng.bool() { random_move(aside, !SquareSet::EMPTY, rng) } else { Some(aside) }
}

/// The next board with a move to make, if there is one.
fn random_move(board: Board, allowed: SquareSet, rng: &mut Rng) -> Option<Board> {
    let next = board.played((board.moves() & allowed).pick(rng)?);
    [next, next.passed()].into_iter().find(|next| !next.moves().is_empty())
}
