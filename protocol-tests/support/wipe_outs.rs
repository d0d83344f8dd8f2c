//! A plain full-width prover of wipe-outs, which shares nothing with the engine.

use fastrand::Rng;

/// The mover's discs, then the opponent's, with a1 in bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Discs(pub u64, pub u64);

/// For each direction: how far to rotate the bits, and the squares that a step can reach.
const STEPS: [(u32, u64); 8] = {
    let (not_a, not_h, not_1, not_8) =
        (!0x0101_0101_0101_0101, !0x8080_8080_8080_8080, !0xff, !(0xff << 56));
    [
        (1, not_a),
        (63, not_h),
        (8, not_1),
        (56, not_8),
        (9, not_a & not_1),
        (7, not_h & not_1),
        (57, not_a & not_8),
        (55, not_h & not_8),
    ]
};

impl Discs {
    fn flips(self, square: u32) -> u64 {
        let mut flips = 0;
        for (rotation, reachable) in STEPS {
            let (mut run, mut next) = (0, (1_u64 << square).rotate_left(rotation) & reachable);
            while next & self.1 != 0 {
                (run, next) = (run | next, next.rotate_left(rotation) & reachable);
            }
            flips |= if next & self.0 != 0 { run } else { 0 };
        }
        flips
    }

    /// The board after a move, if that is legal.
    pub fn played(self, square: u32) -> Option<Self> {
        let flips = if (self.0 | self.1) >> square & 1 == 0 { self.flips(square) } else { 0 };
        (flips != 0).then(|| Self(self.1 ^ flips, self.0 ^ flips ^ 1 << square))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        (0..64).filter_map(move |square| self.played(square))
    }

    fn passed(self) -> Self {
        Self(self.1, self.0)
    }

    fn can_move(self) -> bool {
        self.children().next().is_some()
    }

    /// Whether the mover can force a wipe-out within `plies`. A pass costs none.
    pub fn wins_within(self, plies: u32) -> bool {
        match (plies, self.can_move()) {
            (0, _) => false,
            (_, true) => self.children().any(|child| child.loses_within(plies - 1)),
            (_, false) => self.passed().can_move() && self.passed().loses_within(plies),
        }
    }

    pub fn loses_within(self, plies: u32) -> bool {
        if self.0 == 0 || plies == 0 {
            return self.0 == 0;
        }
        match self.can_move() {
            true => self.children().all(|child| child.wins_within(plies - 1)),
            false => self.passed().wins_within(plies),
        }
    }

    /// The boards of a game in which one side mostly grabs discs and the other gives them away,
    /// as far as one side has few and the mover has a choice.
    pub fn of_steered_game(rng: &mut Rng) -> Vec<Self> {
        let (mut board, mut greed) =
            (Self(0x8_1000_0000, 0x10_0800_0000), if rng.bool() { 2 } else { -2 });
        let mut boards = Vec::new();
        for ply in 0..36 {
            let appeal = |child: &Self| greed * child.1.count_ones() as i32 + rng.i32(0..4);
            board = board.children().max_by_key(appeal).unwrap_or(board.passed());
            greed = -greed;
            let fewest = board.0.count_ones().min(board.1.count_ones());
            if ply >= 8 && fewest <= 3 && board.children().count() > 1 {
                boards.push(board);
            }
        }
        boards
    }

    /// As in OBF.
    pub fn board_string(self) -> String {
        let cell = |square: u32| {
            ['-', 'X', 'O'][((self.0 >> square & 1) + 2 * (self.1 >> square & 1)) as usize]
        };
        (0..64).map(cell).chain(" X".chars()).collect()
    }
}
