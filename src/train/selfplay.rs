//! Games of the engine against itself, turned into labelled positions.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use fastrand::Rng;

use super::hunt::hunt;
use super::labeller::Labeller;
use super::opening::{Opening, after_random_move, after_random_moves};
use super::samples::{GameSamples, Sample, SampleWriter};
use super::{Shard, first_plies, seed_of};
use crate::board::{Board, Move, Square, SquareSet};
use crate::engine::Setup;
use crate::eval::Score;
use crate::search::Parameters;

/// The chance that a position also yields a sample off the line of play. Most positions that a
/// search evaluates follow a poor move, and games alone would show none of those.
const DETOURS: f64 = 0.6;
/// The share of those samples that set out from inside the position's search.
const FROM_INSIDE_SEARCH: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Plies searched for each move.
    pub depth: u32,
    /// Empty squares from which play and labels are exact.
    pub solve: u32,
    /// Empty squares from which they come from a selective search to the end; 0 for none.
    pub selective: u32,
    /// The share of a label that comes from the next position's label, not from its own search.
    pub hindsight: f64,
    /// The share of games that hunt for the evaluation's errors.
    pub hunt: f64,
}

#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub style: Style,
    /// Games may set out from these boards.
    pub starts: &'a [Board],
    pub games: u32,
    /// Every board of this many first plies is labelled, in place of games.
    pub first_plies: Option<u32>,
    pub shard: Shard,
    pub seed: u64,
}

impl Recipe<'_> {
    /// Tells one list of starts from another.
    pub(super) fn starts_fingerprint(&self) -> u64 {
        self.starts.iter().fold(0, |key, start| seed_of(key, start.hash_key()))
    }

    /// Stands for everything that decides what a numbered game holds.
    fn fingerprint(&self, setup: &Setup) -> u32 {
        let starts = self.starts_fingerprint();
        let Style { depth, solve, selective, hindsight, hunt } = self.style;
        let weights = setup.weights.fingerprint();
        let mut settings = format!("{depth} {solve} {hindsight} {starts} {} {weights}", self.seed);
        // Files of releases without these options must keep their fingerprints.
        if hunt > 0.0 || self.first_plies.is_some() {
            settings += &format!(" {hunt} {}", self.first_plies.map_or(0, |plies| plies + 1));
        }
        if selective > 0 {
            settings += &format!(" selective {selective}");
        }
        if setup.parameters != Parameters::DEFAULT {
            settings += &format!(" {}", setup.parameters);
        }
        crc32fast::hash(settings.as_bytes())
    }
}

/// Plays the games that `out` lacks and appends them, one game to a thread. `on_game` gets the
/// count of this shard's finished games, and of all its games.
pub fn run(
    recipe: &Recipe,
    setup: &Setup,
    out: &Path,
    on_game: &(dyn Fn(u64, u64) + Sync),
) -> Result<()> {
    let (writer, finished) = SampleWriter::open(out, recipe.fingerprint(setup))
        .with_context(|| format!("cannot continue {}", out.display()))?;
    let listed = recipe.first_plies.map(first_plies::boards);
    let games = listed.as_ref().map_or(recipe.games, |boards| boards.len() as u32);

    let own = (0..games).filter(|&number| recipe.shard.owns(number.into()));
    let (total, unplayed) =
        (own.clone().count() as u64, own.filter(|number| !finished.contains(number)));
    let done = total - unplayed.clone().count() as u64;
    let (unplayed, output) = (Mutex::new(unplayed), Mutex::new((writer, done)));
    let work = || -> Result<()> {
        let searcher = Setup { threads: 1, ..setup.clone() }.searcher()?;
        let Style { depth, solve, selective, .. } = recipe.style;
        let mut labeller = Labeller { searcher, depth, solve, selective };
        while let Some(number) = { unplayed.lock().ok().and_then(|mut numbers| numbers.next()) } {
            let mut rng = Rng::with_seed(seed_of(recipe.seed, number.into()));
            labeller.searcher.clear();
            // The side that first sees to the end gains by it, so each gets that turn equally often.
            labeller.selective = selective.max(solve + 1) - u32::from(rng.bool());
            let samples = match listed.as_ref().map(|boards| boards[number as usize]) {
                Some(board) => vec![Sample { board, label: labeller.judge(board).score }],
                None => samples_of_game(&mut labeller, recipe, &mut rng),
            };
            let (writer, done) = &mut *output.lock().expect("a panic ends the process");
            writer
                .append(&GameSamples { number, samples })
                .with_context(|| format!("cannot write {}", out.display()))?;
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

fn samples_of_game(labeller: &mut Labeller, recipe: &Recipe, rng: &mut Rng) -> Vec<Sample> {
    let (mut samples, opening) = if rng.f64() < recipe.style.hunt {
        let start = after_random_moves(Board::START, rng.u32(..=6), rng);
        let (samples, worst) = hunt(labeller, start, rng);
        (samples, Opening::none(worst))
    } else {
        (Vec::new(), Opening::draw(recipe.starts, rng))
    };
    samples.extend(play(labeller, opening, recipe.style.hindsight, rng));
    samples
}

/// A position of a game, labelled by its own search.
struct Played {
    sample: Sample,
    /// Turns its score into that of the game's first mover.
    sign: i32,
    /// Whether its best move was played, so that the rest of the game tells its worth.
    followed: bool,
}

/// Plays the opening, and then the best moves to the end.
fn play(
    labeller: &mut Labeller,
    mut opening: Opening,
    hindsight: f64,
    rng: &mut Rng,
) -> Vec<Sample> {
    let (mut board, mut sign) = (opening.start, 1);
    let (mut played, mut detours) = (Vec::new(), Vec::new());
    while !board.is_over() {
        if !board.moves().is_empty() {
            let line = labeller.judge(board);
            let Move::Place(best) = line.first_move() else { unreachable!("the mover has a move") };
            if rng.f64() < DETOURS
                && let Some(aside) = detour(labeller, board, best, rng)
            {
                detours.push(Sample { board: aside, label: labeller.judge(aside).score });
            }
            let square = opening.next_move(labeller, board, rng).unwrap_or(best);
            let sample = Sample { board, label: line.score };
            played.push(Played { sample, sign, followed: square == best });
            board = board.played(square).passed();
        }
        (board, sign) = (board.passed(), -sign);
    }
    let mut later = f64::from(sign * board.final_score() * Score::DISC);
    for Played { sample, sign, followed } in played.iter_mut().rev() {
        let hindsight = if *followed && !labeller.solves(sample.board) { hindsight } else { 0.0 };
        later = hindsight * later + (1.0 - hindsight) * f64::from(*sign * sample.label.0);
        sample.label = Score(*sign * later.round() as i32);
    }
    played.into_iter().map(|played| played.sample).chain(detours).collect()
}

/// A board off the line of play, just after the search of `board` has chosen `best`: a random
/// move from a board inside that search, or from `board` itself and half the time with a reply.
fn detour(labeller: &mut Labeller, board: Board, best: Square, rng: &mut Rng) -> Option<Board> {
    if rng.f64() < FROM_INSIDE_SEARCH
        && let Some(visited) = labeller.visited_board(rng)
    {
        return after_random_move(visited, !SquareSet::EMPTY, rng);
    }
    let aside = after_random_move(board, !SquareSet::of(best), rng)?;
    if rng.bool() { after_random_move(aside, !SquareSet::EMPTY, rng) } else { Some(aside) }
}
