//! How well a model predicts games that it has not seen, and how well its levels imitate them.

use std::io;

use fastrand::Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::choices::{Choice, NewSearcher, PeoplesGame, choices};
use super::ratings::rate;
use crate::board::{Board, Game, Move, Square, SquareSet};
use crate::human::{Model, MoveScores, PERCENTILES, Situation, draw};
use crate::search::{Control, Horizon, Plan, Searcher};

/// The weak, the middle and the strong players lie around these percentiles.
const BANDS: [u8; 3] = [10, 50, 90];
/// The plies of the searches that measure a move's loss.
const LOSS_DEPTH: u32 = 8;
/// A level imitates the people within this many units of strength of it.
const NEAR: f32 = 0.25;

/// A mean, with half its 95% interval. Games count as independent, and their moves do not.
#[derive(Clone, Copy, Serialize)]
pub struct Mean {
    pub mean: f64,
    pub error: f64,
}

#[derive(Serialize)]
pub struct Report {
    pub games: usize,
    pub choices: usize,
    /// The share of choices in which the likeliest move was played, at the mover's own strength.
    pub accuracy: Mean,
    /// The same if every player is taken for the median one.
    pub accuracy_at_median: Mean,
    pub log_loss: Mean,
    /// For the weak, middle and strong players, at each of those three levels: the log loss, less
    /// that at their own level.
    pub excess_log_loss: [[Mean; 3]; 3],
    /// How often moves are played whose probability is within 5 points of 10%, 30% ... 90%.
    pub calibration: [Mean; 5],
    pub losses: Vec<Losses>,
}

/// The discs lost per move, in moves 1 to 20, 21 to 40, and 41 to 60.
#[derive(Serialize)]
pub struct Losses {
    pub percentile: u8,
    pub people: [Mean; 3],
    pub level: [Mean; 3],
}

/// Of all values of all games.
fn mean(games: impl Iterator<Item: Iterator<Item = f64>>) -> Mean {
    let sums: Vec<(f64, f64)> = games
        .map(|values| values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0)))
        .collect();
    let count: f64 = sums.iter().map(|&(_, count)| count).sum();
    let mean = sums.iter().map(|&(sum, _)| sum).sum::<f64>() / count;
    let squares: f64 = sums.iter().map(|&(sum, count)| (sum - mean * count).powi(2)).sum();
    Mean { mean, error: 1.96 * squares.sqrt() / count }
}

struct Prediction {
    /// At the mover's own strength: each move's probability, and whether it was played.
    moves: Vec<(f32, bool)>,
    is_right: [bool; 2],
    log_loss: f64,
    band: usize,
    log_loss_by_band: [f64; 3],
}

fn predict(model: &Model, choice: &Choice) -> Prediction {
    let board = choice.situation.board;
    let results: Vec<Board> =
        board.moves().into_iter().map(|square| board.played(square).canonical()).collect();
    let embedded = model.embed(&choice.situation, &choice.scores);
    // Moves that are mirror images of each other, as the four first ones are, count as one.
    let at = |strength| {
        let chances = model.at_strength(&embedded, strength);
        let mut moves: Vec<(Board, f32)> = Vec::new();
        for (&result, chance) in results.iter().zip(chances) {
            match moves.iter_mut().find(|(other, _)| *other == result) {
                Some((_, sum)) => *sum += chance,
                None => moves.push((result, chance)),
            }
        }
        Vec::from_iter(
            moves.into_iter().map(|(result, chance)| (chance, result == results[choice.played])),
        )
    };
    let is_right = |moves: &[(f32, bool)]| {
        moves.iter().max_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|likeliest| likeliest.1)
    };
    let log_loss = |moves: &[(f32, bool)]| {
        moves.iter().filter(|played| played.1).map(|played| -f64::from(played.0).ln()).sum()
    };
    let (moves, by_band) = (at(choice.strength), BANDS.map(|band| at(model.strength(band))));
    Prediction {
        is_right: [is_right(&moves), is_right(&by_band[1])],
        log_loss: log_loss(&moves),
        band: [30, 70].into_iter().filter(|&limit| choice.strength > model.strength(limit)).count(),
        log_loss_by_band: by_band.each_ref().map(|moves| log_loss(moves)),
        moves,
    }
}

