//! Twenty opponents that err as people do: they look less far, misjudge, and at first love to
//! flip discs. None ever picks a move at random.

use fastrand::Rng;

use crate::board::{Board, Move};
use crate::search::{Line, Reach, Report};

/// `skill-1` to `skill-20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill(u8);

struct Temperament {
    /// Plies searched under Master's evaluation.
    depth: u32,
    /// Empty squares from which it reads to the end.
    ending: u32,
    /// The standard deviation of its error on each move's score, in discs.
    noise: f64,
    /// The discs that it imagines each flip to be worth.
    greed: f64,
}

const fn temperament(depth: u32, ending: u32, noise: f64, greed: f64) -> Temperament {
    Temperament { depth, ending, noise, greed }
}

/// Spaced by matches; scripts/rate-levels.sh measures them again.
const TEMPERAMENTS: [Temperament; 20] = [
    temperament(1, 1, 600.0, 300.0),
    temperament(1, 1, 30.0, 16.0),
    temperament(1, 1, 19.0, 7.4),
    temperament(1, 2, 15.0, 4.5),
    temperament(1, 2, 11.6, 2.6),
    temperament(1, 3, 8.9, 1.6),
    temperament(1, 4, 6.6, 0.8),
    temperament(1, 4, 4.8, 0.3),
    temperament(2, 5, 5.1, 0.3),
    temperament(2, 6, 4.2, 0.0),
    temperament(2, 6, 2.9, 0.0),
    temperament(3, 8, 2.8, 0.0),
    temperament(3, 8, 2.0, 0.0),
    temperament(4, 10, 2.15, 0.0),
    temperament(4, 10, 1.1, 0.0),
    temperament(5, 12, 1.25, 0.0),
    temperament(6, 12, 0.9, 0.0),
    temperament(7, 14, 0.6, 0.0),
    temperament(9, 16, 0.35, 0.0),
    temperament(12, 18, 0.15, 0.0),
];

impl Skill {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (1..=TEMPERAMENTS.len() as u8).map(Self)
    }

    pub(super) fn number(self) -> u8 {
        self.0
    }

    fn temperament(self) -> &'static Temperament {
        &TEMPERAMENTS[usize::from(self.0 - 1)]
    }

    pub(super) fn description(self) -> String {
        let Temperament { depth, noise, greed, .. } = *self.temperament();
        if noise > 64.0 {
            return "Cares for little but flipping many discs".to_owned();
        }
        let plies = if depth == 1 { "1 ply".to_owned() } else { format!("{depth} plies") };
        let vice = if greed > 0.0 { ", likes to flip" } else { "" };
        format!("Looks {plies} ahead, misjudges by {noise} discs{vice}")
    }

    /// The plies to search on a board with this many empty squares.
    pub(super) fn depth(self, empties: u32) -> u32 {
        let temperament = self.temperament();
        if empties <= temperament.ending { empties.max(1) } else { temperament.depth }
    }

    /// With little noise only the best few moves have a chance, and the others need no score.
    pub(super) fn moves_considered(self) -> usize {
        if self.temperament().noise < 1.0 { 3 } else { 64 }
    }

    /// Keeps the one line of `judged` that looks best to this player.
    pub(super) fn choose(self, board: Board, judged: Report, rng: &mut Rng) -> Report {
        let Temperament { noise, greed, .. } = *self.temperament();
        let mut appeal = |line: &Line| {
            let flips = match line.first_move() {
                Move::Place(square) => board.flips(square).len(),
                Move::Pass => 0,
            };
            line.score.discs() + greed * f64::from(flips) + noise * bell(rng)
        };
        let appeals = judged.lines.iter().map(|line| (appeal(line), line));
        let chosen = appeals
            .max_by(|first, second| first.0.total_cmp(&second.0))
            .map_or(judged.best(), |(_, line)| line);
        // An exact report would claim that no move is better.
        let reach = if chosen.score < judged.best().score {
            judged.reach.min(Reach::Plies(board.empties().len()))
        } else {
            judged.reach
        };
        Report { lines: vec![chosen.clone()], reach, nodes: judged.nodes }
    }
}

/// Nearly normal with variance 1, but within 3 of zero: no error is ever freakish.
fn bell(rng: &mut Rng) -> f64 {
    2.0 * (rng.f64() + rng.f64() + rng.f64()) - 3.0
}
