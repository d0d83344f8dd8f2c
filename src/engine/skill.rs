//! Twenty opponents that err as people do: they look less far, misjudge, and at first love to
//! flip discs. None ever picks a move at random.

use fastrand::Rng;

use crate::board::{Board, Move};
use crate::search::{Horizon, Line, Report};

/// `skill-1` to `skill-20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill(u8);

struct Handicap {
    /// Plies searched under Master's evaluation.
    depth: u32,
    /// Empty squares from which it reads to the end.
    endgame: u32,
    /// The standard deviation of its error on each move's score, in discs.
    noise: f64,
    /// The discs that it imagines each flip to be worth.
    greed: f64,
}

const fn handicap(depth: u32, endgame: u32, noise: f64, greed: f64) -> Handicap {
    Handicap { depth, endgame, noise, greed }
}

/// The steps were spaced by matches; scripts/rate-levels.sh measures them again.
const HANDICAPS: [Handicap; 20] = [
    handicap(1, 1, 600.0, 300.0),
    handicap(1, 1, 33.0, 18.0),
    handicap(1, 1, 19.5, 8.0),
    handicap(1, 2, 14.8, 4.4),
    handicap(1, 2, 11.6, 2.6),
    handicap(1, 3, 9.2, 1.7),
    handicap(1, 4, 7.2, 1.0),
    handicap(1, 4, 5.6, 0.55),
    handicap(2, 5, 5.45, 0.3),
    handicap(2, 6, 4.3, 0.0),
    handicap(2, 6, 3.25, 0.0),
    handicap(3, 8, 3.4, 0.0),
    handicap(3, 8, 2.4, 0.0),
    handicap(4, 10, 2.35, 0.0),
    handicap(4, 10, 1.6, 0.0),
    handicap(5, 12, 1.5, 0.0),
    handicap(6, 12, 1.15, 0.0),
    handicap(7, 14, 0.9, 0.0),
    handicap(8, 16, 0.5, 0.0),
    handicap(10, 18, 0.35, 0.0),
];

impl Skill {
    pub const COUNT: u8 = HANDICAPS.len() as u8;

    /// The number runs from 1 to [`Skill::COUNT`].
    pub fn numbered(number: u8) -> Self {
        Self(number)
    }

    fn handicap(self) -> &'static Handicap {
        &HANDICAPS[usize::from(self.0 - 1)]
    }

    pub fn description(self) -> String {
        let Handicap { depth, noise, greed, .. } = *self.handicap();
        if noise > 64.0 {
            return "Cares for little but flipping many discs".to_owned();
        }
        let plies = if depth == 1 { "1 ply".to_owned() } else { format!("{depth} plies") };
        let vice = if greed > 0.0 { ", likes to flip" } else { "" };
        format!("Looks {plies} ahead, misjudges by {noise} discs{vice}")
    }

    /// The plies to search on a board with this many empty squares.
    pub fn depth(self, empties: u32) -> u32 {
        let handicap = self.handicap();
        if empties <= handicap.endgame { empties.max(1) } else { handicap.depth }
    }

    /// With little noise only the best few moves have a chance, and the others need no score.
    pub fn moves_considered(self) -> usize {
        if self.handicap().noise < 1.0 { 3 } else { 64 }
    }

    /// Keeps the one line of `judged` that looks best to this player.
    pub fn choose(self, board: Board, judged: Report, rng: &mut Rng) -> Report {
        let Handicap { noise, greed, .. } = *self.handicap();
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
        let horizon = if chosen.score < judged.best().score {
            judged.horizon.min(Horizon::Plies(board.empties().len()))
        } else {
            judged.horizon
        };
        Report { lines: vec![chosen.clone()], horizon, nodes: judged.nodes }
    }
}

/// An error that is nearly normal with variance 1, but within 3 of zero: no error is ever freakish.
fn bell(rng: &mut Rng) -> f64 {
    2.0 * (rng.f64() + rng.f64() + rng.f64()) - 3.0
}