/// Measures on the games from place `first` on. All `games` rate the players. Losses are measured
/// in this many `loss_games` for each level, and in as many of the people that it imitates.
pub fn report(
    model: &Model,
    games: &[PeoplesGame],
    first: usize,
    loss_games: usize,
    new_searcher: NewSearcher,
    on_step: &(dyn Fn() + Sync),
) -> io::Result<Report> {
    let strengths = &rate(games, first).of_games[first..];
    let games = &games[first..];
    let predictions: Vec<Vec<Prediction>> = choices(games, strengths, new_searcher, on_step)?
        .par_iter()
        .map(|game| game.iter().map(|choice| predict(model, choice)).collect())
        .collect();
    let of_all = |value: &dyn Fn(&Prediction) -> Option<f64>| {
        mean(predictions.iter().map(|game| game.iter().filter_map(value)))
    };
    let excess = |band: usize, level: usize| {
        of_all(&|one| {
            (one.band == band).then(|| one.log_loss_by_band[level] - one.log_loss_by_band[band])
        })
    };
    let played_share = |chance: f32| {
        mean(predictions.iter().map(|game| {
            let moves = game.iter().flat_map(|one| &one.moves);
            moves
                .filter(move |given| (given.0 - chance).abs() <= 0.05)
                .map(|given| f64::from(given.1))
        }))
    };
    let losses = |&percentile: &u8| {
        let (mut searcher, strength) = (new_searcher()?, model.strength(percentile));
        let mut rng = Rng::with_seed(percentile.into());
        let sides = games
            .iter()
            .zip(strengths)
            .map(|(game, own)| (&game.game, own.map(|own| (own - strength).abs() < NEAR)));
        let mut sides: Vec<_> = sides.filter(|(_, are_near)| are_near.contains(&true)).collect();
        rng.shuffle(&mut sides);
        let people = losses_of(sides.into_iter().take(2 * loss_games), &mut searcher);
        let own: Vec<Game> =
            (0..loss_games).map(|_| self_play(model, strength, &mut searcher, &mut rng)).collect();
        Ok(Losses {
            percentile,
            people,
            level: losses_of(own.iter().map(|game| (game, [true; 2])), &mut searcher),
        })
    };
    Ok(Report {
        games: games.len(),
        choices: predictions.iter().map(Vec::len).sum(),
        accuracy: of_all(&|one| Some(one.is_right[0].into())),
        accuracy_at_median: of_all(&|one| Some(one.is_right[1].into())),
        log_loss: of_all(&|one| Some(one.log_loss)),
        excess_log_loss: [0, 1, 2].map(|band| [0, 1, 2].map(|level| excess(band, level))),
        calibration: [0.1, 0.3, 0.5, 0.7, 0.9].map(played_share),
        losses: PERCENTILES
            .par_iter()
            .filter(|_| loss_games > 0)
            .map(losses)
            .collect::<io::Result<_>>()?,
    })
}

fn self_play(model: &Model, strength: f32, searcher: &mut Searcher, rng: &mut Rng) -> Game {
    let mut game = Game::default();
    while !game.is_over() {
        _ = game.play(Move::Pass);
        let situation = Situation::of(&game, game.moves().len());
        let chances = model.probabilities(
            &situation,
            &MoveScores::of_moves(searcher, situation.board, &Control::default()),
            strength,
        );
        game.play(draw(&situation, &chances, rng).into()).expect("the move is legal");
    }
    game
}

/// Each game comes with whether Black's moves count, and whether White's do.
fn losses_of<'a>(
    games: impl Iterator<Item = (&'a Game, [bool; 2])>,
    searcher: &mut Searcher,
) -> [Mean; 3] {
    let mut losses = Vec::new();
    for (game, counts) in games {
        let mut by_phase = [const { Vec::new() }; 3];
        for (position, &played) in game.positions().iter().zip(game.moves()) {
            if let (Move::Place(square), true) = (played, counts[position.turn.index()]) {
                let moves_made = 60_u32.saturating_sub(position.board.empties().len());
                by_phase[moves_made as usize / 20].push(loss(searcher, position.board, square));
            }
        }
        losses.push(by_phase);
    }
    [0, 1, 2].map(|phase| mean(losses.iter().map(|game| game[phase].iter().copied())))
}

fn loss(searcher: &mut Searcher, board: Board, square: Square) -> f64 {
    let plan = Plan::best_move(Horizon::of_depth(LOSS_DEPTH, board));
    searcher.clear();
    let report = searcher.run(board, &plan);
    if report.best().first_move() == Move::Place(square) {
        return 0.0;
    }
    let own = searcher.run(board, &Plan { among: SquareSet::of(square), ..plan });
    (report.best().score - own.best().score).discs().max(0.0)
}
